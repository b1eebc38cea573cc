//! Scores shadow filters on a scene file: `cargo run --release -p emberkit-scene --example score_shadows -- SCENE [FILTER...]`.

#[path = "../tests/scene/score/mod.rs"]
mod score;

use emberkit_core::params::Value;
use emberkit_core::shadows::Filter;
use emberkit_scene::description::Description;

use self::score::{Probe, Sample, Score, mean};

/// The sun's width for traced rays, in degrees, unless the scene gives one.
const SUN: f32 = 0.5;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let description = Description::read(arguments.next().ok_or("give a scene file")?.as_ref())?;
    let filters: Vec<Filter> = arguments.map(|name| Filter::parse(&name)).collect::<Result<_, _>>()?;
    let probe = Probe::new(description.clone());
    let (shot, angle) = (probe.world.shot(0.0), description.shadows.base.light_angle);
    let points = probe.seen(&shot, 3);
    let traced = probe.traced(&shot, &points, if angle > 0.0 { angle } else { SUN });
    println!("{} points; in percent, against every texel, and then against rays", points.len());
    println!("filter    error    p99 penumbra  leak >5% false dark   seam fallback | error   leak false dark");
    for &filter in if filters.is_empty() { Filter::ALL } else { &filters } {
        let mut description = description.clone();
        description.shadows.base.shadows = filter;
        let mut probe = Probe::new(description);
        let samples = probe.sample(&probe.world.shot(0.0), &points);
        let against_rays: Vec<Sample> =
            samples.iter().zip(&traced).map(|(sample, &reference)| Sample { reference, ..*sample }).collect();
        let mut errors: Vec<f32> = samples.iter().map(|sample| (sample.visibility - sample.reference).abs()).collect();
        errors.sort_by(f32::total_cmp);
        let leaking = mean(
            samples.iter().filter(|sample| sample.reference < 0.01).map(|sample| f32::from(sample.visibility > 0.05)),
        );
        let ([own, rays], fallback) = (
            [&samples, &against_rays].map(|samples| Score::of(samples)),
            mean(samples.iter().map(|sample| sample.falls_back)),
        );
        let columns = [
            own.error,
            errors[errors.len() * 99 / 100],
            own.penumbra_error,
            own.leak,
            leaking,
            own.false_dark,
            own.seam,
            fallback,
            rays.error,
            rays.leak,
            rays.false_dark,
        ];
        println!("{:<8}{}", filter.to_string(), columns.map(|value| format!("{:7.2}", 100.0 * value)).concat());
    }
    Ok(())
}
