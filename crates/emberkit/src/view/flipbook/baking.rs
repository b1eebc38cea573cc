//! A bake on another thread. Dropping it cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};
use emberkit_bake::flipbook::{Baked, Sources, bake};
use emberkit_core::Progress;
use emberkit_core::flipbook::Params;
use emberkit_files::flipbook::Manifest;
use emberkit_files::input::Input;

use crate::summary::Summary;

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
    thread: Option<JoinHandle<Result<(Baked, Summary)>>>,
}

impl Baking {
    pub fn start(input: Arc<Input>, params: Params) -> Self {
        let watch = Arc::new(Watch::default());
        let (params, watched) = (crate::flipbook::suited(params, &input), watch.clone());
        let run = move || {
            let sources = Sources::new(&*input);
            let baked = bake(&sources, &params, &*watched).map_err(|error| anyhow!("{error}"))?;
            let manifest = Manifest::new(&baked.flipbook, &input.name, baked.format);
            let summary = Summary::of_bake(&baked, &manifest, &sources, input.alpha_guess);
            Ok((baked, summary))
        };
        Self { watch, thread: Some(std::thread::spawn(run)) }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.watch.thousandths.load(Relaxed) as f32 / 1000.0
    }

    /// The result, once.
    pub fn finished(&mut self) -> Option<Result<(Baked, Summary)>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(anyhow!("the bake failed"))))
    }
}

impl Drop for Baking {
    fn drop(&mut self) {
        self.watch.is_cancelled.store(true, Relaxed);
    }
}
