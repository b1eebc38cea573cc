//! Folders as they really are.

use crate::helpers::*;

/// Whether the keys are the smoke's frames, in order.
fn is_smoke(book: &Flipbook) -> bool {
    book.timeline.keys == 13 && (0..13).all(|key| likeness(book, key as f64, &SMOKE.color[key].to_picture()) > 80.0)
}

#[test]
fn frames_are_ordered_by_number_whatever_the_names() {
    let namings: [fn(i32) -> String; 8] = [
        |n| format!("f{}.png", n + 1),
        |n| format!("{n}.png"),
        |n| format!("Fumée épaisse {:04}.PNG", n + 1001),
        |n| format!("shot2_v3.{:03}.beauty_4k.png", n + 95),
        |n| format!("smoke.{:04}.png", n - 5),
        |n| format!("smoke-{}.{}", n * 10, if n % 2 == 0 { "png" } else { "PNG" }),
        |n| format!("smoke ({n}).png"),
        |n| format!("puff_64x64_{n:02}.png"),
    ];
    for name in namings {
        let scratch = Scratch::new();
        for frame in (0..13).map(|at| at * 5 % 13) {
            scratch.save(&format!("my frames/{}", name(frame)), rgba(&SMOKE.color[frame as usize]));
        }
        assert!(is_smoke(&scratch.bake("my~frames")), "{}", name(0));
        assert!(is_smoke(&scratch.bake(&format!("my~frames/{}", name(4).replace(' ', "~")))), "{}", name(0));
    }
}

#[test]
fn a_wildcard_means_the_same_whether_or_not_a_shell_expands_it() {
    let scratch = Scratch::with_smoke();
    scratch.save_all("in/other_#.png", discs(3).map(|frame| rgba(&frame)));
    let listed = |numbers: std::ops::RangeInclusive<usize>| {
        numbers.map(|number| format!("in/smoke_{number}.png")).collect::<Vec<_>>().join(" ")
    };
    for name in
        ["in/smoke_*.png", "in/s*", "in/smoke_####.png", "in/smoke_%04d.png", "in/smoke_$F4.png", &listed(1..=13)]
    {
        assert!(is_smoke(&scratch.bake(name)), "{name}");
    }
    assert_eq!(scratch.bake("in/smoke_?.png --pass glow=in/smoke_?.png").timeline.keys, 9);
    scratch.refuses("flipbook in/*.exr -o none", 1, &["in/*.exr", "wildcard"]);
    scratch.refuses("flipbook in/*.png -o none", 1, &["several sequences"]);
    scratch.refuses(&format!("flipbook {} -o none", listed(2..=5)), 1, &["smoke_2.png", "3 more", "--range"]);
}

#[test]
fn stray_files_and_an_earlier_bake_are_passed_over() {
    let scratch = Scratch::with_smoke();
    for stray in ["Thumbs.db", ".DS_Store", "._smoke_1.png", "._smoke_2.png", "notes 1.txt", "old/smoke_99.png"] {
        fs::write(scratch.path(&format!("in/{stray}")), "not a frame").unwrap();
    }
    for stray in ["preview.jpg", "smoke_3 copy.png", "reference2.png"] {
        scratch.save(&format!("in/{stray}"), image::RgbImage::new(9, 9));
    }
    scratch.run("flipbook in -o in --report --pass light1=in --pass light2=in");
    assert!(is_smoke(&scratch.bake("in")));
}

#[test]
fn two_sequences_are_named_and_one_frame_chooses() {
    for other in ["fire_#.png", "smoke_#.tga", "smoke_#_normal.png"] {
        let scratch = Scratch::with_smoke();
        scratch.save_all(&format!("in/{other}"), discs(3).map(|frame| rgba(&frame)));
        scratch.refuses("flipbook in -o out", 1, &["smoke_1.png to smoke_13.png", &other.replace('#', "3")]);
        assert!(is_smoke(&scratch.bake("in/smoke_7.png")));
    }
}

#[test]
fn a_bad_frame_is_named_and_an_earlier_bake_stays_whole() {
    type Spoil = fn(&Path);
    let faults: [(Spoil, &str); 4] = [
        (|path| fs::remove_file(path).unwrap(), "is missing"),
        (|path| fs::write(path, &fs::read(path).unwrap()[..900]).unwrap(), "cut short"),
        (|path| fs::write(path, "").unwrap(), "cut short"),
        (|path| RgbaImage::new(64, 60).save(path).unwrap(), "64x60"),
    ];
    for (spoil, cause) in faults {
        let scratch = Scratch::with_smoke();
        scratch.bake("in");
        spoil(&scratch.path("in/smoke_6.png"));
        scratch.refuses("flipbook in -o out", 1, &["smoke_6.png", cause]);
        // With two keys, this frame is not needed.
        scratch.refuses("flipbook in -o new/out --frames 2", 1, &["smoke_6.png", cause]);
        assert_eq!(scratch.bake("in --range 7-13").timeline.keys, 7);
    }
}

#[test]
fn a_range_uses_the_numbers_in_the_names() {
    let scratch = Scratch::with_smoke();
    assert!(likeness(&scratch.bake("in --range 3-6"), 0.0, &SMOKE.color[2].to_picture()) > 80.0);
    scratch.refuses("flipbook in -o out --range 3-60", 1, &["1 to 13"]);
    scratch.refuses("flipbook in -o out --range 6-3", 2, &["--range"]);
}

#[test]
fn what_is_not_a_sequence_gets_a_cause_and_a_cure() {
    let scratch = Scratch::with_smoke();
    fs::write(scratch.path("empty/clip.mp4"), "").unwrap();
    scratch.refuses("flipbook nowhere -o out", 1, &["nowhere", "check the path"]);
    scratch.refuses("flipbook empty -o out", 1, &["empty", "no numbered frames"]);
    scratch.refuses("flipbook empty/clip.mp4 -o out", 1, &["clip.mp4", "not an image"]);
    scratch.save("in/smoke_01.png", rgba(&SMOKE.color[0]));
    scratch.refuses("flipbook in -o out", 1, &["smoke_01.png", "smoke_1.png"]);
}
