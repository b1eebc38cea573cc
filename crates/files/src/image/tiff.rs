//! TIFF: grey or RGB, with or without alpha, in 8 or 16 bits or as half or full floats.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use emberkit_core::{Alpha, Image, Raster, Size, Vec4};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::plain::{finite, is_sideways};
use super::{Decoded, profile};
use crate::error::{Problem, checked_size, room_for};

const ASSOCIATED_ALPHA: u16 = 1;
const UNASSOCIATED_ALPHA: u16 = 2;

pub fn read(path: &Path) -> Result<Decoded, Problem> {
    let unsupported = || {
        Problem::Unsupported(
            "is a kind of TIFF that cannot be read; save it as grey or RGB, in 8, 16 or 32 bits".into(),
        )
    };
    // Room for the largest frame in floats.
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (usize::MAX, u32::MAX as usize);
    let mut decoder = Decoder::new(BufReader::new(File::open(path)?)).map_err(Problem::damaged)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(Problem::damaged)?;
    let size = room_for(checked_size(width, height)?, 16)?;
    let channels = match decoder.colortype() {
        Ok(ColorType::Gray(8..)) => 1,
        Ok(ColorType::GrayA(8..) | ColorType::Multiband { num_samples: 2, bit_depth: 8.. }) => 2,
        Ok(ColorType::RGB(8..)) => 3,
        Ok(ColorType::RGBA(8..)) => 4,
        _ => return Err(unsupported()),
    };
    let mut values = DecodingResult::U8(Vec::new());
    let is_planar = decoder.read_image_to_buffer(&mut values).map_err(Problem::damaged)?.planes > 1;
    let orientation = decoder.find_tag_unsigned(Tag::Orientation).map_err(Problem::damaged)?.unwrap_or(1);
    let layout = Layout { size, channels, is_planar, orientation };
    let extra = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).map_err(Problem::damaged)?;
    let declared = match extra.as_deref() {
        Some([ASSOCIATED_ALPHA]) => Some(Alpha::Premultiplied),
        Some([UNASSOCIATED_ALPHA]) => Some(Alpha::Straight),
        _ => None,
    };
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok().and_then(|bytes| profile::of_icc(&bytes));
    let alpha = declared.unwrap_or(Alpha::Premultiplied);
    let floats = |raster: Raster<[f32; 4]>| Image { alpha, ..raster.map(|pixel| finite(Vec4::from(pixel))).into() };
    match values {
        DecodingResult::U8(values) => layout.pixels(&values, u8::MAX).map(Image::srgb),
        DecodingResult::U16(values) => layout.pixels(&values, u16::MAX).map(Image::srgb_words),
        DecodingResult::F16(values) => {
            layout.pixels(&values, half::f16::ONE).map(|halves| floats(halves.map(|pixel| pixel.map(f32::from))))
        }
        DecodingResult::F32(values) => layout.pixels(&values, 1.0).map(floats),
        _ => None,
    }
    .map(|image| Decoded { image, alpha: declared, profile })
    .ok_or_else(unsupported)
}

struct Layout {
    size: Size,
    channels: usize,
    is_planar: bool,
    /// EXIF's code.
    orientation: u8,
}

impl Layout {
    fn pixels<T: Copy + Default + Send + Sync>(&self, values: &[T], opaque: T) -> Option<Raster<[T; 4]>> {
        let (area, channels) = (self.size.area(), self.channels);
        let (pixel_step, channel_step) = if self.is_planar { (1, area) } else { (channels, 1) };
        let pixel = |at: usize| {
            let value = |channel: usize| values[at * pixel_step + channel * channel_step];
            let [r, g, b] = if channels < 3 { [value(0); 3] } else { [0, 1, 2].map(value) };
            [r, g, b, if channels % 2 == 0 { value(channels - 1) } else { opaque }]
        };
        let Size { width, height } = self.size;
        let upright = |x: usize, y: usize| {
            let (x, y) = if is_sideways(self.orientation) { (y, x) } else { (x, y) };
            let x = if matches!(self.orientation, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
            pixel(x + width * if matches!(self.orientation, 3 | 4 | 6 | 7) { height - 1 - y } else { y })
        };
        let size = if is_sideways(self.orientation) { Size::new(height, width) } else { self.size };
        (values.len() == area * channels).then(|| Raster::from_fn(size, upright))
    }
}
