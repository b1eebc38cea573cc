//! A model at one instant.

use glam::{Mat3, Mat4, Vec3};
use rayon::prelude::*;

use super::animation::unit_quaternion;
use super::{Animation, Model, Placement, Primitive, Property, Vertices};
use crate::skinning::{Blend, Joint, Method, Transform, prepare_joints};

/// Every node's world matrix and morph weights.
#[derive(Clone, Debug)]
pub struct Pose {
    /// By node.
    pub world: Vec<Mat4>,
    /// By node.
    pub weights: Vec<Vec<f32>>,
}

/// One primitive of one node, in world space.
#[derive(Clone, Debug)]
pub struct Placed {
    /// The node that shows it.
    pub node: usize,
    /// That node's mesh.
    pub mesh: usize,
    /// Its number within the mesh.
    pub primitive: usize,
    /// Its vertices.
    pub vertices: Vertices,
    /// Its triangles, turned over if a mirror would leave them inside out.
    pub triangles: Vec<[u32; 3]>,
}

impl Model {
    /// The pose `time` seconds into `animation`, or else the one that the nodes have.
    pub fn pose(&self, animation: Option<&Animation>, time: f32) -> Pose {
        let mut placements: Vec<Placement> = self.nodes.iter().map(|node| node.placement).collect();
        let mut weights: Vec<Vec<f32>> = self.nodes.iter().map(|node| node.weights.clone()).collect();
        for channel in animation.iter().flat_map(|animation| &animation.channels) {
            let (placement, value) = (&mut placements[channel.node], channel.sample(time));
            match channel.property {
                Property::Translation => placement.translation = Vec3::from_slice(&value),
                Property::Rotation => placement.rotation = unit_quaternion(&value),
                Property::Scale => placement.scale = Vec3::from_slice(&value),
                Property::Weights => weights[channel.node] = value,
            }
        }
        let local = |p: Placement| p.matrix * Mat4::from_scale_rotation_translation(p.scale, p.rotation, p.translation);
        let mut world: Vec<Mat4> = placements.into_iter().map(local).collect();
        for parent in self.descendants(self.orphans()) {
            for &child in &self.nodes[parent].children {
                world[child] = world[parent] * world[child];
            }
        }
        Pose { world, weights }
    }

    /// The nodes that have no parent.
    pub fn orphans(&self) -> Vec<usize> {
        let mut has_parent = vec![false; self.nodes.len()];
        self.nodes.iter().flat_map(|node| &node.children).for_each(|&child| has_parent[child] = true);
        (0..self.nodes.len()).filter(|&node| !has_parent[node]).collect()
    }

    /// `nodes` and everything below them, parents first.
    pub fn descendants(&self, mut nodes: Vec<usize>) -> Vec<usize> {
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(&self.nodes[node].children);
            next += 1;
        }
        nodes
    }

    /// What the kernels read for `skin` in `pose`.
    pub fn joints(&self, skin: usize, pose: &Pose) -> Vec<Joint> {
        prepare_joints(
            &self.skins[skin].iter().map(|&(node, inverse_bind)| pose.world[node] * inverse_bind).collect::<Vec<_>>(),
        )
    }

    /// Every primitive that the scene shows, morphed and skinned, in the order of its nodes.
    pub fn place(&self, pose: &Pose, method: Method) -> Vec<Placed> {
        let mut shown = self.descendants(self.roots.clone());
        shown.sort_unstable();
        let mut placed = Vec::new();
        for (node, mesh) in shown.into_iter().filter_map(|node| Some((node, self.nodes[node].mesh?))) {
            let joints = self.nodes[node].skin.map(|skin| self.joints(skin, pose));
            let rigid = Transform {
                linear: Mat3::from_mat4(pose.world[node]),
                translation: pose.world[node].w_axis.truncate(),
            };
            for (index, primitive) in self.meshes[mesh].iter().enumerate() {
                let skinned = |vertex| primitive.transform(vertex, joints.as_deref()?, method);
                let (vertices, is_mirrored) =
                    primitive.morphed(&pose.weights[node]).transformed(|vertex| skinned(vertex).unwrap_or(rigid));
                let triangles =
                    primitive.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
                placed.push(Placed { node, mesh, primitive: index, vertices, triangles: triangles.collect() });
            }
        }
        placed
    }
}

impl Primitive {
    /// The vertices at rest, skinned with `joints`. Without baked centers, skinning about them is linear.
    pub fn skinned(&self, joints: &[Joint], method: Method) -> Vertices {
        let still = Transform { linear: Mat3::IDENTITY, translation: Vec3::ZERO };
        self.vertices.clone().transformed(|vertex| self.transform(vertex, joints, method).unwrap_or(still)).0
    }

    /// What `method` does to one vertex, if the primitive is skinned.
    pub fn transform(&self, vertex: usize, joints: &[Joint], method: Method) -> Option<Transform> {
        let blend = Blend::new(joints, self.influences.as_ref()?.of(vertex));
        Some(match method {
            Method::Linear => blend.linear(),
            Method::DualQuaternion => blend.dual_quaternion(),
            #[cfg(feature = "centers")]
            Method::Centers => {
                self.centers.get(vertex).map_or_else(|| blend.linear(), |&center| blend.about_center(center))
            }
        })
    }

    /// The vertices at rest, with each morph target added at its weight.
    pub fn morphed(&self, weights: &[f32]) -> Vertices {
        fn add<T: Copy + std::ops::AddAssign + std::ops::Mul<f32, Output = T>>(
            values: &mut [T],
            deltas: &[T],
            weight: f32,
        ) {
            values.iter_mut().zip(deltas).for_each(|(value, &delta)| *value += delta * weight);
        }
        let mut vertices = self.vertices.clone();
        for (morph, &weight) in self.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            add(&mut vertices.positions, &morph.positions, weight);
            add(&mut vertices.normals, &morph.normals, weight);
            add(&mut vertices.tangents, &morph.tangents, weight);
        }
        vertices
    }
}

impl Vertices {
    /// These after `transform(vertex)`, and whether most of them were mirrored.
    fn transformed(mut self, transform: impl Fn(usize) -> Transform + Sync) -> (Self, bool) {
        let transforms: Vec<Transform> =
            (0..self.positions.len()).into_par_iter().with_min_len(4096).map(&transform).collect();
        self.positions
            .par_iter_mut()
            .zip(&transforms)
            .for_each(|(position, transform)| *position = transform.position(*position));
        self.normals
            .par_iter_mut()
            .zip(&transforms)
            .for_each(|(normal, transform)| *normal = transform.normal(*normal));
        self.tangents
            .par_iter_mut()
            .zip(&transforms)
            .for_each(|(tangent, transform)| *tangent = transform.tangent(*tangent));
        (self, transforms.iter().map(Transform::handedness).sum::<f32>() < 0.0)
    }
}
