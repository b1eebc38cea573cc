//! Faults that other renderers' users have reported, each reduced to a small scene.

use crate::helpers::*;

/// ogre-next issue 387.
#[test]
fn a_crack_in_the_floor_does_not_corrupt_the_shadow_across_it() {
    for filter in ["evsm", "esm"] {
        let slabs = [-2.01, 2.01].map(|x| solid("plane", [x, 0.0, 0.0], [4.0; 3])).concat();
        let scene =
            [camera([0.0, 4.0, 6.0], [0.0; 3]), sun(0.0, 90.0), slabs, solid("box", [0.0, 1.0, 0.0], [2.0, 0.2, 1.0])]
                .concat();
        let mut probe = probe(&format!("shadows = '{filter}'\nfloor = false\n{scene}"));
        assert!(brightest(&probe.line(0.0, [0.02, 0.0, 0.0], [0.5, 0.0, 0.0], 100)) < 0.02, "{filter}");
        // In the penumbra, the crack's far depth lies under the same kernel as the caster. A map that it swamped would
        // be wholly lit there, for an error of 0.2.
        let beside = probe.line(0.0, [0.03, 0.0, 0.4], [0.03, 0.0, 0.6], 100);
        assert!(Score::of(&beside).error < 0.06, "{filter}: {:?}", Score::of(&beside));
    }
}

/// fs2open issue 4465.
#[test]
fn overlapping_casters_leave_no_bright_fringe() {
    let fringe = |filter: &str| {
        let plates = [solid("plane", [0.0, 40.0, 0.0], [1.0; 3]), solid("plane", [0.0, 2.0, 0.0], [6.0; 3])].concat();
        let scene = [camera([0.0, 1.5, 5.0], [0.0; 3]), sun(0.0, 90.0), plates].concat();
        brightest(&probe(&format!("shadows = '{filter}'\n{scene}")).line(0.0, [-1.5, 0.0, 0.0], [1.5, 0.0, 0.0], 600))
    };
    let [default, control] = ["evsm", "vsm"].map(fringe);
    assert!(default < 0.01 && control > 0.1, "{default} against {control}");
}

/// O3DE pull request 18005.
#[test]
fn a_spot_light_near_the_end_of_its_range_has_a_soft_edge() {
    for filter in ["esm", "evsm", "pcf"] {
        let spot = "[sun]\nintensity = 0\n[[spot]]\nposition = [0, 19, 0]\nrange = 20\n";
        let scene =
            [&camera([0.0, 4.0, 6.0], [0.0; 3]), spot, &solid("box", [-1.0, 1.7, 0.0], [2.0, 0.4, 2.0])].concat();
        // 80 over the range.
        let mut probe = probe(&format!("shadows = '{filter}'\nshadow_exponent = 4\npenumbra = 0.2\n{scene}"));
        let edge = probe.line(0.0, [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 400);
        assert!(edge[0].visibility < 0.01 && edge[399].visibility > 0.99, "{filter}");
        assert!((0.08..0.16).contains(&penumbra_share(&edge)), "{filter}: {}", penumbra_share(&edge));
    }
}

/// Filament issue 7480.
#[test]
fn a_wide_blur_keeps_the_shadow_at_the_border_of_the_map() {
    let scene = [camera([0.0, 9.0, 9.0], [0.0; 3]), sun(0.0, 90.0), solid("torus", [0.0, 3.0, 0.0], [10.0, 0.5, 10.0])]
        .concat();
    for penumbra in [0.0, 1.0, 4.0] {
        let mut probe = probe(&format!("penumbra = {penumbra}\n{scene}"));
        // The ring is 2.8 m wide, and blurring moves darkness without losing any. Cutting off the faintest light adds a little.
        for [x, z] in [[1.0, 0.0], [0.0, -1.0], [-0.6, 0.8]] {
            let across = probe.line(0.0, [0.0; 3], [9.0 * x, 0.0, 9.0 * z], 300);
            let dark = 9.0 * mean(across.iter().map(|sample| 1.0 - sample.visibility));
            assert!((0.98..1.08).contains(&(dark / 2.8)), "{dark} m of shadow with a penumbra of {penumbra}");
        }
    }
}

/// A wall that leads away from a low camera, whose shadow ends along x = 0.
fn long_wall(settings: &str) -> Probe {
    let scene = [
        camera([0.0, 0.8, 0.0], [0.0, 0.0, -30.0]),
        sun(-90.0, 45.0),
        solid("box", [-6.0, 3.0, -60.0], [0.002, 6.0, 130.0]),
    ]
    .concat();
    probe(&format!("shadow_distance = 100\n{settings}\n{scene}"))
}

/// vulkanbook issue 42.
#[test]
fn no_line_shows_along_a_cascade_border() {
    let mut probe = long_wall("");
    let seen = probe.view();
    assert!((0..4).all(|map| seen.iter().any(|sample| sample.map == map as f32 && sample.reference < 0.01)));
    let worst = |counts: fn(&Sample) -> bool| {
        seen.iter()
            .filter(|sample| counts(sample))
            .map(|sample| (sample.visibility - sample.reference).abs())
            .fold(0.0, f32::max)
    };
    assert!(worst(|sample| sample.reference == 1.0) < 0.01);
    assert!(brightest(&probe.line(0.0, [-2.5, 0.0, -3.0], [-2.5, 0.0, -85.0], 2000)) < 0.01);
}

/// Godot proposal 2729.
#[test]
fn softness_does_not_jump_between_cascades() {
    for settings in ["", "penumbra = 2"] {
        let mut probe = long_wall(&format!("cascade_blend = 0\n{settings}"));
        for end in probe.world.shot(0.0).plan.maps[..3].iter().map(|map| map.end) {
            let [near, far] =
                [0.99, 1.01].map(|side| probe.line(0.0, [-1.5, 0.0, -end * side], [1.5, 0.0, -end * side], 3000));
            assert!(near[0].map + 1.0 == far[0].map);
            let ratio = penumbra_share(&near) / penumbra_share(&far);
            assert!((ratio - 1.0).abs() < 0.1, "the penumbra changes by {ratio} at {end} m with `{settings}`");
        }
    }
}

/// O3DE issue 7203.
#[test]
fn a_bare_floor_is_lit_from_a_high_camera() {
    for &filter in Filter::ALL {
        let scene = [
            camera([0.0, 150.0, 0.0], [100.0, 0.0, -250.0]),
            sun(30.0, 15.0),
            solid("box", [0.0, -9.0, 0.0], [1.0; 3]),
        ]
        .concat();
        let seen = probe(&format!("shadows = '{filter}'\nshadow_distance = 4096\nshadow_size = 256\n{scene}")).view();
        assert!(seen.len() > 10_000 && darkest(&seen) > 0.98, "{filter}: {}", darkest(&seen));
    }
}

/// O3DE pull request 5607.
#[test]
fn edges_stand_still_while_the_camera_pans_and_turns() {
    let moves = [
        "position = { keys = [[0, [0, 2, 6]], [63, [1.3, 2, 6]]] }\ntarget = { keys = [[0, [0, 0, 0]], [63, [1.3, 0, 0]]] }",
        "position = [0, 2, 6]\ntarget = { keys = [[0, [-0.5, 0, 0]], [63, [0.5, 0, 0]]] }",
    ];
    for movement in moves {
        let scene = [sun(-60.0, 45.0), solid("cylinder", [0.0, 2.0, 0.0], [0.3, 4.0, 0.3])].concat();
        let mut probe =
            probe(&format!("shadow_size = 512\nshadow_distance = 100\n[camera]\nfov = 50\n{movement}\n{scene}"));
        let mut deviation = |frames: usize, is_snapped: bool| {
            let sample = |frame: usize| {
                let mut shot = probe.world.shot(frame as f64);
                let slip = if is_snapped { 0.0 } else { 0.3 * frame as f32 / 256.0 };
                // Softness follows distance on purpose, so it is held still here.
                shot.plan
                    .maps
                    .iter_mut()
                    .for_each(|map| (map.matrix.w_axis.x, map.far_sigma) = (map.matrix.w_axis.x + slip, map.sigma));
                probe.sample(&shot, &level_points(&shot, [1.0, 0.0, 0.3], [2.0, 0.0, -1.8], 200))
            };
            let frames: Vec<_> = (0..frames).map(sample).collect();
            let at = |point: usize| frames.iter().map(move |frame| frame[point].visibility);
            let deviation = |point| mean(at(point).map(|value| (value - mean(at(point))).powi(2))).sqrt();
            assert!(darkest(&frames[0]) < 0.6);
            (0..200).map(deviation).fold(0.0, f32::max)
        };
        let [snapped, slipping] = [deviation(64, true), deviation(6, false)];
        assert!(snapped < 0.002 && slipping > 0.005, "{snapped} against {slipping}");
    }
}
