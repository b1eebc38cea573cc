//! Pictures: how they are stored, converted and resized, and where they come from.

pub mod color;
pub mod exposure;
mod image;
mod raster;
pub mod resample;
mod source;
mod texture;

pub use image::{Alpha, Image, Samples, Transfer};
pub use raster::{MAX_SIDE, Picture, Raster, Region, Size};
pub use source::{FrameSource, MAX_FRAMES, SourceError};
pub use texture::{Blocks, Texture};
