//! `emberkit render`.

use std::path::PathBuf;

use anyhow::Result;
use emberkit::Ownership;
use emberkit_core::params::Value;
use emberkit_core::shadows;
use emberkit_core::skinning::Method;
use emberkit_files::extension;
use emberkit_scene::TimeParams;
use emberkit_scene::description::{CameraParams, Section, StageParams, SunParams};

use super::flags::{Flags, Prefix};
use crate::progress::Bar;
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
    timing: Flags<TimeParams>,
    #[command(flatten, next_help_heading = "Shadows")]
    shadows: Flags<shadows::Params>,
    #[command(flatten, next_help_heading = "Camera, in place of a model's own")]
    camera: Flags<CameraParams, OfCamera>,
    #[command(flatten, next_help_heading = "Sun, in place of a model's own lights")]
    sun: Flags<SunParams, OfSun>,
    #[command(flatten, next_help_heading = "In a folder")]
    ownership: Flags<Ownership>,
}

impl Render {
    pub fn run(self) -> Result<Summary> {
        let mut render = emberkit::Render::open(&self.input, &self.output)?;
        if extension(&self.output) == "png" && self.timing.1.iter().any(|(name, _)| name == "time") {
            render.draw_one_picture();
        }
        render.ownership = self.ownership.0;
        let description = &mut render.description;
        let give = |section: &mut dyn Section, given: &[(String, String)]| {
            given.iter().try_for_each(|(name, text)| section.give(name, text))
        };
        for (section, given) in description.top().into_iter().zip([&self.stage.1, &self.timing.1, &self.shadows.1]) {
            give(section, given)?;
        }
        for (table, given) in
            [("camera", &self.camera.1), ("sun", &self.sun.1)].into_iter().filter(|(_, given)| !given.is_empty())
        {
            description.open(table).map_or(Ok(()), |section| give(section, given))?;
        }
        for model in description.models.iter_mut().map(|model| &mut model.base) {
            (model.method, model.animation) =
                (self.method.or(model.method), self.animation.clone().or(model.animation.take()));
        }
        Ok(render.run(&Bar::new("Reading"))?.into())
    }
}
