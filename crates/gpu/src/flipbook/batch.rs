//! What changes from frame to frame: the sprites, and the scene around them.

use std::f32::consts::TAU;

use emberkit_core::flipbook::{NEAR_FADE, SOFTNESS};
use emberkit_core::model::{Lamp, LampKind};
use emberkit_core::{DepthScale, Mat4, Vec3, Vec4};

use crate::lamps::{self, MAX_LAMPS, PlacedLamp};

/// One sprite.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sprite {
    /// Where its pivot lies.
    pub position: Vec3,
    /// The height of the source frame.
    pub height: f32,
    /// Multiplies the premultiplied result, so a fade scales all four. With an alpha of zero the sprite is additive.
    pub tint: Vec4,
    /// In keys: 2.25 is a quarter of the way from key 2 to key 3. See [`emberkit_core::flipbook::Flipbook::position`].
    pub at: f32,
    /// Anticlockwise, in radians.
    pub rotation: f32,
    /// How much of the motion is used: 1, or 0 for a plain cross-fade.
    pub motion: f32,
    /// Multiplies the emission.
    pub emission: f32,
    /// 1 to turn only about the world's y, or 0 to face the camera.
    pub upright: f32,
    /// 1 for a pivot at the effect's base, or 0 for one in the middle of the source frame.
    pub at_base: f32,
    /// How far in front of the scene it starts to fade, in heights of its quad.
    pub softness: f32,
    /// How near the camera it starts to fade, in the same unit.
    pub near_fade: f32,
}

impl Sprite {
    /// Facing the camera, about its middle, and untinted.
    pub const fn new(position: Vec3, height: f32, at: f32) -> Self {
        let (softness, near_fade) = (SOFTNESS, NEAR_FADE);
        Self {
            position,
            height,
            tint: Vec4::ONE,
            at,
            rotation: 0.0,
            motion: 1.0,
            emission: 1.0,
            upright: 0.0,
            at_base: 0.0,
            softness,
            near_fade,
        }
    }
}

/// The scene that sprites are drawn into.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    /// From the world to the camera's space, where x is right and y is up.
    pub view: Mat4,
    /// From there to clip space.
    pub projection: Mat4,
    /// The light from all around.
    pub ambient: Vec3,
    /// The suns, spots and point lights.
    pub lamps: &'a [PlacedLamp],
    /// The fog's colour, and in w how much of it there is in one unit of distance.
    pub fog: Vec4,
    /// The depth of what is solid, with any number of samples, for soft intersections. If it is the pass's own depth
    /// buffer, attach it as read-only.
    pub depth: Option<&'a wgpu::TextureView>,
}

impl Surroundings<'_> {
    /// In even white light, with no fog and no depth.
    pub const fn new(view: Mat4, projection: Mat4) -> Self {
        Self { view, projection, ambient: Vec3::ONE, lamps: &[], fog: Vec4::ZERO, depth: None }
    }
}

/// A camera and one light, for [`Sprites::draw`](super::Sprites::draw).
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// See [`Surroundings::view`].
    pub view: Mat4,
    /// See [`Surroundings::projection`].
    pub projection: Mat4,
    /// For a flipbook that is lit: the way to the light in the camera's space, and in w its share of all light.
    pub light: Vec4,
}

impl View {
    pub(super) fn sun(&self) -> PlacedLamp {
        let lamp = Lamp { kind: LampKind::Sun, light: Vec3::splat(TAU * self.light.w), range: None };
        PlacedLamp {
            lamp,
            position: Vec3::ZERO,
            direction: self.view.inverse().transform_vector3(-self.light.truncate()),
        }
    }
}

/// As in `pass.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Uniforms {
    view: Mat4,
    projection: Mat4,
    depth_fraction: Vec4,
    fog: Vec4,
    ambient: Vec3,
    lamp_count: u32,
    lamps: [[Vec4; 3]; MAX_LAMPS],
}

impl From<&Surroundings<'_>> for Uniforms {
    fn from(&Surroundings { view, projection, ambient, lamps, fog, .. }: &Surroundings) -> Self {
        let (depth_fraction, lamp_count) =
            (DepthScale::of_projection(projection).fraction, lamps.len().min(MAX_LAMPS) as u32);
        Self { view, projection, depth_fraction, fog, ambient, lamp_count, lamps: lamps::packed(lamps, view) }
    }
}

/// Sprites that are ready to be drawn. Keep it from frame to frame; two views in one submit need one each.
#[derive(Debug, Default)]
pub struct Batch(pub(super) Option<Buffers>);

#[derive(Debug)]
pub(super) struct Buffers {
    pub uniforms: wgpu::Buffer,
    pub instances: wgpu::Buffer,
    pub depth: Option<wgpu::TextureView>,
    pub group: wgpu::BindGroup,
}
