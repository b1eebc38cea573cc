//! Flipbook sprites that face the camera, drawn as instances into the host's render pass.
//! `examples/sprites.rs` is a whole program.

use emberkit_core::flipbook::{self, Constants, Flipbook, Role, Sheet};
use emberkit_core::{Image, Mat4, Picture, Raster, Size, Vec3, Vec4};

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
struct Uniforms {
    constants: Constants,
    quad: [f32; 4],
    offset: Vec3,
    additive: f32,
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
        let types: [&[_]; 2] = [
            &[resources::UNIFORM],
            &[resources::UNIFORM, resources::SAMPLER, sheet, sheet, sheet, sheet, resources::texture_2d(false, false)],
        ];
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

    /// Uploads `book`. Its emission pass is added to the colour, and its normal pass lights it. With `only`, that one of its
    /// passes is shown alone.
    pub fn upload(&self, queue: &wgpu::Queue, book: &Flipbook, only: Option<&Sheet>) -> Sheets {
        let alone = only.map(|sheet| Flipbook {
            color: sheet.clone(),
            gains: None,
            additive: false,
            passes: Default::default(),
            ..book.clone()
        });
        let book = alone.as_ref().unwrap_or(book);
        let nothing = Sheet::from(Image::from(Picture::filled(Size::new(1, 1), Vec4::ZERO)));
        let [emission, normals] = [Role::Emission, Role::Normal].map(|role| book.pass(role).unwrap_or(&nothing));
        let (offset, additive) = (Vec3::splat(book.color.offset), book.additive.into());
        let uniforms = Uniforms { constants: book.constants(), quad: book.quad().into(), offset, additive };
        // Smaller mips would blur neighbouring cells together.
        let levels = (book.cell_size().shorter() / 8).max(1).ilog2() as usize + 1;
        let [color, emission, normals] = [&book.color, emission, normals].map(|sheet| Texels::of_sheet(sheet, levels));
        // As half floats, since some samplers round interpolated bytes to bytes, which makes vectors coarse.
        let (motion, table) = (Texels::stored(&book.motion.image.to_picture().into()), book.table());
        let table = Texels::exact_vectors(&Raster::new(Size::new(table.len().min(2), table.len().div_ceil(2)), table));
        let views = [color, emission, normals, motion, table].map(|texels| texels.upload(&self.device, queue));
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
