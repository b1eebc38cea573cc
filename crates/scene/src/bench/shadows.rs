//! Prefiltered shadows against percentage-closer filtering of the same width.

use std::cell::RefCell;

use emberkit_core::samples::Random;
use emberkit_core::shadows::{Filter, Light, Params, Plan, View};
use emberkit_core::{Mat4, Progress, Size, Vec3, Vec4};
use emberkit_gpu::resources::{self, Drawing, Shader};
use emberkit_gpu::shadows::{Config, Shadows};

use super::{Record, race, recording};
use crate::{Gpu, GpuError};

/// Both stages look up the same points: a floor whose distance grows evenly in ratio from the bottom of the frame to the
/// top, so that every cascade gets its share of the pixels.
const WGSL: &str = "
@group(1) @binding(0) var result: texture_storage_2d<rgba8unorm, write>;

fn floor_at(pixel: vec2f) -> vec3f {
    let uv = pixel / vec2f(textureDimensions(result));
    let away = 48.0 * exp2(-4.5 * uv.y);
    return vec3f((uv.x - 0.5) * away * 1.7, -2.0, -away);
}

@compute @workgroup_size(16, 8) fn look_up(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2f(id.xy) + 0.5;
    let here = floor_at(pixel);
    let visibility = shadow_visibility_at(0, here, floor_at(pixel + vec2f(1.0, 0.0)) - here, floor_at(pixel + vec2f(0.0, 1.0)) - here);
    textureStore(result, id.xy, vec4f(visibility));
}

@vertex fn caster(@location(0) position: vec4f) -> @builtin(position) vec4f {
    return shadow_clip(position.xyz);
}";

/// A filter with a width of kernel.
#[derive(Clone, Copy, Debug)]
pub struct ShadowCase {
    /// The filter.
    pub filter: Filter,
    /// The kernel's width in texels, at the start of each cascade.
    pub kernel: usize,
    /// Whether it keeps that width, as a spot light's does. A sun's widens towards the next cascade.
    pub is_held: bool,
}

/// What one case costs.
#[derive(Clone, Copy, Debug)]
pub struct ShadowTimes {
    /// The case.
    pub case: ShadowCase,
    /// Milliseconds to blur and mip four cascades of 1024 texels. Drawing the casters is the same for all, and left out.
    pub prefilter: f64,
    /// Milliseconds for that and a lookup for every pixel, in a compute shader.
    pub total: f64,
    /// Milliseconds on the CPU to record both.
    pub recording: f64,
    /// The bytes of its textures.
    pub memory: u64,
}

/// The floor, and triangles that hang over it.
fn casters() -> Vec<Vec4> {
    let floor = [Vec3::new(-200.0, -2.0, 50.0), Vec3::new(200.0, -2.0, 50.0), Vec3::new(0.0, -2.0, -300.0)];
    let mut random = Random(1);
    let leaves = (0..600).flat_map(|_| {
        let away = 48.0 * random.between(-4.5, 0.0).exp2();
        let middle = Vec3::new(random.between(-0.9, 0.9) * away, random.between(-1.5, 2.0), -away);
        [(); 3].map(|()| middle + random.in_sphere() * 0.2 * away)
    });
    floor.into_iter().chain(leaves).map(|corner| corner.extend(1.0)).collect()
}

/// Times each filter with its width of kernel, on a frame of `size`.
pub fn shadows(
    gpu: &Gpu,
    size: Size,
    cases: &[ShadowCase],
    progress: &dyn Progress,
) -> Result<Vec<ShadowTimes>, GpuError> {
    gpu.check_size(size)?;
    let (device, format) = (&gpu.device, wgpu::TextureFormat::Rgba8Unorm);
    let projection = glam::camera::rh::proj::directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1);
    let (view, sun) = (View::new(Mat4::IDENTITY, projection), Light::Sun { direction: Vec3::new(0.6, -1.0, -0.8) });
    let layout = resources::layout(device, wgpu::ShaderStages::COMPUTE, &[resources::storage_2d(format)]);
    let target = gpu
        .guard(|| resources::texture(device, &resources::plain(size, format, wgpu::TextureUsages::STORAGE_BINDING)))?;
    let target = resources::bind(device, &layout, [wgpu::BindingResource::TextureView(&target)]);
    let (corners, attributes) = (casters(), &wgpu::vertex_attr_array![0 => Float32x4]);
    let buffers =
        &[Some(wgpu::VertexBufferLayout { array_stride: 16, step_mode: wgpu::VertexStepMode::Vertex, attributes })];
    let vertices = resources::buffer(device, wgpu::BufferUsages::VERTEX, &corners);

    let time = |&case: &ShadowCase| {
        let ShadowCase { filter, kernel, is_held } = case;
        let params = Params { shadows: filter, shadow_kernel: kernel as f32, ..Params::default() };
        let mut plan = Plan::new(&params, &view, &[sun]);
        plan.maps.iter_mut().filter(|_| is_held).for_each(|map| map.far_sigma = map.sigma);
        let (shadows, lookup) = gpu.run(|encoder| {
            let mut shadows = Shadows::new(device, &Config::new(&params, 4, 0));
            let wgsl = shadows.wgsl() + WGSL;
            let drawing = Drawing { buffers, depth: Some(Shadows::depth_state()), ..Default::default() };
            let casting = Shader::new(device, "casters", &wgsl, &[&shadows.caster_layout]).render(drawing);
            shadows.encode(encoder, &plan, None, |pass, _| {
                pass.set_pipeline(&casting);
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.draw(0..corners.len() as u32, 0..1);
            });
            let lookup = Shader::new(device, "lookup", &wgsl, &[&shadows.layout, &layout]).compute("look_up");
            (shadows, lookup)
        })?;
        let plan = RefCell::new(plan);
        let prefilter = |encoder: &mut wgpu::CommandEncoder| {
            // A camera that moves, so that each frame uploads its plan.
            plan.borrow_mut().forward.w += 1e-6;
            shadows.filter(encoder, &plan.borrow(), &[0, 1, 2, 3])
        };
        let total = |encoder: &mut wgpu::CommandEncoder| {
            let group = prefilter(encoder);
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&lookup);
            pass.set_bind_group(0, &group, &[]);
            pass.set_bind_group(1, &target, &[]);
            pass.dispatch_workgroups(size.width.div_ceil(16) as u32, size.height.div_ceil(8) as u32, 1);
        };
        let mut jobs: [Record; 2] = [Box::new(|encoder| drop(prefilter(encoder))), Box::new(total)];
        let times = race(gpu, &mut jobs, progress)?;
        let is_prefiltered = !matches!(filter, Filter::Hard | Filter::Pcf);
        Ok(ShadowTimes {
            case,
            prefilter: if is_prefiltered { times[0] } else { 0.0 },
            total: times[1],
            recording: recording(gpu, &mut jobs[1])?,
            memory: shadows.memory(),
        })
    };
    cases.iter().map(time).collect()
}
