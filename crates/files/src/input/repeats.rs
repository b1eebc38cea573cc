//! Frames that regularly repeat the one before: animation on twos, or a video that was converted to a higher rate. Baked
//! as they are, the motion would stop and start.

use emberkit_core::{Image, Picture, resample};
use rayon::prelude::*;

use crate::error::FileError;

/// A picture that is shown for more frames than this is being held on purpose.
const LONGEST_REPEAT: usize = 4;
/// Converting 25 frames a second to 30 repeats every sixth, so this many in a row show any regular repeat.
const PROBED: usize = 7;
/// A change below this share of those around it is only the noise of video compression.
const NOISE: f32 = 0.1;
/// Frames are compared at this size, which averages that noise out.
const SIDE: usize = 96;

/// The frames to keep so that they follow at an even pace, or `None` if there are no regular repeats.
pub fn without_repeats(
    count: usize,
    frame: impl Fn(usize) -> Result<Image, FileError> + Sync,
) -> Result<Option<Vec<usize>>, FileError> {
    let first = count.saturating_sub(PROBED) / 2;
    let probed = changes(first..count.min(first + PROBED), &frame)?;
    if !probed.iter().any(|&change| change <= NOISE * probed.iter().copied().fold(0.0, f32::max)) {
        return Ok(None);
    }
    let changes = changes(0..count, &frame)?;
    let largest = |changes: &[f32]| changes.iter().copied().reduce(f32::max).unwrap_or(f32::MAX);
    let is_repeat = |at: usize| {
        let (before, after) = (
            &changes[at.saturating_sub(LONGEST_REPEAT - 1)..at],
            &changes[at + 1..changes.len().min(at + LONGEST_REPEAT)],
        );
        changes[at] <= NOISE * largest(before).min(largest(after))
    };
    let starts: Vec<usize> = (0..count).filter(|&at| at == 0 || !is_repeat(at - 1)).chain([count]).collect();
    let runs = || starts.windows(2).map(|pair| (pair[0], pair[1] - pair[0]));
    let short: Vec<usize> = runs().map(|run| run.1).filter(|&length| length <= LONGEST_REPEAT).collect();
    let period = short.iter().sum::<usize>() as f32 / short.len() as f32;
    // Playing the pictures evenly must leave each within about a frame of where it was.
    let drift = short.iter().scan(0.0, |drift, &length| {
        *drift += length as f32 - period;
        Some(f32::abs(*drift))
    });
    let is_regular =
        short.iter().filter(|&&length| length > 1).count() >= 3 && drift.fold(0.0, f32::max) <= period.max(1.5);
    let copies = |length: usize| if length <= LONGEST_REPEAT { 1 } else { (length as f32 / period).round() as usize };
    Ok(is_regular.then(|| runs().flat_map(|(start, length)| std::iter::repeat_n(start, copies(length))).collect()))
}

/// How much each of `frames` differs from the next.
fn changes(
    frames: std::ops::Range<usize>,
    frame: &(impl Fn(usize) -> Result<Image, FileError> + Sync),
) -> Result<Vec<f32>, FileError> {
    const BATCH: usize = 64;
    let small =
        |index| frame(index).map(|frame| resample::image(&frame, frame.size().into(), frame.size().within(SIDE)));
    let change = |pair: &[Picture]| {
        pair[0].pixels().iter().zip(pair[1].pixels()).map(|(a, b)| (a - b).abs().element_sum()).sum::<f32>()
    };
    let mut changes = Vec::new();
    for first in frames.clone().step_by(BATCH) {
        let pictures: Vec<Result<Picture, FileError>> =
            (first..frames.end.min(first + BATCH + 1)).into_par_iter().map(small).collect();
        changes.extend(pictures.into_iter().collect::<Result<Vec<_>, _>>()?.windows(2).map(change));
    }
    Ok(changes)
}
