//! Passes that any wgpu renderer can record. A pass never submits, waits or reads a clock, and needs no optional feature.
//!
//! Once warm, a pass makes no buffer, bind group or shader. It may be recorded any number of times for a submit, and its
//! encoders must be submitted in the order in which it was recorded into them.

pub mod bloom;
pub mod effects;
pub mod flipbook;
pub mod lamps;
pub mod resources;
pub mod reuse;
mod screen;
pub mod shadows;
pub mod skinning;
pub mod texels;

pub use screen::Stage;
