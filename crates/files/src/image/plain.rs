//! The formats that hold one picture and nothing else.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;

use emberkit_core::{Image, Raster, Samples, Size, Transfer, Vec4};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageReader};

use crate::error::{Problem, checked_size};

pub fn read(path: &Path) -> Result<Image, Problem> {
    decode(ImageReader::open(path)?)
}

fn decoder<'a>(reader: ImageReader<impl BufRead + Seek + 'a>) -> Result<impl ImageDecoder + 'a, Problem> {
    let mut reader = reader.with_guessed_format()?;
    // The limit on a side is the one that users are told about.
    reader.no_limits();
    reader.into_decoder().map_err(Problem::damaged)
}

pub fn decode(reader: ImageReader<impl BufRead + Seek>) -> Result<Image, Problem> {
    let mut decoder = decoder(reader)?;
    checked_size(decoder.dimensions().0, decoder.dimensions().1)?;
    let orientation = decoder.orientation().map_err(Problem::damaged)?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(Problem::damaged)?;
    decoded.apply_orientation(orientation);
    let size = checked_size(decoded.width(), decoded.height())?;
    Ok(match decoded.color().bytes_per_pixel() / decoded.color().channel_count() {
        1 => Image::srgb(Raster::new(size, quads(decoded.into_rgba8().into_raw()))),
        _ => Image::srgb_words(Raster::new(size, quads(decoded.into_rgba16().into_raw()))),
    })
}

pub fn profile(path: &Path) -> Option<Vec<u8>> {
    let profile = decoder(ImageReader::open(path).ok()?).ok()?.icc_profile().ok()??;
    // A grey or CMYK profile would not describe the decoded pixels.
    (profile.get(16..20)? == b"RGB ").then_some(profile)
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
pub fn png_encoder<W: Write>(
    file: W,
    size: Size,
    transfer: Transfer,
    profile: Option<&[u8]>,
) -> Result<png::Encoder<'static, W>, Problem> {
    let mut info = png::Info::with_size(size.width as u32, size.height as u32);
    info.icc_profile = profile.map(|profile| profile.to_vec().into());
    let mut encoder = png::Encoder::with_info(file, info).map_err(Problem::write)?;
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    if transfer == Transfer::Srgb && profile.is_none() {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    Ok(encoder)
}

pub fn write_png(file: impl Write, image: &Image, profile: Option<&[u8]>) -> Result<(), Problem> {
    let mut writer =
        png_encoder(file, image.size(), image.transfer, profile)?.write_header().map_err(Problem::write)?;
    writer.write_image_data(bytes(image)?).and_then(|()| writer.finish()).map_err(Problem::write)
}

/// JPEG has no alpha, so the picture is laid over black.
pub fn write_jpeg(file: impl Write, image: &Image, profile: Option<&[u8]>) -> Result<(), Problem> {
    let (size, srgb) = (image.size(), emberkit_core::color::srgb_encoder());
    let colors = image.to_picture().map(|pixel| *srgb(pixel).first_chunk::<3>().expect("four channels"));
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(file, 90);
    profile.map_or(Ok(()), |profile| encoder.set_icc_profile(profile.to_vec())).map_err(Problem::write)?;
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
