//! Sheets as input.

use crate::helpers::*;

#[test]
fn a_sheet_bakes_as_its_frames_do_without_its_empty_cells() {
    let scratch = Scratch::with_smoke();
    let from_frames = scratch.bake("in");
    scratch.save("Smoke_320x192_5X3.png", sheet_of(&SMOKE.color, 5, 3));
    scratch.save("atlas.tga", sheet_of(&SMOKE.color, 4, 5));
    assert!(scratch.bake("Smoke_320x192_5X3.png") == from_frames);
    assert!(scratch.bake("atlas.tga --sheet 4x5") == from_frames);
    scratch.save("on_black_4x4.png", DynamicImage::from(sheet_of(&SMOKE.color, 4, 4)).into_rgb8());
    assert_eq!(scratch.bake("on_black_4x4.png").timeline.keys, 13);
}

#[test]
fn a_sheet_keeps_more_than_64_cells() {
    let scratch = Scratch::new();
    scratch.save("dot_9x8.png", sheet_of(&vec![disc(Size::new(16, 16), Vec2::splat(8.0), 4.0); 72], 9, 8));
    assert_eq!(scratch.bake("dot_9x8.png").timeline.keys, 72);
}

#[test]
fn cells_that_are_not_whole_pixels_do_not_jitter() {
    let scratch = Scratch::new();
    let blob = |point: Vec2| Vec4::ONE.with_w((1.0 - (point % 51.2).distance(Vec2::splat(25.6)) / 18.0).max(0.0));
    scratch.save("still_5x5.png", rgba(&paint(Size::new(256, 256), blob)));
    let book = scratch.bake("still_5x5.png");
    let first = book.picture(0.0, Blend::Motion);
    // A shift of half a pixel would give 40 dB.
    assert!((1..25).all(|key| likeness(&book, f64::from(key), &first) > 52.0));
}

#[test]
fn a_wrong_or_missing_grid_is_told_from_the_picture() {
    let scratch = Scratch::new();
    for name in ["smoke_4x3.png", "smoke_10x3.png", "smoke_3x5.png", "smoke.png"] {
        scratch.save(name, sheet_of(&SMOKE.color, 5, 3));
        scratch.refuses(&format!("flipbook {name} -o out"), 1, &[name, "--sheet 5x3"]);
    }
    scratch.save("dots_2x2.png", sheet_of(&discs(16).collect::<Vec<_>>(), 4, 4));
    assert_eq!(scratch.bake("dots_2x2.png --sheet 2x2").timeline.keys, 4, "what the user states is believed");
}

#[test]
fn a_shipping_sheet_is_kept_byte_for_byte() {
    let scratch = Scratch::new();
    scratch.save("game/smoke_5x3.tga", sheet_of(&SMOKE.color, 5, 3));
    let shipped = fs::read(scratch.path("game/smoke_5x3.tga")).unwrap();
    let book = scratch.bake("game/smoke_5x3.tga --keep-color");
    assert!((book.grid.columns, book.grid.rows, book.timeline.keys) == (5, 3, 13) && book.strength > 0.01);
    assert_eq!(scratch.run("flipbook game/smoke_5x3.tga --keep-color -o game")["flipbook"]["color"], "smoke_5x3.tga");
    assert!(
        ["out", "game"]
            .iter()
            .all(|folder| fs::read(scratch.path(&format!("{folder}/smoke_5x3.tga"))).unwrap() == shipped)
    );
    scratch.refuses("flipbook game/smoke_5x3.tga --keep-color --size 256 -o out", 2, &["--size"]);
}

#[test]
fn a_kept_sheet_is_labelled_as_its_bytes_are() {
    let scratch = Scratch::new();
    let premultiplied: Vec<Image> =
        SMOKE.color.iter().map(|frame| Image::srgb(frame.to_picture().map(color::srgb_encoder()))).collect();
    scratch.save("multiplied_5x3.png", sheet_of(&premultiplied, 5, 3));
    scratch.save(
        "uneven_5x3.png",
        image::imageops::resize(&sheet_of(&SMOKE.color, 5, 3), 319, 191, image::imageops::Nearest),
    );
    assert_eq!(scratch.bake("multiplied_5x3.png --keep-color").color.image.alpha, Alpha::Premultiplied);
    assert_eq!(scratch.bake("uneven_5x3.png --keep-color").color.image.alpha, Alpha::Straight);
}

#[test]
fn empty_cells_say_nothing_about_alpha() {
    let scratch = Scratch::new();
    let padded = |frame: Image| {
        let alpha = frame.to_picture();
        paint(CELL, |point| Vec4::ONE.with_w(alpha[(point.x as usize, point.y as usize)].w))
    };
    scratch.save("few_4x4.png", sheet_of(&discs(3).map(padded).collect::<Vec<_>>(), 4, 4));
    assert_eq!(scratch.bake("few_4x4.png").color.image.alpha, Alpha::Straight);
    scratch.save("blank_4x4.png", RgbaImage::new(64, 64));
    scratch.refuses("flipbook blank_4x4.png -o out", 1, &["nothing visible"]);
}

/// A sheet of 4x4 cells of 64 px that are `spacing` apart, with each of `cells` at the column and row that `place` gives.
fn arranged(
    cells: impl Iterator<Item = RgbaImage>,
    place: impl Fn(u32) -> (u32, u32),
    spacing: u32,
    margin: u32,
) -> RgbaImage {
    let side = 256 + 3 * spacing + 2 * margin;
    let mut sheet = RgbaImage::new(side, side);
    for ((column, row), cell) in (0..16).map(place).zip(cells) {
        image::imageops::replace(
            &mut sheet,
            &cell,
            (margin + column * (64 + spacing)).into(),
            (margin + row * (64 + spacing)).into(),
        );
    }
    sheet
}

const ROWS: fn(u32) -> (u32, u32) = |at| (at % 4, at / 4);

#[test]
fn the_order_of_the_cells_is_found_and_a_kept_sheet_is_never_reordered() {
    let scratch = Scratch::new();
    let orders: [fn(u32) -> (u32, u32); 4] = [
        |at| (at % 4, 3 - at / 4),
        |at| (at / 4, at % 4),
        |at| (at / 4, 3 - at % 4),
        |at| (if at / 4 % 2 == 1 { 3 - at % 4 } else { at % 4 }, at / 4),
    ];
    for count in [16, 14] {
        scratch.save("puff_4x4.png", arranged(puffs(count), ROWS, 0, 0));
        let wanted = scratch.bake("puff_4x4.png --pass mask=puff_4x4.png");
        for (at, order) in orders.iter().enumerate() {
            scratch.save("puff_4x4.png", arranged(puffs(count), order, 0, 0));
            assert!(scratch.bake("puff_4x4.png --pass mask=puff_4x4.png") == wanted, "order {at} of {count}");
            scratch.refuses("flipbook puff_4x4.png -o kept --keep-color", 1, &["--cell-order rows"]);
        }
    }
    assert_eq!(scratch.bake("puff_4x4.png --keep-color --cell-order rows").timeline.keys, 16);
    scratch.save("twos_4x4.png", arranged(puffs(8).flat_map(|cell| [cell.clone(), cell]), ROWS, 0, 0));
    scratch.refuses("flipbook twos_4x4.png -o kept --keep-color", 1, &["--keep-repeats"]);
}

#[test]
fn a_sheet_of_variations_is_left_as_it_is() {
    let scratch = Scratch::new();
    for apart in [190.0, 60.0, 15.0] {
        let color = |row: usize| [0, 1, 2].map(|channel| 250.0 - apart * f32::from(channel != row % 3));
        scratch.save(
            "puff_4x4.png",
            arranged((0..16).map(|at| puff((at % 4) as f32 / 3.0, 64, color(at / 4), 0.2)), ROWS, 0, 0),
        );
        assert_eq!(scratch.run("flipbook puff_4x4.png -o out")["notes"], json!([]), "{apart}");
    }
}

#[test]
fn space_between_cells_and_a_cell_size_in_the_name_are_understood() {
    let scratch = Scratch::new();
    let growing = || (0..16).map(|at| puff(0.5, 64, [200.0; 3], 0.18 + at as f32 / 100.0));
    scratch.save("puff_4x4.png", arranged(growing(), ROWS, 0, 0));
    let wanted = scratch.bake("puff_4x4.png");
    for (name, spacing, margin) in
        [("puff_4x4", 4, 0), ("puff_4x4", 1, 0), ("puff_4x4", 2, 2), ("puff_64x64", 0, 0), ("puff_64x64", 2, 0)]
    {
        scratch.save(&format!("{name}.png"), arranged(growing(), ROWS, spacing, margin));
        assert!(scratch.bake(&format!("{name}.png")) == wanted, "{name}, {spacing}, {margin}");
    }
    let mut ruled = arranged(growing(), ROWS, 2, 0);
    ruled
        .enumerate_pixels_mut()
        .filter(|(x, y, _)| x % 66 >= 64 || y % 66 >= 64)
        .for_each(|(.., pixel)| *pixel = [255, 0, 255, 255].into());
    scratch.save("ruled.png", ruled);
    assert!(scratch.bake("ruled.png --sheet 4x4") == wanted);
    scratch.refuses("flipbook ruled.png --sheet 4x4 --spacing 3 -o out", 1, &["--spacing"]);
}
