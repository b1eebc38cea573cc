//! Keyframes, sampled as glTF 2.0 defines in its appendix C.

use glam::{Quat, Vec4};

/// Channels that play together.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    /// Its name, which may be empty.
    pub name: String,
    /// What it moves.
    pub channels: Vec<Channel>,
}

/// What a channel sets on its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion's x, y, z and w.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number for each morph target.
    Weights,
}

/// How a value gets from one keyframe to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps.
    Step,
    /// Evenly; a rotation takes the shorter way round.
    Linear,
    /// Along a Hermite curve. Each keyframe holds an in-tangent, a value and an out-tangent.
    CubicSpline,
}

/// One property of one node over time.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The node.
    pub node: usize,
    /// What is set.
    pub property: Property,
    /// How keyframes are joined.
    pub interpolation: Interpolation,
    /// The keyframes' seconds, in order. There is at least one.
    pub times: Vec<f32>,
    /// The keyframes' numbers, equally many for each.
    pub values: Vec<f32>,
}

impl Channel {
    /// The value at `time`. Outside the keyframes it is the first or the last.
    pub fn sample(&self, time: f32) -> Vec<f32> {
        let parts = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let width = self.values.len() / (self.times.len() * parts);
        let part = |key: usize, part: usize| &self.values[(key * parts + part) * width..][..width];
        let value = |key: usize| part(key, parts / 2);
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(next.saturating_sub(1)).to_vec();
        }
        let (key, span) = (next - 1, self.times[next] - self.times[next - 1]);
        let t = (time - self.times[key]) / span;
        let (from, to) = (value(key), value(next));
        match (self.interpolation, self.property) {
            (Interpolation::CubicSpline, _) => {
                let (ease, leaving, arriving) = (t * t * (3.0 - 2.0 * t), t * (1.0 - t).powi(2), t * t * (t - 1.0));
                let slopes = |at: usize| span * (leaving * part(key, 2)[at] + arriving * part(next, 0)[at]);
                (0..width).map(|at| from[at] + (to[at] - from[at]) * ease + slopes(at)).collect()
            }
            (_, Property::Rotation) => unit_quaternion(from).slerp(unit_quaternion(to), t).to_array().into(),
            _ => from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect(),
        }
    }
}

/// Quantised and cubic keyframes are not quite of unit length.
pub(super) fn unit_quaternion(values: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(values).normalize_or(Vec4::W))
}

impl Animation {
    /// The time of its last key.
    pub fn end(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}
