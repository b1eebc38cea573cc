//! The files of an export, in memory.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use emberkit_files::{FileError, Output};
use regex::{Captures, Regex};

/// Each file's bytes, by its path within the export.
#[derive(Debug, Default)]
pub struct Folder(pub BTreeMap<String, Vec<u8>>);

impl Folder {
    pub(crate) fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), bytes.into());
    }

    /// Adds every file to `output`.
    pub fn write(&self, output: &Output) -> Result<(), FileError> {
        self.0.iter().try_for_each(|(path, bytes)| output.write(path, bytes))
    }
}

/// `name` with nothing but letters, digits and underscores, of any script. Every engine and file format takes those as they are.
pub fn safe_name(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "effect".into() } else { words.join("_").chars().take(48).collect() }
}

/// `template` with each `{{key}}` replaced. A value is not searched again, so nothing in it can pass for a key.
pub(crate) fn fill(template: &str, values: &[(&str, String)]) -> String {
    static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{([a-z_]+)\}\}").expect("a valid pattern"));
    let value = |found: &Captures| values.iter().find(|(key, _)| *key == &found[1]).map(|(_, value)| value.clone());
    KEY.replace_all(template, |found: &Captures| value(found).unwrap_or_else(|| panic!("no value for {}", &found[0])))
        .into()
}

/// [`fill`] for a page that people read, where `8.0` is 8.
pub(crate) fn fill_page(template: &str, values: &[(&str, String)]) -> String {
    let plain = |text: &String| text.strip_suffix(".0").unwrap_or(text).to_owned();
    fill(template, &values.iter().map(|(key, text)| (*key, plain(text))).collect::<Vec<_>>())
}

/// A number as every shading language reads a float.
pub(crate) fn float(number: f64) -> String {
    format!("{:?}", number as f32)
}

/// Such numbers, between commas.
pub(crate) fn floats(numbers: &[f64]) -> String {
    numbers.iter().copied().map(float).collect::<Vec<_>>().join(", ")
}

/// The text of a file in `glue/`.
macro_rules! glue {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/glue/", $path))
    };
}
pub(crate) use glue;
