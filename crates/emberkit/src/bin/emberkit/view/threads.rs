//! The window's own threads. A process that exits while one is inside a graphics driver crashes.

use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;

static RUNNING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// `work` must end soon after whatever started it is dropped.
pub fn spawn(work: impl FnOnce() + Send + 'static) {
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    running.retain(|thread| !thread.is_finished());
    running.push(std::thread::spawn(work));
}

pub fn wait_for_all() {
    let running = std::mem::take(&mut *RUNNING.lock().unwrap_or_else(PoisonError::into_inner));
    running.into_iter().for_each(|thread| drop(thread.join()));
}
