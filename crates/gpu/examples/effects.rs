//! Adds haze, lines from depth, and bloom to a wgpu renderer: `cargo run -p emberkit-gpu --example effects`.

mod host;

use emberkit_core::effects::{Clock, Effect};
use emberkit_core::params::Rgb;
use emberkit_core::{DepthScale, bloom, edges, haze};
use emberkit_gpu::effects::{Config, Effects, Views};
use emberkit_gpu::resources::{self, Shader};

const WGSL: &str = "
    @vertex fn vertex(in: Vertex) -> Fragment { return Fragment(clip_of_world * vec4f(in.position, 1.0), in.position, in.normal); }
    @fragment fn fragment(in: Fragment) -> @location(0) vec4f { return vec4f(vec3f(0.1 + 0.3 * saturate(dot(in.normal, TO_SUN))), 1.0); }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = host::Host::new();
    let device = &host.device;
    let pipeline = host.pipeline(&Shader::new(device, "host", &[host::WGSL, WGSL].concat(), &[&host.layout]));

    // Once: the scene now goes to a texture of its own, and the effects go to the window.
    let scene =
        resources::texture(device, &resources::plain(host::SIZE, host::COLOR, wgpu::TextureUsages::RENDER_ATTACHMENT));
    let mut effects = Effects::new(device, &Config::new(host::COLOR));

    let mut encoder = device.create_command_encoder(&Default::default());
    host.draw(&mut host.begin(&mut encoder, &scene), &pipeline);

    // Every frame, with any values:
    let lines = edges::Params {
        lines: edges::Lines::Geometry,
        threshold: 0.0,
        blend: 0.8,
        edge_color: Rgb::new(1.0, 0.7, 0.2),
        ..Default::default()
    };
    let chain = [
        Effect::Edges(lines),
        Effect::Haze(haze::Params::default()),
        Effect::Bloom(bloom::Params { threshold: 0.2, intensity: 5.0, ..Default::default() }),
    ];
    let depth = Some((&host.depth, DepthScale::of_projection(host.projection)));
    effects.encode(
        &mut encoder,
        &Views { depth, is_opaque: true, ..Views::new(&scene, &host.window) },
        Clock::at(1.5),
        &chain,
    );

    host.present(encoder, "effects.png")
}
