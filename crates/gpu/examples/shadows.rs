//! Adds dual-quaternion skinning and soft shadows to a wgpu renderer: `cargo run -p emberkit-gpu --example shadows`.

mod host;

use emberkit_core::shadows::{Light, Params, Plan, View};
use emberkit_core::{Mat4, Vec3, skinning};
use emberkit_gpu::resources::{self, Drawing, Shader};
use emberkit_gpu::shadows::{Config, Shadows};

const WGSL: &str = "
    @group(1) @binding(0) var<uniform> joints: array<SkinJoint, 2>;
    fn posed(in: Vertex) -> Fragment {
        let transform = skin_dual_quaternion(skin_add(skin_begin(joints[0], 1.0 - in.weight), joints[1], in.weight));
        let position = skin_position(transform, in.position);
        return Fragment(clip_of_world * vec4f(position, 1.0), position, skin_normal(transform, in.normal));
    }
    @vertex fn vertex(in: Vertex) -> Fragment { return posed(in); }
    @vertex fn caster(in: Vertex) -> @builtin(position) vec4f { return shadow_clip(posed(in).position); }
    @fragment fn fragment(in: Fragment) -> @location(0) vec4f {
        let sun = shadow_visibility(0, in.position) * saturate(dot(normalize(in.normal), TO_SUN));
        return vec4f(vec3f(0.1, 0.12, 0.16) + 0.7 * sun, 1.0);
    }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = host::Host::new();
    let device = &host.device;

    // Once: four cascades, at bind group 2.
    let params = Params { light_angle: 3.0, shadow_distance: Some(30.0), ..Params::default() };
    let mut shadows = Shadows::new(device, &Config::new(&params, 4, 2));
    let wgsl = [&shadows.wgsl(), skinning::WGSL, host::WGSL, WGSL].concat();
    let joint_layout = resources::layout(device, wgpu::ShaderStages::VERTEX, &[resources::UNIFORM]);
    let shader = |last| Shader::new(device, "host", &wgsl, &[&host.layout, &joint_layout, last]);
    let lit = host.pipeline(&shader(&shadows.layout));
    let drawing = Drawing {
        vertex: Some("caster"),
        buffers: host::VERTEX,
        depth: Some(Shadows::depth_state()),
        ..Default::default()
    };
    let casting = shader(&shadows.caster_layout).render(drawing);

    // Every frame:
    let joints = skinning::prepare_joints(&[Mat4::IDENTITY, Mat4::from_rotation_z(1.2) * Mat4::from_rotation_x(2.0)]);
    let joints = resources::buffer(device, wgpu::BufferUsages::UNIFORM, &joints);
    let joints = resources::bind(device, &joint_layout, [joints.as_entire_binding()]);
    let sun = Light::Sun { direction: Vec3::new(0.5, -0.8, -0.4) };
    let plan = Plan::new(&params, &View::new(host.camera, host.projection), &[sun]);
    let mut encoder = device.create_command_encoder(&Default::default());
    let maps = shadows.encode(&mut encoder, &plan, None, |pass, _| {
        pass.set_bind_group(1, &joints, &[]);
        host.draw(pass, &casting);
    });
    let mut pass = host.begin(&mut encoder, &host.window);
    pass.set_bind_group(1, &joints, &[]);
    pass.set_bind_group(2, &maps, &[]);
    host.draw(&mut pass, &lit);
    drop(pass);

    host.present(encoder, "shadows.png")
}
