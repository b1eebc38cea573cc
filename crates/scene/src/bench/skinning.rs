//! The skinning pass, with each method.

use emberkit_core::model::{Primitive, Vertices};
use emberkit_core::samples::{Random, limb};
use emberkit_core::skinning::{Influence, Influences, Method, prepare_joints};
use emberkit_core::{Mat4, Progress, Quat, Vec3};
use emberkit_gpu::resources;
use emberkit_gpu::skinning::{Config, Mesh, Skinning};

use super::{Record, race, recording};
use crate::{Gpu, GpuError};

const JOINTS: usize = 64;
const MORPHS: usize = 32;

/// What one method costs, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct SkinningTimes {
    /// The method.
    pub method: Method,
    /// With four joints on each vertex.
    pub plain: f64,
    /// Also with 32 morph targets, of which two move each vertex.
    pub morphed: f64,
    /// On the CPU, to record the latter.
    pub recording: f64,
}

/// Times every method on a mesh of `thousands` of vertices.
pub fn skinning(gpu: &Gpu, thousands: usize, progress: &dyn Progress) -> Result<Vec<SkinningTimes>, GpuError> {
    let (device, mut random, tube) = (&gpu.device, Random(1), limb(thousands * 10, 100));
    let count = tube.vertices.positions.len();
    let influence = |at: usize| Influence {
        joint: ((at / 4 * JOINTS / count + at % 4) % JOINTS) as u32,
        weight: random.between(0.1, 1.0),
    };
    let influences = Some(Influences::new(4, (0..4 * count).map(influence).collect()));
    let plain = Primitive { influences, centers: tube.vertices.positions.clone(), ..tube };
    let morph = |morph: usize| {
        let delta = |at: usize| if (at * MORPHS / count) / 2 == morph / 2 { Vec3::X } else { Vec3::ZERO };
        Vertices { positions: (0..count).map(delta).collect(), ..Default::default() }
    };
    let morphed = Primitive { morphs: (0..MORPHS).map(morph).collect(), ..plain.clone() };
    let matrices = [(); JOINTS]
        .map(|()| Mat4::from_rotation_translation(Quat::from_scaled_axis(random.in_sphere()), random.in_sphere()));
    let joints = &resources::buffer(device, wgpu::BufferUsages::STORAGE, &prepare_joints(&matrices));
    let time = |&method: &Method| {
        let pass = &gpu.guard(|| Skinning::new(device, &Config { method }))?;
        let mut jobs: Vec<Record> = Vec::new();
        for primitive in [&plain, &morphed] {
            let (mut mesh, mut weight) = (gpu.guard(|| Mesh::new(device, primitive))??, 0.0);
            jobs.push(Box::new(move |encoder| {
                weight += 1e-4;
                mesh.morph(encoder, &[weight; MORPHS][..primitive.morphs.len()]);
                pass.encode(encoder, joints, &[&mesh]);
            }));
        }
        let times = race(gpu, &mut jobs, progress)?;
        Ok(SkinningTimes { method, plain: times[0], morphed: times[1], recording: recording(gpu, &mut jobs[1])? })
    };
    Method::ALL.iter().map(time).collect()
}
