//! Reading a picture at eight places at once, with one vector per channel.
//!
//! The width is eight on every processor, so sums are taken in the same order everywhere.

use emberkit_core::{Picture, Vec4};
use fearless_simd::{f32x4, f32x8, i32x8, prelude::*};

/// Fixed, so that the result never depends on the processor.
pub const LANES: usize = 8;

/// One number for each of eight places.
pub type Floats<S> = f32x8<S>;

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> Floats<S> {
    Floats::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
pub fn store<S: Simd>(lanes: Floats<S>, values: &mut [f32], at: usize) {
    lanes.store_slice(&mut values[at..at + LANES]);
}

#[inline(always)]
pub fn lerp<S: Simd>(from: Floats<S>, to: Floats<S>, t: Floats<S>) -> Floats<S> {
    (to - from).mul_add(t, from)
}

/// A bilinear sample of each channel, and its exact slopes per pixel.
pub struct Sample<S: Simd> {
    pub value: [Floats<S>; 4],
    pub slope_x: [Floats<S>; 4],
    pub slope_y: [Floats<S>; 4],
    /// The first of the four pixels that were read, and how far across and down from it.
    at: [i32; LANES],
    fractions: [Floats<S>; 2],
}

impl<S: Simd> Sample<S> {
    /// The reverse of reading: shares out `values` times `weight` among the pixels of `sums` that were read.
    #[inline(always)]
    pub fn scatter(&self, values: &[Vec4; LANES], weight: Floats<S>, sums: &mut Picture) {
        let ([across, down], width) = (self.fractions, sums.size().width);
        let (top, bottom) = (weight - weight * down, weight * down);
        let shares = [*(top - top * across), *(top * across), *(bottom - bottom * across), *(bottom * across)];
        let sums = sums.pixels_mut();
        for (lane, value) in values.iter().enumerate() {
            let rows = &mut sums[self.at[lane] as u32 as usize..][..width + 2];
            for (corner, at) in [0, 1, width, width + 1].into_iter().enumerate() {
                rows[at] += value * shares[corner][lane];
            }
        }
    }
}

/// Samples `picture`, of at least 2x2, where whole coordinates are pixel centres. Edges repeat.
#[inline(always)]
pub fn sample<S: Simd>(simd: S, picture: &Picture, x: Floats<S>, y: Floats<S>) -> Sample<S> {
    let size = picture.size();
    let (left, across) = split_coordinate(simd, x, size.width);
    let (top, down) = split_coordinate(simd, y, size.height);
    let at = (top * size.width as i32 + left).to_array();
    let [top_left, top_right] = pairs(simd, picture.pixels(), at);
    let [bottom_left, bottom_right] = pairs(simd, &picture.pixels()[size.width..], at);
    let mut sample = Sample { value: top_left, slope_x: top_left, slope_y: top_left, at, fractions: [across, down] };
    for c in 0..4 {
        let (top_slope, bottom_slope) = (top_right[c] - top_left[c], bottom_right[c] - bottom_left[c]);
        let top = top_slope.mul_add(across, top_left[c]);
        sample.slope_y[c] = bottom_slope.mul_add(across, bottom_left[c]) - top;
        sample.slope_x[c] = lerp(top_slope, bottom_slope, down);
        sample.value[c] = sample.slope_y[c].mul_add(down, top);
    }
    sample
}

#[inline(always)]
fn split_coordinate<S: Simd>(simd: S, at: Floats<S>, side: usize) -> (i32x8<S>, Floats<S>) {
    let at = at.max(splat(simd, 0.0)).min(splat(simd, (side - 1) as f32));
    let floor = at.floor().min(splat(simd, (side - 2) as f32));
    (floor.to_int(), at - floor)
}

/// The pixels at `at`, and those to their right.
#[inline(always)]
fn pairs<S: Simd>(simd: S, pixels: &[Vec4], at: [i32; LANES]) -> [[Floats<S>; 4]; 2] {
    let (lefts, rights) = (&pixels[..pixels.len() - 1], &pixels[1..]);
    [gather(simd, lefts, at), gather(simd, rights, at)]
}

/// The pixels at `at`.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, pixels: &[Vec4], at: [i32; LANES]) -> [Floats<S>; 4] {
    let mut rows = [splat(simd, 0.0); 4];
    for lane in 0..4 {
        let low = f32x4::load_array_ref(simd, pixels[at[lane] as u32 as usize].as_ref());
        rows[lane] = low.combine(f32x4::load_array_ref(simd, pixels[at[lane + 4] as u32 as usize].as_ref()));
    }
    transpose_halves(simd, rows)
}

/// Eight pixels from their `channels`.
#[inline(always)]
pub fn interleave<S: Simd>(simd: S, channels: [Floats<S>; 4]) -> [Vec4; LANES] {
    let (rows, mut pixels) = (transpose_halves(simd, channels), [Vec4::ZERO; LANES]);
    for (lane, row) in rows.into_iter().enumerate() {
        let (low, high) = row.split();
        (pixels[lane], pixels[lane + 4]) = (Vec4::from_array(*low), Vec4::from_array(*high));
    }
    pixels
}

#[inline(always)]
fn transpose_halves<S: Simd>(simd: S, rows: [Floats<S>; 4]) -> [Floats<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [r, g, b, a] = transpose_avx2(avx2, [*rows[0], *rows[1], *rows[2], *rows[3]]);
        return [r.simd_into(simd), g.simd_into(simd), b.simd_into(simd), a.simd_into(simd)];
    }
    let mut halves = [[f32x4::splat(simd, 0.0); 4]; 2];
    for lane in 0..4 {
        (halves[0][lane], halves[1][lane]) = rows[lane].split();
    }
    let (low, high) = (transpose(halves[0]), transpose(halves[1]));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [x, y, z, w]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// Transposes both halves at once, which the portable shuffles cannot express.
    #[inline(always)]
    fn transpose_avx2(avx2: Avx2, rows: [[f32; LANES]; 4]) -> [[f32; LANES]; 4] {
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps as high, _mm256_unpacklo_ps as low};
        let _ = avx2;
        let [a, b, c, d]: [__m256; 4] = bytemuck::cast(rows);
        let (ac_low, ac_high, bd_low, bd_high) = (low(a, c), high(a, c), low(b, d), high(b, d));
        bytemuck::cast([low(ac_low, bd_low), high(ac_low, bd_low), low(ac_high, bd_high), high(ac_high, bd_high)])
    }
);
