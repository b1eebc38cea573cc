//! The hidden folder in which files wait, and the clearing of those that a killed process left behind.

use std::fs;
use std::path::Path;

use tempfile::{Builder, NamedTempFile, TempDir};

const PREFIX: &str = ".emberkit-";
const LETTERS: usize = 6;
const LOCK: &str = "lock";

/// A folder with a locked file beside it. The system lifts the lock when the process ends, however it ends.
#[derive(Debug)]
pub struct Staging {
    folder: TempDir,
    // After the folder, so that it is never there without its lock.
    _lock: NamedTempFile,
}

impl Staging {
    pub fn inside(folder: &Path) -> std::io::Result<Self> {
        fs::create_dir_all(folder)?;
        let lock = Builder::new().prefix(PREFIX).rand_bytes(LETTERS).suffix(&format!(".{LOCK}")).tempfile_in(folder)?;
        // Where a file system has no locks, nothing can be locked for clearing either.
        let _ = lock.as_file().lock();
        let name = lock.path().file_stem().unwrap_or_default();
        Ok(Self { folder: Builder::new().prefix(name).rand_bytes(0).tempdir_in(folder)?, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the staging folders in `folder` whose process has ended. A failure only leaves them there.
pub fn clear_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let (name, lock) = (entry.file_name(), entry.path().with_extension(LOCK));
        let letters = name.to_str().and_then(|name| name.strip_prefix(PREFIX)).unwrap_or_default();
        let is_staging = letters.len() == LETTERS && letters.bytes().all(|letter| letter.is_ascii_alphanumeric());
        let is_free = || fs::File::options().write(true).open(&lock).is_ok_and(|file| file.try_lock().is_ok());
        if is_staging && (!lock.exists() || is_free()) {
            let _ = fs::remove_dir_all(entry.path()).and_then(|()| fs::remove_file(&lock));
        }
    }
}
