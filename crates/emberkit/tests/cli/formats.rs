//! Image formats and alpha conventions, in and out.

use image::codecs::gif::GifEncoder;

use crate::helpers::*;

#[test]
fn lossless_formats_give_the_same_bake() {
    let scratch = Scratch::with_smoke();
    let wanted = scratch.bake("in");
    let frames = || SMOKE.color.iter().map(|frame| DynamicImage::from(rgba(frame)));
    for extension in ["tga", "TIFF", "webp"] {
        scratch.save_all(&format!("{extension}/smoke_#.{extension}"), frames());
        assert!(scratch.bake(extension) == wanted, "{extension}");
    }
    for extension in ["png", "tif"] {
        scratch.save_all(&format!("deep{extension}/smoke_#.{extension}"), frames().map(DynamicImage::into_rgba16));
        assert!(likeness(&scratch.bake(&format!("deep{extension}")), 3.5, &wanted.picture(3.5, Blend::Motion)) > 60.0);
    }
}

#[test]
fn grey_palette_and_jpeg_frames_are_read() {
    let scratch = Scratch::new();
    let greys: Vec<_> = discs(4).map(|frame| DynamicImage::from(rgba(&frame)).into_luma_alpha8()).collect();
    scratch.save_all("grey/#.png", greys.clone());
    scratch.save_all("jpeg/#.jpg", greys.iter().map(|grey| DynamicImage::from(grey.clone()).into_rgb8()));
    for (number, grey) in greys.iter().enumerate() {
        let mut encoder =
            png::Encoder::new(fs::File::create(scratch.path(&format!("palette/{number}.png"))).unwrap(), 64, 64);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![255; 768]);
        encoder.set_trns((0..=255).collect::<Vec<u8>>());
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&grey.pixels().map(|pixel| pixel[1]).collect::<Vec<_>>())
            .unwrap();
    }
    let wanted = discs(2).last().unwrap().to_picture();
    assert!(
        likeness(&scratch.bake("grey"), 1.0, &wanted) > 80.0 && likeness(&scratch.bake("palette"), 1.0, &wanted) > 80.0
    );
    assert!(scratch.bake("jpeg").picture(1.0, Blend::Motion)[(22, 30)].min_element() > 0.95);
}

#[test]
fn an_animation_keeps_its_timing() {
    let scratch = Scratch::new();
    let frame = |(at, frame)| {
        image::Frame::from_parts(
            rgba(&frame),
            0,
            0,
            image::Delay::from_numer_denom_ms(if at == 2 { 150 } else { 50 }, 1),
        )
    };
    GifEncoder::new(fs::File::create(scratch.path("ball.gif")).unwrap())
        .encode_frames(discs(6).enumerate().map(frame))
        .unwrap();
    let book = scratch.bake("ball.gif");
    assert!(book.timeline.keys == 8 && (book.timeline.duration.unwrap() - 0.35).abs() < 1e-9);
    assert!(likeness(&book, 4.0, &book.picture(2.0, Blend::Motion)) > 80.0);
}

#[test]
fn premultiplied_frames_are_recognised_by_their_edges() {
    let after_curve =
        |frame: &Image| Image::data(frame.samples.clone()).to_picture().map(color::premultiply).map(color::quantize);
    let in_linear_light = |frame: &Image| frame.to_picture().map(color::srgb_encoder());
    for premultiply in [after_curve, in_linear_light] {
        let scratch = Scratch::new();
        scratch.save_all("in/#.png", SMOKE.color.iter().map(|frame| rgba(&Image::srgb(premultiply(frame)))));
        let wanted = SMOKE.color[9].to_picture();
        for flags in ["in", "in --input-alpha premultiplied"] {
            let book = scratch.bake(flags);
            assert!(book.color.image.alpha == Alpha::Straight && likeness(&book, 9.0, &wanted) > 55.0, "{flags}");
        }
        assert!(likeness(&scratch.bake("in --input-alpha straight"), 9.0, &wanted) < 40.0, "control: dark fringes");
    }
}

#[test]
fn a_flame_without_alpha_survives_and_shows() {
    let flames: [fn(Vec2) -> f32; 3] = [
        |point| f32::from(point.distance(Vec2::new(32.0, 56.0)) < 5.0),
        |point| (1.0 - point.distance(Vec2::new(32.0, 50.0)) / 13.0).max(0.0),
        |point| (1.0 - point.distance(Vec2::splat(32.0)) / 31.0).max(0.0).powi(2),
    ];
    for flame in flames {
        let scratch = Scratch::new();
        let light = |point: Vec2| Vec4::new(1.0, 0.5, 0.1, 0.0) * flame(point);
        let burning = |frame: &Image| {
            let smoke = frame.to_picture();
            rgba(&paint(CELL, |point| {
                smoke[(point.x as usize, point.y as usize)] * Vec4::splat(0.3).with_w(1.0) + light(point)
            }))
        };
        scratch.save_all("in/#.png", SMOKE.color[..4].iter().map(burning));
        assert!(scratch.text("flipbook in -o out").contains("glows"));
        scratch.run("play out --at 1.5 -o still.png");
        let shown = Image::srgb(Raster::filled(CELL, scratch.open("still.png")[(32, 56)].0)).to_picture()[(0, 0)];
        assert!((shown.x / light(Vec2::new(32.5, 56.5)).x - 1.0).abs() < 0.15, "{shown}");
    }
}

#[test]
fn colour_left_under_straight_alpha_is_not_a_flame() {
    let wanted = |frame: usize| SMOKE.color[frame].to_picture();
    let leftovers: [fn(u32, u32) -> bool; 2] =
        [|_, _| true, |x, y| x.abs_diff(32).pow(2) + y.abs_diff(34).pow(2) < 28 * 28];
    for is_left in leftovers {
        let scratch = Scratch::new();
        let pad = |frame: &Image| {
            let mut padded = rgba(frame);
            padded
                .enumerate_pixels_mut()
                .filter(|(x, y, pixel)| pixel[3] == 0 && is_left(*x, *y))
                .for_each(|(.., pixel)| pixel.0 = [255, 240, 220, 0]);
            padded
        };
        scratch.save_all("in/#.png", SMOKE.color[..4].iter().map(pad));
        assert!(likeness(&scratch.bake("in"), 2.0, &wanted(2)) > 80.0);
    }
}

#[test]
fn every_output_format_plays_alike() {
    let scratch = Scratch::with_smoke();
    let wanted = scratch.bake("in --frames 4").picture(1.5, Blend::Motion);
    let cases = [
        ("tga", 100.0),
        ("exr --alpha straight", 60.0),
        ("exr", 48.0),
        ("dds --compress none", 100.0),
        ("ktx2 --compress none", 100.0),
        ("dds", 42.0),
        ("ktx2 --compress all", 42.0),
    ];
    for (format, least) in cases {
        let found = likeness(&scratch.bake(&format!("in --frames 4 --format {format}")), 1.5, &wanted);
        assert!(found > least, "{format}: {found} dB");
    }
    scratch.run("flipbook in --frames 4 --format dds -o dds");
    let pixel_format = &fs::read(scratch.path("dds/smoke_motion.dds")).unwrap()[80..92];
    assert_eq!(pixel_format, b"\x04\0\0\0DX10\0\0\0\0", "only the second header may describe the texels");
    for file in ["dds/smoke_color.dds", "out/smoke_motion.ktx2"] {
        let texture = emberkit_files::image::read_texture(&scratch.path(file)).unwrap();
        assert!(texture.levels.len() >= 4 && (0..texture.levels.len()).all(|level| texture.decode(level).is_some()));
    }
}

#[test]
fn only_the_colour_sheet_is_tagged_as_srgb() {
    let scratch = Scratch::with_smoke();
    scratch.bake("in --pass normal=in");
    for (sheet, tagged) in [("color", true), ("motion", false), ("normal", false)] {
        let file = std::io::BufReader::new(fs::File::open(scratch.path(&format!("out/smoke_{sheet}.png"))).unwrap());
        let info = png::Decoder::new(file).read_info().unwrap().info().clone();
        assert_eq!((info.srgb.is_some(), info.gamma().is_some(), info.icc_profile.is_some()), (tagged, tagged, false));
    }
}

#[test]
fn a_flash_in_the_first_frame_alone_survives() {
    let scratch = Scratch::new();
    let mut frames: Vec<RgbaImage> =
        SMOKE.color.iter().map(|frame| rgba(&Image::srgb(frame.to_picture().map(color::srgb_encoder())))).collect();
    (0..64).for_each(|at| frames[0][(28 + at % 8, 54 + at / 8)].0 = [255, 180, 60, 0]);
    scratch.save_all("in/#.png", frames);
    assert!(scratch.bake("in").picture(0.0, Blend::Motion)[(32, 58)].x > 0.99);
}
