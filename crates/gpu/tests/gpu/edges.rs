use emberkit_core::edges::{Detector, Lines, Params};
use emberkit_core::params::Rgb;
use glam::camera::rh::proj::directx;

use crate::helpers::*;

#[test]
fn the_roberts_cross_follows_its_formula() {
    let (picture, mut random) = (pattern(SIZE), Random(3));
    let mut bench = Bench::new(&picture);
    for _ in 0..12 {
        let p = Params {
            blend: random.between(0.0, 1.2).min(1.0),
            blend_scale: random.between(0.0, 2.0),
            sample_distance: random.between(0.0, 8.0),
            sensitivity: random.between(0.0, 2.0),
            threshold: random.between(-0.5, 0.5),
            edge_color: Rgb(random.in_sphere().abs()),
            negaposi: random.between(-1.0, 3.0),
            ..Params::default()
        };
        let wanted = Picture::from_fn(SIZE, |x, y| {
            let uv = SIZE.uv(x, y);
            let tap = |x: f32, y: f32| sample(&picture, uv + Vec2::new(x, y) * p.sample_distance / SIZE.as_vec2());
            let change = tap(-1.0, -1.0).distance(tap(1.0, 1.0)).hypot(tap(1.0, -1.0).distance(tap(-1.0, 1.0)));
            let line = p.edge_color.linear() * (change * p.sensitivity - p.threshold).clamp(0.0, 1.0);
            let under = sample(&picture, (uv - 0.5) * p.blend_scale + 0.5).truncate();
            if p.blend < 0.1 {
                picture[(x, y)]
            } else {
                under.lerp(line.lerp(1.0 - line, p.negaposi), p.blend).max(Vec3::ZERO).extend(1.0)
            }
        });
        // A GPU interpolates with 8 bits of fraction.
        let difference = largest_difference(&bench.run(None, Clock::at(0.0), &[Effect::Edges(p.clone())]), &wanted);
        assert!(difference < 0.04, "{difference} with {p:?}");
    }
}

#[test]
fn sobel_agrees_on_a_ramp_and_picks_up_less_grain() {
    let strength = |picture: &Picture, detector| {
        let lines = apply(
            picture,
            &[Effect::Edges(Params { threshold: 0.0, sensitivity: 1.0, detector, ..Params::default() })],
        );
        lines.crop(2, 2, Size::new(90, 60)).pixels().iter().map(|pixel| pixel.x).sum::<f32>()
    };
    let ratio = |picture: Picture| strength(&picture, Detector::Sobel) / strength(&picture, Detector::Roberts);
    assert!((ratio(grey(SIZE, |x, y| (x + 2 * y) as f32 / 256.0)) - 1.0).abs() < 0.01);
    assert!(ratio(grey(SIZE, |x, y| Random((x + 100 * y) as u64).between(0.0, 0.1))) < 0.9);
}

/// A box on a floor that is seen at a shallow angle: its depths and normals, and which pixels show the box.
fn box_on_floor(projection: Mat4) -> (Raster<f32>, Picture, Raster<bool>) {
    let (size, tilt) = (Size::new(160, 120), Mat4::from_rotation_x(-0.12));
    let hit = |x: usize, y: usize| {
        let place = (size.uv(x, y) * 2.0 - 1.0) / Vec2::new(projection.x_axis.x, -projection.y_axis.y);
        let (from, way) = if projection.z_axis.w == 0.0 {
            (place.extend(0.0), Vec3::NEG_Z)
        } else {
            (Vec3::ZERO, place.extend(-1.0))
        };
        let [origin, direction] = [from, way].map(|vector| tilt.transform_vector3(vector));
        let [low, high] =
            [Vec3::new(0.3, -1.5, -9.0), Vec3::new(1.6, -0.7, -7.0)].map(|corner| (corner - origin) / direction);
        let floor = Some((-1.5 - origin.y) / direction.y).filter(|distance| (0.1..900.0).contains(distance));
        let entry = low.min(high);
        let (distance, normal, is_box) = match floor {
            _ if entry.max_element() < low.max(high).min_element() => {
                (entry.max_element(), Vec3::AXES[entry.max_position()], true)
            }
            Some(distance) => (distance, Vec3::Y, false),
            None => return (projection.project_point3(Vec3::NEG_Z * 1e9).z.clamp(0.0, 1.0), Vec4::ZERO, false),
        };
        (projection.project_point3(from + way * distance).z, normal.extend(0.0), is_box)
    };
    let hits = Raster::from_fn(size, hit);
    (hits.map(|hit| hit.0), hits.map(|hit| hit.1), hits.map(|hit| hit.2))
}

/// Godot issue 94777.
#[test]
fn depth_lines_stay_clean_on_slopes_with_any_projection() {
    let lines = |projection: Mat4, has_normals: bool| {
        let (depth, normals, is_box) = box_on_floor(projection);
        let (mut bench, depth, normals) = (Bench::new(&pattern(is_box.size())), depths(&depth), texture(&normals));
        let guides = Views {
            depth: Some((&depth, DepthScale::of_projection(projection))),
            normals: has_normals.then_some(&normals),
            ..Views::new(&depth, &depth)
        };
        let found = bench.run(
            Some(guides),
            Clock::at(0.0),
            &[Effect::Edges(Params { lines: Lines::Geometry, threshold: 0.0, ..Params::default() })],
        );
        (found.map(|pixel| pixel.x > 0.5), is_box)
    };
    let (standard, is_box) = lines(directx::perspective(0.7, 4.0 / 3.0, 0.1, 1000.0), false);
    let near_box =
        |is_box: &Raster<bool>, x: usize, y: usize| is_box.crop(x - 1, y - 1, Size::new(3, 3)).pixels().contains(&true);
    let count = |lines: &Raster<bool>| lines.pixels().iter().filter(|&&is_line| is_line).count();
    // The floor starts at row 40. By row 44 its distance still changes by a quarter from one row to the next.
    assert!(
        (44..119).all(|y| (1..159).all(|x| !standard[(x, y)] || near_box(&is_box, x, y))),
        "a line on the bare floor"
    );
    assert!(count(&standard.crop(0, 44, Size::new(160, 76))) > 100, "the box has no outline");
    let others = [
        directx::perspective(0.7, 4.0 / 3.0, 1000.0, 0.1),
        directx::perspective_infinite(0.7, 4.0 / 3.0, 0.1),
        directx::perspective_infinite_reverse(0.7, 4.0 / 3.0, 0.1),
    ];
    for projection in others {
        assert!(lines(projection, false).0.pixels()[44 * 160..] == standard.pixels()[44 * 160..]);
    }
    assert!(count(&lines(others[0], true).0) > count(&standard) + 30, "normals add the creases");
    let [(standard, is_box), (reversed, _)] = [(0.0, 1000.0), (1000.0, 0.0)]
        .map(|(near, far)| lines(directx::orthographic(-1.8, 1.8, -1.35, 1.35, near, far), false));
    assert!(standard == reversed && count(&standard) > 100);
    assert!(
        (1..119).all(|y| (1..159).all(|x| !standard[(x, y)] || near_box(&is_box, x, y))),
        "a line on the orthographic floor"
    );
}
