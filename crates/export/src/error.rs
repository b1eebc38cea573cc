//! Why an export can fail.

use std::path::PathBuf;

use emberkit_files::FileError;

/// Why something cannot be exported. Each message gives the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// A file cannot be read or encoded.
    #[error(transparent)]
    File(#[from] FileError),
    /// A page was given neither a photo nor a flipbook.
    #[error("a page shows a photo or a flipbook; give one of those, or export a model to three.js")]
    NothingToShow,
    /// What was given as a font is none.
    #[error("{}: is not a font; give a .ttf, .otf, .woff or .woff2 file, or the name of a family", .0.display())]
    NotAFont(PathBuf),
    /// Two passes would get the same file.
    #[error("two sheets would both be exported as {0}; bake again with another name for the pass")]
    SameSheet(String),
}
