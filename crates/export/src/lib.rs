//! What emberkit writes for people and other programs to open. Shader maths is translated from the WGSL kernels, and only
//! thin glue is written for each engine. That lies in `targets`, in a folder for each, beside the Rust that fills it in.

mod error;
mod flipbook;
mod folder;
pub mod pages;
pub mod targets;
pub mod translate;
mod values;

use std::path::{Path, PathBuf};

use emberkit_core::params::Rgb;
use emberkit_core::skinning::Carrier;
use emberkit_core::{Image, Picture};
use emberkit_files::guides::Guides;

pub use self::error::ExportError;
pub use self::flipbook::{Delivery, NamedFlipbook};
pub use self::folder::{Folder, safe_name};
pub use self::values::Values;

/// A page or an engine that things are exported to.
pub trait Target: Sync {
    /// What it is called, and where its files go.
    fn layout(&self) -> Layout;

    /// Its files for `contents`, all but a model's.
    fn files(&self, contents: &Contents) -> Result<Folder, ExportError>;
}

/// What a [`Target`] is called, and where its files go.
#[derive(Clone, Copy)]
pub struct Layout {
    /// As users type it.
    pub name: &'static str,
    /// What it gets, in a few words.
    pub about: &'static str,
    /// Its own folder within the one that the user names, if it has one. All other paths start there.
    pub root: &'static str,
    /// The file to open first, and words in it that show that it is from an export.
    pub start: (&'static str, &'static str),
    /// The folder for the files of the asset with this name.
    pub assets: fn(&str) -> String,
    /// How a model's centers of rotation get past its importer, if it takes models.
    pub carrier: Option<Carrier>,
    /// Whether its shaders start with [`Values`] that later exports must keep.
    pub keeps_values: bool,
    /// Whether it is a page, which shows one asset to a folder, and a photo's title.
    pub is_page: bool,
}

/// What an export holds.
pub struct Contents<'a> {
    /// The values that its screen effects start with.
    pub values: Values,
    /// A flipbook.
    pub flipbook: Option<NamedFlipbook>,
    /// A photo.
    pub photo: Option<Photo<'a>>,
    /// Whether an engine gets the shaders for haze, edges and skinning too.
    pub all_shaders: bool,
    /// Whether it is for phones, which read ASTC and not BC7.
    pub mobile: bool,
    /// Whether a page's pictures are files of their own, which needs a server.
    pub separate: bool,
    /// The target's own folder, in which earlier exports may lie.
    pub folder: &'a Path,
}

impl<'a> Contents<'a> {
    /// Only the shaders, with their default values.
    pub fn new(folder: &'a Path) -> Self {
        Self {
            values: Values::default(),
            flipbook: None,
            photo: None,
            all_shaders: true,
            mobile: false,
            separate: false,
            folder,
        }
    }
}

/// A photo that ripples.
pub struct Photo<'a> {
    /// What it is called.
    pub name: &'a str,
    /// Its pixels.
    pub image: Image,
    /// Whether those came from a lossless file.
    pub is_lossless: bool,
    /// Its depth in red, and the ripple's strength in green.
    pub maps: Option<Picture>,
    /// Its drawn title, and where a title lies.
    pub guides: &'a Guides,
    /// A title in plain text.
    pub heading: Option<&'a str>,
    /// That text's colour. By default it is white or dark, whichever stands out.
    pub title_color: Option<Rgb>,
    /// A title that is a picture.
    pub title_picture: Option<Image>,
    /// The text's font: a file, or the name of a family that readers have.
    pub font: Option<&'a PathBuf>,
}
