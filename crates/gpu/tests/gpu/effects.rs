//! What holds for every screen effect.

use emberkit_core::params::{Adjustable, Kind};
use emberkit_core::{Region, bloom, edges, haze};

use crate::helpers::*;

#[test]
fn every_parameter_changes_the_picture() {
    let bright = pattern(SIZE).map(|pixel| (pixel * 3.0).with_w(1.0));
    let maps = texture(&Picture::from_fn(SIZE, |x, y| {
        Vec4::new(if (x / 16 + y / 16) % 2 == 0 { 0.9 } else { 0.3 }, 1.0, 0.0, 1.0)
    }));
    let normals = texture(&Picture::from_fn(SIZE, |x, _| if x < 40 { Vec4::Z } else { Vec4::new(0.8, 0.0, 0.6, 0.0) }));
    let (title, mut bench) = (texture(&pattern(Size::new(30, 20))), Bench::new(&bright));
    let place = Region { origin: Vec2::new(30.0, 30.0), extent: Vec2::new(30.0, 20.0) };
    let guides =
        Views { maps: Some(&maps), normals: Some(&normals), title: Some((&title, place)), ..Views::new(&maps, &maps) };
    // Settings under which no parameter is idle.
    let busy = [
        Effect::Edges(edges::Params { blend: 0.8, lines: edges::Lines::Both, sensitivity: 0.2, ..Default::default() }),
        Effect::Haze(haze::Params {
            pattern: haze::Pattern::Water,
            amplitude: 0.04,
            pointer: Vec2::ONE,
            parallax: 0.1,
            depth_test: true,
            ..Default::default()
        }),
        Effect::Bloom(bloom::Params { limit: 1.0, ..Default::default() }),
        Effect::Tone(Default::default()),
    ];
    for effect in busy {
        let before = bench.run(Some(guides), Clock::at(1.0), std::slice::from_ref(&effect));
        for (declared, field) in effect.declared().into_iter().zip(effect.values()) {
            let others: Vec<String> = match (field.kind, declared.range) {
                (Kind::Switch, _) => vec![(field.numbers[0] == 0.0).to_string()],
                (Kind::Choice(words), _) => words
                    .iter()
                    .filter(|&&word| word != words[field.numbers[0] as usize])
                    .map(ToString::to_string)
                    .collect(),
                (_, range) => {
                    let range = range.unwrap();
                    vec![
                        vec![(0.2 * range.start() + 0.8 * range.end()).min(150.0).to_string(); field.numbers.len()]
                            .join(","),
                    ]
                }
            };
            for other in others {
                let mut changed = effect.clone();
                changed.adjust(&declared.name, if field.name == "blend" { "0.4" } else { &other }).unwrap();
                let difference = largest_difference(&before, &bench.run(Some(guides), Clock::at(1.0), &[changed]));
                assert!(
                    difference > 0.01,
                    "{} {} = {other} changed the picture by {difference}",
                    effect.name(),
                    field.name
                );
            }
        }
    }
}

#[test]
fn two_encodes_in_one_submit_keep_their_own_parameters() {
    let chain = |gain: f32| {
        let mut chain = Effect::all();
        for (at, name, value) in
            [(0, "amplitude", 0.01), (1, "sensitivity", 1.0), (2, "threshold", 0.1), (3, "exposure", 0.5)]
        {
            chain[at].adjust(name, &(gain * value).to_string()).unwrap();
        }
        chain
    };
    let (picture, second) = (pattern(SIZE), target(SIZE));
    let Bench { mut effects, source, target: first } = Bench::new(&picture);
    let found = read(&first, |encoder| {
        effects.encode(encoder, &Views::new(&source, &first), Clock::at(1.0), &chain(1.0));
        effects.encode(encoder, &Views::new(&source, &second), Clock::at(1.0), &chain(3.0));
    });
    assert_eq!(found, apply(&picture, &chain(1.0)));
    assert_eq!(read(&second, |_| ()), apply(&picture, &chain(3.0)));
    assert!(largest_difference(&found, &read(&second, |_| ())) > 0.1);
}

#[test]
fn shared_passes_and_either_stage_draw_the_same_picture() {
    let mut bench = Bench::new(&pattern(SIZE));
    let views = Views::new(&bench.source, &bench.target);
    assert_eq!(bench.effects.passes(&views, &Effect::all()).len(), 2);
    let [haze, edges, bloom, tone] = Effect::all();
    let chains = [Effect::all().to_vec(), vec![bloom.clone(), bloom, haze.clone(), edges.clone(), haze, tone, edges]];
    let wanted = chains.each_ref().map(|chain| bench.run(None, Clock::at(1.0), chain));
    for (stage, merge) in [(Stage::Fragment, false), (Stage::Compute, true)] {
        bench.effects = Effects::new(&GPU.device, &Config { stage, merge, ..Config::new(FLOATS) });
        for ((chain, wanted), tolerance) in chains.iter().zip(&wanted).zip([0.005, 0.05]) {
            // Between separate passes the picture is rounded to half floats, which the long chain amplifies.
            let difference = largest_difference(&bench.run(None, Clock::at(1.0), chain), wanted);
            assert!(difference < tolerance, "{stage:?}: {difference}");
        }
    }
}

#[test]
fn a_depth_buffer_may_have_a_stencil() {
    use wgpu::TextureFormat::{Depth24PlusStencil8, Depth32Float};
    let [plain, stencilled] = [Depth32Float, Depth24PlusStencil8].map(|format| {
        let depth = resources::texture(&GPU.device, &resources::plain(SIZE, format, Stage::Fragment.usage()));
        let cleared = Some(resources::cleared_depth(&depth, 1.0));
        GPU.run(|encoder| drop(resources::begin(encoder, "clear", None, cleared))).unwrap();
        let guides = Views { depth: Some((&depth, DepthScale::NEARNESS)), ..Views::new(&depth, &depth) };
        let haze = Effect::Haze(haze::Params { depth_test: true, start: 5.0, ..Default::default() });
        Bench::new(&pattern(SIZE)).run(Some(guides), Clock::at(1.0), &[haze])
    });
    assert_eq!(plain, stencilled);
}

#[test]
fn any_size_up_to_the_limit_works() {
    let limit = (GPU.device.limits().max_texture_dimension_2d as usize).min(emberkit_core::MAX_SIDE);
    let mut effects = [Stage::Fragment, Stage::Compute]
        .map(|stage| Effects::new(&GPU.device, &Config { stage, ..Config::new(FLOATS) }));
    let mut flat = None;
    for (width, height) in [(1, 1), (2, 1), (3, 5), (33, 17), (limit, 1), (2, limit)] {
        let Bench { source, target, .. } = Bench::new(&grey(Size::new(width, height), |_, _| 0.5));
        let chain = [
            Effect::Haze(Default::default()),
            Effect::Bloom(Default::default()),
            Effect::Edges(edges::Params { blend: 0.5, ..Default::default() }),
        ];
        for effects in &mut effects {
            let found =
                read(&target, |encoder| effects.encode(encoder, &Views::new(&source, &target), Clock::at(1.0), &chain));
            let flat = *flat.get_or_insert(found[(0, 0)]);
            assert!(
                flat.x > 0.3 && found.pixels().iter().all(|pixel| pixel.abs_diff_eq(flat, 0.003)),
                "{width}x{height}"
            );
        }
    }
}

#[test]
fn tone_mapping_keeps_order_and_stays_within_white() {
    use emberkit_core::tone::{Curve, Params};
    let ramp = grey(Size::new(200, 1), |x, _| (x as f32 / 10.0 - 8.0).exp2());
    for &tone in &Curve::ALL[1..] {
        let mapped = apply(&ramp, &[Effect::Tone(Params { tone, exposure: 0.0 })]);
        assert!(
            mapped.pixels().is_sorted_by(|a, b| a.x <= b.x) && (0.99..=1.0).contains(&mapped[(199, 0)].x),
            "{tone}"
        );
        assert!(mapped[(90, 0)].x < 0.99, "{tone} cuts off twice white");
        assert_eq!(
            (mapped[(70, 0)].x - 0.5).abs() < 1e-3,
            tone == Curve::Soft,
            "only the soft curve leaves mid-tones alone"
        );
    }
}
