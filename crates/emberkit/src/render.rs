//! Draws a model or a scene file.

use std::path::{Path, PathBuf};

use emberkit_core::Progress;
use emberkit_core::params::{Ease, Track};
use emberkit_files::extension;
use emberkit_files::paths::{folder_of, name_of_file};
use emberkit_scene::description::Description;
use emberkit_scene::world::World;
use emberkit_scene::{Gpu, Scene};

use crate::drawing::{self, Drawing};
use crate::{DrawReport, Error, Ownership};

/// Draws a glTF model or a scene file to a picture or an animation.
#[derive(Clone, Debug)]
pub struct Render {
    /// What the file says, which may be changed before it is drawn.
    pub description: Description,
    /// What numbered frames are called.
    pub ownership: Ownership,
    input: PathBuf,
    output: PathBuf,
}

impl Render {
    /// Reads a .glb, .gltf or .toml file. `output` is a picture, an animation or a folder for frames.
    pub fn open(input: &Path, output: &Path) -> Result<Self, Error> {
        let mut render = Self {
            description: Self::describe(input)?,
            ownership: Ownership::default(),
            input: input.into(),
            output: output.into(),
        };
        if drawing::is_still(output) && extension(output) != "png" {
            render.draw_one_picture();
        }
        Ok(render)
    }

    /// What a scene file says, or a scene that shows a model alone.
    pub fn describe(path: &Path) -> Result<Description, Error> {
        let scene = match extension(path).as_str() {
            "toml" => Description::read(path)?,
            "glb" | "gltf" | "vrm" => Description::of_model(path),
            _ => return Err(Error::unusable(path, "is not a model or a scene; give a .glb, .gltf or .toml file")),
        };
        let is_empty = scene.models.is_empty() && scene.sprites.is_empty() && scene.stage.base.backdrop.is_none();
        if is_empty {
            Err(Error::unusable(path, "shows nothing; add a [[model]], a [[sprite]] or a `backdrop`"))
        } else {
            Ok(scene)
        }
    }

    /// Asks for one picture of a scene that may be an animation.
    pub fn draw_one_picture(&mut self) {
        (self.description.timing.duration, self.description.timing.fps) = (None, None);
    }

    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<DrawReport, Error> {
        drawing::check_output(&self.output, &self.description.timing)?;
        let (gpu, scene) = drawing::beside_adapter(|| self.scene());
        let scene = scene?;
        self.draw(scene, &gpu?, progress)
    }

    pub(crate) fn scene(&self) -> Result<Scene, Error> {
        Ok(Scene::open(self.description.clone(), drawing::depth_of(&self.output, &self.description.timing))?)
    }

    pub(crate) fn draw(&self, mut scene: Scene, gpu: &Gpu, progress: &dyn Progress) -> Result<DrawReport, Error> {
        let mut timing = self.description.timing.clone();
        if ["gif", "apng"].contains(&extension(&self.output).as_str()) || timing.fps.is_some() {
            timing.duration =
                timing.duration.or(scene.world.as_ref().map(World::length).filter(|&length| length > 0.0));
        }
        let is_still = !scene.moves();
        if let (Some(world), Some(seconds), true) = (&mut scene.world, timing.duration, is_still) {
            // An animation of something still is a turntable.
            let camera = world.description.camera.get_or_insert_default();
            let keys = [(0.0, 0.0), (seconds, 360.0)]
                .map(|(time, turn)| (timing.time + time, (camera.base.orbit + turn).to_string()));
            camera.animate("orbit", Track { keys: keys.into(), ease: Ease::Linear, repeat: true })?;
            world.fit(scene.size);
        }
        // Whoever calls a scene file `scene.toml` has chosen that name.
        let name = match extension(&self.input).as_str() {
            "toml" => self.input.file_stem().unwrap_or_default().to_string_lossy().into(),
            _ => name_of_file(&self.input),
        };
        let asset = self.ownership.asset("render", "scene", &name, Some(folder_of(&self.input)))?;
        let (output, file) = (&self.output, Some(&self.input));
        Drawing { scene: &scene, timing: &timing, output, file, asset, follows_backdrop: false, keeps_names: false }
            .write(gpu, progress)
    }
}
