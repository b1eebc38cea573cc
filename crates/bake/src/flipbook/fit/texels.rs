//! Fits the texels of keys to the playback shader, for given vectors.
//!
//! A texel is read through a bilinear filter, at many instants, so the resized frame is not the best thing to store. The
//! problem is nearly linear least squares. Each step divides the gradient by the row sums of the Hessian, which never
//! overshoots, and momentum does the rest. Stopping early is what keeps edges from ringing.

use emberkit_core::{Picture, Size, Vec2, Vec4, widest_simd};
use fearless_simd::{i32x8, prelude::*};

use super::objective::{PlaybackError, Wanted};
use crate::flipbook::base::appearance::TOE;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::linearize::{Objective, Pixels};
use crate::flipbook::base::simd::{Floats, LANES, interleave, load, splat};
use crate::flipbook::plan::Rectangle;

/// Each step is this many times what the row sums ask for, and is taken from this far ahead. Together they stay below the
/// 1.5 at which smooth errors would oscillate.
const OVERSTEP: f32 = 1.3;
const MOMENTUM: f32 = 0.5;
/// Colour under faint alpha hardly shows, and would take huge steps without this.
const DAMPING: f32 = 0.002;
/// A step makes a colour at most this many times as bright as it is plus a little. The error rises ever more steeply towards
/// black, so a texel that has darkened since its curvature was measured would leap far too high.
const GROWTH: f32 = 1.5;
const LEAST_GROWTH: f32 = 0.02;

/// Interlacing needs this many rows of pixels to a texel, and this many targets, or a texel would get some of them twice over
/// and overshoot.
const LEAST_INTERLACED_ROWS: f32 = 1.5;
const LEAST_INTERLACED_TARGETS: usize = 4;

/// What one step looks at.
#[derive(Clone, Copy)]
pub struct Scan {
    /// Whether it measures the curvature too.
    pub is_curved: bool,
    /// With the step's number, rows may take turns at the even and the odd targets. That is half the work, and a texel still
    /// hears from all.
    pub interlaced: Option<usize>,
}

/// What the texels of one key may be, in one layer.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// The brightest colour that can be stored.
    pub ceiling: f32,
    /// Whether alpha stays as it is, since an opaque effect must not become partly clear.
    pub holds_alpha: bool,
    /// Texels outside this are padding.
    pub content: Rectangle,
}

/// How steeply the error rises around each texel of a key.
#[derive(Clone)]
pub struct Curvature {
    /// In each channel.
    own: Picture,
    /// Between red, green or blue and alpha; and in the fourth place, how much the texel is read.
    with_alpha: Picture,
}

/// Half the gradient of one interval's error in the texels of one of its keys.
pub struct Gradient {
    pub slope: Picture,
    pub curvature: Option<Curvature>,
}

impl Gradient {
    fn new(size: Size, is_curved: bool) -> Self {
        let zeros = || Picture::filled(size, Vec4::ZERO);
        Self { slope: zeros(), curvature: is_curved.then(|| Curvature { own: zeros(), with_alpha: zeros() }) }
    }

    /// With that of the key's other interval.
    pub fn plus(mut self, other: Self) -> Self {
        let add = |sums: &mut Picture, more: &Picture| {
            sums.pixels_mut().iter_mut().zip(more.pixels()).for_each(|(sum, more)| *sum += more);
        };
        add(&mut self.slope, &other.slope);
        if let Some((own, other)) = self.curvature.as_mut().zip(other.curvature) {
            add(&mut own.own, &other.own);
            add(&mut own.with_alpha, &other.with_alpha);
        }
        self
    }
}

/// The gradients of `error` times `weight` in both keys. `fields` have a vector for each pixel of the targets.
pub fn gradients<const STRAIGHT: bool>(
    error: &PlaybackError<STRAIGHT>,
    fields: &[Field; 2],
    weight: f32,
    scan: Scan,
) -> [Gradient; 2] {
    let rows = error.size().height as f32 / error.keys[0].size().height as f32;
    let may_interlace = rows >= LEAST_INTERLACED_ROWS && error.targets.len() >= LEAST_INTERLACED_TARGETS;
    let (turn, parts) = scan.interlaced.filter(|_| may_interlace).map_or((0, 1), |turn| (turn, 2));
    let targets =
        Vec::from_iter((0..parts).map(|part| Vec::from_iter(error.targets[part..].iter().step_by(parts).copied())));
    let mut gradients = [(); 2].map(|()| Gradient::new(error.keys[0].size(), scan.is_curved));
    widest_simd!(simd => for y in 0..error.size().height {
        add_row(simd, error, &targets[(y + turn) % parts], fields, weight * parts as f32, y, &mut gradients);
    });
    gradients
}

#[inline(always)]
fn add_row<S: Simd, const STRAIGHT: bool>(
    simd: S,
    error: &PlaybackError<STRAIGHT>,
    targets: &[Wanted],
    fields: &[Field; 2],
    weight: f32,
    y: usize,
    gradients: &mut [Gradient; 2],
) {
    let (size, zero) = (error.size(), splat(simd, 0.0));
    let lanes = Floats::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    // A texel beside the effect may change, so whatever reads it must be looked at.
    let margin = 2.0 / error.keys[0].size().shorter() as f32;
    for x in (0..size.width).step_by(LANES) {
        let (mut vectors, mut longest) = ([[zero; 2]; 2], zero);
        for (vector, field) in vectors.iter_mut().zip(fields) {
            for (component, plane) in vector.iter_mut().zip(&field.planes) {
                *component = load(simd, plane, field.indexing.at(x, y));
                longest = longest.max(component.abs());
            }
        }
        let (from, reach): (Vec2, _) = (size.uv(x, y), longest.reduce_max() / size.shorter() as f32 + margin);
        if error.occupancy.is_clear(from, size.uv(x + LANES - 1, y).x, reach) {
            continue;
        }
        let columns = (lanes + x as f32).min(splat(simd, (size.width - 1) as f32));
        let at = (columns.to_int::<i32x8<S>>() + (y * size.width) as i32).to_array();
        let pixels = Pixels { x: columns, y: splat(simd, y as f32), at };
        // Lanes past the end of the row count for nothing.
        let inside = (-lanes + (size.width - x) as f32).max(zero).min(splat(simd, 1.0)) * weight;
        for &target in targets {
            let (keys, found) = error.play::<S, true>(simd, &pixels, &vectors, target);
            let (mut slope, mut own, mut with_alpha) = (found.pull, found.stiffness, [splat(simd, 1.0); 4]);
            for c in 0..3 {
                slope[c] = found.pull[c] * found.coverage;
                slope[3] = found.pull[c].mul_add(found.by_alpha[c], slope[3]);
            }
            let shares = [(1.0 - target.t) * target.weight, target.t * target.weight];
            let slope = interleave(simd, slope);
            for side in (0..2).filter(|&side| shares[side] > 0.0) {
                keys[side].scatter(&slope, inside * shares[side], &mut gradients[side].slope);
            }
            if gradients[0].curvature.is_none() {
                continue;
            }
            for c in 0..3 {
                own[c] = found.stiffness[c] * found.coverage * found.coverage;
                own[3] = (found.stiffness[c] * found.by_alpha[c]).mul_add(found.by_alpha[c], own[3]);
                with_alpha[c] = found.stiffness[c] * found.coverage * found.by_alpha[c];
            }
            let (own, with_alpha) = (interleave(simd, own), interleave(simd, with_alpha));
            for side in (0..2).filter(|&side| shares[side] > 0.0) {
                let Some(curvature) = &mut gradients[side].curvature else { continue };
                keys[side].scatter(&own, inside * shares[side], &mut curvature.own);
                keys[side].scatter(&with_alpha, inside * shares[side], &mut curvature.with_alpha);
            }
        }
    }
}

/// One key in one layer, on its way down to the least error.
pub struct Texels {
    /// As the sheet stores them.
    pub current: Picture,
    /// Where the next gradient is taken.
    pub ahead: Picture,
    /// None if the key is final.
    bounds: Option<Bounds>,
    /// The darkest of each colour at the start. Going below it would draw a fringe around a bright effect.
    lowest: Vec4,
    curvature: Option<Curvature>,
}

impl Texels {
    pub fn new(start: Picture, bounds: Option<Bounds>) -> Self {
        let lowest = start.pixels().iter().fold(Vec4::ONE, |lowest, texel| lowest.min(*texel)).with_w(0.0);
        Self { ahead: start.clone(), current: start, bounds, lowest, curvature: None }
    }

    /// Takes a step. A gradient with no curvature uses the last one.
    pub fn step(&mut self, gradient: Gradient) {
        self.curvature = gradient.curvature.or(self.curvature.take());
        let (Some(bounds), Some(curvature)) = (self.bounds, &self.curvature) else { return };
        let (Rectangle { left, top, size }, highest) = (bounds.content, Vec4::splat(bounds.ceiling).with_w(1.0));
        for y in top..top + size.height {
            let (slopes, owns, with_alphas) =
                (gradient.slope.row(y), curvature.own.row(y), curvature.with_alpha.row(y));
            let (current, ahead) = (self.current.row_mut(y), self.ahead.row_mut(y));
            for x in (left..left + size.width).filter(|&x| with_alphas[x].w > 0.0) {
                let own = owns[x] + (DAMPING * with_alphas[x].w) / (ahead[x] + TOE).with_w(1.0) + 1e-12;
                let highest = highest.min((GROWTH * (ahead[x] + LEAST_GROWTH)).with_w(1.0));
                let next = newton_step(
                    ahead[x],
                    slopes[x] * OVERSTEP,
                    own,
                    with_alphas[x].with_w(0.0),
                    [self.lowest, highest],
                    bounds.holds_alpha,
                );
                ahead[x] = (next + MOMENTUM * (next - current[x])).clamp(self.lowest, highest);
                current[x] = next;
            }
        }
    }
}

/// The minimum of one texel's quadratic, from `lowest` to `highest`. Colours interact only through alpha, so that is solved first.
#[inline(always)]
fn newton_step(
    texel: Vec4,
    slope: Vec4,
    own: Vec4,
    with_alpha: Vec4,
    [lowest, highest]: [Vec4; 2],
    holds_alpha: bool,
) -> Vec4 {
    let (follows, pull) = (with_alpha / own, slope / own);
    let alpha_by = |change: f32| if holds_alpha { texel.w } else { (texel.w + change).clamp(0.0, 1.0) };
    let alpha = alpha_by((follows.dot(slope) - slope.w) / (own.w - follows.dot(with_alpha)).max(1e-3 * own.w));
    let color = (texel - pull - follows * (alpha - texel.w)).clamp(lowest, highest);
    // Colour that met its bounds could not follow, so alpha is solved again.
    color.with_w(alpha_by(-(slope.w + with_alpha.dot(color - texel)) / own.w))
}
