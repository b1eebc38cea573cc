//! A ray tracer over a shot's triangles, which honours alpha masks.

use emberkit_core::model::{Coverage, Material};
use emberkit_core::skinning::Method;
use emberkit_core::{Image, Vec2, Vec3};
use emberkit_scene::world::{Shot, World};

struct Triangle<'a> {
    corners: [Vec3; 3],
    mask: Option<([Vec2; 3], &'a Image, f32)>,
}

/// A hierarchy of boxes, split at the median of the longest side.
pub struct Rays<'a> {
    low: Vec3,
    high: Vec3,
    halves: Vec<Rays<'a>>,
    triangles: Vec<Triangle<'a>>,
}

impl<'a> Rays<'a> {
    pub fn new(world: &'a World, shot: &Shot, seconds: f64) -> Self {
        let mut triangles = Vec::new();
        for (entry, &asset) in world.asset_of_model.iter().enumerate() {
            let (model, look) = (&world.assets[asset].model, &world.assets[asset].appearance);
            for part in model.place(&world.pose(entry, seconds, shot.view.origin.as_vec3()), Method::Linear) {
                let Material { coverage, textures, .. } =
                    look.materials[look.surfaces[part.mesh][part.primitive].material];
                let uvs = &model.meshes[part.mesh][part.primitive].uvs;
                triangles.extend(part.triangles.iter().map(|corners| Triangle {
                    corners: corners.map(|at| part.vertices.positions[at as usize]),
                    mask: match (coverage, textures[0]) {
                        (Coverage::Mask(cutoff), Some(texture)) => {
                            Some((corners.map(|at| uvs[at as usize]), &look.images[texture.image], cutoff))
                        }
                        _ => None,
                    },
                }));
            }
        }
        for floor in shot.parts.iter().filter(|part| part.owner.is_none()) {
            let plane = &world.assets[floor.asset].model.meshes[0][0];
            let corner = |at: u32| floor.matrix.transform_point3(plane.vertices.positions[at as usize]);
            triangles
                .extend(plane.triangles.iter().map(|corners| Triangle { corners: corners.map(corner), mask: None }));
        }
        Self::around(triangles)
    }

    fn around(mut triangles: Vec<Triangle<'a>>) -> Self {
        let span = |points: &mut dyn Iterator<Item = Vec3>| {
            points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
        };
        let (low, high) = span(&mut triangles.iter().flat_map(|triangle| triangle.corners));
        if triangles.len() <= 4 {
            return Self { low, high, halves: Vec::new(), triangles };
        }
        let middle = |triangle: &Triangle| triangle.corners.iter().sum::<Vec3>();
        let (least, most) = span(&mut triangles.iter().map(middle));
        let axis = (most - least).max_position();
        triangles.sort_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let second = triangles.split_off(triangles.len() / 2);
        Self { low, high, halves: vec![Self::around(triangles), Self::around(second)], triangles: Vec::new() }
    }

    /// The distance to the first hit within `limit`, and its normal on the side that was hit.
    pub fn hit(&self, from: Vec3, way: Vec3, mut limit: f32) -> Option<(f32, Vec3)> {
        let (a, b) = ((self.low - from) / way, (self.high - from) / way);
        if a.min(b).max_element().max(0.0) > 1.0001 * a.max(b).min_element().min(limit) {
            return None;
        }
        let mut nearest = None;
        for half in &self.halves {
            nearest = half.hit(from, way, limit).inspect(|hit| limit = hit.0).or(nearest);
        }
        for triangle in &self.triangles {
            nearest = triangle.hit(from, way).filter(|hit| hit.0 < limit).inspect(|hit| limit = hit.0).or(nearest);
        }
        nearest
    }
}

impl Triangle<'_> {
    /// Möller and Trumbore, 1997.
    fn hit(&self, from: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
        let (first, second, offset) =
            (self.corners[1] - self.corners[0], self.corners[2] - self.corners[0], from - self.corners[0]);
        let (normal, turned) = (first.cross(second), offset.cross(way));
        let scale = -way.dot(normal).recip();
        let (u, v, distance) = (second.dot(turned) * scale, -first.dot(turned) * scale, offset.dot(normal) * scale);
        let is_solid = || {
            self.mask.is_none_or(|(uvs, image, cutoff)| {
                let uv = (uvs[0] + (uvs[1] - uvs[0]) * u + (uvs[2] - uvs[0]) * v).fract_gl();
                let texel = (uv * image.size().as_vec2()).min(image.size().as_vec2() - 1.0);
                image.texel(texel.x as usize, texel.y as usize).w >= cutoff
            })
        };
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0 && is_solid())
            .then(|| (distance, (normal * scale.signum()).normalize()))
    }
}
