//! Lines where the picture changes. The Roberts cross compares the two diagonals around each pixel; depth and normals
//! give lines that ignore texture.
//!
//! After Koyama's edge effect for Unity's Post-processing Stack, 2020.

use crate::Kernel;
use crate::params::{Rgb, uniform};

crate::choice! {
    /// The values that lines are computed on.
    pub enum Space {
        /// Linear light, which favours edges in bright areas.
        Linear = "linear",
        /// sRGB values, which treat dark and bright areas alike.
        Gamma = "gamma",
    }
}

crate::choice! {
    /// How a change in colour is measured.
    pub enum Detector {
        /// Four taps, on the diagonals.
        Roberts = "roberts",
        /// Eight taps, which pick up less grain.
        Sobel = "sobel",
    }
}

crate::choice! {
    /// What draws lines.
    pub enum Lines {
        /// Changes in colour.
        Color = "color",
        /// Steps in depth and creases in the normals.
        Geometry = "geometry",
        /// Whichever is stronger.
        Both = "both",
    }
}

crate::params! {
    /// How lines are found and drawn.
    pub struct Params {
        /// From the picture, at 0, to the lines alone, at 1. Below 0.1 the effect is off.
        pub blend: f32 = 1.0, 0.0..=1.0;
        /// Zooms the picture under the lines. Below 1 it magnifies.
        pub blend_scale: f32 = 1.0, 0.0..=2.0;
        /// How far the taps lie from the pixel, in pixels, which sets the width of the lines.
        pub sample_distance: f32 = 1.0, 0.0..=8.0;
        /// How strongly a change shows.
        pub sensitivity: f32 = 0.5, 0.0..=8.0;
        /// Taken off every line. Above 0 it removes faint ones; below 0 it lifts flat areas to grey.
        pub threshold: f32 = -0.15, -1.0..=1.0;
        /// The colour of the lines, in sRGB.
        pub edge_color: Rgb = Rgb::WHITE, 0.0..=1.0;
        /// 1 inverts the lines and 0.5 is flat grey. Beyond 0 to 1 they get brighter than white.
        pub negaposi: f32 = 0.0, -1.0..=3.0;
        /// Whether to work on linear light or on sRGB values, which treat dark and bright areas alike.
        pub space: Space = Space::Linear;
        /// How a change in colour is measured. Sobel takes twice the taps, and picks up less grain.
        pub detector: Detector = Detector::Roberts;
        /// What draws lines. Geometry is depth and normals, so textures and shadows draw none; `fx` uses it when given those.
        pub lines: Lines = Lines::Color;
        /// The smallest step in depth that draws a line, as a share of the distance.
        pub depth_step: f32 = 0.03, 0.001..=1.0;
        /// The smallest angle between normals that draws a line, in degrees.
        pub crease: f32 = 35.0, 1.0..=180.0;
    }
}

/// The effect in WGSL.
pub fn kernel() -> Kernel {
    Kernel {
        name: "edges",
        wgsl: uniform::wgsl_struct::<Params>("Edges") + include_str!("kernel.wgsl"),
        needs: &[
            "fn edges_scene(uv: vec2f) -> vec4f",
            "fn edges_distance(uv: vec2f) -> f32",
            "fn edges_normal(uv: vec2f) -> vec3f",
        ],
    }
}
