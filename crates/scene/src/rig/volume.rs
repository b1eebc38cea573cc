//! The volume that the skin keeps around each joint.
//!
//! Rigid parts turn about the joint, so all of its change is in the cones from the joint to its blended triangles. The mesh need
//! not be closed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use emberkit_core::Vec3;
use emberkit_core::model::{Model, Primitive};
use emberkit_core::skinning::{Joint, Method};

use super::skeleton::{Bone, primitives_of};

/// A triangle whose second joint has less weight is as good as rigid.
const LEAST_WEIGHT: f32 = 0.01;

/// The skin that blends between one joint and those above it.
pub struct Spot {
    pub skin: usize,
    pub joint: usize,
    pub bone: Bone,
    pieces: Vec<Piece>,
    /// That of its cones at rest, which is negative if the triangles face inwards.
    pub volume: f32,
    with_lids: OnceLock<f32>,
}

/// Its mesh and primitive, and its corners.
type Triangle = ((usize, usize), [u32; 3]);

/// Some triangles of one primitive.
struct Piece {
    mesh: usize,
    primitive: usize,
    vertices: Vec<u32>,
    /// Their corners are numbered as in `vertices`.
    triangles: Vec<[usize; 3]>,
}

/// Of the two joints that weigh most on `triangle`, the one that hangs lower.
fn joint_of(primitive: &Primitive, triangle: [u32; 3], bones: &[Bone]) -> Option<usize> {
    let (influences, mut weights) = (primitive.influences.as_ref()?, Vec::<(usize, f32)>::new());
    for influence in triangle.iter().flat_map(|&vertex| influences.of(vertex as usize)) {
        match weights.iter_mut().find(|(joint, _)| *joint == influence.joint as usize) {
            Some((_, weight)) => *weight += influence.weight / 3.0,
            None => weights.push((influence.joint as usize, influence.weight / 3.0)),
        }
    }
    // Where each corner follows one joint, all methods are alike.
    triangle.iter().find(|&&vertex| influences.of(vertex as usize).len() > 1)?;
    weights.sort_by(|a, b| b.1.total_cmp(&a.1));
    let heaviest = weights.get(..2).filter(|pair| pair[1].1 > LEAST_WEIGHT)?;
    heaviest.iter().map(|&(joint, _)| joint).max_by_key(|&joint| (bones[joint].depth, joint))
}

fn cone(corners: [Vec3; 3], tip: Vec3) -> f32 {
    let [a, b, c] = corners.map(|corner| corner - tip);
    a.dot(b.cross(c)) / 6.0
}

/// Every spot that encloses something, with at most `most` of each one's triangles, evenly chosen.
pub fn spots(model: &Model, bones: &[Vec<Bone>], most: usize) -> Vec<Spot> {
    let mut by_joint = BTreeMap::<_, Vec<_>>::new();
    for (skin, bones) in bones.iter().enumerate() {
        for (place, primitive) in primitives_of(model, skin) {
            for &triangle in &primitive.triangles {
                joint_of(primitive, triangle, bones)
                    .into_iter()
                    .for_each(|joint| by_joint.entry((skin, joint)).or_default().push((place, triangle)));
            }
        }
    }
    let spot = |((skin, joint), all): ((usize, usize), Vec<Triangle>)| {
        let bone = bones[skin][joint];
        let at_rest = |&((mesh, index), triangle): &Triangle| {
            cone(triangle.map(|vertex| model.meshes[mesh][index].vertices.positions[vertex as usize]), bone.head)
        };
        // By the golden ratio, since a stride would fall in step with a mesh's rings.
        let is_chosen =
            |at: &usize| (*at as f64 * std::f64::consts::GOLDEN_RATIO).fract() * (all.len() as f64) < most as f64;
        let chosen = Vec::from_iter((0..all.len()).filter(is_chosen).map(|at| all[at]));
        let [volume, gross] =
            [|volume| volume, f32::abs].map(|count| chosen.iter().map(at_rest).map(count).sum::<f32>());
        let pieces =
            chosen.chunk_by(|a, b| a.0 == b.0).map(|run| Piece::new(run[0].0, run.iter().map(|each| each.1))).collect();
        // The cones cancel where a joint lies far outside its skin.
        (volume.abs() > 0.3 * gross).then_some(Spot { skin, joint, bone, pieces, volume, with_lids: OnceLock::new() })
    };
    by_joint.into_iter().filter_map(spot).collect()
}

impl Piece {
    fn new((mesh, primitive): (usize, usize), triangles: impl Iterator<Item = [u32; 3]>) -> Self {
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |vertex| {
            *numbers.entry(vertex).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() - 1
            })
        };
        let triangles = triangles.map(|triangle| triangle.map(&mut number)).collect();
        Self { mesh, primitive, vertices, triangles }
    }

    fn posed(&self, model: &Model, joints: &[Joint], method: Method) -> Vec<Vec3> {
        let primitive = &model.meshes[self.mesh][self.primitive];
        let posed = |vertex: usize| {
            let position = primitive.vertices.positions[vertex];
            primitive.transform(vertex, joints, method).map_or(position, |transform| transform.position(position))
        };
        self.vertices.iter().map(|&vertex| posed(vertex as usize)).collect()
    }
}

impl Spot {
    /// Its vertices in the world.
    pub fn points(&self, model: &Model, joints: &[Joint], method: Method) -> Vec<Vec3> {
        self.pieces.iter().flat_map(|piece| piece.posed(model, joints, method)).collect()
    }

    /// The share of what it encloses that `method` keeps.
    pub fn kept(&self, model: &Model, joints: &[Joint], method: Method) -> f32 {
        let whole = self.with_lids.get_or_init(|| (1.0 + self.lids(model) / self.volume).max(1.0));
        (1.0 + (self.cones_kept(model, joints, method) - 1.0) / whole).max(0.0)
    }

    /// The cones to two lids, which close it before and after the joint.
    fn lids(&self, model: &Model) -> f32 {
        let (Bone { head, tail, .. }, mut open) = (self.bone, HashSet::new());
        for piece in &self.pieces {
            let positions = &model.meshes[piece.mesh][piece.primitive].vertices.positions;
            // By position, since a seam in the UVs doubles vertices.
            let place = |corner: usize| (positions[piece.vertices[corner] as usize] + 0.0).to_array().map(f32::to_bits);
            for [from, to] in
                piece.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|edge| edge.map(place))
            {
                if !open.remove(&[to, from]) {
                    open.insert([from, to]);
                }
            }
        }
        let edges =
            BTreeSet::from_iter(open).into_iter().map(|edge| edge.map(|end| Vec3::from(end.map(f32::from_bits))));
        let (after, before): (Vec<_>, Vec<_>) =
            edges.partition(|[from, to]| (from.midpoint(*to) - head).dot(tail - head) > 0.0);
        let lid = |rim: Vec<[Vec3; 2]>| {
            let middle = rim.as_flattened().iter().sum::<Vec3>() / (2 * rim.len()) as f32;
            rim.iter().map(|&[from, to]| cone([to, from, middle], head)).sum::<f32>()
        };
        lid(before) + lid(after)
    }

    /// The share of its cones' volume that `method` keeps, apart from the joint's own scale.
    pub fn cones_kept(&self, model: &Model, joints: &[Joint], method: Method) -> f32 {
        let matrix = joints[self.joint].matrix();
        let (tip, wanted) = (matrix.transform_point3(self.bone.head), self.volume * matrix.determinant());
        let of_piece = |piece: &Piece| {
            let points = piece.posed(model, joints, method);
            piece.triangles.iter().map(|triangle| cone(triangle.map(|corner| points[corner]), tip)).sum::<f32>()
        };
        if wanted.is_normal() { self.pieces.iter().map(of_piece).sum::<f32>() / wanted } else { 1.0 }
    }
}
