//! Seeded random frames and parameters.

use crate::helpers::*;

fn random_frames(random: &mut Random, size: Size, count: usize) -> Vec<Image> {
    let (kind, range) = (random.below(4), [1.0, 50.0, 1e30][random.below(3)]);
    let frame = |_| match kind {
        0 => Image::srgb(Raster::new(size, (0..size.area()).map(|_| (random.bits() as u32).to_le_bytes()).collect())),
        1 => Picture::new(
            size,
            (0..size.area()).map(|_| (random.in_sphere() * range).extend(random.between(0.0, 1.0))).collect(),
        )
        .into(),
        2 => disc(size, size.as_vec2() * random.between(0.0, 1.0), random.between(0.0, 9.0)),
        _ => paint(size, |_| Vec4::ZERO),
    };
    (0..count).map(frame).collect()
}

fn random_params(random: &mut Random) -> Params {
    let mut sometimes = |limit: usize| (random.below(4) == 0).then(|| 1 + random.below(limit));
    let format = sometimes(3).map(|choice| [Format::Exr, Format::Dds, Format::Png][choice - 1]);
    Params {
        frames: sometimes(8).map(|keys| keys + 1),
        grid: sometimes(6).map(|columns| Grid::new(columns, 6)),
        size: sometimes(40).map(|quarter| 4 * quarter),
        motion_scale: sometimes(32).map(|scale| scale as f64 / 32.0),
        alpha: sometimes(2).map(|choice| [Alpha::Straight, Alpha::Premultiplied][choice - 1]),
        r#loop: sometimes(1).is_some(),
        overlap: sometimes(4),
        two_way: sometimes(1).is_some(),
        crop: sometimes(1).is_some(),
        padding: sometimes(3).unwrap_or(0),
        power_of_two: sometimes(1).is_some(),
        format,
        compress: sometimes(1).filter(|_| format == Some(Format::Dds)).map(|_| Compression::All),
        budget: sometimes(100).or(sometimes(8)).map(|share| Budget(400 * share)),
        stock: sometimes(2) == Some(1),
        ..Params::default()
    }
}

/// Whether `params` really have the fault that `error` names.
fn is_deserved(error: &BakeError, params: &Params, size: Size, count: usize) -> bool {
    let overlap = params.overlap.unwrap_or(0);
    let keys = params.frames.unwrap_or(count.saturating_sub(overlap));
    match *error {
        BakeError::OverlapTooLong { .. } => 2 * overlap > count || count - overlap < 2,
        BakeError::TooFewFrames { .. } => keys > count - overlap,
        BakeError::GridTooSmall { .. } => params.grid.is_some_and(|grid| grid.cells() < keys),
        BakeError::CellsTooSmall { least } => {
            let (columns, margins) = (params.grid.unwrap_or(Grid::square_for(keys)).columns, 2 * params.padding);
            let scale =
                params.size.map_or(1.0, |width| ((width / columns) as f32 - margins as f32) / size.width as f32);
            // A crop can leave any shape.
            params.crop || size.shorter() as f32 * scale < least as f32 + 1.0
        }
        BakeError::OverBudget { budget, least } => least > budget,
        BakeError::Conflict(_) => {
            params.stock && (params.two_way || params.grid.is_some_and(|grid| grid.columns != grid.rows))
                || params.budget.is_some() && params.size.is_some_and(|width| width < 6 * (8 + 2 * params.padding))
                || params.power_of_two && params.size.is_some_and(|width| !width.is_power_of_two())
                || params.two_way && params.compress == Some(Compression::All)
        }
        _ => false,
    }
}

#[test]
fn any_frames_bake_to_finite_sheets_or_a_plain_error() {
    let mut baked = 0;
    for seed in 0..400 {
        let random = &mut Random(seed);
        let (size, count) = (Size::new(1 + random.below(48), 1 + random.below(48)), 2 + random.below(20));
        let [color, extra] = [(); 2].map(|()| random_frames(random, size, count));
        let sources = Sources {
            color: &color,
            velocity: (random.below(4) == 0).then_some(&extra as _),
            passes: (random.below(4) == 0).then(|| ("extra".parse().unwrap(), &extra as _)).into_iter().collect(),
        };
        println!("seed {seed}");
        let params = random_params(random);
        let Baked { flipbook, accuracy, .. } = match bake(&sources, &params, &Unwatched) {
            Ok(baked) => baked,
            Err(error) => {
                assert!(is_deserved(&error, &params, size, count), "{error} for {params:?}");
                continue;
            }
        };
        assert!(params.budget.is_none_or(|budget| flipbook.gpu_bytes() <= budget.0), "{params:?}");
        assert!(flipbook.strength > 0.0 && flipbook.strength <= 1.0);
        assert!(accuracy.is_none_or(|accuracy| accuracy.motion_db.is_finite()));
        let position = f64::from(random.between(-3.0, 30.0));
        assert!(flipbook.picture(position, Blend::Motion).pixels().iter().all(|pixel| pixel.is_finite()));
        baked += 1;
    }
    assert!(baked > 200, "control: only {baked} cases were valid");
}
