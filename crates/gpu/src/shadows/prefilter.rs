//! Blurred and mipped functions of a depth map.

use emberkit_core::shadows::{Filter, Map};
use wgpu::TextureFormat as Format;

use super::{ARRAY, Config, array, array_view};
use crate::resources::{self, Shader};
use crate::screen::storage_name;

/// A workgroup's texels. They fill the least workgroup memory that a device with compute shaders has.
const TILE_WIDTH: u32 = 16;
const TILE_HEIGHT: u32 = 62;

/// How many of a tile's rows are left once the widest blur of `maps` has those that it reaches into.
pub fn tile_rows(maps: &[Map]) -> u32 {
    let reach = maps.iter().map(Map::reach).max().unwrap_or(0);
    TILE_HEIGHT.saturating_sub(2 * reach).max(8) / 4 * 4
}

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
    blur: wgpu::ComputePipeline,
    halve: wgpu::ComputePipeline,
    /// For the first two levels, and then for each of the others.
    groups: Vec<wgpu::BindGroup>,
    pub all: wgpu::TextureView,
}

impl Prefilter {
    /// `work` will hold the shader's `Work`.
    pub fn new(
        device: &wgpu::Device,
        config: &Config,
        contents: Contents,
        work: &wgpu::Buffer,
        depths: &wgpu::TextureView,
    ) -> Self {
        let Contents { format, parts, .. } = contents;
        let result = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format,
            view_dimension: wgpu::TextureViewDimension::D2Array,
        };
        let types = [resources::UNIFORM, ARRAY, result, result];
        let layouts =
            [&types[..], &types[..3]].map(|types| resources::layout(device, wgpu::ShaderStages::COMPUTE, types));
        let texture = format!("texture_storage_2d_array<{}, write>", storage_name(format));
        let wgsl = config.shared_wgsl(contents.name, parts)
            + include_str!("prefilter.wgsl")
            + &format!(
                "@group(0) @binding(2) var result: {texture};\n@group(0) @binding(3) var halved: {texture};
                const TILE_WIDTH = {TILE_WIDTH};\nconst TILE_HEIGHT = {TILE_HEIGHT};"
            );
        let pipeline = |layout, entry| Shader::new(device, "shadow prefilter", &wgsl, &[layout]).compute(entry);
        let (side, usage) = (config.side, wgpu::TextureUsages::STORAGE_BINDING);
        let all = array(device, side, config.maps as u32 * parts, config.levels, format, usage);
        let level = |base_mip_level| {
            all.texture().create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..array_view()
            })
        };
        let bind = |layout, views: &[wgpu::TextureView]| {
            let views = views.iter().map(wgpu::BindingResource::TextureView);
            resources::bind(device, layout, [work.as_entire_binding()].into_iter().chain(views))
        };
        let later = (2..config.levels).map(|at| bind(&layouts[1], &[level(at - 1), level(at)]));
        Self {
            blur: pipeline(&layouts[0], "blur_tile"),
            halve: pipeline(&layouts[1], "halve"),
            groups: [bind(&layouts[0], &[depths.clone(), level(0), level(1)])].into_iter().chain(later).collect(),
            all,
        }
    }

    /// Records filtering the maps that are due, with `rows` from [`tile_rows`].
    pub fn record(&self, pass: &mut wgpu::ComputePass, rows: u32) {
        // Each dispatch takes all the maps, since the wait between two costs as much as a map does.
        let (side, layers) = (self.all.texture().width(), self.all.texture().depth_or_array_layers());
        pass.set_pipeline(&self.blur);
        pass.set_bind_group(0, &self.groups[0], &[]);
        pass.dispatch_workgroups(side / TILE_WIDTH, side.div_ceil(rows), layers);
        pass.set_pipeline(&self.halve);
        for (level, group) in (2..).zip(&self.groups[1..]) {
            let across = (side >> level).div_ceil(8_u32);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(across, across, layers);
        }
    }
}
