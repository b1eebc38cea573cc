//! Leak, false darkness, seams and softness.

use emberkit_core::samples::Random;

use crate::helpers::*;

/// Tumbled solids over a long view, `scale` times their usual size and moved by `offset`.
fn field(settings: &str, scale: f32, offset: Vec3) -> Probe {
    let (mut random, place) = (Random(7), |position: Vec3| list(position * scale + offset));
    let mut text = format!("{settings}\nfloor_height = {}\nshadow_distance = {}\n", offset.y, 60.0 * scale);
    text +=
        &format!("[camera]\nposition = {}\ntarget = {}\nfov = 50\n", place(Vec3::Y * 4.0), place(Vec3::NEG_Z * 14.0));
    for shape in ["box", "sphere", "torus", "cone", "cylinder"].repeat(12) {
        let away = random.between(4.0, 50.0);
        let position = place(Vec3::new(random.between(-0.7, 0.7) * away, random.between(0.3, 2.5), -away));
        text += &format!(
            "[[model]]\nshape = '{shape}'\nposition = {position}\nrotation = {}\nscale = {}\n",
            list(random.in_sphere() * 90.0),
            scale * (1.0 + away / 25.0)
        );
    }
    probe(&text)
}

#[test]
fn the_default_neither_leaks_nor_seams_at_any_position_or_scale() {
    for (scale, offset) in
        [(1.0, Vec3::ZERO), (0.001, Vec3::ZERO), (1000.0, Vec3::ZERO), (1.0, Vec3::new(50_000.0, -3000.0, 20_000.0))]
    {
        let score = Score::of(&field("", scale, offset).view());
        assert!(score.leak < 0.01 && score.false_dark < 0.01 && score.seam < 0.02, "{scale} at {offset}: {score:?}");
    }
}

#[test]
fn cascades_would_seam_if_softness_were_set_in_texels() {
    let mut probe = field("", 1.0, Vec3::ZERO);
    let mut shot = probe.world.shot(0.0);
    shot.plan.maps.iter_mut().for_each(|map| map.far_sigma = map.sigma);
    assert!(Score::of(&probe.sample(&shot, &probe.seen(&shot, 2))).seam > 0.06);
}

#[test]
fn every_filter_shadows_what_it_should() {
    for &filter in Filter::ALL {
        let samples = field(&format!("shadows = '{filter}'\nshadow_size = 512"), 1.0, Vec3::ZERO).view();
        let score = Score::of(&samples);
        let most = if filter == Filter::Fourier { 0.12 } else { 0.03 };
        assert!(
            score.leak < most && score.false_dark < 0.01 && (filter == Filter::Hard || score.error < 0.05),
            "{filter}: {score:?}"
        );
        assert!(filter != Filter::Pcf || score.penumbra_error < 0.025, "{score:?}");
        let fallback = mean(samples.iter().map(|sample| sample.falls_back));
        // Without allowing for the slope, all of the lit floor would.
        assert!(fallback < 0.5, "{fallback} of the pixels fall back on PCF");
    }
}

#[test]
fn light_does_not_leak_under_a_low_plate() {
    let leak = |filter: &str, scale: f32| {
        let plate = solid("plane", [0.0, 0.05 * scale, 0.0], [scale; 3]);
        let view = camera([0.0, 1.2 * scale, 1.5 * scale], [0.0; 3]);
        let mut probe = probe(&format!(
            "shadows = '{filter}'\ncascades = 1\nshadow_distance = {}\n{view}{}{plate}",
            2.44 * scale,
            sun(20.0, 45.0)
        ));
        assert!((probe.world.shot(0.0).plan.maps[0].texel / scale - 0.005).abs() < 1e-4);
        brightest(&probe.line(0.0, [-0.4 * scale, 0.0, 0.1 * scale], [0.4 * scale, 0.0, 0.3 * scale], 200))
    };
    let default = emberkit_core::shadows::Params::default().shadows.to_string();
    assert!([0.01, 1.0, 100.0].iter().all(|&scale| leak(&default, scale) < 0.05));
    // Without darkening at contact it would be 0.18.
    assert!(leak("esm", 1.0) < 0.07);
    assert!(leak("fourier", 1.0) > 0.2, "control: a short series cannot see so small a gap");
}

#[test]
fn the_penumbra_is_as_wide_as_asked() {
    for (filter, penumbra) in [("evsm", 0.2), ("evsm", 1.0), ("pcf", 1.0), ("msm", 0.5), ("esm", 0.5)] {
        let roof = solid("plane", [-5.0, 6.0, 0.0], [10.0; 3]);
        let mut probe = probe(&format!(
            "shadows = '{filter}'\npenumbra = {penumbra}\nshadow_distance = 20\n{}{}{roof}",
            camera([0.0, 2.0, 2.0], [0.0; 3]),
            sun(0.0, 90.0)
        ));
        // From 10% to 90% is 2.56 deviations, and the penumbra is 4.
        let width = 2.0 * penumbra_share(&probe.line(0.0, [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], 1000)) * 4.0 / 2.563;
        assert!((width / penumbra - 1.0).abs() < 0.1, "{filter}: {width} m for {penumbra}");
    }
}

#[test]
fn penumbrae_harden_at_contact_as_traced_rays_do() {
    let error = |angle: f32| {
        let scene = [
            camera([4.0, 5.0, 9.0], [3.0, 0.0, 0.0]),
            sun(-90.0, 40.0),
            solid("box", [0.0, 3.0, 0.0], [0.6, 6.0, 1.2]),
        ]
        .concat();
        let mut probe = probe(&format!("light_angle = {angle}\n{scene}"));
        let shot = probe.world.shot(0.0);
        let points = [0.8, 3.0, 6.0].map(|x| level_points(&shot, [x, 0.0, 0.2], [x, 0.0, 1.0], 100)).concat();
        let traced = probe.traced(&shot, &points, 4.0);
        mean(probe.sample(&shot, &points).iter().zip(traced).map(|(sample, traced)| (sample.visibility - traced).abs()))
    };
    let [hardening, even] = [4.0, 0.0].map(error);
    assert!(hardening < 0.03 && even > 2.0 * hardening, "{hardening} against {even}");
}

#[test]
fn a_map_is_kept_until_its_casters_move() {
    let ball = "[[model]]\nshape = 'sphere'\nposition = { keys = [[0, [0, 1, 0]], [1, [2, 1, 0]]] }\n";
    let mut probe = probe(&[&camera([0.0, 3.0, 5.0], [0.0; 3]), &sun(0.0, 90.0), ball].concat());
    let (before, mut after) = (probe.world.shot(0.0), probe.world.shot(1.0));
    let points = level_points(&before, [0.0; 3], [2.0, 0.0, 0.0], 2);
    let mut is_lit =
        |shot: &_| probe.sample(shot, &points).iter().map(|sample| sample.visibility > 0.5).collect::<Vec<_>>();
    assert_eq!(is_lit(&before), [false, true]);
    let version = std::mem::replace(&mut after.version, before.version);
    assert_eq!(is_lit(&after), [false, true], "the map was drawn again for the same version");
    after.version = version;
    assert_eq!(is_lit(&after), [true, false]);
}
