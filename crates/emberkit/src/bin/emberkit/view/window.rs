//! The frame around a pane: opening files, noticing that they change, and the status line.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use eframe::egui;
use emberkit_core::params::Animated;
use emberkit_core::{Image, Raster, Size};
use emberkit_files::input::{InputParams, Widen};
use emberkit_files::{Output, image};

use super::dialog::Dialog;
use super::{Pane, Subject, gathered, open, picture_at, sliders};
use crate::progress;

/// The settings for reading that stand in a menu, since the bar has no room for all.
const SELDOM: [&str; 4] = ["cell-order", "spacing", "margin", "keep-repeats"];

pub struct Window {
    /// What was opened.
    paths: Vec<PathBuf>,
    dialog: Dialog<()>,
    reading: Animated<InputParams>,
    /// Whether a numbered picture stands for itself, and not for its sequence.
    is_alone: bool,
    pane: Option<Box<dyn Pane>>,
    status: Result<String, String>,
    /// When each of the pane's files was last changed.
    stamps: Vec<Option<SystemTime>>,
    /// When that was checked, by the window's clock.
    checked: f64,
    screenshot: Option<PathBuf>,
    /// Hears how saving went as the window closes.
    outcomes: Sender<Result<Option<String>>>,
}

impl Window {
    pub fn new(reading: InputParams, screenshot: Option<PathBuf>, outcomes: Sender<Result<Option<String>>>) -> Self {
        Self {
            paths: Vec::new(),
            dialog: Dialog::CLOSED,
            reading: reading.into(),
            is_alone: false,
            pane: None,
            status: Ok(String::new()),
            stamps: Vec::new(),
            checked: f64::MIN,
            screenshot,
            outcomes,
        }
    }

    fn rescue(&mut self) -> Result<Option<String>> {
        self.pane.as_mut().map_or(Ok(None), |pane| pane.rescue())
    }

    pub fn show(&mut self, paths: Vec<PathBuf>, context: &egui::Context) {
        let news = match self.rescue() {
            Ok(news) => news.unwrap_or(paths[0].display().to_string()),
            Err(error) => return self.status = Err(error.to_string()),
        };
        let pane =
            open(&paths, &self.reading.base, if self.is_alone { Widen::Never } else { Widen::FromFirst }, context);
        self.status = pane.as_ref().map(|_| news).map_err(ToString::to_string);
        (self.pane, self.paths, self.stamps) = (pane.ok(), paths, Vec::new());
    }

    fn files(&self) -> Vec<PathBuf> {
        self.pane.iter().flat_map(|pane| pane.files()).chain(self.paths.clone()).collect()
    }

    fn watch(&mut self, context: &egui::Context) {
        const EVERY: f64 = 0.5;
        context.request_repaint_after(Duration::from_secs_f64(EVERY));
        let (Some(path), now) = (self.paths.first().cloned(), context.input(|input| input.time)) else { return };
        if now < self.checked + EVERY {
            return;
        }
        let stamps = self.files().iter().map(|file| file.metadata().and_then(|about| about.modified()).ok()).collect();
        let old = std::mem::replace(&mut self.stamps, stamps);
        self.checked = now;
        if old.len() == self.stamps.len() && old != self.stamps {
            // What was shown stays if this fails, since a file that is being saved is often broken for a moment.
            match self.pane.as_mut().map(|pane| pane.reload()) {
                Some(Ok(true)) => self.status = Ok(format!("{} was read again", path.display())),
                Some(Ok(false)) => {}
                Some(Err(error)) => self.status = Err(error.to_string()),
                None => self.show(self.paths.clone(), context),
            }
        }
    }

    /// Renders join a pack that is open. Anything else takes its place.
    fn take(&mut self, paths: Vec<PathBuf>, context: &egui::Context) -> Result<()> {
        (self.reading, self.is_alone) = Default::default();
        let are_renders = || {
            Subject::of(&paths[0]) == Subject::Pictures
                && matches!(picture_at(&paths, &self.reading.base, Widen::FromFirst), Ok(None))
        };
        let pack = self.pane.as_mut().and_then(|pane| pane.pack()).filter(|_| are_renders());
        if !pack.map_or(Ok(false), |pack| pack.take_in(&paths))? {
            self.show(paths, context);
        }
        Ok(())
    }

    fn opening_controls(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let mut chosen: Vec<PathBuf> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if ui.button("Open a file").clicked() {
            self.dialog.pick_file(ui.ctx(), ());
        }
        if ui.button("Open a folder").clicked() {
            self.dialog.pick_folder(ui.ctx(), ());
        }
        chosen.extend(self.dialog.picked().map(|picked| picked.1));
        if !chosen.is_empty() {
            self.take(gathered(chosen), ui.ctx())?;
        }
        if let Some(pack) = self.pane.as_mut().and_then(|pane| pane.pack()) {
            ui.separator();
            ui.add(egui::Label::new(pack.title()).truncate());
        } else if let Some(path) = self.paths.first().cloned().filter(|path| Subject::of(path) == Subject::Pictures) {
            let before = self.reading.clone();
            ui.separator();
            sliders::rows(ui, &mut self.reading, &SELDOM)?;
            let usual = ["sheet", "range", "input-alpha"];
            ui.menu_button("More", |ui| {
                egui::Grid::new("more").show(ui, |ui| sliders::rows(ui, &mut self.reading, &usual)).inner
            })
            .inner
            .transpose()?;
            let alone = path.is_file().then(|| ui.checkbox(&mut self.is_alone, "This picture alone"));
            if self.reading != before || alone.is_some_and(|alone| alone.changed()) {
                self.show(vec![path], ui.ctx());
            }
        }
        Ok(())
    }

    /// Saves the screenshot, if one was asked for, and closes the window.
    fn take_screenshot(&mut self, context: &egui::Context) {
        let (Some(path), outcome) = (self.screenshot.take(), self.outcomes.clone()) else { return };
        let (inputs, status, closing) = (self.files(), self.status.clone(), context.clone());
        context.request_screenshot(move |shot| {
            let size = Size::new(shot.resolution()[0], shot.resolution()[1]);
            let picture = Image::srgb(Raster::new(size, shot.pixels().iter().map(|pixel| pixel.to_array()).collect()));
            let save = || {
                status.map_err(|cause| anyhow!(cause))?;
                let (output, name) = Output::for_file(&path, &inputs)?;
                image::write(&output, name, &picture)?;
                Ok(output.commit().map(|_| None)?)
            };
            let _ = outcome.send(save());
            closing.send_viewport_cmd(egui::ViewportCommand::Close);
        });
    }

    pub fn draw(&mut self, ui: &mut egui::Ui) {
        let context = ui.ctx().clone();
        let opened =
            egui::Panel::top("opening").show(ui, |ui| ui.horizontal(|ui| self.opening_controls(ui)).inner).inner;
        self.watch(&context);
        if progress::is_cancelled() {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        egui::Panel::bottom("status").show(ui, |ui| match &self.status {
            Ok(text) => ui.label(text),
            Err(text) => {
                ui.label(egui::RichText::new(emberkit::as_flags(text)).size(16.0).color(egui::Color32::LIGHT_RED))
            }
        });
        let (picture, settings) = match &mut self.pane {
            Some(pane) => {
                let panel = egui::Panel::right("settings").exact_size(340.0);
                let both = |ui: &mut egui::Ui| {
                    pane.header(ui).and(egui::ScrollArea::vertical().show(ui, |ui| pane.settings(ui)).inner)
                };
                let settings = panel.show(ui, both).inner;
                (egui::CentralPanel::default().show(ui, |ui| pane.picture(ui)).inner, settings)
            }
            None => {
                let invitation = "Drop renders, a pack, a flipbook.json, a picture, a model or a scene here.";
                egui::CentralPanel::default().show(ui, |ui| ui.centered_and_justified(|ui| ui.heading(invitation)));
                (Ok(true), Ok(None))
            }
        };
        let is_ready = !matches!(picture, Ok(false));
        if let Some(status) = opened.and(picture).and(settings).transpose() {
            self.status = status.map_err(|error| error.to_string());
        }
        if is_ready {
            self.take_screenshot(&context);
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.draw(ui);
    }

    fn on_exit(&mut self) {
        let outcome = self.rescue();
        let _ = self.outcomes.send(outcome);
    }
}
