//! The worker's side of a scene pane: keeps scenes open on a GPU, and draws them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Error, Result};
use emberkit_core::effects::Clock;
use emberkit_core::{Picture, Samples};
use emberkit_scene::description::Description;
use emberkit_scene::{Compositor, Depth, Gpu, Moment, Scene};

use crate::view::canvas::Bytes;

#[derive(Clone)]
pub struct Request {
    /// One for each side of the wipe.
    pub descriptions: Vec<Description>,
    pub seconds: f64,
    /// Painted maps, with their version.
    pub maps: Option<(u64, Arc<Picture>)>,
    /// Counts changes to the files.
    pub generation: u64,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        let light = |request: &Self| (request.seconds, request.maps.as_ref().map(|maps| maps.0), request.generation);
        light(self) == light(other) && self.descriptions == other.descriptions
    }
}

#[derive(Default)]
pub struct Drawn {
    pub pictures: Vec<Bytes>,
    pub files: Vec<PathBuf>,
    pub length: f64,
    pub moves: bool,
}

struct Stage<'a> {
    /// What it was opened with.
    description: Description,
    generation: u64,
    scene: Scene,
    compositor: Compositor<'a>,
    /// The version of the painted maps that the compositor has.
    maps: Option<u64>,
}

pub struct Stages<'a> {
    gpu: &'a Gpu,
    sides: [Option<Stage<'a>>; 2],
}

impl<'a> Stages<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, sides: [None, None] }
    }

    pub fn draw(&mut self, Request { descriptions, seconds, maps, generation }: Request) -> Result<Drawn> {
        let mut drawn = Drawn::default();
        // From the right, which keeps its stage when a left side comes or goes.
        for (side, description) in self.sides.iter_mut().rev().zip(descriptions.into_iter().rev()) {
            side.take_if(|stage| !description.opens_like(&stage.description) || stage.generation != generation);
            let Stage { scene, compositor, maps: uploaded, .. } = match side {
                Some(stage) => stage,
                None => {
                    let scene = Scene::open(description.clone(), Depth::Bytes)?;
                    let compositor = Compositor::new(self.gpu, &scene, Depth::Bytes).map_err(Error::from_boxed)?;
                    side.insert(Stage { description: description.clone(), generation, scene, compositor, maps: None })
                }
            };
            scene.rewrite(description, Depth::Bytes);
            if let Some((version, maps)) = maps.as_ref().filter(|(version, _)| Some(*version) != *uploaded) {
                compositor.set_maps(maps)?;
                *uploaded = Some(*version);
            }
            let moment = Moment { clock: Clock::at(seconds), frame: scene.frame_at(seconds) };
            if let Samples::Bytes(picture) = compositor.draw(scene, moment).map_err(Error::from_boxed)?.samples {
                drawn.pictures.insert(0, picture);
            }
            drawn.files = scene.files().cloned().collect();
            drawn.length = scene.world.as_ref().map_or(0.0, |world| world.length());
            drawn.moves |= scene.moves();
        }
        Ok(drawn)
    }
}
