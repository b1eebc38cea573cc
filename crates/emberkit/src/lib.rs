//! Everything that the `emberkit` command does, as jobs: settings in, and a report out.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # let output = emberkit_files::Output::new("render".as_ref(), [])?;
//! # for (number, frame) in emberkit_core::samples::Smoke::new(32, 9).color.iter().enumerate() {
//! #     emberkit_files::image::write(&output, format!("smoke_{number}.png"), frame)?;
//! # }
//! # output.commit()?;
//! use emberkit::{Bake, Export, Unwatched, targets::Godot};
//!
//! let mut bake = Bake::new("render", "out");
//! bake.params.frames = Some(4);
//! let baked = bake.run(&Unwatched)?;
//! let exported = Export::new(&Godot, "out", "game").run(&Unwatched)?;
//! # assert!(baked.flipbook.frames == 4 && exported.start.is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Messages name a setting as its field, such as `.size`. [`as_flags`] spells them for a command line, and [`as_keys`] for a pack.

mod demo;
#[cfg(feature = "gpu")]
mod drawing;
mod error;
mod export;
mod flipbook;
#[cfg(feature = "gpu")]
mod fx;
mod ownership;
pub mod pack;
mod play;
mod pose;
#[cfg(feature = "gpu")]
mod render;
mod report;
#[cfg(feature = "centers")]
mod skin;

pub use emberkit_bake::flipbook::Preparation;
pub use emberkit_core::{Progress, Unwatched};
pub use emberkit_export::targets;
pub use {emberkit_core as core, emberkit_files as files};

pub use self::demo::{Demo, DemoReport};
pub use self::error::{Error, as_flags, as_keys};
pub use self::export::{Export, ExportReport};
pub use self::flipbook::{Bake, BakeInputs, BakeReport, FrameCache, SourceReport};
pub use self::ownership::Ownership;
pub use self::pack::{Build, Init};
pub use self::play::{Play, PlayReport};
pub use self::pose::{Pose, PoseReport};
pub use self::report::{Fact, Report, memory};
#[cfg(feature = "centers")]
pub use self::skin::{Skin, SkinReport, WorstSpot};
#[cfg(feature = "gpu")]
pub use self::{drawing::DrawReport, fx::Fx, render::Render};
