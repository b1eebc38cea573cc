use emberkit_core::bloom::Params;

use crate::helpers::*;

fn glow(picture: &Picture, params: Params) -> Picture {
    let bloomed = apply(picture, &[Effect::Bloom(params)]);
    Picture::from_fn(picture.size(), |x, y| bloomed[(x, y)] - picture[(x, y)])
}

fn total(picture: &Picture) -> f32 {
    picture.pixels().iter().map(|pixel| f64::from(pixel.x)).sum::<f64>() as f32
}

/// Unity PostProcessing issue 448.
#[test]
fn invalid_pixels_do_not_spread() {
    let picture = grey(SIZE, |_, _| 0.75);
    let mut bench = Bench::new(&picture);
    let clean = bench.run(None, Clock::at(0.0), &[Effect::Bloom(Params::default())]);
    for (x, bits) in [(20, 0x7e00_u16), (60, 0x7c00)] {
        let place = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y: 30, z: 0 },
            ..bench.source.texture().as_image_copy()
        };
        GPU.queue.write_texture(
            place,
            bytemuck::bytes_of(&[bits, bits, bits, 0x3c00]),
            Default::default(),
            Default::default(),
        );
    }
    assert!(
        bench.run(None, Clock::at(0.0), &[]).pixels().iter().filter(|pixel| !pixel.is_finite()).count() == 2,
        "control"
    );
    let found = bench.run(None, Clock::at(0.0), &[Effect::Bloom(Params::default()), Effect::Tone(Default::default())]);
    assert!(found.pixels().iter().all(|pixel| pixel.is_finite()));
    let found = bench.run(None, Clock::at(0.0), &[Effect::Bloom(Params::default())]);
    assert_eq!(found.pixels().iter().zip(clean.pixels()).filter(|(a, b)| !a.abs_diff_eq(**b, 0.05)).count(), 2);
}

/// Mindustry issue 2480.
#[test]
fn a_moving_line_keeps_its_glow() {
    let size = Size::new(301, 121);
    let glows: Vec<Picture> =
        (140..156).map(|at| glow(&grey(size, |x, _| f32::from(x == at)), Params::default())).collect();
    let spread = |values: Vec<f32>| {
        values.iter().copied().fold(0.0, f32::max) / values.iter().copied().fold(f32::MAX, f32::min) - 1.0
    };
    assert!(total(&glows[0]) > 50.0 && spread(glows.iter().map(total).collect()) < 0.005);
    assert!(
        spread((140..).zip(&glows).map(|(at, glow)| glow[(at + 8, 60)].x).collect()) < 0.05,
        "the glow beside it flickers"
    );
}

#[test]
fn a_stray_bright_pixel_glows_no_more_than_the_limit() {
    let firefly = grey(SIZE, |x, y| if (x, y) == (40, 30) { 30_000.0 } else { 0.0 });
    let params = Params { intensity: 1.0, radius: 0.1, ..Params::default() };
    assert!((total(&glow(&firefly, params.clone())) / params.limit - 1.0).abs() < 0.02);
    assert!(total(&glow(&firefly, Params { limit: 10_000.0, ..params })) > 9000.0, "control");
}

#[test]
fn the_glow_looks_the_same_at_any_resolution() {
    let profile = |side: usize| {
        let size = Size::new(side, side);
        let glow = glow(
            &grey(size, |x, y| {
                4.0 * (0.5 + (0.05 - size.uv(x, y).distance(Vec2::splat(0.5))) * side as f32).clamp(0.0, 1.0)
            }),
            Params::default(),
        );
        [0.0, 0.07, 0.12, 0.2].map(|offset| sample(&glow, Vec2::new(0.5 + offset, 0.5)).x)
    };
    let wanted = profile(1080);
    for side in [270, 481, 720] {
        let found = profile(side);
        assert!((0..4).all(|at| (found[at] / wanted[at] - 1.0).abs() < 0.15), "{side}: {found:?} against {wanted:?}");
    }
}

#[test]
fn transparency_is_kept() {
    let lamp = Picture::from_fn(SIZE, |x, y| {
        if x.abs_diff(48) + y.abs_diff(32) < 6 { Vec4::new(3.0, 3.0, 3.0, 1.0) } else { Vec4::ZERO }
    });
    let glow = glow(&lamp, Params::default());
    assert!(glow[(56, 32)].x > 0.05 && glow.pixels().iter().all(|pixel| pixel.w == 0.0));
}

#[test]
fn tiles_in_compute_shaders_glow_as_whole_levels_do() {
    let [mut levels, mut tiles] = [Stage::Fragment, Stage::Compute]
        .map(|stage| Effects::new(&GPU.device, &Config { stage, ..Config::new(FLOATS) }));
    for (width, height, radius) in
        [(1, 1, 0.3), (70, 9, 0.3), (97, 130, 0.1), (301, 121, 0.3), (640, 360, 1.0), (131, 2100, 1.0)]
    {
        let (size, chain) =
            (Size::new(width, height), [Effect::Bloom(Params { radius, threshold: 0.4, ..Params::default() })]);
        let (source, target) = (texture(&pattern(size)), target(size));
        let [wanted, found] = [&mut levels, &mut tiles].map(|effects| {
            read(&target, |encoder| effects.encode(encoder, &Views::new(&source, &target), Clock::at(0.0), &chain))
        });
        let error = largest_difference(&wanted, &found);
        assert!(error < 0.004, "{size}: {error}");
    }
}
