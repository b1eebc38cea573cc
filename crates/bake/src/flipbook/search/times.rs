//! What is lost by having fewer keys, and where they should fall.
//!
//! Frames that are 2, 4, 8 and so on apart are interpolated along their flow, and compared with the one between them.
//! That gives the error of any interval, and dynamic programming finds the keys with the least sum.

use emberkit_core::resample::{self, Filter};
use emberkit_core::{Picture, Region, Size};
use rayon::prelude::*;

use super::{along, difference};
use crate::flipbook::BakeError;
use crate::flipbook::base::layers::{Frame, without_overshoot};
use crate::flipbook::base::sources::Reading;
use crate::flipbook::flow::interpolate::{Gap, Purpose};
use crate::flipbook::flow::optical::Flow;
use crate::flipbook::plan::Draft;
use crate::flipbook::plan::survey::{Scrutiny, Survey, within_area};
use crate::flipbook::source::fill_outside;

/// Flow needs a few pixels, even along a thin streak.
const LEAST_SIDE: usize = 16;
/// Flow is measured at this size or a little more, which is enough to rank intervals.
const FLOW_SIDE: usize = 40;
/// No interval is longer than this many times the mean, which bounds the search.
const LONGEST: usize = 4;
/// The error between neighbouring frames cannot be measured, and is taken as this share of that over two steps.
const SINGLE_STEP: f32 = 0.45;
/// The error is worked out for this many counts of keys in each doubling, and interpolated between.
const COUNTS_PER_DOUBLING: f32 = 2.0;

/// Time counts *steps* from one thumbnail to the next.
pub struct Change {
    looping: bool,
    /// The source's length in frames, and the frames in a step.
    length: usize,
    stride: usize,
    may_be_uneven: bool,
    /// For each length of an interval from one step on: the error up to each step, if all intervals were that long.
    totals: Vec<Vec<f32>>,
    /// The least error with 1, 1.4, 2 and so on intervals.
    least: Vec<f32>,
}

impl Change {
    pub fn of(draft: &Draft, may_be_uneven: bool, reading: Reading) -> Result<Self, BakeError> {
        let schedule = &draft.plan.schedule;
        let (length, stride) = (schedule.length(), Scrutiny::stride(schedule.frame_count()));
        let (steps, last) = (length.div_ceil(stride), (schedule.frame_count() - 1) / stride);
        let of_span = |span: usize| {
            let miss = |at: usize| {
                let first = (at * span).min(last - span);
                reading
                    .proceed()
                    .map(|()| stride as f32 * miss(draft, [0, span / 2, span].map(|step| (first + step) * stride)))
            };
            (0..steps.div_ceil(span)).into_par_iter().map(miss).collect::<Result<Vec<f32>, _>>()
        };
        let spans = (1..=last.max(1).ilog2()).into_par_iter().map(|power| of_span(1 << power));
        let misses: Vec<Vec<f32>> = spans.collect::<Result<_, _>>()?;
        let around = |step: usize| -> Vec<f32> {
            let at_span = |(level, misses): (usize, &Vec<f32>)| {
                along(misses, ((step as f32 + 0.5) / (2 << level) as f32 - 0.5).clamp(0.0, (misses.len() - 1) as f32))
            };
            // A longer interval is never better, though a flow may be lucky.
            let rising = misses.iter().enumerate().map(at_span).scan(0.0, |most: &mut f32, miss| {
                *most = most.max(miss);
                Some(*most)
            });
            rising.chain(misses.is_empty().then_some(0.0)).collect()
        };
        let curves: Vec<Vec<f32>> = (0..steps).map(around).collect();

        let totals = |span: usize| {
            let errors = curves
                .iter()
                .map(|curve| if span == 1 { SINGLE_STEP * curve[0] } else { along(curve, (span as f32).log2() - 1.0) });
            [0.0]
                .into_iter()
                .chain(errors)
                .scan(0.0, |sum, error| {
                    *sum += error;
                    Some(*sum)
                })
                .collect()
        };
        let totals = (1..steps + 1).into_par_iter().map(totals).collect();
        let mut change = Self { looping: schedule.looping(), length, stride, may_be_uneven, totals, least: Vec::new() };
        let rungs = 0..((steps as f32).log2() * COUNTS_PER_DOUBLING).ceil() as usize + 1;
        change.least =
            rungs.into_par_iter().map(|rung| change.least_error((rung as f32 / COUNTS_PER_DOUBLING).exp2())).collect();
        Ok(change)
    }

    fn steps(&self) -> usize {
        self.totals.len()
    }

    fn intervals(&self, keys: usize) -> usize {
        keys - usize::from(!self.looping)
    }

    /// The squared error over all frames with so many `keys`.
    pub fn error(&self, keys: usize) -> f32 {
        let place = (self.intervals(keys) as f32).log2() * COUNTS_PER_DOUBLING;
        along(&self.least, place.min((self.least.len() - 1) as f32))
    }

    /// The ages of so many `keys`, unless they are best evenly spaced.
    pub fn times(&self, keys: usize) -> Option<Vec<f64>> {
        let intervals = self.intervals(keys);
        let steps = (self.may_be_uneven && intervals < self.steps()).then(|| self.place(intervals).1)?;
        Some(
            steps[..keys]
                .iter()
                .map(|step| (step * self.stride).min(self.length) as f64 / self.length as f64)
                .collect(),
        )
    }

    fn least_error(&self, intervals: f32) -> f32 {
        let even = |intervals: f32| {
            let sums: Vec<f32> = self.totals.iter().map(|totals| totals[self.steps()]).collect();
            along(&sums, self.steps() as f32 / intervals - 1.0)
        };
        let whole = (intervals.round() as usize).min(self.steps());
        if self.may_be_uneven { self.place(whole).0 * even(intervals) / even(whole as f32) } else { even(intervals) }
    }

    /// The least error of so many `intervals`, and the steps at which they start and the last one ends.
    fn place(&self, intervals: usize) -> (f32, Vec<usize>) {
        let (steps, longest) = (self.steps(), (LONGEST * self.steps()).div_ceil(intervals).min(self.steps()));
        // For each count of intervals and each step that they end at: the least error, and the last one's length.
        let mut best = vec![vec![(f32::INFINITY, 0); steps + 1]; intervals + 1];
        best[0][0].0 = 0.0;
        for count in 1..=intervals {
            for end in count..=steps - (intervals - count) {
                let ending = |span: usize| {
                    let totals = &self.totals[span - 1];
                    (best[count - 1][end - span].0 + (totals[end] - totals[end - span]), span)
                };
                let least = (1..=longest.min(end)).map(ending).min_by(|a, b| a.0.total_cmp(&b.0));
                best[count][end] = least.expect("an interval can be one step long");
            }
        }
        let mut ends = vec![steps; intervals + 1];
        for count in (1..=intervals).rev() {
            ends[count - 1] = ends[count] - best[count][ends[count]].1;
        }
        (best[intervals][steps].0, ends)
    }
}

/// The squared error of making the second of three `frames` from the others.
fn miss(draft: &Draft, frames: [usize; 3]) -> f32 {
    let (layout, glimpses) = (draft.plan.layout, frames.map(|frame| &draft.glimpses[0][&frame]));
    let Some(part) = Survey::bounds(glimpses.map(|glimpse| glimpse.survey), layout.frame) else { return 0.0 };
    let size = within_area(part.size, Scrutiny::area(draft.plan.schedule.frame_count()));
    let (size, backdrop) =
        (Size::new(size.width.max(LEAST_SIDE), size.height.max(LEAST_SIDE)), draft.plan.surveys[0].backdrop);
    let [first, middle, last] = glimpses.map(|glimpse| {
        let Some((thumbnail, bounds)) = glimpse.thumbnail.as_ref().zip(Survey::bounds([glimpse.survey], layout.frame))
        else {
            return Picture::filled(size, backdrop);
        };
        let (uv, pixels) = (Region::from(part).within(bounds.into()), thumbnail.size().as_vec2());
        let region = Region { origin: uv.origin * pixels, extent: uv.extent * pixels };
        let mut picture = resample::picture(thumbnail, region, size, Filter::Sharp).map(without_overshoot);
        fill_outside(&mut picture, Region::from(bounds).within(part.into()), backdrop);
        picture
    });
    let [first, last] = [first, last].map(|picture| Frame::new(vec![picture]));
    let flow = Flow::new([&first, &last], first.color().level_of_at_least(FLOW_SIDE));
    let gap = Gap { frames: [&first, &last], joins_keys: true, flow: &flow, neighbours: [None; 2] };
    difference(&gap.layers(0.5, Purpose::Target)[0].0[0], &middle) * part.size.area() as f32
}
