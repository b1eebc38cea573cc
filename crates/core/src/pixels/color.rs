//! The sRGB curve (IEC 61966-2-1), alpha, and how two pictures are compared.

use std::sync::LazyLock;

use glam::{Vec3, Vec4, Vec4Swizzles};

/// A dark and a light grey, in linear light. An effect is judged over both, because an error in colour
/// shows on the first and an error in alpha on the second.
pub const BACKDROPS: [f32; 2] = [0.02, 0.6];

/// Linear light for an sRGB value.
pub fn decode_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The sRGB value for linear light.
pub fn encode_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Linear light for each sRGB byte.
pub(crate) static LIGHT_OF_BYTE: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| decode_srgb(byte as f32 / 255.0)));

/// Linear light for each 16-bit sRGB value.
pub(crate) static LIGHT_OF_WORD: LazyLock<Vec<f32>> =
    LazyLock::new(|| (0..=u16::MAX).map(|word| decode_srgb(f32::from(word) / 65535.0)).collect());

/// The sRGB byte for each step of linear light. The darkest byte spans five steps, so every byte survives a round trip.
static BYTE_OF_LIGHT: LazyLock<[u8; 1 << 14]> =
    LazyLock::new(|| std::array::from_fn(|step| (encode_srgb(step as f32 / 16383.0) * 255.0).round() as u8));

/// A function from linear light and alpha to sRGB bytes, clamping to 0..1.
pub fn srgb_encoder() -> impl Fn(Vec4) -> [u8; 4] + Copy + Sync {
    let table = &*BYTE_OF_LIGHT;
    move |pixel| {
        let scaled = pixel.clamp(Vec4::ZERO, Vec4::ONE) * Vec4::new(16383.0, 16383.0, 16383.0, 255.0);
        let [r, g, b, a] = nearest_integers(scaled);
        [table[r & 0x3fff], table[g & 0x3fff], table[b & 0x3fff], a as u8]
    }
}

/// Bytes for values in 0..1, clamping and with no curve.
pub fn quantize(pixel: Vec4) -> [u8; 4] {
    nearest_integers(pixel.clamp(Vec4::ZERO, Vec4::ONE) * 255.0).map(|value| value as u8)
}

/// Adding 2^23 leaves the rounded value in the mantissa, which is faster than four saturating casts.
#[inline(always)]
fn nearest_integers(values: Vec4) -> [usize; 4] {
    (values + 8_388_608.0).to_array().map(|value| (value.to_bits() & 0xffff) as usize)
}

/// Whether a pixel is opaque black, give or take the few steps that lossy compression leaves.
pub fn is_black(pixel: Vec4) -> bool {
    pixel.w == 1.0 && pixel.xyz().max_element() < 0.0025
}

/// Multiplies colour by alpha.
#[inline(always)]
pub fn premultiply(pixel: Vec4) -> Vec4 {
    pixel * pixel.wwww().with_w(1.0)
}

/// Divides colour by alpha. Where alpha is zero the result is transparent black.
#[inline(always)]
pub fn unpremultiply(pixel: Vec4) -> Vec4 {
    if pixel.w > 0.0 { pixel / pixel.wwww().with_w(1.0) } else { Vec4::ZERO }
}

/// Straight alpha for a premultiplied pixel that may glow: alpha rises until it can carry the colour, which is
/// exact over black.
#[inline(always)]
pub fn unpremultiply_glow(pixel: Vec4) -> Vec4 {
    unpremultiply(pixel.with_w(pixel.max_element().min(1.0)))
}

/// A premultiplied pixel drawn over an opaque grey.
#[inline(always)]
pub fn over(pixel: Vec4, backdrop: f32) -> Vec3 {
    pixel.xyz() + (1.0 - pixel.w) * backdrop
}

/// The mean squared difference in sRGB between two premultiplied pixels, over both [`BACKDROPS`].
pub fn squared_error(a: Vec4, b: Vec4) -> f32 {
    if a == b {
        return 0.0;
    }
    let error = |backdrop| over(a, backdrop).map(encode_srgb).distance_squared(over(b, backdrop).map(encode_srgb));
    BACKDROPS.map(error).iter().sum::<f32>() / 6.0
}

/// Peak signal-to-noise ratio in dB for a mean squared error, at most 120.
pub fn psnr(mean_squared_error: f64) -> f64 {
    -10.0 * mean_squared_error.max(1e-12).log10()
}

/// The sRGB curve and alpha in WGSL, for the other kernels.
pub fn kernel() -> crate::Kernel {
    crate::Kernel { name: "color", wgsl: include_str!("color.wgsl").into(), needs: &[] }
}
