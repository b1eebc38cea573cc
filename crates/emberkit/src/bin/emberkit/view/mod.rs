//! `emberkit view`: a window that shows one file, with its settings beside it.

mod brush;
mod canvas;
mod flipbook;
mod scene;
mod shipping;
mod sliders;
#[cfg(test)]
mod tests;
mod window;
mod worker;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use eframe::egui;
use emberkit_core::FrameSource;
use emberkit_files::extension;
use emberkit_files::flipbook::{MANIFEST, Opened};
use emberkit_files::input::{Input, InputParams, Widen, is_pattern, one_name};
use serde_json::json;

use self::flipbook::FlipbookPane;
use self::scene::ScenePane;
use self::window::Window;
use crate::commands::flags::Flags;
use crate::summary::Summary;

/// Open a window on a sequence, sheet, flipbook, picture, model or scene. Files can also be dropped on it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  emberkit view render/\n  emberkit view photo.jpg\n  emberkit view demo/scenes/together.toml"
)]
pub struct View {
    /// What to show.
    file: Vec<PathBuf>,
    /// Save a PNG of the window once it shows something, and close it.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    reading: Flags<InputParams>,
}

/// What the window shows of one file.
trait Pane {
    /// Returns news for the status line.
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>>;
    /// Returns whether it has a picture yet.
    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool>;
    fn files(&self) -> Vec<PathBuf>;
    /// Reads its files again, and keeps what the user has set.
    fn reload(&mut self) -> Result<()>;
    /// Saves work that closing it would lose, and says where.
    fn rescue(&mut self) -> Result<Option<String>> {
        Ok(None)
    }
}

/// What a path is opened as.
#[derive(PartialEq)]
enum Subject {
    Flipbook,
    Scene,
    Pictures,
}

impl Subject {
    fn of(path: &Path) -> Self {
        match extension(path).as_str() {
            "json" => Self::Flipbook,
            _ if path.join(MANIFEST).is_file() => Self::Flipbook,
            "toml" | "glb" | "gltf" | "vrm" => Self::Scene,
            _ => Self::Pictures,
        }
    }
}

fn open(path: &Path, reading: &InputParams, widen: Widen, context: &egui::Context) -> Result<Box<dyn Pane>> {
    Ok(match Subject::of(path) {
        Subject::Flipbook => Box::new(FlipbookPane::of_book(Opened::open(path)?, context)),
        Subject::Scene => Box::new(ScenePane::of_description(path, context)?),
        Subject::Pictures => match Input::open_pictures(path, reading, widen)? {
            input if input.count() == 1 => Box::new(ScenePane::of_picture(&input, context)?),
            _ => Box::new(FlipbookPane::of_frames(path, reading.clone(), context)?),
        },
    })
}

impl View {
    pub fn run(self) -> Result<Summary> {
        let file = (!self.file.is_empty()).then(|| one_name(&self.file)).transpose()?;
        if let Some(path) = &file {
            let may_exist = path.exists()
                || is_pattern(path)
                || path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b':'));
            ensure!(may_exist, "{}: cannot be read; check the path", path.display());
        }
        let (outcomes, inbox) = std::sync::mpsc::channel();
        let options = eframe::NativeOptions {
            viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 760.0]).with_drag_and_drop(true),
            ..Default::default()
        };
        let create = Box::new(|creation: &eframe::CreationContext| {
            creation.egui_ctx.set_theme(egui::Theme::Dark);
            let mut window = Window::new(self.reading.0, self.screenshot, outcomes);
            file.into_iter().for_each(|path| window.show(path, &creation.egui_ctx));
            Ok(Box::new(window) as Box<dyn eframe::App>)
        });
        eframe::run_native("emberkit", options, create).map_err(|error| {
            anyhow!("a window could not be opened ({error}); it needs a desktop and a graphics driver")
        })?;
        let news: Vec<Option<String>> = inbox.try_iter().collect::<Result<_>>()?;
        let notes = news.into_iter().flatten().map(|text| ("Note", text));
        Ok(Summary { facts: [("Closed", "the window".into())].into_iter().chain(notes).collect(), json: json!({}) })
    }
}
