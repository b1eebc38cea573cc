//! Who may work now: within a build by memory, and between builds by locks on files.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use emberkit_core::Progress;
use emberkit_files::Problem;
use emberkit_files::stamps::digest_of_text;

use crate::Error;

const LOCKS: &str = ".emberkit-locks";

/// Waits until no other thread or build that writes to `output` is at `subject`. Dropping the file ends the turn, as does
/// any end of the process.
pub fn take_turn(output: &Path, subject: &str, progress: &dyn Progress) -> Result<File, Error> {
    let folder = output.join(LOCKS);
    let path = folder.join(digest_of_text(subject));
    let open = fs::create_dir_all(&folder).and_then(|()| File::options().append(true).create(true).open(&path));
    let file = open.map_err(|error| Problem::Write(error.to_string()).at(output))?;
    // Where a file system has no locks, the builds only repeat each other's work.
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(file)
}

/// The bytes that bakes may take together.
pub struct Allowance {
    most: usize,
    taken: Mutex<usize>,
    freed: Condvar,
}

/// Given back when it is dropped.
pub struct Portion<'a>(&'a Allowance, usize);

impl Allowance {
    pub fn new(most: usize) -> Self {
        Self { most, taken: Mutex::new(0), freed: Condvar::new() }
    }

    /// Waits for so many `bytes`. One who wants more than there are works alone.
    pub fn take(&self, bytes: usize) -> Portion<'_> {
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        *self
            .freed
            .wait_while(taken, |taken| *taken > 0 && *taken + bytes > self.most)
            .unwrap_or_else(PoisonError::into_inner) += bytes;
        Portion(self, bytes)
    }
}

impl Drop for Portion<'_> {
    fn drop(&mut self) {
        *self.0.taken.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.freed.notify_all();
    }
}
