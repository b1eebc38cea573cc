//! What every long job needs: room to run, and a way to be watched and stopped.

mod memory;
mod progress;

pub use memory::{NoRoom, check_room};
pub use progress::{Cancelled, Progress, Unwatched};
