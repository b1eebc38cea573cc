//! Deep sheets in 8 bits, for engines that read no more.

use emberkit_core::flipbook::{Flipbook, Role, Sheet};
use emberkit_core::{Alpha, Image, Picture, Raster, Samples, Transfer, Vec4, color, exposure};

/// `book` with 8-bit sheets.
pub fn narrowed(mut book: Flipbook) -> Flipbook {
    let is_deep = |sheet: &Sheet| !matches!(sheet.image.samples, Samples::Bytes(_));
    if is_deep(&book.color) {
        narrow_color(&mut book);
    }
    if is_deep(&book.motion) {
        book.motion = Image::data(Samples::Bytes(stored(&book.motion).map(color::quantize))).into();
    }
    for pass in book.passes.values_mut().filter(|pass| is_deep(&pass.sheet)) {
        narrow_pass(&mut pass.sheet, pass.role);
    }
    book
}

/// A sheet's values, with alpha left as it is.
fn stored(sheet: &Sheet) -> Picture {
    Image { alpha: Alpha::Premultiplied, ..sheet.image.clone() }.to_picture()
}

fn narrow_color(book: &mut Flipbook) {
    let (picture, grid, keys) = (stored(&book.color), book.grid, book.timeline.keys);
    let places: Vec<_> = (0..grid.cells()).map(|cell| grid.cell_pixels(picture.size(), cell)).collect();
    let cell = |index: usize| picture.crop(places[index].left, places[index].top, places[index].size);
    let peak = |key: Picture| key.pixels().iter().any(|pixel| *pixel != Vec4::ZERO).then(|| exposure::peak(&key));
    let peaks: Vec<Option<f32>> = (0..keys).map(cell).map(peak).collect();
    let (scale, gains) = (peaks.iter().flatten().copied().fold(1.0, f32::max), exposure::gains(&peaks));
    let (mut bytes, srgb) = (Raster::filled(picture.size(), [0; 4]), color::srgb_encoder());
    for (index, place) in places.iter().enumerate() {
        let white = scale * gains.as_ref().map_or(1.0, |gains| gains[index % keys]);
        bytes.paste(place.left, place.top, &cell(index).map(|pixel| srgb((pixel / white).with_w(pixel.w))));
    }
    book.color = Sheet {
        scale: book.color.scale * scale,
        ..Image { alpha: book.color.image.alpha, ..Image::srgb(bytes) }.into()
    };
    if let Some(gains) = gains {
        (book.gains, book.clamped) =
            (Some(gains.iter().enumerate().map(|(key, gain)| gain * book.gain(key)).collect()), true);
    }
}

fn narrow_pass(sheet: &mut Sheet, role: Role) {
    let picture = stored(sheet);
    let extreme = |pick: fn(Vec4, Vec4) -> Vec4| picture.pixels().iter().copied().fold(Vec4::ZERO, pick).truncate();
    let (scale, offset) = match role.is_color() {
        true => (exposure::peak(&picture), 0.0),
        false => exposure::data_range(extreme(Vec4::min).min_element(), extreme(Vec4::max).max_element()),
    };
    let unit = picture.map(|pixel| ((pixel - offset) / scale).with_w(pixel.w));
    let (bytes, transfer) = match role.is_color() {
        true => (unit.map(color::srgb_encoder()), Transfer::Srgb),
        false => (unit.map(color::quantize), Transfer::Linear),
    };
    let image = Image { transfer, ..Image::data(Samples::Bytes(bytes)) };
    *sheet = Sheet { scale: sheet.scale * scale, offset: sheet.offset + sheet.scale * offset, ..image.into() };
}
