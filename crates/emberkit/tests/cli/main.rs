//! The `emberkit` command, on files that the tests make.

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
#[cfg(feature = "gpu")]
mod manual;
mod output;
mod play;
#[cfg(feature = "gpu")]
mod render;
mod rigs;
#[cfg(feature = "gpu")]
mod scenes;
mod sheets;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod view;
