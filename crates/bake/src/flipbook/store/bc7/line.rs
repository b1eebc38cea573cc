//! Fits a line of evenly spaced steps to some channels of a block.

use emberkit_core::Vec4;
use fearless_simd::{f32x16, prelude::*};

/// One number for each texel of a block.
pub type Lanes<S> = f32x16<S>;

/// `N` channels of a block, from 0 to 255.
///
/// A channel's error on screen is its own miss plus `follows` times the last channel's, and its square counts by `weights`.
#[derive(Clone, Copy)]
pub struct Channels<S: Simd, const N: usize> {
    pub values: [Lanes<S>; N],
    pub weights: [Lanes<S>; N],
    pub follows: [Lanes<S>; N],
}

/// What a mode can store of a line.
#[derive(Clone, Copy)]
pub struct Precision {
    pub end_bits: u32,
    pub index_bits: u32,
    /// Whether the lowest bit of an end is the same in all its channels.
    pub shares_bit: bool,
}

/// Two ends, as a GPU expands them to 8 bits, and each texel's step between them.
#[derive(Clone, Copy)]
pub struct Line<S: Simd> {
    pub ends: [Vec4; 2],
    pub indices: Lanes<S>,
    pub precision: Precision,
    pub error: f32,
}

impl Precision {
    #[inline(always)]
    fn last_index(self) -> f32 {
        ((1 << self.index_bits) - 1) as f32
    }

    /// The values that can be stored at or below `end`, and above it. `bit` is the shared one.
    #[inline(always)]
    fn around(self, end: Vec4, bit: f32) -> [Vec4; 2] {
        let (top, unit) = (((1 << self.end_bits) - 1) as f32, if self.shares_bit { 2.0 } else { 1.0 });
        let below = ((end.clamp(Vec4::ZERO, Vec4::splat(255.0)) * (top / 255.0) - bit) / unit)
            .max(Vec4::ZERO)
            .as_ivec4()
            .as_vec4();
        let above = ((below + 1.0) * unit).min(Vec4::splat(top + 1.0 - unit));
        // A GPU widens a value by repeating its top bits.
        let widening = (256 >> self.end_bits) as f32 * (1.0 + 1.0 / (top + 1.0));
        [((below * unit + bit) * widening).as_ivec4().as_vec4(), ((above + bit) * widening).as_ivec4().as_vec4()]
    }
}

impl<S: Simd> Line<S> {
    /// How far each texel is from the first end to the second. A GPU counts that in 64ths.
    #[inline(always)]
    fn places(&self) -> Lanes<S> {
        self.indices.mul_add(64.0 / self.precision.last_index(), 0.5).floor() * (1.0 / 64.0)
    }

    /// What a GPU decodes of `channel`.
    #[inline(always)]
    pub fn shown(&self, channel: usize) -> Lanes<S> {
        let [from, to] = [self.ends[0][channel], self.ends[1][channel]];
        self.places().mul_add(to - from, from + 0.5).floor()
    }
}

impl<S: Simd, const N: usize> Channels<S, N> {
    /// The ends of the principal axis.
    #[inline(always)]
    pub fn extremes(&self) -> [Vec4; 2] {
        let (mut mean, mut axis, mut offsets, mut totals) = (Vec4::ZERO, Vec4::ZERO, self.values, Vec4::ONE);
        let mut widest = (0, -1.0);
        for c in 0..N {
            totals[c] = self.weights[c].reduce_sum();
            mean[c] = (self.weights[c] * self.values[c]).reduce_sum() / totals[c];
            offsets[c] = self.values[c] - mean[c];
            let spread = (self.weights[c] * offsets[c] * offsets[c]).reduce_sum();
            widest = if spread > widest.1 { (c, spread) } else { widest };
        }
        let mut places = offsets[widest.0];
        for _ in 0..if N > 1 { 2 } else { 1 } {
            let (mut along, mut length) = (places * 0.0, places * 0.0 + 1e-12);
            for c in 0..N {
                let weighted = self.weights[c] * places;
                axis[c] = (weighted * offsets[c]).reduce_sum() / ((weighted * places).reduce_sum() + 1e-9);
                along = (self.weights[c] * axis[c]).mul_add(offsets[c], along);
                length = self.weights[c].mul_add(axis[c] * axis[c], length);
            }
            places = along / length;
        }
        [mean + axis * places.reduce_min(), mean + axis * places.reduce_max()]
    }

    /// A first line: indices for `ends` as they are, and then ends that can be stored for those indices.
    #[inline(always)]
    pub fn fit(&self, ends: [Vec4; 2], precision: Precision) -> Line<S> {
        self.refit(&Line { ends, indices: self.indices(ends, precision), precision, error: 0.0 })
    }

    /// The best of `line` and lines near it.
    #[inline(always)]
    pub fn polished(&self, mut line: Line<S>, rounds: usize) -> Line<S> {
        for _ in 0..rounds {
            let (before, [from, to]) = (line.error, line.ends);
            let along = (to - from) / line.precision.last_index();
            // Rounded ends leave few levels within the texels' range, and often others fall better.
            let stride = along.normalize_or(Vec4::splat(0.5))
                * (0.5 * along.length()).max((256 >> line.precision.end_bits) as f32 * (N as f32).sqrt());
            for [near, far] in
                [[0.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]]
            {
                let tried = self.fit([from + near * stride, to + far * stride], line.precision);
                line = if tried.error < line.error { tried } else { line };
            }
            if line.error >= before {
                break;
            }
        }
        line
    }

    #[inline(always)]
    fn indices(&self, [from, to]: [Vec4; 2], precision: Precision) -> Lanes<S> {
        let (along, zero) = (to - from, self.values[0] * 0.0);
        let (mut reach, mut length) = (zero, zero + 1e-12);
        for c in 0..N {
            let step = self.follows[c].mul_add(along[N - 1], along[c]);
            let offset = self.follows[c].mul_add(self.values[N - 1] - from[N - 1], self.values[c] - from[c]);
            reach = (self.weights[c] * step).mul_add(offset, reach);
            length = (self.weights[c] * step).mul_add(step, length);
        }
        (reach / length).max(zero).min(zero + 1.0).mul_add(precision.last_index(), 0.5).floor()
    }

    /// The squared error of missing each channel by `misses`.
    #[inline(always)]
    pub fn error(&self, misses: [Lanes<S>; N]) -> f32 {
        let mut sum = misses[0] * 0.0;
        for c in 0..N {
            let miss = self.follows[c].mul_add(misses[N - 1], misses[c]);
            sum = (self.weights[c] * miss).mul_add(miss, sum);
        }
        sum.reduce_sum()
    }

    /// The least-squares ends for the indices of `line`, rounded whichever way costs least, with indices of their own.
    #[inline(always)]
    fn refit(&self, line: &Line<S>) -> Line<S> {
        let (places, precision) = (line.places(), line.precision);
        let [mut total, mut first, mut second, mut mean, mut moment] =
            [Vec4::ONE, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO];
        for c in 0..N {
            let (weighted, offsets) = (self.weights[c] * places, self.values[c] - line.ends[0][c]);
            (total[c], first[c], second[c]) =
                (self.weights[c].reduce_sum(), weighted.reduce_sum(), (weighted * places).reduce_sum());
            (mean[c], moment[c]) = ((self.weights[c] * offsets).reduce_sum(), (weighted * offsets).reduce_sum());
        }
        // The addend keeps the slope of a block with a single index as it is.
        let (middle, tie) = (first / total, 1e-4 * total);
        let spread = (second - first * middle).max(Vec4::ZERO) + tie;
        let slope = (moment - middle * mean + tie * (line.ends[1] - line.ends[0])) / spread;
        let from = line.ends[0] + mean / total - slope * middle;
        let (mut best, mut least) = (line.ends, f32::MAX);
        for bits in 0..if precision.shares_bit { 4 } else { 1 } {
            let froms = precision.around(from, (bits & 1) as f32);
            let (mut ends, mut costs) = (line.ends, Vec4::MAX);
            for start in froms {
                for end in precision.around(from + slope, (bits >> 1) as f32) {
                    let (tilt, lift) = (end - start - slope, start - from);
                    let cost = total * (lift + tilt * middle) * (lift + tilt * middle) + spread * tilt * tilt;
                    let is_less = cost.cmplt(costs);
                    ends = [Vec4::select(is_less, start, ends[0]), Vec4::select(is_less, end, ends[1])];
                    costs = costs.min(cost);
                }
            }
            let cost: f32 = costs.to_array()[..N].iter().sum();
            if cost < least {
                (best, least) = (ends, cost);
            }
        }
        let mut line = Line { ends: best, indices: self.indices(best, precision), precision, error: 0.0 };
        let mut misses = self.values;
        for (c, miss) in misses.iter_mut().enumerate() {
            *miss = line.shown(c) - *miss;
        }
        line.error = self.error(misses);
        line
    }
}
