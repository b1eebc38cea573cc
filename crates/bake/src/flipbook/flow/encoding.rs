//! How a renderer encodes velocity. No two agree, so scale, signs, zero and curve are fitted to the frames.

use std::fmt;

use emberkit_core::color::{decode_srgb, encode_srgb};
use emberkit_core::{Vec2, Vec4};
use glam::{DMat4, DVec4, Vec4Swizzles};
use rayon::prelude::*;

/// The cost of a zero away from the usual places, relative to the evidence. It decides between scale and zero
/// when everything moves alike, and keeps a blank pass from passing as a steady drift.
const ZERO_PRIOR: f64 = 0.01;

/// A less usual encoding has to be this much better to win.
const MARGIN: f64 = 0.985;

/// The curve that was applied to the values.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Curve {
    /// None.
    Linear,
    /// They were encoded as sRGB.
    Srgb,
    /// They were decoded as if they were sRGB.
    InverseSrgb,
    /// They were raised to one over this.
    Gamma(f32),
}

impl Curve {
    fn undo(self, stored: Vec2) -> Vec2 {
        let undo = |value: f32| match self {
            Self::Linear => value,
            Self::Srgb => decode_srgb(value),
            Self::InverseSrgb => encode_srgb(value),
            Self::Gamma(gamma) => value.max(0.0).powf(gamma),
        };
        stored.map(undo)
    }
}

/// Which channels of which frame describe the motion from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Timing {
    /// The first two channels are the velocity at each frame's own instant.
    Instant,
    /// They lead to the next frame.
    ToNext,
    /// They come from the previous frame.
    FromPrevious,
    /// They come from the previous frame and the other two lead to the next, as in Blender.
    BothWays,
}

/// What was found out about a velocity pass: pixels per frame, y up, are `scale * (value - zero)`.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Encoding {
    /// In source pixels per frame, for right and for up. A negative one is a flipped axis.
    pub scale: [f32; 2],
    /// The value that means no motion, once the curve is undone.
    pub zero: [f32; 2],
    /// The curve on the stored values.
    pub curve: Curve,
    /// Which channels, from 0 for red, are horizontal and vertical.
    pub channels: [usize; 2],
    /// Whether the values were multiplied by the effect's alpha.
    pub premultiplied: bool,
    /// What instant the values describe.
    pub timing: Timing,
}

/// A pass at one point of one frame, and the effect's alpha there.
pub type Stored = (Vec4, f32);

/// What the frames say about the motion at one point.
pub struct Observation {
    /// The pass where the point is in the earlier and in the later frame.
    pub stored: [Stored; 2],
    /// The motion so far, in source pixels per frame, y up.
    pub motion: Vec2,
    /// The pictures' mismatch around that: the curvature xx, xy and yy, and half the gradient.
    pub curvature: [f32; 3],
    pub gradient: Vec2,
}

impl Observation {
    fn stiff(&self, v: Vec2) -> Vec2 {
        let [xx, xy, yy] = self.curvature;
        Vec2::new(xx * v.x + xy * v.y, xy * v.x + yy * v.y)
    }
}

impl Encoding {
    /// Source pixels per frame, y up.
    pub(super) fn decode(&self, stored: [Stored; 2]) -> Vec2 {
        Vec2::from(self.scale) * self.centered(stored)
    }

    fn centered(&self, [early, late]: [Stored; 2]) -> Vec2 {
        let read = |(stored, alpha): Stored, shift: usize| {
            let value = Vec2::from(self.channels.map(|channel| stored[(channel + shift) % 4]));
            self.curve.undo(if self.premultiplied { value / alpha.max(1e-3) } else { value })
        };
        let value = match self.timing {
            Timing::Instant => read(early, 0).midpoint(read(late, 0)),
            Timing::ToNext => read(early, 0),
            Timing::FromPrevious => read(late, 0),
            Timing::BothWays => read(early, 2).midpoint(read(late, 0)),
        };
        value - Vec2::from(self.zero)
    }

    /// How much of `stored` is signal: dividing by a faint alpha leaves mostly noise.
    pub(super) fn clarity(&self, [early, late]: [Stored; 2]) -> f32 {
        if self.premultiplied { (early.1.min(late.1) * 10.0).min(1.0) } else { 1.0 }
    }

    /// The encoding that best explains `observations`. Each choice is made in turn, the most telling first.
    pub(super) fn fit(observations: &[Observation]) -> Self {
        let best = |candidates: Vec<Self>| {
            let fits: Vec<(Self, f64)> = candidates.into_par_iter().map(|c| (c, c.solve(observations).1)).collect();
            fits.into_iter()
                .reduce(|best, next| if next.1 < MARGIN * best.1 { next } else { best })
                .expect("there are candidates")
                .0
        };
        let is_signed =
            observations.iter().any(|o| o.stored[0].0.min_element() < 0.0 || o.stored[0].0.max_element() > 1.001);
        let zero = [if is_signed { 0.0 } else { 0.5 }; 2];
        let plain = Self {
            scale: [0.0; 2],
            zero,
            curve: Curve::Linear,
            channels: [0, 1],
            premultiplied: false,
            timing: Timing::Instant,
        };
        // A simulation with z up, seen from the front or the side, has the vertical in blue.
        let orders = [[0, 1], [1, 0], [0, 2], [1, 2]];
        let mut found = best(
            [false, true]
                .into_iter()
                .flat_map(|premultiplied| orders.map(|channels| Self { channels, premultiplied, ..plain }))
                .collect(),
        );
        if !is_signed {
            let gammas = [2.2, 1.0 / 2.2, 1.8, 1.0 / 1.8, 1.4, 1.0 / 1.4, 2.6].map(Curve::Gamma);
            let curves = [Curve::Linear, Curve::Srgb, Curve::InverseSrgb].into_iter().chain(gammas);
            found =
                best(curves.map(|curve| Self { curve, ..found }).chain([Self { zero: [0.0; 2], ..found }]).collect());
        }
        best(
            [Timing::Instant, Timing::BothWays, Timing::ToNext, Timing::FromPrevious]
                .map(|timing| Self { timing, ..found })
                .into(),
        )
    }

    /// This encoding with the scale and zero of least squares, and the error that is left.
    pub(super) fn solve(self, observations: &[Observation]) -> (Self, f64) {
        // The unknowns are the scale and the motion at the assumed zero, each in x and y.
        let (mut normal, mut wanted, mut constant) = (DMat4::ZERO, DVec4::ZERO, 0.0);
        for observation in observations {
            let value = self.centered(observation.stored);
            let transposed = |v: Vec2| Vec4::from((value * v, v)).as_dvec4();
            let [x, y] = [Vec2::X, Vec2::Y].map(|axis| transposed(observation.stiff(axis)));
            normal += DMat4::from_cols(x * f64::from(value.x), y * f64::from(value.y), x, y);
            wanted += transposed(observation.stiff(observation.motion) - observation.gradient);
            constant += f64::from(observation.motion.dot(observation.stiff(observation.motion)));
        }
        let unused_axis = 1e-6 * (normal.x_axis.x + normal.y_axis.y) + 1e-20;
        let prior = ZERO_PRIOR * (normal.z_axis.z + normal.w_axis.w) + 1e-20;
        let solution =
            (normal + DMat4::from_diagonal(DVec4::new(unused_axis, unused_axis, prior, prior))).inverse() * wanted;
        let (scale, drift) = (solution.xy().as_vec2(), solution.zw().as_vec2());
        let shift = Vec2::select((drift / scale).abs().cmplt(Vec2::ONE), drift / scale, Vec2::ZERO);
        let pull: f64 = observations.iter().map(|o| f64::from(o.motion.dot(o.gradient))).sum();
        let error = (constant - 2.0 * pull - solution.dot(wanted)).max(0.01 * constant);
        (Self { scale: scale.into(), zero: (Vec2::from(self.zero) - shift).into(), ..self }, error)
    }

    /// The share of the observed motion that this reproduces, from 0 to 1.
    pub(super) fn agreement(&self, observations: &[Observation]) -> f32 {
        let energy = |of: &dyn Fn(&Observation) -> Vec2| {
            observations.iter().map(|o| f64::from(of(o).dot(o.stiff(of(o))))).sum::<f64>()
        };
        (1.0 - energy(&|o| self.decode(o.stored) - o.motion) / energy(&|o| o.motion)).max(0.0) as f32
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [across, upward] = self.channels.map(|channel| ["R", "G", "B"][channel]);
        let [x, y] = self.scale;
        let (right, up) = (if x < 0.0 { "left" } else { "right" }, if y < 0.0 { "down" } else { "up" });
        write!(f, "{across} is {right} and {upward} is {up}, {:.3} and {:.3} px a frame per unit, ", x.abs(), y.abs())?;
        write!(f, "zero at {:.3} and {:.3}, ", self.zero[0], self.zero[1])?;
        f.write_str(if self.premultiplied { "premultiplied, " } else { "" })?;
        match self.curve {
            Curve::Linear => write!(f, "no gamma"),
            Curve::Srgb => write!(f, "sRGB gamma"),
            Curve::InverseSrgb => write!(f, "inverse sRGB gamma"),
            Curve::Gamma(gamma) => write!(f, "gamma {gamma:.2}"),
        }
    }
}
