//! `emberkit play`.

use crate::helpers::*;

/// The playback formula written out on the whole sheets, with repeating bilinear reads.
fn reference(sheets: &[RgbaImage; 2], manifest: &Value, position: f32, uv: Vec2) -> Vec4 {
    let sample = |sheet: usize, key: u32, uv: Vec2| {
        let size = Vec2::new(sheets[sheet].width() as f32, sheets[sheet].height() as f32);
        let at = (Vec2::new((key % 3) as f32, (key / 3) as f32) + uv) / Vec2::new(3.0, 2.0) * size - 0.5;
        let corner = |step: Vec2| {
            let texel = (at.floor() + step).rem_euclid(size);
            let value = Vec4::from(sheets[sheet][(texel.x as u32, texel.y as u32)].0.map(f32::from)) / 255.0;
            let value = if sheet == 0 { value.map(color::decode_srgb).with_w(value.w) } else { value };
            value * (1.0 - (at - at.floor() - step).abs()).element_product()
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner).into_iter().sum::<Vec4>()
    };
    let travel = |key, first: usize| {
        let stored = sample(1, key, uv) * 2.0 - 1.0;
        Vec2::new(stored[first], -stored[first + 1]) * manifest["strength"].as_f64().unwrap() as f32
    };
    let (key, next, t) = (position as u32, (position as u32 + 1) % 5, position.fract());
    let back = travel(next, if manifest["two_way"] == true { 2 } else { 0 });
    sample(0, key, uv - t * travel(key, 0)).lerp(sample(0, next, uv + (1.0 - t) * back), t)
}

#[test]
fn a_still_is_what_the_formula_gives_for_any_sheets() {
    let (scratch, mut random) = (Scratch::new(), Random(5));
    let sheets = [(100, 64), (30, 22)]
        .map(|(width, height)| RgbaImage::from_fn(width, height, |_, _| (random.bits() as u32).to_le_bytes().into()));
    scratch.save("c.png", sheets[0].clone());
    scratch.save("m.png", sheets[1].clone());
    for (two_way, position) in [(false, 2.25), (true, 4.6), (false, 0.0)] {
        let manifest = json!({ "format": 1, "grid": [3, 2], "frames": 5, "loop": true, "color": "c.png", "alpha": "straight",
            "motion": "m.png", "strength": 0.4, "two_way": two_way });
        fs::write(scratch.path("flipbook.json"), manifest.to_string()).unwrap();
        scratch.run(&format!("play flipbook.json --at {position} -o still.png"));
        for (x, y, shown) in scratch.open("still.png").enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
            let wanted = reference(&sheets, &manifest, position, Size::new(33, 32).uv(x as usize, y as usize));
            let wanted = wanted.map(color::encode_srgb).with_w(wanted.w) * 255.0;
            assert!(wanted.abs_diff_eq(Vec4::from(shown.0.map(f32::from)), 1.0), "{shown:?} is not {wanted}");
        }
    }
}

#[test]
fn animations_have_the_frames_and_the_duration_asked_for() {
    let scratch = Scratch::with_smoke();
    scratch.run("flipbook in -o book --frames 4");
    let webp = cfg!(feature = "webp").then_some("slow.webp");
    for name in ["frames", "slow.png", "slow.gif"].into_iter().chain(webp) {
        let summary = scratch.run(&format!("play book/flipbook.json --slow 3 --compare -o {name}"));
        assert_eq!((&summary["frames"], &summary["size"]), (&json!(37), &json!([128, 64])));
        let again = scratch.bake(name);
        assert!(
            again.timeline.keys == 37 && (again.timeline.duration.unwrap() - 1.2).abs() < 0.01,
            "{name}: {:?}",
            again.timeline.duration
        );
    }
    scratch.run("play book --at 3 --compare -o end.png");
    scratch.run("play book -o take.2/");
    assert!(scratch.path("take.2/play_0001.png").is_file());
    assert!(scratch.open("frames/play_0037.png") == scratch.open("end.png"));
}

#[test]
#[cfg(feature = "webp")]
fn each_webp_frame_keeps_its_alpha_and_replaces_the_one_before() {
    use image::AnimationDecoder;
    let scratch = Scratch::new();
    scratch.save_all("in/#.png", discs(5).map(|frame| rgba(&frame)));
    scratch.run("flipbook in -o book");
    scratch.run("play book -o frames");
    scratch.run("play book -o slow.webp");
    let file = std::io::Cursor::new(fs::read(scratch.path("slow.webp")).unwrap());
    let frames = image::codecs::webp::WebPDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 5);
    for (number, frame) in (1..).zip(frames) {
        let wanted = scratch.open(&format!("frames/play_000{number}.png"));
        let is_alike =
            |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| a[3] == b[3] && (a[3] < 255 || a[1].abs_diff(b[1]) < 16);
        assert!(frame.buffer().pixels().zip(wanted.pixels()).all(is_alike), "frame {number}");
    }
}

#[test]
fn a_shorter_run_leaves_no_frames_of_a_longer_one() {
    let scratch = Scratch::with_smoke();
    scratch.bake("in --frames 4");
    fs::write(scratch.path("frames/notes_0020.png"), "mine").unwrap();
    scratch.run("play out --slow 2 -o frames");
    scratch.run("play out -o frames");
    assert_eq!(scratch.path("frames").read_dir().unwrap().count(), 13 + 2, "the frames, the notes and the record");
}

#[test]
fn a_manifest_is_read_however_it_was_saved_or_else_explained() {
    let scratch = Scratch::with_smoke();
    let book = scratch.bake("in --frames 4");
    let (path, text) =
        (scratch.path("out/flipbook.json"), fs::read_to_string(scratch.path("out/flipbook.json")).unwrap());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let pointed = text.replace("\"frames\": 4", "\"frames\": 4.0").replace("\"format\": 1", "\"format\": 1.0");
    for bytes in [
        pointed.into_bytes(),
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        fs::write(&path, bytes).unwrap();
        assert!(emberkit_files::flipbook::Manifest::read(&path).unwrap().load(&scratch.path("out")).unwrap() == book);
    }
    let faults = [
        ("format", json!(3), "newer"),
        ("frames", json!(9), "`frames`"),
        ("duration", json!("long"), "duration: invalid type"),
        ("grid", json!([999, 1]), "`grid`"),
        ("color", json!("gone.png"), "gone.png"),
    ];
    for (key, value, cause) in faults {
        let mut manifest: Value = serde_json::from_str(&text).unwrap();
        manifest[key] = value;
        fs::write(&path, manifest.to_string()).unwrap();
        scratch.refuses("play out --at 1 -o still.png", 1, &[cause]);
    }
}
