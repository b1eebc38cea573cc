//! Colour, alpha and brightness as files declare them, or as the pictures show them.

use exr::prelude::{self as openexr, WritableImage};

use crate::helpers::*;

const ORANGE: [u8; 3] = [240, 128, 32];

fn first_key(book: &Flipbook) -> [u8; 4] {
    color::srgb_encoder()(book.picture(0.0, Blend::Motion)[(8, 8)])
}

fn assert_near(found: [u8; 4], wanted: [u8; 3]) {
    assert!(found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{found:?} for {wanted:?}");
}

/// Two frames of one `pixel` in 16 bits, with whatever `declare` says of them.
fn flat_pngs(scratch: &Scratch, folder: &str, pixel: [f32; 3], declare: impl Fn(&mut png::Info)) {
    for number in 0..2 {
        let mut info = png::Info::with_size(16, 16);
        (info.color_type, info.bit_depth) = (png::ColorType::Rgb, png::BitDepth::Sixteen);
        declare(&mut info);
        let file = fs::File::create(scratch.path(&format!("{folder}/flat_{number}.png"))).unwrap();
        let bytes = pixel.map(|value| ((value * 65535.0).round() as u16).to_be_bytes()).concat().repeat(256);
        png::Encoder::with_info(file, info).unwrap().write_header().unwrap().write_image_data(&bytes).unwrap();
    }
}

#[test]
fn a_pngs_gamma_and_profile_are_honoured_but_not_in_a_data_pass() {
    let scratch = Scratch::new();
    let linear = ORANGE.map(|value| color::decode_srgb(f32::from(value) / 255.0));
    flat_pngs(&scratch, "linear", linear, |info| info.source_gamma = Some(png::ScaledFloat::new(1.0)));
    // The same colour in Display P3, from the matrix between the two sets of primaries.
    let p3 = [[0.8225, 0.1775, 0.0], [0.0332, 0.9668, 0.0], [0.0171, 0.0724, 0.9105]]
        .map(|row: [f32; 3]| color::encode_srgb(row.iter().zip(linear).map(|(share, light)| share * light).sum()));
    flat_pngs(&scratch, "p3", p3, |info| {
        info.icc_profile = Some(moxcms::ColorProfile::new_display_p3().encode().unwrap().into())
    });
    let stored = ORANGE.map(|value| f32::from(value) / 255.0);
    flat_pngs(&scratch, "usual", stored, |info| info.source_gamma = Some(png::ScaledFloat::new(1.0 / 2.2)));
    flat_pngs(&scratch, "srgb", stored, |info| {
        info.icc_profile = Some(moxcms::ColorProfile::new_srgb().encode().unwrap().into())
    });
    ["linear", "p3", "usual", "srgb"].iter().for_each(|folder| assert_near(first_key(&scratch.bake(folder)), ORANGE));
    let book = scratch.bake("usual --pass normal=linear --pass emission=linear");
    assert!(
        ["normal", "emission"]
            .iter()
            .all(|pass| (book.passes[*pass].sheet.image.texel(8, 8).y - linear[1]).abs() < 0.005)
    );
    assert_eq!(
        (scratch.open("out/flat_normal.png")[(8, 8)][1], scratch.open("out/flat_emission.png")[(8, 8)][1]),
        (55, 128)
    );
}

#[test]
fn acescg_keeps_its_colour_by_its_primaries_or_by_its_name() {
    let scratch = Scratch::new();
    let linear = ORANGE.map(|value| color::decode_srgb(f32::from(value) / 255.0));
    let [r, g, b] = [[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0134], [0.0206, 0.1096, 0.8698]]
        .map(|row: [f32; 3]| row.iter().zip(linear).map(|(share, light)| share * light).sum::<f32>());
    for folder in ["primaries", "named"] {
        let mut image = openexr::Image::from_channels((16, 16), openexr::SpecificChannels::rgb(|_| (r, g, b)));
        let [red, green, blue, white] =
            [(0.713, 0.293), (0.165, 0.83), (0.128, 0.044), (0.32168, 0.33767)].map(Into::into);
        match folder {
            "primaries" => {
                image.attributes.chromaticities = Some(exr::meta::attribute::Chromaticities { red, green, blue, white })
            }
            _ => {
                _ = image
                    .attributes
                    .other
                    .insert("colorInteropID".into(), openexr::AttributeValue::Text("lin_ap1_scene".into()))
            }
        }
        (0..2).for_each(|number| image.write().to_file(scratch.path(&format!("{folder}/flat_{number}.exr"))).unwrap());
        assert_near(first_key(&scratch.bake(folder)), ORANGE);
    }
}

#[test]
fn an_exr_codec_that_cannot_be_read_is_named() {
    let scratch = Scratch::new();
    save_exr(&scratch.path("a_4x4.exr"), &[("", "RGBA", &Picture::filled(CELL, Vec4::ONE))], (0, 0));
    let mut file = fs::read(scratch.path("a_4x4.exr")).unwrap();
    let attribute = b"compression\0compression\0\x01\0\0\0";
    let at = file.windows(attribute.len()).position(|bytes| bytes == attribute).unwrap() + attribute.len();
    file[at] = 10;
    scratch.write("a_4x4.exr", file);
    scratch.refuses("flipbook a_4x4.exr -o out", 1, &["HTJ2K", "ZIP"]);
}

fn multiplied(frame: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(frame.width(), frame.height(), |x, y| {
        let [r, g, b, a] = frame[(x, y)].0.map(f32::from);
        [r * a / 255.0, g * a / 255.0, b * a / 255.0, a].map(|value| value.round() as u8).into()
    })
}

#[test]
fn faint_mist_is_read_as_the_user_or_a_tiff_declares() {
    let scratch = Scratch::new();
    let faint = |mut frame: RgbaImage| {
        frame.pixels_mut().for_each(|pixel| pixel[3] = (f32::from(pixel[3]) * 0.09).round() as u8);
        frame
    };
    let mist: Vec<RgbaImage> = (0..6).map(|frame| faint(puff(frame as f32 / 5.0, 128, [240.0; 3], 0.2))).collect();
    scratch.save_all("png/mist_#.png", mist.iter().map(multiplied));
    for (number, frame) in mist.iter().map(multiplied).enumerate() {
        let mut encoder = tiff::encoder::TiffEncoder::new(
            fs::File::create(scratch.path(&format!("tiff/mist_{number}.tif"))).unwrap(),
        )
        .unwrap();
        let mut image = encoder.new_image::<tiff::encoder::colortype::RGBA8>(128, 128).unwrap();
        image.encoder().write_tag(tiff::tags::Tag::ExtraSamples, 1_u16).unwrap();
        image.write_data(&frame).unwrap();
    }
    for input in ["png --input-alpha premultiplied", "png", "tiff"] {
        let found = likeness(&scratch.bake(input), 0.0, &light(&mist[0]));
        assert!(found > 50.0, "{input}: {found} dB");
    }
    assert!(likeness(&scratch.bake("tiff --input-alpha straight"), 0.0, &light(&mist[0])) < 40.0, "control");
}

#[test]
fn blank_frames_and_dark_16_bit_smoke_do_not_pass_for_flames() {
    let scratch = Scratch::new();
    let blank = || (0..2).map(|_| RgbaImage::from_pixel(64, 64, [255, 255, 255, 0].into()));
    scratch.save_all("straight/puff_#.png", blank().chain(puffs(10)));
    scratch.save_all("multiplied/puff_#.png", blank().chain(puffs(10).map(|frame| multiplied(&frame))));
    for input in ["straight", "multiplied", "multiplied --input-alpha premultiplied"] {
        let book = scratch.bake(input);
        assert!(book.picture(0.0, Blend::Motion).pixels().iter().all(|pixel| *pixel == Vec4::ZERO), "{input}");
        assert!(likeness(&book, 2.0, &light(&puffs(10).next().unwrap())) > 45.0, "{input}");
    }
    let smoke = |frame: usize| {
        image::ImageBuffer::from_fn(256, 256, |x, y| {
            let inside = (1.3 - Vec2::new(x as f32 - 100.0 - 5.0 * frame as f32, y as f32 - 128.0).length() / 51.0)
                .clamp(0.0, 1.0);
            let grey = if inside > 0.0 { 7700 } else { 0 };
            image::Rgba([grey, grey, grey, (inside * inside * (3.0 - 2.0 * inside) * 65535.0).round() as u16])
        })
    };
    scratch.save_all("deep/smoke_#.png", (0..4).map(smoke));
    assert_eq!(scratch.bake("deep").color.image.alpha, Alpha::Straight);
}

/// Eight frames of a puff at `brightness`, one of which has a stray pixel.
fn with_stray(brightness: f32) -> (Scratch, Picture) {
    let (scratch, lit) = (Scratch::new(), |frame| light(&frame).map(|pixel| (pixel * brightness).with_w(pixel.w)));
    for (number, mut frame) in puffs(8).map(lit).enumerate() {
        frame[(30, 32)] += Vec4::splat(if number == 3 { 5000.0 } else { 0.0 }).with_w(0.0);
        save_exr(&scratch.path(&format!("in/puff_{number}.exr")), &[("", "RGBA", &frame)], (0, 0));
    }
    (scratch, lit(puffs(8).next().unwrap()))
}

#[test]
fn a_stray_pixel_crushes_no_format_and_no_export() {
    let (scratch, first) = with_stray(1.0);
    for format in ["png", "dds", "exr"] {
        assert!(likeness(&scratch.bake(&format!("in --format {format}")), 0.0, &first) > 45.0, "{format}");
    }
    assert!(scratch.read("out/flipbook.json").contains("premultiplied"), "EXR is premultiplied");
    scratch.run("export three out -o game");
    assert_eq!(serde_json::from_str::<Value>(&scratch.read("game/assets/puff.json")).unwrap()["gain"], 1.0);
    let (scratch, first) = with_stray(20.0);
    let book = scratch.bake("in --format png");
    assert!(
        (11.0..13.0).contains(&book.color.scale) && likeness(&book, 0.0, &first) > 35.0,
        "fire that is really bright stays so"
    );
}

#[test]
fn a_data_pass_reaches_the_game_unclipped_with_its_range() {
    let scratch = Scratch::new();
    let normal = Picture::filled(CELL, Vec4::new(-0.6, 0.0, 0.8, 1.0));
    for (number, frame) in puffs(3).enumerate() {
        let fire = light(&frame).map(|pixel| (pixel * 4.0).with_w(pixel.w));
        save_exr(
            &scratch.path(&format!("in/fire_{number}.exr")),
            &[("", "RGBA", &fire), ("Normal", "XYZ", &normal)],
            (0, 0),
        );
    }
    scratch.bake("in --pass normal=Normal");
    scratch.run("export three out -o game");
    let pass = &serde_json::from_str::<Value>(&scratch.read("game/assets/fire.json")).unwrap()["passes"]["normal"];
    assert_eq!(
        *pass,
        json!({ "file": "fire_normal.png", "role": "normal", "srgb": false, "scale": 2.0, "offset": -1.0 })
    );
    assert_near(scratch.open("game/assets/fire_normal.png")[(9, 9)].0, [51, 128, 230]);
}

#[test]
fn an_effect_on_black_is_added_even_if_its_manifest_does_not_say() {
    let scratch = Scratch::new();
    scratch.save_all("in/fire_#.png", puffs(4).map(|frame| DynamicImage::from(multiplied(&frame)).into_rgb8()));
    assert!(scratch.bake("in").additive && !scratch.bake("in --blend alpha").additive);
    scratch.write("out/flipbook.json", scratch.read("out/flipbook.json").replace("\"blend\": \"alpha\",", ""));
    scratch.run("play out --at 0 --backdrop light -o light.png");
    assert_eq!(scratch.open("light.png")[(0, 0)].0, [203, 203, 203, 255]);
    scratch.save_all("tile/lava_#.png", puffs(4).map(|_| RgbaImage::from_pixel(16, 16, [90, 30, 10, 255].into())));
    assert!(!scratch.bake("tile").additive);
}
