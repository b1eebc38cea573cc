//! emberkit's flipbook material and dual-quaternion skinning, for Bevy 0.19.

#![allow(dead_code, unused_imports, reason = "a game need not use all of it")]

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
{% for (identifier, name) in modules %}
#[path = "emberkit/{{ name }}.rs"]
pub mod {{ identifier }};
{%- endfor %}
{%- if let Some(first) = first %}

/// The first flipbook that was exported.
pub use self::{{ first }}::{flipbook, flipbook_quad};
{%- endif %}

/// Registers both materials.
pub fn plugin(app: &mut App) {
    app.add_plugins((MaterialPlugin::<FlipbookMaterial>::default(), MaterialPlugin::<DualQuaternionMaterial>::default()));
}

/// Plays a flipbook on any mesh with UVs.
#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
pub struct FlipbookMaterial {
    #[uniform(0)]
    pub grid: Vec2,
    #[uniform(0)]
    pub keys: f32,
    #[uniform(0)]
    pub intervals: f32,
    #[uniform(0)]
    pub strength: f32,
    #[uniform(0)]
    pub two_way: f32,
    #[uniform(0)]
    pub straight: f32,
    #[uniform(0)]
    pub gain: f32,
    #[uniform(0)]
    pub insets: Vec4,
    /// 1 to add its light and hide nothing, and else 0.
    #[uniform(0)]
    pub additive: f32,
    /// From 0 to 1 over the effect. A one-shot stops at 1, and a loop repeats.
    #[uniform(0)]
    pub age: f32,
    #[texture(1)]
    #[sampler(2)]
    pub color: Handle<Image>,
    #[texture(3)]
    #[sampler(4)]
    pub motion: Handle<Image>,
    /// Each key's time, gain and box, in format 2.
    #[texture(5, sample_type = "float", filterable = false)]
    pub table: Option<Handle<Image>>,
}

impl Material for FlipbookMaterial {
    fn fragment_shader() -> ShaderRef {
        "emberkit/flipbook.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// The whole quad would cast one.
    fn enable_shadows() -> bool {
        false
    }
}

/// Loads a sheet. Only colour is sRGB.
pub fn sheet(assets: &AssetServer, path: &'static str, is_srgb: bool) -> Handle<Image> {
    let settings = move |settings: &mut ImageLoaderSettings| {
        let repeat = ImageAddressMode::Repeat;
        settings.is_srgb = is_srgb;
        settings.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor { address_mode_u: repeat, address_mode_v: repeat, ..ImageSamplerDescriptor::linear() });
    };
    assets.load_builder().with_settings(settings).load(path)
}

fn table(assets: &AssetServer, rows: &[[f32; 4]]) -> Handle<Image> {
    let size = Extent3d { width: rows.len().min(2) as u32, height: rows.len().div_ceil(2) as u32, depth_or_array_layers: 1 };
    let bytes = rows.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
    assets.add(Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba32Float, RenderAssetUsages::RENDER_WORLD))
}

/// Takes the place of a skinned mesh's `StandardMaterial`, which becomes its `base`.
pub type DualQuaternionMaterial = ExtendedMaterial<StandardMaterial, DualQuaternion>;

/// See [`DualQuaternionMaterial`].
#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
pub struct DualQuaternion {}

impl MaterialExtension for DualQuaternion {
    fn vertex_shader() -> ShaderRef {
        "emberkit/skinning.wgsl".into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn deferred_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}
