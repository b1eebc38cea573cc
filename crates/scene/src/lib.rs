//! The one place that picks an adapter, submits work and reads results back: scenes, the preview renderer that draws
//! them, and a benchmark of the passes.

pub mod bench;
mod compositor;
pub mod description;
mod headless;
mod render;
pub mod rig;
mod scene;
mod timing;
pub mod world;

pub use compositor::{Compositor, Depth};
pub use headless::{Gpu, GpuError, Reading};
pub use render::{Rendered, Renderer};
pub use scene::{Moment, Scene};
pub use timing::{FrameFormat, TimeParams};
