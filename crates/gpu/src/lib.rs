//! Passes that any wgpu renderer can record. A pass never submits, waits or reads a clock, and needs no optional feature.

pub mod bloom;
pub mod effects;
pub mod flipbook;
pub mod lamps;
pub mod resources;
mod screen;
pub mod shadows;
pub mod skinning;
pub mod texels;

pub use screen::Stage;
