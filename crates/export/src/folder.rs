//! The files of an export, in memory.

use std::collections::BTreeMap;
use std::fmt::Display;

use emberkit_files::guides::maps_png;
use emberkit_files::{FileError, Output, Terms};

use crate::{Contents, Delivery, Layout};

/// What an export writes.
#[derive(Default)]
pub struct Folder {
    /// Each file's bytes and terms, by its path within the target's folder.
    pub files: BTreeMap<String, (Vec<u8>, Terms)>,
    /// What a flipbook among them is in the engine.
    pub delivery: Option<Delivery>,
}

impl Folder {
    /// Adds a generated file of the asset's.
    pub(crate) fn add_bytes(&mut self, path: impl Into<String>, bytes: Vec<u8>) {
        self.files.insert(path.into(), (bytes, Terms::default()));
    }

    /// Adds a generated text of the asset's.
    pub(crate) fn add(&mut self, path: impl Into<String>, text: impl Display) {
        self.add_on(Terms::default(), path, text);
    }

    /// Adds a generated text that all assets use.
    pub(crate) fn share(&mut self, path: impl Into<String>, text: impl Display) {
        self.add_on(Terms::default().shared(), path, text);
    }

    pub(crate) fn add_on(&mut self, terms: Terms, path: impl Into<String>, text: impl Display) {
        self.files.insert(path.into(), (format!("{}\n", text.to_string().trim_end()).into(), terms));
    }

    /// Adds the haze maps of the photo, if there are any, and returns their path.
    pub(crate) fn add_maps(&mut self, contents: &Contents, layout: Layout) -> Result<Option<String>, FileError> {
        let Some((name, maps)) =
            contents.photo.as_ref().and_then(|photo| Some((safe_name(photo.name), photo.maps.clone()?)))
        else {
            return Ok(None);
        };
        let path = format!("{}/{name}_maps.png", (layout.assets)(&name));
        self.add_bytes(&path, maps_png(maps)?);
        Ok(Some(path))
    }

    /// Adds every file to `output`.
    pub fn write(&self, output: &Output) -> Result<(), FileError> {
        self.files.iter().try_for_each(|(path, (bytes, terms))| output.write_on(terms.clone(), path, bytes))
    }
}

/// `name` with nothing but letters, digits and underscores, of any script. Every engine and file format takes those as they are.
pub fn safe_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "effect".into() } else { words.join("_").chars().take(48).collect() }
}

/// A number as every shading language reads a float.
pub(crate) fn float(number: f64) -> String {
    format!("{:?}", number as f32)
}

/// Such numbers, between commas.
pub(crate) fn floats<T: Copy + Into<f64>>(numbers: &[T]) -> String {
    numbers.iter().map(|&number| float(number.into())).collect::<Vec<_>>().join(", ")
}
