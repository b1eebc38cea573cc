//! Optical flow between two frames, measured halfway between them so that neither is favoured.
//!
//! Variational and coarse to fine, with robust data and smoothness terms, after Brox, Bruhn, Papenberg and
//! Weickert, "High Accuracy Optical Flow Estimation Based on a Theory for Warping", 2004.

use emberkit_core::{Picture, Raster, Size, Vec2};
use fearless_simd::prelude::*;

use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::Frame;
use crate::flipbook::base::linearize::{Model, Objective, Pixels, Sampling, TERMS, add_residual, linearize};
use crate::flipbook::base::occupancy::Occupancy;
use crate::flipbook::base::relax::{Evidence, Prior, relax};
use crate::flipbook::base::simd::{Floats, sample, splat};

/// A smaller level has too few texels to hold a motion.
const COARSEST_SIDE: usize = 8;

/// Gauss-Newton steps at each level, and at the finest, where each costs most. Fewer leave fast motion behind.
const STEPS: usize = 4;
const FINAL_STEPS: usize = 3;

/// A difference in appearance beyond this is taken for a change of content, not for motion.
const OUTLIER: f32 = 0.05;

/// Frames that never match well still show how their outline grows, so their evidence keeps this much weight.
const LEAST_CONFIDENCE: f32 = 70.0;

/// Gaps are compared with each other at this size, where grain cannot pass for change.
const GLANCE_SIDE: usize = 32;

/// The motion between two frames.
pub struct Flow {
    pub field: Field,
    /// Whether a velocity pass vouches for it.
    pub is_guided: bool,
    pub occupancy: Occupancy,
    /// How much the frames differ in place.
    pub change: f32,
    /// How much they still differ along the flow.
    residue: f32,
    /// The flow at a glance, in cell UV, weighted by how well the pictures show it.
    gist: Vec<Vec2>,
}

impl Flow {
    /// Measures from the first frame to the second, using their pyramids down to level `finest`.
    pub fn new(frames: [&Frame; 2], finest: usize) -> Self {
        let occupancy = Occupancy::new(frames.map(|frame| &frame.layers));
        let coarsest = frames[0].color().level_of_at_least(COARSEST_SIDE).max(finest);
        let (mut field, fades) = (Field::still(Size::new(1, 1)), Frame::fades(frames));
        for level in (finest..=coarsest).rev() {
            let still = Field::still(frames[0].color().0[level].size().halved());
            let steps = match level {
                _ if fades => 0,
                _ if level == finest => FINAL_STEPS,
                _ => STEPS,
            };
            field = refine(
                Pair { frames, level, occupancy: &occupancy },
                field.resized(still.size()),
                &prior(&still),
                steps,
            );
        }
        Self::describe(frames, field, occupancy)
    }

    /// This flow measured again at `level`, staying close to `guide`; or left alone, if that fits the frames far worse.
    pub fn guided(self, frames: [&Frame; 2], level: usize, guide: &Field) -> Self {
        let pair = Pair { frames, level, occupancy: &self.occupancy };
        let guided = Self::describe(
            frames,
            refine(pair, guide.clone(), &guided_prior(guide), FINAL_STEPS),
            self.occupancy.clone(),
        );
        if guided.residue <= 2.0 * self.residue + 0.02 * self.change {
            Self { is_guided: true, ..guided }
        } else {
            self
        }
    }

    /// The mismatch in colour between `frames` at `level`, around `field`.
    pub fn mismatch(frames: [&Frame; 2], level: usize, field: &Field) -> Model {
        Pair { frames, level, occupancy: &Occupancy::full() }.model(0, field, Sampling::THOROUGH, OUTLIER)
    }

    fn describe(frames: [&Frame; 2], field: Field, occupancy: Occupancy) -> Self {
        let level = frames[0].color().level_of_at_least(GLANCE_SIDE);
        let size = frames[0].color().0[level].size().halved();
        let (pair, glimpsed) = (Pair { frames, level, occupancy: &occupancy }, field.resized(size));
        let models = |field: &Field| -> Vec<Model> {
            pair.layers().map(|layer| pair.model(layer, field, Sampling::THOROUGH, f32::INFINITY)).collect()
        };
        let [still, moved] = [&Field::still(size), &glimpsed].map(models);
        let contrast =
            |x, y| moved.iter().map(|model| model.terms(0, x, y)).map(|[xx, _, yy, ..]| xx + yy).sum::<f32>().sqrt();
        let gist = Raster::from_fn(size, |x, y| glimpsed.texel(x, y) * contrast(x, y)).pixels().to_vec();
        let [change, residue] = [still, moved].map(|models| models.iter().map(|model| model.error).sum());
        Self { field, is_guided: false, occupancy, change, residue, gist }
    }

    /// The share of the change between the frames that is not motion.
    pub fn unexplained(&self) -> f32 {
        self.residue / self.change.max(f32::MIN_POSITIVE)
    }

    /// The correlation with `other`, or 0 if it is negative.
    pub fn agreement(&self, other: &Self) -> f32 {
        let dot = |a: &Self, b: &Self| a.gist.iter().zip(&b.gist).map(|(a, b)| a.dot(*b)).sum::<f32>();
        (dot(self, other) / (dot(self, self).sqrt() * dot(other, other).sqrt()).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
    }
}

/// Two frames at one level of their pyramids.
#[derive(Clone, Copy)]
struct Pair<'a> {
    frames: [&'a Frame; 2],
    level: usize,
    occupancy: &'a Occupancy,
}

impl Pair<'_> {
    fn layers(self) -> std::ops::Range<usize> {
        0..self.frames[0].layers.len()
    }

    fn model(self, layer: usize, field: &Field, sampling: Sampling, outlier: f32) -> Model {
        let frames = self.frames.map(|frame| frame.appearance(layer, self.level));
        linearize(&Mismatch { frames, occupancy: self.occupancy, outlier }, [field], sampling)
    }
}

/// Flow is smooth but for edges, and slightly prefers to stay `still`.
fn prior(still: &Field) -> Prior<'_> {
    Prior {
        smoothness: 5.0,
        edge: 0.3,
        fold: f32::INFINITY,
        expected: still,
        shape: 1.0,
        anchoring: 0.002,
        damping: 0.05,
        confine: None,
    }
}

fn guided_prior(guide: &Field) -> Prior<'_> {
    Prior { smoothness: 3.0, anchoring: 0.05, ..prior(guide) }
}

fn refine(pair: Pair, start: Field, prior: &Prior, steps: usize) -> Field {
    (0..steps).fold(start, |field, turn| {
        let sampling = Sampling::quick(turn);
        let models: Vec<Model> = pair.layers().map(|layer| pair.model(layer, &field, sampling, OUTLIER)).collect();
        let evidence =
            models.iter().map(|model| Evidence { model, field: 0, weight: model.confidence() + LEAST_CONFIDENCE });
        relax(&field, &evidence.collect::<Vec<_>>(), prior)
    })
}

/// The difference between two frames once both are carried to the instant between them.
struct Mismatch<'a> {
    frames: [&'a Picture; 2],
    occupancy: &'a Occupancy,
    /// Differences beyond this count for less than their square.
    outlier: f32,
}

impl Objective<1> for Mismatch<'_> {
    fn size(&self) -> Size {
        self.frames[0].size()
    }

    fn occupancy(&self) -> &Occupancy {
        self.occupancy
    }

    #[inline(always)]
    fn model<S: Simd>(
        &self,
        simd: S,
        pixels: &Pixels<S>,
        [[x, y]]: &[[Floats<S>; 2]; 1],
    ) -> ([[Floats<S>; TERMS]; 1], Floats<S>) {
        let from = sample(simd, self.frames[0], x.mul_add(-0.5, pixels.x), y.mul_add(-0.5, pixels.y));
        let to = sample(simd, self.frames[1], x.mul_add(0.5, pixels.x), y.mul_add(0.5, pixels.y));
        let (mut terms, mut error) = ([splat(simd, 0.0); TERMS], splat(simd, 0.0));
        for c in 0..4 {
            let residual = to.value[c] - from.value[c];
            let slope = [(from.slope_x[c] + to.slope_x[c]) * 0.5, (from.slope_y[c] + to.slope_y[c]) * 0.5];
            add_residual(&mut terms, slope, splat(simd, 1.0), residual);
            error = residual.mul_add(residual, error);
        }
        let trust = splat(simd, 1.0) / error.mul_add(self.outlier.powi(-2), 1.0).sqrt();
        for term in &mut terms {
            *term *= trust;
        }
        ([terms], error * trust)
    }
}
