//! The bloom pyramid alone. [`Effects`](crate::effects::Effects) builds one and adds its glow to the picture.

use emberkit_core::bloom::Params;
use emberkit_core::params::{Parameters, uniform};

use crate::resources::size_of_view;
use crate::screen::{self, Call, HDR, Input, Job, Recipe, Screen, Stage};

const LOAD: &str = "textureLoad(source, clamp(vec2i(place), vec2i(0), vec2i(textureDimensions(source)) - 1), 0)";
const SAMPLE: &str = "textureSampleLevel(source, bilinear, place * uniforms.texel, 0.0)";

/// What makes a level.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Extract,
    Halve,
    Double,
}

impl Recipe for Step {
    const LABEL: &str = "bloom";

    fn uses(&self, kernel: &str) -> bool {
        kernel == "bloom"
    }

    fn wgsl(&self) -> String {
        let (params, read, result) = match self {
            Self::Extract => ("params: BloomParams", LOAD, "bloom_extract(uniforms.params, pixel)"),
            Self::Halve => ("", SAMPLE, "bloom_halve(pixel)"),
            Self::Double => (
                "",
                SAMPLE,
                "bloom_double(pixel) * uniforms.weights.x + textureLoad(finer, vec2u(pixel), 0).rgb * uniforms.weights.y",
            ),
        };
        format!(
            "struct Uniforms {{ weights: vec2f, texel: vec2f, {params} }}
            fn bloom_source(place: vec2f) -> vec3f {{ return {read}.rgb; }}
            fn shade(pixel: vec2f) -> vec4f {{ return vec4f({result}, 0.0); }}\n"
        )
    }
}

/// The pass.
#[derive(Debug)]
pub struct Pyramid {
    screen: Screen<Step>,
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
        let mut calls = Vec::new();
        let glow = self.prepare(encoder, source, params, &mut calls);
        screen::record(encoder, Step::LABEL, &calls);
        glow
    }

    /// Like [`Self::encode`], but adds its `calls` to others.
    pub(crate) fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::TextureView,
        params: &Params,
        calls: &mut Vec<Call>,
    ) -> wgpu::TextureView {
        let weights = params.level_weights(size_of_view(source));
        self.levels.resize(self.levels.len().max(weights.len()), [None, None]);
        let mut run = |level: usize, recipe: Step, views: &[&wgpu::TextureView], weights: [f32; 2]| {
            let size = (0..=level).fold(size_of_view(source), |size, _| size.halved());
            let way = usize::from(recipe == Step::Double);
            let target = self.screen.scratch(&mut self.levels[level][way], size);
            let mut uniforms =
                bytemuck::bytes_of(&[weights, size_of_view(views[0]).as_vec2().recip().to_array()]).to_vec();
            if recipe == Step::Extract {
                uniform::write(&params.members(), &mut uniforms);
            }
            let input = |(name, &view)| Input { name, view, is_filtered: recipe != Step::Extract };
            let inputs = &Vec::from_iter(["source", "finer"].into_iter().zip(views).map(input));
            let job = Job { recipe, uniforms: &uniforms, inputs, target: &target, format: HDR };
            calls.push(self.screen.prepare(encoder, 2 * level + way, job));
            target
        };
        let mut down = vec![run(0, Step::Extract, &[source], [0.0; 2])];
        for level in 1..weights.len() {
            down.push(run(level, Step::Halve, &[&down[level - 1]], [0.0; 2]));
        }
        let last = weights.len() - 1;
        (0..last).rev().fold(down[last].clone(), |coarser, level| {
            let carried = if level + 1 == last { weights[last] } else { 1.0 };
            run(level, Step::Double, &[&coarser, &down[level]], [carried, weights[level]])
        })
    }
}
