//! What emberkit writes for people and other programs to open. Shader maths is translated from the WGSL kernels, and only
//! thin glue, in `glue/`, is written for each engine.

mod book;
mod folder;
pub mod godot;
pub mod report;
pub mod three;
pub mod translate;
pub mod unity;
pub mod unreal;
mod values;
pub mod web;
pub mod wgsl;

use emberkit_core::{edges, haze};

pub use self::book::Book;
pub use self::folder::{Folder, safe_name};

/// What an engine's export holds besides the shaders, which it always has.
#[derive(Default)]
pub struct Contents {
    /// A flipbook.
    pub book: Option<Book>,
    /// The values that the haze shader starts with.
    pub haze: haze::Params,
    /// The values that the edge shader starts with.
    pub edges: edges::Params,
}

/// For the glue's `#if`: whether this build's skinning kernel has centers of rotation.
fn has_centers() -> (&'static str, String) {
    ("has_centers", u8::from(emberkit_core::skinning::WGSL.contains("fn skin_about_center")).to_string())
}
