//! A progress bar on a terminal's stderr, and Ctrl-C as a request to stop.

use std::sync::atomic::{AtomicBool, Ordering};

use emberkit_core::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

static CANCELLED: AtomicBool = AtomicBool::new(false);

/// Lets the first interrupt unwind the job, which removes its unfinished files. A second one ends the process.
pub fn cancel_on_interrupt() {
    // Without a handler an interrupt still leaves the output untouched, and the next job clears its hidden folder.
    let _ = ctrlc::set_handler(|| {
        if CANCELLED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

pub fn is_cancelled() -> bool {
    CANCELLED.load(Ordering::Relaxed)
}

/// Shows nothing, and hears Ctrl-C.
pub struct Interrupts;

impl Progress for Interrupts {
    fn advance(&self, _: usize, _: usize) {}

    fn cancelled(&self) -> bool {
        is_cancelled()
    }
}

/// Disappears when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(activity: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%").expect("a valid template");
        let bar = ProgressBar::new(1).with_style(style).with_message(activity).with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self(bar)
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &'static str) {
        self.0.set_message(stage);
        self.0.set_position(0);
    }

    fn advance(&self, done: usize, total: usize) {
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }

    fn cancelled(&self) -> bool {
        is_cancelled()
    }
}
