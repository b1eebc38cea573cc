//! The scene of stage.js, with the effect as it was exported.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;
use serde_json::Value;

use crate::emberkit::{self, FlipbookMaterial, Playing};

/// Draws each shot of stage.json.
pub fn draw(app: &mut App) {
    let stage: Value = serde_json::from_slice(&std::fs::read("stage.json").unwrap()).unwrap();
    let number = |value: &Value| value.as_f64().unwrap() as f32;
    let triple = |value: &Value| [0, 1, 2].map(|at| number(&value[at]));
    let size = [0, 1].map(|at| number(&stage["size"][at]) as u32);

    for shot in stage["shots"].as_array().unwrap() {
        let world = app.world_mut();
        let paint = StandardMaterial { base_color: Color::BLACK, unlit: true, ..default() };
        let floor = (Mesh3d(world.add_asset(Plane3d::default().mesh().size(6.0, 6.0))), MeshMaterial3d::<StandardMaterial>(world.add_asset(paint)));
        let sun = DirectionalLight { illuminance: PI * number(&shot["sun"]), ..default() };
        let lamp = PointLight { color: Color::srgb_from_array(triple(&shot["color"])), intensity: 20.0 * PI * PI, ..default() };
        let scenery = [
            world.spawn(floor).id(),
            world.spawn((sun, Transform::from_rotation(Quat::from_rotation_x(-0.5 * PI)))).id(),
            world.spawn((lamp, Transform::from_translation(triple(&shot["lamp"]).into()))).id(),
        ];

        let (mesh, material, playing) = emberkit::ball::effect(world.resource());
        let place = Transform::from_translation(triple(&shot["place"]).into())
            .with_rotation(Quat::from_rotation_z(number(&shot["rotation"])))
            .with_scale(Vec3::splat(number(&shot["height"])));
        let handle = material.0.clone();
        let effect = world.spawn((mesh, material, Playing { speed: 0.0, age: Some(number(&shot["age"])), ..playing }, place)).id();
        app.update();
        let upright = f32::from(shot["upright"].as_bool().unwrap());
        app.world_mut().resource_mut::<Assets<FlipbookMaterial>>().get_mut(&handle).unwrap().upright = upright;

        let [red, green, blue] = triple(&stage["ambient"]);
        let camera = (
            Projection::from(PerspectiveProjection { fov: 35_f32.to_radians(), ..default() }),
            Transform::from_translation(triple(&shot["camera"]).into()).looking_at(triple(&shot["target"]).into(), Vec3::Y),
            // An exposure of 1.
            Exposure { ev100: -1.2_f32.log2() },
            AmbientLight { color: Color::linear_rgb(red, green, blue), brightness: 1.0, ..default() },
            DistanceFog { color: Color::srgb_u8(0x80, 0x88, 0x90), falloff: FogFalloff::Exponential { density: number(&shot["fog"]) }, ..default() },
            DepthPrepass,
        );
        crate::photograph(app, shot["name"].as_str().unwrap(), size, camera);
        for entity in scenery.into_iter().chain([effect]) {
            app.world_mut().despawn(entity);
        }
    }
}
