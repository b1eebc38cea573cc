//! The formats that hold one picture and nothing else.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek, Write};
use std::path::Path;

use emberkit_core::{Alpha, Image, Raster, Samples, Size, Transfer, Vec4};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageFormat, ImageReader};

use super::{Decoded, profile};
use crate::error::{Problem, checked_size, room_for};

pub fn read(path: &Path) -> Result<Decoded, Problem> {
    let bytes = std::fs::read(path)?;
    let format = ImageFormat::from_path(path).ok();
    let alpha = tga_alpha(&bytes).filter(|_| format == Some(ImageFormat::Tga));
    Ok(Decoded { alpha, ..decode(&bytes, format)? })
}

/// The contents decide the format, and `named` only if they do not tell.
pub fn decode(bytes: &[u8], named: Option<ImageFormat>) -> Result<Decoded, Problem> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    named.into_iter().for_each(|format| reader.set_format(format));
    let mut reader = reader.with_guessed_format()?;
    // The limit on a side is the one that users are told about.
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(Problem::damaged)?;
    let stored_bytes = usize::from(decoder.color_type().bytes_per_pixel());
    room_for(checked_size(decoder.dimensions().0, decoder.dimensions().1)?, 2 * stored_bytes + 4)?;
    let (orientation, profile) =
        (decoder.orientation().map_err(Problem::damaged)?, declared(&mut decoder, Cursor::new(bytes)));
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(Problem::damaged)?;
    decoded.apply_orientation(orientation);
    let size = checked_size(decoded.width(), decoded.height())?;
    let image = match decoded.color().bytes_per_pixel() / decoded.color().channel_count() {
        1 => Image::srgb(Raster::new(size, quads(decoded.into_rgba8().into_raw()))),
        _ => Image::srgb_words(Raster::new(size, quads(decoded.into_rgba16().into_raw()))),
    };
    Ok(Decoded { image, alpha: None, profile })
}

/// The colour space of the `file` that `decoder` reads. A PNG has more ways to say it than an ICC profile.
pub fn declared(decoder: &mut impl ImageDecoder, file: impl BufRead + Seek) -> Option<moxcms::ColorProfile> {
    match png::Decoder::new(file).read_info() {
        Ok(png) => profile::of_png(png.info()),
        Err(_) => profile::of_icc(&decoder.icc_profile().ok()??),
    }
}

/// What the extension area of a TGA 2.0 file says of alpha. Many programs write "straight" without looking, so only the
/// opposite is believed.
fn tga_alpha(file: &[u8]) -> Option<Alpha> {
    const ATTRIBUTES_TYPE: usize = 494;
    const PREMULTIPLIED: u8 = 4;
    let footer: &[u8; 8] = file.strip_suffix(b"TRUEVISION-XFILE.\0")?.last_chunk()?;
    let area = Some(u32::from_le_bytes(*footer.first_chunk()?) as usize).filter(|&area| area > 0)?;
    (*file.get(area + ATTRIBUTES_TYPE)? == PREMULTIPLIED).then_some(Alpha::Premultiplied)
}

/// Whether EXIF's orientation `code` swaps rows and columns.
pub fn is_sideways(code: u8) -> bool {
    (5..=8).contains(&code)
}

pub fn quads<T: bytemuck::Pod>(values: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::cast_vec(values.into_boxed_slice().into_vec())
}

/// Renderers leave the odd NaN or infinity behind, and one would spread through every filter.
pub fn finite(pixel: Vec4) -> Vec4 {
    Vec4::select(pixel.is_finite_mask(), pixel, Vec4::ZERO)
}

pub fn verify_png(path: &Path) -> Result<Size, Problem> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info().map_err(Problem::damaged)?;
    reader.finish().map_err(Problem::damaged)?;
    let info = reader.info();
    match info.exif_metadata.as_deref().and_then(Orientation::from_exif_chunk) {
        Some(orientation) if is_sideways(orientation.to_exif()) => checked_size(info.height, info.width),
        _ => checked_size(info.width, info.height),
    }
}

pub fn bytes(image: &Image) -> Result<&[u8], Problem> {
    match &image.samples {
        Samples::Bytes(raster) => Ok(raster.pixels().as_flattened()),
        _ => Err(Problem::write("this format holds 8 bits a channel")),
    }
}

/// Only colour is tagged as sRGB. Importers that honour the tag would bend vectors.
pub fn png_encoder<W: Write>(file: W, size: Size, transfer: Transfer) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, size.width as u32, size.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    if transfer == Transfer::Srgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    encoder
}

pub fn write_png(file: impl Write, image: &Image) -> Result<(), Problem> {
    let mut writer = png_encoder(file, image.size(), image.transfer).write_header().map_err(Problem::write)?;
    writer.write_image_data(bytes(image)?).and_then(|()| writer.finish()).map_err(Problem::write)
}

/// JPEG has no alpha, so the picture is laid over black.
pub fn write_jpeg(file: impl Write, image: &Image) -> Result<(), Problem> {
    let (size, srgb) = (image.size(), emberkit_core::color::srgb_encoder());
    let colors = image.to_picture().map(|pixel| *srgb(pixel).first_chunk::<3>().expect("four channels"));
    let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(file, 90);
    let (width, height) = (size.width as u32, size.height as u32);
    encoder
        .write_image(colors.pixels().as_flattened(), width, height, image::ExtendedColorType::Rgb8)
        .map_err(Problem::write)
}

pub fn write_tga(file: impl Write, image: &Image) -> Result<(), Problem> {
    let (size, encoder) = (image.size(), image::codecs::tga::TgaEncoder::new(file));
    encoder
        .encode(bytes(image)?, size.width as u32, size.height as u32, image::ExtendedColorType::Rgba8)
        .map_err(Problem::write)
}
