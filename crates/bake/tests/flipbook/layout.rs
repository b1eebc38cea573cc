//! Sizes, cropping and padding.

use crate::helpers::*;

fn discs(count: usize) -> Vec<Image> {
    moving_disc(count, Vec2::new(30.0, 40.0), Vec2::X, 12.0)
}

#[test]
fn the_defaults_are_all_frames_up_to_64_in_a_square() {
    let book = book(&numbered(70), params!());
    assert_eq!((book.timeline.keys, book.grid), (64, Grid::new(8, 8)));
    assert_eq!((book.color.image.size(), book.motion.image.size()), (Size::new(256, 256), Size::new(128, 128)));
    assert_eq!((book.color.image.alpha, book.framing), (Alpha::Straight, Framing::default()));
}

#[test]
fn cells_that_are_not_whole_pixels_do_not_jitter() {
    let book = book(&vec![disc(CELL, Vec2::splat(64.0), 30.0); 25], params!(size: 256));
    assert_eq!((book.color.image.size(), book.motion.image.size()), (Size::new(256, 256), Size::new(128, 128)));
    for key in 0..25 {
        let drift = centroid(&book.picture(f64::from(key), Blend::Motion)).distance(Vec2::splat(25.5));
        assert!(drift < 0.05, "key {key}: {drift}");
    }
}

/// Where the disc of `key` is in the source frame, worked out as an engine would.
fn in_source(book: &Flipbook, key: f64) -> Vec2 {
    let picture = book.picture(key, Blend::Motion);
    let uv = centroid(&picture) / picture.size().as_vec2();
    (0.5 + (uv - book.framing.pivot()) * book.framing.bounds().extent) * CELL.as_vec2()
}

#[test]
fn the_pivot_puts_a_cropped_or_padded_cell_back_in_place() {
    let layouts = [
        params!(crop: true),
        params!(padding: 5_usize),
        params!(crop: true, padding: 3_usize, size: 120),
        params!(crop: true, power_of_two: true),
        params!(crop: true, format: Format::Dds),
    ];
    for params in layouts {
        let book = book(&discs(9), params.clone());
        assert!(in_source(&book, 8.0).distance(Vec2::new(38.0, 40.0)) < 0.1, "{params:?}");
    }
    assert_eq!(book(&discs(9), params!(crop: true)).cell_size(), Size::new(36, 28));
}

#[test]
fn an_additive_effect_is_cropped_to_what_is_not_black() {
    let on_black =
        |frame: &Image| Image::srgb(frame.to_picture().map(|pixel| pixel.with_w(1.0)).map(color::srgb_encoder()));
    let baked =
        try_bake(&discs(9).iter().map(on_black).collect::<Vec<_>>(), params!(crop: true, padding: 2_usize)).unwrap();
    assert!(baked.flipbook.additive && baked.flipbook.cell_size() == Size::new(40, 32));
    assert!(bytes(&baked.flipbook.color.image).pixels().iter().all(|texel| texel[3] == 255));
}

#[test]
fn padding_is_clear_and_leaves_the_pixels_as_they_are() {
    let book = book(&SMOKE.color[29..], params!(padding: 6_usize));
    let key = cell(&book, &book.color, 0);
    assert!(key.crop(6, 6, CELL).to_picture() == SMOKE.color[29].to_picture());
    assert!(bytes(&key).pixels()[..6 * 140].iter().all(|texel| texel[3] == 0));
}

#[test]
fn power_of_two_applies_to_both_sides_of_both_sheets() {
    let frames = vec![disc(Size::new(90, 50), Vec2::new(40.0, 25.0), 10.0); 9];
    let book = book(&frames, params!(power_of_two: true));
    assert_eq!((book.color.image.size(), book.motion.image.size()), (Size::new(512, 256), Size::new(256, 128)));
}

#[test]
fn impossible_layouts_name_their_cure() {
    let cases = [
        (1, params!(), "`.sheet"),
        (4, params!(frames: 5), "`.frames"),
        (9, params!(grid: Grid::new(2, 2)), "`.grid"),
        (4, params!(grid: Grid::new(600, 1)), "`.size"),
        (9, params!(size: 9), "`.size"),
        (4, params!(overlap: 3), "`.overlap"),
        (4, params!(motion_scale: f64::NAN), "its range is"),
        (4, params!(compress: Compression::All), "`.format"),
        (4, params!(size: 100, power_of_two: true), "`.size"),
    ];
    for (count, params, cure) in cases {
        let message = try_bake(&numbered(count), params).unwrap_err().to_string();
        assert!(message.contains(cure), "{message}");
    }
}
