//! Pictures of instants that no source frame shows.

use emberkit_core::Vec2;

use super::optical::Flow;
use super::warp::Warp;
use crate::flipbook::base::appearance::pixel_of;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::{Frame, Layers, without_overshoot};
use crate::flipbook::base::pyramid::Pyramid;

/// A cut changes the picture at least this many times as much as the gaps on both sides of it do.
const CUT_RATIO: f32 = 2.5;

/// Flows that correlate this well are one motion.
const STEADY: f32 = 0.7;

/// Flow that leaves less than this share of a change is taken for real motion.
const WELL_EXPLAINED: f32 = 0.125;

/// The largest share of cross-fade in a target, and the share across a cut. More would teach the fit to stand still.
const MOST_DOUBT: f32 = 0.45;
const CUT_DOUBT: f32 = 0.7;

/// What a picture is made for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To be looked at: sharp, and mixed in linear light.
    Key,
    /// To be fitted to: the picture with the least expected error, so it hedges where the flow is in doubt.
    Target,
}

/// The time between two consecutive frames.
pub struct Gap<'a> {
    pub frames: [&'a Frame; 2],
    /// Whether both frames are keys.
    pub joins_keys: bool,
    pub flow: &'a Flow,
    /// The flow in the gaps before and after, and their lengths relative to this one's.
    pub neighbours: [Option<(&'a Flow, f32)>; 2],
}

impl<'a> Gap<'a> {
    /// The instant a `fraction` of the way through the gap.
    pub fn layers(&self, fraction: f32, purpose: Purpose) -> Layers {
        let is_cut = self.is_cut();
        // Between two keys the shader dissolves whatever the vectors are, and fitting it to a jump would only crinkle that.
        // Halfway, neither frame is the likelier target.
        if is_cut && !self.joins_keys && (fraction != 0.5 || purpose == Purpose::Key) {
            return self.frames[fraction.round() as usize].layers.clone();
        }
        // A fade is not in doubt.
        let purpose = if Frame::fades(self.frames) { Purpose::Key } else { purpose };
        let size = self.frames[0].color().size();
        let warp = Warp {
            offsets: self.offsets(fraction).map(|offset| offset.resized(size)),
            fraction,
            doubt: match purpose {
                Purpose::Target if is_cut => CUT_DOUBT,
                Purpose::Target if !self.flow.is_guided => self.doubt(),
                _ => 0.0,
            },
            occupancy: &self.flow.occupancy,
        };
        let layer = |layer: usize| match purpose {
            Purpose::Key => warp.picture(self.frames.map(|frame| &frame.layers[layer].0[0]), without_overshoot),
            Purpose::Target => warp
                .picture(self.frames.map(|frame| frame.appearance(layer, 0)), |mix| without_overshoot(pixel_of(mix))),
        };
        (0..self.frames[0].layers.len()).map(layer).map(Pyramid::new).collect()
    }

    fn beside(&self) -> impl Iterator<Item = &Flow> {
        self.neighbours.iter().flatten().map(|neighbour| neighbour.0)
    }

    /// Whether the frames are unrelated, as in a sheet with a different flame in each row: they differ far more
    /// than their neighbours do, and neither by motion alone nor by the same motion for longer, as around a dropped
    /// frame. Nothing lies between two such frames, so the nearer one is shown.
    fn is_cut(&self) -> bool {
        let is_sudden = |beside: &Flow| beside.change > 0.0 && self.flow.change > CUT_RATIO * beside.change;
        self.beside().filter(|beside| is_sudden(beside)).count() == 2
            && self.beside().any(|beside| self.flow.agreement(beside) < STEADY)
            && self.flow.unexplained() > 0.25 * WELL_EXPLAINED
    }

    /// How likely it is that the flow only mimics a change of brightness, as it does in fire. Real motion
    /// explains most of the change between frames, and carries on from one gap to the next.
    fn doubt(&self) -> f32 {
        let steadiness = self.beside().map(|beside| self.flow.agreement(beside)).fold(0.0, f32::max);
        (self.flow.unexplained() / WELL_EXPLAINED).min(1.0) * (1.0 - steadiness) * MOST_DOUBT
    }

    /// Where the path through each point of the instant crosses the two frames, relative to that point.
    ///
    /// The path is a parabola. Its acceleration comes from the neighbouring gaps, as far as they agree with this one.
    fn offsets(&self, fraction: f32) -> [Field; 2] {
        let field = &self.flow.field;
        let side = |(neighbour, sign): (&Option<(&'a Flow, f32)>, f32)| {
            neighbour.map(|(flow, length)| (&flow.field, length, sign, self.flow.agreement(flow)))
        };
        let sides: Vec<_> = self.neighbours.iter().zip([-1.0, 1.0]).filter_map(side).collect();
        let sag = 0.5 * fraction * (1.0 - fraction) / sides.iter().map(|side| side.3).sum::<f32>().max(1.0);
        let mut offsets = [field.clone(), field.clone()];
        let size = field.size();
        for y in 0..size.height {
            for x in 0..size.width {
                let middle = size.uv(x, y) + (0.5 - fraction) * field.texel(x, y);
                let travel = field.travel(middle);
                let acceleration = |&(beside, length, sign, trust): &(&Field, f32, f32, f32)| {
                    let apart = sign * 0.5 * (1.0 + length);
                    (beside.travel(middle + apart * travel) / length - travel) * (trust / apart)
                };
                let lag = sag * sides.iter().map(acceleration).sum::<Vec2>();
                offsets[0].set(x, y, lag - fraction * travel);
                offsets[1].set(x, y, lag + (1.0 - fraction) * travel);
            }
        }
        offsets
    }
}
