//! Pictures for judging a bake against its source.

use emberkit_core::flipbook::{Blend, Flipbook};
use emberkit_core::{Picture, Vec2, Vec3, Vec4, color};

/// A `cell` that is framed as `book` is at `position`, placed as the book's own pictures are.
pub fn placed(book: &Flipbook, position: f64, cell: &Picture) -> Picture {
    let (part, size) = book.view();
    let in_cell = part.within(book.framing.at(book.timeline.moment(position)));
    Picture::from_fn(size, |x, y| {
        let uv = in_cell.point(size.uv(x, y));
        if uv == uv.saturate() { cell.bilinear(uv * cell.size().as_vec2()) } else { Vec4::ZERO }
    })
}

/// Where playback at `position` differs from `wanted`: black for none, through red to white at a quarter of the range.
pub fn error_picture(book: &Flipbook, position: f64, blend: Blend, wanted: &Picture) -> Picture {
    let shown = book.picture(position, blend);
    Picture::from_fn(shown.size(), |x, y| {
        let heat = 12.0 * color::squared_error(shown[(x, y)], wanted[(x, y)]).sqrt();
        (heat - Vec3::new(0.0, 1.0, 2.0)).clamp(Vec3::ZERO, Vec3::ONE).powf(2.2).extend(1.0)
    })
}

/// For a `uv` in the cell of the key before `position`: where that is in the book's pictures, and how far it moves there
/// in one interval, with y down.
pub fn arrow(book: &Flipbook, position: f64, uv: Vec2) -> [Vec2; 2] {
    let (motion, moment, part) = (&book.motion.image, book.timeline.moment(position), book.view().0);
    let cell = book.grid.cell_pixels(motion.size(), moment.keys[0]);
    let texel = cell.edges.point(uv).min(cell.size.as_vec2() - 1.0);
    let stored = motion.texel(cell.left + texel.x as usize, cell.top + texel.y as usize);
    let travel = (Vec2::new(stored.x, stored.y) * 2.0 - 1.0) * Vec2::new(book.strength, -book.strength);
    let [from, to] = moment.keys.map(|key| book.framing.of_key(key).within(part));
    [book.framing.at(moment).within(part).point(uv), to.point(uv + travel) - from.point(uv)]
}
