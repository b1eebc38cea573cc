//! Plays the finished sheets back against the source.

use emberkit_core::color::{psnr, squared_error};
use emberkit_core::flipbook::{Blend, Flipbook};
use emberkit_core::{Region, Vec4};
use rayon::prelude::*;

use crate::flipbook::plan::Plan;
use crate::flipbook::source::probes::Probe;

/// How closely playback follows the source, at the source's size: PSNR in sRGB, over a dark and a light backdrop.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Accuracy {
    /// With the motion vectors, in dB. Each 3 dB halves the squared error, and 120 is exact.
    pub motion_db: f64,
    /// With a plain cross-fade of the same keys, in dB.
    pub cross_fade_db: f64,
    /// With the vectors, on the frame that plays worst.
    pub worst_db: f64,
    /// When that frame is shown.
    pub worst_seconds: f64,
    /// How many source frames were compared: all that the bake read, so the fit has seen them.
    pub frames: usize,
}

/// For each frame that was compared: its age, and its accuracy in dB.
pub type ErrorCurve = Vec<(f64, f64)>;

/// `None` if an overlap leaves no frame as it was.
pub fn measure(book: &Flipbook, plan: &Plan, frames: &[(usize, Vec<Probe>)]) -> Option<(Accuracy, ErrorCurve)> {
    let (age, layout) = (|frame: usize| frame as f64 / plan.schedule.length() as f64, plan.layout);
    let moment = |frame: usize| book.timeline.moment(book.timeline.position(age(frame)));
    // Nothing shows outside the crop, in the source or in playback.
    let share = layout.crop.size.area() as f64 / layout.frame.area() as f64;
    let seen = |pixel: Vec4| if book.additive { pixel.with_w(1.0) } else { pixel };
    let of_interval = |frames: &[(usize, Vec<Probe>)]| -> Vec<[f64; 2]> {
        let keys = book.key_pair(&book.color, moment(frames[0].0).keys);
        let of_frame = |(frame, probes): &(usize, Vec<Probe>)| {
            [Blend::Motion, Blend::CrossFade].map(|blend| {
                let shader = keys.shader(Region::UNIT, moment(*frame).t, blend);
                let error = |&([x, y], wanted): &Probe| {
                    squared_error(seen(shader(layout.frame.uv(x.into(), y.into()))), seen(wanted))
                };
                share * probes.iter().map(|probe| f64::from(error(probe))).sum::<f64>() / probes.len() as f64
            })
        };
        frames.iter().map(of_frame).collect()
    };
    let errors: Vec<[f64; 2]> =
        frames.par_chunk_by(|a, b| moment(a.0).keys == moment(b.0).keys).flat_map_iter(of_interval).collect();
    // A frame stands for the time to those beside it, since not every one is read.
    let time = |at: usize| frames[at.min(frames.len() - 1)].0 as f64;
    let weights: Vec<f64> =
        (0..frames.len()).map(|at| (0.5 * (time(at + 1) - time(at.saturating_sub(1)))).max(1.0)).collect();
    let decibels = |blend: usize| {
        psnr(
            errors.iter().zip(&weights).map(|(error, weight)| error[blend] * weight).sum::<f64>()
                / weights.iter().sum::<f64>(),
        )
    };
    let (worst, error) = errors.iter().enumerate().max_by(|a, b| a.1[0].total_cmp(&b.1[0]))?;
    let accuracy = Accuracy {
        motion_db: decibels(0),
        cross_fade_db: decibels(1),
        worst_db: psnr(error[0]),
        worst_seconds: age(frames[worst].0) * book.timeline.seconds(),
        frames: frames.len(),
    };
    Some((accuracy, frames.iter().zip(&errors).map(|(frame, error)| (age(frame.0), psnr(error[0]))).collect()))
}
