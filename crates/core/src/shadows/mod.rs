//! Soft shadows from maps that are blurred once, instead of being sampled widely by every pixel. A map stores functions
//! of depth that may be averaged, and a lookup estimates from their averages how much of the kernel is in front.
//!
//! [`Plan`] places the maps for one frame.

mod plan;

pub use plan::{Casters, Light, MAX_MAPS, Map, Plan, View};

use crate::Kernel;

crate::choice! {
    /// How a shadow's edge is softened.
    pub enum Filter {
        /// Not at all.
        Hard = "hard",
        /// Percentage-closer filtering: every pixel compares with every texel under a Gaussian.
        Pcf = "pcf",
        /// Variance maps, after Donnelly and Lauritzen, 2006.
        Vsm = "vsm",
        /// Exponential maps, after Annen and others, 2008.
        Esm = "esm",
        /// Exponential variance maps, after Lauritzen and McCool, 2008.
        Evsm = "evsm",
        /// Moment maps, after Peters and Klein, 2015.
        Msm = "msm",
        /// Convolution maps, after Annen and others, 2007.
        Fourier = "fourier",
    }
}

crate::params! {
    /// How shadows look, and how far they reach.
    pub struct Params {
        /// How edges are softened. All but the first two blur the map once, instead of sampling it widely for each pixel.
        pub shadows: Filter = Filter::Evsm;
        /// The width of a shadow's soft edge, in metres. It is wider where the map's texels are too large for it.
        pub penumbra: f32 = 0.0, 0.0..=1e6;
        /// The light's width as the scene sees it, in degrees; the sun's is 0.5. Above 0, edges soften away from their caster.
        pub light_angle: f32 = 0.0, 0.0..=20.0;
        /// How many maps share the sun's shadow between them, from near to far. By default four, or fewer once one holds every caster.
        pub cascades: Option<usize> = None, 1..=4;
        /// How far from the camera the sun's shadows reach, in metres. By default `render` fits it to the scene.
        pub shadow_distance: Option<f32> = None, 1e-6..=1e9;
        /// The side of each map, in texels. By default 1024; `render` takes twice the picture's height, from 1024 to 2048.
        pub shadow_size: Option<usize> = None, 256..=8192;
        /// The narrowest blur, in texels. Fewer are sharper, but show the texels' steps, and cascades match less well.
        pub shadow_kernel: f32 = 13.0, 3.0..=43.0;
        /// The share of each cascade over which it fades into the next.
        pub cascade_blend: f32 = 0.15, 0.0..=0.5;
        /// For esm and evsm, the exponent per metre. Higher leaks less, but bends edges on slopes. By default it follows the penumbra.
        pub shadow_exponent: Option<f32> = None, 1e-6..=1e6;
    }
}

impl Params {
    /// Whether penumbrae widen away from their caster.
    pub fn hardens(&self) -> bool {
        self.light_angle > 0.0 && self.shadows != Filter::Hard
    }

    /// How many levels each map has. Those above the first widen the blur.
    pub fn levels(&self) -> u32 {
        if self.hardens() { 6 } else { 5 }
    }

    /// The side of each map, rounded up so that every level is whole.
    pub fn side(&self) -> u32 {
        self.shadow_size.unwrap_or(1024).next_multiple_of(32) as u32
    }
}

/// The filters in WGSL.
pub fn kernel() -> Kernel {
    Kernel { name: "shadow", wgsl: include_str!("kernel.wgsl").into(), needs: &[] }
}
