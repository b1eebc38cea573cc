//! The flipbook baker, through its public API.

mod alpha;
mod budget;
mod fit;
mod helpers;
mod job;
mod layout;
mod passes;
mod properties;
mod reports;
mod textures;
mod timing;
mod velocity;
