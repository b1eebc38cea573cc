//! Subframes, repeats, holds, specks and seams.

use crate::helpers::*;

/// A frame for each of `steps`, out of `last`.
fn stepping(scratch: &Scratch, folder: &str, steps: impl Iterator<Item = usize>, last: usize) {
    scratch.save_all(
        &format!("{folder}/puff_#.png"),
        steps.map(|step| puff(step as f32 / last as f32, 64, [200.0; 3], 0.2)),
    );
}

#[test]
fn subframes_are_one_sequence_that_lasts_as_its_frames_do() {
    let scratch = Scratch::new();
    for (step, frame) in puffs(17).enumerate() {
        scratch.save(&format!("padded/puff.{:04}.{:04}.png", 1 + step / 4, step % 4 * 2500), frame.clone());
        scratch.save(&format!("bare/puff.{}.png", 1.0 + step as f32 / 4.0), frame);
    }
    for input in ["padded", "padded/puff.0002.5000.png", "bare"] {
        let book = scratch.bake(&format!("{input} --fps 4"));
        assert_eq!((book.timeline.keys, book.timeline.duration), (17, Some(1.0)), "{input}");
        assert!((0..16).all(|key| middle(&book, f64::from(key)).x < middle(&book, f64::from(key + 1)).x));
    }
    assert_eq!(scratch.bake("bare --range 2-3").timeline.keys, 5);
    fs::remove_file(scratch.path("bare/puff.2.25.png")).unwrap();
    scratch.refuses("flipbook bare -o out", 1, &["puff.2.25.png", "is missing"]);
}

#[test]
fn regular_repeats_are_dropped_but_a_hold_and_deliberate_twos_stay() {
    let scratch = Scratch::new();
    stepping(&scratch, "twos", (0..32).map(|frame| frame / 2), 15);
    stepping(&scratch, "pulldown", (0..30).map(|frame| frame * 4 / 5), 23);
    stepping(&scratch, "hold", (0..32_usize).map(|frame| frame.min(10) + frame.saturating_sub(20)), 21);
    stepping(&scratch, "both", (0..40_usize).map(|frame| (frame.min(10) + frame.saturating_sub(20)) / 2), 14);
    for (input, keys) in [
        ("twos", 16),
        ("pulldown", 24),
        ("hold", 32),
        ("both", 20),
        ("twos --keep-repeats", 32),
        ("twos --frames 32 --pass mask=twos", 16),
    ] {
        let timeline = scratch.bake(input).timeline;
        assert!(timeline.keys == keys && (0.9..1.35).contains(&timeline.seconds()), "{input}: {timeline:?}");
    }
}

#[test]
fn faint_specks_do_not_defeat_the_crop_but_a_spark_is_kept() {
    let (scratch, mut random) = (Scratch::new(), Random(1));
    let mut frames: Vec<RgbaImage> =
        (0..4).map(|frame| puff(0.5 + frame as f32 / 30.0, 128, [200.0; 3], 0.1)).collect();
    frames
        .iter_mut()
        .flat_map(|frame| frame.pixels_mut())
        .for_each(|pixel| pixel[3] = pixel[3].max(2 * u8::from(random.below(50) == 0)));
    scratch.save_all("in/puff_#.png", frames.clone());
    assert!(scratch.bake("in --crop").cell_size().longer() < 50);
    frames[1][(120, 64)] = [255; 4].into();
    scratch.save_all("in/puff_#.png", frames);
    assert!(scratch.bake("in --crop").cell_size().width > 70);
}

#[test]
fn a_source_that_does_not_loop_is_told_so() {
    let scratch = Scratch::new();
    scratch.save_all("straight/puff_#.png", puffs(12));
    stepping(&scratch, "round", (0..12_usize).map(|frame| frame.min(12 - frame)), 6);
    assert!(scratch.text("flipbook straight -o a --loop").contains("`--overlap` makes a loop"));
    assert!(
        !["round --loop", "straight", "straight --overlap 4"]
            .iter()
            .any(|input| scratch.text(&format!("flipbook {input} -o b")).contains("does not loop"))
    );
}
