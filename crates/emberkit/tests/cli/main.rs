//! The `emberkit` command, on files that the tests make.

mod color;
mod damage;
#[cfg(all(feature = "centers", feature = "viewer", target_os = "linux"))]
mod examples;
mod export;
mod folders;
mod formats;
#[cfg(feature = "gpu")]
mod fx;
mod harm;
mod helpers;
mod layers;
mod leaks;
mod limits;
#[cfg(feature = "gpu")]
mod manual;
mod output;
mod ownership;
mod pack;
mod play;
mod preparation;
mod released;
#[cfg(feature = "gpu")]
mod render;
mod rigs;
#[cfg(feature = "gpu")]
mod scenes;
mod sequences;
mod sheets;
mod six_way;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod view;
