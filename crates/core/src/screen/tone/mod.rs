//! Tone mapping: fits light of any brightness into what a screen can show.

use crate::Kernel;
use crate::params::uniform;

crate::choice! {
    /// How highlights are compressed.
    pub enum Curve {
        /// Not at all: what is brighter than white is cut off.
        Clip = "clip",
        /// Only highlights change. They keep their hue, and fade to white.
        Soft = "soft",
        /// Khronos PBR Neutral: the same, with deeper shadows that offset a lit surface's sheen.
        Neutral = "neutral",
        /// Narkowicz's fit to the ACES curve, with the contrast of film.
        Aces = "aces",
    }
}

crate::params! {
    /// How light becomes screen values.
    pub struct Params {
        /// The curve: none, one that only eases highlights, Khronos PBR Neutral, or a filmic one.
        pub tone: Curve = Curve::Soft;
        /// Stops of exposure: each doubles the light.
        pub exposure: f32 = 0.0, -20.0..=20.0;
    }
}

/// The effect in WGSL.
pub fn kernel() -> Kernel {
    Kernel { name: "tone", wgsl: uniform::wgsl_struct::<Params>("Tone") + include_str!("kernel.wgsl"), needs: &[] }
}
