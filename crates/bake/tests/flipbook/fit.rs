//! The quality of the vectors.

use crate::helpers::*;

#[test]
fn more_frames_and_two_way_vectors_each_play_better() {
    let frames = &SMOKE.color;
    let score_of = |given: usize, two_way: bool| {
        score(&book(&every(given, frames), params!(frames: 9, two_way: two_way)), Blend::Motion, frames, 4)
    };
    let cross_fade = score(&book(&every(4, frames), params!()), Blend::CrossFade, frames, 4);
    let scores = [cross_fade + 6.0, score_of(4, false), score_of(2, false), score_of(1, false), score_of(1, true)];
    assert!(scores.is_sorted(), "{scores:?}");
}

#[test]
fn fitted_vectors_beat_the_true_flow_at_its_best_strength() {
    let fitted = book(&every(2, &SMOKE.color), params!(frames: 9));
    let texels = cell(&fitted, &fitted.motion, 0).size();
    let mut motion = Picture::filled(fitted.motion.image.size(), Vec4::splat(0.5));
    for (key, velocity) in every(4, &SMOKE.velocity).iter().map(Image::to_picture).enumerate() {
        // Pixels a frame, as a share of a strength of 1, which is a whole cell in four frames.
        let stored = Picture::from_fn(texels, |x, y| {
            velocity.bilinear(texels.uv(x, y) * CELL.as_vec2()) * 2.0 / CELL.width as f32 + 0.5
        });
        let place = fitted.grid.cell_pixels(motion.size(), key);
        motion.paste(place.left, place.top, &stored);
    }
    let score_of = |book: &Flipbook| score(book, Blend::Motion, &SMOKE.color, 4);
    let flow = [0.0, 0.5, 0.75, 1.0]
        .map(|strength| score_of(&Flipbook { motion: Image::from(motion.clone()).into(), strength, ..fitted.clone() }));
    let best = flow.into_iter().fold(0.0, f64::max);
    assert!(best > flow[0] + 3.0, "control: the flow is far better than none, {flow:?}");
    assert!(score_of(&fitted) > best + 2.0, "{} dB against {flow:?}", score_of(&fitted));
}

#[test]
fn keys_keep_their_frames_visible_pixels() {
    let book = book(&SMOKE.color, params!(frames: 9));
    for (key, frame) in every(4, &SMOKE.color).iter().enumerate() {
        for (stored, source) in bytes(&cell(&book, &book.color, key)).pixels().iter().zip(bytes(frame).pixels()) {
            assert!(if source[3] > 0 { stored == source } else { stored[3] == 0 }, "{source:?} became {stored:?}");
        }
    }
}

#[test]
fn vectors_never_reach_into_another_cell() {
    let pan = |frame: usize| {
        paint(CELL, |p| {
            Vec4::splat(
                0.5 + 0.4 * ((p.x - 6.0 * frame as f32) * 0.11).sin() * ((p.y + 4.0 * frame as f32) * 0.13).cos(),
            )
            .with_w(1.0)
        })
    };
    for size in [None, Some(200)] {
        let book = book(&(0..9).map(pan).collect::<Vec<_>>(), params!(size: size));
        assert!(book.strength > 0.04, "control: the picture does move");
        for key in 0..9 {
            let texels = cell(&book, &book.motion, key).size();
            for (x, y) in (0..texels.area()).map(|at| (at % texels.width, at / texels.width)) {
                let uv = texels.uv(x, y);
                let room = uv.min(1.0 - uv) + book.strength / 255.0;
                assert!(vector(&book, key, x, y).abs().cmple(room).all(), "at {uv} of key {key}");
            }
        }
    }
}

#[test]
fn the_warp_of_smoke_does_not_fold() {
    let book = book(&SMOKE.color, params!(frames: 9));
    let mut folded = 0;
    for (key, x, y) in (0..9).flat_map(|key| (0..63 * 63).map(move |at| (key, at % 63, at / 63))).step_by(5) {
        let in_texels = |x, y| vector(&book, key, x, y) * Vec2::new(32.0, -32.0);
        let (across, down) = (in_texels(x + 1, y) - in_texels(x, y), in_texels(x, y + 1) - in_texels(x, y));
        folded +=
            usize::from([1.0, -1.0].iter().any(|&way| (Vec2::X + way * across).perp_dot(Vec2::Y + way * down) < 0.0));
    }
    assert!(folded < 9 * 63 * 63 / 5 / 100, "{folded} texels fold halfway between keys");
}

#[test]
fn the_reported_accuracy_is_that_of_playback_at_the_size_of_the_source() {
    for params in [params!(frames: 9), params!(frames: 9, size: 96), params!(budget: Budget(30_000))] {
        let baked = try_bake(&SMOKE.color, params).unwrap();
        let accuracy = baked.accuracy.unwrap();
        for (reported, blend) in [(accuracy.motion_db, Blend::Motion), (accuracy.cross_fade_db, Blend::CrossFade)] {
            assert!((reported - fidelity(&baked.flipbook, blend, &SMOKE.color)).abs() < 0.3, "{accuracy:?}");
        }
        assert!(accuracy.worst_db < accuracy.motion_db && accuracy.worst_seconds <= baked.flipbook.timeline.seconds());
    }
    assert!(try_bake(&SMOKE.color[..4], params!()).unwrap().accuracy.unwrap().motion_db > 90.0);
}
