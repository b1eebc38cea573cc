//! What is lost by giving keys fewer texels.

use emberkit_core::resample::{self, Filter};
use emberkit_core::{Picture, Size, Vec2};
use rayon::prelude::*;

use super::{along, difference};
use crate::flipbook::BakeError;
use crate::flipbook::base::layers::without_overshoot;
use crate::flipbook::base::sources::{Reading, Sources};
use crate::flipbook::plan::Draft;
use crate::flipbook::plan::survey::within_area;

/// Detail changes slowly, so a few frames tell it.
const FRAMES: usize = 8;
/// Each is shrunk to a half, a quarter and so on, this many times.
const HALVINGS: usize = 4;
/// Compression misses by this share of the squared step between texels, which is all that smooth smoke loses.
const BLOCK_NOISE: f32 = 0.012;
/// Read between its texels, a key shows the detail of one that is this many times smaller.
const FILTER_LOSS: f32 = 1.2;

struct Sample {
    /// The pixels that the effect spans.
    extent: Vec2,
    /// Summed over the frames that it stands for, at each halving.
    losses: [f32; HALVINGS],
}

pub struct Detail(Vec<Sample>);

impl Detail {
    pub fn of(draft: &Draft, sources: &Sources, reading: Reading) -> Result<Self, BakeError> {
        let frames = draft.plan.schedule.frame_count();
        let count = frames.min(FRAMES);
        let sample = |at: usize| {
            let index = (2 * at + 1) * frames / (2 * count);
            let Some(bounds) = draft.bounds(index) else { return Ok(None) };
            let size = Size::new(bounds.extent.x as usize, bounds.extent.y as usize);
            let whole = resample::image(&reading.frame(sources.color, index)?, bounds, size).map(without_overshoot);
            let losses = std::array::from_fn(|halving| {
                let small = within_area(size, (size.area() >> (2 * halving + 2)).max(1));
                let shrunk = resample::picture(&whole, size.into(), small, Filter::Sharp);
                let shown = resample::picture(&shrunk, small.into(), size, Filter::Sharp).map(without_overshoot);
                (difference(&shown, &whole) + BLOCK_NOISE * contrast(&shrunk)) * (size.area() * frames) as f32
                    / count as f32
            });
            Ok(Some(Sample { extent: bounds.extent, losses }))
        };
        let samples: Vec<Result<_, BakeError>> = (0..count).into_par_iter().map(sample).collect();
        Ok(Self(samples.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?))
    }

    /// The squared error over all frames, if a cell has so many `texels` across and down. It spans a `fixed` box of so many
    /// pixels, or else follows the effect.
    pub fn error(&self, texels: Vec2, fixed: Option<Vec2>) -> f32 {
        let of_sample = |sample: &Sample| {
            let shrinkage =
                (fixed.unwrap_or(sample.extent) / texels).max(Vec2::ONE).length() * std::f32::consts::FRAC_1_SQRT_2;
            along(&sample.losses, (FILTER_LOSS * shrinkage).log2() - 1.0)
        };
        self.0.iter().map(of_sample).sum()
    }
}

/// The mean squared step from one texel to the next, across and down.
fn contrast(picture: &Picture) -> f32 {
    let inner = Size::new(picture.size().width - 1, picture.size().height - 1);
    if inner.area() == 0 {
        return 0.0;
    }
    let picture = picture.map(without_overshoot);
    [(1, 0), (0, 1)].map(|(x, y)| difference(&picture.crop(x, y, inner), &picture.crop(0, 0, inner))).iter().sum()
}
