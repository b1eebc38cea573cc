//! Stage 4: finds the texels with which the playback shader comes closest to the source.

mod objective;
pub mod vectors;
