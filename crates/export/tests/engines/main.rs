//! The exports that cannot be run here: their shaders compile, and their values suit the engines' stock playback.
//! They need `glslangValidator`.

mod helpers;
mod names;
mod shaders;
mod snapshots;
mod stock;
mod wgsl;
