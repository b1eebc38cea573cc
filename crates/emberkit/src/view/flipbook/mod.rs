//! Bakes frames, and shows a flipbook against its source and a cross-fade.

mod baking;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};
use eframe::egui;
use emberkit_core::color::{BACKDROPS, over, srgb_encoder};
use emberkit_core::flipbook::{Blend, DEFAULT_RATE, Flipbook, Format, Params};
use emberkit_core::params::Animated;
use emberkit_core::{FrameSource, Size};
use emberkit_files::Output;
use emberkit_files::flipbook::{Manifest, Opened};
use emberkit_files::input::{Input, InputParams, is_pattern};

use self::baking::Baking;
use super::canvas::{Bytes, Canvas, Transport, caption};
use super::worker::Worker;
use super::{Pane, shipping, sliders};
use crate::progress;

/// What one side of the wipe shows.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Source,
    Played(Blend),
    Error(Blend),
}

/// The first two need no source.
const SIDES: [(Side, &str); 5] = [
    (Side::Played(Blend::CrossFade), "Cross-fade"),
    (Side::Played(Blend::Motion), "Motion vectors"),
    (Side::Source, "Source"),
    (Side::Error(Blend::CrossFade), "Error of the cross-fade"),
    (Side::Error(Blend::Motion), "Error of motion vectors"),
];

/// A flipbook, and the thread that draws it from a position, two sides and a backdrop.
struct Shown {
    book: Arc<Flipbook>,
    format: Format,
    /// Where it is on disk.
    saved: Option<PathBuf>,
    worker: Worker<(f64, [usize; 2], f32), [Bytes; 2]>,
}

pub struct FlipbookPane {
    context: egui::Context,
    path: PathBuf,
    files: Vec<PathBuf>,
    source: Option<(Arc<Input>, InputParams)>,
    params: Params,
    /// Those of the last bake that was started.
    tried: Params,
    baking: Option<Baking>,
    /// Whether what is shown comes from other settings or older frames.
    is_stale: bool,
    /// What the last bake reported.
    facts: Vec<(&'static str, String)>,
    shown: Option<Shown>,
    canvas: Canvas,
    transport: Transport,
    sides: [usize; 2],
    shows_vectors: bool,
    is_light: bool,
}

fn draw(book: &Flipbook, source: Option<&Input>, position: f64, sides: [Side; 2], backdrop: f32) -> Result<[Bytes; 2]> {
    // The source exists only at its own frames, so a comparison with it steps from one to the next.
    let source = source.filter(|_| sides.iter().any(|side| !matches!(side, Side::Played(_))));
    let (frame, position) = source.map_or((0, position), |source| book.source_frame(position, source.count()));
    let wanted = source
        .map(|source| source.frame(frame))
        .transpose()
        .map_err(Error::from_boxed)?
        .map(|frame| book.as_cell(&frame));
    let srgb = srgb_encoder();
    Ok(sides.map(|side| {
        let picture = match (side, &wanted) {
            (Side::Source, Some(wanted)) => wanted.clone(),
            (Side::Error(blend), Some(wanted)) => book.error_picture(position, blend, wanted),
            (Side::Played(blend), _) => book.picture(position, blend),
            _ => book.picture(position, Blend::Motion),
        };
        picture.map(|pixel| srgb(over(pixel, backdrop).extend(1.0)))
    }))
}

impl FlipbookPane {
    fn new(
        path: &Path,
        files: Vec<PathBuf>,
        source: Option<(Arc<Input>, InputParams)>,
        context: &egui::Context,
    ) -> Self {
        let (params, tried, canvas) = Default::default();
        Self {
            context: context.clone(),
            path: path.into(),
            files,
            source,
            params,
            tried,
            baking: None,
            is_stale: false,
            facts: Vec::new(),
            shown: None,
            canvas,
            transport: Transport::at(0.0),
            sides: [0, 1],
            shows_vectors: false,
            is_light: false,
        }
    }

    pub fn of_book(opened: Opened, context: &egui::Context) -> Self {
        let mut pane = Self::new(&opened.path, opened.files, None, context);
        pane.adopt(opened.book, Format::Png, Some(opened.path));
        pane
    }

    pub fn of_frames(path: &Path, input: Input, reading: InputParams, context: &egui::Context) -> Self {
        let mut pane = Self::new(path, input.files.clone(), Some((input.into(), reading)), context);
        pane.start_baking();
        pane
    }

    fn start_baking(&mut self) {
        self.baking = self.source.clone().map(|(input, _)| Baking::start(input, self.params.clone()));
        (self.tried, self.is_stale) = (self.params.clone(), true);
    }

    fn adopt(&mut self, book: Flipbook, format: Format, saved: Option<PathBuf>) {
        let (book, source) = (Arc::new(book), self.source.clone().map(|(input, _)| input));
        let drawn = book.clone();
        let worker = Worker::new(&self.context, move |serve| {
            serve(&mut |(position, sides, backdrop): (f64, [usize; 2], f32)| {
                draw(&drawn, source.as_deref(), position, sides.map(|side| SIDES[side].0), backdrop)
            });
        });
        self.shown = Some(Shown { book, format, saved, worker });
    }

    /// Takes the result of a bake that has just ended, and says so.
    fn finish_baking(&mut self) -> Result<Option<String>> {
        let Some(finished) = self.baking.as_mut().and_then(Baking::finished) else { return Ok(None) };
        self.baking = None;
        let (baked, summary) = finished?;
        self.adopt(baked.flipbook, baked.format, None);
        (self.facts, self.is_stale) = (summary.facts, false);
        self.facts.retain(|(label, _)| ["Pivot", "Memory", "Accuracy", "Note"].contains(label));
        Ok(Some(format!("Baked {}", self.path.display())))
    }

    fn baking_controls(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        let Some((input, reading)) = self.source.clone() else { return Ok(None) };
        let (mut status, beside) = (None, self.beside()?);
        ui.horizontal(|ui| match &self.baking {
            Some(baking) => {
                let is_cancelled = ui.button("Cancel").clicked();
                ui.add(egui::ProgressBar::new(baking.progress()).show_percentage());
                // No oftener, since a software driver would take the cores from the bake.
                ui.ctx().request_repaint_after(std::time::Duration::from_millis(200));
                self.baking.take_if(|_| is_cancelled);
            }
            None if self.is_stale && ui.button("Bake").clicked() => self.start_baking(),
            None if ui.button("Copy the command").clicked() => {
                let folder = shipping::free_name(&beside, "out", "");
                let start =
                    ["flipbook".into(), self.path.display().to_string(), "-o".into(), folder.display().to_string()];
                status = Some(shipping::copy(
                    ui,
                    [start.into(), shipping::flags("", &Animated::from(reading)), shipping::flags("", &self.params)]
                        .concat(),
                ));
            }
            None => {}
        });
        let before = self.params.clone();
        sliders::group(ui, "Baking", true, &mut self.params, &["keep-color"])?;
        if let Some(Shown { book, .. }) = &self.shown {
            // A value that is no longer automatic starts from what it was.
            fn hold<T: Copy>(value: &mut Option<T>, before: Option<T>, automatic: T) {
                *value = value.map(|value| before.map_or(automatic, |_| value));
            }
            hold(&mut self.params.frames, before.frames, book.frames);
            hold(&mut self.params.size, before.size, book.color.image.size().width);
            hold(&mut self.params.fps, before.fps, input.rate.unwrap_or(DEFAULT_RATE));
        }
        if self.params != self.tried && !ui.input(|input| input.pointer.any_down()) {
            self.start_baking();
        }
        Ok(status)
    }

    /// What the files that it writes are named after, and lie beside.
    fn beside(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(match &self.source {
            Some((input, _)) if is_pattern(&self.path) => self.path.with_file_name(&input.name),
            Some(_) => self.path.clone(),
            None => std::path::absolute(&self.path)?.parent().unwrap_or(&self.path).into(),
        })?)
    }

    /// The flipbook's folder or manifest, which is written first if need be.
    fn save(&mut self) -> Result<PathBuf> {
        let beside = self.beside()?;
        let shown = self.shown.as_mut().ok_or_else(|| anyhow!("nothing has been baked yet"))?;
        if let (None, Some((input, _))) = (&shown.saved, &self.source) {
            let folder = shipping::free_name(&beside, "flipbook", "");
            let output = Output::new(&folder, &input.files)?;
            Manifest::new(&shown.book, &input.name, shown.format).write(&shown.book, None, &output)?;
            progress::commit(output)?;
            shown.saved = Some(folder);
        }
        Ok(shown.saved.clone().unwrap_or_default())
    }
}

impl Pane for FlipbookPane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        if let Some(shown) = &self.shown {
            ui.label(format!(
                "{} keys of {} in a grid of {}",
                shown.book.frames,
                shown.book.cell_size(),
                shown.book.grid
            ));
        }
        for (side, name) in self.sides.iter_mut().zip(["on the left", "on the right"]) {
            egui::ComboBox::from_label(name).width(180.0).show_index(
                ui,
                side,
                if self.source.is_some() { SIDES.len() } else { 2 },
                |at| SIDES[at].1,
            );
        }
        ui.horizontal(|ui| {
            [ui.checkbox(&mut self.shows_vectors, "Vectors"), ui.checkbox(&mut self.is_light, "Light backdrop")]
        });
        ui.separator();
        let (mut saves, mut target) = (false, None);
        ui.horizontal(|ui| {
            let obstacle = self.is_stale.then_some("These settings have not been baked yet.");
            saves = self.source.is_some()
                && ui.add_enabled(obstacle.is_none(), egui::Button::new("Save the sheets")).clicked();
            target = shipping::choose_target(ui, obstacle);
        });
        let mut status = self.baking_controls(ui)?.or(self.finish_baking()?);
        ui.separator();
        for (label, text) in &self.facts {
            ui.label(format!("{label}: {text}"));
        }
        if let Some(target) = target {
            status = Some(shipping::export(&target, &self.save()?, &self.beside()?, Vec::new())?);
        } else if saves {
            status = Some(format!("Saved in {}", self.save()?.display()));
        }
        Ok(status)
    }

    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool> {
        let Some(Shown { book, worker, .. }) = &mut self.shown else {
            ui.centered_and_justified(|ui| ui.heading(if self.baking.is_some() { "Baking" } else { "Press Bake" }));
            return Ok(self.baking.is_none());
        };
        self.transport.show(ui, book.seconds());
        let position = book.position(self.transport.seconds);
        if let Some(pictures) = worker.ask((position, self.sides, BACKDROPS[usize::from(self.is_light)]))? {
            self.canvas.set(ui.ctx(), &pictures);
        }
        let Some(canvas) = self.canvas.show(ui, self.sides.map(|side| SIDES[side].1)) else { return Ok(false) };
        if self.sides.iter().any(|&side| matches!(SIDES[side].0, Side::Error(_))) {
            let legend = match self.source.as_ref().is_some_and(|(input, _)| input.count() == book.frames) {
                true => "Every frame is a key, so none can be wrong. Lower frames to see errors",
                false => "Black is exact, red 8% off, and white 25% or more",
            };
            caption(ui, canvas.rect, egui::Align2::LEFT_BOTTOM, legend);
        }
        let arrows = Size::new(24, 24);
        for uv in
            (0..arrows.area()).filter(|_| self.shows_vectors).map(|at| arrows.uv(at % arrows.width, at / arrows.width))
        {
            let travel = egui::Vec2::from(book.travel(position, uv).to_array()) * canvas.rect.size();
            ui.painter().arrow(canvas.rect.lerp_inside(uv.to_array()), travel, (1.0, egui::Color32::LIGHT_GREEN));
        }
        Ok(true)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn reload(&mut self) -> Result<()> {
        if let Some((input, reading)) = &mut self.source {
            *input = Input::open(&self.path, reading)?.into();
            self.files = input.files.clone();
            self.start_baking();
        } else {
            let opened = Opened::open(&self.path)?;
            self.files = opened.files;
            self.adopt(opened.book, Format::Png, Some(opened.path));
        }
        Ok(())
    }
}
