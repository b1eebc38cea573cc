//! A heat map of how far the skin has sunk towards its bones, or swollen away from them.

use emberkit_core::model::Primitive;
use emberkit_core::skinning::{Joint, Method};
use emberkit_core::{Vec3, Vec4};
use rayon::prelude::*;

use super::skeleton::Bone;

/// The change of thickness at which the colours are strongest.
pub const FULL_HEAT: f32 = 0.25;
const THINNER: Vec3 = Vec3::new(0.01, 0.12, 0.9);
const UNCHANGED: Vec3 = Vec3::splat(0.6);
const THICKER: Vec3 = Vec3::new(0.9, 0.05, 0.01);

fn distance(point: Vec3, [head, tail]: [Vec3; 2]) -> f32 {
    let along = (point - head).dot(tail - head) / head.distance_squared(tail).max(f32::MIN_POSITIVE);
    point.distance(head.lerp(tail, along.clamp(0.0, 1.0)))
}

/// Each vertex's colour in linear light.
pub fn colors(primitive: &Primitive, bones: &[Bone], joints: &[Joint], method: Method) -> Vec<Vec4> {
    let posed = |(bone, joint): (&Bone, &Joint)| {
        let matrix = joint.matrix();
        ([bone.head, bone.tail].map(|end| matrix.transform_point3(end)), matrix.determinant().abs().cbrt())
    };
    let posed = Vec::from_iter(bones.iter().zip(joints).map(posed));
    let color = |(vertex, &rest): (usize, &Vec3)| {
        let moved = primitive.transform(vertex, joints, method).map_or(rest, |transform| transform.position(rest));
        // The nearest bone counts, unless it has next to no weight.
        let holders =
            || primitive.influences.iter().flat_map(|all| all.of(vertex)).filter(|influence| influence.weight > 0.02);
        let least = |of: &dyn Fn(usize) -> f32| {
            holders().map(|influence| of(influence.joint as usize)).fold(f32::MAX, f32::min)
        };
        let before = least(&|joint| distance(rest, [bones[joint].head, bones[joint].tail]));
        let after = least(&|joint| distance(moved, posed[joint].0) / posed[joint].1);
        let change = Some(after / before - 1.0).filter(|change| change.is_finite()).unwrap_or(0.0);
        let strength = (change.abs() / FULL_HEAT).min(1.0);
        UNCHANGED.lerp(if change < 0.0 { THINNER } else { THICKER }, strength * (2.0 - strength)).extend(1.0)
    };
    primitive.vertices.positions.par_iter().enumerate().map(color).collect()
}
