//! Soft shadows for any wgpu renderer. The host draws its casters, and calls one WGSL function where it shades.
//!
//! 1. Put [`Shadows::wgsl`] in front of the host's shader. Casters return `shadow_clip(position)` from their vertex
//!    shader, and receivers multiply their light by `shadow_visibility(light, position)`.
//! 2. Give the casters' pipeline [`Shadows::caster_layout`] and [`Shadows::depth_state`], and the receivers'
//!    [`Shadows::layout`], both at [`Config::group`].
//! 3. Each frame, make a [`Plan`], call [`Shadows::encode`], and bind the group that it returns.
//!
//! The sun's shadows end at [`Params::shadow_distance`], 50 units by default, so set it if a unit is not a metre.
//! Whatever receives shadows must also cast them, or the maps hold no depth to soften an edge against.
//! `examples/shadows.rs` is a whole program.

mod prefilter;

use std::mem::offset_of;
use std::sync::{Mutex, PoisonError};

use emberkit_core::shadows::{Filter, MAX_MAPS, Map, Params, Plan};
use emberkit_core::{Mat4, Size, Vec4};

use self::prefilter::{Contents, Prefilter, tile_rows};
use crate::resources;
use crate::reuse::Upload;

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// As in `lookup.wgsl`.
const CASTER_BINDING: u32 = 5;

const fn array_of(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2Array, multisampled: false }
}

const ARRAY: wgpu::BindingType = array_of(wgpu::TextureSampleType::Float { filterable: false });

fn array_view() -> wgpu::TextureViewDescriptor<'static> {
    wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() }
}

fn array(
    device: &wgpu::Device,
    side: u32,
    layers: u32,
    levels: u32,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let mut descriptor = resources::plain(Size::new(side as usize, side as usize), format, usage);
    (descriptor.size.depth_or_array_layers, descriptor.mip_level_count) = (layers, levels);
    device.create_texture(&descriptor).create_view(&array_view())
}

/// What [`Shadows`] are built for. Every other parameter can change each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The number of the bind group that the host leaves free for shadows.
    pub group: u32,
    maps: usize,
    filter: Filter,
    side: u32,
    levels: u32,
    hardens: bool,
}

impl Config {
    /// For plans that are made with the filter, size and hardening of `params`. A sun takes one of the `maps` for each
    /// cascade, and a spot light one.
    pub fn new(params: &Params, maps: usize, group: u32) -> Self {
        let maps = maps.clamp(1, MAX_MAPS);
        Self {
            group,
            maps,
            filter: params.shadows,
            side: params.side(),
            levels: params.levels(),
            hardens: params.hardens(),
        }
    }

    /// The kernel and the constants that both shaders start with. With no `filter`, the shader is for the blocker map.
    fn shared_wgsl(&self, filter: Option<Filter>, parts: u32) -> String {
        let mut wgsl = emberkit_core::shadows::kernel().wgsl + include_str!("maps.wgsl");
        let names = Filter::ALL.iter().map(Filter::to_string).chain(["blockers".into()]);
        wgsl.extend(names.enumerate().map(|(at, name)| format!("const SHADOW_{} = {at}u;\n", name.to_uppercase())));
        let (filter, Self { side, levels, hardens, group, .. }) =
            (filter.map_or(Filter::ALL.len(), |filter| filter as usize), self);
        wgsl + &format!(
            "const SHADOW_FILTER = {filter}u;\nconst SHADOW_SIDE = {side};\nconst SHADOW_LEVELS = {levels};\nconst SHADOW_PARTS = {parts}u;
const SHADOW_HARDENS = {hardens};\nconst SHADOW_GROUP = {group};\nconst SHADOW_MAX_MAPS = {MAX_MAPS}u;\n"
        )
    }
}

/// A caster's matrix, at the coarsest alignment that a device asks of a uniform.
type CasterMatrix = [Mat4; 4];

/// The one uniform buffer: the prefilter's `Work`, which starts with the `ShadowPlan`, and then each map's matrix.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniforms {
    forward: Vec4,
    lights: [[u32; 4]; MAX_MAPS],
    maps: [Map; MAX_MAPS],
    changed: u32,
    rows: u32,
    padding: [u32; 10],
    casters: [CasterMatrix; MAX_MAPS],
}

const _: () = assert!(offset_of!(Uniforms, casters).is_multiple_of(size_of::<CasterMatrix>()));

/// The maps and their passes.
#[derive(Debug)]
pub struct Shadows {
    config: Config,
    /// For the pipelines that receive shadows, in fragment or compute shaders.
    pub layout: wgpu::BindGroupLayout,
    /// For the pipelines that cast them.
    pub caster_layout: wgpu::BindGroupLayout,
    uniforms: Mutex<Upload>,
    receivers: wgpu::BindGroup,
    depths: wgpu::TextureView,
    /// Each map's layer of the depths, and its casters' bind group.
    targets: Vec<(wgpu::TextureView, wgpu::BindGroup)>,
    /// The moments and the blockers, if they are used.
    prefilters: [Option<Prefilter>; 2],
    /// What each map holds, and the version of the casters in it.
    drawn: Vec<Option<(Map, u64)>>,
}

impl Shadows {
    /// Makes the maps, and compiles their passes.
    pub fn new(device: &wgpu::Device, config: &Config) -> Self {
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let types = [resources::UNIFORM, comparison, array_of(wgpu::TextureSampleType::Depth), ARRAY, ARRAY];
        let layout = resources::layout(device, wgpu::ShaderStages::FRAGMENT | wgpu::ShaderStages::COMPUTE, &types);
        let caster = wgpu::BindGroupLayoutEntry {
            binding: CASTER_BINDING,
            visibility: wgpu::ShaderStages::VERTEX,
            ty: resources::UNIFORM,
            count: None,
        };
        let caster_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[caster] });
        let comparison = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            mipmap_filter: wgpu::MipmapFilterMode::Nearest,
            ..resources::smooth(wgpu::AddressMode::ClampToEdge)
        });
        let mut uniforms = Upload::new(device, wgpu::BufferUsages::UNIFORM);
        let buffer = &uniforms.buffer(size_of::<Uniforms>()).clone();
        let depths = array(device, config.side, config.maps as u32, 1, DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let prefilters = [Contents::of(config.filter), config.hardens.then_some(Contents::BLOCKERS)]
            .map(|contents| Some(Prefilter::new(device, config, contents?, buffer, &depths)));
        // The depths stand in for a texture that the shader never reads.
        let [moments, blockers] =
            prefilters.each_ref().map(|filter| filter.as_ref().map_or(&depths, |filter| &filter.all));
        let first = [buffer.as_entire_binding(), wgpu::BindingResource::Sampler(&comparison)];
        let views = [&depths, moments, blockers].map(wgpu::BindingResource::TextureView);
        let target = |index: usize| {
            let layer = wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: index as u32,
                array_layer_count: Some(1),
                ..Default::default()
            };
            let offset = (offset_of!(Uniforms, casters) + index * size_of::<CasterMatrix>()) as u64;
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: None });
            let entries = &[wgpu::BindGroupEntry { binding: CASTER_BINDING, resource }];
            let group = wgpu::BindGroupDescriptor { label: None, layout: &caster_layout, entries };
            (depths.texture().create_view(&layer), device.create_bind_group(&group))
        };
        Self {
            config: *config,
            receivers: resources::bind(device, &layout, first.into_iter().chain(views)),
            targets: (0..config.maps).map(target).collect(),
            uniforms: Mutex::new(uniforms),
            drawn: vec![None; config.maps],
            layout,
            caster_layout,
            depths,
            prefilters,
        }
    }

    /// What the host's shader starts with. Every name in it starts with `shadow`, in some case.
    pub fn wgsl(&self) -> String {
        let parts = Contents::of(self.config.filter).map_or(1, |contents| contents.parts);
        self.config.shared_wgsl(Some(self.config.filter), parts) + include_str!("lookup.wgsl")
    }

    /// For the casters' pipelines, which have no colour target. It needs no bias, and should cull nothing.
    pub fn depth_state() -> wgpu::DepthStencilState {
        resources::depth_test(DEPTH, wgpu::CompareFunction::Greater, true)
    }

    /// The bytes that its textures take.
    pub fn memory(&self) -> u64 {
        let filtered = self.prefilters.iter().flatten().map(|filter| &filter.all);
        let bytes = |texture: &wgpu::Texture| {
            let level = |level| {
                texture
                    .format()
                    .theoretical_memory_footprint(texture.size().mip_level_size(level, wgpu::TextureDimension::D2))
            };
            (0..texture.mip_level_count()).map(level).sum::<u64>()
        };
        filtered.chain([&self.depths]).map(|view| bytes(view.texture())).sum()
    }

    /// Records drawing and filtering the maps of `plan`, and returns the bind group for [`Self::layout`].
    ///
    /// `draw` draws the casters into a pass whose shadow group is set; it gets the map, for culling. With a `version`, a
    /// map is kept for as long as it stays in place and the version, which stands for the casters, stays the same.
    ///
    /// # Panics
    /// If the plan has more maps than the [`Config`], or was made with another filter, size or hardening.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        version: Option<u64>,
        mut draw: impl FnMut(&mut wgpu::RenderPass, &Map),
    ) -> wgpu::BindGroup {
        assert!(
            plan.maps.len() <= self.drawn.len(),
            "the plan has {} maps, but the config has room for {}",
            plan.maps.len(),
            self.drawn.len()
        );
        let planned = Config::new(&plan.params, self.config.maps, self.config.group);
        assert!(planned == self.config, "the plan needs new `Shadows` for {planned:?}, not {:?}", self.config);
        let is_changed = |&index: &usize| {
            let wanted = version.map(|version| (plan.maps[index], version));
            std::mem::replace(&mut self.drawn[index], wanted) != wanted || wanted.is_none()
        };
        let changed: Vec<usize> = (0..plan.maps.len()).filter(is_changed).collect();
        self.update(encoder, plan, &changed, |encoder| {
            for &index in &changed {
                let (layer, group) = &self.targets[index];
                let mut pass =
                    resources::begin(encoder, "shadow casters", None, Some(resources::cleared_depth(layer, 0.0)));
                pass.set_bind_group(self.config.group, group, &[]);
                draw(&mut pass, &plan.maps[index]);
            }
        })
    }

    /// The second half of [`Self::encode`]: filters the `changed` maps as they were last drawn.
    pub fn filter(&self, encoder: &mut wgpu::CommandEncoder, plan: &Plan, changed: &[usize]) -> wgpu::BindGroup {
        self.update(encoder, plan, changed, |_| ())
    }

    fn update(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &Plan,
        changed: &[usize],
        cast: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> wgpu::BindGroup {
        let maps = std::array::from_fn(|at| plan.maps.get(at).copied().unwrap_or_default());
        let uniforms = Uniforms {
            forward: plan.forward,
            lights: std::array::from_fn(|at| {
                plan.lights.get(at).map_or([0; 4], |maps| [maps.start as u32, maps.end as u32, 0, 0])
            }),
            maps,
            changed: changed.iter().fold(0, |mask, map| mask | 1 << map),
            rows: tile_rows(&plan.maps),
            padding: [0; _],
            casters: maps.map(|map| [map.matrix; _]),
        };
        self.uniforms.lock().unwrap_or_else(PoisonError::into_inner).write(encoder, &[uniforms]);
        cast(encoder);
        for filter in self.prefilters.iter().flatten().filter(|_| !changed.is_empty()) {
            let descriptor = wgpu::ComputePassDescriptor { label: Some("shadow prefilter"), timestamp_writes: None };
            filter.record(&mut encoder.begin_compute_pass(&descriptor), uniforms.rows);
        }
        self.receivers.clone()
    }
}
