//! What every other emberkit crate shares: plain data types, parameter declarations, CPU playback and
//! sample inputs. Nothing here touches a file or a GPU.

// What the techniques are built from.
mod job;
mod kernel;
pub mod params;
mod pixels;

// The techniques.
pub mod flipbook;
mod screen;
pub mod shadows;
pub mod skinning;

// What they are applied to.
pub mod model;
pub mod samples;

pub use job::{Cancelled, NoRoom, Progress, Unwatched, check_room};
pub use kernel::{Kernel, kernels};
pub use pixels::*;
pub use screen::{DepthScale, bloom, edges, effects, haze, tone};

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
