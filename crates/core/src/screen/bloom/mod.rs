//! Bloom. What is bright is halved again and again into a pyramid, whose levels are summed on the way back up.
//!
//! After Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014. That talk tames fireflies by
//! weighting groups of pixels, which makes a thin line's glow depend on where it falls. Here each pixel is limited alone.

use crate::params::{Rgb, uniform};
use crate::{Kernel, Size};

crate::params! {
    /// What glows, and how far.
    pub struct Params {
        /// How much of the light above the threshold is added as glow.
        pub intensity: f32 = 2.0, 0.0..=20.0;
        /// The linear light above which a pixel glows. White is 1. On a scene file's lit models it starts at 2.
        pub threshold: f32 = 0.5, 0.0..=100.0;
        /// How gently glow sets in around the threshold. At 0 it starts abruptly.
        pub knee: f32 = 0.5, 0.0..=1.0;
        /// How far the glow reaches, in picture heights.
        pub radius: f32 = 0.3, 0.005..=1.0;
        /// The glow's colour, in sRGB.
        pub tint: Rgb = Rgb::WHITE, 0.0..=1.0;
        /// The most light that one pixel can give to the glow, which keeps stray bright pixels from flashing.
        pub limit: f32 = 16.0, 0.1..=10000.0;
    }
}

impl Params {
    /// The share of the glow that each level carries, from the half-size one down. They sum to 1.
    ///
    /// The shares follow one curve over blur widths measured in picture heights, so any resolution looks the same.
    pub fn level_weights(&self, size: Size) -> Vec<f32> {
        /// The glow is spread over this many doublings of width.
        const OCTAVES: f32 = 6.0;
        // A level blurs over about four of its texels.
        let widest = (self.radius * size.height as f32 / 8.0).log2() + 1.0;
        let carried = |level: f32| {
            let t = ((level - widest) / OCTAVES + 1.0).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        };
        let last = (widest - 0.5).ceil().max(0.0) as usize;
        let up_to = |level: usize| carried(level as f32 + 0.5);
        (0..=last).map(|level| up_to(level) - level.checked_sub(1).map_or(0.0, up_to)).collect()
    }
}

/// The effect in WGSL.
pub fn kernel() -> Kernel {
    Kernel {
        name: "bloom",
        wgsl: uniform::wgsl_struct::<Params>("Bloom") + include_str!("kernel.wgsl"),
        needs: &["fn bloom_source(place: vec2f) -> vec3f"],
    }
}
