//! Reading animated GIF, WebP and PNG.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use emberkit_core::{Image, MAX_FRAMES, Raster};
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, Frames, ImageDecoder, ImageFormat, ImageReader};
use rayon::prelude::*;

use super::plain::{declared, quads};
use super::profile;
use crate::error::{Problem, checked_size, room_for};

/// Frames of an animation build on each other, so all are held at once.
const MAX_MEGABYTES: usize = 4096;

pub struct Animation {
    pub pictures: Vec<Image>,
    /// The picture at each tick of an even clock. Encoders merge identical frames into one long one.
    pub ticks: Vec<usize>,
    /// Ticks per second, if the file has delays.
    pub rate: Option<f64>,
}

/// The animation in `path`, or `None` if it is a still. Data is not converted from the file's colour space.
pub fn read_animation(path: &Path, is_data: bool) -> Result<Option<Animation>, Problem> {
    let file = || File::open(path).map(BufReader::new);
    let (profile, frames) = match ImageReader::open(path)?.with_guessed_format()?.format() {
        Some(ImageFormat::Gif) => {
            let mut gif = GifDecoder::new(file()?).map_err(Problem::damaged)?;
            check(&gif, count_gif(file()?)?)?;
            (declared(&mut gif, file()?), gif.into_frames())
        }
        Some(ImageFormat::WebP) => {
            let mut webp = WebPDecoder::new(file()?).map_err(Problem::damaged)?;
            if !webp.has_animation() {
                return Ok(None);
            }
            check(&webp, image_webp::WebPDecoder::new(file()?).map_err(Problem::damaged)?.num_frames() as usize)?;
            (declared(&mut webp, file()?), webp.into_frames())
        }
        Some(ImageFormat::Png) => {
            let header = png::Decoder::new(file()?).read_info().map_err(Problem::damaged)?;
            let Some(control) = header.info().animation_control else { return Ok(None) };
            let mut png = PngDecoder::new(file()?).map_err(Problem::damaged)?;
            check(&png, control.num_frames as usize)?;
            (declared(&mut png, file()?), png.apng().map_err(Problem::damaged)?.into_frames())
        }
        _ => return Ok(None),
    };
    let mut animation = collect(frames)?;
    if let Some(profile) = profile.filter(|_| !is_data) {
        animation.pictures.par_iter_mut().try_for_each(|picture| profile::to_srgb(picture, &profile))?;
    }
    Ok(Some(animation).filter(|animation| animation.pictures.len() > 1))
}

/// Before any frame is unpacked, since a few bytes can ask for any number of any size.
fn check(decoder: &impl ImageDecoder, frames: usize) -> Result<(), Problem> {
    /// The decoder's own canvases.
    const WORKING: usize = 3;
    let size = checked_size(decoder.dimensions().0, decoder.dimensions().1)?;
    match frames {
        _ if frames > MAX_FRAMES => Err(Problem::TooManyFrames),
        _ if (frames * size.area() * 4) >> 20 > MAX_MEGABYTES => Err(Problem::AnimationTooLarge(MAX_MEGABYTES)),
        _ => room_for(size, 4 * (frames + WORKING)).map(drop),
    }
}

fn count_gif(file: impl Read) -> Result<usize, Problem> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let (mut gif, mut count) = (options.read_info(file).map_err(Problem::damaged)?, 0);
    let canvas = usize::from(gif.width()) * usize::from(gif.height());
    while let Some(frame) = gif.next_frame_info().map_err(Problem::damaged)? {
        // Some encoders overshoot the canvas a little, which viewers crop.
        if usize::from(frame.width) * usize::from(frame.height) > 4 * canvas {
            return Err(Problem::damaged("a frame is far larger than the picture"));
        }
        count += 1;
    }
    Ok(count)
}

fn collect(frames: Frames) -> Result<Animation, Problem> {
    let (mut pictures, mut seconds) = (Vec::new(), Vec::new());
    for frame in frames {
        let frame = frame.map_err(Problem::damaged)?;
        let size = checked_size(frame.buffer().width(), frame.buffer().height())?;
        seconds.push(std::time::Duration::from(frame.delay()).as_secs_f64());
        pictures.push(Image::srgb(Raster::new(size, quads(frame.into_buffer().into_raw()))));
    }
    let mut sorted = seconds.clone();
    sorted.sort_by(f64::total_cmp);
    let usual = sorted.get(sorted.len().saturating_sub(1) / 2).copied().filter(|&usual| usual > 0.0);
    // Rounded down a little, because delays of 20 and 30 ms take turns in a GIF at 40 frames a second.
    let repeats = |seconds: f64| usual.map_or(1, |usual| ((seconds / usual + 0.4) as usize).max(1));
    let ticks =
        seconds.iter().enumerate().flat_map(|(picture, &seconds)| std::iter::repeat_n(picture, repeats(seconds)));
    let ticks: Vec<usize> = ticks.take(MAX_FRAMES + 1).collect();
    let rate = usual.map(|_| ticks.len() as f64 / seconds.iter().sum::<f64>());
    Ok(Animation { pictures, ticks, rate })
}
