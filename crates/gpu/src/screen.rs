//! Runs a WGSL function for every pixel of a target, from a fragment or a compute shader.

use std::fmt::Write;

use emberkit_core::Size;

use crate::resources::{self, Drawing, Shader};
use crate::reuse::{Recent, Upload};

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

/// All that a shader's text depends on, so that the text is written only once.
pub trait Recipe: PartialEq {
    const LABEL: &str;

    /// Whether the text calls the kernel of that name. Every text has `color`.
    fn uses(&self, kernel: &str) -> bool;

    /// Declares `struct Uniforms` and `fn shade(pixel: vec2f) -> vec4f`, which may read `uniforms`.
    fn wgsl(&self) -> String;
}

pub struct Job<'a, R> {
    pub recipe: R,
    pub uniforms: &'a [u8],
    pub inputs: &'a [Input<'a>],
    pub target: &'a wgpu::TextureView,
    pub format: wgpu::TextureFormat,
}

/// All that a pipeline depends on.
#[derive(Debug, PartialEq)]
struct Variant<R> {
    recipe: R,
    inputs: Vec<(&'static str, wgpu::BindingType)>,
    format: wgpu::TextureFormat,
}

#[derive(Clone, Debug)]
enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// A job that is ready to [`record`].
pub enum Call {
    Draw { pipeline: wgpu::RenderPipeline, group: wgpu::BindGroup, target: wgpu::TextureView },
    Dispatch { pipeline: wgpu::ComputePipeline, group: wgpu::BindGroup, workgroups: [u32; 2] },
}

/// What one job keeps from frame to frame.
#[derive(Debug)]
struct Slot {
    uniforms: Upload,
    /// By the number of the variant, and what is bound.
    groups: Recent<(usize, wgpu::Buffer, Vec<wgpu::TextureView>), wgpu::BindGroup>,
}

/// Keeps the pipeline of every job that it has prepared.
#[derive(Debug)]
pub struct Screen<R> {
    device: wgpu::Device,
    stage: Stage,
    /// Mesa's software driver compiles a large shader again for each new value of its uniforms, and keeps every copy.
    uses_storage: bool,
    sampler: wgpu::Sampler,
    pipelines: Vec<(Variant<R>, (wgpu::BindGroupLayout, Pipeline))>,
    slots: Vec<Slot>,
}

impl<R: Recipe> Screen<R> {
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
            pipelines: Vec::new(),
            slots: Vec::new(),
        }
    }

    /// A [`scratch`] for its stage.
    pub fn scratch(&self, slot: &mut Option<wgpu::TextureView>, size: Size) -> wgpu::TextureView {
        scratch(&self.device, self.stage, slot, size)
    }

    /// Records writing the uniforms of `job`. Jobs that are prepared before any is recorded each need a `slot` of their own.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, slot: usize, job: Job<R>) -> Call {
        let Self { ref device, stage, uses_storage, .. } = *self;
        let kind = |input: &Input| resources::texture_2d(input.is_filtered, input.view.texture().sample_count() > 1);
        let inputs = job.inputs.iter().map(|input| (input.name, kind(input))).collect();
        let variant = Variant { recipe: job.recipe, inputs, format: job.format };
        let number = self.pipelines.iter().position(|(own, _)| *own == variant).unwrap_or_else(|| {
            let compiled = compile(device, stage, uses_storage, &variant);
            self.pipelines.push((variant, compiled));
            self.pipelines.len() - 1
        });
        let (layout, pipeline) = &self.pipelines[number].1;
        let usage = if uses_storage { wgpu::BufferUsages::STORAGE } else { wgpu::BufferUsages::UNIFORM };
        let empty = || Slot { uniforms: Upload::new(device, usage), groups: Recent::default() };
        self.slots.resize_with(self.slots.len().max(slot + 1), empty);
        let Slot { uniforms, groups } = &mut self.slots[slot];
        let views = job.inputs.iter().map(|input| input.view).chain((stage == Stage::Compute).then_some(job.target));
        let bound = (number, uniforms.write(encoder, job.uniforms).clone(), views.cloned().collect());
        let group = groups.get(bound, |(_, uniforms, views)| {
            let first = [uniforms.as_entire_binding(), wgpu::BindingResource::Sampler(&self.sampler)];
            resources::bind(
                device,
                layout,
                first.into_iter().chain(views.iter().map(wgpu::BindingResource::TextureView)),
            )
        });
        let texture = job.target.texture();
        let workgroups = [texture.width().div_ceil(WORKGROUP[0]), texture.height().div_ceil(WORKGROUP[1])];
        match pipeline.clone() {
            Pipeline::Render(pipeline) => Call::Draw { pipeline, group, target: job.target.clone() },
            Pipeline::Compute(pipeline) => Call::Dispatch { pipeline, group, workgroups },
        }
    }
}

/// The picture in `slot`, which is made anew if it is missing or has another size.
pub fn scratch(
    device: &wgpu::Device,
    stage: Stage,
    slot: &mut Option<wgpu::TextureView>,
    size: Size,
) -> wgpu::TextureView {
    slot.take_if(|view| resources::size_of_view(view) != size);
    slot.get_or_insert_with(|| resources::texture(device, &resources::plain(size, HDR, stage.usage()))).clone()
}

/// Records `calls` in order, which are all of one kind. Dispatches share a pass.
pub fn record(encoder: &mut wgpu::CommandEncoder, label: &str, calls: &[Call]) {
    let mut shared = None;
    for call in calls {
        match call {
            Call::Draw { pipeline, group, target } => {
                let mut pass = resources::begin(encoder, label, Some(resources::cleared(target)), None);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[]);
                pass.draw(0..3, 0..1);
            }
            Call::Dispatch { pipeline, group, workgroups: [across, down] } => {
                let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
                let pass = shared.get_or_insert_with(|| encoder.begin_compute_pass(&descriptor).forget_lifetime());
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[]);
                pass.dispatch_workgroups(*across, *down, 1);
            }
        }
    }
}

/// What WGSL calls a storage format.
pub fn storage_name(format: wgpu::TextureFormat) -> String {
    format!("{format:?}").to_lowercase()
}

fn compile<R: Recipe>(
    device: &wgpu::Device,
    stage: Stage,
    uses_storage: bool,
    variant: &Variant<R>,
) -> (wgpu::BindGroupLayout, Pipeline) {
    let Variant { recipe, inputs, format } = variant;
    let used = emberkit_core::kernels().into_iter().filter(|kernel| kernel.name == "color" || recipe.uses(kernel.name));
    let mut wgsl: String = used.map(|kernel| kernel.wgsl).chain([recipe.wgsl()]).collect();
    for (binding, (name, kind)) in (2..).zip(inputs) {
        let is_multisampled = matches!(kind, wgpu::BindingType::Texture { multisampled: true, .. });
        let kind = if is_multisampled { "texture_multisampled_2d" } else { "texture_2d" };
        let _ = writeln!(wgsl, "@group(0) @binding({binding}) var {name}: {kind}<f32>;");
    }
    let (space, buffer) =
        if uses_storage { ("storage", resources::storage(true)) } else { ("uniform", resources::UNIFORM) };
    wgsl += &format!(
        "@group(0) @binding(0) var<{space}> uniforms: Uniforms;\n@group(0) @binding(1) var bilinear: sampler;\n"
    );
    let mut types = vec![buffer, resources::SAMPLER];
    types.extend(inputs.iter().map(|(_, kind)| kind));
    match stage {
        Stage::Fragment => {
            wgsl += "@vertex fn cover(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {
                return vec4f(f32(at & 1u) * 4.0 - 1.0, f32(at & 2u) * 2.0 - 1.0, 0.0, 1.0);
            }
            @fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f { return shade(pixel.xy); }";
            let layout = resources::layout(device, wgpu::ShaderStages::FRAGMENT, &types);
            let drawing = Drawing { fragment: Some("main"), target: Some((*format).into()), ..Default::default() };
            let pipeline = Shader::new(device, R::LABEL, &wgsl, &[&layout]).render(drawing);
            (layout, Pipeline::Render(pipeline))
        }
        Stage::Compute => {
            let (binding, name, [across, down]) = (types.len(), storage_name(*format), WORKGROUP);
            wgsl += &format!(
                "@group(0) @binding({binding}) var result: texture_storage_2d<{name}, write>;
                @compute @workgroup_size({across}, {down}) fn main(@builtin(global_invocation_id) id: vec3u) {{
                    if all(id.xy < textureDimensions(result)) {{ textureStore(result, id.xy, shade(vec2f(id.xy) + 0.5)); }}
                }}"
            );
            types.push(resources::storage_2d(*format));
            let layout = resources::layout(device, wgpu::ShaderStages::COMPUTE, &types);
            let pipeline = Shader::new(device, R::LABEL, &wgsl, &[&layout]).compute("main");
            (layout, Pipeline::Compute(pipeline))
        }
    }
}
