//! `emberkit view`: a window that shows one file, with its settings beside it.

mod brush;
mod canvas;
mod flipbook;
mod scene;
mod sliders;
mod worker;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use eframe::egui;
use emberkit_core::{FrameSource, Image, Raster, Size};
use emberkit_files::flipbook::{MANIFEST, Opened};
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_files::{Output, extension, image};
use serde_json::json;

use self::flipbook::FlipbookPane;
use self::scene::ScenePane;
use crate::flags::Flags;
use crate::progress;
use crate::summary::Summary;

/// Open a window on a sequence, sheet, flipbook, picture, model or scene. Files can also be dropped on it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  emberkit view render/\n  emberkit view photo.jpg\n  emberkit view demo/scenes/together.toml"
)]
pub struct View {
    /// What to show.
    file: Option<PathBuf>,
    /// Save a PNG of the window once it shows something, and close it.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    reading: Flags<InputParams>,
}

/// What the window shows of one file.
trait Pane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>>;

    /// Returns whether it has a picture yet.
    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool>;

    fn files(&self) -> Vec<PathBuf>;

    /// Reads its files again, and keeps what the user has set. Returns false if it must be opened anew.
    fn reload(&mut self) -> Result<bool>;
}

fn open(path: &Path, reading: &InputParams, context: &egui::Context) -> Result<Box<dyn Pane>> {
    if extension(path) == "json" || path.join(MANIFEST).is_file() {
        return Ok(Box::new(FlipbookPane::of_book(Opened::open(path)?, context)));
    }
    if ["toml", "glb", "gltf", "vrm"].contains(&extension(path).as_str()) {
        return Ok(Box::new(ScenePane::of_script(path, context)?));
    }
    let input = Input::open_pictures(path, reading, Widen::FromFirst)?;
    Ok(match input.count() {
        1 => Box::new(ScenePane::of_picture(&input, context)),
        _ => Box::new(FlipbookPane::of_frames(path, input, reading.clone(), context)),
    })
}

/// A name beside `path` that nothing has yet, such as `smoke_view.toml` and then `smoke_view2.toml`.
fn free_name(path: &Path, word: &str, ending: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = |number: usize| {
        path.with_file_name(format!(
            "{stem}_{word}{}{ending}",
            if number > 1 { number.to_string() } else { String::new() }
        ))
    };
    (1..).map(name).find(|name| !name.exists()).expect("numbers do not run out")
}

struct Window {
    view: View,
    pane: Option<Box<dyn Pane>>,
    status: Result<String, String>,
    /// When each of the pane's files was last changed, and when that was checked.
    stamps: (Vec<Option<SystemTime>>, f64),
    outcome: std::sync::mpsc::Sender<Result<()>>,
}

impl Window {
    fn show(&mut self, path: PathBuf, context: &egui::Context) {
        match open(&path, &self.view.reading.0, context) {
            Ok(pane) => (self.pane, self.status) = (Some(pane), Ok(path.display().to_string())),
            // What was shown stays, since a file that is being saved is often broken for a moment.
            Err(error) => self.status = Err(error.to_string()),
        }
        self.view.file = Some(path);
    }

    fn watch(&mut self, context: &egui::Context) {
        const EVERY: f64 = 0.5;
        context.request_repaint_after(Duration::from_secs_f64(EVERY));
        let (Some(path), now) = (self.view.file.clone(), context.input(|input| input.time)) else { return };
        if now < self.stamps.1 + EVERY {
            return;
        }
        let files = self.pane.iter().flat_map(|pane| pane.files()).chain([path.clone()]);
        let stamps: Vec<_> = files.map(|file| file.metadata().and_then(|about| about.modified()).ok()).collect();
        let old = std::mem::replace(&mut self.stamps, (stamps, now)).0;
        if old.len() == self.stamps.0.len() && old != self.stamps.0 {
            match self.pane.as_mut().map_or(Ok(false), |pane| pane.reload()) {
                Ok(true) => self.status = Ok(format!("{} was read again", path.display())),
                Ok(false) => self.show(path, context),
                Err(error) => self.status = Err(error.to_string()),
            }
        }
    }

    fn take_screenshot(&mut self, context: &egui::Context) {
        let Some(path) = self.view.screenshot.take() else { return };
        let (outcome, closing) = (self.outcome.clone(), context.clone());
        context.request_screenshot(move |shot| {
            let picture = Image::srgb(Raster::new(
                Size::new(shot.resolution()[0], shot.resolution()[1]),
                shot.pixels().iter().map(|pixel| pixel.to_array()).collect(),
            ));
            let save = || {
                let (output, name) = Output::for_file(&path, [])?;
                image::write(&output, name, &picture)?;
                progress::commit(output).map(drop)
            };
            let _ = outcome.send(save());
            closing.send_viewport_cmd(egui::ViewportCommand::Close);
        });
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        if let Some(path) = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            (self.view.reading.0, self.stamps.0) = Default::default();
            self.show(path, &context);
        }
        self.watch(&context);
        if progress::is_cancelled() {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        egui::Panel::bottom("status").show(ui, |ui| match &self.status {
            Ok(text) => ui.label(text),
            Err(text) => ui.colored_label(ui.visuals().error_fg_color, text),
        });
        let mut is_ready = true;
        if let Some(pane) = &mut self.pane {
            let settings = egui::Panel::right("settings")
                .exact_size(340.0)
                .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| pane.settings(ui)).inner)
                .inner;
            let picture = egui::CentralPanel::default().show(ui, |ui| pane.picture(ui)).inner;
            is_ready = !matches!(picture, Ok(false));
            if let Some(status) = picture.and(settings).transpose() {
                self.status = status.map_err(|error| error.to_string());
            }
        } else {
            let invitation = "Drop a folder of frames, a sheet, a flipbook.json, a picture, a model or a scene here.";
            egui::CentralPanel::default().show(ui, |ui| ui.centered_and_justified(|ui| ui.heading(invitation)));
        }
        if is_ready {
            self.take_screenshot(&context);
        }
    }
}

impl View {
    pub fn run(self) -> Result<Summary> {
        if let Some(path) = self.file.as_ref().filter(|path| !path.exists() && !path.to_string_lossy().contains(':')) {
            return Err(anyhow!("{}: cannot be read; check the path", path.display()));
        }
        anyhow::ensure!(
            self.screenshot.is_none() || self.screenshot != self.file,
            "the screenshot would overwrite the input; choose another name"
        );
        let (outcome, screenshot) = std::sync::mpsc::channel();
        let options = eframe::NativeOptions {
            viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 760.0]),
            ..Default::default()
        };
        let create = Box::new(|creation: &eframe::CreationContext| {
            creation.egui_ctx.set_theme(egui::Theme::Dark);
            let mut window =
                Window { view: self, pane: None, status: Ok(String::new()), stamps: (Vec::new(), -1.0), outcome };
            if let Some(path) = window.view.file.take() {
                window.show(path, &creation.egui_ctx);
            }
            Ok(Box::new(window) as Box<dyn eframe::App>)
        });
        eframe::run_native("emberkit", options, create).map_err(|error| {
            anyhow!("a window could not be opened ({error}); it needs a desktop and a graphics driver")
        })?;
        screenshot.try_recv().unwrap_or(Ok(()))?;
        Ok(Summary { facts: vec![("Closed", "the window".into())], json: json!({}) })
    }
}
