//! Shows a picture with its effects, a model, or a scene file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, ensure};
use eframe::egui;
use emberkit_core::effects::{Clock, Effect, Preset};
use emberkit_core::params::Animated;
use emberkit_core::shadows::Filter;
use emberkit_core::skinning::Method;
use emberkit_core::{FrameSource, Picture, Samples, Size, Vec2, haze, resample};
use emberkit_files::input::Input;
use emberkit_files::{Output, extension};
use emberkit_scene::script::{Script, Section};
use emberkit_scene::{Depth, Gpu, Moment, Painter, Scene};

use super::brush::Brush;
use super::canvas::{Bytes, Canvas, Transport};
use super::worker::Worker;
use super::{Pane, free_name, sliders};
use crate::{progress, render};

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

#[derive(Clone)]
struct Request {
    scripts: Vec<Script>,
    seconds: f64,
    /// Painted maps, with their version.
    maps: Option<(u64, Arc<Picture>)>,
    /// Counts changes to the files.
    generation: u64,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        let light = |request: &Self| (request.seconds, request.maps.as_ref().map(|maps| maps.0), request.generation);
        light(self) == light(other) && self.scripts == other.scripts
    }
}

#[derive(Default)]
struct Drawn {
    pictures: Vec<Bytes>,
    files: Vec<PathBuf>,
    length: f64,
    moves: bool,
}

/// The scenes that the worker has open, one for each side.
struct Stages<'a> {
    gpu: &'a Gpu,
    open: [Option<(Script, u64, Scene, Painter<'a>)>; 2],
}

impl Stages<'_> {
    fn draw(&mut self, request: Request) -> Result<Drawn> {
        let mut drawn = Drawn::default();
        for (slot, script) in self.open.iter_mut().rev().zip(request.scripts.into_iter().rev()) {
            slot.take_if(|(old, generation, ..)| !script.opens_like(old) || *generation != request.generation);
            let (.., scene, painter) = match slot {
                Some(open) => open,
                None => {
                    let scene = render::open(script.clone(), Depth::Bytes)?;
                    let painter = Painter::new(self.gpu, &scene, Depth::Bytes).map_err(Error::from_boxed)?;
                    slot.insert((script.clone(), request.generation, scene, painter))
                }
            };
            scene.rewrite(script, Depth::Bytes);
            request.maps.as_ref().map_or(Ok(()), |(_, maps)| painter.set_maps(maps))?;
            let moment = Moment { clock: Clock::at(request.seconds), frame: scene.frame_at(request.seconds) };
            if let Samples::Bytes(picture) = painter.draw(scene, moment).map_err(Error::from_boxed)?.samples {
                drawn.pictures.insert(0, picture);
            }
            (drawn.files, drawn.length) =
                (scene.files().cloned().collect(), scene.world.as_ref().map_or(0.0, |world| world.length()));
            drawn.moves |= scene.moves();
        }
        Ok(drawn)
    }
}

pub struct ScenePane {
    path: PathBuf,
    script: Script,
    preview: Option<Size>,
    /// For a picture.
    brush: Option<Brush>,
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
                let mut stages = Stages { gpu: &gpu, open: [None, None] };
                serve(&mut |request| stages.draw(request));
            }
            Err(error) => serve(&mut |_| Err(anyhow!("{error}"))),
        });
        let (last, canvas, transport) = Default::default();
        Self {
            path: path.into(),
            script,
            preview,
            brush,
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

    /// Writes the painted maps beside the picture, and returns a script that names them.
    fn with_saved_maps(&self) -> Result<Script> {
        let mut script = self.script.clone();
        if let Some(brush) = self.brush.as_ref().filter(|brush| brush.version > 0) {
            let path = script.guides.maps.insert(free_name(&self.path, "maps", ".png"));
            write(path, &emberkit_export::web::maps_png((*brush.maps).clone())?)?;
        }
        Ok(script)
    }

    fn save(&self) -> Result<PathBuf> {
        let path = free_name(&self.path, "view", ".toml");
        write(&path, self.with_saved_maps()?.to_toml(&path).as_bytes()).map(|()| path)
    }

    /// The command that draws this picture. What flags cannot say is saved as a scene first.
    fn command(&self) -> Result<Vec<String>> {
        let words = |words: &[&str], path: &Path| {
            words
                .iter()
                .map(ToString::to_string)
                .chain([path.display().to_string(), "-o".into(), "out.png".into()])
                .collect::<Vec<_>>()
        };
        let mut script = self.script.clone();
        let is_bare_model = extension(&self.path) != "toml"
            && script.models.len() == 1
            && script.effects.is_empty()
            && script.models[0].changed().len() == 1;
        let mut command = match script.effects.as_slice() {
            [effect] if self.brush.is_some() && effect.base.name() == "haze" => [
                words(&["fx", "haze"], &self.path),
                sliders::flags("", effect),
                sliders::flags("", &self.with_saved_maps()?.guides),
            ]
            .concat(),
            _ if is_bare_model => {
                let top: Vec<_> = script.top().into_iter().flat_map(|section| sliders::flags("", section)).collect();
                let tables = script
                    .tables()
                    .into_iter()
                    .filter(|(name, _)| *name != "model")
                    .flat_map(|(name, section)| sliders::flags(&format!("{name}-"), section));
                [words(&["render"], &self.path), top, tables.collect()].concat()
            }
            _ => words(&["render"], &self.save()?),
        };
        command.extend(["--time".into(), format!("{:.3}", self.transport.seconds)]);
        Ok(command)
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

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure!(!path.exists(), "{}: exists already", path.display());
    let (output, name) = Output::for_file(path, [])?;
    output.write(name, bytes)?;
    progress::commit(output).map(drop)
}

impl Pane for ScenePane {
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        let [saves, copies] =
            ui.horizontal(|ui| ["Save as a scene", "Copy the command"].map(|name| ui.button(name).clicked())).inner;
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
        self.effect_controls(ui)?;
        Ok(match (saves, copies) {
            (true, _) => Some(format!("Saved {}", self.save()?.display())),
            (_, true) => Some(sliders::copy(ui, self.command()?)),
            _ => None,
        })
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

    fn reload(&mut self) -> Result<bool> {
        self.generation += 1;
        Ok(extension(&self.path) != "toml")
    }
}
