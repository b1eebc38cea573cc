use std::sync::LazyLock;

pub use emberkit_bake::flipbook::{BakeError, Baked, Sources, bake};
pub use emberkit_core::flipbook::{Blend, Budget, Compression, Flipbook, Format, Framing, Grid, Params, Sheet};
pub use emberkit_core::samples::{Random, Smoke, disc, paint};
pub use emberkit_core::{Alpha, Image, Picture, Raster, Region, Samples, Size, Unwatched, Vec2, Vec4, color};

pub static SMOKE: LazyLock<Smoke> = LazyLock::new(|| Smoke::new(128, 33));

pub const CELL: Size = Size::new(128, 128);
pub const SMALL: Size = Size::new(32, 32);

/// Parameters with some fields changed.
macro_rules! params {
    ($($field:ident: $value:expr),*) => { Params { $($field: $value.into(),)* ..Params::default() } };
}
pub(crate) use params;

pub fn try_bake(frames: &[Image], params: Params) -> Result<Baked, BakeError> {
    bake(&Sources::new(&frames.to_vec()), &params, &Unwatched)
}

pub fn book(frames: &[Image], params: Params) -> Flipbook {
    try_bake(frames, params).unwrap().flipbook
}

pub fn every(step: usize, frames: &[Image]) -> Vec<Image> {
    frames.iter().step_by(step).cloned().collect()
}

/// Frames of a disc that starts at `from` and moves by `step`.
pub fn moving_disc(count: usize, from: Vec2, step: Vec2, radius: f32) -> Vec<Image> {
    (0..count).map(|frame| disc(CELL, from + step * frame as f32, radius)).collect()
}

/// Opaque frames, each of one grey that tells which it is.
pub fn numbered(count: usize) -> Vec<Image> {
    (0..count).map(|frame| paint(SMALL, |_| Vec4::splat(grey_of(frame as f32)).with_w(1.0))).collect()
}

pub fn grey_of(frame: f32) -> f32 {
    0.02 + 0.01 * frame
}

pub fn bytes(image: &Image) -> &Raster<[u8; 4]> {
    let Samples::Bytes(bytes) = &image.samples else { panic!("expected 8 bits") };
    bytes
}

pub fn cell(book: &Flipbook, sheet: &Sheet, index: usize) -> Image {
    let place = book.grid.cell_pixels(sheet.image.size(), index);
    sheet.image.crop(place.left, place.top, place.size)
}

/// What a stock shader decodes at a texel of `key`: cell UV per interval, y up.
pub fn vector(book: &Flipbook, key: usize, x: usize, y: usize) -> Vec2 {
    let texel = cell(book, &book.motion, key).texel(x, y);
    (Vec2::new(texel.x, texel.y) * 2.0 - 1.0) * book.strength
}

pub fn error(a: &Picture, b: &Picture) -> f64 {
    assert_eq!(a.size(), b.size());
    let errors = a.pixels().iter().zip(b.pixels()).map(|(a, b)| f64::from(color::squared_error(*a, *b)));
    errors.sum::<f64>() / a.size().area() as f64
}

/// PSNR on those of `frames` that lie between keys, when every `step`th is a key.
pub fn score(book: &Flipbook, blend: Blend, frames: &[Image], step: usize) -> f64 {
    let between = (0..frames.len()).filter(|frame| frame % step != 0);
    let errors: Vec<f64> =
        between.map(|i| error(&book.picture(i as f64 / step as f64, blend), &frames[i].to_picture())).collect();
    color::psnr(errors.iter().sum::<f64>() / errors.len() as f64)
}

/// `sheet` of `book` at `age`, in the whole source frame at `size`.
pub fn in_frame(book: &Flipbook, sheet: &Sheet, age: f64, blend: Blend, size: Size) -> Picture {
    let shader = book.shader_for(sheet, Region::UNIT, book.timeline.position(age), blend);
    Picture::from_fn(size, |x, y| shader(size.uv(x, y)))
}

/// PSNR on all `frames`, at their size.
pub fn fidelity(book: &Flipbook, blend: Blend, frames: &[Image]) -> f64 {
    let length = book.timeline.source_length(frames.len()) as f64;
    let of_frame = |(at, frame): (usize, &Image)| {
        error(&in_frame(book, &book.color, at as f64 / length, blend, frame.size()), &frame.to_picture())
    };
    color::psnr(frames.iter().enumerate().map(of_frame).sum::<f64>() / frames.len() as f64)
}

/// The share of covered pixels that are neither solid nor clear. A ghost is all such pixels.
pub fn ghostliness(picture: &Picture) -> f32 {
    let count =
        |range: std::ops::Range<f32>| picture.pixels().iter().filter(|pixel| range.contains(&pixel.w)).count() as f32;
    count(0.1..0.9) / count(0.1..2.0)
}

pub fn centroid(picture: &Picture) -> Vec2 {
    let size = picture.size();
    let weighted = |(at, pixel): (usize, &Vec4)| size.uv(at % size.width, at / size.width) * size.as_vec2() * pixel.w;
    picture.pixels().iter().enumerate().map(weighted).sum::<Vec2>()
        / picture.pixels().iter().map(|pixel| pixel.w).sum::<f32>()
}
