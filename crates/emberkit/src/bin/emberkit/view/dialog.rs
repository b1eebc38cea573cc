//! File dialogs that leave the window live.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use eframe::egui;
use rfd::{AsyncFileDialog, FileHandle};

/// At most one dialog, and what it is `For`.
pub struct Dialog<For>(Option<(For, Receiver<Option<FileHandle>>)>);

impl<For> Dialog<For> {
    pub const CLOSED: Self = Self(None);

    pub fn pick_file(&mut self, context: &egui::Context, purpose: For) {
        self.wait_for(context, purpose, || AsyncFileDialog::new().pick_file());
    }

    pub fn pick_folder(&mut self, context: &egui::Context, purpose: For) {
        self.wait_for(context, purpose, || AsyncFileDialog::new().pick_folder());
    }

    /// macOS wants a dialog to be made on the window's thread.
    fn wait_for<F: Future<Output = Option<FileHandle>> + Send + 'static>(
        &mut self,
        context: &egui::Context,
        purpose: For,
        open: impl FnOnce() -> F,
    ) {
        self.0.get_or_insert_with(|| {
            let (dialog, (answer, inbox), context) = (open(), channel(), context.clone());
            std::thread::spawn(move || {
                let _ = answer.send(pollster::block_on(dialog));
                context.request_repaint();
            });
            (purpose, inbox)
        });
    }

    /// What has just been picked.
    pub fn picked(&mut self) -> Option<(For, PathBuf)> {
        let answer = self.0.as_ref()?.1.try_recv();
        let (purpose, _) = self.0.take_if(|_| !matches!(answer, Err(TryRecvError::Empty)))?;
        Some((purpose, answer.ok()??.path().into()))
    }
}
