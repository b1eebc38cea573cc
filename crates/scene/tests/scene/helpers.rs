pub use emberkit_core::{Vec3, shadows::Filter};
use emberkit_scene::description::Description;

pub use crate::score::{Point, Probe, Sample, Score, mean};

/// A scene with a floor at zero. Later keys may stand at the top, so `text` must start with those.
pub fn probe(text: &str) -> Probe {
    let floor = if text.contains("floor") { "" } else { "floor_height = 0\n" };
    Probe::new(
        Description::parse(&format!("size = '480x270'\n{floor}{text}"), "scene.toml".as_ref())
            .unwrap_or_else(|error| panic!("{error}")),
    )
}

pub fn list(vector: Vec3) -> String {
    format!("{:?}", vector.as_dvec3().to_array())
}

pub fn solid(shape: &str, position: [f32; 3], scale: [f32; 3]) -> String {
    format!("[[model]]\nshape = '{shape}'\nposition = {position:?}\nscale = {scale:?}\n")
}

pub fn sun(azimuth: f32, elevation: f32) -> String {
    format!("[sun]\nazimuth = {azimuth}\nelevation = {elevation}\n")
}

pub fn camera(position: [f32; 3], target: [f32; 3]) -> String {
    format!("[camera]\nposition = {position:?}\ntarget = {target:?}\nfov = 50\n")
}

impl Probe {
    /// What the camera sees.
    pub fn view(&mut self) -> Vec<Sample> {
        let shot = self.world.shot(0.0);
        self.sample(&shot, &self.seen(&shot, 2))
    }

    /// On a level surface, at `count` places from one to the other.
    pub fn line(&mut self, seconds: f64, from: [f32; 3], to: [f32; 3], count: usize) -> Vec<Sample> {
        let shot = self.world.shot(seconds);
        self.sample(&shot, &level_points(&shot, from, to, count))
    }
}

pub fn level_points(shot: &emberkit_scene::world::Shot, from: [f32; 3], to: [f32; 3], count: usize) -> Vec<Point> {
    let [from, to] = [from, to].map(|end| Vec3::from(end) - shot.view.origin.as_vec3());
    let steps = [Vec3::X, Vec3::Z].map(|axis| axis * 0.1 * shot.plan.maps[0].texel);
    (0..count).map(|at| Point { position: from.lerp(to, at as f32 / (count - 1) as f32), steps }).collect()
}

pub fn brightest(samples: &[Sample]) -> f32 {
    samples.iter().map(|sample| sample.visibility).fold(0.0, f32::max)
}

pub fn darkest(samples: &[Sample]) -> f32 {
    samples.iter().map(|sample| sample.visibility).fold(1.0, f32::min)
}

/// The share of `samples` that lie between 10% and 90% lit.
pub fn penumbra_share(samples: &[Sample]) -> f32 {
    mean(samples.iter().map(|sample| f32::from((0.1..0.9).contains(&sample.visibility))))
}
