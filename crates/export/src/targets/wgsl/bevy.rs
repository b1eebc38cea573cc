//! emberkit's flipbook material and skinning, for Bevy 0.20.

#![allow(dead_code, unused_imports, reason = "a game need not use all of it")]

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{MeshTag, MeshVertexAttribute, MeshVertexBufferLayoutRef};
use bevy::pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Extent3d, RenderPipelineDescriptor, SpecializedMeshPipelineError, TextureDimension, TextureFormat, VertexFormat,
};
use bevy::shader::ShaderRef;
{% for (identifier, name) in modules %}
#[path = "emberkit/{{ name }}.rs"]
pub mod {{ identifier }};
{%- endfor %}
{%- if let Some(first) = first %}

/// The first flipbook that was exported.
pub use self::{{ first }}::{flipbook, flipbook_quad};
{%- endif %}

/// Registers the materials, and plays each [`Playing`].
pub fn plugin(app: &mut App) {
    app.add_plugins((MaterialPlugin::<FlipbookMaterial>::default(), MaterialPlugin::<DualQuaternionMaterial>::default()));
    app.add_plugins(MaterialPlugin::<SkinningMaterial>::default()).add_systems(Update, play);
}

/// An effect that plays by itself. A one-shot is despawned when it ends, and a loop starts anywhere.
#[derive(Component, Clone)]
#[require(MeshTag, NoFrustumCulling)]
pub struct Playing {
    pub seconds: f32,
    pub looping: bool,
    /// 0.1 is ten times slower.
    pub speed: f32,
    /// From 0 to 1 over the effect, once it has started.
    pub age: Option<f32>,
}

fn play(mut commands: Commands, time: Res<Time>, mut effects: Query<(Entity, &mut Playing, &mut MeshTag)>) {
    for (entity, mut playing, mut tag) in &mut effects {
        let anywhere = (entity.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 24) as f32;
        let step = time.delta_secs() * playing.speed / playing.seconds;
        let age = playing.age.map_or(if playing.looping { anywhere } else { 0.0 }, |age| age + step);
        let age = if playing.looping { age.rem_euclid(1.0) } else { age };
        (playing.age, tag.value) = (Some(age), age.to_bits());
        if age > 1.0 {
            commands.entity(entity).despawn();
        }
    }
}

/// Plays a flipbook on any mesh with UVs.
#[derive(Asset, AsBindGroup, Clone, TypePath)]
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
    #[uniform(0)]
    pub ranges: Vec4,
    #[uniform(0)]
    pub quad: Vec4,
    /// 1 to add its light and hide nothing, and else 0.
    #[uniform(0)]
    pub additive: f32,
    #[uniform(0)]
    pub six_way: f32,
    /// 1 to take the scene's light, and else 0.
    #[uniform(0)]
    pub lit: f32,
    #[uniform(0)]
    pub base: f32,
    /// Multiplies its colour. Alpha fades it.
    #[uniform(0)]
    pub tint: LinearRgba,
    /// From 0 to 1 over the effect. A one-shot stops at 1, and a loop repeats.
    #[uniform(0)]
    pub age: f32,
    /// Multiplies its own light.
    #[uniform(0)]
    pub emission: f32,
    /// How far in front of a surface it starts to fade, in heights of its quad. The camera needs a `DepthPrepass`.
    #[uniform(0)]
    pub softness: f32,
    /// How near the camera it starts to fade, in the same unit.
    #[uniform(0)]
    pub near_fade: f32,
    /// 1 for a quad that faces the camera and follows the effect's box, or 0 for the mesh as it is.
    #[uniform(0)]
    pub billboard: f32,
    /// 1 for a billboard that turns only about the vertical.
    #[uniform(0)]
    pub upright: f32,
    /// 1 for a billboard that stands on its origin, or 0 to have the source frame's middle there.
    #[uniform(0)]
    pub pivot_at_base: f32,
    #[texture(1)]
    #[sampler(2)]
    pub color: Handle<Image>,
    #[texture(3)]
    #[sampler(4)]
    pub motion: Handle<Image>,
    /// Each key's time, gain and box, in format 2.
    #[texture(5, sample_type = "float", filterable = false)]
    pub table: Option<Handle<Image>>,
    #[texture(6)]
    pub lighting: Option<Handle<Image>>,
    #[texture(7)]
    pub glow: Option<Handle<Image>>,
}

impl Default for FlipbookMaterial {
    fn default() -> Self {
        let [keys, intervals, strength, two_way, straight, additive, six_way, lit, base, age, billboard, upright] = [0.0; 12];
        let ([insets, ranges, quad], [color, motion], [table, lighting, glow]) = default();
        let (grid, tint, [gain, emission, pivot_at_base]) = (Vec2::ONE, LinearRgba::WHITE, [1.0; 3]);
        let (softness, near_fade) = ({{ softness }}, {{ near_fade }});
        Self {
            grid, keys, intervals, strength, two_way, straight, gain, insets, ranges, quad, additive, six_way, lit, base, tint, age,
            emission, softness, near_fade, billboard, upright, pivot_at_base, color, motion, table, lighting, glow,
        }
    }
}

impl Material for FlipbookMaterial {
    fn vertex_shader() -> ShaderRef {
        "emberkit/flipbook.wesl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// The whole quad would cast one.
    fn enable_shadows() -> bool {
        false
    }
}

/// Loads a sheet. Only light is sRGB.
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

/// Lets Bevy load centers of rotation: `GltfPlugin::default().add_custom_vertex_attribute("COR", emberkit::CENTERS)`.
pub const CENTERS: MeshVertexAttribute = MeshVertexAttribute::new("Centers", 0x656d_6265_726b_6974, VertexFormat::Float32x3);

/// Takes the place of a skinned mesh's `StandardMaterial`, which becomes its `base`. A mesh with no [`CENTERS`] gets dual
/// quaternions.
pub type SkinningMaterial = ExtendedMaterial<StandardMaterial, Skinning>;
/// The same, with dual quaternions for every mesh.
pub type DualQuaternionMaterial = ExtendedMaterial<StandardMaterial, DualQuaternion>;
pub type DualQuaternion = Skinning<false>;

/// See [`SkinningMaterial`].
#[derive(Asset, AsBindGroup, Clone, Default, TypePath)]
pub struct Skinning<const USES_CENTERS: bool = true> {}

impl<const USES_CENTERS: bool> MaterialExtension for Skinning<USES_CENTERS> {
    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if USES_CENTERS && layout.0.contains(CENTERS) {
            descriptor.vertex.buffers[0].attributes.extend(layout.0.get_layout(&[CENTERS.at_shader_location(15)])?.attributes);
            descriptor.vertex.shader_defs.push("CENTERS".into());
        }
        Ok(())
    }

    fn vertex_shader() -> ShaderRef {
        "emberkit/skinning.wesl".into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn deferred_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }
}
