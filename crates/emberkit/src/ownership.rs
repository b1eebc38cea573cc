//! What a job calls its asset, and how it puts its files in place.

use std::path::{Path, PathBuf};

use emberkit_core::Progress;
use emberkit_files::paths::is_outside;
use emberkit_files::{Asset, Output, Written};

use crate::Error;

emberkit_core::params! {
    /// Whose files a job writes into a folder.
    pub struct Ownership {
        /// The asset's name, wherever it goes. By default that of its file or, if that says nothing, of its folder.
        pub name: Option<String> = None;
        /// Replace files that are someone else's or were edited. A copy of each is kept in .emberkit-replaced.
        pub force: bool = false;
    }
}

impl Ownership {
    pub(crate) fn check_name(&self) -> Result<(), Error> {
        let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
        let is_usable = |name: &&String| {
            !name.trim().is_empty() && name.len() <= 100 && !name.starts_with('.') && !name.contains(is_forbidden)
        };
        if self.name.is_some() && self.name.as_ref().filter(is_usable).is_none() {
            return Err(Error::usage(
                r#"`.name` starts the names of files, so it must be short, not start with a dot, and have none of /\:*?"<>|"#,
            ));
        }
        Ok(())
    }

    /// The asset that `job` writes, called `usual` unless the user has named it.
    pub(crate) fn asset(
        &self,
        job: &'static str,
        kind: &'static str,
        usual: &str,
        origin: Option<&Path>,
    ) -> Result<Asset, Error> {
        self.check_name()?;
        let name = self.name.clone().unwrap_or(usual.into());
        Ok(Asset { job, kind, name, origin: origin.map(Into::into), force: self.force, ..Asset::default() })
    }
}

/// Puts `output` in place, unless the job has been cancelled.
pub(crate) fn commit(output: Output, progress: &dyn Progress) -> Result<Written, Error> {
    if progress.cancelled() { Err(Error::Cancelled) } else { Ok(output.commit()?) }
}

/// Those of the `files` that `input` brought in from outside its own folder.
pub(crate) fn outside<'a>(files: impl IntoIterator<Item = &'a PathBuf>, input: &Path) -> Vec<PathBuf> {
    files.into_iter().filter(|file| file.exists() && is_outside(file, input)).cloned().collect()
}
