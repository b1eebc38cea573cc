//! Straight-alpha keys with colour under their transparent pixels.
//!
//! A GPU filters and blends straight colour before it applies alpha, so hidden colour shows as a fringe. Each
//! hole takes the colour of the next smaller pyramid level: the push step of Gortler and others, "The Lumigraph", 1996.

use emberkit_core::color::unpremultiply;
use emberkit_core::resample::{self, Filter};
use emberkit_core::{Picture, Vec4};

use super::pyramid::Pyramid;

/// Within this many levels of its own content, which is a few pixels, a key never borrows colour.
const OWN_LEVELS: usize = 2;

/// Alpha below this is stored as zero.
const CLEAR: f32 = 0.5 / 255.0;

/// A neighbour's colour takes over as its alpha passes this. Fainter colour is mostly rounding noise.
const FAINT: f32 = 0.02;

/// `key` with straight alpha at every level, and no brighter than `peak`. Away from its own content it takes the
/// colour of `neighbours`, the pictures just before and after it, since that is what will fade in there.
pub fn dilate(key: &Pyramid, neighbours: &[&Pyramid], peak: f32) -> Pyramid {
    let mut levels: Vec<Picture> = Vec::with_capacity(key.0.len());
    let ceiling = Vec4::splat(peak);
    for (level, own) in key.0.iter().enumerate().rev() {
        let clear = CLEAR / 4_f32.powi(level as i32);
        let (mut picture, faint) = match levels.last() {
            Some(coarser) if own.pixels().iter().any(|pixel| pixel.w < clear) => {
                (resample::picture(coarser, coarser.size().into(), own.size(), Filter::Smooth), FAINT)
            }
            _ => (own.clone(), 1e-9),
        };
        let borrowed: Vec<_> = neighbours.iter().filter(|_| level >= OWN_LEVELS).map(|n| n.0[level].pixels()).collect();
        for (at, (out, &own)) in picture.pixels_mut().iter_mut().zip(own.pixels()).enumerate() {
            *out = match own.w >= clear {
                true => unpremultiply(own).min(ceiling),
                false if borrowed.is_empty() => out.with_w(own.w),
                false => {
                    let nearby: Vec4 = borrowed.iter().map(|pixels| pixels[at]).sum();
                    unpremultiply(nearby + out.with_w(1.0) * faint).min(ceiling).with_w(own.w)
                }
            };
        }
        levels.push(picture);
    }
    levels.reverse();
    Pyramid(levels)
}
