//! Bakes frames, and shows a flipbook against its source and a cross-fade.

mod baking;
mod inspect;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use eframe::egui;
use emberkit::{Bake, BakeInputs, Fact, Report, Unwatched, as_flags};
use emberkit_bake::flipbook::Baked;
use emberkit_core::color::{BACKDROPS, srgb_encoder};
use emberkit_core::flipbook::{Blend, DEFAULT_RATE, Flipbook, Params};
use emberkit_core::params::Animated;
use emberkit_core::{FrameSource, Size};
use emberkit_files::flipbook::Opened;
use emberkit_files::input::{InputParams, is_pattern};

use self::baking::Baking;
use super::canvas::{Bytes, Canvas, Transport, caption};
use super::worker::Worker;
use super::{Pane, shipping, sliders};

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

/// Where a flipbook comes from.
enum Origin {
    File(Box<Flipbook>),
    Bake(Box<Baked>, Arc<BakeInputs>),
}

impl Origin {
    fn book(&self) -> &Flipbook {
        match self {
            Self::File(book) => book,
            Self::Bake(baked, _) => &baked.flipbook,
        }
    }
}

/// A flipbook, and the thread that draws it from a position, two sides and a backdrop.
struct Shown {
    origin: Arc<Origin>,
    /// Where it is on disk.
    saved: Option<PathBuf>,
    worker: Worker<(f64, [usize; 2], f32), [Bytes; 2]>,
}

pub struct FlipbookPane {
    context: egui::Context,
    path: PathBuf,
    files: Vec<PathBuf>,
    source: Option<(Arc<BakeInputs>, InputParams)>,
    params: Params,
    /// Those of the last bake that was started.
    tried: Params,
    baking: Option<Baking>,
    /// Whether what is shown comes from other settings or older frames.
    is_stale: bool,
    /// What the last bake reported.
    facts: Vec<Fact>,
    shown: Option<Shown>,
    canvas: Canvas,
    transport: Transport,
    sides: [usize; 2],
    shows_vectors: bool,
    is_light: bool,
}

fn draw(origin: &Origin, position: f64, sides: [Side; 2], backdrop: f32) -> Result<[Bytes; 2]> {
    let (book, srgb) = (origin.book(), srgb_encoder());
    // The source exists only at its own frames, so a comparison with it steps from one to the next.
    let (position, wanted) = match origin {
        Origin::Bake(baked, inputs) if sides.iter().any(|side| !matches!(side, Side::Played(_))) => {
            let (position, cell) = baked.reference.frame_near(position, &inputs.sources())?;
            (position, Some(inspect::placed(book, position, &cell)))
        }
        _ => (position, None),
    };
    Ok(sides.map(|side| {
        let picture = match (side, &wanted) {
            (Side::Error(blend), Some(wanted)) => {
                return inspect::error_picture(book, position, blend, wanted).map(srgb);
            }
            (Side::Source, Some(wanted)) => wanted.clone(),
            (Side::Played(blend), _) => book.picture(position, blend),
            _ => book.picture(position, Blend::Motion),
        };
        picture.map(|pixel| srgb(book.over(pixel, backdrop)))
    }))
}

impl FlipbookPane {
    fn new(
        path: &Path,
        files: Vec<PathBuf>,
        source: Option<(Arc<BakeInputs>, InputParams)>,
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
        pane.adopt(Origin::File(opened.book.into()), Some(opened.path));
        pane
    }

    pub fn of_frames(path: &Path, reading: InputParams, context: &egui::Context) -> Result<Self> {
        let inputs = Bake { reading: reading.clone(), ..Bake::new(path, "") }.open()?;
        let mut pane = Self::new(path, inputs.files().cloned().collect(), Some((inputs.into(), reading)), context);
        pane.start_baking();
        Ok(pane)
    }

    /// The job for the last settings that were tried.
    fn job(&self, output: PathBuf) -> Bake {
        let reading = self.source.as_ref().map(|source| source.1.clone()).unwrap_or_default();
        Bake { reading, params: self.tried.clone(), ..Bake::new(&self.path, output) }
    }

    fn start_baking(&mut self) {
        (self.tried, self.is_stale) = (self.params.clone(), true);
        self.baking = self.source.clone().map(|(inputs, _)| Baking::start(self.job(PathBuf::new()), inputs));
    }

    fn adopt(&mut self, origin: Origin, saved: Option<PathBuf>) {
        let origin = Arc::new(origin);
        let drawn = origin.clone();
        let worker = Worker::new(&self.context, move |serve| {
            serve(&mut |(position, sides, backdrop): (f64, [usize; 2], f32)| {
                draw(&drawn, position, sides.map(|side| SIDES[side].0), backdrop)
            });
        });
        self.shown = Some(Shown { origin, saved, worker });
    }

    /// Takes the result of a bake that has just ended, and says so.
    fn finish_baking(&mut self) -> Result<Option<String>> {
        let Some((finished, (inputs, _))) = self.baking.as_mut().and_then(Baking::finished).zip(self.source.clone())
        else {
            return Ok(None);
        };
        self.baking = None;
        let baked = finished?;
        (self.facts, self.is_stale) = (self.job(PathBuf::new()).describe(&inputs, &baked).facts(), false);
        self.facts.retain(|(label, _)| ["Pivot", "Memory", "Accuracy", "Note"].contains(label));
        self.facts.iter_mut().for_each(|(_, text)| *text = as_flags(text));
        self.adopt(Origin::Bake(baked.into(), inputs), None);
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
        if let Some(book) = self.shown.as_ref().map(|shown| shown.origin.book()) {
            // A value that is no longer automatic starts from what it was.
            fn hold<T: Copy>(value: &mut Option<T>, before: Option<T>, automatic: T) {
                *value = value.map(|value| before.map_or(automatic, |_| value));
            }
            hold(&mut self.params.frames, before.frames, book.timeline.keys);
            hold(&mut self.params.size, before.size, book.color.image.size().width);
            hold(&mut self.params.fps, before.fps, input.color.rate.unwrap_or(DEFAULT_RATE));
        }
        if self.params != self.tried && !ui.input(|input| input.pointer.any_down()) {
            self.start_baking();
        }
        Ok(status)
    }

    /// What the files that it writes are named after, and lie beside.
    fn beside(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(match &self.source {
            Some((input, _)) if is_pattern(&self.path) => self.path.with_file_name(&input.color.name),
            Some(_) => self.path.clone(),
            None => std::path::absolute(&self.path)?.parent().unwrap_or(&self.path).into(),
        })?)
    }

    /// The flipbook's folder or manifest, which is written first if need be.
    fn save(&mut self) -> Result<PathBuf> {
        let job = self.job(shipping::free_name(&self.beside()?, "flipbook", ""));
        let shown = self.shown.as_mut().ok_or_else(|| anyhow!("nothing has been baked yet"))?;
        if let (None, Origin::Bake(baked, inputs)) = (&shown.saved, &*shown.origin) {
            job.save(inputs, baked, &Unwatched)?;
            shown.saved = Some(job.output);
        }
        Ok(shown.saved.clone().unwrap_or_default())
    }
}

impl Pane for FlipbookPane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        if let Some(book) = self.shown.as_ref().map(|shown| shown.origin.book()) {
            ui.label(format!("{} keys of {} in a grid of {}", book.timeline.keys, book.cell_size(), book.grid));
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
            status = Some(shipping::run(&shipping::export_beside(target, &self.save()?, &self.beside()?)?)?);
        } else if saves {
            status = Some(format!("Saved in {}", self.save()?.display()));
        }
        Ok(status)
    }

    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool> {
        let Some(Shown { origin, worker, .. }) = &mut self.shown else {
            ui.centered_and_justified(|ui| ui.heading(if self.baking.is_some() { "Baking" } else { "Press Bake" }));
            return Ok(self.baking.is_none());
        };
        let book = origin.book();
        self.transport.show(ui, book.timeline.seconds());
        let position = book.position(self.transport.seconds);
        if let Some(pictures) = worker.ask((position, self.sides, BACKDROPS[usize::from(self.is_light)]))? {
            self.canvas.set(ui.ctx(), &pictures);
        }
        let Some(canvas) = self.canvas.show(ui, self.sides.map(|side| SIDES[side].1)) else { return Ok(false) };
        if self.sides.iter().any(|&side| matches!(SIDES[side].0, Side::Error(_))) {
            let legend = match self.source.as_ref().is_some_and(|(input, _)| input.color.count() == book.timeline.keys)
            {
                true => "Every frame is a key, so none can be wrong. Lower frames to see errors",
                false => "Black is exact, red 8% off, and white 25% or more",
            };
            caption(ui, canvas.rect, egui::Align2::LEFT_BOTTOM, legend);
        }
        let arrows = Size::new(24, 24);
        for uv in
            (0..arrows.area()).filter(|_| self.shows_vectors).map(|at| arrows.uv(at % arrows.width, at / arrows.width))
        {
            let [start, travel] = inspect::arrow(book, position, uv).map(|vector| egui::Vec2::from(vector.to_array()));
            ui.painter().arrow(
                canvas.rect.lerp_inside(start),
                travel * canvas.rect.size(),
                (1.0, egui::Color32::LIGHT_GREEN),
            );
        }
        Ok(true)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    fn reload(&mut self) -> Result<()> {
        let job = self.job(PathBuf::new());
        if let Some((inputs, _)) = &mut self.source {
            *inputs = job.open()?.into();
            self.files = inputs.files().cloned().collect();
            self.start_baking();
        } else {
            let opened = Opened::open(&self.path)?;
            self.files = opened.files;
            self.adopt(Origin::File(opened.book.into()), Some(opened.path));
        }
        Ok(())
    }
}
