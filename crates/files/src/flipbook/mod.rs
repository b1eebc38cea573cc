//! `flipbook.json` and the sheets that it names.

mod manifest;
mod sheets;

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::{Flipbook, Sheet};

pub use self::manifest::{FixedFraming, Manifest, PassEntry};
use crate::error::{FileError, Problem};

/// The manifest's file name.
pub const MANIFEST: &str = "flipbook.json";

/// A flipbook with the files that it came from.
pub struct Opened {
    /// Its manifest's path.
    pub path: PathBuf,
    /// That manifest.
    pub manifest: Manifest,
    /// The flipbook.
    pub book: Flipbook,
    /// The manifest and its sheets.
    pub files: Vec<PathBuf>,
}

impl Opened {
    /// Reads a manifest, or the one in a folder, and its sheets.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let path = if path.is_dir() { path.join(MANIFEST) } else { path.into() };
        let (manifest, folder) = (Manifest::read(&path)?, path.parent().unwrap_or(Path::new("")));
        let (book, files) = (manifest.load(folder)?, [manifest.sheets(folder), vec![path.clone()]].concat());
        Ok(Self { path, manifest, book, files })
    }

    /// The pass called `name`, or else the colour.
    pub fn sheet(&self, name: Option<&str>) -> Result<&Sheet, FileError> {
        name.map_or(Ok(&self.book.color), |name| {
            self.book
                .passes
                .get(name)
                .map(|pass| &pass.sheet)
                .ok_or_else(|| Problem::NoPass(name.into()).at(&self.path))
        })
    }
}

/// The manifest of an earlier bake in `folder`, whose sheets are not frames.
pub fn baked_in(folder: &Path) -> Option<Manifest> {
    Manifest::read(&folder.join(MANIFEST)).ok()
}
