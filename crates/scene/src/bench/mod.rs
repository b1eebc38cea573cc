//! Times the GPU passes on this machine.

mod effects;
mod shadows;
mod skinning;
mod sprites;

use std::time::Instant;

use emberkit_core::Progress;

pub use self::effects::{EffectTimes, effects};
pub use self::shadows::{ShadowCase, ShadowTimes, shadows};
pub use self::skinning::{SkinningTimes, skinning};
pub use self::sprites::{SPRITES, sprites};
use crate::{Gpu, GpuError};

type Record<'a> = Box<dyn FnMut(&mut wgpu::CommandEncoder) + 'a>;

/// The milliseconds that each job takes: the least of several rounds, in which the jobs take turns so that a change in the
/// device's clock speed falls on all alike.
fn race(gpu: &Gpu, jobs: &mut [Record], progress: &dyn Progress) -> Result<Vec<f64>, GpuError> {
    /// Long enough to hide the cost of a submit.
    const BATCH_SECONDS: f64 = 0.02;
    let rounds = if gpu.is_software() { 1 } else { 7 };
    let mut best = vec![f64::MAX; jobs.len()];
    // Two more rounds compile the shaders and size the batches.
    let steps = (rounds + 2) * jobs.len();
    for step in (0..steps).take_while(|_| !progress.cancelled()) {
        let at = step % jobs.len();
        let repeats = ((BATCH_SECONDS / best[at]) as usize).clamp(1, 500);
        let taken = gpu.time(|encoder| (0..repeats).for_each(|_| jobs[at](encoder)))?;
        best[at] = best[at].min(taken.as_secs_f64() / repeats as f64);
        progress.advance(step + 1, steps);
    }
    Ok(best.into_iter().map(|seconds| seconds * 1e3).collect())
}

/// The median milliseconds of CPU time that recording `job` and finishing its encoder take, with each frame submitted.
fn recording(gpu: &Gpu, job: &mut Record) -> Result<f64, GpuError> {
    let frame = |_| {
        let (start, mut encoder) = (Instant::now(), gpu.device.create_command_encoder(&Default::default()));
        job(&mut encoder);
        let (commands, taken) = (encoder.finish(), start.elapsed());
        gpu.queue.submit([commands]);
        gpu.run(|_| taken.as_secs_f64() * 1e3)
    };
    let frames = if gpu.is_software() { 1 } else { 51 };
    let mut times = gpu.guard(|| (0..frames).map(frame).collect::<Result<Vec<f64>, _>>())??;
    times.sort_by(f64::total_cmp);
    Ok(times[frames / 2])
}
