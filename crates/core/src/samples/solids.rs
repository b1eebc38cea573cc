//! Simple models, for scenes that need no files.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use super::limb;
use crate::model::{
    Animation, Appearance, Channel, Interpolation, Material, Model, Node, Placement, Primitive, Property, Surface,
};

crate::choice! {
    /// A built-in model. Each is one unit wide, around the origin.
    pub enum Shape {
        /// A cube.
        Box = "box",
        /// A ball.
        Sphere = "sphere",
        /// An upright cylinder.
        Cylinder = "cylinder",
        /// An upright cone.
        Cone = "cone",
        /// A ring that lies level.
        Torus = "torus",
        /// A level square.
        Plane = "plane",
        /// A striped, skinned limb along x, which twists and then bends over four seconds.
        Limb = "limb",
    }
}

impl Shape {
    /// Its geometry and its look.
    pub fn build(self) -> (Model, Appearance) {
        let circle = |turn: f32, center: Vec2, radius: f32| {
            let normal = move |step: usize| Vec2::from_angle(turn * step as f32 / 24.0 - PI / 2.0);
            (0..=24).map(move |step| (center + radius * normal(step), normal(step))).collect::<Vec<_>>()
        };
        let faceted = |corners: &[[f32; 2]]| {
            let side = |pair: &[[f32; 2]]| {
                let [from, to] = [pair[0], pair[1]].map(Vec2::from);
                [from, to].map(|point| (point, -(to - from).perp().normalize()))
            };
            corners.windows(2).flat_map(side).collect::<Vec<_>>()
        };
        let primitive = match self {
            Self::Box => faces(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z], 0.5),
            Self::Plane => faces(&[Vec3::Y], 0.0),
            Self::Sphere => lathe(&circle(PI, Vec2::ZERO, 0.5)),
            Self::Torus => lathe(&circle(TAU, Vec2::new(0.36, 0.0), 0.14)),
            Self::Cylinder => lathe(&faceted(&[[0.0, -0.5], [0.5, -0.5], [0.5, 0.5], [0.0, 0.5]])),
            Self::Cone => lathe(&faceted(&[[0.0, -0.5], [0.5, -0.5], [0.0, 0.5]])),
            Self::Limb => return rigged_limb(),
        };
        let nodes = vec![Node { mesh: Some(0), ..Node::default() }];
        (Model { nodes, roots: vec![0], meshes: vec![vec![primitive]], ..Model::default() }, appearance(Vec::new()))
    }
}

fn appearance(colors: Vec<Vec4>) -> Appearance {
    let materials = vec![Material { color: Vec4::ONE, is_double_sided: true, ..Material::default() }];
    Appearance { surfaces: vec![vec![Surface { colors, ..Surface::default() }]], materials, ..Appearance::default() }
}

/// Unit squares that face each of `normals`, at `distance` from the origin.
fn faces(normals: &[Vec3], distance: f32) -> Primitive {
    let mut primitive = Primitive::default();
    for (first, &normal) in (0..).step_by(4).zip(normals) {
        let across = Vec3::new(normal.y, normal.z, normal.x) / 2.0;
        let up = normal.cross(across);
        primitive
            .vertices
            .positions
            .extend([-across - up, across - up, across + up, up - across].map(|corner| corner + normal * distance));
        primitive.vertices.normals.extend([normal; 4]);
        primitive.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    primitive
}

/// Turns an outline of points and their normals, which runs from the bottom up, about the y axis.
fn lathe(outline: &[(Vec2, Vec2)]) -> Primitive {
    const SIDES: u32 = 48;
    let mut primitive = Primitive::default();
    for ((ring, &(point, normal)), side) in (0..).zip(outline).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)))
    {
        let turn = Quat::from_rotation_y(TAU * side as f32 / SIDES as f32);
        primitive.vertices.positions.push(turn * point.extend(0.0));
        primitive.vertices.normals.push(turn * normal.extend(0.0));
        if ring > 0 {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
            primitive.triangles.extend([[a - SIDES, b - SIDES, a], [b - SIDES, b, a]]);
        }
    }
    primitive
}

fn rigged_limb() -> (Model, Appearance) {
    const SIDES: usize = 96;
    let mut primitive = limb(129, SIDES);
    for (position, normal) in primitive.vertices.positions.iter_mut().zip(&mut primitive.vertices.normals) {
        // The last unit at each end closes into a dome.
        let middle = Vec3::X * position.x.clamp(-3.0, 3.0);
        let (along, around) = ((position.x - middle.x) * PI / 2.0).sin_cos();
        *normal = Vec3::X * along + *normal * around;
        *position = middle + *normal;
    }
    let stripe = |vertex: usize| if vertex % (SIDES / 6) < 3 { Vec4::new(0.3, 0.3, 0.3, 1.0) } else { Vec4::ONE };
    let colors = (0..primitive.vertices.positions.len()).map(stripe).collect();
    let poses =
        [Quat::IDENTITY, Quat::from_rotation_x(2.8), Quat::IDENTITY, Quat::from_rotation_z(2.0), Quat::IDENTITY];
    let channel = Channel {
        node: 1,
        property: Property::Rotation,
        interpolation: Interpolation::CubicSpline,
        times: vec![0.0, 1.0, 2.0, 3.0, 4.0],
        values: poses.iter().flat_map(|pose| [[0.0; 4], pose.to_array(), [0.0; 4]]).flatten().collect(),
    };
    let placement = Placement { scale: Vec3::splat(0.125), ..Placement::default() };
    let model = Model {
        nodes: vec![
            Node { mesh: Some(0), skin: Some(0), children: vec![1], placement, ..Node::default() },
            Node::default(),
        ],
        roots: vec![0],
        meshes: vec![vec![primitive]],
        skins: vec![vec![(0, Mat4::IDENTITY), (1, Mat4::IDENTITY)]],
        animations: vec![Animation { name: "flex".into(), channels: vec![channel] }],
    };
    (model, appearance(colors))
}
