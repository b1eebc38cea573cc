//! Bakes to a budget, and the fit of resized keys.

use emberkit_core::resample::{self, Filter};

use crate::helpers::*;

/// A striped ball that grows fast at first, and then hardly at all.
fn burst(count: usize) -> Vec<Image> {
    let frame = |at: usize| {
        let radius = 8.0 + 50.0 * (1.0 - (-8.0 * at as f32 / count as f32).exp());
        paint(CELL, move |point| {
            let inside = (point - 64.0) / radius;
            let shade =
                0.5 + 0.4 * (9.0 * inside.x + at as f32 * (-0.1 * at as f32).exp()).sin() * (7.0 * inside.y).cos();
            Vec4::new(shade, 0.5 * shade, 0.1, (8.0 * (1.0 - inside.length())).clamp(0.0, 1.0))
        })
    };
    (0..count).map(frame).collect()
}

#[test]
fn a_budget_is_used_and_beats_plain_keys_in_twice_the_memory_on_frames_that_it_never_saw() {
    let given = every(2, &SMOKE.color);
    let plain = book(&given, params!(frames: 4, crop: true, format: Format::Dds, compress: Compression::All));
    let budget = plain.gpu_bytes() / 2;
    let fitted = book(&given, params!(budget: Budget(budget)));
    assert!((budget * 9 / 10..=budget).contains(&fitted.gpu_bytes()), "{} of {budget}", fitted.gpu_bytes());
    let [fitted, plain] = [fitted, plain].map(|book| fidelity(&book, Blend::Motion, &SMOKE.color));
    assert!(fitted > plain, "{fitted} against {plain} dB");
}

#[test]
fn resized_keys_play_better_than_the_resized_frames_would() {
    let fitted = book(&SMOKE.color, params!(frames: 9, size: 120));
    let shrink = |frame: &Image| resample::picture(&frame.to_picture(), CELL.into(), Size::new(40, 40), Filter::Sharp);
    let small: Vec<Image> = SMOKE.color.iter().map(|frame| shrink(frame).into()).collect();
    let plain = book(&small, params!(frames: 9, format: Format::Png));
    assert!(!fitted.clamped && fitted.timeline.times.is_none());
    let [fitted, plain] = [fitted, plain].map(|book| fidelity(&book, Blend::Motion, &SMOKE.color));
    assert!(fitted > plain + 1.0, "{fitted} against {plain} dB");
}

#[test]
fn keys_and_boxes_follow_a_burst_and_cut_nothing_off() {
    let frames: Vec<Image> = burst(60).into_iter().take(25).collect();
    let followed = book(&frames, params!(budget: Budget(24_000), frames: 8));
    let (times, boxes) = (followed.timeline.times.as_ref().unwrap(), &followed.framing.boxes);
    assert!(times[4] < 4.0 / 7.0 && boxes[0].extent.x < 0.6 * boxes[7].extent.x, "{times:?} {boxes:?}");
    for (at, frame) in frames.iter().enumerate() {
        let part = followed.framing.at(followed.timeline.moment(followed.timeline.position(at as f64 / 24.0)));
        let is_shown = |at: usize| (part.uv(CELL.uv(at % 128, at / 128)) - 0.5).abs().max_element() <= 0.5;
        assert!(frame.to_picture().pixels().iter().enumerate().all(|(at, pixel)| pixel.w < 0.004 || is_shown(at)));
    }
    let stock = book(&frames, params!(budget: Budget(24_000), stock: true));
    assert!(!stock.clamped && !stock.two_way && !stock.framing.moves() && stock.timeline.times.is_none());
    assert_eq!(stock.grid.columns, stock.grid.rows);
    assert!(fidelity(&followed, Blend::Motion, &frames) > fidelity(&stock, Blend::Motion, &frames) + 1.0);
}

#[test]
fn a_budget_with_room_for_the_sources_pixels_keeps_one_box_and_is_no_worse_than_stock() {
    let frames: Vec<Image> = burst(60).into_iter().take(25).collect();
    let [own, stock] =
        [false, true].map(|stock| book(&every(2, &frames), params!(budget: Budget(400_000), stock: stock)));
    assert!(!own.framing.moves());
    let [own, stock] = [own, stock].map(|book| fidelity(&book, Blend::Motion, &frames));
    // The two differ only in their grids and in clamping.
    assert!(own > stock - 0.2, "{own} against {stock} dB");
}

#[test]
fn finer_vectors_play_no_worse_whatever_their_scale() {
    let decibels = [0.5, 0.75].map(|scale| {
        fidelity(&book(&SMOKE.color, params!(frames: 9, motion_scale: scale)), Blend::Motion, &SMOKE.color)
    });
    assert!(decibels[1] > decibels[0], "{decibels:?}");
}

#[test]
fn what_is_given_is_held() {
    let baked = |params: Params| book(&SMOKE.color, Params { budget: Some(Budget(100_000)), ..params });
    assert_eq!(baked(params!(frames: 7)).timeline.keys, 7);
    assert_eq!(baked(params!(grid: Grid::new(5, 2))).grid, Grid::new(5, 2));
    assert_eq!(baked(params!(size: 200)).color.image.size().width, 200);
    assert!(baked(params!(two_way: true)).two_way && baked(params!(format: Format::Png)).color.texture.is_none());
    let quarter = baked(params!(motion_scale: 0.25, compress: Compression::Color));
    assert_eq!(4 * quarter.motion.image.size().width, quarter.color.image.size().width);
    let round = baked(params!(power_of_two: true));
    assert!(round.sheets().map(|sheet| sheet.image.size().area()).all(usize::is_power_of_two));
    let padded = baked(params!(padding: 4_usize));
    let key = cell(&padded, &padded.color, 3);
    assert!((0..key.size().height).all(|y| key.texel(0, y).w == 0.0));
    assert!([round, padded].iter().all(|book| fidelity(book, Blend::Motion, &SMOKE.color) > 38.0));
}

#[test]
fn a_budget_that_cannot_be_met_is_refused_with_the_least_that_can() {
    for params in [params!(), params!(frames: 16), params!(size: 256), params!(stock: true, power_of_two: true)] {
        let within = |bytes: usize| try_bake(&SMOKE.color, Params { budget: Some(Budget(bytes)), ..params.clone() });
        let Err(BakeError::OverBudget { least, .. }) = within(10) else { panic!("ten bytes hold no flipbook") };
        assert!(within(least.0).is_ok() && within(least.0 - 1).is_err());
    }
}

#[test]
fn a_loop_closes_and_its_passes_follow_within_the_budget() {
    let orbit = |at: usize| disc(CELL, 64.0 + 30.0 * Vec2::from_angle(at as f32 * std::f32::consts::TAU / 48.0), 20.0);
    let frames: Vec<Image> = (0..48).map(orbit).collect();
    let sources = Sources { passes: vec![("emission".parse().unwrap(), &frames as _)], ..Sources::new(&frames) };
    let book =
        bake(&sources, &params!(budget: Budget(120_000), r#loop: true, frames: 20), &Unwatched).unwrap().flipbook;
    assert!(book.gpu_bytes() <= 120_000);
    for sheet in [&book.color, &book.passes["emission"].sheet] {
        for (at, frame) in frames.iter().enumerate() {
            let found =
                color::psnr(error(&in_frame(&book, sheet, at as f64 / 48.0, Blend::Motion, CELL), &frame.to_picture()));
            assert!(found > 36.0, "frame {at}: {found} dB");
        }
    }
}

#[test]
fn an_effect_on_black_stays_opaque_and_its_surround_black() {
    let frames: Vec<Image> = burst(12)
        .iter()
        .map(|frame| Image::srgb(frame.to_picture().map(|pixel| color::srgb_encoder()(pixel.with_w(1.0)))))
        .collect();
    let book = book(&frames, params!(budget: Budget(40_000)));
    assert!(book.additive && bytes(&book.color.image).pixels().iter().all(|texel| texel[3] == 255));
    assert_eq!(cell(&book, &book.color, book.timeline.keys - 1).texel(0, 0), Vec4::W);
}

#[test]
fn a_flash_keeps_its_brightness_and_the_smoke_after_it_its_shading() {
    let lit = |(at, frame): (usize, &Image)| {
        let brightness = Vec4::splat([2000.0, 300.0, 20.0].get(at).copied().unwrap_or(1.0)).with_w(1.0);
        Image::from(frame.to_picture().map(|pixel| pixel * brightness))
    };
    let frames: Vec<Image> = SMOKE.color[8..24].iter().enumerate().map(lit).collect();
    for params in [params!(format: Format::Png), params!(budget: Budget(150_000))] {
        let book = book(&frames, params);
        let [flash, smoke] = [0.0, 1.0].map(|age| in_frame(&book, &book.color, age, Blend::Motion, CELL));
        let light = |picture: &Picture| picture.pixels().iter().map(|pixel| pixel.x).sum::<f32>();
        assert!(book.clamped && book.gains.is_some());
        assert!((light(&flash) / light(&frames[0].to_picture()) - 1.0).abs() < 0.05);
        assert!(color::psnr(error(&smoke, &frames[15].to_picture())) > 40.0);
    }
    let stock = try_bake(&frames, params!(format: Format::Png, stock: true)).unwrap();
    assert!(stock.lacks_gains && stock.flipbook.gains.is_none());
}

#[test]
fn an_effect_that_starts_and_ends_with_nothing_leaves_no_specks() {
    let blank = vec![paint(CELL, |_| Vec4::ZERO)];
    let frames = [blank.clone(), burst(12), blank].concat();
    for alpha in [Alpha::Straight, Alpha::Premultiplied] {
        let book = book(&frames, params!(budget: Budget(20_000), alpha: alpha));
        for age in [0.0, 1.0] {
            assert!(
                in_frame(&book, &book.color, age, Blend::Motion, CELL)
                    .pixels()
                    .iter()
                    .all(|&pixel| pixel == Vec4::ZERO)
            );
        }
    }
}

#[test]
fn a_flash_leaves_no_marks_on_the_keys_beside_it() {
    let mut frames = SMOKE.color[8..17].to_vec();
    frames[4] = frames[4].to_picture().map(|pixel| pixel * Vec4::splat(200.0).with_w(1.0)).into();
    let book = book(&frames, params!(budget: Budget(400_000), frames: 9));
    for at in [3, 5] {
        let found = color::psnr(error(
            &in_frame(&book, &book.color, at as f64 / 8.0, Blend::Motion, CELL),
            &frames[at].to_picture(),
        ));
        assert!(found > 38.0, "frame {at}: {found} dB");
    }
}
