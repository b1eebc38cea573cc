//! How each layer's values are stored, chosen so that nothing is clipped.

use emberkit_core::color::{quantize, srgb_encoder};
use emberkit_core::flipbook::{Format, PassName, Sheet};
use emberkit_core::{Alpha, Image, Picture, Raster, Samples, Size, Transfer, Vec4, exposure};
use half::f16;

use super::survey::Survey;
use crate::flipbook::BakeError;

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Srgb,
    Linear,
    Half,
    Float,
}

#[derive(Clone, Copy)]
pub struct Storage {
    depth: Depth,
    pub alpha: Alpha,
    /// While a layer is baked, its red, green and blue are `(value - offset) / scale`.
    scale: f32,
    offset: f32,
    /// Bright colour is baked as it is, and only divided by this when it is stored in 8 bits.
    exposure: f32,
}

impl Storage {
    pub fn for_color(survey: &Survey, alpha: Alpha, format: Format) -> Self {
        let (depth, exposure) = match format {
            Format::Exr if survey.brightest() > f16::MAX.to_f32() => (Depth::Float, 1.0),
            Format::Exr => (Depth::Half, 1.0),
            _ => (Depth::Srgb, survey.peak()),
        };
        Self { depth, alpha, scale: 1.0, offset: 0.0, exposure }
    }

    pub fn for_pass(survey: &Survey, name: &PassName, format: Format) -> Result<Self, BakeError> {
        if survey.low.w < -0.01 || survey.high.w > 1.01 {
            return Err(BakeError::PassAlpha { name: name.to_string() });
        }
        let (scale, offset) = match name.role().is_color() {
            // Floats have room for strays.
            true => (if format == Format::Exr { survey.brightest() } else { survey.peak() }, 0.0),
            false => exposure::data_range(survey.low.with_w(0.0).min_element(), survey.brightest()),
        };
        let depth = match format {
            Format::Exr => Depth::Float,
            _ if name.role().is_color() => Depth::Srgb,
            _ => Depth::Linear,
        };
        Ok(Self { depth, alpha: Alpha::Premultiplied, scale, offset, exposure: 1.0 })
    }

    /// The brightest light that can be stored, if that is limited.
    pub fn ceiling(&self) -> Option<f32> {
        (self.depth == Depth::Srgb).then_some(self.scale * self.exposure)
    }

    /// The bytes that a texel takes.
    pub fn texel_bytes(&self) -> usize {
        match self.depth {
            Depth::Srgb | Depth::Linear => 4,
            Depth::Half => 8,
            Depth::Float => 16,
        }
    }

    /// Brings source values into the range in which they are baked.
    pub fn normalize(&self, picture: &mut Picture) {
        let (scale, offset) = (Vec4::splat(1.0 / self.scale).with_w(1.0), Vec4::splat(self.offset).with_w(0.0));
        // Beyond any renderer's light, and far from overflow once it is squared.
        let ceiling = Vec4::splat(1e9).with_w(1.0);
        picture
            .pixels_mut()
            .iter_mut()
            .for_each(|pixel| *pixel = ((*pixel - offset) * scale).clamp(Vec4::ZERO, ceiling));
    }

    /// Stores a baked picture, whose alpha is already of this storage's kind, for a key that has `gain`.
    pub fn encode(&self, picture: &Picture, gain: f32) -> Image {
        let (scale, offset) = (Vec4::splat(self.scale).with_w(1.0), Vec4::splat(self.offset).with_w(0.0));
        let (dim, srgb) = (Vec4::splat(1.0 / (self.exposure * gain)).with_w(1.0), srgb_encoder());
        let largest_half = Vec4::splat(f16::MAX.to_f32());
        self.image(match self.depth {
            Depth::Srgb => Samples::Bytes(picture.map(|pixel| srgb(pixel * dim))),
            Depth::Linear => Samples::Bytes(picture.map(quantize)),
            Depth::Half => Samples::Halves(picture.map(|pixel| pixel.min(largest_half).to_array().map(f16::from_f32))),
            Depth::Float => Samples::Floats(picture.map(|pixel| pixel * scale + offset)),
        })
    }

    pub fn empty_sheet(&self, size: Size) -> Sheet {
        let (samples, scale, offset) = match self.depth {
            Depth::Srgb | Depth::Linear => {
                (Samples::Bytes(Raster::filled(size, [0; 4])), self.scale * self.exposure, self.offset)
            }
            Depth::Half => (Samples::Halves(Raster::filled(size, [f16::ZERO; 4])), 1.0, 0.0),
            Depth::Float => (Samples::Floats(Raster::filled(size, Vec4::ZERO)), 1.0, 0.0),
        };
        Sheet { scale, offset, ..self.image(samples).into() }
    }

    fn image(&self, samples: Samples) -> Image {
        let transfer = if self.depth == Depth::Srgb { Transfer::Srgb } else { Transfer::Linear };
        Image { samples, transfer, alpha: self.alpha }
    }
}
