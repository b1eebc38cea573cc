//! What can be wrong with a file.

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::Grid;
use emberkit_core::{MAX_FRAMES, MAX_SIDE, NoRoom, Size};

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
pub enum Problem {
    /// The system cannot read it.
    #[error("cannot be read ({0}); check the path and its permissions")]
    Read(#[from] std::io::Error),
    /// The system or an encoder cannot write it.
    #[error("cannot be written ({0}); check the folder's permissions and the free space")]
    Write(String),
    /// A decoder refused it.
    #[error("is damaged or cut short, or is a kind of image that cannot be read ({0}); export it again")]
    Damaged(String),
    /// Its extension is no image's.
    #[error(
        "is not an image; give a folder of frames, one frame, a sheet or an animation in PNG, TGA, TIFF, JPEG, GIF, WebP or EXR"
    )]
    NotAnImage,
    /// It is empty, or exceeds [`MAX_SIDE`].
    #[error("is {0}, but a side can be from 1 to {MAX_SIDE} px; export it at another size")]
    BadSize(Size),
    /// It exceeds [`MAX_FRAMES`].
    #[error("holds more than {MAX_FRAMES} frames; split it, or choose some with `.range`")]
    TooManyFrames,
    /// It unpacks to more than this many megabytes.
    #[error("takes more than {0} MB once its frames are unpacked; export it as a folder of frames")]
    AnimationTooLarge(usize),
    /// A frame differs in size from the first.
    #[error("this frame is {found} but the first is {expected}; export all frames at one size")]
    MixedSizes {
        /// Its size.
        found: Size,
        /// The first's.
        expected: Size,
    },
    /// A folder holds no sequence.
    #[error("holds no numbered frames such as smoke_0001.png; give the folder that does, or name one sheet or picture")]
    NoFrames,
    /// A pattern matches no image.
    #[error("no image has such a name; check the folder and the wildcard")]
    NoMatch,
    /// It came with this many others, for which no one pattern stands.
    #[error(
        "came with {0} more, and they are not one whole sequence; give one input, choose its frames with `.range`, and quote any space, or any wildcard after a flag"
    )]
    SeveralInputs(usize),
    /// A folder or a pattern holds these sequences.
    #[error("holds several sequences: {}; name one frame of the one to bake", .0.join(", "))]
    SeveralSequences(Vec<String>),
    /// A sequence lacks this frame, and those that are listed.
    #[error("is missing{}; render it, or bake the frames on one side of the gap with `.range`", more_missing(.0))]
    Missing(Vec<String>),
    /// Another file is the same frame.
    #[error("has the same frame number as {0}; remove one of them")]
    SameNumber(String),
    /// The range lies outside the frames.
    #[error("its frames are {first} to {last}, so `.range` must lie within those and hold at least two")]
    BadRange {
        /// The first frame that there is.
        first: i64,
        /// The last.
        last: i64,
    },
    /// It is one picture, or else a sheet with perhaps this grid.
    #[error("one frame has no motion to measure; if this is a sheet, add `.sheet = {0}` with its columns and rows")]
    SingleFrame(Grid),
    /// A sheet's name gives the wrong grid.
    #[error(
        "its name says {named}, but its frames lie in a grid of {found}; add `.sheet = {found}`, or `.sheet = {named}` if the name is right"
    )]
    Misnamed {
        /// In the name.
        named: Grid,
        /// In the picture.
        found: Grid,
    },
    /// Every cell is empty.
    #[error("has nothing visible in any cell; check the export and its alpha channel")]
    EmptySheet,
    /// A sheet has fewer pixels than cells, or only one cell.
    #[error("is {size}, too small for {grid} cells; check `.sheet`")]
    GridTooFine {
        /// Its size.
        size: Size,
        /// The grid.
        grid: Grid,
    },
    /// An EXR lacks a layer.
    #[error("has no layer for {wanted}; its layers are {}; choose one, as in `PATH:LAYER`", .layers.join(", "))]
    NoLayer {
        /// What was looked for.
        wanted: String,
        /// What it has.
        layers: Vec<String>,
    },
    /// A layer was named, but only EXR has layers.
    #[error("has no layers, so none called `{0}`; check the path")]
    NotLayered(String),
    /// A `flipbook.json` is malformed, or does not fit its sheets.
    #[error("{0}; mend it, or bake again")]
    BadManifest(String),
    /// A `flipbook.json` is from a later release.
    #[error("has format {0}, which is newer than this emberkit; upgrade it")]
    NewerFormat(u64),
    /// A glTF file breaks its specification.
    #[error("is not a usable glTF 2.0 model ({0}); export it again, and keep its .bin and texture files beside it")]
    BadModel(String),
    /// A scene or a pack has a mistake.
    #[error("line {line}: {cause}")]
    BadLine {
        /// Where, from 1.
        line: usize,
        /// What, with its cure.
        cause: String,
    },
    /// A flipbook lacks this pass.
    #[error("has no pass called `{0}`; add it to the bake with `.pass`")]
    NoPass(String),
    /// It is neither UTF-8 nor marked as UTF-16.
    #[error("is not UTF-8 text; save it again as UTF-8")]
    NotText,
    /// An SVG drawing is malformed or blank.
    #[error("is not a usable SVG drawing ({0}); export it again as plain SVG")]
    BadSvg(String),
    /// A guide does not go with the pictures.
    #[error("has {found} frames but the pictures have {expected}; give one for each, or a single one for all")]
    OtherCount {
        /// Its frames.
        found: usize,
        /// The pictures'.
        expected: usize,
    },
    /// Writing it would destroy an input.
    #[error("is an input, and would be overwritten; choose another output")]
    IsInput,
    /// emberkit did not write it. It says what else to choose.
    #[error("was not written by emberkit, and would be overwritten; choose another {0}, or use `.force`")]
    NotOurs(&'static str),
    /// It was written for the asset that is described. It also says what else to choose.
    #[error("belongs to {0}, and would be overwritten; choose another {1}, or use `.force`")]
    OtherAsset(String, &'static str),
    /// It is generated, and has been changed since.
    #[error(
        "was edited after emberkit wrote it, and would be overwritten; move it away, choose another folder, or use `.force`"
    )]
    Edited,
    /// The record of a folder's files is malformed.
    #[error("says which files emberkit wrote, but is damaged ({0}); mend it, or delete it")]
    BadRecord(String),
    /// It would not fit in memory.
    #[error("{0}; export it at a smaller size")]
    NoRoom(#[from] NoRoom),
    /// An EXR has this compression.
    #[error(
        "is compressed with {0}, which cannot be read; save it with ZIP, ZIPS, PIZ, RLE, PXR24, B44, DWAA, DWAB or none"
    )]
    ExrCodec(&'static str),
    /// A model takes its geometry from this file.
    #[error(
        "takes its data from {0}, which is not a .bin file in the model's own folder; if it belongs to the model, export that as one .glb"
    )]
    ForeignBuffer(String),
    /// A sheet's spacing and margin leave no whole cells.
    #[error("is {size}, which {grid} cells with that spacing and margin do not fill; check `.spacing` and `.margin`")]
    BadSpacing {
        /// Its size.
        size: Size,
        /// The grid.
        grid: Grid,
    },
    /// It is valid, but cannot be used; the text says why.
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

/// The size of a picture that is about to be decoded, with `pixel_bytes` for each pixel.
pub(crate) fn room_for(size: Size, pixel_bytes: usize) -> Result<Size, Problem> {
    Ok(emberkit_core::check_room(size.area().saturating_mul(pixel_bytes)).map(|()| size)?)
}

pub(crate) fn checked_size(width: impl TryInto<usize>, height: impl TryInto<usize>) -> Result<Size, Problem> {
    let size = Size::new(width.try_into().unwrap_or(usize::MAX), height.try_into().unwrap_or(usize::MAX));
    if size.shorter() == 0 || size.longer() > MAX_SIDE { Err(Problem::BadSize(size)) } else { Ok(size) }
}
