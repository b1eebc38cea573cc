//! The error that the fit minimises: what the playback shader shows, against what it should show.
//!
//! This is the formula of `Flipbook::shader`, with derivatives.

use emberkit_core::color::BACKDROPS;
use emberkit_core::{Picture, Size};
use fearless_simd::prelude::*;

use crate::flipbook::base::appearance::TOE;
use crate::flipbook::base::linearize::{Objective, Pixels, TERMS, add_residual};
use crate::flipbook::base::occupancy::Occupancy;
use crate::flipbook::base::simd::{Floats, gather, lerp, sample, splat};

/// One key interval at one size. Its two vectors are the leaving key's and the arriving key's.
/// `STRAIGHT` says how the keys store alpha.
pub struct PlaybackError<'a, const STRAIGHT: bool> {
    /// The two keys, as stored.
    pub keys: [&'a Picture; 2],

    /// Fractions of the interval, and the premultiplied picture wanted at each.
    pub targets: Vec<(f32, &'a Picture)>,
    pub occupancy: &'a Occupancy,
}

impl<const STRAIGHT: bool> Objective<2> for PlaybackError<'_, STRAIGHT> {
    fn size(&self) -> Size {
        self.keys[0].size()
    }

    fn occupancy(&self) -> &Occupancy {
        self.occupancy
    }

    #[inline(always)]
    fn model<S: Simd>(
        &self,
        simd: S,
        pixels: &Pixels<S>,
        [forth, back]: &[[Floats<S>; 2]; 2],
    ) -> ([[Floats<S>; TERMS]; 2], Floats<S>) {
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        let (mut terms, mut error) = ([[zero; TERMS]; 2], zero);
        for &(t, target) in &self.targets {
            let keys = [
                sample(simd, self.keys[0], forth[0].mul_add(-t, pixels.x), forth[1].mul_add(-t, pixels.y)),
                sample(simd, self.keys[1], back[0].mul_add(1.0 - t, pixels.x), back[1].mul_add(1.0 - t, pixels.y)),
            ];
            let wanted = gather(simd, target.pixels(), pixels.at);
            let alpha = lerp(keys[0].value[3], keys[1].value[3], splat(simd, t));
            let coverage = if STRAIGHT { alpha } else { one };
            let (uncovered, both_clear) = (wanted[3] - alpha, -alpha - wanted[3] + 2.0);
            // Either vector moves the picture by this much per pixel, in opposite directions.
            let lever = t * (1.0 - t);
            let [dark, light] = BACKDROPS;
            let (mut alpha_stiffness, mut alpha_pull) = (zero, zero);
            for (c, &wanted) in wanted[..3].iter().enumerate() {
                let color = lerp(keys[0].value[c], keys[1].value[c], splat(simd, t));
                let (difference, sum) = (color.mul_sub(coverage, wanted), color.mul_add(coverage, wanted + 2.0 * TOE));
                let sums = [both_clear.mul_add(dark, sum), both_clear.mul_add(light, sum)];
                // One division serves all three reciprocals.
                let (product, total) = (sums[0] * sums[1], sums[0] + sums[1]);
                let inverse = one / (product * total);
                let (over_product, over_total) = (inverse * total, inverse * product);
                let on_dark = compare(uncovered.mul_add(dark, difference), over_product * sums[1], &mut error);
                let on_light = compare(uncovered.mul_add(light, difference), over_product * sums[0], &mut error);

                // The two backdrops act as one of their weighted mean grey, plus a residual in alpha alone.
                let grey = (over_total * sums[0]).mul_add(light - dark, dark);
                let (stiffness, pull) = (over_product * total * (lever * lever), (on_dark + on_light) * lever);
                alpha_stiffness += over_total;
                alpha_pull += on_dark.mul_add(grey - dark, on_light * (grey - light));
                let by_alpha = if STRAIGHT { color - grey } else { -grey };
                for (side, key) in keys.iter().enumerate() {
                    let slope = [
                        key.slope_x[c].mul_add(coverage, key.slope_x[3] * by_alpha),
                        key.slope_y[c].mul_add(coverage, key.slope_y[3] * by_alpha),
                    ];
                    add_residual(&mut terms[side], slope, stiffness, pull);
                }
            }
            let (stiffness, pull) = (alpha_stiffness * (lever * (light - dark)).powi(2), alpha_pull * lever);
            for (side, key) in keys.iter().enumerate() {
                add_residual(&mut terms[side], [key.slope_x[3], key.slope_y[3]], stiffness, pull);
            }
        }
        terms[0][3] = -terms[0][3];
        terms[0][4] = -terms[0][4];
        (terms, error)
    }
}

/// Adds (a - b)² / (a + b) to `error`, and returns half its derivative in a. That is close to the squared
/// difference in sRGB, and needs no power.
#[inline(always)]
fn compare<S: Simd>(difference: Floats<S>, over_sum: Floats<S>, error: &mut Floats<S>) -> Floats<S> {
    let relative = difference * over_sum;
    *error = difference.mul_add(relative, *error);
    (relative * -0.5).mul_add(relative, relative)
}

#[cfg(test)]
mod tests {
    use emberkit_core::samples::Random;
    use emberkit_core::{Vec4, widest_simd};

    use super::*;
    use crate::flipbook::base::simd::LANES;

    /// The largest difference between the model's gradient and the error's own slope, as a share of the steepest.
    fn worst_miss<const STRAIGHT: bool>(seed: u64) -> f32 {
        let (random, size) = (&mut Random(seed), Size::new(16, 16));
        let mut picture = || {
            Picture::new(
                size,
                (0..size.area()).map(|_| Vec4::from_array([0; 4].map(|_| random.between(0.1, 0.9)))).collect(),
            )
        };
        let [leaving, arriving, early, late] = [(); 4].map(|()| picture());
        let objective = PlaybackError::<STRAIGHT> {
            keys: [&leaving, &arriving],
            targets: vec![(0.25, &early), (0.6, &late)],
            occupancy: &Occupancy::full(),
        };
        let model = |vectors: [f32; 4]| {
            widest_simd!(simd => {
                let pixels = Pixels { x: splat(simd, 7.0), y: splat(simd, 8.0), at: [8 * 16 + 7; LANES] };
                let [a, b, c, d] = vectors.map(|value| splat(simd, value));
                let (terms, error) = objective.model(simd, &pixels, &[[a, b], [c, d]]);
                ([terms[0][3][0], terms[0][4][0], terms[1][3][0], terms[1][4][0]], error[0])
            })
        };
        // No tap crosses a texel's centre within the step, where a bilinear read has a corner.
        let (vectors, step) = ([0.9, -1.3, 0.7, 1.1], 0.01);
        let slope = |axis: usize| {
            let error = |by: f32| model(std::array::from_fn(|at| vectors[at] + by * f32::from(at == axis))).1;
            (error(step) - error(-step)) / (2.0 * step)
        };
        let (derived, measured) = (Vec4::from(model(vectors).0) * 2.0, Vec4::from([0, 1, 2, 3].map(slope)));
        (derived - measured).abs().max_element() / measured.abs().max_element()
    }

    #[test]
    fn the_gradient_is_that_of_the_error() {
        for seed in 0..20 {
            // Single precision leaves about a thousandth; a wrong sign or a dropped term leaves tenths.
            assert!(worst_miss::<true>(seed) < 0.01 && worst_miss::<false>(seed) < 0.01, "seed {seed}");
        }
    }
}
