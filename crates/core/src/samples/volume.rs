//! A lattice of values in space.

use glam::{Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

/// Values on a coarse lattice over the unit cube.
pub struct Volume(pub Vec<Vec4>);

impl Volume {
    pub const SIDE: usize = 56;

    pub fn from_fn(value: impl Fn(usize, Vec3) -> Vec4 + Sync) -> Self {
        let place = |at: usize| {
            Vec3::from_array([1, Self::SIDE, Self::SIDE * Self::SIDE].map(|step| (at / step % Self::SIDE) as f32))
        };
        Self((0..Self::SIDE.pow(3)).into_par_iter().map(|at| value(at, place(at) / (Self::SIDE - 1) as f32)).collect())
    }

    /// The lattice point before `point`, and how far past it that is.
    pub fn locate(point: Vec3) -> (usize, Vec3) {
        let place = point.clamp(Vec3::ZERO, Vec3::splat(0.999)) * (Self::SIDE - 1) as f32;
        let corner = place.as_ivec3();
        ((corner.x + (corner.y + corner.z * Self::SIDE as i32) * Self::SIDE as i32) as usize, place - corner.as_vec3())
    }

    pub fn sample(&self, point: Vec3) -> Vec3 {
        let (at, t) = Self::locate(point);
        let line = |at: usize| self.0[at].lerp(self.0[at + 1], t.x);
        let face = |at: usize| line(at).lerp(line(at + Self::SIDE), t.y);
        face(at).lerp(face(at + Self::SIDE * Self::SIDE), t.z).xyz()
    }
}
