//! The pyramid in fragment shaders, with a pass for each level.

use emberkit_core::bloom::Params;
use emberkit_core::params::{Parameters, uniform};

use crate::resources::size_of_view;
use crate::screen::{Call, HDR, Input, Job, Recipe, Screen, Stage};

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

#[derive(Debug)]
pub struct Levels {
    screen: Screen<Step>,
    /// Each level on the way down and on the way up.
    levels: Vec<[Option<wgpu::TextureView>; 2]>,
}

impl Levels {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { screen: Screen::new(device, Stage::Fragment), levels: Vec::new() }
    }

    pub fn prepare(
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
