//! `emberkit fx`: what it reads and writes. The gpu crate's tests cover the effects themselves.

use image::{AnimationDecoder, ImageEncoder};

use crate::helpers::*;

const UNCHANGED: &str = "fx edges --blend 0";

fn with_photo() -> Scratch {
    let scratch = Scratch::new();
    scratch.save("photo.png", photo(96, 64));
    scratch
}

fn frames_of(scratch: &Scratch, name: &str) -> Vec<RgbaImage> {
    let decoder =
        image::codecs::png::PngDecoder::new(std::io::BufReader::new(fs::File::open(scratch.path(name)).unwrap()))
            .unwrap();
    decoder.apng().unwrap().into_frames().map(|frame| frame.unwrap().into_buffer()).collect()
}

#[test]
fn flat_areas_are_the_greys_of_the_formula() {
    let scratch = Scratch::new();
    scratch.save("one.png", photo(1, 1));
    for (space, grey) in [("linear", 108), ("gamma", 38)] {
        scratch.run(&format!("fx edges one.png -o out.png --space {space}"));
        assert_eq!(scratch.open("out.png").into_raw(), [grey, grey, grey, 255]);
    }
}

#[test]
fn a_picture_with_alpha_passes_through_whole() {
    let (scratch, mut picture) = (Scratch::new(), photo(40, 32));
    picture.enumerate_pixels_mut().for_each(|(x, _, pixel)| pixel[3] = (x.saturating_sub(7) * 8).min(255) as u8);
    scratch.save("in.png", picture.clone());
    for command in [UNCHANGED, "fx haze --amplitude 0"] {
        scratch.run(&format!("{command} in.png -o out.png"));
        assert!(difference(&scratch.open("out.png"), &picture).1 <= 1, "{command}");
    }
}

#[test]
fn exif_rotation_is_honoured() {
    let (scratch, upright) = (Scratch::new(), photo(48, 32));

    for code in [3, 6, 7] {
        let stored = match code {
            3 => image::imageops::rotate180(&upright),
            6 => image::imageops::rotate270(&upright),
            _ => image::imageops::rotate270(&image::imageops::flip_vertical(&upright)),
        };
        // Numbered like a sequence with gaps, which a single picture must not mind.
        let mut png =
            image::codecs::png::PngEncoder::new(fs::File::create(scratch.path(&format!("turned_{code}.png"))).unwrap());
        png.set_exif_metadata(
            [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[code, 0, 0, 0, 0, 0, 0, 0][..]].concat(),
        )
        .unwrap();

        png.write_image(&stored, stored.width(), stored.height(), image::ExtendedColorType::Rgba8).unwrap();
    }
    for code in [3, 6, 7] {
        scratch.run(&format!("{UNCHANGED} turned_{code}.png -o out.png"));
        assert_eq!(difference(&scratch.open("out.png"), &upright).1, 0, "orientation {code}");
    }
}

#[test]
fn a_sequence_keeps_its_names_and_its_order() {
    let scratch = Scratch::new();
    let frames: Vec<RgbaImage> = (0..9).map(|at| RgbaImage::from_pixel(8, 8, [25 * at, 0, 0, 255].into())).collect();
    scratch.save_all("in/shot.100#.png", frames.clone());
    for input in ["in", "in/shot.1004.png"] {
        assert_eq!(scratch.run(&format!("{UNCHANGED} {input} -o out"))["frames"], 9);
        assert!((1..).zip(&frames).all(|(number, frame)| scratch.open(&format!("out/shot.100{number}.png")) == *frame));
    }
    scratch.run(&format!("{UNCHANGED} in -o all.png"));
    assert_eq!(frames_of(&scratch, "all.png"), frames);
    assert_eq!(scratch.run(&format!("{UNCHANGED} all.png -o again.gif"))["frames"], 9);
    assert_eq!(scratch.run(&format!("{UNCHANGED} in/shot.1004.png -o one.gif"))["frames"], 1);
    scratch.save("kept/all_0010.png", photo(2, 2));
    assert!(scratch.text(&format!("{UNCHANGED} all.png -o kept")).contains("all_0010.png and any after it"));
    assert!(scratch.path("kept/all_0010.png").exists());
    scratch.refuses("fx edges in -o in", 1, &["is an input"]);
    scratch.refuses("fx edges in -o one.jpg", 2, &["holds one picture"]);
    fs::write(scratch.path("in/shot.1009.png"), "no picture").unwrap();
    for output in ["broken", "broken.gif"] {
        scratch.refuses(&format!("fx edges in -o {output}"), 1, &["shot.1009.png: is damaged"]);
    }
}

#[test]
fn animations_of_a_still_move_and_loop() {
    let scratch = with_photo();
    for command in [
        "haze --amplitude 0.03",
        "haze --preset desert --amplitude 0.03 --frequency 40",
        "edges --preset neon",
        "bloom --animate radius=0.05:0.9",
    ] {
        scratch.run(&format!("fx {command} photo.png -o out.png --duration 1.2 --fps 20"));
        let frames = frames_of(&scratch, "out.png");
        let steps: Vec<f64> = (0..24).map(|at| difference(&frames[at], &frames[(at + 1) % 24]).0).collect();
        let largest = steps[..23].iter().copied().fold(0.0, f64::max);
        assert!(frames.len() == 24 && largest > 0.05 && steps[23] < 1.2 * largest, "{command}: {steps:?}");
    }
}

#[test]
fn separate_maps_act_as_packed_ones_do() {
    let (scratch, maps) = (with_photo(), photo(48, 32));
    let grey = |value: &dyn Fn(&image::Rgba<u8>) -> u8| {
        image::GrayImage::from_fn(48, 32, |x, y| [value(&maps[(x, y)])].into())
    };
    scratch.save("far.png", grey(&|pixel| 255 - pixel[0]));
    scratch.save("strength.png", grey(&|pixel| pixel[1]));
    scratch.save("maps.png", maps.clone());
    let run = |flags: &str| {
        scratch.run(&format!("fx haze photo.png -o out.png --amplitude 0.03 --pointer 1,1 --parallax 0.05{flags}"));
        scratch.open("out.png")
    };
    let packed = run(" --maps maps.png");
    assert!(difference(&packed, &run(" --depth far.png --invert-depth --strength strength.png")).1 <= 1);
    assert!(difference(&packed, &run("")).0 > 3.0);
}

#[test]
fn a_title_is_sharp_at_any_size_and_ripples() {
    let scratch = Scratch::new();
    fs::write(
        scratch.path("title.svg"),
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2"><path d="M1 0h2v2h-2z" style="fill:white;fill:color(display-p3 1 1 1)"/></svg>"#,
    )
    .unwrap();
    for width in [100, 1500] {
        scratch.save("black.png", RgbaImage::from_pixel(width, width / 2, [0, 0, 0, 255].into()));
        scratch.run("fx haze black.png -o out.png --title title.svg --amplitude 0");
        let picture = scratch.open("out.png");
        let count = |wanted: fn(u8) -> bool| (0..width).filter(|&x| wanted(picture[(x, width / 5)][0])).count() as u32;
        assert!(
            count(|value| value > 250).abs_diff(width * 3 / 10) <= 1 && count(|value| (5..=250).contains(&value)) <= 2
        );
    }
    let still = scratch.open("out.png");
    scratch.run("fx haze black.png -o out.png --title title.svg");
    assert!(difference(&still, &scratch.open("out.png")).1 > 200);
    fs::write(scratch.path("title.svg"), "<svg").unwrap();
    scratch.refuses("fx haze black.png -o out.png --title title.svg", 1, &["title.svg", "SVG"]);
}

#[test]
fn float_input_is_tone_mapped_unless_it_stays_float() {
    let scratch = Scratch::new();
    let light = Picture::from_fn(CELL, |x, _| Vec4::splat(1.0 + x as f32 / 16.0).with_w(1.0));
    let depth = Picture::from_fn(CELL, |_, y| Vec4::splat(if y < 32 { 5.0 } else { 9.0 }));
    save_exr(&scratch.path("in.exr"), &[("Combined", "RGBA", &light), ("Depth", "Z", &depth)], (0, 0));
    scratch.run("fx bloom in.exr -o out.png --intensity 0");
    let picture = scratch.open("out.png");
    assert!(picture[(0, 0)][0] < 245 && picture[(16, 0)][0] > picture[(0, 0)][0]);
    scratch.run("fx bloom in.exr -o out.exr --intensity 0");
    let kept = emberkit_files::image::read(&scratch.path("out.exr"), &emberkit_files::image::Layer::Beauty).unwrap();
    assert_eq!(kept.to_picture(), light);
    scratch.run("fx edges in.exr -o out.png --lines geometry --depth Depth --threshold 0");
    assert_eq!((0..64).filter(|&y| scratch.open("out.png")[(20, y)][0] > 100).collect::<Vec<_>>(), [31, 32]);
}

#[test]
fn mistakes_name_their_cure() {
    let scratch = with_photo();
    let refuses = |arguments: &str, code, words: &[&str]| scratch.refuses(&format!("fx {arguments}"), code, words);
    refuses("edges photo.png -o out.png --sensitivity 9", 2, &["--sensitivity", "0 to 8"]);
    refuses("edges photo.png -o out.png --negaposi NaN", 2, &["-1 to 3"]);
    refuses("edges photo.png -o out.png --edge-color 1,2,0", 2, &["0 to 1"]);
    refuses("edges photo.png -o out.png --bloom-radius 7", 2, &["--bloom-radius", "0.005 to 1"]);
    refuses("edges photo.png -o out.gif --duration 1 --animate blend=0:2", 2, &["blend", "0 to 1"]);
    refuses("edges photo.png -o out.png --preset water", 2, &["fx haze"]);
    refuses("edges photo.png -o out.png --lines geometry", 2, &["--depth"]);
    refuses("edges photo.png -o out.png --title a.svg", 2, &["does nothing"]);
    refuses("edges photo.png -o out.gif --animate blend=1:0", 2, &["--duration"]);
    refuses("haze photo.png -o out.bmp", 2, &[".png"]);
    refuses("haze photo.png -o out.png --maps none.png", 1, &["none.png"]);
    refuses("haze photo.png -o photo.png", 1, &["is an input"]);
    let output = scratch.command("fx haze photo.png -o out.png").env("WGPU_BACKEND", "noop").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
}

#[test]
fn the_benchmark_reports_every_pass() {
    let runs = &Scratch::new().run("bench --size 32x16")["runs"];
    assert!(
        ["copy_ms", "edges_ms", "sine_haze_ms"].iter().all(|name| runs[0]["effects"][name].as_f64().unwrap() > 0.0)
    );
    assert!(runs[2]["shadows"]["filters"].as_array().unwrap().len() >= 7);
}
