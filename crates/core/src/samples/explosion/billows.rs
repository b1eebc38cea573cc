//! The explosion's shape: balls that burst out, rise and roll, each carved by cellular noise that turns with it.
//!
//! Space is the unit cube: x right, y down, z away.

use std::f32::consts::TAU;

use glam::{Mat3, Vec3};

use crate::samples::Random;
use crate::samples::volume::Volume;

const GROUND: f32 = 0.9;

/// One ball at one instant.
pub struct Billow {
    pub center: Vec3,
    pub radius: f32,
    /// From an offset in radii to a place in the noise.
    pub turn: Mat3,
    pub anchor: Vec3,
    pub heat: f32,
    pub density: f32,
}

/// What one ball keeps all its life.
pub struct Seed {
    way: Vec3,
    reach: f32,
    radius: f32,
    lift: f32,
    cooling: f32,
    turn: Mat3,
    anchor: Vec3,
}

/// A head that rises, a stem under it, and a skirt along the ground.
pub fn seeds(random: &mut Random) -> Vec<Seed> {
    let seed = |index: usize| {
        let (any, around) = (random.in_sphere().normalize(), (index as f32 * 0.618 * TAU).sin_cos());
        let (way, reach, radius, lift, cooling) = match index {
            0..4 => (any, 0.05, 0.17, 1.0, 0.8),
            4..40 => (
                any * Vec3::new(1.2, 0.7, 1.0),
                random.between(0.15, 0.25),
                random.between(0.07, 0.125),
                1.0,
                random.between(0.3, 0.75),
            ),
            40..56 => (
                any.with_y(0.0),
                random.between(0.02, 0.07),
                random.between(0.06, 0.09),
                (index - 39) as f32 / 21.0,
                random.between(0.25, 0.6),
            ),
            _ => (
                Vec3::new(around.0, 0.0, around.1),
                random.between(0.12, 0.3),
                random.between(0.05, 0.08),
                0.0,
                random.between(0.08, 0.2),
            ),
        };
        let turn = Mat3::from_axis_angle(random.in_sphere().normalize(), random.between(0.0, TAU));
        Seed { way, reach, radius, lift, cooling, turn, anchor: 0.5 + 0.22 * random.in_sphere() }
    };
    (0..76).map(seed).collect()
}

impl Seed {
    /// At an `age` from 0 to 1.
    pub fn at(&self, age: f32) -> Billow {
        // Drag soon stops the burst, and the slow swell goes on.
        let burst = 0.12 + 0.6 * (1.0 - (-7.0 * age).exp()) + 0.38 * age;
        let (radius, rise) = (self.radius * burst, self.lift * (0.12 * burst + 0.4 * age * (1.3 - 0.4 * age)));
        let outward = self.way.with_y(0.0).normalize_or(Vec3::X);
        // The head rolls outwards over its top, as a vortex ring does.
        let roll = |share: f32| Mat3::from_axis_angle(outward.cross(Vec3::Y), share * age * (0.4 + 0.6 * self.lift));
        let offset = roll(0.35 * self.lift) * self.way * self.reach * burst;
        let center = Vec3::new(0.5, GROUND - rise - 0.45 * radius, 0.5) + offset;
        let turn = self.turn * roll(-1.3) * (0.2 + 0.55 * self.radius);
        let (heat, thinning) = ((1.0 - age / self.cooling).max(0.0).powf(1.4), ((1.0 - age) / 0.55).min(1.0));
        Billow { center, radius, turn, anchor: self.anchor, heat, density: thinning.powi(3) }
    }
}

/// 0 on top of a bump, and up to about 1 in the creases between bumps, at two scales.
pub fn creases(random: &mut Random) -> Volume {
    let salt = random.bits();
    let nearest = move |point: Vec3| {
        let distance = |near: i32| {
            let cell = point.floor() + Vec3::from_array([1, 3, 9].map(|step| (near / step % 3 - 1) as f32));
            let mut random = Random(salt ^ cell.dot(Vec3::new(1.0, 64.0, 4096.0)).to_bits() as u64);
            point.distance_squared(cell + Vec3::from_array([(); 3].map(|()| random.between(0.0, 1.0))))
        };
        (0..27).map(distance).fold(1.0, f32::min)
    };
    Volume::from_fn(|_, point| glam::Vec4::splat(0.95 * nearest(point * 7.0) + 0.4 * nearest(point * 17.0)))
}
