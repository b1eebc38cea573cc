//! Draws the pictures that compare.js judges, with no window.

mod emberkit;
mod stage;

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::prepass::{DepthPrepass, NormalPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, save_to_disk};

use self::emberkit::{DualQuaternion, DualQuaternionMaterial, FlipbookMaterial, SkinningMaterial};

fn main() {
    let (mut app, render) = (App::new(), RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let gltf = bevy::gltf::GltfPlugin::default().add_custom_vertex_attribute("COR", emberkit::CENTERS);
    app.add_plugins((DefaultPlugins.set(render).set(gltf).disable::<PipelinedRenderingPlugin>(), emberkit::plugin));
    app.insert_resource(ClearColor(Color::BLACK));
    app.finish();
    app.cleanup();

    for (name, age) in [("flipbook", 0.3), ("flipbook_ended", 1.4)] {
        let world = app.world_mut();
        let material = FlipbookMaterial { age, ..emberkit::flipbook(world.resource()) };
        let material = MeshMaterial3d::<FlipbookMaterial>(world.add_asset(material));
        let quad = (Mesh3d(world.add_asset(emberkit::flipbook_quad())), material);
        let quad = world.spawn(quad).id();
        save(&mut app, name, (96, 1.0), ());
        app.world_mut().despawn(quad);
    }

    let world = app.world_mut();
    let material = FlipbookMaterial { age: 0.55, ..emberkit::budgeted::flipbook(world.resource()) };
    let material = MeshMaterial3d::<FlipbookMaterial>(world.add_asset(material));
    let quad = (Mesh3d(world.add_asset(emberkit::budgeted::flipbook_quad())), material);
    let quad = world.spawn(quad).id();
    save(&mut app, "flipbook_budgeted", (96, 1.0), ());
    app.world_mut().despawn(quad);

    stage::draw(&mut app);

    // In front of a wall that shows its shadow.
    let world = app.world_mut();
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 2000.0, ..default() };
    world.spawn((sun, Transform::from_rotation(Quat::from_euler(EulerRot::YXZ, -0.6, -0.15, 0.0))));
    let wall = Mesh3d(world.add_asset(Rectangle::new(9.0, 9.0)));
    let plain = MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial::default()));
    world.spawn((wall, plain, Transform::from_xyz(0.0, 0.0, -1.5)));
    save(&mut app, "wall", (256, 3.3), ());
    let world = app.world_mut();
    let material = MeshMaterial3d::<FlipbookMaterial>(world.add_asset(emberkit::flipbook(world.resource())));
    let out_of_sight =
        (Mesh3d(world.add_asset(emberkit::flipbook_quad())), material, Transform::from_xyz(-2.2, 0.0, 1.0));
    let quad = world.spawn(out_of_sight).id();
    save(&mut app, "flipbook_shadow", (256, 3.3), ());
    app.world_mut().despawn(quad);
    app.add_systems(Update, take_over_skinning);
    for name in ["linear.glb", "dual-quaternion.glb", "centers.glb", "rig.gltf", "baked.glb"] {
        let scene = app.world().load_asset(GltfAssetLabel::Scene(0).from_asset(name));
        let model = app.world_mut().spawn(WorldAssetRoot(scene)).id();
        save(&mut app, name, (256, 3.3), ());
        save(&mut app, &format!("{name}_prepass"), (256, 3.3), (DepthPrepass, NormalPrepass));
        app.world_mut().despawn(model);
    }
}

fn take_over_skinning(
    mut commands: Commands,
    meshes: Query<(Entity, &Mesh3d, &MeshMaterial3d<StandardMaterial>), With<SkinnedMesh>>,
    standard: Res<Assets<StandardMaterial>>,
    assets: Res<AssetServer>,
) {
    for (entity, mesh, material) in &meshes {
        let base = standard.get(material).cloned().unwrap_or_default();
        let mut entity = commands.entity(entity);
        match mesh.0.path().is_some_and(|path| path.path().ends_with("baked.glb")) {
            true => entity.insert(MeshMaterial3d(assets.add(SkinningMaterial { base, extension: default() }))),
            false => entity.insert(MeshMaterial3d(assets.add(DualQuaternionMaterial { base, extension: DualQuaternion {} }))),
        }
        .remove::<MeshMaterial3d<StandardMaterial>>();
    }
}

fn save(app: &mut App, name: &str, (side, viewport_height): (u32, f32), extras: impl Bundle) {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height };
    let lens = Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() });
    photograph(app, name, [side; 2], (lens, Transform::from_xyz(0.0, 0.0, 5.0), extras));
}

fn photograph(app: &mut App, name: &str, [width, height]: [u32; 2], camera: impl Bundle) {
    let target = app.world_mut().add_asset(Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None));
    let look = (Tonemapping::None, DebandDither::Disabled, Msaa::Off, RenderTarget::from(target.clone()));
    let camera = app.world_mut().spawn((Camera3d::default(), look, camera)).id();
    // Assets and shaders load over several frames, and so does the screenshot.
    for frame in 0..30 {
        if frame == 22 {
            app.world_mut().spawn(Screenshot::image(target.clone())).observe(save_to_disk(format!("drawn_{name}.png")));
        }
        app.update();
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    app.world_mut().despawn(camera);
}
