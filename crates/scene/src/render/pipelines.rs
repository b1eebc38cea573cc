//! The renderer's pipelines, and the shadows that they are built for.

use std::sync::OnceLock;

use emberkit_gpu::resources::{self, Drawing, Shader};
use emberkit_gpu::shadows::{self, Shadows};
use wgpu::CompareFunction as Compare;

use super::meshes::BUFFERS;
use super::{COLOR, DEPTH};

/// What a pipeline draws.
#[derive(Clone, Copy)]
pub enum Task {
    Sky,
    Solid,
    Blended,
    Normals,
    SolidCaster,
    MaskedCaster,
}

/// Each is compiled when it is first needed.
pub struct Pipelines {
    pub config: shadows::Config,
    samples: u32,
    lit: Shader,
    casting: Shader,
    made: [OnceLock<wgpu::RenderPipeline>; 6],
}

impl Pipelines {
    /// `layouts` are the frame's and a material's.
    pub fn new(
        device: &wgpu::Device,
        config: shadows::Config,
        shadows: &Shadows,
        layouts: &[wgpu::BindGroupLayout; 2],
        constants: &str,
        samples: u32,
    ) -> Self {
        let wgsl = shadows.wgsl()
            + constants
            + &emberkit_core::color::kernel().wgsl
            + emberkit_gpu::lamps::WGSL
            + include_str!("shading.wgsl")
            + include_str!("scene.wgsl");
        let [lit, casting] = [&shadows.layout, &shadows.caster_layout]
            .map(|last| Shader::new(device, "scene", &wgsl, &[&layouts[0], &layouts[1], last]));
        Self { config, samples, lit, casting, made: Default::default() }
    }

    pub fn get(&self, task: Task) -> &wgpu::RenderPipeline {
        self.made[task as usize].get_or_init(|| {
            let caster = Drawing {
                vertex: Some("cast_vertex"),
                buffers: &BUFFERS,
                depth: Some(Shadows::depth_state()),
                ..Default::default()
            };
            let lit = |fragment, compare, writes| Drawing {
                vertex: Some("mesh_vertex"),
                fragment: Some(fragment),
                buffers: &BUFFERS,
                target: Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                    ..COLOR.into()
                }),
                depth: Some(resources::depth_test(DEPTH, compare, writes)),
                multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
                ..Default::default()
            };
            match task {
                Task::Sky => self.lit.render(Drawing {
                    vertex: Some("sky_vertex"),
                    buffers: &[],
                    ..lit("sky_fragment", Compare::Always, false)
                }),
                Task::Solid => self.lit.render(lit("mesh_fragment", Compare::Greater, true)),
                Task::Blended => self.lit.render(lit("mesh_fragment", Compare::Greater, false)),
                Task::Normals => self.lit.render(Drawing {
                    multisample: Default::default(),
                    ..lit("normal_fragment", Compare::Greater, true)
                }),
                Task::SolidCaster => self.casting.render(caster),
                Task::MaskedCaster => self.casting.render(Drawing { fragment: Some("cast_fragment"), ..caster }),
            }
        })
    }
}
