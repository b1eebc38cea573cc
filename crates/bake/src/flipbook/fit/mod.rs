//! Stage 4: finds the texels with which the playback shader comes closest to the source.

pub mod interval;
pub mod joint;
mod objective;
pub mod texels;
pub mod vectors;
