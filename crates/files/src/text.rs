//! Text files.

use std::path::Path;

use crate::error::{FileError, Problem, about};

/// The text in a UTF-8 file. Editors on Windows add a byte order mark or save UTF-16, and both are read.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    about(path, || match encoding_rs::UTF_8.decode(&std::fs::read(path)?) {
        (_, _, true) => Err(Problem::NotText),
        (text, ..) => Ok(text.into()),
    })
}
