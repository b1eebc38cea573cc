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

use emberkit_core::Size;
use emberkit_core::shadows::{Filter, MAX_MAPS, Map, Params, Plan};

use self::prefilter::{Contents, Prefilter};
use crate::resources;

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

/// The maps and their passes.
#[derive(Debug)]
pub struct Shadows {
    device: wgpu::Device,
    config: Config,
    /// For the pipelines that receive shadows, in fragment or compute shaders.
    pub layout: wgpu::BindGroupLayout,
    /// For the pipelines that cast them.
    pub caster_layout: wgpu::BindGroupLayout,
    comparison: wgpu::Sampler,
    depths: wgpu::TextureView,
    moments: Option<Prefilter>,
    blockers: Option<Prefilter>,
    /// What each map holds, and the version of the casters in it.
    drawn: Vec<Option<(Map, u64)>>,
}

impl Shadows {
    /// Makes the maps, and compiles their passes.
    pub fn new(device: &wgpu::Device, config: &Config) -> Self {
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let types = [resources::UNIFORM, comparison, array_of(wgpu::TextureSampleType::Depth), ARRAY, ARRAY];
        let caster = wgpu::BindGroupLayoutEntry {
            binding: CASTER_BINDING,
            visibility: wgpu::ShaderStages::VERTEX,
            ty: resources::UNIFORM,
            count: None,
        };
        let compare = Some(wgpu::CompareFunction::GreaterEqual);
        Self {
            device: device.clone(),
            config: *config,
            layout: resources::layout(device, wgpu::ShaderStages::FRAGMENT | wgpu::ShaderStages::COMPUTE, &types),
            caster_layout: device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[caster] }),
            comparison: device.create_sampler(&wgpu::SamplerDescriptor {
                compare,
                mipmap_filter: wgpu::MipmapFilterMode::Nearest,
                ..resources::smooth(wgpu::AddressMode::ClampToEdge)
            }),
            depths: array(device, config.side, config.maps as u32, 1, DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT),
            moments: Contents::of(config.filter).map(|contents| Prefilter::new(device, config, contents)),
            blockers: config.hardens.then(|| Prefilter::new(device, config, Contents::BLOCKERS)),
            drawn: vec![None; config.maps],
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
        let filtered =
            [&self.moments, &self.blockers].into_iter().flatten().flat_map(|filter| [&filter.all, &filter.halfway]);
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
        let mut changed = Vec::new();
        for (index, map) in plan.maps.iter().enumerate() {
            let wanted = version.map(|version| (*map, version));
            if std::mem::replace(&mut self.drawn[index], wanted) == wanted && wanted.is_some() {
                continue;
            }
            changed.push(index);
            let dimension = Some(wgpu::TextureViewDimension::D2);
            let layer = wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer: index as u32,
                array_layer_count: Some(1),
                ..Default::default()
            };
            let layer = self.depths.texture().create_view(&layer);
            let matrix = resources::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &[map.matrix]);
            let entries = &[wgpu::BindGroupEntry { binding: CASTER_BINDING, resource: matrix.as_entire_binding() }];
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.caster_layout,
                entries,
            });
            let mut pass =
                resources::begin(encoder, "shadow casters", None, Some(resources::cleared_depth(&layer, 0.0)));
            pass.set_bind_group(self.config.group, &group, &[]);
            draw(&mut pass, map);
        }
        self.filter(encoder, plan, &changed)
    }

    /// The second half of [`Self::encode`]: filters the `changed` maps as they were last drawn.
    pub fn filter(&self, encoder: &mut wgpu::CommandEncoder, plan: &Plan, changed: &[usize]) -> wgpu::BindGroup {
        let (mut lights, mut maps) = ([[0; 4]; MAX_MAPS], [Map::default(); MAX_MAPS]);
        lights
            .iter_mut()
            .zip(&plan.lights)
            .for_each(|(light, maps)| *light = [maps.start as u32, maps.end as u32, 0, 0]);
        maps[..plan.maps.len()].copy_from_slice(&plan.maps);
        let bytes =
            [bytemuck::bytes_of(&plan.forward), bytemuck::bytes_of(&lights), bytemuck::bytes_of(&maps)].concat();
        let uniforms = resources::buffer(&self.device, wgpu::BufferUsages::UNIFORM, &bytes);
        let filters = [&self.moments, &self.blockers];
        filters.into_iter().flatten().for_each(|filter| filter.encode(encoder, &uniforms, &self.depths, changed));
        // The depths stand in for a texture that the shader never reads.
        let [moments, blockers] = filters.map(|filter| filter.as_ref().map_or(&self.depths, |filter| &filter.all));
        let first = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.comparison)];
        let views = [&self.depths, moments, blockers].map(wgpu::BindingResource::TextureView);
        resources::bind(&self.device, &self.layout, first.into_iter().chain(views))
    }
}
