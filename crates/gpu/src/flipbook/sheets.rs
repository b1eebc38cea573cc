//! A flipbook on the GPU.

use emberkit_core::flipbook::{Constants, Flipbook, Role, Sheet};
use emberkit_core::{Image, Picture, Raster, Size, Vec3, Vec4};

use crate::resources;
use crate::texels::Texels;

/// A flipbook on the GPU.
#[derive(Debug)]
pub struct Sheets {
    pub(super) group: wgpu::BindGroup,
    /// Whether it is lit, or has emission.
    pub(super) has_passes: bool,
    pub(super) queue: wgpu::Queue,
    bytes: usize,
}

/// As in `pass.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniforms {
    constants: Constants,
    offset: Vec4,
}

impl Sheets {
    pub(super) fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let [sheet, table] = [true, false].map(|filterable| resources::texture_2d(filterable, false));
        let types = [resources::UNIFORM, resources::SAMPLER, sheet, sheet, sheet, sheet, table];
        resources::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &types)
    }

    pub(super) fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        book: &Flipbook,
    ) -> Self {
        let nothing = Sheet::from(Image::from(Picture::filled(Size::new(1, 1), Vec4::ZERO)));
        let [emission, lighting] =
            [Role::Emission, book.lighting_role()].map(|role| book.pass(role).unwrap_or(&nothing));
        // Smaller mips would blur neighbouring cells together.
        let levels = (book.cell_size().shorter() / 8).max(1).ilog2() as usize + 1;
        let [color, emission, lighting] =
            [&book.color, emission, lighting].map(|sheet| Texels::for_device(device, sheet, levels));
        // Else as half floats, since software samplers round interpolated bytes to bytes, which makes vectors coarse.
        let motion = Texels::as_baked(device, &book.motion, 1)
            .unwrap_or_else(|| Texels::stored(&book.motion.image.to_picture().into()));
        let table = book.table();
        let table = Texels::exact_vectors(&Raster::new(Size::new(table.len().min(2), table.len().div_ceil(2)), table));
        let textures = [color, emission, lighting, motion, table];
        let views = textures.each_ref().map(|texels| texels.upload(device, queue));
        let uniforms = Uniforms { constants: book.constants(), offset: Vec3::splat(book.color.offset).extend(0.0) };
        let uniforms = resources::buffer(device, wgpu::BufferUsages::UNIFORM, &[uniforms]);
        let sampler = device.create_sampler(&resources::smooth(wgpu::AddressMode::Repeat));
        let first = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&sampler)];
        Self {
            group: resources::bind(
                device,
                layout,
                first.into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView)),
            ),
            has_passes: book.is_lit() || book.pass(Role::Emission).is_some(),
            queue: queue.clone(),
            bytes: textures.iter().map(Texels::bytes).sum(),
        }
    }

    /// What its textures take. Compressed sheets stay so on a device with `TEXTURE_COMPRESSION_BC`.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
