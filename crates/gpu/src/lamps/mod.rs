//! Lights, as the shaders take them.

use emberkit_core::model::{Lamp, LampKind};
use emberkit_core::{Mat4, Vec3, Vec4};

/// `Lamp`, `lamp_reach` and `fog_at`.
pub const WGSL: &str = include_str!("kernel.wgsl");

/// The most lamps that light one frame. Further ones are left out.
pub const MAX_LAMPS: usize = 32;

/// A light, where it is. One of π makes a white surface that faces it white: anywhere for a sun, and else one unit away.
#[derive(Clone, Copy, Debug)]
pub struct PlacedLamp {
    /// What it is.
    pub lamp: Lamp,
    /// Where it is.
    pub position: Vec3,
    /// The way that it shines.
    pub direction: Vec3,
}

/// `lamps` as an array of the shader's `Lamp`, moved into another `space`.
pub fn packed(lamps: &[PlacedLamp], space: Mat4) -> [[Vec4; 3]; MAX_LAMPS] {
    let pack = |&PlacedLamp { lamp, position, direction }: &PlacedLamp| {
        let [inner, outer] = if let LampKind::Spot(cone) = lamp.kind { cone.map(f32::cos) } else { [-1.0, -2.0] };
        let scale = (inner - outer).max(1e-3).recip();
        let inverse_range = if lamp.kind == LampKind::Sun { -1.0 } else { lamp.range.map_or(0.0, f32::recip) };
        let (position, direction) = (space.transform_point3(position), space.transform_vector3(direction));
        [position.extend(inverse_range), direction.extend(scale), lamp.light.extend(-outer * scale)]
    };
    std::array::from_fn(|at| lamps.get(at).map(pack).unwrap_or_default())
}
