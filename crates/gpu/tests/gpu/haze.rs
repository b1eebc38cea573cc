use emberkit_core::haze::{Params, Pattern};

use crate::helpers::*;

/// godot_oculus_mobile issue 60.
#[test]
fn the_sine_ripple_follows_its_formula_even_after_a_month() {
    let (picture, maps) = (pattern(SIZE), pattern(Size::new(40, 30)));
    let (mut bench, view) = (Bench::new(&picture), texture(&maps));
    let p = Params { amplitude: 0.05, pointer: Vec2::new(1.0, -0.5), parallax: 0.03, ..Params::default() };
    let mut at = |seconds: f64| {
        let wanted = Picture::from_fn(SIZE, |x, y| {
            let (uv, maps) = (SIZE.uv(x, y), sample(&maps, SIZE.uv(x, y)));
            let wave = (f64::from(uv.y * p.frequency) + 60.0 * seconds * p.speed).sin() as f32 * p.amplitude;
            sample(&picture, uv + Vec2::X * wave * maps.y + p.pointer * p.parallax * maps.x)
        });
        let found = bench.run(
            Some(Views { maps: Some(&view), ..Views::new(&view, &view) }),
            Clock::at(seconds),
            &[Effect::Haze(p.clone())],
        );
        assert!(largest_difference(&found, &wanted) < 0.015, "at {seconds} s");
        found
    };
    for seconds in [60.0, 30.0 * 86_400.0] {
        assert!(largest_difference(&at(seconds), &at(seconds + 1.0 / 60.0)) > 0.03, "it stands still at {seconds} s");
    }
}

#[test]
fn every_pattern_loops_without_a_seam() {
    let mut bench = Bench::new(&pattern(SIZE));
    for &pattern in Pattern::ALL {
        let chain = [Effect::Haze(Params { pattern, amplitude: 0.03, ..Params::default() })];
        let mut change = |seconds, period| {
            largest_difference(
                &bench.run(None, Clock { seconds: 0.0, period }, &chain),
                &bench.run(None, Clock { seconds, period }, &chain),
            )
        };
        assert!(change(2.3, Some(2.3)) < 1e-3 && change(1.0, Some(2.3)) > 0.1 && change(2.3, None) > 0.1, "{pattern}");
    }
}

#[test]
fn turbulence_rises() {
    let size = Size::new(128, 128);
    let mut bench = Bench::new(&Picture::from_fn(size, |x, y| size.uv(x, y).extend(0.0).extend(1.0)));
    let chain =
        [Effect::Haze(Params { pattern: Pattern::Turbulence, amplitude: 0.05, frequency: 60.0, ..Params::default() })];
    let [before, after] = [0.0, 0.15].map(|seconds| bench.run(None, Clock::at(seconds), &chain));
    let misfit = |row: usize| {
        let [a, b] = [(&before, 20), (&after, row)].map(|(picture, top)| picture.crop(20, top, Size::new(80, 80)));
        a.pixels().iter().zip(b.pixels()).map(|(a, b)| (a.x - b.x).abs()).sum::<f32>()
    };
    assert!(misfit(18) < 0.6 * misfit(22));
}

/// A white post in front of black, and maps that say that it is near.
fn post() -> (Bench, wgpu::TextureView) {
    let is_post = |x: usize| f32::from((40..56).contains(&x));
    (
        Bench::new(&grey(SIZE, |x, _| is_post(x))),
        texture(&Picture::from_fn(SIZE, |x, _| Vec4::new(is_post(x), 1.0, 0.0, 1.0))),
    )
}

#[test]
fn the_depth_test_keeps_the_foreground_out_of_the_ripple() {
    let (mut bench, maps) = post();
    let plain = bench.run(None, Clock::at(0.0), &[]);
    let mut smear = |depth_test| {
        let chain = [Effect::Haze(Params { amplitude: 0.06, depth_test, start: 2.0, ..Params::default() })];
        largest_difference(
            &bench.run(Some(Views { maps: Some(&maps), ..Views::new(&maps, &maps) }), Clock::at(0.0), &chain),
            &plain,
        )
    };
    assert!(smear(true) < 0.01 && smear(false) > 0.9);
}

#[test]
fn marched_parallax_moves_a_near_thing_whole() {
    let (mut bench, maps) = post();
    let mut white_columns = |occlusion| {
        let chain = [Effect::Haze(Params {
            amplitude: 0.0,
            pointer: Vec2::X,
            parallax: 0.125,
            occlusion,
            ..Params::default()
        })];
        let found = bench.run(Some(Views { maps: Some(&maps), ..Views::new(&maps, &maps) }), Clock::at(0.0), &chain);
        (0..SIZE.width).filter(|&x| found[(x, 30)].x > 0.9).collect::<Vec<_>>()
    };
    // It moves 12 px left, over the background.
    assert!(white_columns(true).starts_with(&(28..44).collect::<Vec<_>>()));
    assert_eq!(white_columns(false), [40, 41, 42, 43], "control: one lookup only erodes it");
}
