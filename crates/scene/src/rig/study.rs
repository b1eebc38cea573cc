//! Draws one stance of a rig with each skinning method.

use std::path::{Path, PathBuf};

use emberkit_core::model::{Model, Placed};
use emberkit_core::params::Rgb;
use emberkit_core::skinning::Method;
use emberkit_core::{Image, Mat4, Size, SourceError, Vec2, Vec3};
use rayon::prelude::*;

use super::{Rig, Stance, heat};
use crate::description::{CameraParams, Description, Floor, SunParams};
use crate::world::{World, no_shadows, towards};
use crate::{Compositor, Depth, Gpu, Moment, Scene};

/// Narrow, so that the three outlines can be compared.
const FOV: f32 = 22.0;

/// How a stance is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    /// The camera's azimuth and elevation, in degrees.
    pub angles: Vec2,
    /// How many times the picture is doubled in size.
    pub zoom: f32,
    /// Whether it frames the joint, and not the whole model.
    pub is_close: bool,
    /// Whether a heat map takes the place of the materials.
    pub has_heat: bool,
}

/// A model on a stage of its own, with its centers baked.
pub struct Study<'a> {
    scene: Scene,
    compositor: Compositor<'a>,
    /// Its joints.
    pub rig: Rig,
}

fn world_of(scene: &Scene) -> &World {
    scene.world.as_ref().expect("it has a model")
}

fn model_of(scene: &Scene) -> &Model {
    &world_of(scene).assets[world_of(scene).asset_of_model[0]].model
}

/// The middle and radius of a ball around `points`.
fn ball(points: &[Vec3]) -> (Vec3, f32) {
    let [low, high] = [Vec3::min, Vec3::max].map(|end| points.iter().copied().reduce(end).unwrap_or_default());
    let middle = low.midpoint(high);
    (middle, points.iter().map(|point| point.distance(middle)).fold(1e-6, f32::max))
}

/// The share of some rays from a ball towards `way` that meet a triangle outside it.
fn hidden_share(placed: &[Placed], (middle, radius): (Vec3, f32), way: Vec3) -> f32 {
    let (axes, mut hits) = (way.any_orthonormal_pair(), 0_u32);
    for Placed { vertices, triangles, .. } in placed {
        let seen = |position: &Vec3| Vec3::from([axes.0, axes.1, way].map(|axis| axis.dot(position - middle) / radius));
        let seen = Vec::from_iter(vertices.positions.iter().map(seen));
        let corners = triangles.iter().map(|triangle| triangle.map(|corner| seen[corner as usize]));
        for [a, b, c] in corners.filter(|corners| corners.iter().all(|corner| corner.z > 0.8)) {
            for ray in 0..9 {
                let at = 0.5 * Vec2::new((ray % 3 - 1) as f32, (ray / 3 - 1) as f32);
                let sides = [(a, b), (b, c), (c, a)]
                    .map(|(from, to)| (to - from).truncate().perp_dot(at - from.truncate()) > 0.0);
                hits |= u32::from(sides == [true; 3]) << ray;
            }
        }
    }
    hits.count_ones() as f32 / 9.0
}

impl<'a> Study<'a> {
    /// For pictures of `size`. None if every part of the model is rigid.
    pub fn open(gpu: &'a Gpu, path: &Path, size: Size) -> Result<Option<Self>, SourceError> {
        let mut description = Description::of_model(path);
        let stage = &mut description.stage.base;
        (stage.size, stage.floor, stage.background) = (Some(size), Floor::Off, Some(Rgb::new(0.15, 0.15, 0.16)));
        // Else each pose of its clips is framed.
        description.models[0].base.speed = 0.0;
        #[cfg_attr(not(feature = "centers"), expect(unused_mut))]
        let mut scene = Scene::open(description, Depth::Bytes)?;
        #[cfg(feature = "centers")]
        scene.world.iter_mut().for_each(|world| world.assets[world.asset_of_model[0]].bake_centers());
        let Some(rig) = Rig::new(model_of(&scene)) else { return Ok(None) };
        Ok(Some(Self { compositor: Compositor::new(gpu, &scene, Depth::Bytes)?, scene, rig }))
    }

    /// The model.
    pub fn model(&self) -> &Model {
        model_of(&self.scene)
    }

    /// Every file that it was made from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.scene.files().cloned().collect()
    }

    /// The angles from which the joint is seen side on, with least in front of it.
    pub fn clearest_angles(&self, stance: &Stance) -> Vec2 {
        let (model, spot, pose) = (self.model(), &self.rig.spots[stance.joint], self.rig.pose(self.model(), stance));
        let ball = ball(&spot.points(model, &model.joints(spot.skin, &pose), Method::DualQuaternion));
        let parents =
            self.rig.bones[spot.skin].iter().filter(|bone| model.nodes[bone.node].children.contains(&spot.bone.node));
        let limbs = Vec::from_iter(
            parents
                .chain([&spot.bone])
                .map(|bone| bone.posed(&pose))
                .map(|[head, tail]| (tail - head).normalize_or_zero()),
        );
        let placed = model.place(&pose, Method::Linear);
        let worth = |angles: Vec2| {
            let way = towards(angles.x, angles.y);
            let side_on: f32 = limbs.iter().map(|limb| 1.0 - limb.dot(way).powi(2)).product();
            // A model faces +z, and is known best from there.
            (side_on - 1.5 * hidden_share(&placed, ball, way) + 0.1 * way.z, angles)
        };
        let all = (0..36).into_par_iter().map(|at| Vec2::new(30.0 * (at % 12) as f32, [10.0, 45.0, -20.0][at / 12]));
        all.map(worth).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    /// A picture for each of [`Method::ALL`].
    pub fn draw(&mut self, stance: &Stance, look: &Look) -> Result<Vec<Image>, SourceError> {
        let (model, spot) = (self.model(), &self.rig.spots[stance.joint]);
        let mut pose = self.rig.pose(model, stance);
        let whole = ball(&Vec::from_iter(
            model.place(&pose, Method::Linear).into_iter().flat_map(|placed| placed.vertices.positions),
        ));
        let near = ball(&spot.points(model, &model.joints(spot.skin, &pose), Method::DualQuaternion));
        let (target, radius) = if look.is_close { (near.0, (1.5 * near.1).min(whole.1)) } else { whole };
        let narrowness = (self.scene.size.height as f32 / self.scene.size.width as f32).max(1.0);
        let distance = radius * narrowness / (FOV / 2.0).to_radians().tan() / look.zoom.exp2();
        let position = Some(target + distance * towards(look.angles.x, look.angles.y));
        let mut description = world_of(&self.scene).description.clone();
        description.camera =
            Some(CameraParams { position, target: Some(target), fov: FOV, ..Default::default() }.into());
        let elevation = (look.angles.y + 25.0).min(89.0);
        description.sun = Some(SunParams { azimuth: look.angles.x - 30.0, elevation, ..Default::default() }.into());
        self.scene.rewrite(description, Depth::Bytes);

        let (world, model) = (world_of(&self.scene), model_of(&self.scene));
        let mut shot = world.shot(0.0);
        // Shadows would pass for heat.
        shot.plan = no_shadows(&shot.view);
        pose.world
            .iter_mut()
            .for_each(|matrix| *matrix = Mat4::from_translation(-shot.view.origin.as_vec3()) * *matrix);
        shot.parts = world.parts_in(0, 0.0, &pose);
        let picture = |&method: &Method| {
            for part in &mut shot.parts {
                let skin = part.owner.and_then(|(_, node)| model.nodes[node].skin);
                let Some(((joints, own), skin)) = part.skin.as_mut().zip(skin) else { continue };
                let heat = |primitive| heat::colors(primitive, &self.rig.bones[skin], joints, method);
                (*own, part.colors) =
                    (method, look.has_heat.then(|| model.meshes[part.mesh].iter().map(heat).collect()));
            }
            self.compositor.draw_shot(&self.scene, Moment::default(), Some(&shot))
        };
        Method::ALL.iter().map(picture).collect()
    }
}
