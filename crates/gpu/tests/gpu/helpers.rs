use std::sync::LazyLock;

pub use emberkit_core::effects::{Clock, Effect};
pub use emberkit_core::samples::Random;
pub use emberkit_core::{DepthScale, Mat4, Picture, Raster, Size, Vec2, Vec3, Vec4};
pub use emberkit_gpu::effects::{Config, Effects, Views};
pub use emberkit_gpu::texels::Texels;
pub use emberkit_gpu::{Stage, resources};
use emberkit_scene::Gpu;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

pub const SIZE: Size = Size::new(96, 64);
pub const FLOATS: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

pub fn upload(contents: &[impl bytemuck::Pod]) -> wgpu::Buffer {
    resources::buffer(&GPU.device, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC, contents)
}

/// Runs one workgroup of `main`.
pub fn compute(wgsl: &str, buffers: &[wgpu::Buffer]) {
    let record = |encoder: &mut wgpu::CommandEncoder| {
        let pipeline = resources::Shader::new(&GPU.device, "test", wgsl, &[]).compute("main");
        let group = resources::bind(
            &GPU.device,
            &pipeline.get_bind_group_layout(0),
            buffers.iter().map(wgpu::Buffer::as_entire_binding),
        );
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    };
    GPU.run(record).unwrap_or_else(|error| panic!("{error}"));
}

/// In half floats.
pub fn texture(picture: &Picture) -> wgpu::TextureView {
    Texels::stored(&picture.clone().into()).upload(&GPU.device, &GPU.queue)
}

pub fn depths(values: &Raster<f32>) -> wgpu::TextureView {
    Texels::exact(values).upload(&GPU.device, &GPU.queue)
}

pub fn target(size: Size) -> wgpu::TextureView {
    let usage = Stage::Fragment.usage() | Stage::Compute.usage() | wgpu::TextureUsages::COPY_SRC;
    resources::texture(&GPU.device, &resources::plain(size, FLOATS, usage))
}

pub fn read(view: &wgpu::TextureView, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Picture {
    GPU.finish_reading(GPU.start_reading(view, record).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

/// A source, a target and the passes between them.
pub struct Bench {
    pub effects: Effects,
    pub source: wgpu::TextureView,
    pub target: wgpu::TextureView,
}

impl Bench {
    pub fn new(picture: &Picture) -> Self {
        Self {
            effects: Effects::new(&GPU.device, &Config::new(FLOATS)),
            source: texture(picture),
            target: target(picture.size()),
        }
    }

    /// `guides` gives the views other than the source and the target.
    pub fn run(&mut self, guides: Option<Views>, clock: Clock, chain: &[Effect]) -> Picture {
        let plain = Views::new(&self.source, &self.target);
        let views = Views { source: &self.source, target: &self.target, ..guides.unwrap_or(plain) };
        read(&self.target, |encoder| self.effects.encode(encoder, &views, clock, chain))
    }
}

pub fn apply(picture: &Picture, chain: &[Effect]) -> Picture {
    Bench::new(picture).run(None, Clock::at(1.0), chain)
}

/// Opaque colours that change smoothly, under blocks with hard edges. Every value is a half float.
pub fn pattern(size: Size) -> Picture {
    Picture::from_fn(size, |x, y| {
        let block = Random((x / 11 + 100 * (y / 7)) as u64).in_sphere().abs();
        ((0.7 * block + 0.3 * size.uv(x, y).extend(0.5)) * 256.0).round().extend(256.0) / 256.0
    })
}

pub fn grey(size: Size, light: impl Fn(usize, usize) -> f32 + Sync) -> Picture {
    Picture::from_fn(size, |x, y| Vec3::splat(light(x, y)).extend(1.0))
}

pub fn largest_difference(a: &Picture, b: &Picture) -> f32 {
    let differences = a.pixels().iter().zip(b.pixels()).flat_map(|(a, b)| (*a - *b).abs().to_array());
    differences.max_by(f32::total_cmp).unwrap()
}

/// Bilinear and clamped to the edge.
pub fn sample(picture: &Picture, uv: Vec2) -> Vec4 {
    let size = picture.size().as_vec2();
    picture.bilinear((uv * size).clamp(Vec2::splat(0.5), size - 0.5))
}
