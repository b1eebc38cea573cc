//! Blurred and mipped functions of a depth map.

use emberkit_core::shadows::Filter;
use wgpu::TextureFormat as Format;

use super::{ARRAY, Config, array, array_view};
use crate::resources::{self, Shader};
use crate::screen::storage_name;

/// What a [`Prefilter`] stores.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    /// The name of its constant in the shaders.
    pub name: Option<Filter>,
    pub format: Format,
    /// Layers for each map.
    pub parts: u32,
}

impl Contents {
    /// The nearest caster under the kernel, for penumbrae that harden at contact.
    pub const BLOCKERS: Self = Self { name: None, format: Format::R32Float, parts: 1 };

    /// The moments of `filter`, if it has any.
    pub fn of(filter: Filter) -> Option<Self> {
        let (format, parts) = match filter {
            Filter::Hard | Filter::Pcf => return None,
            Filter::Vsm | Filter::Esm => (Format::Rg32Float, 1),
            Filter::Evsm | Filter::Msm => (Format::Rgba32Float, 1),
            Filter::Fourier => (Format::Rgba16Float, 8),
        };
        Some(Self { name: Some(filter), format, parts })
    }
}

#[derive(Debug)]
pub struct Prefilter {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    /// Across, down and halve.
    pipelines: [wgpu::ComputePipeline; 3],
    /// The maps, blurred across.
    pub halfway: wgpu::TextureView,
    pub all: wgpu::TextureView,
    levels: Vec<wgpu::TextureView>,
}

impl Prefilter {
    pub fn new(device: &wgpu::Device, config: &Config, contents: Contents) -> Self {
        let Contents { format, parts, .. } = contents;
        let result = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension: wgpu::TextureViewDimension::D2Array,
        };
        let layout = resources::layout(
            device,
            wgpu::ShaderStages::COMPUTE,
            &[resources::UNIFORM, resources::UNIFORM, ARRAY, result],
        );
        let result =
            format!("@group(0) @binding(3) var result: texture_storage_2d_array<{}, write>;", storage_name(format));
        let wgsl = config.shared_wgsl(contents.name, parts) + include_str!("prefilter.wgsl") + &result;
        let shader = Shader::new(device, "shadow prefilter", &wgsl, &[&layout]);
        let (side, usage) = (config.side, wgpu::TextureUsages::STORAGE_BINDING);
        let all = array(device, side, config.maps as u32 * parts, config.levels, format, usage);
        let level = |base_mip_level| {
            all.texture().create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..array_view()
            })
        };
        Self {
            device: device.clone(),
            pipelines: ["across", "down", "halve"].map(|entry| shader.compute(entry)),
            layout,
            halfway: array(device, side, config.maps as u32 * parts, 1, format, usage),
            levels: (0..config.levels).map(level).collect(),
            all,
        }
    }

    /// Records filtering the `changed` maps of `depths`.
    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &wgpu::Buffer,
        depths: &wgpu::TextureView,
        changed: &[usize],
    ) {
        if changed.is_empty() {
            return;
        }
        let mask = changed.iter().fold(0_u32, |mask, map| mask | 1 << map);
        let mask = resources::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &[mask; 4]);
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("shadow prefilter"),
            timestamp_writes: None,
        });
        // Each dispatch takes all the maps, since the wait between two costs as much as a map does.
        let mut dispatch = |pipeline: usize, views: [&wgpu::TextureView; 2], [x, y]: [u32; 2]| {
            let bindings = [plan, &mask]
                .map(wgpu::Buffer::as_entire_binding)
                .into_iter()
                .chain(views.map(wgpu::BindingResource::TextureView));
            pass.set_pipeline(&self.pipelines[pipeline]);
            pass.set_bind_group(0, &resources::bind(&self.device, &self.layout, bindings), &[]);
            pass.dispatch_workgroups(x, y, self.all.texture().depth_or_array_layers());
        };
        let side = self.all.texture().width();
        dispatch(0, [depths, &self.halfway], [side / 16, side / 32]);
        dispatch(1, [&self.halfway, &self.levels[0]], [side / 16, side / 32]);
        for (level, pair) in (1..).zip(self.levels.windows(2)) {
            dispatch(2, [&pair[0], &pair[1]], [(side >> level).div_ceil(8_u32); 2]);
        }
    }
}
