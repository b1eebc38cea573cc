//! Effects on a finished picture.

pub mod bloom;
pub(crate) mod depth;
pub mod edges;
pub mod effects;
pub mod haze;
pub mod tone;

pub use depth::DepthScale;
