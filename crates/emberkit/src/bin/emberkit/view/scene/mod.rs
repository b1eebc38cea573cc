//! Shows a picture with its effects, a model, or a scene file.

mod orbit;
mod saving;
mod stages;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use eframe::egui;
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::Animated;
use emberkit_core::shadows::Filter;
use emberkit_core::skinning::Method;
use emberkit_core::{FrameSource, Size, Vec2};
use emberkit_files::extension;
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_scene::Gpu;
use emberkit_scene::description::Description;

use self::stages::{Drawn, Request, Stages};
use super::brush::Brush;
use super::canvas::{Canvas, Transport, caption};
use super::worker::Worker;
use super::{Pane, sliders};

/// A larger picture is previewed at this size. What is saved keeps its own.
const PREVIEW_SIDE: usize = 1280;
/// Of ripples, and of anything else with no length of its own.
const USUAL_SECONDS: f64 = 20.0;

/// What the left side of the wipe changes.
#[derive(Clone, Copy, PartialEq)]
enum Rival {
    Nothing,
    NoEffects,
    Shadows(Filter),
    Skinning(Method),
}

pub struct ScenePane {
    path: PathBuf,
    description: Description,
    /// The description as it was read, before any slider moved.
    original: Description,
    preview: Option<Size>,
    /// For a picture, or a scene that is only that.
    brush: Option<Brush>,
    /// The version of the painted maps that was last saved, and where.
    saved_maps: Option<(u64, PathBuf)>,
    /// The description that was last saved, and where.
    saved: Option<(Description, PathBuf)>,
    rival: usize,
    generation: u64,
    /// Where the mouse moves the parallax to.
    pointer: Vec2,
    worker: Worker<Request, Drawn>,
    last: Drawn,
    canvas: Canvas,
    transport: Transport,
}

/// The size of the picture, if that is all that `description` shows.
fn picture_size(description: &Description) -> Result<Option<Size>> {
    let picture = description
        .stage
        .base
        .backdrop
        .as_ref()
        .filter(|_| description.is_flat() && description.stage.base.size.is_none());
    let picture = picture.map(|path| Input::open_pictures(path, &InputParams::default(), Widen::Never)).transpose()?;
    Ok(picture.map(|picture| picture.size()))
}

impl ScenePane {
    /// With the size of a `picture`, that is all that the description shows.
    fn new(path: &Path, description: Description, picture: Option<Size>, context: &egui::Context) -> Result<Self> {
        let brush = picture.map(|size| Brush::over(&description.guides, size)).transpose()?.flatten();
        let worker = Worker::new(context, |serve| match Gpu::new() {
            Ok(gpu) => {
                let mut stages = Stages::new(&gpu);
                serve(&mut |request| stages.draw(request));
            }
            Err(error) => serve(&mut |_| Err(anyhow!("{error}"))),
        });
        let ((last, canvas), transport) = (Default::default(), Transport::at(description.timing.time));
        Ok(Self {
            path: path.into(),
            original: description.clone(),
            description,
            preview: picture.map(|size| size.within(PREVIEW_SIDE)),
            brush,
            saved_maps: None,
            saved: None,
            rival: 0,
            generation: 0,
            pointer: Vec2::ZERO,
            worker,
            last,
            canvas,
            transport,
        })
    }

    pub fn of_description(path: &Path, context: &egui::Context) -> Result<Self> {
        let description = emberkit::Render::describe(path)?;
        let picture = picture_size(&description)?;
        Self::new(path, description, picture, context)
    }

    pub fn of_picture(input: &Input, context: &egui::Context) -> Result<Self> {
        let (mut description, size) = (Description::default(), input.size());
        description.stage.base.backdrop = Some(input.files[0].clone());
        description.effects = description.guides.adopt(Preset::Desert, size).into_iter().map(Animated::from).collect();
        Self::new(&input.files[0], description, Some(size), context)
    }

    /// The brush, once it has changed the maps.
    fn painted(&self) -> Option<&Brush> {
        self.brush.as_ref().filter(|brush| brush.version > 0)
    }

    /// Lets the brush start from other guides, unless that would lose paint.
    fn renew_brush(&mut self) -> Result<()> {
        if self.painted().is_none() {
            self.brush = self.preview.map(|size| Brush::over(&self.description.guides, size)).transpose()?.flatten();
        }
        Ok(())
    }

    fn adopt(&mut self, preset: Preset) -> Result<()> {
        let mut guides = self.description.guides.clone();
        guides.region = None;
        let chain = guides.adopt(preset, self.preview.unwrap_or(Size::new(1280, 720)));
        self.description.effects = chain.into_iter().map(Animated::from).collect();
        if self.preview.is_some() && guides.region.is_some() {
            self.description.guides = guides;
        }
        self.renew_brush()
    }

    /// What to call the right side of the wipe.
    fn own_name(&self, rival: Rival) -> String {
        match (rival, self.description.models.iter().find_map(|model| model.base.method)) {
            (Rival::Shadows(_), _) => format!("{} shadows", self.description.shadows.base.shadows),
            (Rival::Skinning(_), Some(method)) => format!("{method} skinning"),
            (Rival::Skinning(_), None) => "the model's own skinning".into(),
            _ => "with effects".into(),
        }
    }

    fn rivals(&self) -> Vec<(Rival, String)> {
        let mut rivals = vec![(Rival::Nothing, "nothing".into()), (Rival::NoEffects, "no effects".into())];
        if !self.description.models.is_empty() {
            rivals.extend(Method::ALL.iter().map(|&method| (Rival::Skinning(method), format!("{method} skinning"))));
            rivals.extend(Filter::ALL.iter().map(|&filter| (Rival::Shadows(filter), format!("{filter} shadows"))));
        }
        rivals
    }

    fn request(&self, rival: Rival) -> Request {
        let mut own = self.description.clone();
        own.stage.base.size = self.preview.or(own.stage.base.size);
        for effect in &mut own.effects {
            if let Effect::Haze(haze) = &mut effect.base {
                haze.pointer += self.pointer;
            }
        }
        let mut other = own.clone();
        match rival {
            Rival::Shadows(filter) => other.shadows.base.shadows = filter,
            Rival::Skinning(method) => other.models.iter_mut().for_each(|model| model.base.method = Some(method)),
            Rival::NoEffects | Rival::Nothing => other.effects.clear(),
        }
        let descriptions = if rival == Rival::Nothing { vec![own] } else { vec![other, own] };
        let maps = self.painted().map(|brush| (brush.version, brush.maps.clone()));
        Request {
            descriptions,
            seconds: if self.last.moves { self.transport.seconds } else { 0.0 },
            maps,
            generation: self.generation,
        }
    }

    fn effect_controls(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let mut preset = None;
        ui.horizontal(|ui| {
            ui.menu_button("Preset", |ui| {
                preset = Preset::ALL.iter().find(|preset| ui.button(preset.to_string()).clicked());
            });
            ui.menu_button("Add an effect", |ui| {
                let chosen = Effect::all().into_iter().find(|effect| ui.button(effect.name()).clicked());
                self.description.effects.extend(chosen.map(Animated::from));
            });
            if !self.description.effects.is_empty() && ui.button("Remove the last").clicked() {
                self.description.effects.pop();
            }
        });
        preset.map_or(Ok(()), |&preset| self.adopt(preset))?;
        let is_open = self.preview.is_some();
        for (at, effect) in self.description.effects.iter_mut().enumerate() {
            sliders::group(ui, &format!("{}. {}", at + 1, effect.base.name()), is_open, effect, &[])?;
        }
        Ok(())
    }

    fn world_controls(&mut self, ui: &mut egui::Ui) -> Result<()> {
        sliders::group(ui, "Shadows", true, &mut self.description.shadows, &[])?;
        sliders::group(ui, "Stage", false, &mut self.description.stage, &[])?;
        // A camera or a sun that is merely there would replace a model's own.
        let (mut camera, mut sun) =
            (self.description.camera.clone().unwrap_or_default(), self.description.sun.clone().unwrap_or_default());
        sliders::group(ui, "Camera", false, &mut camera, &[])?;
        sliders::group(ui, "Sun", true, &mut sun, &[])?;
        self.description.camera =
            (self.description.camera.is_some() || camera != Animated::default()).then_some(camera);
        self.description.sun = (self.description.sun.is_some() || sun != Animated::default()).then_some(sun);
        let mut tables = self.description.tables();
        tables.retain(|(name, _)| !["camera", "sun", "effect"].contains(name));
        let mut entries = tables.chunk_by_mut(|a, b| a.0 == b.0).flat_map(|list| list.iter_mut().zip(1..));
        entries.try_for_each(|((name, section), number)| {
            sliders::group(ui, &format!("{name} {number}"), false, *section, &["shape"])
        })
    }
}

impl Pane for ScenePane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        let status = ui.horizontal(|ui| self.saving_controls(ui)).inner;
        let rivals = self.rivals();
        egui::ComboBox::from_label("to compare with").width(180.0).height(400.0).show_index(
            ui,
            &mut self.rival,
            rivals.len(),
            |at| &rivals[at].1,
        );
        ui.separator();
        match &mut self.brush {
            _ if self.preview.is_none() => self.world_controls(ui)?,
            Some(brush) => brush.settings(ui),
            None => {}
        }
        ui.separator();
        self.effect_controls(ui).and(status)
    }

    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool> {
        if self.last.moves {
            self.transport.show(ui, if self.last.length > 0.0 { self.last.length } else { USUAL_SECONDS });
        }
        let (rival, name) = self.rivals().swap_remove(self.rival);
        let answer = self.worker.ask(self.request(rival));
        if let Ok(Some(drawn)) = &answer {
            self.canvas.set(ui.ctx(), &drawn.pictures);
        }
        let names = [name, self.own_name(rival)];
        let canvas = self.canvas.show(ui, names.each_ref().map(String::as_str));
        if let Some(drawn) = answer? {
            self.last = drawn;
        }
        let Some(canvas) = canvas else { return Ok(false) };
        if self.worker.is_late() {
            caption(ui, canvas.rect, egui::Align2::LEFT_BOTTOM, "Drawing");
        }
        match self.preview.map(|_| self.brush.as_mut().is_some_and(|brush| brush.paint(ui, &canvas))) {
            Some(is_painting) => {
                let hover = canvas
                    .hover_pos()
                    .filter(|_| !is_painting)
                    .map(|at| (at - canvas.rect.center()) / canvas.rect.size() * 2.0);
                self.pointer = hover.map_or(Vec2::ZERO, |at| Vec2::new(at.x, at.y));
            }
            None => orbit::follow(ui, &canvas, &mut self.description.camera)?,
        }
        Ok(true)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.last.files.clone()
    }

    fn reload(&mut self) -> Result<bool> {
        self.generation += 1;
        if extension(&self.path) == "toml" {
            let edited = emberkit::Render::describe(&self.path)?;
            self.description.take_edits(&self.original, &edited);
            self.original = edited;
            self.rival = self.rival.min(self.rivals().len() - 1);
        }
        self.preview = picture_size(&self.description)?.map(|size| size.within(PREVIEW_SIDE));
        self.renew_brush().map(|()| true)
    }

    fn rescue(&mut self) -> Result<Option<String>> {
        let in_scene = self.saved.as_ref().and_then(|(description, _)| description.guides.maps.as_ref());
        let saved = self.saved_maps.as_ref().filter(|(_, path)| Some(path) == in_scene).map(|(version, _)| *version);
        let is_unsaved = self.painted().is_some_and(|brush| Some(brush.version) != saved);
        is_unsaved.then(|| Ok(format!("What you painted was saved as {}", self.save()?.display()))).transpose()
    }
}
