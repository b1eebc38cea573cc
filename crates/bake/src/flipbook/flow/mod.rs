//! Stage 3: measures the motion between frames, and with it makes pictures of the instants that no frame shows.

pub mod encoding;
pub mod interpolate;
pub mod optical;
pub mod overlap;
pub mod velocity;
mod warp;
pub mod window;
