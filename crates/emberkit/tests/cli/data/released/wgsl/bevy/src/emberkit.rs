//! emberkit's flipbook material and dual-quaternion skinning, for Bevy 0.19.

use bevy::image::{ImageAddressMode, ImageLoaderSettings, ImageSampler, ImageSamplerDescriptor};
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

/// Registers both materials.
pub fn plugin(app: &mut App) {
    app.add_plugins((MaterialPlugin::<FlipbookMaterial>::default(), MaterialPlugin::<DualQuaternionMaterial>::default()));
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
    /// From 0 to 1 over the effect. A one-shot stops at 1, and a loop repeats.
    #[uniform(0)]
    pub age: f32,
    #[texture(1)]
    #[sampler(2)]
    pub color: Handle<Image>,
    #[texture(3)]
    #[sampler(4)]
    pub motion: Handle<Image>,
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

/// A quad that shows the flipbook where it lay in a source frame one unit high.
pub fn flipbook_quad() -> Mesh {
    Mesh::from(Rectangle::new(1.0, 1.0)).translated_by(Vec3::new(0.0, 0.0, 0.0))
}

/// The exported flipbook. It lasts 0.1 s.
pub fn flipbook(assets: &AssetServer) -> FlipbookMaterial {
    FlipbookMaterial {
        grid: Vec2::new(2.0, 2.0),
        keys: 4.0,
        intervals: 4.0 - 1.0 + 0.0,
        strength: 0.16335942,
        two_way: 0.0,
        straight: 1.0,
        gain: 1.0,
        age: 0.0,
        color: sheet(assets, "emberkit/puff_color.png", true),
        motion: sheet(assets, "emberkit/puff_motion.png", false),
    }
}
