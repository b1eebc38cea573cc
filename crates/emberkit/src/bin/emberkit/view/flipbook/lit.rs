//! A flipbook under a lamp, drawn by the sprites' own shader.

use anyhow::Result;
use emberkit_core::flipbook::Flipbook;
use emberkit_core::{Mat4, Picture, Raster, Vec2, Vec3, Vec4};
use emberkit_gpu::flipbook::{Config, Sheets, Sprite, Sprites, View};
use emberkit_gpu::resources;
use emberkit_scene::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The lamp's share of all light.
const LAMP: f32 = 0.85;

pub struct Studio {
    gpu: Gpu,
    sprites: Sprites,
    sheets: Sheets,
}

/// The way to a lamp at `place`, which runs from -1 to 1 over the picture with y down. Beyond a half, it is behind the effect.
fn way_to(place: Vec2) -> Vec3 {
    let (side, front) = (std::f32::consts::PI * place.length().min(1.0)).sin_cos();
    (place.normalize_or_zero() * Vec2::new(side, -side)).extend(front)
}

impl Studio {
    pub fn new(book: &Flipbook) -> Result<Self> {
        let gpu = Gpu::new()?;
        let sprites = Sprites::new(&gpu.device, &Config { target_format: FORMAT, depth: None, samples: 1 });
        Ok(Self { sheets: gpu.guard(|| sprites.upload(&gpu.queue, book, None))?, gpu, sprites })
    }

    /// Framed as the book's own pictures are.
    pub fn picture(&self, book: &Flipbook, position: f64, lamp: Vec2) -> Result<Picture> {
        let ((part, size), source) = (book.view(), book.source_extent());
        let [middle, half] = [part.point(Vec2::splat(0.5)) - 0.5, 0.5 * part.extent].map(|uv| uv * source / source.y);
        let view = View {
            view: Mat4::from_translation(Vec3::new(-middle.x, middle.y, -0.5)),
            projection: Mat4::from_scale(half.recip().extend(-1.0)),
            light: way_to(lamp).extend(LAMP),
        };
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = self.gpu.guard(|| resources::texture(&self.gpu.device, &resources::plain(size, FORMAT, usage)))?;
        let reading = self.gpu.start_reading(&target, |encoder| {
            let mut pass = resources::begin(encoder, "studio", Some(resources::cleared(&target)), None);
            self.sprites.draw(&mut pass, &self.sheets, &view, &[Sprite::new(Vec3::ZERO, 1.0, position as f32)]);
        })?;
        let halves: Raster<[half::f16; 4]> = self.gpu.finish_reading(reading)?;
        Ok(halves.map(|pixel| Vec4::from(pixel.map(f32::from))))
    }
}
