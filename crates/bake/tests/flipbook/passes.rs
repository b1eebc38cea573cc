//! Extra passes.

use crate::helpers::*;

fn with_pass(color: &Vec<Image>, name: &str, pass: &Vec<Image>, params: Params) -> Result<Flipbook, BakeError> {
    let sources = Sources { passes: vec![(name.parse().unwrap(), pass)], ..Sources::new(color) };
    bake(&sources, &params, &Unwatched).map(|baked| baked.flipbook)
}

fn pattern(time: f32) -> Picture {
    Picture::from_fn(CELL, |x, y| {
        let (x, y) = (x as f32 - 5.0 * time, y as f32);
        Vec4::new(
            0.5 + 0.4 * (x * 0.15).sin(),
            0.5 + 0.4 * (x * 0.09 + y * 0.12).cos(),
            0.8,
            0.5 + 0.5 * (y * 0.1).sin(),
        )
    })
}

#[test]
fn a_data_pass_keeps_its_bytes_and_steers_the_fit() {
    let color = vec![paint(CELL, |_| Vec4::ONE); 4];
    let pass: Vec<Image> =
        (0..4).map(|frame| Image::data(Samples::Bytes(pattern(frame as f32).map(color::quantize)))).collect();
    let book = with_pass(&color, "normal", &pass, params!()).unwrap();
    assert!((0..4).all(|key| cell(&book, &book.passes["normal"].sheet, key) == pass[key]));
    // The colour is blank, so this motion can only have come from the pass.
    assert!(vector(&book, 1, 32, 32).distance(Vec2::new(5.0 / 128.0, 0.0)) < 0.003);
    let shown = book.shader_for(&book.passes["normal"].sheet, Region::UNIT, 1.5, Blend::Motion)(CELL.uv(60, 70));
    assert!(shown.abs_diff_eq(pattern(1.5)[(60, 70)], 0.01));
}

#[test]
fn signed_data_is_never_clipped() {
    let signed = |frame: usize| pattern(frame as f32).map(|pixel| (pixel * 6.0 - 3.0).with_w(1.0));
    let (color, pass) = (SMOKE.color[..4].to_vec(), (0..4).map(|frame| signed(frame).into()).collect());
    for (format, tolerance) in [(Format::Png, 0.01), (Format::Exr, 1e-5)] {
        let book = with_pass(&color, "position", &pass, params!(format: format)).unwrap();
        let shader = book.shader_for(&book.passes["position"].sheet, Region::UNIT, 2.0, Blend::Motion);
        let wanted = signed(2);
        assert!((0..128).all(|x| shader(CELL.uv(x, 9)).abs_diff_eq(wanted[(x, 9)], tolerance)));
    }
}

#[test]
fn data_is_averaged_as_it_is_and_colour_in_linear_light() {
    let stripes = Raster::from_fn(CELL, |x, _| if x % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] });
    let color = SMOKE.color[..4].to_vec();
    let cases = [("mask", Image::data(Samples::Bytes(stripes.clone())), 128), ("emissive", Image::srgb(stripes), 188)];
    for (name, frame, mean) in cases {
        let book = with_pass(&color, name, &vec![frame; 4], params!(size: 128)).unwrap();
        assert_eq!(bytes(&book.passes[name].sheet.image)[(20, 20)][0], mean);
    }
}

#[test]
fn a_pass_of_another_length_is_refused() {
    let error = with_pass(&numbered(4), "normal", &numbered(5), params!()).unwrap_err();
    assert!(error.to_string().contains("`normal` has 5 frames"));
}
