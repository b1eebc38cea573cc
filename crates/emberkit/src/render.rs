//! `emberkit render`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use emberkit_core::params::{Ease, Track, Value};
use emberkit_core::shadows;
use emberkit_core::skinning::Method;
use emberkit_files::extension;
use emberkit_scene::script::{CameraParams, ModelParams, Script, Section, StageParams, SunParams};
use emberkit_scene::world::World;
use emberkit_scene::{Depth, FilmParams, Gpu, Scene};

use crate::film::{self, Film};
use crate::flags::{Flags, Prefix};
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit render ship.glb -o ship.png
  emberkit render ship.glb -o turntable.webp --duration 6 --light-angle 2 --sun-elevation 30
  emberkit render scene.toml -o frames/ --size 1920x1080 --duration 4

Flags override what a scene file says.";

struct OfCamera;
struct OfSun;

impl Prefix for OfCamera {
    const PREFIX: &str = "camera-";
}

impl Prefix for OfSun {
    const PREFIX: &str = "sun-";
}

/// Draw a glTF model or a scene file, with soft shadows, to a picture or an animation.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Render {
    /// A .glb, .gltf or .toml file.
    input: PathBuf,
    /// A .png, .jpg, .tga, .exr, .webp or .gif file, or a folder for frames.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// How joints are blended. By default with centers of rotation if the file has them, and else linearly.
    #[arg(long, value_name = Method::placeholder().unwrap_or_default(), value_parser = Method::parse)]
    method: Option<Method>,
    /// The animation's name, or its number from 0. By default the first, with any that move other things.
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    #[command(flatten)]
    stage: Flags<StageParams>,
    #[command(flatten, next_help_heading = "Time")]
    film: Flags<FilmParams>,
    #[command(flatten, next_help_heading = "Shadows")]
    shadows: Flags<shadows::Params>,
    #[command(flatten, next_help_heading = "Camera, in place of a model's own")]
    camera: Flags<CameraParams, OfCamera>,
    #[command(flatten, next_help_heading = "Sun, in place of a model's own lights")]
    sun: Flags<SunParams, OfSun>,
}

/// The script in a scene file, or one that shows a model alone.
pub fn script_of(path: &Path) -> Result<Script> {
    if extension(path) == "toml" {
        let script = Script::read(path)?;
        let is_empty = script.models.is_empty() && script.sprites.is_empty() && script.stage.base.backdrop.is_none();
        ensure!(!is_empty, "{}: shows nothing; add a [[model]], a [[sprite]] or a `backdrop`", path.display());
        return Ok(script);
    }
    ensure!(
        ["glb", "gltf", "vrm"].contains(&extension(path).as_str()),
        "{}: is not a model or a scene; give a .glb, .gltf or .toml file",
        path.display()
    );
    Ok(Script {
        models: vec![ModelParams { file: Some(path.into()), ..ModelParams::default() }.into()],
        ..Script::default()
    })
}

/// Opens `script`, and bakes centers of rotation for the models that ask for them and have none.
pub fn open(script: Script, depth: Depth) -> Result<Scene> {
    let mut scene = Scene::open(script, depth)?;
    let Some(world) = &mut scene.world else { return Ok(scene) };
    for (entry, &asset) in world.script.models.iter().zip(&world.asset_of_model) {
        let asset = &mut world.assets[asset];
        let shown: Vec<Option<usize>> = asset.model.nodes.iter().map(|node| node.mesh).collect();
        asset.model = crate::pose::ready_for(std::mem::take(&mut asset.model), entry.base.method).0;
        // Baking may have pointed a node at a copy of its mesh.
        let surfaces = &mut asset.appearance.surfaces;
        surfaces.resize(asset.model.meshes.len(), Vec::new());
        shown
            .into_iter()
            .zip(&asset.model.nodes)
            .filter_map(|(old, node)| old.zip(node.mesh))
            .for_each(|(old, new)| surfaces[new] = surfaces[old].clone());
    }
    Ok(scene)
}

impl Render {
    pub fn run(self) -> Result<Summary> {
        let script = self.script()?;
        let mut params = script.film.clone();
        film::check_output(&self.output, &params)?;
        let depth = film::depth_of(&self.output, &params);
        let (gpu, scene) = film::beside_adapter(|| open(script, depth));
        let mut scene = scene?;
        if ["gif", "apng"].contains(&extension(&self.output).as_str()) || params.fps.is_some() {
            params.duration =
                params.duration.or(scene.world.as_ref().map(World::length).filter(|&length| length > 0.0));
        }
        let is_still = !scene.moves();
        if let (Some(world), Some(seconds), true) = (&mut scene.world, params.duration, is_still) {
            // An animation of something still is a turntable.
            let camera = world.script.camera.get_or_insert_default();
            let keys = [(0.0, 0.0), (seconds, 360.0)]
                .map(|(time, turn)| (params.time + time, (camera.base.orbit + turn).to_string()));
            camera.animate("orbit", Track { keys: keys.into(), ease: Ease::Linear, repeat: true })?;
            world.fit(scene.size);
        }
        let (gpu, name): (Gpu, _) = (gpu?, self.input.file_stem().unwrap_or_default().to_string_lossy());
        Film { scene: &scene, params: &params, output: &self.output, name: &name, follows_backdrop: false }.write(&gpu)
    }

    fn script(&self) -> Result<Script> {
        let mut script = script_of(&self.input)?;
        let (format, has_time) = (extension(&self.output), self.film.1.iter().any(|(name, _)| name == "time"));
        if film::STILLS.contains(&format.as_str()) && (format != "png" || has_time) {
            // One picture is asked of a scene that may be an animation.
            (script.film.duration, script.film.fps) = (None, None);
        }
        let give = |section: &mut dyn Section, given: &[(String, String)]| {
            given.iter().try_for_each(|(name, text)| section.give(name, text))
        };
        for (section, given) in script.top().into_iter().zip([&self.stage.1, &self.film.1, &self.shadows.1]) {
            give(section, given)?;
        }
        for (table, given) in
            [("camera", &self.camera.1), ("sun", &self.sun.1)].into_iter().filter(|(_, given)| !given.is_empty())
        {
            script.open(table).map_or(Ok(()), |section| give(section, given))?;
        }
        for model in script.models.iter_mut().map(|model| &mut model.base) {
            (model.method, model.animation) =
                (self.method.or(model.method), self.animation.clone().or(model.animation.take()));
        }
        Ok(script)
    }
}
