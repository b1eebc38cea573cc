//! A bake on another thread. Dropping it cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use emberkit::{Bake, BakeInputs};
use emberkit_bake::flipbook::Baked;
use emberkit_core::Progress;

#[derive(Default)]
struct Watch {
    thousandths: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress for Watch {
    fn advance(&self, done: usize, total: usize) {
        self.thousandths.store(1000 * done / total.max(1), Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

pub struct Baking {
    watch: Arc<Watch>,
    thread: Option<JoinHandle<Result<Baked>>>,
}

impl Baking {
    pub fn start(job: Bake, inputs: Arc<BakeInputs>) -> Self {
        let watch = Arc::new(Watch::default());
        let watched = watch.clone();
        Self { watch, thread: Some(std::thread::spawn(move || Ok(job.bake(&inputs, &*watched)?))) }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.watch.thousandths.load(Relaxed) as f32 / 1000.0
    }

    /// The result, once.
    pub fn finished(&mut self) -> Option<Result<Baked>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(anyhow!("the bake failed"))))
    }
}

impl Drop for Baking {
    fn drop(&mut self) {
        self.watch.is_cancelled.store(true, Relaxed);
    }
}
