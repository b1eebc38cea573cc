//! Finds the loop whose seam shows least.
//!
//! An overlap morphs each of its frames into the one a lap later. It must be long enough for that change to hide in the
//! effect's own, and then it shows as much as those pairs differ in all.

use emberkit_core::flipbook::Params;
use emberkit_core::{FrameSource, Picture, Unwatched, Vec4, resample};
use rayon::prelude::*;

use crate::flipbook::BakeError;
use crate::flipbook::base::appearance::perceive;
use crate::flipbook::base::sources::Reading;

/// Frames are compared at this size, and no more than so many of them.
const SIDE: usize = 40;
const MOST_FRAMES: usize = 256;
/// A change that is this share of the effect's own from frame to frame goes unseen. In squared error.
const UNSEEN: f32 = 0.08;
/// A step from the last frame to the first is no seam if it is at most this many times those beside it.
const JOINED: f32 = 1.6;
/// A one-shot's ends meet too, but one changes less than this share of what the other, or its middle, does.
const LIVELY: f32 = 0.25;

/// The part of a source that makes the best loop.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct FoundLoop {
    /// Its first frame, from zero.
    pub first: usize,
    /// How many frames it uses, with the overlap.
    pub frames: usize,
    /// How many at its end are morphed into its start. A source that loops already needs none.
    pub overlap: usize,
}

fn thumbnail(source: &dyn FrameSource, index: usize, reading: Reading) -> Result<Picture, BakeError> {
    let small = resample::image(&reading.frame(source, index)?, source.size().into(), source.size().within(SIDE));
    Ok(small.map(|pixel| perceive(Vec4::saturate(pixel))))
}

fn change(from: &Picture, to: &Picture) -> f32 {
    from.pixels().iter().zip(to.pixels()).map(|(from, to)| from.distance_squared(*to)).sum()
}

/// Whether the first frame of `source` follows its last, with the effect still going.
pub fn seems_to_loop(source: &dyn FrameSource) -> Result<bool, BakeError> {
    let count = source.count();
    if count < 4 {
        return Ok(false);
    }
    let frame = |index| thumbnail(source, index, Reading(&Unwatched));
    let step = |from, to| Ok::<_, BakeError>(change(&frame(from)?, &frame(to)?));
    let (first, last, middle) = (step(0, 1)?, step(count - 2, count - 1)?, step(count / 2 - 1, count / 2)?);
    Ok(step(count - 1, 0)? <= JOINED * first.midpoint(last) && first.min(last) > LIVELY * middle.max(first).max(last))
}

impl FoundLoop {
    /// It starts in the source's first third, and a lap lasts at least half of the source.
    pub(super) fn of(source: &dyn FrameSource, held: Option<usize>, reading: Reading) -> Result<Self, BakeError> {
        let count = source.count();
        let whole = Self { first: 0, frames: count, overlap: held.unwrap_or(0) };
        if held.is_none() && seems_to_loop(source)? {
            return Ok(whole);
        }
        let stride = count.div_ceil(MOST_FRAMES).max(1);
        let frames: Vec<Picture> = (0..count.div_ceil(stride))
            .into_par_iter()
            .map(|at| thumbnail(source, at * stride, reading))
            .collect::<Result<_, _>>()?;
        let steps = frames.windows(2).map(|pair| change(&pair[0], &pair[1])).sum::<f32>() / frames.len().max(2) as f32;
        let best_of_lap = |lap: usize| {
            let changes = Vec::from_iter((lap..frames.len()).map(|at| change(&frames[at - lap], &frames[at])));
            let from = |first: usize| {
                let sum = |overlap: usize| changes[first..first + overlap].iter().sum::<f32>();
                let hurry =
                    |overlap: usize| sum(overlap) / (overlap as f32).powi(3) / (UNSEEN * steps).max(f32::MIN_POSITIVE);
                let room = changes.len() - first;
                let overlap = match held {
                    Some(held) => Some(held.div_ceil(stride)).filter(|&held| held <= room)?,
                    None => (1..=room).find(|&overlap| hurry(overlap) <= 1.0).unwrap_or(room),
                };
                // A short lap is soon recognised.
                let seam = (sum(overlap) + UNSEEN * steps) * hurry(overlap).max(1.0) / lap as f32;
                let overlap = held.unwrap_or(overlap * stride).min(count - (first + lap) * stride);
                Some((seam, Self { first: first * stride, frames: lap * stride + overlap, overlap }))
            };
            (0..changes.len().min(frames.len() / 3 + 1)).filter_map(from).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let laps: Vec<_> =
            (frames.len().div_ceil(2).max(2)..frames.len()).into_par_iter().filter_map(best_of_lap).collect();
        Ok(laps.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(whole, |best| best.1))
    }

    /// `params`, for baking this loop.
    pub fn applied_to(self, params: &Params) -> Params {
        Params { r#loop: true, overlap: Some(self.overlap).filter(|&overlap| overlap > 0), ..params.clone() }
    }
}
