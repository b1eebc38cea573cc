//! How bright a picture really is. Eight bits are spread from black to that, so one stray pixel must not decide it.

use crate::Picture;

/// A renderer's pixel filter spreads a firefly over up to three pixels, so what is longer is part of the effect.
const LEAST_RUN: usize = 4;
/// Lone pixels that make up this share of what is lit are sparks, and part of the effect too.
const SPARK_SHARE: f32 = 0.01;
/// A flame's very core may be this much brighter than the pixels around it.
const HEADROOM: f32 = 4.0;
/// Darker than the darkest sRGB byte.
const UNLIT: f32 = 3e-4;

/// The brightest red, green or blue in `picture` that is not a stray, or 1 if that is more.
pub fn peak(picture: &Picture) -> f32 {
    let brightness = picture.map(|pixel| pixel.truncate().max_element());
    let (values, width) = (brightness.pixels(), picture.size().width);
    let (mut bright, mut sustained) = (Vec::new(), 1.0 / HEADROOM);
    for (at, &value) in values.iter().enumerate().filter(|(_, value)| **value > 1.0 / HEADROOM) {
        bright.push(value);
        let run =
            |step: usize| (0..LEAST_RUN).map(|n| *values.get(at + n * step).unwrap_or(&0.0)).fold(value, f32::min);
        if value > sustained {
            sustained = sustained.max(run(1)).max(run(width));
        }
    }
    // A few strays would be that share of a nearly empty frame.
    let sparks = (values.iter().filter(|&&value| value > UNLIT).count() as f32 * SPARK_SHARE) as usize;
    let sparks = sparks.max(LEAST_RUN * LEAST_RUN);
    if sparks < bright.len() {
        sustained = sustained.max(*bright.select_nth_unstable_by(sparks, |a, b| b.total_cmp(a)).1);
    }
    bright.into_iter().filter(|&value| value <= HEADROOM * sustained).fold(1.0, f32::max)
}

/// The scale and offset that bring data from `lowest` to `highest` into 0..1. Signed data is centred on one half, as a
/// normal map is.
pub fn data_range(lowest: f32, highest: f32) -> (f32, f32) {
    let reach = highest.max(-lowest).max(1.0);
    if lowest < 0.0 { (2.0 * reach, -reach) } else { (reach, 0.0) }
}

/// For keys with these `peaks`, or with none if they show nothing: each one's share of the highest, if the darkest would
/// otherwise be left with too few of its 8 bits.
pub fn gains(peaks: &[Option<f32>]) -> Option<Vec<f32>> {
    /// At this ratio, white is left with 100 of the 255 steps.
    const WIDEST: f32 = 8.0;
    let [lowest, highest] = [f32::min, f32::max].map(|pick| peaks.iter().flatten().copied().reduce(pick));
    let (lowest, highest) = lowest.zip(highest).filter(|(lowest, highest)| *highest > WIDEST * lowest)?;
    Some(peaks.iter().map(|peak| peak.unwrap_or(lowest) / highest).collect())
}
