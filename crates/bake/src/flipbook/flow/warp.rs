//! Mixes two pictures after displacing each, with bicubic sampling so that the result stays sharp.

use emberkit_core::resample::keys_cubic;
use emberkit_core::{Picture, Vec4, widest_simd};
use fearless_simd::{f32x4, i32x8, prelude::*};
use rayon::prelude::*;

use crate::flipbook::base::field::Field;
use crate::flipbook::base::occupancy::Occupancy;
use crate::flipbook::base::simd::{Floats, LANES, load, splat};

/// Steeper than Catmull-Rom's -0.5, which makes the response nearly flat: a half-pixel shift loses no detail.
const SLOPE: f32 = -0.7;

pub struct Warp<'a> {
    /// Where to read each picture, relative to the pixel being made. One vector per pixel.
    pub offsets: [Field; 2],
    /// The share of the second picture.
    pub fraction: f32,
    /// The share of a plain cross-fade.
    pub doubt: f32,
    pub occupancy: &'a Occupancy,
}

impl Warp<'_> {
    /// The mix of `pictures`, which are at least 4x4, with `finish` applied to each pixel.
    pub fn picture(&self, pictures: [&Picture; 2], finish: impl Fn(Vec4) -> Vec4 + Sync) -> Picture {
        let mut picture = Picture::filled(pictures[0].size(), finish(pictures[0][(0, 0)]));
        picture.par_rows_mut().for_each(|(y, row)| widest_simd!(simd => self.row(simd, pictures, y, row, &finish)));
        picture
    }

    #[inline(always)]
    fn row<S: Simd>(
        &self,
        simd: S,
        pictures: [&Picture; 2],
        y: usize,
        row: &mut [Vec4],
        finish: &impl Fn(Vec4) -> Vec4,
    ) {
        let size = pictures[0].size();
        let lanes = Floats::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        for (block, out) in row.chunks_mut(LANES).enumerate() {
            let x = block * LANES;
            let mut offsets = [[lanes; 2]; 2];
            let mut longest = splat(simd, 0.0);
            for (offset, field) in offsets.iter_mut().zip(&self.offsets) {
                for (offset, plane) in offset.iter_mut().zip(&field.planes) {
                    *offset = load(simd, plane, field.indexing.at(x, y));
                    longest = longest.max(offset.abs());
                }
            }
            let reach = (longest.reduce_max() + 2.0) / size.shorter() as f32;
            if self.occupancy.is_clear(size.uv(x, y), size.uv(x + LANES - 1, y).x, reach) {
                continue;
            }
            let mut sums = [Vec4::ZERO; LANES];
            for (side, share) in [1.0 - self.fraction, self.fraction].into_iter().enumerate() {
                let [across, down] = offsets[side];
                let picture = pictures[side];
                add_bicubic(
                    simd,
                    picture,
                    [lanes + x as f32 + across, down + y as f32],
                    share * (1.0 - self.doubt),
                    &mut sums,
                );
                for (sum, pixel) in sums.iter_mut().zip(&picture.row(y)[x..]) {
                    *sum += pixel * (share * self.doubt);
                }
            }
            out.iter_mut().zip(sums).for_each(|(out, sum)| *out = finish(sum));
        }
    }
}

#[inline(always)]
fn add_bicubic<S: Simd>(simd: S, picture: &Picture, [x, y]: [Floats<S>; 2], share: f32, sums: &mut [Vec4; LANES]) {
    let size = picture.size();
    let (left, across) = taps(simd, x, size.width, share);
    let (top, down) = taps(simd, y, size.height, 1.0);
    let corners = (top * size.width as i32 + left).to_array();
    let floats: &[f32] = bytemuck::cast_slice(picture.pixels());
    for (lane, sum) in sums.iter_mut().enumerate() {
        let mut columns = [splat(simd, 0.0); 2];
        for (row, weights) in down.iter().enumerate() {
            let four = &floats[(corners[lane] as u32 as usize + row * size.width) * 4..][..2 * LANES];
            columns[0] = load(simd, four, 0).mul_add(weights[lane], columns[0]);
            columns[1] = load(simd, four, LANES).mul_add(weights[lane], columns[1]);
        }
        let ((a, b), (c, d)) = (columns[0].split(), columns[1].split());
        let mut total = f32x4::load_array(simd, sum.to_array());
        for (column, weights) in [a, b, c, d].into_iter().zip(&across) {
            total = column.mul_add(weights[lane], total);
        }
        *sum = Vec4::from_array(total.to_array());
    }
}

/// The first of four pixels along one axis, and their weights, which sum to `total`.
#[inline(always)]
fn taps<S: Simd>(simd: S, at: Floats<S>, side: usize, total: f32) -> (i32x8<S>, [[f32; LANES]; 4]) {
    let zero = splat(simd, 0.0);
    let at = at.max(zero).min(splat(simd, (side - 1) as f32));
    let first = (at.floor() - 1.0).max(zero).min(splat(simd, (side - 4) as f32));
    let distances = (at - first).to_array();
    let mut weights = [[0.0; LANES]; 4];
    let mut sum = zero;
    for (tap, weights) in weights.iter_mut().enumerate() {
        for lane in 0..LANES {
            weights[lane] = keys_cubic(distances[lane] - tap as f32, SLOPE);
        }
        sum += Floats::load_array(simd, *weights);
    }
    let scale = splat(simd, total) / sum;
    for weights in &mut weights {
        *weights = (Floats::load_array(simd, *weights) * scale).to_array();
    }
    (first.to_int(), weights)
}
