//! A shot's sprites, and the plumes of its emitters.

use emberkit_core::Vec3;
use emberkit_core::flipbook::Flipbook;
use emberkit_gpu::flipbook::{Batch, Config, Sheets, Sprite, Sprites, Surroundings};
use emberkit_gpu::resources;

use super::{COLOR, DEPTH};
use crate::Gpu;
use crate::world::Shot;

/// The mean of `surroundings` in `shading.wgsl`.
const SKY_LIGHT: Vec3 = Vec3::new(0.285, 0.3, 0.34);

/// Some flipbooks, and the pass that draws them.
pub struct Layer {
    queue: wgpu::Queue,
    sprites: Sprites,
    sheets: Vec<Sheets>,
    batch: Batch,
}

impl Layer {
    /// Each of `books` may name a pass to be shown alone.
    pub fn new(gpu: &Gpu, samples: u32, books: &[(Flipbook, Option<String>)]) -> Self {
        let depth = Some(resources::depth_test(DEPTH, wgpu::CompareFunction::GreaterEqual, false));
        let sprites = Sprites::new(&gpu.device, &Config { target_format: COLOR, depth, samples });
        let upload = |(book, pass): &(Flipbook, Option<String>)| {
            sprites.upload(
                &gpu.queue,
                book,
                pass.as_ref().and_then(|pass| book.passes.get(pass)).map(|pass| &pass.sheet),
            )
        };
        Self { queue: gpu.queue.clone(), sheets: books.iter().map(upload).collect(), sprites, batch: Batch::default() }
    }

    /// Draws each of `sprites` with its flipbook, in front of `depth`.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (target, depth): (wgpu::RenderPassColorAttachment, &wgpu::TextureView),
        around: &Surroundings,
        sprites: &[(usize, Sprite)],
    ) {
        self.sprites.prepare(
            &self.queue,
            &mut self.batch,
            around,
            &Vec::from_iter(sprites.iter().map(|entry| entry.1)),
        );
        let read_only = wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops: None, stencil_ops: None };
        let (mut pass, mut start) = (resources::begin(encoder, "sprites", Some(target), Some(read_only)), 0);
        for run in sprites.chunk_by(|a, b| a.0 == b.0) {
            self.sprites.draw_batch(&mut pass, &self.sheets[run[0].0], &self.batch, start..start + run.len());
            start += run.len();
        }
    }
}

/// The camera of `shot`, and nothing else.
pub fn bare(shot: &Shot) -> Surroundings<'_> {
    Surroundings::new(shot.view.camera.inverse(), shot.view.projection)
}

/// All that is around the sprites of `shot`.
pub fn surroundings<'a>(shot: &'a Shot, depth: &'a wgpu::TextureView) -> Surroundings<'a> {
    let (ambient, fog) = (SKY_LIGHT * shot.stage.ambient, shot.fog());
    Surroundings { ambient, lamps: &shot.lamps, fog, depth: Some(depth), ..bare(shot) }
}
