//! The one place that picks an adapter, submits work and reads results back: scenes, the preview renderer that draws
//! them, and a benchmark of the passes.

pub mod bench;
mod film;
mod headless;
mod painter;
mod render;
mod scene;
pub mod script;
pub mod world;

pub use film::{FilmParams, FrameFormat};
pub use headless::{Gpu, GpuError, Reading};
pub use painter::{Depth, Painter};
pub use render::{Rendered, Renderer};
pub use scene::{Moment, Scene};
