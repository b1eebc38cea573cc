//! Materials on the GPU.

use emberkit_core::model::{Appearance, Coverage, Material, Wrap};
use emberkit_core::{Image, Picture, Size, Vec4};
use emberkit_gpu::resources;
use emberkit_gpu::texels::Texels;
use rayon::prelude::*;
use wgpu::BindingResource;

use crate::Gpu;

/// As in `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniforms {
    color: Vec4,
    emission_and_cutoff: Vec4,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    /// Whether it blends, is double-sided, and is unlit.
    switches: Vec4,
    /// Each texture's two rows of its UV transform. The first ends in its UV set, and the second in whether it is there.
    uvs: [[Vec4; 2]; 5],
}

pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let slots = [[resources::texture_2d(true, false), resources::SAMPLER]; 5];
    resources::layout(device, wgpu::ShaderStages::FRAGMENT, &[&[resources::UNIFORM], slots.as_flattened()].concat())
}

/// One bind group for each material.
pub fn upload(gpu: &Gpu, layout: &wgpu::BindGroupLayout, appearance: &Appearance) -> Vec<wgpu::BindGroup> {
    let white = Image::from(Picture::filled(Size::new(1, 1), Vec4::ONE));
    let texels: Vec<Texels> =
        appearance.images.par_iter().chain([&white]).map(|image| Texels::with_mips(image, usize::MAX)).collect();
    let views: Vec<_> = texels.iter().map(|texels| texels.upload(&gpu.device, &gpu.queue)).collect();
    // Devices allow only a few thousand samplers.
    let mut samplers = std::collections::HashMap::new();
    let bind = |material: &Material| {
        let slots = material.textures.map(|slot| {
            let (image, wrap, is_pixelated) = slot
                .map_or((views.len() - 1, [Wrap::Repeat; 2], false), |slot| (slot.image, slot.wrap, slot.is_pixelated));
            let address = wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            });
            let sampler = samplers.entry((address, is_pixelated)).or_insert_with(|| {
                let mag_filter = if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
                // Mesa's software driver is many times slower with it.
                let anisotropy_clamp = if is_pixelated || gpu.is_software() { 1 } else { 8 };
                gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                    address_mode_v: address[1],
                    mag_filter,
                    anisotropy_clamp,
                    ..resources::smooth(address[0])
                })
            });
            (&views[image], sampler.clone())
        });
        let uniforms = resources::buffer(&gpu.device, wgpu::BufferUsages::UNIFORM, &[uniforms(material)]);
        let slots = slots
            .iter()
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        resources::bind(&gpu.device, layout, [uniforms.as_entire_binding()].into_iter().chain(slots))
    };
    appearance.materials.iter().map(bind).collect()
}

fn uniforms(material: &Material) -> Uniforms {
    let Material { color, metallic, roughness, normal_scale, occlusion_strength, .. } = *material;
    let cutoff = if let Coverage::Mask(cutoff) = material.coverage { cutoff } else { -1.0 };
    let uvs = material.textures.map(|slot| {
        slot.map_or([Vec4::ZERO; 2], |slot| {
            let rows = glam::Mat3::from(slot.transform);
            [rows.row(0).extend(f32::from(slot.uses_second_uvs)), rows.row(1).extend(1.0)]
        })
    });
    let switches = [material.coverage == Coverage::Blend, material.is_double_sided, material.is_unlit, false]
        .map(f32::from)
        .into();
    Uniforms {
        color,
        emission_and_cutoff: material.emission.extend(cutoff),
        metallic,
        roughness,
        normal_scale,
        occlusion_strength,
        switches,
        uvs,
    }
}
