//! Why a job can fail.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use emberkit_bake::flipbook::BakeError;
use emberkit_core::params::ParamError;
use emberkit_core::{Cancelled, SourceError};
use emberkit_export::ExportError;
use emberkit_files::settings::number_from;
use emberkit_files::{FileError, Problem};
use regex::{Captures, Regex};

/// How a message names a setting, perhaps with a value.
static SETTING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"`\.([a-z_]+)(?: = ([^`]+))?`").expect("a valid pattern"));

/// Why a job failed. Nothing was written, and each message gives the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings make no sense together, whatever the input.
    #[error("{0}")]
    Usage(String),
    /// A setting is out of its range.
    #[error(transparent)]
    Param(#[from] ParamError),
    /// A file cannot be read, or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// Frames cannot be baked.
    #[error("{}: {cause}", input.display())]
    Bake {
        /// The frames.
        input: PathBuf,
        /// Why not.
        cause: BakeError,
    },
    /// Something cannot be exported.
    #[error(transparent)]
    Export(ExportError),
    /// The graphics device is missing, or failed.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] emberkit_scene::GpuError),
    /// A frame could not be made, for a reason of its source's own.
    #[error(transparent)]
    Source(SourceError),
    /// The caller asked for it to stop.
    #[error("it was cancelled")]
    Cancelled,
}

impl Error {
    /// Whether the settings are at fault, and not the input.
    pub fn is_usage(&self) -> bool {
        matches!(self, Self::Usage(_) | Self::Param(_) | Self::Export(ExportError::NothingToShow))
    }

    pub(crate) fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    /// The file at `path` is sound, but not what the job needs.
    pub(crate) fn unusable(path: &Path, cause: impl ToString) -> Self {
        Problem::Unsupported(cause.to_string()).at(path).into()
    }

    pub(crate) fn of_bake(input: &Path, cause: BakeError) -> Self {
        match cause {
            BakeError::Source(error) => error.into(),
            BakeError::Conflict(conflict) => Self::usage(conflict),
            BakeError::Param(error) => error.into(),
            BakeError::Cancelled => Self::Cancelled,
            cause => Self::Bake { input: input.into(), cause },
        }
    }
}

impl From<ExportError> for Error {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::File(error) => error.into(),
            error => Self::Export(error),
        }
    }
}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        #[cfg(feature = "gpu")]
        let error = match error.downcast::<emberkit_scene::GpuError>() {
            Ok(error) => return Self::Gpu(*error),
            Err(error) => error,
        };
        match error.downcast::<FileError>() {
            Ok(error) => Self::File(*error),
            Err(error) if error.is::<Cancelled>() => Self::Cancelled,
            Err(error) => Self::Source(error),
        }
    }
}

/// `message` with each setting spelled as a flag.
///
/// ```
/// assert_eq!(emberkit::as_flags("add `.cell_order = rows`"), "add `--cell-order rows`");
/// ```
pub fn as_flags(message: &str) -> String {
    let flag = |found: &Captures| {
        format!(
            "`--{}{}`",
            found[1].replace('_', "-"),
            found.get(2).map_or(String::new(), |value| format!(" {}", value.as_str()))
        )
    };
    SETTING.replace_all(message, flag).into()
}

/// `message` with each setting spelled as a key of a pack.
///
/// ```
/// assert_eq!(emberkit::as_keys("add `.cell_order = rows` and `.spacing = 0`"), r#"add `cell_order = "rows"` and `spacing = 0`"#);
/// ```
pub fn as_keys(message: &str) -> String {
    let key = |found: &Captures| {
        format!(
            "`{}{}`",
            &found[1],
            found.get(2).map_or(String::new(), |value| format!(" = {}", number_from(value.as_str())))
        )
    };
    SETTING.replace_all(message, key).into()
}
