//! A puff of smoke that rolls, swells and frays, lit from above.
//!
//! Tracers ride a vortex ring and divergence-free waves in three dimensions, so layers slide over each other as
//! they do in a real simulation. Space is the unit cube: x right, y down, z away.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;

use super::Random;
use super::volume::Volume;
use crate::color::{srgb_encoder, unpremultiply};
use crate::resample::{self, Filter};
use crate::{Image, Picture, Size};

const TRACERS_PER_PIXEL: usize = 8;
const MAX_TRACERS: usize = 1 << 20;

/// The picture is composited from this many slices in depth.
const SLICES: usize = 8;

/// Optical depth through the whole puff if it were spread evenly over the frame.
const THICKNESS: f32 = 1.5;

const SUNLIT: Vec3 = Vec3::new(1.0, 0.86, 0.68);
const SHADED: Vec3 = Vec3::new(0.035, 0.045, 0.07);

/// Frames of the puff, with the velocity pass that a renderer would give.
pub struct Smoke {
    /// 8-bit sRGB with straight alpha.
    pub color: Vec<Image>,
    /// The mean velocity of what each pixel shows, in pixels per frame, right and up.
    pub velocity: Vec<Image>,
}

impl Smoke {
    /// The puff's whole life in `frames` square frames of `side` pixels.
    pub fn new(side: usize, frames: usize) -> Self {
        let mut random = Random(11);
        let wind = Wind::new(&mut random);
        let mut tracers = billows(&mut random, (side * side * TRACERS_PER_PIXEL).min(MAX_TRACERS));
        let step = 1.0 / frames.saturating_sub(1).max(1) as f32;
        let mut smoke = Self { color: Vec::new(), velocity: Vec::new() };
        for frame in 0..frames {
            let age = frame as f32 * step;
            let now = wind.at(age);
            let velocities: Vec<Vec2> = tracers.par_iter().map(|&tracer| now.sample(tracer).xy()).collect();
            let (color, velocity) = render(&tracers, &velocities, side, age);
            let to_pixels = Vec4::new(1.0, -1.0, 0.0, 0.0) * step * side as f32;
            smoke.color.push(Image::srgb(color.map(unpremultiply).map(srgb_encoder())));
            smoke.velocity.push(velocity.map(|velocity| velocity * to_pixels + Vec4::W).into());
            // The midpoint rule, so that a short sequence follows the same paths as a long one.
            let halfway = wind.at(age + step / 2.0);
            let advance =
                |tracer: &mut Vec3| *tracer += step * halfway.sample(*tracer + step / 2.0 * now.sample(*tracer));
            tracers.par_iter_mut().for_each(advance);
        }
        smoke
    }
}

/// Small balls on the surface of larger ones, like a cauliflower.
fn billows(random: &mut Random, count: usize) -> Vec<Vec3> {
    const BALLS: usize = 420;
    let lobes: Vec<Vec3> = (0..26).map(|_| Vec3::new(0.5, 0.56, 0.5) + random.in_sphere().normalize() * 0.14).collect();
    let mut tracers = Vec::with_capacity(count);
    for _ in 0..BALLS {
        let center = lobes[random.below(lobes.len())] + random.in_sphere().normalize() * 0.065;
        let radius = random.between(0.015, 0.045);
        // The second term softens the ball's outline.
        tracers.extend(
            (0..count.div_ceil(BALLS)).map(|_| center + (random.in_sphere() + 0.5 * random.in_sphere()) * radius),
        );
    }
    tracers
}

/// Two fields of turbulence, which turn into each other over the puff's life.
struct Wind([Volume; 2]);

impl Wind {
    fn new(random: &mut Random) -> Self {
        Self([(); 2].map(|()| {
            let wave = |_| {
                let (direction, cycles) = (random.in_sphere().normalize(), random.between(2.5, 11.0));
                // Moving across its own direction, a wave neither compresses nor thins the smoke.
                let motion = direction.cross(random.in_sphere()).normalize() * 0.085 / cycles.powf(0.45);
                (direction * cycles * TAU, random.between(0.0, TAU), motion)
            };
            let waves: Vec<(Vec3, f32, Vec3)> = (0..48).map(wave).collect();
            Volume::from_fn(|_, point| {
                waves.iter().map(|(k, phase, motion)| motion * (k.dot(point) + phase).sin()).sum::<Vec3>().extend(0.0)
            })
        }))
    }

    /// Velocity in cubes per life.
    fn at(&self, age: f32) -> Volume {
        let (center, radius) = (Vec3::new(0.5, 0.56 - 0.06 * age, 0.5), 0.19 + 0.08 * age);
        let (sin, cos) = (age * 3.5).sin_cos();
        Volume::from_fn(|at, point| {
            let from_center = (point - center) / radius;
            let (across, falloff) = (from_center.xz(), (-0.5 * from_center.length_squared()).exp());
            // Up through the middle, out at the top and down around the sides.
            let roll = (-0.5 * from_center.y * across).extend(0.5 * across.length_squared() - 1.0).xzy() * falloff;
            let swell = (point - center) * 0.7 * (-1.2 * age).exp();
            (0.32 * roll + swell + 0.03 * Vec3::Y).extend(0.0) + (self.0[0].0[at] * cos + self.0[1].0[at] * sin)
        })
    }
}

/// How much sun reaches each point. It shines down from the left and a little from the front.
fn sunlight(tracers: &[Vec3], mass: f32) -> Volume {
    const SIDE: usize = Volume::SIDE;
    const STRIDE: usize = 3;
    let mut density = vec![0.0; SIDE.pow(3)];
    for &tracer in tracers.iter().step_by(STRIDE) {
        let (at, t) = Volume::locate(tracer);
        for (dz, wz) in [(0, 1.0 - t.z), (SIDE * SIDE, t.z)] {
            for (dy, wy) in [(0, 1.0 - t.y), (SIDE, t.y)] {
                density[at + dz + dy] += wz * wy * (1.0 - t.x);
                density[at + dz + dy + 1] += wz * wy * t.x;
            }
        }
    }
    let mut depth = vec![0.0; density.len()];
    for at in SIDE * SIDE + SIDE + 1..depth.len() {
        let towards_sun = [SIDE, SIDE + 1, SIDE * SIDE + SIDE + 1].map(|step| depth[at - step] + density[at - step]);
        depth[at] = towards_sun.iter().sum::<f32>() / 3.0;
    }
    let extinction = 1.3 * mass * (STRIDE * SIDE * SIDE) as f32;
    Volume::from_fn(|at, _| Vec4::splat((-extinction * (depth[at] + 0.3 * density[at])).exp()))
}

/// The premultiplied picture, and the velocity of what it shows.
fn render(tracers: &[Vec3], velocities: &[Vec2], side: usize, age: f32) -> (Picture, Picture) {
    let (size, mass) = (Size::new(side, side), THICKNESS * (1.0 - 0.45 * age) / tracers.len() as f32);
    let sun = sunlight(tracers, mass);
    let slice = |slice: usize| {
        // Each pixel sums its tracers' velocity, light and optical depth.
        let mut sums = Picture::filled(Size::new(side + 1, side + 1), Vec4::ZERO);
        for (tracer, velocity) in tracers.iter().zip(velocities) {
            let share = 1.0 - (((tracer.z - 0.2) / 0.6).clamp(0.0, 1.0) * (SLICES - 1) as f32 - slice as f32).abs();
            if share <= 0.0 {
                continue;
            }
            // Smoke thins out before it reaches the frame's edge.
            let fade = ((0.48 - tracer.xy().distance(Vec2::splat(0.5))) * 12.0).clamp(0.0, 1.0);
            let value =
                Vec4::from((*velocity, sun.sample(*tracer).x, 1.0)) * (share * fade * mass * size.area() as f32);
            let place = (tracer.xy() * side as f32 - 0.5).clamp(Vec2::ZERO, size.as_vec2() - 1.0);
            let (x, y) = (place.x as usize, place.y as usize);
            let t = place - Vec2::new(x as f32, y as f32);
            for (y, value) in [(y, value * (1.0 - t.y)), (y + 1, value * t.y)] {
                sums[(x, y)] += value * (1.0 - t.x);
                sums[(x + 1, y)] += value * t.x;
            }
        }
        // A tent that shrinks and then enlarges again hides the single tracers.
        let soft = resample::picture(&sums, size.into(), size.scaled(0.55), Filter::Smooth);
        resample::picture(&soft, soft.size().into(), size, Filter::Smooth)
    };
    let (mut color, mut velocity) = (Picture::filled(size, Vec4::ZERO), Picture::filled(size, Vec4::ZERO));
    for slice in (0..SLICES).into_par_iter().map(slice).collect::<Vec<_>>() {
        for ((color, velocity), sums) in color.pixels_mut().iter_mut().zip(velocity.pixels_mut()).zip(slice.pixels()) {
            if sums.w > 0.0 {
                let (mean, seen) = (sums / sums.w, (1.0 - color.w) * (1.0 - (-sums.w).exp()));
                *color += SHADED.lerp(SUNLIT, mean.z).extend(1.0) * seen;
                *velocity += mean * seen;
            }
        }
    }
    (color, velocity.map(unpremultiply))
}
