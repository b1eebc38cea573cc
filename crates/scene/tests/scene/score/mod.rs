//! Reads the first light's visibility at chosen points, and scores it against brute-force filtering or traced rays.

mod rays;

use std::sync::LazyLock;

use emberkit_core::{Size, Vec2, Vec3, Vec4};
use emberkit_gpu::resources::{self, Shader};
use emberkit_scene::description::Description;
use emberkit_scene::world::{Shot, World};
use emberkit_scene::{Depth, Gpu, Renderer, Scene};
use rayon::prelude::*;

use self::rays::Rays;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap_or_else(|error| panic!("{error}")));

/// A place on a surface, relative to a shot's origin, with the steps to the next pixels.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub position: Vec3,
    pub steps: [Vec3; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sample {
    pub visibility: f32,
    /// From every texel under the same kernel.
    pub reference: f32,
    pub map: f32,
    /// How far it has faded into the next map.
    pub fade: f32,
    pub in_map: f32,
    /// Only where it fades.
    pub in_next: f32,
    /// 1 where an exponential map falls back on PCF.
    pub falls_back: f32,
    /// In texels.
    pub sigma: f32,
}

pub struct Probe {
    pub world: World,
    pub size: Size,
    renderer: Renderer,
    pipeline: Option<(wgpu::BindGroupLayout, wgpu::BindGroup, wgpu::ComputePipeline)>,
}

impl Probe {
    pub fn new(description: Description) -> Self {
        let scene = Scene::open(description, Depth::Bytes).unwrap_or_else(|error| panic!("{error}"));
        let world = scene.world.unwrap();
        Self {
            renderer: Renderer::new(&GPU, &world, scene.size, Depth::Bytes),
            world,
            size: scene.size,
            pipeline: None,
        }
    }

    pub fn sample(&mut self, shot: &Shot, points: &[Point]) -> Vec<Sample> {
        let (device, usage) = (&GPU.device, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let packed: Vec<[Vec4; 3]> = points
            .iter()
            .map(|point| [point.position, point.steps[0], point.steps[1]].map(|part| part.extend(1.0)))
            .collect();
        let buffers = [
            resources::buffer(device, usage, &packed),
            resources::buffer(device, usage, &vec![[0_u8; size_of::<Sample>()]; points.len()]),
        ];
        let record = |encoder: &mut wgpu::CommandEncoder| {
            let (shadows, group) = self.renderer.encode_shadows(encoder, &self.world, shot).unwrap();
            let (layout, unused, pipeline) = self.pipeline.get_or_insert_with(|| {
                let storage = |read_only| wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Storage { read_only },
                    has_dynamic_offset: false,
                    min_binding_size: None,
                };
                let [layout, empty] = [&[storage(true), storage(false)][..], &[]]
                    .map(|types| resources::layout(device, wgpu::ShaderStages::COMPUTE, types));
                let shader = Shader::new(
                    device,
                    "probe",
                    &(shadows.wgsl() + include_str!("probe.wgsl")),
                    &[&layout, &empty, &shadows.layout],
                );
                (layout, resources::bind(device, &empty, []), shader.compute("probe"))
            });
            let own = resources::bind(device, layout, buffers.iter().map(wgpu::Buffer::as_entire_binding));
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            (0..).zip([&own, unused, &group]).for_each(|(at, group)| pass.set_bind_group(at, group, &[]));
            pass.dispatch_workgroups(points.len().div_ceil(64) as u32, 1, 1);
        };
        GPU.run(record).unwrap_or_else(|error| panic!("{error}"));
        let samples: Vec<Sample> = GPU.read(&buffers[1]).unwrap();
        assert!(samples.iter().all(|sample| sample.visibility.is_finite()), "a visibility is not finite");
        samples
    }

    /// What every `stride`th pixel each way sees, without the sky and what faces away from the first light.
    pub fn seen(&self, shot: &Shot, stride: usize) -> Vec<Point> {
        let (rays, camera, projection) = (Rays::new(&self.world, shot, 0.0), shot.view.camera, shot.view.projection);
        let eye = camera.w_axis.truncate();
        let way = |x: usize, y: usize| {
            let place = (self.size.uv(x, y) * 2.0 - 1.0) / Vec2::new(projection.x_axis.x, -projection.y_axis.y);
            camera.transform_vector3(place.extend(-1.0))
        };
        let point = |at: usize| {
            let (x, y) = (at % self.size.width, at / self.size.width);
            let (distance, normal) = (x % stride + y % stride == 0)
                .then(|| rays.hit(eye, way(x, y), shot.plan.maps.last()?.fade_from))??;
            let here = way(x, y) * distance;
            let steps = [way(x + 1, y), way(x, y + 1)].map(|next| next * (normal.dot(here) / normal.dot(next)) - here);
            (normal.dot(shot.lamps[0].direction) < 0.0).then_some(Point { position: eye + here, steps })
        };
        (0..self.size.area()).into_par_iter().filter_map(point).collect()
    }

    /// The share of 256 rays to a sun `degrees` wide that get through.
    pub fn traced(&self, shot: &Shot, points: &[Point], degrees: f32) -> Vec<f32> {
        let (rays, to_sun) = (Rays::new(&self.world, shot, 0.0), -shot.lamps[0].direction);
        let (across, up) = to_sun.any_orthonormal_pair();
        let spiral = |at: u16| Vec2::from_angle(2.399_963 * f32::from(at)) * ((f32::from(at) + 0.5) / 256.0).sqrt();
        let ways: Vec<Vec3> = (0..256)
            .map(|at| spiral(at) * (degrees.to_radians() / 2.0).tan())
            .map(|disc| to_sun + across * disc.x + up * disc.y)
            .collect();
        let trace = |point: &Point| {
            let normal = point.steps[0].cross(point.steps[1]).normalize();
            let from = point.position + normal * normal.dot(to_sun).signum() * 0.1 * shot.plan.maps[0].texel;
            ways.iter().filter(|&&way| rays.hit(from, way, f32::MAX).is_none()).count() as f32 / 256.0
        };
        points.par_iter().map(trace).collect()
    }
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

/// Means, which are NaN where no point counts.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub error: f32,
    pub penumbra_error: f32,
    /// Visibility where the reference is under 0.01.
    pub leak: f32,
    /// Darkness where the reference is over 0.99.
    pub false_dark: f32,
    /// The difference between two cascades, within penumbrae where one fades into the other.
    pub seam: f32,
}

impl Score {
    pub fn of(samples: &[Sample]) -> Self {
        let over = |counts: fn(&Sample) -> bool, value: fn(&Sample) -> f32| {
            mean(samples.iter().filter(|sample| counts(sample)).map(value))
        };
        let error = |sample: &Sample| (sample.visibility - sample.reference).abs();
        Self {
            error: over(|_| true, error),
            penumbra_error: over(|sample| (0.02..0.98).contains(&sample.reference), error),
            leak: over(|sample| sample.reference < 0.01, |sample| sample.visibility),
            false_dark: over(|sample| sample.reference > 0.99, |sample| 1.0 - sample.visibility),
            seam: over(
                |sample| sample.fade > 0.0 && (0.02..0.98).contains(&sample.in_map.midpoint(sample.in_next)),
                |sample| (sample.in_map - sample.in_next).abs(),
            ),
        }
    }
}
