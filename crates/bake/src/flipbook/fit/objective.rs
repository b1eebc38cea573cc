//! The error that the fit minimises: what the playback shader shows, against what it should show.
//!
//! This is the formula of `Flipbook::shader`, with derivatives.

use emberkit_core::color::BACKDROPS;
use emberkit_core::{Picture, Size, Vec2};
use fearless_simd::prelude::*;

use crate::flipbook::base::appearance::TOE;
use crate::flipbook::base::linearize::{Objective, Pixels, TERMS, add_residual};
use crate::flipbook::base::occupancy::Occupancy;
use crate::flipbook::base::simd::{Floats, Sample, gather, lerp, sample, splat};

/// What should be shown at one instant of an interval.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The fraction of the interval.
    pub t: f32,
    pub weight: f32,
    /// Premultiplied.
    pub picture: &'a Picture,
}

/// One key interval at one size. Its two vectors are the leaving key's and the arriving key's.
/// `STRAIGHT` says how the keys store alpha.
pub struct PlaybackError<'a, const STRAIGHT: bool> {
    /// The two keys, as stored. They may have fewer texels than the targets have pixels.
    pub keys: [&'a Picture; 2],
    pub targets: Vec<Wanted<'a>>,
    pub occupancy: &'a Occupancy,
}

/// Half the derivatives of the error at eight pixels, in the mix of the two keys.
///
/// The two backdrops act as one of their weighted mean grey, plus a residual in alpha alone. So there are four
/// residuals: red, green and blue each change by `coverage` times their own change plus `by_alpha` times alpha's.
pub struct Mismatch<S: Simd> {
    pub coverage: Floats<S>,
    pub by_alpha: [Floats<S>; 3],
    /// The first and second derivative in each residual.
    pub pull: [Floats<S>; 4],
    pub stiffness: [Floats<S>; 4],
    pub error: Floats<S>,
}

impl<const STRAIGHT: bool> PlaybackError<'_, STRAIGHT> {
    /// Texels of a key for each pixel of a target.
    #[inline(always)]
    fn density(&self) -> Vec2 {
        self.keys[0].size().as_vec2() / self.size().as_vec2()
    }

    /// What the shader reads of each key at `pixels`, and how its picture then differs from `target`.
    ///
    /// The error favours a dark mean, which would dim sparks that are finer than a texel. With `KEEPS_LIGHT` a miss is weighed
    /// by what is shown alone, and so settles on the mean in linear light.
    #[inline(always)]
    pub fn play<S: Simd, const KEEPS_LIGHT: bool>(
        &self,
        simd: S,
        pixels: &Pixels<S>,
        [forth, back]: &[[Floats<S>; 2]; 2],
        target: Wanted,
    ) -> ([Sample<S>; 2], Mismatch<S>) {
        let (t, density, zero, one) = (target.t, self.density(), splat(simd, 0.0), splat(simd, 1.0));
        let (x, y) =
            (pixels.x.mul_add(density.x, 0.5 * density.x - 0.5), pixels.y.mul_add(density.y, 0.5 * density.y - 0.5));
        let (gone, left) = (-t * density, (1.0 - t) * density);
        let keys = [
            sample(simd, self.keys[0], forth[0].mul_add(gone.x, x), forth[1].mul_add(gone.y, y)),
            sample(simd, self.keys[1], back[0].mul_add(left.x, x), back[1].mul_add(left.y, y)),
        ];
        let wanted = gather(simd, target.picture.pixels(), pixels.at);
        let alpha = lerp(keys[0].value[3], keys[1].value[3], splat(simd, t));
        let coverage = if STRAIGHT { alpha } else { one };
        let (uncovered, both_clear) = (wanted[3] - alpha, -alpha - if KEEPS_LIGHT { alpha } else { wanted[3] } + 2.0);
        let [dark, light] = BACKDROPS;
        let mut found = Mismatch { coverage, by_alpha: [zero; 3], pull: [zero; 4], stiffness: [zero; 4], error: zero };
        for (c, &wanted) in wanted[..3].iter().enumerate() {
            let color = lerp(keys[0].value[c], keys[1].value[c], splat(simd, t));
            let (difference, sum) = (
                color.mul_sub(coverage, wanted),
                color.mul_add(coverage, if KEEPS_LIGHT { color * coverage } else { wanted } + 2.0 * TOE),
            );
            let sums = [both_clear.mul_add(dark, sum), both_clear.mul_add(light, sum)];
            // One division serves all three reciprocals.
            let (product, total) = (sums[0] * sums[1], sums[0] + sums[1]);
            let inverse = one / (product * total);
            let (over_product, over_total) = (inverse * total, inverse * product);
            let grey = (over_total * sums[0]).mul_add(light - dark, dark);
            // Beyond white only ratios show, or the misses of a flash would be drawn on the keys beside it.
            let glare = if KEEPS_LIGHT { one / (color * coverage).max(one) } else { one };
            let (over_product, over_total) = (over_product * glare, over_total * glare);
            let on_dark = compare::<S, KEEPS_LIGHT>(
                uncovered.mul_add(dark, difference),
                over_product * sums[1],
                &mut found.error,
            );
            let on_light = compare::<S, KEEPS_LIGHT>(
                uncovered.mul_add(light, difference),
                over_product * sums[0],
                &mut found.error,
            );
            (found.stiffness[c], found.pull[c]) = (over_product * total, on_dark + on_light);
            found.by_alpha[c] = if STRAIGHT { color - grey } else { -grey };
            found.stiffness[3] = over_total.mul_add((light - dark).powi(2), found.stiffness[3]);
            found.pull[3] += on_dark.mul_add(grey - dark, on_light * (grey - light));
        }
        (keys, found)
    }
}

impl<const STRAIGHT: bool> Objective<2> for PlaybackError<'_, STRAIGHT> {
    fn size(&self) -> Size {
        self.targets[0].picture.size()
    }

    fn occupancy(&self) -> &Occupancy {
        self.occupancy
    }

    #[inline(always)]
    fn model<S: Simd>(
        &self,
        simd: S,
        pixels: &Pixels<S>,
        vectors: &[[Floats<S>; 2]; 2],
    ) -> ([[Floats<S>; TERMS]; 2], Floats<S>) {
        let (mut terms, mut error) = ([[splat(simd, 0.0); TERMS]; 2], splat(simd, 0.0));
        // On a key, vectors change nothing.
        for &target in self.targets.iter().filter(|target| target.t.fract() != 0.0) {
            let (keys, found) = self.play::<S, false>(simd, pixels, vectors, target);
            // Either vector moves the picture by this much per pixel, in opposite directions.
            let lever = target.t * (1.0 - target.t);
            error = found.error.mul_add(target.weight, error);
            for c in 0..4 {
                let (stiffness, pull) =
                    (found.stiffness[c] * (target.weight * lever * lever), found.pull[c] * (target.weight * lever));
                for (terms, key) in terms.iter_mut().zip(&keys) {
                    let slope = match c {
                        3 => [key.slope_x[3], key.slope_y[3]],
                        _ => [
                            key.slope_x[c].mul_add(found.coverage, key.slope_x[3] * found.by_alpha[c]),
                            key.slope_y[c].mul_add(found.coverage, key.slope_y[3] * found.by_alpha[c]),
                        ],
                    };
                    add_residual(terms, slope, stiffness, pull);
                }
            }
        }
        let Vec2 { x, y } = self.density();
        for (terms, sign) in terms.iter_mut().zip([-1.0, 1.0]) {
            for (term, per_pixel) in terms.iter_mut().zip([x * x, x * y, y * y, sign * x, sign * y]) {
                *term *= per_pixel;
            }
        }
        (terms, error)
    }
}

/// Adds (a - b)² / (a + b) to `error`, and returns half its derivative in a. That is close to the squared
/// difference in sRGB, and needs no power.
#[inline(always)]
fn compare<S: Simd, const KEEPS_LIGHT: bool>(
    difference: Floats<S>,
    over_sum: Floats<S>,
    error: &mut Floats<S>,
) -> Floats<S> {
    let relative = difference * over_sum;
    *error = difference.mul_add(relative, *error);
    if KEEPS_LIGHT { relative } else { (relative * -0.5).mul_add(relative, relative) }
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
            targets: vec![
                Wanted { t: 0.25, weight: 1.0, picture: &early },
                Wanted { t: 0.6, weight: 0.5, picture: &late },
            ],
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
