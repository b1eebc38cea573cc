//! What the eye makes of a frame: roughly perceptual colour over a dark backdrop and, in place of alpha,
//! brightness over a light one, where dark smoke shows. Frames are matched and averaged in this form.

use emberkit_core::Vec4;
use emberkit_core::color::BACKDROPS;

/// Added to light before its square root is taken, where the sRGB curve turns linear near black.
pub const TOE: f32 = 0.003;

/// With one backdrop, smoke of its own grey would be invisible to the match.
const BEHIND: Vec4 = Vec4::new(BACKDROPS[0], BACKDROPS[0], BACKDROPS[0], BACKDROPS[1]);

#[inline(always)]
fn grey(pixel: Vec4) -> f32 {
    (pixel.x + pixel.y + pixel.z) * (1.0 / 3.0)
}

/// The appearance of a premultiplied pixel.
#[inline(always)]
pub fn perceive(pixel: Vec4) -> Vec4 {
    (pixel.with_w(grey(pixel)) + (1.0 - pixel.w) * BEHIND + TOE).sqrt()
}

/// The premultiplied pixel that has this appearance.
#[inline(always)]
pub fn pixel_of(appearance: Vec4) -> Vec4 {
    let light = appearance * appearance - TOE;
    let clear = (light.w - grey(light)) * (1.0 / (BACKDROPS[1] - BACKDROPS[0]));
    let pixel = (light - clear * BACKDROPS[0]).with_w(1.0 - clear);
    // Rounding must not make empty space faintly occupied.
    Vec4::select(pixel.cmpgt(Vec4::splat(1e-5)), pixel, Vec4::ZERO)
}
