//! Watching and stopping a long job.

/// Told how far a job has come, and asked whether it should stop. Both may happen on any thread.
pub trait Progress: Sync {
    /// A new stage begins, such as "Baking". Its steps are counted from zero.
    fn begin(&self, _stage: &'static str) {}

    /// `done` of `total` steps are finished.
    fn advance(&self, done: usize, total: usize);

    /// Once this is true the job returns early with an error.
    fn cancelled(&self) -> bool {
        false
    }
}

/// For a job that nobody watches or stops.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Progress for Unwatched {
    fn advance(&self, _done: usize, _total: usize) {}
}

/// The error of a job that stopped because it was [asked to](Progress::cancelled).
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("it was cancelled")]
pub struct Cancelled;
