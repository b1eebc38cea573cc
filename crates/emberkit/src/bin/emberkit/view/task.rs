//! A job on other threads. Dropping it cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use anyhow::{Result, anyhow};
use eframe::egui;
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

pub struct Task<T> {
    watch: Arc<Watch>,
    answers: Receiver<(Result<T>, bool)>,
}

impl<T: Send + 'static> Task<T> {
    /// `work` is given a function for answers that come before its last.
    pub fn start(
        context: &egui::Context,
        work: impl FnOnce(&dyn Progress, &dyn Fn(T)) -> Result<T> + Send + 'static,
    ) -> Self {
        let (watch, (outbox, answers), context) = (Arc::new(Watch::default()), channel(), context.clone());
        let watched = watch.clone();
        super::threads::spawn(move || {
            let send = |answer, is_last| {
                let _ = outbox.send((answer, is_last));
                context.request_repaint();
            };
            send(work(&*watched, &|answer| send(Ok(answer), false)), true);
        });
        Self { watch, answers }
    }

    /// The next answer of `task`, which is cleared with its last.
    pub fn poll(task: &mut Option<Self>) -> Option<Result<T>> {
        let (answer, is_last) = match task.as_ref()?.answers.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.unwrap_or_else(|_| (Err(anyhow!("the job failed")), true)),
        };
        task.take_if(|_| is_last);
        Some(answer)
    }

    /// A button that cancels `task`, and a bar.
    pub fn show(task: &mut Option<Self>, ui: &mut egui::Ui, activity: &str) {
        let Some(done) = task.as_ref().map(|task| task.watch.thousandths.load(Relaxed) as f32 / 1000.0) else { return };
        ui.horizontal(|ui| {
            task.take_if(|_| ui.button("Cancel").clicked());
            ui.add(egui::ProgressBar::new(done).text(activity));
        });
        // No oftener, since a software driver would take the cores from the job.
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(200));
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.watch.is_cancelled.store(true, Relaxed);
    }
}
