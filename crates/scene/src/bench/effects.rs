//! The screen effects against a plain copy.

use emberkit_core::effects::{Clock, Effect, Preset};
use emberkit_core::samples::Random;
use emberkit_core::{Picture, Progress, Size, Vec2, bloom, haze};
use emberkit_gpu::bloom::Pyramid;
use emberkit_gpu::effects::{Config, Effects, Views};
use emberkit_gpu::texels::Texels;
use emberkit_gpu::{Stage, resources};

use super::{Record, race, recording};
use crate::{Gpu, GpuError};

/// Milliseconds for each effect, from and to `Rgba16Float`.
#[derive(Clone, Debug)]
pub struct EffectTimes {
    /// A pass that reads each pixel and writes it.
    pub copy: f64,
    /// Each effect alone, by name.
    pub alone: Vec<(&'static str, f64)>,
    /// Haze, edges, the bloom composite and tone mapping in a pass each. The bloom pyramid is made beforehand.
    pub separate: f64,
    /// The same in one pass.
    pub merged: f64,
    /// The same in two, as when the pyramid must be made from the lines in between.
    pub paired: f64,
    /// On the CPU, to record all four with the pyramid.
    pub recording: f64,
}

/// Times the effects on an opaque frame of `size`, with haze maps of half that.
pub fn effects(gpu: &Gpu, size: Size, stage: Stage, progress: &dyn Progress) -> Result<EffectTimes, GpuError> {
    gpu.check_size(size)?;
    let (device, format) = (&gpu.device, wgpu::TextureFormat::Rgba16Float);
    // Noise, because a GPU compresses flat colour.
    let noise = Picture::from_fn(size, |x, y| (Random((y * size.width + x) as u64).in_sphere() + 1.0).extend(1.0));
    let maps = Picture::from_fn(size.halved(), |x, y| size.halved().uv(x, y).extend(0.0).extend(1.0));
    let [source, maps] = [noise, maps].map(|picture| Texels::stored(&picture.into()));
    let [source, maps] = gpu.guard(|| [source, maps].map(|texels| texels.upload(device, &gpu.queue)))?;
    let target = gpu.guard(|| resources::texture(device, &resources::plain(size, format, stage.usage())))?;
    let views = Views { is_opaque: true, maps: Some(&maps), ..Views::new(&source, &target) };
    let mut pyramid = Pyramid::new(device, stage);
    let glow = gpu.run(|encoder| pyramid.encode(encoder, &source, &bloom::Params::default()))?;
    let job = |chain: &[Effect], merge: bool, glow| -> Record {
        let (mut effects, chain) =
            (Effects::new(device, &Config { stage, merge, ..Config::new(format) }), chain.to_vec());
        Box::new(move |encoder| effects.encode(encoder, &Views { glow, ..views }, Clock::at(1.0), &chain))
    };
    let all = Effect::all();
    let marching = haze::Params { occlusion: true, pointer: Vec2::ONE, ..Default::default() };
    let alone = [
        ("sine haze", all[0].clone()),
        ("edges", all[1].clone()),
        ("tone mapping", all[3].clone()),
        ("turbulence", Preset::Desert.effects(size).remove(0)),
        ("marched parallax", Effect::Haze(marching)),
        ("bloom", all[2].clone()),
    ];
    let (mut first, mut second) = (job(&all[..2], true, None), job(&all[2..], true, Some(&glow)));
    let paired =
        move |encoder: &mut wgpu::CommandEncoder| [&mut first, &mut second].into_iter().for_each(|half| half(encoder));
    let mut jobs =
        vec![job(&[], true, None), job(&all, false, Some(&glow)), job(&all, true, Some(&glow)), Box::new(paired)];
    jobs.extend(alone.iter().map(|(_, effect)| job(std::slice::from_ref(effect), true, None)));
    let times = race(gpu, &mut jobs, progress)?;
    let (mut effects, mut seconds) = (Effects::new(device, &Config { stage, ..Config::new(format) }), 0.0);
    let mut frame: Record = Box::new(|encoder| {
        seconds += 0.016;
        effects.encode(encoder, &views, Clock::at(seconds), &all);
    });
    let recording = recording(gpu, &mut frame)?;
    let alone = alone.iter().map(|(name, _)| *name).zip(times[4..].iter().copied()).collect();
    Ok(EffectTimes { copy: times[0], separate: times[1], merged: times[2], paired: times[3], alone, recording })
}
