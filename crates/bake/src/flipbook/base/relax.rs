//! Moves a field to the minimum of its quadratic models plus a smoothness prior: the second half of a
//! Gauss-Newton step. The linear system is solved by block Jacobi sweeps with Chebyshev acceleration
//! (Golub and Varga, 1961).

use emberkit_core::widest_simd;
use fearless_simd::prelude::*;

use super::field::{Field, Indexing};
use super::linearize::{Model, TERMS};
use super::simd::{Floats, LANES, load, splat, store};

/// Fewer would leave flat areas behind their textured neighbours.
const SWEEPS: usize = 8;

/// The acceleration is tuned for errors that one plain sweep shrinks by this factor or faster.
const SPECTRAL_RADIUS: f32 = 0.97;

/// Steps are this many times shorter than the models ask for. Neighbouring keys each correct the same error at
/// once, and with momentum that oscillates below about 1.4.
const CAUTION: f32 = 1.5;

/// One field's part of a model, and how much it counts.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub model: &'a Model,
    pub field: usize,
    pub weight: f32,
}

/// What is expected of a field. Lengths are in texels.
#[derive(Clone, Copy)]
pub struct Prior<'a> {
    /// The cost of a difference between neighbouring vectors.
    pub smoothness: f32,
    /// Differences beyond this cost less than their square, so that layers can slide over each other.
    pub edge: f32,
    /// Differences beyond this cost more than their square, because the warp would fold.
    pub fold: f32,
    /// A field to resemble.
    pub expected: &'a Field,
    /// The share of the expected field's own differences that costs nothing.
    pub shape: f32,
    /// The cost of leaving the expected field.
    pub anchoring: f32,
    /// The cost of the step itself, which keeps it finite where the pictures are flat.
    pub damping: f32,
    /// Which ways a vector is followed, if it must stay inside the cell.
    pub confine: Option<Followed>,
}

/// The directions in which playback follows a field's vectors from their texels.
#[derive(Clone, Copy, PartialEq)]
pub enum Followed {
    Backward,
    Forward,
    BothWays,
}

/// Eight texels' equations: the inverse of their 2x2 block, and the right-hand side.
type Block = [[f32; LANES]; TERMS];

/// `field` after one step.
pub fn relax(field: &Field, evidence: &[Evidence], prior: &Prior) -> Field {
    widest_simd!(simd => relax_with(simd, field, evidence, prior))
}

#[inline(always)]
fn relax_with<S: Simd>(simd: S, field: &Field, evidence: &[Evidence], prior: &Prior) -> Field {
    let links = links(simd, field, prior);
    let blocks = blocks(simd, field, evidence, prior, &links);
    let limits = Limits::new(field.indexing, prior.confine);
    let (mut newest, mut older) = (field.clone(), field.clone());
    let mut overshoot = 1.0;
    for count in 0..SWEEPS {
        sweep(simd, &newest, &mut older, &links, &blocks, &limits, overshoot);
        std::mem::swap(&mut newest, &mut older);
        overshoot = 1.0 / (1.0 - SPECTRAL_RADIUS.powi(2) * if count == 0 { 0.5 } else { overshoot / 4.0 });
    }
    newest
}

/// How strongly each texel is tied to the one on its right, and to the one below.
#[inline(always)]
fn links<S: Simd>(simd: S, field: &Field, prior: &Prior) -> [Vec<f32>; 2] {
    let indexing @ Indexing { size, stride } = field.indexing;
    let mut links = [indexing.plane(), indexing.plane()];
    let [xs, ys] = &field.planes;
    for (links, step) in links.iter_mut().zip([1, stride]) {
        for at in (indexing.at(0, 0)..indexing.at(0, size.height)).step_by(LANES) {
            let dx = load(simd, xs, at + step) - load(simd, xs, at);
            let dy = load(simd, ys, at + step) - load(simd, ys, at);
            let squared = dx.mul_add(dx, dy * dy);
            let sliding = splat(simd, 1.0) / squared.mul_add(prior.edge.powi(-2), 1.0).sqrt();
            store(squared.mul_add(prior.fold.powi(-2), sliding) * prior.smoothness, links, at);
        }
    }
    for y in 0..size.height {
        links[0][indexing.at(size.width - 1, y)..indexing.at(0, y + 1)].fill(0.0);
    }
    links[1][indexing.at(0, size.height - 1)..].fill(0.0);
    links
}

#[inline(always)]
fn blocks<S: Simd>(simd: S, field: &Field, evidence: &[Evidence], prior: &Prior, links: &[Vec<f32>; 2]) -> Vec<Block> {
    let indexing @ Indexing { size, stride } = field.indexing;
    let mut blocks = Vec::with_capacity(size.height * stride / LANES);
    for y in 0..size.height {
        for x in (0..size.width).step_by(LANES) {
            let at = indexing.at(x, y);
            let mut terms = [splat(simd, 0.0); TERMS];
            for Evidence { model, field, weight } in evidence {
                let row = model.row(*field, y);
                for (term, sum) in terms.iter_mut().enumerate() {
                    *sum = load(simd, row, term * stride + x).mul_add(*weight, *sum);
                }
            }
            let [xx, xy, yy] = [terms[0] * CAUTION, terms[1] * CAUTION, terms[2] * CAUTION];
            // The second term keeps the block invertible in single precision along a very sharp edge.
            let damping = (xx + yy).mul_add(1e-4, prior.damping);
            let (xx, yy) = (xx + damping, yy + damping);
            let (u, v) = (load(simd, &field.planes[0], at), load(simd, &field.planes[1], at));
            let links = neighbour_links(simd, links, at, stride);
            let tied = links[0] + links[1] + links[2] + links[3];
            let mut want = [xx * u + xy * v - terms[3], xy * u + yy * v - terms[4]];
            for (want, expected) in want.iter_mut().zip(&prior.expected.planes) {
                let center = load(simd, expected, at);
                let bend = center * tied - neighbour_sum(simd, expected, links, at, stride);
                *want += bend.mul_add(prior.shape, center * prior.anchoring);
            }
            let (xx, yy) = (xx + tied + prior.anchoring, yy + tied + prior.anchoring);
            let inverse = splat(simd, 1.0) / (xx * yy - xy * xy);
            blocks.push([*(yy * inverse), *(-xy * inverse), *(xx * inverse), *want[0], *want[1]]);
        }
    }
    blocks
}

#[inline(always)]
fn neighbour_links<S: Simd>(simd: S, [across, down]: &[Vec<f32>; 2], at: usize, stride: usize) -> [Floats<S>; 4] {
    [load(simd, across, at - 1), load(simd, across, at), load(simd, down, at - stride), load(simd, down, at)]
}

#[inline(always)]
fn neighbour_sum<S: Simd>(
    simd: S,
    plane: &[f32],
    [left, right, up, down]: [Floats<S>; 4],
    at: usize,
    stride: usize,
) -> Floats<S> {
    let beside = load(simd, plane, at - 1).mul_add(left, load(simd, plane, at + 1) * right);
    load(simd, plane, at - stride).mul_add(up, load(simd, plane, at + stride).mul_add(down, beside))
}

/// Overwrites `older` with the iterate after `newest`.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    newest: &Field,
    older: &mut Field,
    links: &[Vec<f32>; 2],
    blocks: &[Block],
    limits: &Limits,
    overshoot: f32,
) {
    let indexing @ Indexing { size, stride } = newest.indexing;
    for (y, blocks) in blocks.chunks(size.width.div_ceil(LANES)).enumerate() {
        for (column, block) in blocks.iter().enumerate() {
            let x = column * LANES;
            let at = indexing.at(x, y);
            let links = neighbour_links(simd, links, at, stride);
            let mut want = [Floats::load_array(simd, block[3]), Floats::load_array(simd, block[4])];
            for (want, plane) in want.iter_mut().zip(&newest.planes) {
                *want += neighbour_sum(simd, plane, links, at, stride);
            }
            let bounds = [
                [load(simd, &limits.across[0], x), load(simd, &limits.across[1], x)],
                [splat(simd, limits.down[0][y]), splat(simd, limits.down[1][y])],
            ];
            for axis in 0..2 {
                let solved = want[0].mul_add(block[axis], want[1] * Floats::load_array(simd, block[axis + 1]));
                let old = load(simd, &older.planes[axis], at);
                let [low, high] = bounds[axis];
                store((solved - old).mul_add(overshoot, old).max(low).min(high), &mut older.planes[axis], at);
            }
        }
    }
}

/// The lowest and highest x component in each column, and y component in each row.
struct Limits {
    across: [Vec<f32>; 2],
    down: [Vec<f32>; 2],
}

impl Limits {
    fn new(indexing: Indexing, confine: Option<Followed>) -> Self {
        let axis = |side: usize| {
            let (low, high) = (0..side + LANES).map(|at| limits(at, side, confine)).unzip();
            [low, high]
        };
        Self { across: axis(indexing.size.width), down: axis(indexing.size.height) }
    }
}

/// A confined vector ends no further out than the centres of the cell's outermost texels. Those texels
/// are filtered together with the next cell's, so they do not move across the border at all.
fn limits(at: usize, side: usize, confine: Option<Followed>) -> (f32, f32) {
    let (before, after) = (at as f32, side as f32 - 1.0 - at as f32);
    match confine {
        _ if at >= side => (0.0, 0.0),
        None => (-(side as f32), side as f32),
        Some(_) if before == 0.0 || after == 0.0 => (0.0, 0.0),
        Some(Followed::Backward) => (-after, before),
        Some(Followed::Forward) => (-before, after),
        Some(Followed::BothWays) => (-before.min(after), before.min(after)),
    }
}
