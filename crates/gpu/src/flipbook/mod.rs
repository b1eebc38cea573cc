//! Flipbook sprites that face the camera, drawn as instances into the host's render pass.
//! `examples/sprites.rs` is a whole program.

use emberkit_core::flipbook::{self, Flipbook, Sheet};
use emberkit_core::{Alpha, Image, Mat4, Picture, Size, Vec2, Vec3, Vec4};

use crate::resources::{self, Drawing, Shader};
use crate::texels::Texels;

/// One sprite.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sprite {
    /// Where the middle of the source frame lies.
    pub position: Vec3,
    /// The height of the source frame.
    pub height: f32,
    /// Multiplies the premultiplied result, so a fade scales all four. With an alpha of zero the sprite is additive.
    pub tint: Vec4,
    /// In keys: 2.25 is a quarter of the way from key 2 to key 3. See [`Flipbook::position`].
    pub at: f32,
    /// Anticlockwise, in radians.
    pub rotation: f32,
    /// How much of the motion is used: 1, or 0 for a plain cross-fade.
    pub motion: f32,
    /// Multiplies the emission pass.
    pub emission: f32,
}

impl Sprite {
    /// Upright and untinted.
    pub const fn new(position: Vec3, height: f32, at: f32) -> Self {
        Self { position, height, tint: Vec4::ONE, at, rotation: 0.0, motion: 1.0, emission: 1.0 }
    }
}

/// What all sprites of a draw share.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct View {
    /// From the world to the camera's space, where x is right and y is up.
    pub view: Mat4,
    /// From there to clip space.
    pub projection: Mat4,
    /// For a flipbook with a normal pass: the way to the light in the camera's space, and in w how much the light counts.
    pub light: Vec4,
}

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

/// A flipbook on the GPU.
#[derive(Debug)]
pub struct Sheets(wgpu::BindGroup);

/// As in `pass.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Book {
    layout: [f32; 6],
    is_straight: f32,
    has_normals: f32,
    pivot: Vec2,
    extent: Vec2,
    /// The scale and offset of the colour, the emission and the normals.
    ranges: [Vec2; 4],
}

/// The pass.
#[derive(Debug)]
pub struct Sprites {
    device: wgpu::Device,
    layouts: [wgpu::BindGroupLayout; 2],
    sampler: wgpu::Sampler,
    pipeline: wgpu::RenderPipeline,
}

impl Sprites {
    /// Compiles the pass.
    pub fn new(device: &wgpu::Device, config: &Config) -> Self {
        let sheet = resources::texture_2d(true, false);
        let types: [&[_]; 2] =
            [&[resources::UNIFORM], &[resources::UNIFORM, resources::SAMPLER, sheet, sheet, sheet, sheet]];
        let layouts = types.map(|types| resources::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, types));
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Sprite>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let shader =
            Shader::new(device, "sprites", &(flipbook::kernel().wgsl + include_str!("pass.wgsl")), &layouts.each_ref());
        let pipeline = shader.render(Drawing {
            fragment: Some("shade"),
            buffers: &[Some(instances)],
            target: Some(wgpu::ColorTargetState { blend, ..config.target_format.into() }),
            depth: config.depth.clone(),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            multisample: wgpu::MultisampleState { count: config.samples, ..Default::default() },
            ..Default::default()
        });
        Self {
            device: device.clone(),
            layouts,
            sampler: device.create_sampler(&resources::smooth(wgpu::AddressMode::Repeat)),
            pipeline,
        }
    }

    /// Uploads `book`. A pass whose name speaks of emission or glow is added to the colour, and one of normals in the
    /// camera's space lights it. With `only`, that one of its sheets is shown alone.
    pub fn upload(&self, queue: &wgpu::Queue, book: &Flipbook, only: Option<&Sheet>) -> Sheets {
        let pass = |words: &[&str]| {
            let is_wanted = |name: &str| only.is_none() && words.iter().any(|word| name.to_lowercase().contains(word));
            book.passes.iter().find(|(name, _)| is_wanted(name)).map(|(_, sheet)| sheet)
        };
        let nothing = Sheet::from(Image::from(Picture::filled(Size::new(1, 1), Vec4::ZERO)));
        let (color, normals) = (only.unwrap_or(&book.color), pass(&["normal"]));
        // As half floats, since some samplers round interpolated bytes to bytes, which makes vectors coarse.
        let motion = Sheet::from(Image::from(book.motion.image.to_picture()));
        let sheets =
            [color, pass(&["emissi", "emit", "glow"]).unwrap_or(&nothing), normals.unwrap_or(&nothing), &motion];
        let mut ranges = sheets.map(|sheet| Vec2::new(sheet.scale, sheet.offset));
        // Normals with no negative values were stored from 0 to 1.
        if ranges[2].y >= 0.0 {
            ranges[2] = ranges[2] * 2.0 - Vec2::Y;
        }
        let flipbook::Framing { pivot, extent } = book.framing.unwrap_or_default();
        let cell = color.image.size().as_vec2() / Vec2::new(book.grid.columns as f32, book.grid.rows as f32);
        let uniforms = Book {
            layout: book.layout(),
            is_straight: f32::from(color.image.alpha == Alpha::Straight),
            has_normals: f32::from(normals.is_some()),
            pivot: pivot.into(),
            extent: Vec2::new(cell.x / cell.y, 1.0) * extent[1],
            ranges,
        };
        // Smaller mips would blur neighbouring cells together.
        let levels = (book.cell_size().shorter() / 8).max(1).ilog2() as usize + 1;
        let views = sheets.map(|sheet| Texels::with_mips(&sheet.image, levels).upload(&self.device, queue));
        let uniforms = resources::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &[uniforms]);
        let first = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
        Sheets(resources::bind(
            &self.device,
            &self.layouts[1],
            first.into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView)),
        ))
    }

    /// Draws `sprites` in order, so give them from back to front. It sets bind groups 0 and 1, and vertex buffer 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, sheets: &Sheets, view: &View, sprites: &[Sprite]) {
        if sprites.is_empty() {
            return;
        }
        let view = resources::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &[*view]);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &resources::bind(&self.device, &self.layouts[0], [view.as_entire_binding()]), &[]);
        pass.set_bind_group(1, &sheets.0, &[]);
        pass.set_vertex_buffer(0, resources::buffer(&self.device, wgpu::BufferUsages::VERTEX, sprites).slice(..));
        pass.draw(0..4, 0..sprites.len() as u32);
    }
}
