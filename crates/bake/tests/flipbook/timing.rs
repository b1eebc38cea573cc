//! Where keys fall in time, and loops.

use std::f32::consts::TAU;

use crate::helpers::*;

#[test]
fn keys_between_frames_are_evenly_spaced_and_not_cross_faded() {
    let (from, step) = (Vec2::new(30.0, 60.0), Vec2::new(7.0, 1.0));
    let book = book(&moving_disc(11, from, step, 12.0), params!(frames: 5));
    for key in 0..5 {
        let picture = book.picture(key as f64, Blend::Motion);
        assert!(centroid(&picture).distance(from + step * 2.5 * key as f32) < 0.25);
        assert!(ghostliness(&picture) < 0.2, "a cross-fade would have 0.5; key {key} has {}", ghostliness(&picture));
    }
    assert_eq!(book.timeline.duration, Some(10.0 / 30.0));
}

#[test]
fn a_key_between_frames_is_as_sharp_as_one_on_a_frame() {
    let detail =
        |picture: &Picture| picture.pixels().windows(2).map(|pair| pair[0].distance_squared(pair[1])).sum::<f32>();
    let book = book(&every(2, &SMOKE.color[..15]), params!(frames: 3));
    let ratio = detail(&book.picture(1.0, Blend::Motion)) / detail(&SMOKE.color[7].to_picture());
    assert!((0.95..1.05).contains(&ratio), "{ratio}");
}

#[test]
fn a_key_in_a_cut_shows_one_side_of_it() {
    let frames = [&SMOKE.color[..4], &SMOKE.color[28..32]].concat();
    let key = book(&frames, params!(frames: 3)).picture(1.0, Blend::Motion);
    assert!(frames[3..5].iter().any(|side| error(&key, &side.to_picture()) < 1e-9));
}

#[test]
fn a_dropped_frame_is_not_a_cut() {
    let frames: Vec<Image> = [0, 1, 2, 3, 5, 6, 7, 8].map(|frame| SMOKE.color[8 + frame].clone()).into();
    let key = book(&frames, params!(frames: 3)).picture(1.0, Blend::Motion);
    assert!(error(&key, &SMOKE.color[12].to_picture()) < 0.2 * error(&key, &frames[3].to_picture()));
}

fn orbit(turns: f32) -> Image {
    disc(CELL, 64.0 + 20.0 * Vec2::from_angle(turns * TAU), 16.0)
}

#[test]
fn the_seam_of_a_loop_plays_as_well_as_the_rest() {
    for (count, keys, two_way) in [(48, 12, false), (50, 20, false), (48, 12, true)] {
        let frames: Vec<Image> = (0..count).map(|frame| orbit(frame as f32 / count as f32)).collect();
        let book = book(&frames, params!(frames: keys, r#loop: true, two_way: two_way));
        let at = |position: f64| {
            error(&book.picture(position, Blend::Motion), &orbit(position as f32 / keys as f32).to_picture())
        };
        let errors: Vec<f64> =
            (0..keys).map(|key| at(key as f64 + 0.25) + at(key as f64 + 0.5) + at(key as f64 + 0.75)).collect();
        let worst_inside = errors[1..keys - 1].iter().copied().fold(0.0, f64::max);
        assert!(errors[0].max(errors[keys - 1]) < 1.25 * worst_inside, "{errors:?}");
        assert_eq!(book.timeline.duration, Some(count as f64 / 30.0));
    }
}

#[test]
fn a_loop_leaves_out_a_last_frame_that_repeats_the_first() {
    let frames: Vec<Image> = (0..13).map(|frame| orbit((frame % 12) as f32 / 12.0)).collect();
    let baked = try_bake(&frames, params!(r#loop: true)).unwrap();
    assert!(baked.repeats_first_frame && baked.flipbook.timeline.keys == 12);
}

#[test]
fn an_overlap_makes_a_loop_without_a_jump_or_a_ghost() {
    let frames = moving_disc(32, Vec2::new(48.0, 64.0), Vec2::X, 16.0);
    let book = book(&frames, params!(overlap: 12));
    assert!(book.timeline.looping && book.timeline.keys == 20);
    let keys: Vec<Picture> = (0..=20).map(|key| book.picture(f64::from(key), Blend::Motion)).collect();
    assert!(keys.iter().all(|key| ghostliness(key) < 0.2));
    // The disc has 20 px to go back, and takes the whole overlap for it.
    assert!(keys.windows(2).all(|pair| centroid(&pair[0]).distance(centroid(&pair[1])) < 2.0));
}
