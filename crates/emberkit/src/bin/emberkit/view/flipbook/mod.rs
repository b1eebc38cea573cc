//! Shows a flipbook: by itself here, and with its source in a pack.

mod inspect;
pub mod lit;
mod screen;
mod timeline;
pub mod views;

use std::path::{Path, PathBuf};

use anyhow::Result;
use eframe::egui;
use emberkit::memory;
use emberkit_core::flipbook::Flipbook;
use emberkit_files::flipbook::Opened;
use emberkit_files::paths::folder_of;

pub use self::screen::Screen;
pub use self::views::Origin;
use super::{Pane, shipping};

/// A flipbook that no pack has made.
pub struct FlipbookPane {
    context: egui::Context,
    manifest: PathBuf,
    files: Vec<PathBuf>,
    screen: Screen,
}

/// Its memory, and its sheet.
pub fn describe(book: &Flipbook) -> [String; 2] {
    let keys = format!("{} keys of {} on a sheet of {}", book.timeline.keys, book.cell_size(), book.color.image.size());
    [format!("{} on the GPU", memory(book.gpu_bytes())), keys]
}

impl FlipbookPane {
    pub fn open(path: &Path, context: &egui::Context) -> Result<Self> {
        let mut pane =
            Self { context: context.clone(), manifest: path.into(), files: Vec::new(), screen: Screen::new() };
        pane.reload().map(|_| pane)
    }
}

impl Pane for FlipbookPane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        for line in self.screen.origin().into_iter().flat_map(|origin| describe(origin.book())) {
            ui.label(line);
        }
        let export = |target| {
            shipping::run(&shipping::export_beside(
                target,
                &self.manifest,
                folder_of(&std::path::absolute(&self.manifest)?),
            )?)
        };
        shipping::choose_target(ui, None).map(export).transpose()
    }

    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool> {
        self.screen.show(ui, None)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn reload(&mut self) -> Result<bool> {
        let Opened { path, book, files, .. } = Opened::open(&self.manifest)?;
        (self.manifest, self.files) = (path, files);
        self.screen.set(Origin::File(book.into()), &self.context);
        Ok(true)
    }
}
