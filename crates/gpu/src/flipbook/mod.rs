//! Flipbook sprites, lit and softened by the host's scene, and drawn as instances into its render pass.
//! `examples/sprites.rs` is a whole program.

mod batch;
mod sheets;

use std::ops::Range;
use std::sync::OnceLock;

use emberkit_core::flipbook::{self, Flipbook, Sheet};
use emberkit_core::{Vec3, color};
use wgpu::BufferUsages;

pub use self::batch::{Batch, Sprite, Surroundings, View};
use self::batch::{Buffers, Uniforms};
pub use self::sheets::Sheets;
use crate::lamps;
use crate::resources::{self, Drawing, Shader};

/// `distance_behind` with no depth, with one sample, and with several. At an outline the furthest sample counts, since the
/// depth test hides the sprite from the others.
const DEPTHS: [&str; 3] = [
    "fn distance_behind(pixel: vec2u) -> f32 { return 1e30; }",
    "@group(0) @binding(1) var depth: texture_2d<f32>;
    fn distance_behind(pixel: vec2u) -> f32 { return distance_of(textureLoad(depth, pixel, 0).x); }",
    "@group(0) @binding(1) var depth: texture_multisampled_2d<f32>;
    fn distance_behind(pixel: vec2u) -> f32 {
        var away = 0.0;
        for (var at = 0u; at < textureNumSamples(depth); at++) {
            away = max(away, distance_of(textureLoad(depth, pixel, at).x));
        }
        return away;
    }",
];

/// The render pass that [`Sprites`] are drawn in.
#[derive(Clone, Debug)]
pub struct Config {
    /// Its colour format. It gets premultiplied linear light, so it must be an sRGB or a float one.
    pub target_format: wgpu::TextureFormat,
    /// Its depth test, if it has a depth buffer. Sprites are transparent, so it should not write depth.
    pub depth: Option<wgpu::DepthStencilState>,
    /// Its samples per pixel.
    pub samples: u32,
}

/// The pass.
#[derive(Debug)]
pub struct Sprites {
    device: wgpu::Device,
    config: Config,
    sheets_layout: wgpu::BindGroupLayout,
    /// For each of [`DEPTHS`] that has been prepared.
    variants: [OnceLock<Variant>; 3],
}

#[derive(Debug)]
struct Variant {
    layout: wgpu::BindGroupLayout,
    /// For a plain flipbook, and for one with passes.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl Sprites {
    /// Its shaders are compiled when the first batch is prepared.
    pub fn new(device: &wgpu::Device, config: &Config) -> Self {
        Self {
            device: device.clone(),
            config: config.clone(),
            sheets_layout: Sheets::layout(device),
            variants: Default::default(),
        }
    }

    fn variant(&self, depth: Option<&wgpu::TextureView>) -> &Variant {
        let kind = depth.map_or(0, |view| if view.texture().sample_count() == 1 { 1 } else { 2 });
        self.variants[kind].get_or_init(|| {
            let types = [resources::UNIFORM, resources::texture_2d(false, kind == 2)];
            let layout = resources::layout(&self.device, wgpu::ShaderStages::VERTEX_FRAGMENT, &types[..=kind.min(1)]);
            let kernels =
                [&color::kernel().wgsl, &flipbook::kernel().wgsl, lamps::WGSL, include_str!("pass.wgsl"), DEPTHS[kind]]
                    .concat();
            let pipelines = [false, true].map(|has_passes| {
                let wgsl = format!("{kernels}\nconst HAS_PASSES = {has_passes};");
                self.pipeline(&Shader::new(&self.device, "sprites", &wgsl, &[&layout, &self.sheets_layout]))
            });
            Variant { layout, pipelines }
        })
    }

    fn pipeline(&self, shader: &Shader) -> wgpu::RenderPipeline {
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Sprite>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        shader.render(Drawing {
            fragment: Some("shade"),
            buffers: &[Some(instances)],
            target: Some(wgpu::ColorTargetState { blend, ..self.config.target_format.into() }),
            depth: self.config.depth.clone(),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            multisample: wgpu::MultisampleState { count: self.config.samples, ..Default::default() },
            ..Default::default()
        })
    }

    /// Uploads `book`. With `only`, that one of its passes is shown alone.
    pub fn upload(&self, queue: &wgpu::Queue, book: &Flipbook, only: Option<&Sheet>) -> Sheets {
        let alone = only.map(|sheet| Flipbook {
            color: sheet.clone(),
            gains: None,
            additive: false,
            lit: false,
            passes: Default::default(),
            ..book.clone()
        });
        Sheets::new(&self.device, queue, &self.sheets_layout, alone.as_ref().unwrap_or(book))
    }

    /// Puts `sprites` into `batch`, which allocates only if they outgrow it or the depth texture changes.
    pub fn prepare(&self, queue: &wgpu::Queue, batch: &mut Batch, around: &Surroundings, sprites: &[Sprite]) {
        let bytes: &[u8] = bytemuck::cast_slice(sprites);
        batch.0.take_if(|made| made.instances.size() < bytes.len() as u64 || made.depth.as_ref() != around.depth);
        let made = batch.0.get_or_insert_with(|| {
            let buffer = |size: usize, usage| {
                let (size, usage) = (size as u64, usage | BufferUsages::COPY_DST);
                self.device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some("sprites"),
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            };
            let uniforms = buffer(size_of::<Uniforms>(), BufferUsages::UNIFORM);
            let bindings =
                [uniforms.as_entire_binding()].into_iter().chain(around.depth.map(wgpu::BindingResource::TextureView));
            let group = resources::bind(&self.device, &self.variant(around.depth).layout, bindings);
            let instances = buffer(sprites.len().next_power_of_two() * size_of::<Sprite>(), BufferUsages::VERTEX);
            Buffers { uniforms, instances, depth: around.depth.cloned(), group }
        });
        queue.write_buffer(&made.uniforms, 0, bytemuck::bytes_of(&Uniforms::from(around)));
        queue.write_buffer(&made.instances, 0, bytes);
    }

    /// Draws a `range` of the batch in order, so give them from back to front. It allocates nothing, and sets bind groups 0
    /// and 1, and vertex buffer 0.
    pub fn draw_batch(&self, pass: &mut wgpu::RenderPass, sheets: &Sheets, batch: &Batch, range: Range<usize>) {
        let Some(made) = batch.0.as_ref().filter(|_| !range.is_empty()) else { return };
        pass.set_pipeline(&self.variant(made.depth.as_ref()).pipelines[usize::from(sheets.has_passes)]);
        pass.set_bind_group(0, &made.group, &[]);
        pass.set_bind_group(1, &sheets.group, &[]);
        pass.set_vertex_buffer(0, made.instances.slice((range.start * size_of::<Sprite>()) as u64..));
        pass.draw(0..4, 0..range.len() as u32);
    }

    /// Prepares and draws in one call, for a single picture. It makes a batch each time.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, sheets: &Sheets, view: &View, sprites: &[Sprite]) {
        let (mut batch, ambient) = (Batch::default(), Vec3::splat(1.0 - view.light.w));
        let around = Surroundings { ambient, lamps: &[view.sun()], ..Surroundings::new(view.view, view.projection) };
        self.prepare(&sheets.queue, &mut batch, &around, sprites);
        self.draw_batch(pass, sheets, &batch, 0..sprites.len());
    }
}
