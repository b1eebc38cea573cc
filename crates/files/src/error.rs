//! What can be wrong with a file.

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::Grid;
use emberkit_core::{MAX_FRAMES, MAX_SIDE, Size};

/// A file or folder, and what is wrong with it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FileError {
    /// The file or folder.
    pub path: PathBuf,
    /// The cause and the cure.
    pub problem: Problem,
}

/// Why a file cannot be used. Each message gives the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Problem {
    #[error("cannot be read ({0}); check the path and its permissions")]
    Read(#[from] std::io::Error),
    #[error("cannot be written ({0}); check the folder's permissions and the free space")]
    Write(String),
    #[error("is damaged or cut short, or is a kind of image that cannot be read ({0}); export it again")]
    Damaged(String),
    #[error(
        "is not an image; give a folder of frames, one frame, a sheet or an animation in PNG, TGA, TIFF, JPEG, GIF, WebP or EXR"
    )]
    NotAnImage,
    #[error("is {0}, but a side can be from 1 to {MAX_SIDE} px; export it at another size")]
    BadSize(Size),
    #[error("holds more than {MAX_FRAMES} frames; split it, or choose some with `--range`")]
    TooManyFrames,
    #[error("takes more than {0} MB once its frames are unpacked; export it as a folder of frames")]
    AnimationTooLarge(usize),
    #[error("this frame is {found} but the first is {expected}; export all frames at one size")]
    MixedSizes { found: Size, expected: Size },
    #[error("holds no numbered frames such as smoke_0001.png; give the folder that does, or name a sheet itself")]
    NoFrames,
    #[error("no image has such a name; check the folder and the wildcard")]
    NoMatch,
    #[error(
        "came with {0} more, and they are not one whole sequence; give one input, choose its frames with `--range`, and quote any space, or any wildcard after a flag"
    )]
    SeveralInputs(usize),
    #[error("holds several sequences: {}; name one frame of the one to bake", .0.join(", "))]
    SeveralSequences(Vec<String>),
    #[error("is missing{}; render it, or bake the frames on one side of the gap with `--range`", more_missing(.0))]
    Missing(Vec<String>),
    #[error("has the same frame number as {0}; remove one of them")]
    SameNumber(String),
    #[error("its frames are {first} to {last}, so `--range` must lie within those and hold at least two")]
    BadRange { first: i64, last: i64 },
    #[error("one frame has no motion to measure; if this is a sheet, add `--sheet {0}` with its columns and rows")]
    SingleFrame(Grid),
    #[error(
        "its name says {named}, but its frames lie in a grid of {found}; add `--sheet {found}`, or `--sheet {named}` if the name is right"
    )]
    Misnamed { named: Grid, found: Grid },
    #[error("has nothing visible in any cell; check the export and its alpha channel")]
    EmptySheet,
    #[error("is {size}, too small for {grid} cells; check `--sheet`")]
    GridTooFine { size: Size, grid: Grid },
    #[error("has no layer for {wanted}; its layers are {}; choose one, as in `PATH:LAYER`", .layers.join(", "))]
    NoLayer { wanted: String, layers: Vec<String> },
    #[error("has no layers, so none called `{0}`; check the path")]
    NotLayered(String),
    #[error("{0}; mend it, or bake again")]
    BadManifest(String),
    #[error("has format {0}, which is newer than this emberkit; upgrade it")]
    NewerFormat(u64),
    #[error("is not a usable glTF 2.0 model ({0}); export it again, and keep its .bin and texture files beside it")]
    BadModel(String),
    #[error("line {line}: {cause}")]
    BadScene { line: usize, cause: String },
    #[error("has no pass called `{0}`; add it to the bake with `--pass`")]
    NoPass(String),
    #[error("is not UTF-8 text; save it again as UTF-8")]
    NotText,
    #[error("is not a usable SVG drawing ({0}); export it again as plain SVG")]
    BadSvg(String),
    #[error("has {found} frames but the pictures have {expected}; give one for each, or a single one for all")]
    OtherCount { found: usize, expected: usize },
    #[error("is an input, and would be overwritten; choose another output")]
    IsInput,
    #[error("{0}")]
    Unsupported(String),
}

fn more_missing(others: &[String]) -> String {
    const SHOWN: usize = 4;
    let list = others[..others.len().min(SHOWN)].join(", ");
    match others.len() {
        0 => String::new(),
        1..=SHOWN => format!(", and so is {list}"),
        _ => format!(", and so are {list} and more"),
    }
}

impl Problem {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string().trim().into())
    }

    pub(crate) fn write(cause: impl ToString) -> Self {
        Self::Write(cause.to_string())
    }

    /// This problem, as that of `path`.
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.into(), problem: self }
    }
}

/// Runs `work`, and blames `path` if it fails.
pub(crate) fn about<T>(path: &Path, work: impl FnOnce() -> Result<T, Problem>) -> Result<T, FileError> {
    work().map_err(|problem| problem.at(path))
}

pub(crate) fn checked_size(width: impl TryInto<usize>, height: impl TryInto<usize>) -> Result<Size, Problem> {
    let size = Size::new(width.try_into().unwrap_or(usize::MAX), height.try_into().unwrap_or(usize::MAX));
    if size.shorter() == 0 || size.longer() > MAX_SIDE { Err(Problem::BadSize(size)) } else { Ok(size) }
}
