//! emberkit's files: images, sequences, sheets, animations, models and `flipbook.json`.
//!
//! Sizes are checked before memory is taken, errors name the file, and outputs appear whole or not at all.

pub mod animation;
mod cache;
mod error;
pub mod flipbook;
pub mod gltf;
#[cfg(feature = "guides")]
pub mod guides;
pub mod image;
pub mod input;
pub mod obj;
mod output;
pub mod paths;
pub mod settings;
pub mod stamps;
#[cfg(feature = "guides")]
pub mod svg;
mod text;

pub use self::image::extension;
pub use cache::{Cached, Room};
pub use error::{FileError, Problem};
pub use output::{Asset, Output, Renew, Terms, Unrecorded, Written};
pub use text::read_text;
