//! How much an error in each stored byte shows on screen.

use std::sync::LazyLock;

use emberkit_core::Alpha;
use emberkit_core::color::{BACKDROPS, decode_srgb};
use fearless_simd::prelude::*;

use super::line::{Channels, Lanes};
use crate::flipbook::base::appearance::TOE;

/// Hidden colour still shows where a filter or a blend of keys mixes it with what is visible: as if it had this share of
/// the block's alpha, and at least this much.
const HIDDEN_SHARE: f32 = 0.15;
const LEAST_COVERAGE: f32 = 0.03;
/// This outweighs any error in colour, so a block that is all clear or all opaque stays so.
const EXACT: f32 = 1e4;

/// The light of each sRGB byte, and how much a step there adds to it in 255ths.
static LIGHT: LazyLock<[[f32; 2]; 256]> = LazyLock::new(|| {
    let light = |byte: f32| decode_srgb(byte / 255.0);
    std::array::from_fn(|byte| [light(byte as f32), 255.0 * (light(byte as f32 + 0.5) - light(byte as f32 - 0.5))])
});

/// How the texels of a colour sheet become light.
#[derive(Clone, Copy, PartialEq)]
pub struct Shown {
    pub alpha: Alpha,
    /// What their linear colour is multiplied by. In a flash, the darkest byte is a plain grey.
    pub scale: f32,
}

/// A block with the weights of the fit's own error, in squared sRGB steps. Unless it is `shown` it is data, and all count alike.
#[inline(always)]
pub fn weighed<S: Simd>(simd: S, bytes: &[[u8; 4]; 16], shown: Option<Shown>) -> Channels<S, 4> {
    let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
    let mut block = Channels { values: [zero; 4], weights: [one; 4], follows: [zero; 4] };
    for (c, values) in block.values.iter_mut().enumerate() {
        *values = Lanes::load_array(simd, bytes.map(|texel| f32::from(texel[c])));
    }
    if let Some(Shown { alpha: kind, scale }) = shown {
        let (own, [dark, light]) = (block.values[3] * (1.0 / 255.0), BACKDROPS);
        let hidden = (HIDDEN_SHARE * own.reduce_max()).powi(2) + LEAST_COVERAGE * LEAST_COVERAGE;
        let coverage = if kind == Alpha::Straight { own.mul_add(own, hidden).sqrt().min(one) } else { one };
        // Colour can make up for alpha by a few steps, but only for these backdrops. In one flat colour that shows as a fringe.
        let leeway = if bytes.iter().all(|texel| texel[..3] == bytes[0][..3]) { 0.0 } else { 2.0 };
        block.weights[3] = zero;
        for c in 0..3 {
            let looked_up = bytes.map(|texel| LIGHT[usize::from(texel[c])]);
            let color = Lanes::load_array(simd, looked_up.map(|pair| pair[0])) * scale;
            let step = Lanes::load_array(simd, looked_up.map(|pair| pair[1])) * coverage * scale;
            let lit = if kind == Alpha::Straight { color * own } else { color } + TOE;
            let (on_dark, on_light) = (one / (one - own).mul_add(dark, lit), one / (one - own).mul_add(light, lit));
            // The square root of light stands in for its sRGB value, and there are two backdrops.
            let (stiffness, grey) =
                ((on_dark + on_light) * 0.125, on_dark.mul_add(dark, on_light * light) / (on_dark + on_light));
            let by_alpha = if kind == Alpha::Straight { color - grey } else { -grey };

            let follows = (by_alpha / step).max(zero - leeway).min(zero + leeway);
            let unmatched = by_alpha - follows * step;
            (block.weights[c], block.follows[c]) = (stiffness * step * step, follows);
            block.weights[3] += on_dark * on_light / (on_dark + on_light) * (0.125 * (light - dark).powi(2))
                + stiffness * unmatched * unmatched;
        }
    }
    if bytes.iter().all(|texel| texel[3] == bytes[0][3]) && matches!(bytes[0][3], 0 | 255) {
        block.weights[3] = one * EXACT * shown.map_or(1.0, |shown| shown.scale);
    }
    block
}
