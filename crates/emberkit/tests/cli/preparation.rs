//! Fades, alpha from brightness, and finding a loop.

use crate::helpers::*;

fn key(book: &Flipbook, key: usize) -> Picture {
    book.picture(key as f64, Blend::Motion)
}

fn sum(picture: &Picture) -> Vec4 {
    picture.pixels().iter().sum()
}

#[test]
fn fades_reach_nothing_and_leave_the_middle_as_it_was() {
    let scratch = Scratch::new();
    scratch.save_all("in/#.png", (0..9).map(|frame| puff(frame as f32 / 8.0, 64, [200.0; 3], 0.6)));
    let (plain, faded) = (
        scratch.bake("in --pass emission=in"),
        scratch.bake("in --pass emission=in --fade-in 2 --fade-out 4 --edge-fade 0.2"),
    );
    assert!(sum(&key(&faded, 0)).w == 0.0 && sum(&key(&faded, 8)).w == 0.0 && sum(&key(&plain, 8)).w > 100.0);
    let [before, after] = [&plain, &faded].map(|book| [key(book, 4), key(book, 6)]);
    assert!(
        before[0][(32, 32)].abs_diff_eq(after[0][(32, 32)], 0.005)
            && (after[1][(32, 32)].w - 0.5 * before[1][(32, 32)].w).abs() < 0.005
    );
    assert!(before[0][(32, 0)].w > 0.2 && after[0][(32, 0)].w == 0.0);
    assert_eq!(sum(&faded.passes["emission"].sheet.image.crop(0, 0, CELL).to_picture()).x, 0.0);
}

#[test]
fn fire_on_black_stays_additive_when_it_fades_and_can_be_given_alpha() {
    let scratch = Scratch::new();
    let on_black = |mut frame: RgbaImage| {
        for pixel in frame.pixels_mut() {
            pixel.0 = [pixel[3], pixel[3] / 2, 0, 255];
        }
        frame
    };
    scratch.save_all("in/#.png", puffs(5).map(on_black));
    let (plain, faded, clear) =
        (scratch.bake("in"), scratch.bake("in --fade-out 2"), scratch.bake("in --alpha-from-brightness"));
    assert!(faded.additive && sum(&key(&faded, 4)).x == 0.0 && !clear.additive && key(&clear, 2)[(0, 0)].w == 0.0);
    // Over black it is the same picture.
    assert!((sum(&key(&clear, 2)).x / sum(&key(&plain, 2)).x - 1.0).abs() < 0.01);
    scratch.refuses("flipbook in -o kept --keep-color --fade-in 2", 2, &["--keep-color"]);
}

#[test]
fn the_loop_is_found_after_a_build_up_and_where_the_effect_repeats() {
    let scratch = Scratch::new();
    let circling = |frame: usize, radius: f32| {
        rgba(&disc(CELL, 32.0 + 14.0 * Vec2::from_angle(frame as f32 * std::f32::consts::TAU / 24.0), radius))
    };
    scratch.save_all("in/#.png", (0..40).map(|frame| circling(frame, 3.0 + frame.min(6) as f32)));
    let book = scratch.bake("in --find-loop");
    assert!(book.timeline.looping && book.timeline.keys == 24, "{}", book.timeline.keys);
    let areas = Vec::from_iter((0..24).map(|at| sum(&key(&book, at)).w));
    assert!(areas.iter().all(|area| (area / areas[12] - 1.0).abs() < 0.03), "{areas:?}");
    scratch.save_all("whole/#.png", (0..24).map(|frame| circling(frame, 9.0)));
    assert!(scratch.text("flipbook whole -o whole_out --find-loop").contains("loops as it is"));
    assert!(scratch.text("flipbook in -o held --find-loop --overlap 5").contains("overlap of 5"));
}
