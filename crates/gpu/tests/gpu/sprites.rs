//! Flipbook sprites in a scene.

use std::f32::consts::{FRAC_PI_2, PI};

use emberkit_core::flipbook::{Flipbook, Grid, Pass, Role, Sheet, Timeline};
use emberkit_core::model::{Lamp, LampKind};
use emberkit_gpu::flipbook::{self, Batch, Sprite, Sprites, Surroundings};
use emberkit_gpu::lamps::PlacedLamp;

use crate::helpers::*;

const HALVES: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const POSITIVE: Vec3 = Vec3::new(0.1, 0.2, 0.3);
const NEGATIVE: Vec3 = Vec3::new(0.4, 0.5, 0.6);

/// Half opaque all over, and taking a different share of the light from each side.
fn six_way() -> Flipbook {
    let sheet = |texel: Vec4| Sheet::from(emberkit_core::Image::from(Picture::filled(Size::new(8, 4), texel)));
    let book = Flipbook::new(
        Grid::new(2, 1),
        Timeline::even(2, false),
        sheet(POSITIVE.extend(0.5)),
        sheet(Vec4::splat(0.5)),
        0.0,
    );
    Flipbook {
        passes: [("negative".into(), Pass { role: Role::SixWay, sheet: sheet(NEGATIVE.extend(0.0)) })].into(),
        ..book
    }
}

/// The pixel in the middle of `sprite`, with the camera at the origin. Stored depth is a tenth of the distance.
fn middle(sprite: Sprite, around: Surroundings) -> Vec4 {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let target = resources::texture(&GPU.device, &resources::plain(Size::new(8, 8), HALVES, usage));
    let sprites = Sprites::new(&GPU.device, &flipbook::Config { target_format: HALVES, depth: None, samples: 1 });
    let (sheets, mut batch) = (sprites.upload(&GPU.queue, &six_way(), None), Batch::default());
    sprites.prepare(&GPU.queue, &mut batch, &around, &[sprite]);
    let draw = |encoder: &mut wgpu::CommandEncoder| {
        sprites.draw_batch(
            &mut resources::begin(encoder, "test", Some(resources::cleared(&target)), None),
            &sheets,
            &batch,
            0..1,
        )
    };
    let halves: Raster<[half::f16; 4]> = GPU.finish_reading(GPU.start_reading(&target, draw).unwrap()).unwrap();
    halves[(4, 4)].map(f32::from).into()
}

fn dark(view: Mat4) -> Surroundings<'static> {
    Surroundings { ambient: Vec3::ZERO, ..Surroundings::new(view, Mat4::from_scale(Vec3::new(1.0, 1.0, -0.1))) }
}

#[test]
fn a_light_brings_out_its_own_side_at_any_camera_angle_and_rotation() {
    for (orbit, rotation, to_light, wanted) in [
        (0.0, 0.0, Vec3::X, POSITIVE.x),
        (0.0, 0.0, Vec3::NEG_X, NEGATIVE.x),
        (0.0, 0.0, Vec3::NEG_Z, POSITIVE.z),
        (0.0, FRAC_PI_2, Vec3::NEG_X, POSITIVE.y),
        (FRAC_PI_2, 0.0, Vec3::X, NEGATIVE.z),
    ] {
        let camera = Mat4::from_rotation_y(orbit);
        let lamp = Lamp { kind: LampKind::Sun, light: Vec3::splat(PI), range: None };
        let lamps = &[PlacedLamp { lamp, position: Vec3::ZERO, direction: -to_light }];
        let sprite = Sprite { rotation, ..Sprite::new(camera.transform_point3(-5.0 * Vec3::Z), 2.0, 0.5) };
        let found = middle(sprite, Surroundings { lamps, ..dark(camera.inverse()) });
        assert!(found.abs_diff_eq(Vec3::splat(wanted).extend(0.5), 0.002), "{orbit} {rotation} {to_light}: {found}");
    }
}

#[test]
fn it_fades_into_what_is_just_behind_it_and_fog_fills_only_what_it_hides() {
    let sprite = Sprite { softness: 0.5, ..Sprite::new(-5.0 * Vec3::Z, 2.0, 0.5) };
    for (wall, alpha) in [(5.0, 0.0), (5.5, 0.25), (6.0, 0.5)] {
        let depth = depths(&Raster::filled(Size::new(8, 8), 0.1 * wall));
        let found = middle(
            sprite,
            Surroundings { depth: Some(&depth), fog: Vec4::new(1.0, 0.0, 0.0, 9.0), ..dark(Mat4::IDENTITY) },
        );
        assert!(found.abs_diff_eq(Vec4::new(alpha, 0.0, 0.0, alpha), 0.002), "{wall}: {found}");
    }
}
