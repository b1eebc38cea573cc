//! Draws a scene's frames. Threads decode and encode their own frames, and take turns only to record.

use std::sync::Mutex;

use emberkit_core::effects::Effect;
use emberkit_core::{Alpha, DepthScale, FrameSource, Image, Picture, Region, Samples, SourceError, check_room};
use emberkit_core::{edges, haze};
use emberkit_gpu::effects::{Config, Effects, Views};
use emberkit_gpu::texels::Texels;
use emberkit_gpu::{Stage, resources};
use wgpu::{TextureFormat, TextureView};

use crate::world::Shot;
use crate::{Gpu, GpuError, Moment, Renderer, Scene};

/// What a [`Compositor`]'s pictures hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// sRGB bytes with straight alpha.
    Bytes,
    /// Premultiplied linear light in half floats.
    Halves,
}

/// The guides of one frame.
#[derive(Clone)]
struct GuideViews {
    maps: Option<TextureView>,
    depth: Option<(TextureView, DepthScale)>,
    normals: Option<TextureView>,
}

/// A scene on a GPU.
pub struct Compositor<'a> {
    gpu: &'a Gpu,
    depth: Depth,
    target: TextureView,
    title: Option<(TextureView, Region)>,
    /// With whether it is opaque.
    still_backdrop: Option<(TextureView, bool)>,
    still_guides: Option<GuideViews>,
    passes: Mutex<(Effects, Option<Renderer>)>,
}

impl<'a> Compositor<'a> {
    /// Uploads what does not change.
    pub fn new(gpu: &'a Gpu, scene: &Scene, depth: Depth) -> Result<Self, SourceError> {
        gpu.check_size(scene.size)?;
        // What each pixel takes in this process: pictures on their way to files and, on a software driver, every texture too.
        let textures = if scene.world.is_some() { 160 } else { 24 };
        check_room(scene.size.area() * (12 + usize::from(gpu.is_software()) * textures)).map_err(GpuError::from)?;
        // Each is a little faster where it is chosen.
        let stage = if gpu.is_software() { Stage::Fragment } else { Stage::Compute };
        let (target_format, target_alpha) = match depth {
            Depth::Bytes => (TextureFormat::Rgba8Unorm, Alpha::Straight),
            Depth::Halves => (TextureFormat::Rgba16Float, Alpha::Premultiplied),
        };
        let target = resources::plain(scene.size, target_format, stage.usage() | wgpu::TextureUsages::COPY_SRC);
        let renderer = gpu.guard(|| scene.world.as_ref().map(|world| Renderer::new(gpu, world, scene.size, depth)))?;
        let mut compositor = Self {
            gpu,
            depth,
            target: gpu.guard(|| resources::texture(&gpu.device, &target))?,
            title: None,
            still_backdrop: None,
            still_guides: None,
            passes: Mutex::new((
                gpu.guard(|| Effects::new(&gpu.device, &Config { target_format, target_alpha, stage, merge: true }))?,
                renderer,
            )),
        };
        if let Some((title, place)) = scene.guides.title(scene.size)? {
            compositor.title = Some((compositor.upload(&Texels::stored(&title.to_picture().into()))?, place));
        }
        if scene.backdrop.as_ref().is_some_and(|backdrop| backdrop.count() == 1) {
            compositor.still_backdrop = compositor.backdrop(scene, 0)?;
        }
        if !scene.guides.change() {
            compositor.still_guides = Some(compositor.guides(scene, 0)?);
        }
        Ok(compositor)
    }

    fn upload(&self, texels: &Texels) -> Result<TextureView, GpuError> {
        self.gpu.check_size(texels.size)?;
        self.gpu.guard(|| texels.upload(&self.gpu.device, &self.gpu.queue))
    }

    fn backdrop(&self, scene: &Scene, frame: usize) -> Result<Option<(TextureView, bool)>, SourceError> {
        let (Some(input), None) = (&scene.backdrop, &self.still_backdrop) else {
            return Ok(self.still_backdrop.clone());
        };
        let texels = Texels::light(input.frame(frame % input.count())?);
        Ok(Some((self.upload(&texels)?, texels.is_opaque)))
    }

    fn guides(&self, scene: &Scene, frame: usize) -> Result<GuideViews, SourceError> {
        if let Some(guides) = &self.still_guides {
            return Ok(guides.clone());
        }
        let guides = &scene.guides;
        // Half floats, since a sampler interpolates 8 bits too coarsely for a ripple.
        let upload = |picture: Picture| self.upload(&Texels::stored(&picture.into()));
        let depth = guides.depth(frame)?;
        // Edges read the maps only for their depth. Still guides are kept, for whatever effects come later.
        let is_idle =
            guides.change() && depth.is_some() && scene.effects.iter().all(|effect| effect.base.name() != "haze");
        let maps = if is_idle { None } else { guides.maps_over(depth.as_ref(), frame)? };
        Ok(GuideViews {
            maps: maps.map(upload).transpose()?,
            depth: depth
                .map(|(depth, scale)| self.upload(&Texels::exact(&depth)).map(|view| (view, scale)))
                .transpose()?,
            normals: guides.normals(frame)?.map(upload).transpose()?,
        })
    }

    /// Uses `maps` from now on, in place of a still scene's own.
    pub fn set_maps(&mut self, maps: &Picture) -> Result<(), GpuError> {
        let maps = self.upload(&Texels::stored(&maps.clone().into()))?;
        self.still_guides.iter_mut().for_each(|guides| guides.maps = Some(maps.clone()));
        Ok(())
    }

    /// The picture at `moment` of the scene that this was made for. Several threads may draw at once.
    pub fn draw(&self, scene: &Scene, moment: Moment) -> Result<Image, SourceError> {
        self.draw_shot(scene, moment, scene.world.as_ref().map(|world| world.shot(moment.clock.seconds)).as_ref())
    }

    /// The same, with a `shot` of its world that may have been changed.
    pub(crate) fn draw_shot(&self, scene: &Scene, moment: Moment, shot: Option<&Shot>) -> Result<Image, SourceError> {
        let (backdrop, guides) = (self.backdrop(scene, moment.frame)?, self.guides(scene, moment.frame)?);
        let chain: Vec<Effect> = scene.effects.iter().map(|effect| effect.at(moment.clock.seconds)).collect();
        let shot = scene.world.as_ref().zip(shot);
        let mut recorded = Ok(());
        // Held until the submit, since frames share their textures. Nothing in here may wait for rayon, which could start
        // another frame on this thread.
        let mut passes = self.passes.lock().expect("no panic while recording");
        let reading = self.gpu.start_reading(&self.target, |encoder| {
            let ((effects, renderer), mut guides) = (&mut *passes, guides);
            let mut source = backdrop.clone();
            if let (Some(renderer), Some((world, shot))) = (renderer, &shot) {
                let needs_geometry = !shot.parts.is_empty() && chain.iter().any(reads_geometry);
                match renderer.encode(encoder, world, shot, backdrop.as_ref().map(|(view, _)| view), needs_geometry) {
                    Ok(rendered) => {
                        let (depth, normals) = rendered.geometry.unzip();
                        guides = GuideViews {
                            maps: rendered.maps.or(guides.maps),
                            depth: depth.or(guides.depth),
                            normals: normals.or(guides.normals),
                        };
                        source = Some((
                            rendered.color,
                            backdrop.as_ref().map_or(!shot.stage.transparent, |(_, is_opaque)| *is_opaque),
                        ));
                    }
                    Err(error) => recorded = Err(error),
                }
            }
            let Some((source, is_opaque)) = &source else { return };
            let views = Views {
                is_opaque: *is_opaque,
                maps: guides.maps.as_ref(),
                depth: guides.depth.as_ref().map(|(view, scale)| (view, *scale)),
                normals: guides.normals.as_ref(),
                title: self.title.as_ref().map(|(view, place)| (view, *place)),
                ..Views::new(source, &self.target)
            };
            effects.encode(encoder, &views, moment.clock, &chain);
        })?;
        drop(passes);
        recorded?;
        Ok(match self.depth {
            Depth::Bytes => Image::srgb(self.gpu.finish_reading(reading)?),
            Depth::Halves => Image::data(Samples::Halves(self.gpu.finish_reading(reading)?)),
        })
    }
}

fn reads_geometry(effect: &Effect) -> bool {
    matches!(
        effect,
        Effect::Edges(edges::Params { lines: edges::Lines::Geometry | edges::Lines::Both, .. })
            | Effect::Haze(haze::Params { depth_test: true, .. })
    )
}
