//! Heat haze. Hot air bends light slightly, so the picture is read again through moving ripples, and shifted by depth as
//! the pointer moves. Screen space only: nothing hidden or off screen can come into view.
//!
//! After Bebber, "Animated Heat Distortion Effects with WebGL", Codrops, 2016.

use std::f64::consts::TAU;

use glam::{Vec2, Vec4};

use crate::effects::Clock;
use crate::params::uniform;
use crate::{Kernel, Picture, Size};

/// The rates of the four waves, in radians a second for a `speed` of 1. No two have a simple ratio, so that together
/// they do not seem to repeat.
pub const WAVE_RATES: [f64; 4] = [60.0, 103.8, 143.4, 198.6];

crate::choice! {
    /// The shape of the ripples.
    pub enum Pattern {
        /// One wave that sways the picture sideways.
        Sine = "sine",
        /// Eddies that rise.
        Turbulence = "turbulence",
        /// Swell that gets finer towards the horizon.
        Water = "water",
    }
}

crate::params! {
    /// How the picture ripples and shifts.
    pub struct Params {
        /// One wave that sways sideways, eddies that rise, or swell that gets finer towards the horizon.
        pub pattern: Pattern = Pattern::Sine;
        /// Radians of ripple over the picture's height. Few look like water, many like a jet's exhaust.
        pub frequency: f32 = 100.0, 0.0..=1000.0;
        /// The largest shift, in picture widths. Zero leaves the picture still.
        pub amplitude: f32 = 0.003, -0.2..=0.2;
        /// Radians that the ripple moves in a sixtieth of a second.
        pub speed: f64 = 0.03, -2.0..=2.0;
        /// Where water meets the sky, from 0 at the top to 1 at the bottom.
        pub horizon: f32 = 0.0, -1.0..=0.95;
        /// Where the pointer is, from 0,0 at the top left to 1,1.
        pub pointer: Vec2 = Vec2::ZERO, -10.0..=10.0;
        /// How far the nearest things shift as the pointer crosses the picture, as a share of its size.
        pub parallax: f32 = 0.005, -0.5..=0.5;
        /// The depth that parallax leaves in place, from 0, the farthest, to 1.
        pub focus: f32 = 0.0, 0.0..=1.0;
        /// Magnifies the picture, to keep its borders out of view.
        pub zoom: f32 = 1.0, 1.0..=2.0;
        /// March through the depth map, so that near things cover far ones as they shift.
        pub occlusion: bool = false;
        /// Keep nearer things from being smeared into the ripples behind them.
        pub depth_test: bool = false;
        /// With the depth test, things nearer than this do not ripple. In metres; a depth map spans 1 to 10.
        pub start: f32 = 0.0, 0.0..=1e9;
        /// How much of the ripple the title takes.
        pub title_ripple: f32 = 0.3, 0.0..=2.0;
        /// The title's depth, from 0, the farthest, to 1. Nearer scenery hides it.
        pub title_depth: f32 = 1.0, 0.0..=1.0;
    }
}

impl Params {
    /// Hot air rising from the ground.
    pub fn desert() -> Self {
        Self { pattern: Pattern::Turbulence, frequency: 170.0, amplitude: 0.0022, speed: 0.05, ..Self::swaying() }
    }

    /// Swell.
    pub fn water() -> Self {
        Self { pattern: Pattern::Water, frequency: 110.0, amplitude: 0.005, speed: 0.025, ..Self::swaying() }
    }

    fn swaying() -> Self {
        Self { parallax: 0.015, focus: 0.3, zoom: 1.02, ..Self::default() }
    }

    /// Each wave's phase in radians. They are reduced here, in double precision, so a month in is as smooth as a second in.
    pub fn phases(&self, clock: Clock) -> Vec4 {
        Vec4::from(
            WAVE_RATES
                .map(|rate| (clock.fitted(rate * self.speed / TAU) * clock.seconds).rem_euclid(1.0) * TAU)
                .map(|phase| phase as f32),
        )
    }
}

/// Maps for a photo that has none: level ground that begins at the top of `region`, and ripples that fade out towards
/// those of the region's sides that lie inside the picture. `region` is left, top, right and bottom, from 0 to 1.
pub fn ground_maps(region: Vec4) -> Picture {
    const SIZE: Size = Size::new(64, 64);
    let fade = |inside: f32, width: f32, is_border: bool| {
        let t = if is_border { 1.0 } else { (inside / width.max(1e-3)).clamp(0.0, 1.0) };
        t * t * (3.0 - 2.0 * t)
    };
    let [left, top, right, bottom] = region.to_array();
    let (across, down) = (0.25 * (right - left), 0.3 * (bottom - top));
    Picture::from_fn(SIZE, |x, y| {
        let uv = SIZE.uv(x, y);
        let sideways = fade(uv.x - left, across, left <= 0.0) * fade(right - uv.x, across, right >= 1.0);
        let upright = fade(uv.y - top, down, top <= 0.0) * fade(bottom - uv.y, down, bottom >= 1.0);
        Vec4::new(((uv.y - top) / (1.0 - top).max(1e-3)).max(0.0), sideways * upright, 0.0, 1.0)
    })
}

/// The effect in WGSL.
pub fn kernel() -> Kernel {
    let rates = format!("const HAZE_RATES = vec4f{:?};\n\n", <(_, _, _, _)>::from(WAVE_RATES));
    Kernel {
        name: "haze",
        wgsl: uniform::wgsl_struct::<Params>("Haze") + &rates + include_str!("kernel.wgsl"),
        needs: &[
            "fn haze_scene(uv: vec2f) -> vec4f",
            "fn haze_maps(uv: vec2f) -> vec2f",
            "fn haze_distance(uv: vec2f) -> f32",
            "fn haze_title(uv: vec2f) -> vec4f",
        ],
    }
}
