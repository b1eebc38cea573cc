//! Skins a limb in a compute pass, and draws flipbook smoke around it: `cargo run -p emberkit-gpu --example sprites`.

mod host;

use emberkit_bake::flipbook::{Sources, bake};
use emberkit_core::flipbook::Params;
use emberkit_core::samples::{Shape, Smoke};
use emberkit_core::skinning::Method;
use emberkit_core::{Mat4, Unwatched, Vec3};
use emberkit_gpu::flipbook::{self, Batch, Sprite, Sprites, Surroundings};
use emberkit_gpu::resources::{self, Drawing, Shader};
use emberkit_gpu::skinning::{self, Skinning};
use wgpu::{BufferUsages, CompareFunction};

const WGSL: &str = "
    @vertex fn vertex(@location(0) position: vec4f, @location(1) normal: vec4f) -> Fragment {
        return Fragment(clip_of_world * position, position.xyz, normal.xyz);
    }
    @fragment fn fragment(in: Fragment) -> @location(0) vec4f {
        return vec4f(vec3f(0.8, 0.3, 0.1) * (0.2 + saturate(dot(normalize(in.normal), TO_SUN))), 1.0);
    }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = host::Host::new();
    let device = &host.device;
    // From files, these would be `Gltf::open(path)?.model()?` and `Opened::open(path)?.book`.
    let model = Shape::Limb.build().0;
    let frames = Smoke::new(128, 17).color;
    let book = bake(&Sources::new(&frames), &Params { frames: Some(9), ..Params::default() }, &Unwatched)?.flipbook;

    // Once:
    let primitive = &model.meshes[0][0];
    let mesh = skinning::Mesh::new(device, primitive)?;
    let indices = resources::buffer(device, BufferUsages::INDEX, &primitive.triangles);
    let skinning = Skinning::new(device, &skinning::Config { method: Method::DualQuaternion });
    let solid = Shader::new(device, "host", &[host::WGSL, WGSL].concat(), &[&host.layout]).render(Drawing {
        fragment: Some("fragment"),
        buffers: &[Some(skinning::Vertex::LAYOUT)],
        target: Some(host::COLOR.into()),
        depth: Some(resources::depth_test(host::DEPTH, CompareFunction::Less, true)),
        ..Default::default()
    });
    let depth = Some(resources::depth_test(host::DEPTH, CompareFunction::Less, false));
    let sprites = Sprites::new(device, &flipbook::Config { target_format: host::COLOR, depth, samples: 1 });
    let (sheets, mut batch) = (sprites.upload(&host.queue, &book, None), Batch::default());

    // Every frame:
    let mut pose = model.pose(model.animations.first(), 3.0);
    // Joints alone place a skinned mesh.
    pose.world.iter_mut().for_each(|node| *node = Mat4::from_scale(Vec3::splat(8.0)) * *node);
    let joints = resources::buffer(device, BufferUsages::STORAGE, &model.joints(0, &pose));
    let puff = |place: Vec3, seconds: f64| Sprite::new(place, 7.0, book.position(seconds) as f32);
    let puffs = [puff(Vec3::new(2.0, 1.0, -3.0), 0.3), puff(Vec3::new(-4.0, 0.0, 2.0), 0.2)];
    // Its other members take the scene's lamps, fog and depth.
    sprites.prepare(&host.queue, &mut batch, &Surroundings::new(host.camera.inverse(), host.projection), &puffs);
    let mut encoder = device.create_command_encoder(&Default::default());
    skinning.encode(&mut encoder, &joints, &[&mesh]);
    let mut pass = host.begin(&mut encoder, &host.window);
    pass.set_pipeline(&solid);
    pass.set_bind_group(0, &host.group, &[]);
    pass.set_vertex_buffer(0, mesh.posed.slice(..));
    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
    pass.draw_indexed(0..3 * primitive.triangles.len() as u32, 0, 0..1);
    sprites.draw_batch(&mut pass, &sheets, &batch, 0..puffs.len());
    drop(pass);

    host.present(encoder, "sprites.png")
}
