//! A world at one instant, ready to be drawn.

use emberkit_core::model::Pose;
use emberkit_core::shadows::{self, Casters, Plan, View};
use emberkit_core::skinning::{Joint, Method};
use emberkit_core::{Mat4, Quat, Vec3, Vec4};
use emberkit_gpu::flipbook::Sprite;

use emberkit_gpu::lamps::PlacedLamp;

use super::{ShadowFit, World};
use crate::description::{ModelParams, Pivot, StageParams};

/// One node's mesh.
#[derive(Clone, Debug)]
pub struct Part {
    /// The description's model and the node within it; `None` for the floor.
    pub owner: Option<(usize, usize)>,
    /// Which asset.
    pub asset: usize,
    /// Which of its meshes.
    pub mesh: usize,
    /// Where it is, unless joints place it.
    pub matrix: Mat4,
    /// Its model's colour and finish.
    pub params: ModelParams,
    /// Its joints, and how they are blended.
    pub skin: Option<(Vec<Joint>, Method)>,
    /// The weights of its morph targets.
    pub morph_weights: Vec<f32>,
    /// For each primitive, its vertices' colours, to show in place of its material.
    pub colors: Option<Vec<Vec<Vec4>>>,
}

/// Positions are relative to an origin near the camera, so that a scene far from zero loses no precision.
#[derive(Clone, Debug)]
pub struct Shot {
    /// The camera and the origin.
    pub view: View,
    /// The surroundings.
    pub stage: StageParams,
    /// The lights. They are in the order of the plan's.
    pub lamps: Vec<PlacedLamp>,
    /// The shadows' settings and maps.
    pub plan: Plan,
    /// Changes whenever a caster moves.
    pub version: u64,
    /// The meshes.
    pub parts: Vec<Part>,
    /// The distance from the camera at which the floor has faded into the sky.
    pub horizon: f32,
    /// Each sprite with its flipbook, from back to front.
    pub sprites: Vec<(usize, Sprite)>,
    /// The plumes of hot air, which all have the first flipbook of their own pass.
    pub emitters: Vec<(usize, Sprite)>,
}

impl Shot {
    /// The fog's colour, and in w its density.
    pub fn fog(&self) -> Vec4 {
        self.stage.fog_color.linear().extend(self.stage.fog)
    }
}

/// A plan whose maps take no time or room.
pub(crate) fn no_shadows(view: &View) -> Plan {
    Plan::new(
        &shadows::Params { shadows: shadows::Filter::Hard, shadow_size: Some(32), ..Default::default() },
        view,
        &[],
    )
}

impl World {
    /// Poses, lights and frames everything.
    pub fn shot(&self, seconds: f64) -> Shot {
        let (description, camera) = (&self.description, self.camera(seconds));
        let mut shadows = description.shadows.at(seconds);
        let fit = shadows.shadow_distance.map_or(self.shadow_fit, |end| ShadowFit { end, ..ShadowFit::default() });
        let reach = shadows.shadow_distance.insert(fit.end).max(self.shadow_fit.end);
        shadows.shadow_size.get_or_insert((2 * self.size.height).next_multiple_of(512).clamp(1024, 2048));
        // On a coarse grid, so that it seldom moves and subtracting it is exact.
        let grid = (0.5 * reach).log2().floor().exp2();
        let origin = (camera.position / grid).round() * grid;
        let view = View {
            camera: Mat4::from_rotation_translation(camera.rotation, camera.position - origin),
            projection: camera.projection(self.aspect(), reach),
            start: fit.start,
            casters: fit.casters.map(|casters| Casters { center: casters.center - origin, ..casters }),
            origin: origin.as_dvec3(),
        };
        let (stage, lamps, horizon) = (description.stage.at(seconds), self.lamps(seconds, origin), 4.0 * reach);
        let casters: Vec<_> = lamps.iter().map(|lamp| self.caster(lamp, origin)).collect();
        let mut parts: Vec<Part> = (0..description.models.len())
            .flat_map(|model| self.parts_in(model, seconds, &self.pose(model, seconds, origin)))
            .collect();
        parts.extend(self.floor(seconds).map(|height| Part {
            owner: None,
            asset: 0,
            mesh: 0,
            matrix: Mat4::from_scale_rotation_translation(
                Vec3::splat(2.5 * horizon),
                Quat::IDENTITY,
                Vec3::Y * (height - origin.y),
            ),
            params: ModelParams { color: stage.floor_color, roughness: Some(1.0), ..ModelParams::default() },
            skin: None,
            morph_weights: Vec::new(),
            colors: None,
        }));
        let moves = description.stage.moves() || (0..description.models.len()).any(|model| self.model_moves(model));
        let plan = if parts.is_empty() { no_shadows(&view) } else { Plan::new(&shadows, &view, &casters) };
        let mut sprites: Vec<_> =
            (0..description.sprites.len()).map(|sprite| self.sprite(sprite, seconds, origin)).collect();
        let away = |sprite: &Sprite| plan.forward.dot(sprite.position.extend(1.0));
        sprites.sort_by(|a, b| away(&b.1).total_cmp(&away(&a.1)));
        let emitters = description.emitters.iter().map(|emitter| emitter.at(seconds)).map(|emitter| {
            let middle = emitter.position - origin + Vec3::Y * (0.45 * emitter.height);
            Sprite {
                tint: Vec3::splat(emitter.strength).extend(0.0),
                near_fade: 0.0,
                ..Sprite::new(middle, emitter.height, 0.0)
            }
        });
        let version = if moves { seconds.to_bits() } else { 0 };
        Shot {
            view,
            stage,
            lamps,
            version,
            parts,
            horizon,
            sprites,
            emitters: emitters.map(|plume| (0, plume)).collect(),
            plan,
        }
    }

    pub(crate) fn parts_in(&self, entry: usize, seconds: f64, pose: &Pose) -> Vec<Part> {
        let (asset, params) = (self.asset_of_model[entry], self.description.models[entry].at(seconds));
        let model = &self.assets[asset].model;
        let method = params.method.unwrap_or_else(|| model.usual_method());
        let part = |node: usize| {
            let mesh = model.nodes[node].mesh?;
            Some(Part {
                owner: Some((entry, node)),
                asset,
                mesh,
                matrix: pose.world[node],
                params: params.clone(),
                skin: model.nodes[node].skin.map(|skin| (model.joints(skin, pose), method)),
                morph_weights: pose.weights[node].clone(),
                colors: None,
            })
        };
        model.descendants(model.roots.clone()).into_iter().filter_map(part).collect()
    }

    fn sprite(&self, entry: usize, seconds: f64, origin: Vec3) -> (usize, Sprite) {
        let (params, index) = (self.description.sprites[entry].at(seconds), self.book_of_sprite[entry]);
        let book = &self.books[index].0;
        let at = params.at.unwrap_or(book.position((seconds - params.start) * params.speed));
        let sprite = Sprite {
            tint: (params.color.linear() * params.brightness).extend(f32::from(!params.additive)) * params.opacity,
            rotation: params.rotation.to_radians(),
            motion: f32::from(!params.cross_fade),
            emission: params.emission,
            upright: params.upright.into(),
            at_base: (params.pivot == Pivot::Base).into(),
            softness: params.softness,
            near_fade: params.near_fade,
            ..Sprite::new(params.position - origin, params.height, book.timeline.wrap(at) as f32)
        };
        (index, sprite)
    }
}
