//! Shows a picture with its effects, a model, or a scene file.

mod saving;
mod stages;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use eframe::egui;
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::Animated;
use emberkit_core::shadows::Filter;
use emberkit_core::skinning::Method;
use emberkit_core::{FrameSource, Size, Vec2, haze, resample};
use emberkit_files::input::Input;
use emberkit_scene::Gpu;
use emberkit_scene::script::Script;

use self::stages::{Drawn, Request, Stages};
use super::brush::Brush;
use super::canvas::{Canvas, Transport};
use super::worker::Worker;
use super::{Pane, sliders};
use crate::render;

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
    script: Script,
    /// The script as it was read, before any slider moved.
    original: Script,
    preview: Option<Size>,
    /// For a picture.
    brush: Option<Brush>,
    /// The version of the painted maps that was last saved, and where.
    saved_maps: Option<(u64, PathBuf)>,
    rival: usize,
    generation: u64,
    /// Where the mouse moves the parallax to.
    pointer: Vec2,
    worker: Worker<Request, Drawn>,
    last: Drawn,
    canvas: Canvas,
    transport: Transport,
}

impl ScenePane {
    fn new(path: &Path, script: Script, preview: Option<Size>, brush: Option<Brush>, context: &egui::Context) -> Self {
        let worker = Worker::new(context, |serve| match Gpu::new() {
            Ok(gpu) => {
                let mut stages = Stages::new(&gpu);
                serve(&mut |request| stages.draw(request));
            }
            Err(error) => serve(&mut |_| Err(anyhow!("{error}"))),
        });
        let (last, canvas, transport) = Default::default();
        Self {
            path: path.into(),
            original: script.clone(),
            script,
            preview,
            brush,
            saved_maps: None,
            rival: 0,
            generation: 0,
            pointer: Vec2::ZERO,
            worker,
            last,
            canvas,
            transport,
        }
    }

    pub fn of_script(path: &Path, context: &egui::Context) -> Result<Self> {
        Ok(Self::new(path, render::script_of(path)?, None, None, context))
    }

    pub fn of_picture(input: &Input, context: &egui::Context) -> Self {
        let (mut script, size) = (Script::default(), input.size());
        script.stage.base.backdrop = Some(input.files[0].clone());
        script.effects = script.guides.adopt(Preset::Desert, size).into_iter().map(Animated::from).collect();
        let ground = haze::ground_maps(Preset::Desert.region());
        let maps = resample::picture(&ground, ground.size().into(), size.within(384), resample::Filter::Smooth);
        Self::new(&input.files[0], script, Some(size.within(PREVIEW_SIDE)), Some(Brush::new(maps)), context)
    }

    fn rivals(&self) -> Vec<(Rival, String)> {
        let mut rivals = vec![(Rival::Nothing, "nothing".into()), (Rival::NoEffects, "no effects".into())];
        if !self.script.models.is_empty() {
            rivals.extend(Filter::ALL.iter().map(|&filter| (Rival::Shadows(filter), format!("{filter} shadows"))));
            rivals.extend(Method::ALL.iter().map(|&method| (Rival::Skinning(method), format!("{method} skinning"))));
        }
        rivals
    }

    fn request(&self, rival: Rival) -> Request {
        let mut own = self.script.clone();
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
        let scripts = if rival == Rival::Nothing { vec![own] } else { vec![other, own] };
        let maps = self.brush.as_ref().map(|brush| (brush.version, brush.maps.clone()));
        Request {
            scripts,
            seconds: if self.last.moves { self.transport.seconds } else { 0.0 },
            maps,
            generation: self.generation,
        }
    }

    fn effect_controls(&mut self, ui: &mut egui::Ui) -> Result<()> {
        ui.horizontal(|ui| {
            ui.menu_button("Preset", |ui| {
                if let Some(&preset) = Preset::ALL.iter().find(|preset| ui.button(preset.to_string()).clicked()) {
                    let chain = self.script.guides.clone().adopt(preset, self.preview.unwrap_or(Size::new(1280, 720)));
                    self.script.effects = chain.into_iter().map(Animated::from).collect();
                }
            });
            ui.menu_button("Add an effect", |ui| {
                let chosen = Effect::all().into_iter().find(|effect| ui.button(effect.name()).clicked());
                self.script.effects.extend(chosen.map(Animated::from));
            });
            if !self.script.effects.is_empty() && ui.button("Remove the last").clicked() {
                self.script.effects.pop();
            }
        });
        let is_open = self.brush.is_some();
        for (at, effect) in self.script.effects.iter_mut().enumerate() {
            sliders::group(ui, &format!("{}. {}", at + 1, effect.base.name()), is_open, effect, &[])?;
        }
        Ok(())
    }

    fn world_controls(&mut self, ui: &mut egui::Ui) -> Result<()> {
        sliders::group(ui, "Shadows", true, &mut self.script.shadows, &[])?;
        sliders::group(ui, "Stage", false, &mut self.script.stage, &[])?;
        // A camera or a sun that is merely there would replace a model's own.
        let (mut camera, mut sun) =
            (self.script.camera.clone().unwrap_or_default(), self.script.sun.clone().unwrap_or_default());
        sliders::group(ui, "Camera", false, &mut camera, &[])?;
        sliders::group(ui, "Sun", true, &mut sun, &[])?;
        self.script.camera = (self.script.camera.is_some() || camera != Animated::default()).then_some(camera);
        self.script.sun = (self.script.sun.is_some() || sun != Animated::default()).then_some(sun);
        let lists = self.script.tables().into_iter().filter(|(name, _)| !["camera", "sun", "effect"].contains(name));
        lists.enumerate().try_for_each(|(at, (name, section))| {
            sliders::group(ui, &format!("{name} {}", at + 1), false, section, &["shape"])
        })
    }

    fn orbit(&mut self, ui: &egui::Ui, canvas: &egui::Response) -> Result<()> {
        let (drag, wheel) =
            (canvas.drag_delta(), if canvas.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 });
        if drag == egui::Vec2::ZERO && wheel == 0.0 {
            return Ok(());
        }
        let camera = self.script.camera.get_or_insert_default();
        let now = camera.at(self.transport.seconds);
        let (elevation, zoom) =
            ((now.elevation + 0.3 * drag.y).clamp(-89.0, 89.0), (now.zoom * (0.003 * wheel).exp()).clamp(0.01, 1000.0));
        Ok([("orbit", now.orbit - 0.4 * drag.x), ("elevation", elevation), ("zoom", zoom)]
            .iter()
            .try_for_each(|(name, value)| camera.hold(name, &format!("{value:.3}")))?)
    }
}

impl Pane for ScenePane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        let status = ui.horizontal(|ui| self.saving_controls(ui)).inner;
        let rivals = self.rivals();
        egui::ComboBox::from_label("to compare with").width(180.0).show_index(
            ui,
            &mut self.rival,
            rivals.len(),
            |at| &rivals[at].1,
        );
        ui.separator();
        match &mut self.brush {
            Some(brush) => brush.settings(ui),
            None => self.world_controls(ui)?,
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
        let canvas = self.canvas.show(ui, [&name, "these settings"]);
        if let Some(drawn) = answer? {
            self.last = drawn;
        }
        let Some(canvas) = canvas else { return Ok(false) };
        match self.brush.as_mut().map(|brush| brush.paint(ui, &canvas)) {
            Some(is_painting) => {
                let hover = canvas
                    .hover_pos()
                    .filter(|_| !is_painting)
                    .map(|at| (at - canvas.rect.center()) / canvas.rect.size() * 2.0);
                self.pointer = hover.map_or(Vec2::ZERO, |at| Vec2::new(at.x, at.y));
            }
            None => self.orbit(ui, &canvas)?,
        }
        Ok(true)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.last.files.clone()
    }

    fn reload(&mut self) -> Result<()> {
        self.generation += 1;
        if self.brush.is_none() {
            let script = render::script_of(&self.path)?;
            if script != self.original {
                (self.script, self.original) = (script.clone(), script);
                self.rival = self.rival.min(self.rivals().len() - 1);
            }
        }
        Ok(())
    }
}
