//! Runs a WGSL function for every pixel of a target, from a fragment or a compute shader.

use std::collections::HashMap;
use std::fmt::Write;

use emberkit_core::Size;

use crate::resources::{self, Drawing, Shader};

/// The format of pictures between passes.
pub const HDR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

const WORKGROUP: [u32; 2] = [16, 8];

/// The kind of shader that a screen pass runs in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Its target is a render attachment of any colour format, such as a window's.
    #[default]
    Fragment,
    /// Its target is a storage texture such as `Rgba8Unorm` or `Rgba16Float`. sRGB formats and a window's `Bgra8` are not.
    Compute,
}

impl Stage {
    /// What a target must be made for.
    pub fn usage(self) -> wgpu::TextureUsages {
        match self {
            Self::Fragment => wgpu::TextureUsages::RENDER_ATTACHMENT,
            Self::Compute => wgpu::TextureUsages::STORAGE_BINDING,
        }
    }
}

/// A texture that a job reads, under a name.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'static str,
    pub view: &'a wgpu::TextureView,
    /// Whether it is read through `bilinear`, the sampler that every job has.
    pub is_filtered: bool,
}

pub struct Job<'a> {
    pub label: &'static str,
    /// The names of the kernels that `wgsl` calls, besides `color`.
    pub kernels: &'a [&'static str],
    /// Declares `struct Uniforms` and `fn shade(pixel: vec2f) -> vec4f`, which may read `uniforms`.
    pub wgsl: String,
    pub uniforms: &'a [u8],
    pub inputs: &'a [Input<'a>],
    pub target: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
}

#[derive(Debug)]
enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// Keeps the pipeline of every job that it has run.
#[derive(Debug)]
pub struct Screen {
    device: wgpu::Device,
    stage: Stage,
    /// Mesa's software driver compiles a large shader again for each new value of its uniforms, and keeps every copy.
    uses_storage: bool,
    sampler: wgpu::Sampler,
    pipelines: HashMap<(String, wgpu::TextureFormat), (wgpu::BindGroupLayout, Pipeline)>,
}

impl Screen {
    pub fn new(device: &wgpu::Device, stage: Stage) -> Self {
        let sampler = wgpu::SamplerDescriptor {
            mipmap_filter: wgpu::MipmapFilterMode::Nearest,
            ..resources::smooth(wgpu::AddressMode::ClampToEdge)
        };
        let uses_storage = device.adapter_info().device_type == wgpu::DeviceType::Cpu
            && device.limits().max_storage_buffers_per_shader_stage > 0;
        Self {
            device: device.clone(),
            stage,
            uses_storage,
            sampler: device.create_sampler(&sampler),
            pipelines: HashMap::new(),
        }
    }

    /// The picture in `slot`, which is made anew if it is missing or has another size.
    pub fn scratch(&self, slot: &mut Option<wgpu::TextureView>, size: Size) -> wgpu::TextureView {
        slot.take_if(|view| resources::size_of_view(view) != size);
        slot.get_or_insert_with(|| resources::texture(&self.device, &resources::plain(size, HDR, self.stage.usage())))
            .clone()
    }

    pub fn run(&mut self, encoder: &mut wgpu::CommandEncoder, mut job: Job) {
        for (binding, input) in (2..).zip(job.inputs) {
            let kind = if is_multisampled(input) { "texture_multisampled_2d" } else { "texture_2d" };
            let _ = writeln!(job.wgsl, "@group(0) @binding({binding}) var {}: {kind}<f32>;", input.name);
        }
        let (device, stage) = (&self.device, self.stage);
        let (layout, pipeline) = self
            .pipelines
            .entry((job.wgsl.clone(), job.format))
            .or_insert_with(|| compile(device, stage, self.uses_storage, &job));
        let usage = if self.uses_storage { wgpu::BufferUsages::STORAGE } else { wgpu::BufferUsages::UNIFORM };
        let uniforms = resources::buffer(device, usage, job.uniforms);
        let views = job.inputs.iter().map(|input| input.view).chain((stage == Stage::Compute).then_some(job.target));
        let first = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
        let group =
            resources::bind(device, layout, first.into_iter().chain(views.map(wgpu::BindingResource::TextureView)));
        match pipeline {
            Pipeline::Render(pipeline) => {
                let mut pass = resources::begin(encoder, job.label, Some(resources::cleared(job.target)), None);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &[]);
                pass.draw(0..3, 0..1);
            }
            Pipeline::Compute(pipeline) => {
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: Some(job.label),
                    timestamp_writes: None,
                });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &[]);
                let target = job.target.texture();
                pass.dispatch_workgroups(
                    target.width().div_ceil(WORKGROUP[0]),
                    target.height().div_ceil(WORKGROUP[1]),
                    1,
                );
            }
        }
    }
}

fn is_multisampled(input: &Input) -> bool {
    input.view.texture().sample_count() > 1
}

/// What WGSL calls a storage format.
pub fn storage_name(format: wgpu::TextureFormat) -> String {
    format!("{format:?}").to_lowercase()
}

fn compile(device: &wgpu::Device, stage: Stage, uses_storage: bool, job: &Job) -> (wgpu::BindGroupLayout, Pipeline) {
    let used = emberkit_core::kernels()
        .into_iter()
        .filter(|kernel| kernel.name == "color" || job.kernels.contains(&kernel.name));
    let mut wgsl: String = used.map(|kernel| kernel.wgsl).chain([job.wgsl.clone()]).collect();
    let storage = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: true },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let (space, buffer) = if uses_storage { ("storage", storage) } else { ("uniform", resources::UNIFORM) };
    wgsl += &format!(
        "@group(0) @binding(0) var<{space}> uniforms: Uniforms;\n@group(0) @binding(1) var bilinear: sampler;\n"
    );
    let mut types = vec![buffer, resources::SAMPLER];
    types.extend(job.inputs.iter().map(|input| resources::texture_2d(input.is_filtered, is_multisampled(input))));
    match stage {
        Stage::Fragment => {
            wgsl += "@vertex fn cover(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
                return vec4f(f32(at & 1u) * 4.0 - 1.0, f32(at & 2u) * 2.0 - 1.0, 0.0, 1.0);
            }
            @fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f { return shade(pixel.xy); }";
            let layout = resources::layout(device, wgpu::ShaderStages::FRAGMENT, &types);
            let drawing = Drawing { fragment: Some("main"), target: Some(job.format.into()), ..Default::default() };
            let pipeline = Shader::new(device, job.label, &wgsl, &[&layout]).render(drawing);
            (layout, Pipeline::Render(pipeline))
        }
        Stage::Compute => {
            let (binding, name, [across, down]) = (types.len(), storage_name(job.format), WORKGROUP);
            wgsl += &format!(
                "@group(0) @binding({binding}) var result: texture_storage_2d<{name}, write>;
                @compute @workgroup_size({across}, {down}) fn main(@builtin(global_invocation_id) id: vec3u) {{
                    if all(id.xy < textureDimensions(result)) {{ textureStore(result, id.xy, shade(vec2f(id.xy) + 0.5)); }}
                }}"
            );
            let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
            types.push(wgpu::BindingType::StorageTexture { access, format: job.format, view_dimension });
            let layout = resources::layout(device, wgpu::ShaderStages::COMPUTE, &types);
            let pipeline = Shader::new(device, job.label, &wgsl, &[&layout]).compute("main");
            (layout, Pipeline::Compute(pipeline))
        }
    }
}
