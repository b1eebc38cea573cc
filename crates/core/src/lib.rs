//! What every other emberkit crate shares: plain data types, parameter declarations, CPU playback and
//! sample inputs. Nothing here touches a file or a GPU.

pub mod bloom;
pub mod color;
mod depth;
pub mod edges;
pub mod effects;
pub mod flipbook;
pub mod haze;
mod image;
mod kernel;
pub mod model;
pub mod params;
mod progress;
mod raster;
pub mod resample;
pub mod samples;
pub mod shadows;
pub mod skinning;
mod source;
mod texture;
pub mod tone;

pub use depth::DepthScale;
pub use image::{Alpha, Image, Samples, Transfer};
pub use kernel::{Kernel, kernels};
pub use progress::{Progress, Unwatched};
pub use raster::{MAX_SIDE, Picture, Raster, Region, Size};
pub use source::{FrameSource, MAX_FRAMES, SourceError};
pub use texture::{Blocks, Texture};

/// The vector types in this crate's API. A `Vec4` pixel is red, green, blue, alpha.
pub use glam::{DVec3, Mat4, Quat, Vec2, Vec3, Vec4};

/// Evaluates `$body` compiled for the widest SIMD that this processor has.
///
/// Only code inlined into the body gains, so mark what it calls `#[inline(always)]`.
#[doc(hidden)]
#[macro_export]
macro_rules! widest_simd {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
