//! Draws on another thread, so that the window stays live.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::Result;
use eframe::egui;

type Serve<'a, Request, Answer> = Box<dyn FnOnce(&mut dyn FnMut(Request) -> Result<Answer>) + 'a>;

/// Skips to the latest request whenever it falls behind.
pub struct Worker<Request, Answer> {
    requests: Sender<Request>,
    answers: Receiver<Result<Answer>>,
    last: Option<Request>,
    waiting_since: Option<Instant>,
}

impl<Request: Clone + PartialEq + Send + 'static, Answer: Send + 'static> Worker<Request, Answer> {
    /// `serve` runs on the new thread from the first request on, and is given a function that answers requests until the worker
    /// is dropped.
    pub fn new(context: &egui::Context, serve: impl FnOnce(Serve<Request, Answer>) + Send + 'static) -> Self {
        let ((requests, inbox), (outbox, answers), context) = (channel(), channel(), context.clone());
        super::threads::spawn(move || {
            let Ok(first) = inbox.recv() else { return };
            serve(Box::new(|answer| {
                for request in [first].into_iter().chain(&inbox) {
                    let _ = outbox.send(answer(inbox.try_iter().last().unwrap_or(request)));
                    context.request_repaint();
                }
            }));
        });
        Self { requests, answers, last: None, waiting_since: None }
    }

    /// Sends `request` unless it is the same as the last, and returns any new answer.
    pub fn ask(&mut self, request: Request) -> Result<Option<Answer>> {
        if self.last.as_ref() != Some(&request) {
            let _ = self.requests.send(self.last.insert(request).clone());
            self.waiting_since.get_or_insert_with(Instant::now);
        }
        self.answers.try_iter().last().inspect(|_| self.waiting_since = None).transpose()
    }

    /// Whether an answer is so late that the user should be told.
    pub fn is_late(&self) -> bool {
        self.waiting_since.is_some_and(|since| since.elapsed() > Duration::from_millis(700))
    }
}
