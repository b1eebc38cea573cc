//! What has to be known about all frames before the first is baked: how bright they get, whether they glow, and
//! where their content lies. Plain 8-bit frames that are not cropped need no such look.

use std::collections::BTreeMap;

use emberkit_core::resample::{self, Filter};
use emberkit_core::{Alpha, FrameSource, Picture, Region, Size, Vec4, exposure};
use rayon::prelude::*;

use crate::flipbook::BakeError;
use crate::flipbook::base::sources::Reading;

/// Colour may exceed alpha by this much through rounding alone.
const ROUNDING: f32 = 0.01;
/// Less than the darkest sRGB byte, and than one step of alpha.
const INVISIBLE: Vec4 = Vec4::new(0.0002, 0.0002, 0.0002, 0.002);
/// Eight steps of 8 bits. Lone pixels that are fainter are a renderer's noise, and would keep the whole frame in the crop.
const SPECK: Vec4 = Vec4::new(0.0025, 0.0025, 0.0025, 0.032);
/// A faint pixel is part of the effect if this many of the nine around it show something.
const CONNECTED: usize = 5;

/// Placing keys takes the square of this in time.
const MOST_THUMBNAILS: usize = 1024;
/// In all, and in one. More would cost more than the choice of keys can gain.
const THUMBNAIL_PIXELS: usize = 3_000_000;
const LARGEST_THUMBNAIL: usize = 160 * 160;

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub left: usize,
    pub top: usize,
    pub size: Size,
}

impl From<Rectangle> for Region {
    fn from(rectangle: Rectangle) -> Self {
        Self { origin: Size::new(rectangle.left, rectangle.top).as_vec2(), extent: rectangle.size.as_vec2() }
    }
}

/// How closely frames are looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Scrutiny {
    /// For brightness, if their format does not bound it.
    Range,
    /// For where their content lies too.
    Bounds,
    /// Every `stride`th is also kept, with at most `area` pixels.
    Thumbnails { stride: usize, area: usize },
}

impl Scrutiny {
    /// Enough of so many `frames` for a search, in a bounded time and memory.
    pub fn thumbnails(frames: usize) -> Self {
        let stride = Self::stride(frames);
        Self::Thumbnails { stride, area: Self::area(frames) }
    }

    pub fn stride(frames: usize) -> usize {
        frames.div_ceil(MOST_THUMBNAILS)
    }

    pub fn area(frames: usize) -> usize {
        (THUMBNAIL_PIXELS / frames.min(MOST_THUMBNAILS)).min(LARGEST_THUMBNAIL)
    }
}

/// One frame at a glance.
pub struct Glimpse {
    pub survey: Survey,
    /// What lies within its bounds, small.
    pub thumbnail: Option<Picture>,
}

/// By frame.
pub type Glimpses = BTreeMap<usize, Glimpse>;

/// The extremes of one layer.
#[derive(Clone, Copy)]
pub struct Survey {
    /// Of each channel, widened to at least 0..1.
    pub low: Vec4,
    pub high: Vec4,
    /// The brightest colour that is not a stray, at least 1; and the same once it is divided by alpha.
    peak: f32,
    straight_peak: f32,
    /// The first and last column and row with content.
    corners: Option<[usize; 4]>,
    pub alpha: Alpha,
    /// The solid background that the effect is on, as an additive one is, or else nothing.
    pub backdrop: Vec4,
}

impl Survey {
    /// Looks at `frames` of `source`, as far as is needed.
    pub fn of(
        source: &dyn FrameSource,
        frames: &[usize],
        scrutiny: Scrutiny,
        reading: Reading,
    ) -> Result<(Self, Glimpses), BakeError> {
        let first = reading.frame(source, frames[0])?;
        let mut backdrop = first.backdrop();
        if backdrop.w > 0.0 {
            // The first frame may be a flash that fills it.
            for index in [frames[frames.len() / 2], frames[frames.len() - 1]] {
                backdrop = backdrop.min(reading.frame(source, index)?.backdrop());
            }
        }
        let (low, high) = (Vec4::ZERO, Vec4::ONE);
        let survey = Self { low, high, peak: 1.0, straight_peak: 1.0, corners: None, alpha: first.alpha, backdrop };
        let is_bounded = !first.is_float() && first.alpha == Alpha::Straight;
        if is_bounded && scrutiny == Scrutiny::Range {
            return Ok((survey, Glimpses::new()));
        }
        let glimpse = |&index: &usize| {
            let frame = reading.frame(source, index)?.to_picture();
            let own =
                Self { corners: corners(&frame, backdrop), ..if is_bounded { survey } else { survey.scan(&frame) } };
            let thumbnail = match (scrutiny, Self::bounds([own], frame.size())) {
                (Scrutiny::Thumbnails { stride, area }, Some(bounds)) if index % stride == 0 => {
                    Some(resample::picture(&frame, bounds.into(), within_area(bounds.size, area), Filter::Sharp))
                }
                _ => None,
            };
            Ok((index, Glimpse { survey: own, thumbnail }))
        };
        let glimpses: Vec<Result<_, BakeError>> = frames.par_iter().map(glimpse).collect();
        let glimpses: Glimpses = glimpses.into_iter().collect::<Result<_, _>>()?;
        Ok((glimpses.values().fold(survey, |all, one| all.merge(one.survey)), glimpses))
    }

    fn scan(mut self, frame: &Picture) -> Self {
        for pixel in frame.pixels() {
            (self.low, self.high) = (self.low.min(*pixel), self.high.max(*pixel));
        }
        if self.brightest() > 1.0 {
            self.peak = exposure::peak(frame);
        }
        for pixel in frame.pixels() {
            let excess = pixel.with_w(0.0).max_element() - ROUNDING;
            if excess > self.straight_peak * pixel.w.max(0.0) && excess <= self.peak {
                self.straight_peak = excess / pixel.w.max(1e-9);
            }
        }
        self
    }

    fn merge(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            peak: self.peak.max(other.peak),
            straight_peak: self.straight_peak.max(other.straight_peak),
            corners: self.corners.into_iter().chain(other.corners).reduce(union),
            ..self
        }
    }

    /// The brightest premultiplied colour that is not a stray, at least 1.
    pub fn peak(&self) -> f32 {
        self.peak
    }

    /// What a key that shows this must be able to store, if it shows anything.
    pub fn stored_peak(&self, alpha: Alpha) -> Option<f32> {
        self.corners.map(|_| if alpha == Alpha::Straight { self.straight_peak.max(self.peak) } else { self.peak })
    }

    /// The brightest colour, strays included.
    pub fn brightest(&self) -> f32 {
        self.high.with_w(0.0).max_element()
    }

    pub fn has_strays(&self) -> bool {
        self.brightest() > self.peak
    }

    pub fn is_opaque(&self) -> bool {
        self.backdrop.w > 0.0
    }

    /// Whether there is light where there is too little alpha to carry it.
    pub fn glows(&self) -> bool {
        self.straight_peak > self.peak
    }

    /// What is visible in any of `surveys`, with a clear pixel around it for the filter.
    pub fn bounds(surveys: impl IntoIterator<Item = Self>, frame: Size) -> Option<Rectangle> {
        let [left, top, right, bottom] = surveys.into_iter().reduce(Self::merge)?.corners?;
        let (left, top) = (left.saturating_sub(2), top.saturating_sub(2));
        Some(Rectangle {
            left,
            top,
            size: Size::new((right + 3).min(frame.width) - left, (bottom + 3).min(frame.height) - top),
        })
    }
}

/// `size`, shrunk if it has more than `area` pixels.
pub fn within_area(size: Size, area: usize) -> Size {
    size.scaled((area as f64 / size.area() as f64).sqrt().min(1.0))
}

fn union(a: [usize; 4], b: [usize; 4]) -> [usize; 4] {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// The first and last column and row that differ from `backdrop`, specks aside.
fn corners(frame: &Picture, backdrop: Vec4) -> Option<[usize; 4]> {
    let Size { width, height } = frame.size();
    let exceeds = |pixel: &Vec4, level: Vec4| (pixel - backdrop).abs().cmpgt(level).any();
    let of_row = |y: usize| {
        let is_connected = |x: usize| {
            let rows = (y.saturating_sub(1)..(y + 2).min(height)).map(|y| frame.row(y));
            let around = rows.flat_map(|row| &row[x.saturating_sub(1)..(x + 2).min(width)]);
            around.filter(|pixel| exceeds(pixel, INVISIBLE)).count() >= CONNECTED
        };
        let has_content =
            |&(x, pixel): &(usize, &Vec4)| exceeds(pixel, INVISIBLE) && (exceeds(pixel, SPECK) || is_connected(x));
        let mut pixels = frame.row(y).iter().enumerate();
        let left = pixels.find(has_content)?.0;
        Some([left, y, pixels.rfind(has_content).map_or(left, |last| last.0), y])
    };
    (0..height).filter_map(of_row).reduce(union)
}
