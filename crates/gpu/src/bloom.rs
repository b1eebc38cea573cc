//! The bloom pyramid alone. [`Effects`](crate::effects::Effects) builds one and adds its glow to the picture.

use emberkit_core::bloom::Params;
use emberkit_core::params::{Parameters, uniform};

use crate::resources::size_of_view;
use crate::screen::{HDR, Input, Job, Screen, Stage};

const HEAD: &str = "struct Uniforms { params: BloomParams, weights: vec2f, texel: vec2f }\n";

const LOAD: &str = "fn bloom_source(place: vec2f) -> vec3f {
    return textureLoad(source, clamp(vec2i(place), vec2i(0), vec2i(textureDimensions(source)) - 1), 0).rgb;
}\n";

const SAMPLE: &str = "fn bloom_source(place: vec2f) -> vec3f {
    return textureSampleLevel(source, bilinear, place * uniforms.texel, 0.0).rgb;
}\n";

/// The pass.
#[derive(Debug)]
pub struct Pyramid {
    screen: Screen,
    /// Each level on the way down and on the way up.
    levels: Vec<[Option<wgpu::TextureView>; 2]>,
}

impl Pyramid {
    /// Its textures are made, and its shaders compiled, on first use.
    pub fn new(device: &wgpu::Device, stage: Stage) -> Self {
        Self { screen: Screen::new(device, stage), levels: Vec::new() }
    }

    /// Records blurring what is bright in `source`. Returns the glow before intensity and tint, at half the size
    /// rounded up, in a texture that the next call reuses.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::TextureView,
        params: &Params,
    ) -> wgpu::TextureView {
        let weights = params.level_weights(size_of_view(source));
        self.levels.resize(self.levels.len().max(weights.len()), [None, None]);
        let mut run = |level: usize, way: usize, wgsl: [&str; 2], views: &[&wgpu::TextureView], weights: [f32; 2]| {
            let size = (0..=level).fold(size_of_view(source), |size, _| size.halved());
            let target = self.screen.scratch(&mut self.levels[level][way], size);
            let mut uniforms = Vec::new();
            uniform::write(&params.members(), &mut uniforms);
            uniforms.extend(bytemuck::bytes_of(&[weights, size_of_view(views[0]).as_vec2().recip().to_array()]));
            let inputs = ["source", "finer"].into_iter().zip(views).map(|(name, view)| Input {
                name,
                view,
                is_filtered: wgsl[0] == SAMPLE,
            });
            let wgsl =
                format!("{HEAD}{}fn shade(pixel: vec2f) -> vec4f {{ return vec4f({}, 0.0); }}\n", wgsl[0], wgsl[1]);
            let inputs = &inputs.collect::<Vec<_>>();
            self.screen.run(
                encoder,
                Job {
                    label: "bloom",
                    kernels: &["bloom"],
                    wgsl,
                    uniforms: &uniforms,
                    inputs,
                    target: &target,
                    format: HDR,
                },
            );
            target
        };
        let mut down = vec![run(0, 0, [LOAD, "bloom_extract(uniforms.params, pixel)"], &[source], [0.0; 2])];
        for level in 1..weights.len() {
            down.push(run(level, 0, [SAMPLE, "bloom_halve(pixel)"], &[&down[level - 1]], [0.0; 2]));
        }
        let sum =
            "bloom_double(pixel) * uniforms.weights.x + textureLoad(finer, vec2u(pixel), 0).rgb * uniforms.weights.y";
        let last = weights.len() - 1;
        (0..last).rev().fold(down[last].clone(), |coarser, level| {
            let carried = if level + 1 == last { weights[last] } else { 1.0 };
            run(level, 1, [SAMPLE, sum], &[&coarser, &down[level]], [carried, weights[level]])
        })
    }
}
