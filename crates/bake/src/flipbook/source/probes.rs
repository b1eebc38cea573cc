//! A few pixels of every frame that is read, at the source's own size, so that the result can be measured without reading
//! the frames again.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use emberkit_core::color::premultiply;
use emberkit_core::{Alpha, Image, Vec4};

use crate::flipbook::plan::{Plan, Rectangle};

/// In all, and the least and most in one frame. These give the whole within 0.1 dB, and one frame within about half.
const PIXELS: usize = 250_000;
const PIXELS_IN_FRAME: [usize; 2] = [512, 8192];

/// Steps that cover a square evenly however many are taken: the inverse plastic number, and its square.
const STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// A pixel's column and row, and its premultiplied light.
pub type Probe = ([u16; 2], Vec4);

/// By frame.
#[derive(Default)]
pub struct Probes(Mutex<BTreeMap<usize, Vec<Probe>>>);

impl Probes {
    /// Frames that an overlap morphs show no source frame, and are not kept.
    pub fn keep(&self, plan: &Plan, index: usize, frame: &Image) {
        if !(plan.overlap..plan.schedule.frame_count()).contains(&index) {
            return;
        }
        let Rectangle { left, top, size } = plan.layout.crop;
        let count = (PIXELS / plan.schedule.gaps()).clamp(PIXELS_IN_FRAME[0], PIXELS_IN_FRAME[1]).min(size.area());
        let probe = |step: usize| {
            let along = |axis: usize, side: usize| ((step as f64 * STEPS[axis]).fract() * side as f64) as usize;
            let (x, y) = (left + along(0, size.width), top + along(1, size.height));
            let texel = frame.texel(x, y);
            (
                [x as u16, y as u16],
                if frame.alpha == Alpha::Straight { premultiply(texel) } else { texel }.max(Vec4::ZERO),
            )
        };
        let probes = (index * count..(index + 1) * count).map(probe).collect();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(index, probes);
    }

    pub fn into_frames(self) -> Vec<(usize, Vec<Probe>)> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
    }
}
