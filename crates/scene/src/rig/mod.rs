//! What each skinning method does to a rig: where linear blending loses most volume, and pictures of that spot.

mod heat;
mod skeleton;
mod study;
mod volume;

use emberkit_core::Vec3;
use emberkit_core::model::{Model, Pose};
use emberkit_core::skinning::Method;
use rayon::prelude::*;

pub use self::heat::FULL_HEAT;
use self::skeleton::Bone;
pub use self::study::{Look, Study};
use self::volume::Spot;

/// How many even steps of a clip are tried. As many again narrow down the worst.
const INSTANTS: usize = 24;
/// How many of a spot's triangles stand for it in the search.
const SAMPLED_TRIANGLES: usize = 1000;
/// What is done to each joint of a rig that has no clips.
const TRIALS: [Vec3; 5] = [
    Vec3::new(90.0, 0.0, 0.0),
    Vec3::new(0.0, 90.0, 0.0),
    Vec3::new(0.0, -90.0, 0.0),
    Vec3::new(0.0, 0.0, 90.0),
    Vec3::new(0.0, 0.0, -90.0),
];

/// A pose, and the joint that is looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    /// The animation's number, or none for the nodes' own pose.
    pub clip: Option<usize>,
    /// The time in it.
    pub seconds: f32,
    /// Which of [`Rig::joint_names`].
    pub joint: usize,
    /// The degrees by which that joint is also twisted, bent, and bent sideways.
    pub turn: Vec3,
}

/// The joints of a model around which skin is blended. Its methods take that model.
pub struct Rig {
    bones: Vec<Vec<Bone>>,
    spots: Vec<Spot>,
}

impl Rig {
    /// None if every part of `model` is rigid.
    pub fn new(model: &Model) -> Option<Self> {
        let bones = skeleton::bones(model);
        let spots = volume::spots(model, &bones, usize::MAX);
        (!spots.is_empty()).then_some(Self { bones, spots })
    }

    /// One for each joint that has blended skin.
    pub fn joint_names(&self, model: &Model) -> Vec<String> {
        self.spots.iter().map(|spot| named(&model.nodes[spot.bone.node].name, "node", spot.bone.node)).collect()
    }

    /// Each animation's name and seconds.
    pub fn clips(model: &Model) -> Vec<(String, f32)> {
        model.animations.iter().enumerate().map(|(at, clip)| (named(&clip.name, "clip", at), clip.end())).collect()
    }

    fn pose(&self, model: &Model, stance: &Stance) -> Pose {
        let mut pose = model.pose(stance.clip.map(|clip| &model.animations[clip]), stance.seconds);
        self.spots[stance.joint].bone.turn(model, &mut pose, stance.turn);
        pose
    }

    /// The share of the volume around the joint that each of [`Method::ALL`] keeps.
    pub fn kept(&self, model: &Model, stance: &Stance) -> Vec<f32> {
        let spot = &self.spots[stance.joint];
        let joints = model.joints(spot.skin, &self.pose(model, stance));
        Method::ALL.par_iter().map(|&method| spot.kept(model, &joints, method)).collect()
    }

    /// Where linear blending loses most in the model's clips or, if none bends a joint, with each joint turned by 90 degrees.
    pub fn worst(&self, model: &Model) -> Stance {
        let samples = volume::spots(model, &self.bones, SAMPLED_TRIANGLES);
        let sample_of =
            |spot: &Spot| samples.iter().find(|sample| (sample.skin, sample.joint) == (spot.skin, spot.joint));
        let samples = Vec::from_iter(self.spots.iter().map(|spot| sample_of(spot).unwrap_or(spot)));
        // By the spot's width, so that it is how far the skin sinks. What every method loses is the pose's own doing.
        let loss = |joint: usize, joints: &[_]| {
            let [linear, rigid] =
                [Method::Linear, Method::DualQuaternion].map(|method| samples[joint].cones_kept(model, joints, method));
            let spot = &self.spots[joint];
            let scale = joints[spot.joint].matrix().determinant();
            let share = rigid.min(1.0) - linear.max(0.0);
            if share > 1e-3 { share * (spot.volume * scale).abs().cbrt() } else { 0.0 }
        };
        let most =
            |found: Vec<(f32, Stance)>| found.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let at_instant = |stance: Stance| {
            let pose = self.pose(model, &stance);
            let skins = Vec::from_iter((0..model.skins.len()).map(|skin| model.joints(skin, &pose)));
            most(
                self.spots
                    .iter()
                    .enumerate()
                    .map(|(joint, spot)| (loss(joint, &skins[spot.skin]), Stance { joint, ..stance }))
                    .collect(),
            )
        };
        let within = |clip: usize, from: f32, to: f32| {
            let seconds = |step: usize| {
                (from + (to - from) * step as f32 / INSTANTS as f32).clamp(0.0, model.animations[clip].end())
            };
            let stance = |step| Stance { clip: Some(clip), seconds: seconds(step), ..Stance::default() };
            most((0..=INSTANTS).into_par_iter().map(|step| at_instant(stance(step))).collect())
        };
        let of_clips = model.animations.iter().enumerate().map(|(clip, animation)| within(clip, 0.0, animation.end()));
        if let (f32::MIN_POSITIVE.., Stance { clip: Some(clip), seconds, .. }) = most(of_clips.collect()) {
            let step = model.animations[clip].end() / INSTANTS as f32;
            return within(clip, seconds - step, seconds + step).1;
        }
        let trial = |stance: Stance| {
            (loss(stance.joint, &model.joints(self.spots[stance.joint].skin, &self.pose(model, &stance))), stance)
        };
        let trials = (0..self.spots.len())
            .into_par_iter()
            .flat_map_iter(|joint| TRIALS.map(|turn| Stance { joint, turn, ..Stance::default() }));
        most(trials.map(trial).collect()).1
    }
}

fn named(name: &str, kind: &str, number: usize) -> String {
    if name.is_empty() { format!("{kind} {number}") } else { name.into() }
}
