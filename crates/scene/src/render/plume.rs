//! The shape of an emitter's hot air, as a flipbook of one key, so that the sprite pass can draw it into the haze maps.

use emberkit_core::flipbook::{Flipbook, Grid, Sheet, Timeline};
use emberkit_core::{Image, Picture, Size, Vec4};

pub fn plume() -> Flipbook {
    let size = Size::new(32, 64);
    let strength = Picture::from_fn(size, |x, y| {
        let (uv, bump) = (size.uv(x, y), |t: f32| (1.0 - t * t).max(0.0).powi(2));
        let height = 1.0 - uv.y;
        // It widens as it rises, and is strongest near its foot.
        Vec4::Y
            * bump((uv.x - 0.5) / (0.3 + 0.18 * height))
            * bump((height - 0.2) / if height < 0.2 { 0.19 } else { 0.78 })
    });
    let [color, motion] =
        [strength, Picture::filled(Size::new(1, 1), Vec4::splat(0.5))].map(|picture| Sheet::from(Image::from(picture)));
    Flipbook::new(Grid::new(1, 1), Timeline::even(1, true), color, motion, 0.0)
}
