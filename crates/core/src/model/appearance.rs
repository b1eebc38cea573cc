//! What a renderer needs besides a model's shape: materials, cameras and lights, as glTF defines them.

use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::Image;

/// The look of a [`Model`](super::Model). Every index in it is in range.
#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// For each primitive of each mesh.
    pub surfaces: Vec<Vec<Surface>>,
    /// All materials. The last is the default one.
    pub materials: Vec<Material>,
    /// The pictures that materials use.
    pub images: Vec<Image>,
    /// Each camera that the scene shows, with its node.
    pub cameras: Vec<(usize, Lens)>,
    /// Each light that the scene shows, with its node.
    pub lamps: Vec<(usize, Lamp)>,
}

/// What a primitive adds to its shape.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// Its material.
    pub material: usize,
    /// Each vertex's colour in linear light, or none.
    pub colors: Vec<Vec4>,
    /// The second UV set, or none.
    pub second_uvs: Vec<Vec2>,
}

/// What a material's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// Nothing.
    Opaque,
    /// The surface is missing where alpha is below this.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

/// A metallic-roughness material. Its textures multiply its factors.
#[derive(Clone, Debug)]
pub struct Material {
    /// The base colour in linear light, and alpha.
    pub color: Vec4,
    /// The light that it gives off.
    pub emission: Vec3,
    /// From 0 for a dielectric to 1 for a metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for matte.
    pub roughness: f32,
    /// Multiplies the normal map's slopes.
    pub normal_scale: f32,
    /// How much the occlusion map counts.
    pub occlusion_strength: f32,
    /// What its alpha does.
    pub coverage: Coverage,
    /// Whether its back is drawn.
    pub is_double_sided: bool,
    /// Whether it shows its base colour whatever the light.
    pub is_unlit: bool,
    /// Colour, emission, metallic-roughness, normal and occlusion.
    pub textures: [Option<TextureUse>; 5],
}

impl Default for Material {
    /// Matte and white. glTF's default is rough metal, which shows a bare mesh poorly.
    fn default() -> Self {
        Self {
            color: Vec4::new(0.8, 0.8, 0.8, 1.0),
            emission: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.6,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            coverage: Coverage::Opaque,
            is_double_sided: false,
            is_unlit: false,
            textures: [None; 5],
        }
    }
}

/// How a material reads a picture.
#[derive(Clone, Copy, Debug)]
pub struct TextureUse {
    /// Which picture.
    pub image: usize,
    /// Whether it follows the second UV set.
    pub uses_second_uvs: bool,
    /// Applied to the UVs.
    pub transform: Affine2,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether magnified texels stay square.
    pub is_pixelated: bool,
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its reflection.
    Mirror,
    /// Its outermost texels.
    Clamp,
}

/// A camera, which looks along its node's -z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The vertical field of view in radians or, if it is orthographic, the view's height.
    pub height: f32,
    /// Whether it has no perspective.
    pub is_orthographic: bool,
    /// Width over height, if it says.
    pub aspect: Option<f32>,
}

/// A light, which shines along its node's -z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Its shape.
    pub kind: LampKind,
    /// Linear light: what falls on a surface that faces it, at one metre unless it is a sun.
    pub light: Vec3,
    /// Where its light ends, if anywhere.
    pub range: Option<f32>,
}

/// The shape of a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LampKind {
    /// Parallel light.
    Sun,
    /// A cone that fades between these angles from its middle, in radians.
    Spot([f32; 2]),
    /// Light in all directions.
    Point,
}
