//! Shows a rig with each skinning method side by side, or else as a scene.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use eframe::egui;
use emberkit_core::skinning::Method;
use emberkit_core::{Samples, Size, Vec2, Vec3};
use emberkit_files::gltf::Gltf;
use emberkit_scene::Gpu;
use emberkit_scene::rig::{Look, Rig, Stance, Study};

use super::Pane;
use super::canvas::{Bytes, Transport, WHOLE, caption, texture};
use super::scene::ScenePane;
use super::worker::Worker;

const SIZE: Size = Size::new(400, 720);
/// The height of the words above each picture.
const CAPTION: f32 = 34.0;

#[derive(Clone, Copy, PartialEq)]
struct Request {
    /// None for the worst spot.
    stance: Option<Stance>,
    look: Look,
    /// Counts changes to the files.
    generation: u64,
}

struct Drawn {
    pictures: Vec<Bytes>,
    kept: Vec<f32>,
    /// What was searched for, if anything was.
    found: Option<(Stance, Vec2)>,
    clips: Vec<(String, f32)>,
    joints: Vec<String>,
    files: Vec<PathBuf>,
}

fn draw(study: &mut Study, Request { stance, mut look, .. }: Request) -> Result<Drawn> {
    let (clips, joints) = (Rig::clips(study.model()), study.rig.joint_names(study.model()));
    // The file may have been saved again with fewer.
    let asked =
        stance.filter(|stance| stance.joint < joints.len() && stance.clip.is_none_or(|clip| clip < clips.len()));
    let stance = asked.unwrap_or_else(|| study.rig.worst(study.model()));
    let found = asked.is_none().then(|| (stance, study.clearest_angles(&stance)));
    look.angles = found.map_or(look.angles, |found| found.1);
    let pictures = study.draw(&stance, &look).map_err(Error::from_boxed)?.into_iter();
    let pictures =
        pictures.filter_map(|image| if let Samples::Bytes(bytes) = image.samples { Some(bytes) } else { None });
    Ok(Drawn {
        pictures: pictures.collect(),
        kept: study.rig.kept(study.model(), &stance),
        found,
        clips,
        joints,
        files: study.files(),
    })
}

pub struct RigPane {
    scene: ScenePane,
    shows_scene: bool,
    request: Request,
    worker: Worker<Request, Drawn>,
    last: Option<Drawn>,
    textures: Vec<egui::TextureHandle>,
    transport: Transport,
}

impl RigPane {
    /// Whether `path` is a model with skin that is blended between joints.
    pub fn suits(path: &Path) -> bool {
        Gltf::open(path).and_then(|gltf| gltf.model()).is_ok_and(|model| Rig::new(&model).is_some())
    }

    pub fn open(path: &Path, context: &egui::Context) -> Result<Self> {
        let file = path.to_owned();
        let worker = Worker::new(context, move |serve| {
            let (gpu, mut opened) = (Gpu::new(), None);
            serve(&mut |request: Request| {
                let gpu = gpu.as_ref().map_err(|error| anyhow!("{error}"))?;
                opened.take_if(|(generation, _)| *generation != request.generation);
                let (_, study) = match &mut opened {
                    Some(opened) => opened,
                    None => {
                        opened.insert((request.generation, Study::open(gpu, &file, SIZE).map_err(Error::from_boxed)?))
                    }
                };
                draw(
                    study.as_mut().ok_or(anyhow!("{} no longer has blended skin; open it again", file.display()))?,
                    request,
                )
            });
        });
        let request =
            Request { stance: None, look: Look { is_close: true, has_heat: true, ..Look::default() }, generation: 0 };
        let (scene, transport) = (ScenePane::of_description(path, context)?, Transport::at(0.0));
        Ok(Self { scene, shows_scene: false, request, worker, last: None, textures: Vec::new(), transport })
    }

    fn show_methods(&mut self, ui: &mut egui::Ui) {
        ui.add_space(CAPTION);
        let (room, count) = (ui.available_rect_before_wrap(), self.textures.len() as f32);
        let size = egui::vec2(SIZE.width as f32 * count, SIZE.height as f32);
        let all = egui::Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
        let kept = self.last.iter().flat_map(|drawn| &drawn.kept);
        for (at, ((texture, method), kept)) in self.textures.iter().zip(Method::ALL).zip(kept).enumerate() {
            let [left, right] = [at, at + 1].map(|edge| all.left() + all.width() * edge as f32 / count);
            let place = egui::Rect::from_x_y_ranges(left + 1.0..=right - 1.0, all.y_range());
            ui.painter().image(texture.id(), place, WHOLE, egui::Color32::WHITE);
            caption(
                ui,
                place.translate(egui::vec2(0.0, -CAPTION)),
                egui::Align2::CENTER_TOP,
                &format!("{method}: {:.0}% of the volume", 100.0 * kept),
            );
        }
        let (canvas, look) = (ui.allocate_rect(all, egui::Sense::drag()), &mut self.request.look);
        let wheel = if canvas.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
        look.zoom = (look.zoom + 0.004 * wheel).clamp(-3.0, 2.0);
        look.angles.x -= 0.4 * canvas.drag_delta().x;
        look.angles.y = (look.angles.y + 0.3 * canvas.drag_delta().y).clamp(-89.0, 89.0);
    }
}

impl Pane for RigPane {
    fn header(&mut self, ui: &mut egui::Ui) -> Result<()> {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_scene, false, "Skinning");
            ui.selectable_value(&mut self.shows_scene, true, "Scene and export");
        });
        ui.separator();
        Ok(())
    }

    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        if self.shows_scene {
            return self.scene.settings(ui);
        }
        let (Some(Drawn { clips, joints, .. }), Request { stance: Some(stance), look, .. }) =
            (&self.last, &mut self.request)
        else {
            ui.label("Looking for the spot where linear skinning loses most");
            return Ok(None);
        };
        let wants_worst = ui.button("Find the worst spot").clicked();
        ui.checkbox(&mut look.is_close, "Close up");
        ui.checkbox(&mut look.has_heat, "Heat map: blue has sunk, and red has swollen");
        ui.separator();
        let choice = egui::ComboBox::from_label("Joint").width(220.0).height(400.0);
        if choice.show_index(ui, &mut stance.joint, joints.len(), |at| &joints[at]).changed() {
            stance.turn = Vec3::ZERO;
        }
        for (axis, name) in [(1, "Bend"), (2, "Bend sideways"), (0, "Twist")] {
            ui.add(egui::Slider::new(&mut stance.turn[axis], -170.0..=170.0).max_decimals(0).suffix("°").text(name));
        }
        ui.separator();
        ui.selectable_value(&mut stance.clip, None, "No clip");
        for (at, (name, seconds)) in clips.iter().enumerate() {
            if ui.selectable_value(&mut stance.clip, Some(at), format!("{name}, {seconds:.1} s")).clicked() {
                self.transport = Transport::at(0.0);
            }
        }
        self.request.stance.take_if(|_| wants_worst);
        Ok(None)
    }

    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool> {
        if self.shows_scene {
            return self.scene.picture(ui);
        }
        if let (Some(last), Some(stance)) = (&self.last, &mut self.request.stance) {
            let length = stance.clip.map_or(0.0, |clip| last.clips[clip].1);
            if length > 0.0 {
                self.transport.show(ui, length.into());
                stance.seconds = self.transport.seconds as f32;
            }
        }
        if let Some(drawn) = self.worker.ask(self.request)? {
            if let Some((stance, angles)) = drawn.found {
                (self.request.stance, self.request.look.angles) = (Some(stance), angles);
                (self.transport.seconds, self.transport.is_playing) = (stance.seconds.into(), false);
            }
            self.request
                .stance
                .take_if(|stance| stance.joint >= drawn.joints.len() || stance.clip >= Some(drawn.clips.len()));
            self.textures = drawn.pictures.iter().map(|picture| texture(ui.ctx(), picture)).collect();
            self.last = Some(drawn);
            ui.ctx().request_repaint();
            self.show_methods(ui);
            // The controls are a frame behind.
            return Ok(false);
        }
        match self.last {
            Some(_) => self.show_methods(ui),
            None => drop(ui.centered_and_justified(|ui| ui.heading("Drawing"))),
        }
        Ok(self.last.is_some())
    }

    fn files(&self) -> Vec<PathBuf> {
        self.last.iter().flat_map(|drawn| drawn.files.clone()).collect()
    }

    fn reload(&mut self) -> Result<bool> {
        self.request.generation += 1;
        self.scene.reload()
    }
}
