//! Plays the finished sheets back against source frames that lie between keys.

use emberkit_core::color::{psnr, squared_error};
use emberkit_core::flipbook::{Blend, Flipbook};
use rayon::prelude::*;

use crate::flipbook::BakeError;
use crate::flipbook::flow::overlap::Frames;

/// Enough frames and pixels for a figure within a few tenths of a dB, at a small share of the bake's time.
const FRAMES: usize = 12;
const PIXELS: usize = 96 * 96;

/// How closely playback follows the source between keys: PSNR in sRGB, over a dark and a light backdrop.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Accuracy {
    /// With the motion vectors, in dB. Each 3 dB halves the squared error.
    pub motion_db: f64,
    /// With a plain cross-fade, in dB.
    pub cross_fade_db: f64,
    /// How many source frames were compared. The fit may have seen them.
    pub frames: usize,
}

/// `None` if every source frame is a key, or close to one.
pub fn accuracy(book: &Flipbook, source: &Frames) -> Result<Option<Accuracy>, BakeError> {
    let schedule = &source.reader.plan.schedule;
    let position = |frame: usize| schedule.position(frame as f64);
    let between: Vec<usize> =
        (0..schedule.frame_count()).filter(|&frame| (0.1..0.9).contains(&position(frame).fract())).collect();
    let frames = between.len().min(FRAMES);
    let compare = |sample: usize| {
        // Golden-ratio steps, so that no rhythm of keys or cuts is favoured.
        let stratum = sample * between.len() / frames..(sample + 1) * between.len() / frames;
        let frame = between[stratum.start + ((sample as f64 * 0.618).fract() * stratum.len() as f64) as usize];
        let wanted = source.layers(frame)?.swap_remove(0);
        let (size, step) = (wanted.size(), wanted.size().area().div_ceil(PIXELS) | 1);
        Ok([Blend::Motion, Blend::CrossFade].map(|blend| {
            let shader = book.shader(position(frame), blend);
            let error =
                |at: usize| squared_error(shader(size.uv(at % size.width, at / size.width)), wanted.pixels()[at]);
            (0..size.area()).step_by(step).map(|at| f64::from(error(at))).sum::<f64>()
                / size.area().div_ceil(step) as f64
        }))
    };
    let errors: Vec<[f64; 2]> = (0..frames).into_par_iter().map(compare).collect::<Result<_, BakeError>>()?;
    let decibels = |blend: usize| psnr(errors.iter().map(|error| error[blend]).sum::<f64>() / frames as f64);
    Ok((frames > 0).then(|| Accuracy { motion_db: decibels(0), cross_fade_db: decibels(1), frames }))
}
