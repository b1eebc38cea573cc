//! Pixels as a file stores them, with what is needed to turn them into light.

use glam::{Vec4, Vec4Swizzles};
use half::f16;

use crate::color::{self, LIGHT_OF_BYTE, LIGHT_OF_WORD};
use crate::{Picture, Raster, Size, choice};

choice! {
    /// How colour relates to alpha.
    pub enum Alpha {
        /// Colour is independent of alpha.
        Straight = "straight",
        /// Colour has been multiplied by alpha, in linear light, so it can glow where alpha is zero.
        Premultiplied = "premultiplied",
    }
}

/// The curve between stored colour values and light. Alpha never has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// The sRGB curve.
    Srgb,
    /// None: the values are linear light, or data.
    Linear,
}

/// Red, green, blue and alpha at one of the depths that files use.
#[derive(Clone, Debug, PartialEq)]
pub enum Samples {
    /// 8 bits a channel.
    Bytes(Raster<[u8; 4]>),
    /// 16 bits a channel.
    Words(Raster<[u16; 4]>),
    /// Half-precision floating point, which may exceed 1.
    Halves(Raster<[f16; 4]>),
    /// Floating point, which may exceed 1.
    Floats(Raster<Vec4>),
}

/// A frame or a sheet as it is stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The stored values.
    pub samples: Samples,
    /// The curve on the colour channels.
    pub transfer: Transfer,
    /// Whether colour is premultiplied. Channels that must be left as they are count as premultiplied.
    pub alpha: Alpha,
}

impl Image {
    /// An ordinary 8-bit picture, as a PNG holds it: sRGB with straight alpha.
    pub fn srgb(bytes: Raster<[u8; 4]>) -> Self {
        Self { samples: Samples::Bytes(bytes), transfer: Transfer::Srgb, alpha: Alpha::Straight }
    }

    /// The same at 16 bits a channel.
    pub fn srgb_words(words: Raster<[u16; 4]>) -> Self {
        Self { samples: Samples::Words(words), transfer: Transfer::Srgb, alpha: Alpha::Straight }
    }

    /// Four channels of data, which are never converted or multiplied.
    pub fn data(samples: Samples) -> Self {
        Self { samples, transfer: Transfer::Linear, alpha: Alpha::Premultiplied }
    }

    /// Whether the values can lie outside 0..1.
    pub fn is_float(&self) -> bool {
        matches!(self.samples, Samples::Halves(_) | Samples::Floats(_))
    }

    /// Width and height.
    pub fn size(&self) -> Size {
        match &self.samples {
            Samples::Bytes(raster) => raster.size(),
            Samples::Words(raster) => raster.size(),
            Samples::Halves(raster) => raster.size(),
            Samples::Floats(raster) => raster.size(),
        }
    }

    /// A copy of the rectangle of `size` whose top left pixel is (`left`, `top`).
    pub fn crop(&self, left: usize, top: usize, size: Size) -> Self {
        let samples = match &self.samples {
            Samples::Bytes(raster) => Samples::Bytes(raster.crop(left, top, size)),
            Samples::Words(raster) => Samples::Words(raster.crop(left, top, size)),
            Samples::Halves(raster) => Samples::Halves(raster.crop(left, top, size)),
            Samples::Floats(raster) => Samples::Floats(raster.crop(left, top, size)),
        };
        Self { samples, ..*self }
    }

    /// Overwrites the rectangle whose top left pixel is (`left`, `top`) with `patch`.
    ///
    /// # Panics
    /// If `patch` has another depth.
    pub fn paste(&mut self, left: usize, top: usize, patch: &Self) {
        match (&mut self.samples, &patch.samples) {
            (Samples::Bytes(raster), Samples::Bytes(patch)) => raster.paste(left, top, patch),
            (Samples::Words(raster), Samples::Words(patch)) => raster.paste(left, top, patch),
            (Samples::Halves(raster), Samples::Halves(patch)) => raster.paste(left, top, patch),
            (Samples::Floats(raster), Samples::Floats(patch)) => raster.paste(left, top, patch),
            _ => panic!("a patch must have its image's depth"),
        }
    }

    /// What a GPU reads at one texel: the curve is removed, and alpha is left as it is stored.
    #[inline]
    pub fn texel(&self, x: usize, y: usize) -> Vec4 {
        let mut texel = Vec4::ZERO;
        self.read_texels(x, y, std::slice::from_mut(&mut texel));
        texel
    }

    /// The usual colour of its border if all of that is opaque, and else nothing.
    pub fn backdrop(&self) -> Vec4 {
        let Size { width, height } = self.size();
        let sides = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
        let border = sides.chain((0..width).flat_map(|x| [(x, 0), (x, height - 1)]));
        let mut border: Vec<Vec4> = border.map(|(x, y)| self.texel(x, y)).collect();
        let middle = border.len() / 2;
        // Block compression leaves alpha a step or two short.
        match border.iter().all(|pixel| pixel.w > 0.99) {
            true => {
                border.select_nth_unstable_by(middle, |a, b| a.element_sum().total_cmp(&b.element_sum())).1.with_w(1.0)
            }
            false => Vec4::ZERO,
        }
    }

    /// Fills `out` with the [texels](Self::texel) from (`x`, `y`) rightwards.
    pub fn read_texels(&self, x: usize, y: usize, out: &mut [Vec4]) {
        self.decode(x, y, out, |pixel| pixel);
    }

    /// Fills `out` with row `y` in premultiplied linear light.
    pub fn read_row(&self, y: usize, out: &mut [Vec4]) {
        match self.alpha {
            Alpha::Straight => self.decode(0, y, out, color::premultiply),
            Alpha::Premultiplied => self.read_texels(0, y, out),
        }
    }

    /// The whole image in premultiplied linear light.
    pub fn to_picture(&self) -> Picture {
        let (size, mut pixels) = (self.size(), Vec::with_capacity(self.size().area()));
        for y in 0..size.height {
            // Cleared row by row, while the row is in the cache.
            pixels.resize((y + 1) * size.width, Vec4::ZERO);
            self.read_row(y, &mut pixels[y * size.width..]);
        }
        Picture::new(size, pixels)
    }

    #[inline(always)]
    fn linear(&self, pixel: Vec4) -> Vec4 {
        if self.transfer == Transfer::Srgb { pixel.xyz().map(color::decode_srgb).extend(pixel.w) } else { pixel }
    }

    #[inline(always)]
    fn decode(&self, x: usize, y: usize, out: &mut [Vec4], finish: impl Fn(Vec4) -> Vec4) {
        #[inline(always)]
        fn convert<T: Copy>(row: &[T], out: &mut [Vec4], decode: impl Fn(T) -> Vec4) {
            out.iter_mut().zip(row).for_each(|(out, &stored)| *out = decode(stored));
        }
        #[inline(always)]
        fn look_up<T: Copy + Into<usize> + Into<f32>>(table: &[f32], [r, g, b, a]: [T; 4]) -> Vec4 {
            let light = |value: T| table[Into::<usize>::into(value)];
            Vec4::new(light(r), light(g), light(b), Into::<f32>::into(a) * (1.0 / (table.len() - 1) as f32))
        }
        match (&self.samples, self.transfer) {
            (Samples::Bytes(raster), Transfer::Srgb) => {
                let table = &*LIGHT_OF_BYTE;
                convert(&raster.row(y)[x..], out, |p| finish(look_up(table, p)));
            }
            (Samples::Words(raster), Transfer::Srgb) => {
                let table = &*LIGHT_OF_WORD;
                convert(&raster.row(y)[x..], out, |p| finish(look_up(table, p)));
            }
            (Samples::Bytes(raster), Transfer::Linear) => {
                convert(&raster.row(y)[x..], out, |p| finish(Vec4::from(p.map(f32::from)) / 255.0));
            }
            (Samples::Words(raster), Transfer::Linear) => {
                convert(&raster.row(y)[x..], out, |p| finish(Vec4::from(p.map(f32::from)) / 65535.0));
            }
            (Samples::Halves(raster), _) => {
                convert(&raster.row(y)[x..], out, |p| finish(self.linear(Vec4::from(p.map(f32::from)))));
            }
            (Samples::Floats(raster), _) => convert(&raster.row(y)[x..], out, |p| finish(self.linear(p))),
        }
    }
}

impl From<Picture> for Image {
    fn from(picture: Picture) -> Self {
        Self::data(Samples::Floats(picture))
    }
}
