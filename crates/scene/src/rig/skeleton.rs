//! A skin's joints as bones: where each starts and ends, and how it is turned by hand.

use emberkit_core::model::{Model, Pose, Primitive};
use emberkit_core::{Mat4, Quat, Vec3, Vec4};

/// One joint, in the space of its skin's meshes at rest.
#[derive(Clone, Copy, Debug)]
pub struct Bone {
    pub node: usize,
    /// How many nodes are above it.
    pub depth: usize,
    pub head: Vec3,
    pub tail: Vec3,
    inverse_bind: Mat4,
}

/// The primitives that `skin` deforms in the scene, each once, with their mesh and their number in it.
pub fn primitives_of(model: &Model, skin: usize) -> impl Iterator<Item = ((usize, usize), &Primitive)> {
    let shown = model.descendants(model.roots.clone()).into_iter().map(|node| &model.nodes[node]);
    let meshes = std::collections::BTreeSet::from_iter(
        shown.filter(|node| node.skin == Some(skin)).filter_map(|node| node.mesh),
    );
    let all = meshes.into_iter().flat_map(|mesh| (0..).map(move |index| (mesh, index)).zip(&model.meshes[mesh]));
    all.filter(|(_, primitive)| primitive.influences.is_some())
}

/// The bones of every skin. A file has no tails, so each bone ends at the child that lies most nearly along its flesh.
pub fn bones(model: &Model) -> Vec<Vec<Bone>> {
    let mut depths = vec![0; model.nodes.len()];
    for parent in model.descendants(model.orphans()) {
        model.nodes[parent].children.iter().for_each(|&child| depths[child] = depths[parent] + 1);
    }
    let of_skin = |(skin, joints): (usize, &Vec<(usize, Mat4)>)| {
        let mut flesh = vec![Vec4::ZERO; joints.len()];
        for (_, primitive) in primitives_of(model, skin) {
            for (vertex, position) in primitive.vertices.positions.iter().enumerate() {
                let influences = primitive.influences.iter().flat_map(|all| all.of(vertex));
                influences
                    .for_each(|influence| flesh[influence.joint as usize] += position.extend(1.0) * influence.weight);
            }
        }
        let head_of = |inverse_bind: Mat4| {
            Some(inverse_bind.inverse().w_axis.truncate()).filter(|head| head.is_finite()).unwrap_or_default()
        };
        let heads = std::collections::HashMap::<usize, Vec3>::from_iter(
            joints.iter().map(|&(node, matrix)| (node, head_of(matrix))),
        );
        let bone = |(&(node, inverse_bind), flesh): (&(usize, Mat4), Vec4)| {
            let head = heads[&node];
            let guess = if flesh.w > 0.0 { 2.0 * flesh.truncate() / flesh.w - head } else { head };
            let children = model.nodes[node]
                .children
                .iter()
                .filter_map(|child| heads.get(child).copied())
                .filter(|&child| child != head);
            let tail = children.min_by(|a, b| a.distance(guess).total_cmp(&b.distance(guess))).unwrap_or(guess);
            Bone { node, depth: depths[node], head, tail, inverse_bind }
        };
        joints.iter().zip(flesh).map(bone).collect()
    };
    model.skins.iter().enumerate().map(of_skin).collect()
}

impl Bone {
    /// From the meshes' space at rest to the world's.
    pub fn matrix(&self, pose: &Pose) -> Mat4 {
        pose.world[self.node] * self.inverse_bind
    }

    /// Its head and tail in `pose`.
    pub fn posed(&self, pose: &Pose) -> [Vec3; 2] {
        [self.head, self.tail].map(|end| self.matrix(pose).transform_point3(end))
    }

    /// Twists it by `degrees.x`, and bends it by the other two, with all that hangs from it.
    pub fn turn(&self, model: &Model, pose: &mut Pose, degrees: Vec3) {
        let (matrix, along) = (self.matrix(pose), (self.tail - self.head).normalize_or(Vec3::Y));
        // Hinges mostly lie along the model's own axes.
        let across = along.cross(Vec3::AXES[along.abs().min_position()]);
        let axes = [along, across.cross(along), across].map(|axis| matrix.transform_vector3(axis).normalize_or_zero());
        let [twist, bend, sway] = [0, 1, 2].map(|at| axes[at] * degrees[at].to_radians());
        let (head, rotation) =
            (matrix.transform_point3(self.head), Quat::from_scaled_axis(bend + sway) * Quat::from_scaled_axis(twist));
        let turn = Mat4::from_rotation_translation(rotation, head - rotation * head);
        model.descendants(vec![self.node]).into_iter().for_each(|node| pose.world[node] = turn * pose.world[node]);
    }
}
