//! An explosion whose fire turns to smoke, rendered as a picture and as six-way light maps.

mod billows;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use self::billows::{Billow, creases, seeds};
use super::Random;
use super::volume::Volume;
use crate::color::{srgb_encoder, unpremultiply_glow};
use crate::flipbook::fire;
use crate::{Image, Picture, Raster, Samples, Size};

/// Slices in depth for each pixel of the frame's side.
const SLICES_PER_PIXEL: f32 = 0.4;
/// Optical depth across the whole cube, if it were full.
const THICKNESS: f32 = 90.0;
const ALBEDO: f32 = 0.36;

/// Frames of the explosion, with the passes that a renderer would give.
pub struct Explosion {
    /// Under a sun from the upper left, in 8-bit sRGB with straight alpha.
    pub color: Vec<Image>,
    /// The mean velocity of what each pixel shows, in pixels per frame, right and up.
    pub velocity: Vec<Image>,
    /// Right, top, back and opacity; and left, bottom, front and emission. They are linear and premultiplied, in 16 bits.
    pub six_way: [Vec<Image>; 2],
}

/// The density, heat and velocity in one slice.
type Slice = Picture;

impl Explosion {
    /// Its whole life in `frames` square frames of `side` pixels.
    pub fn new(side: usize, frames: usize) -> Self {
        let mut random = Random(5);
        let (seeds, noise, step) =
            (seeds(&mut random), creases(&mut random), 1.0 / frames.saturating_sub(1).max(1) as f32);
        let frame = |index: usize| {
            let at = |age: f32| Vec::from_iter(seeds.iter().map(|seed| seed.at(age)));
            let [positive, negative, velocity] =
                render(&at(index as f32 * step), &at((index as f32 + 0.01) * step), &noise, side);
            let lit = Picture::from_fn(positive.size(), |x, y| {
                unpremultiply_glow(sunlit(positive[(x, y)], negative[(x, y)]))
            });
            let words = |map: Picture| {
                Image::data(Samples::Words(
                    map.map(|pixel| (pixel * 65535.0).round().to_array().map(|value| value as u16)),
                ))
            };
            let velocity = velocity.map(|sum| {
                (sum.xy() / sum.w.max(1e-3) * Vec2::new(100.0, -100.0) * side as f32).extend(0.0).extend(1.0)
            });
            ((Image::srgb(lit.map(srgb_encoder())), velocity.into()), (words(positive), words(negative)))
        };
        let ((color, velocity), (positive, negative)) = (0..frames).into_par_iter().map(frame).unzip();
        Self { color, velocity, six_way: [positive, negative] }
    }
}

fn sunlit(positive: Vec4, negative: Vec4) -> Vec4 {
    let sun = Vec3::new(1.0, 0.9, 0.78) * (0.45 * positive.y + 0.4 * negative.x);
    let sky = Vec3::new(0.5, 0.62, 0.85) * 0.16 * (positive.x + negative.z);
    // A film's shoulder keeps the fire within 8 bits.
    let light = (sun + sky + fire(negative.w)) / positive.w.max(1e-4);
    (light.map(|value| 1.0 - (-value).exp()) * positive.w).extend(positive.w)
}

/// The two light maps, and the velocity times alpha. `soon` is `now` a moment later.
fn render(now: &[Billow], soon: &[Billow], noise: &Volume, side: usize) -> [Picture; 3] {
    let (size, slices) = (Size::new(side, side), (side as f32 * SLICES_PER_PIXEL) as usize);
    let [mut sides, mut velocity] = [(); 2].map(|()| Picture::filled(size, Vec4::ZERO));
    let (mut depth_and_heat, mut slice) = (Raster::filled(size, Vec2::ZERO), Slice::filled(size, Vec4::ZERO));
    for z in (0..slices).map(|at| (at as f32 + 0.5) / slices as f32) {
        let Some([low, high]) = fill(&mut slice, now, soon, noise, z) else { continue };
        let part = slice.crop(low[0], low[1], Size::new(high[0] - low[0], high[1] - low[1]));
        let shade = shade(&part, THICKNESS / side as f32);
        for (x, y) in (low[1]..high[1]).flat_map(|y| (low[0]..high[0]).map(move |x| (x, y))) {
            let (here, before) = (std::mem::take(&mut slice[(x, y)]), &mut depth_and_heat[(x, y)]);
            let own = here.x * THICKNESS / slices as f32;
            if own > 0.0 && before.x < 8.0 {
                let seen = (-before.x).exp() * (1.0 - (-own).exp());
                sides[(x, y)] += passing(shade[(x - low[0], y - low[1])]) * seen;
                velocity[(x, y)] += here.zw().extend(0.0).extend(1.0) * seen;
                before.y += here.y * seen;
            }
            before.x += own;
        }
    }
    let map = |is_positive: bool| {
        Picture::from_fn(size, |x, y| {
            let (sides, Vec2 { x: depth, y: heat }) = (sides[(x, y)], depth_and_heat[(x, y)]);
            let (alpha, around) = (1.0 - (-depth).exp(), sides.element_sum() / 4.0);
            let back = 0.85 * alpha * passing(Vec4::splat(0.5 * depth)).x + 0.15 * around;
            let (positive, negative) = (sides.xy().extend(back), sides.zw().extend(0.3 * alpha + 0.8 * around));
            if is_positive { (positive * ALBEDO).extend(alpha) } else { (negative * ALBEDO).extend(heat.min(1.0)) }
        })
    };
    [map(true), map(false), velocity]
}

/// The share of light that passes an optical `depth`. Scattering lets more through than an exponential would.
fn passing(depth: Vec4) -> Vec4 {
    (1.0 + depth * (0.55 + 0.03 * depth)).recip()
}

/// Draws the balls that cross depth `z` into the empty `slice`, and returns the corners of what it touched.
fn fill(slice: &mut Slice, now: &[Billow], soon: &[Billow], noise: &Volume, z: f32) -> Option<[[usize; 2]; 2]> {
    let (size, mut touched) = (slice.size(), None);
    for (billow, next) in now.iter().zip(soon).filter(|(billow, _)| (billow.center.z - z).abs() < billow.radius) {
        let reach = (billow.radius.powi(2) - (billow.center.z - z).powi(2)).sqrt();
        let [low, high] = [-reach, reach]
            .map(|reach| ((billow.center.xy() + reach) * size.as_vec2()).clamp(Vec2::ZERO, size.as_vec2() - 1.0));
        let [low, high] = [low.as_usizevec2(), high.as_usizevec2() + 1];
        touched = Some(touched.map_or([low, high], |[least, most]: [_; 2]| [low.min(least), high.max(most)]));
        let (softness, unturn) = (0.06 + 0.3 * (1.0 - billow.density), next.turn.inverse() * billow.turn * next.radius);
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let point = size.uv(x, y).extend(z);
            let offset = (point - billow.center) / billow.radius;
            if offset.length_squared() > 1.0 || slice[(x, y)].x >= billow.density {
                continue;
            }
            let crease = noise.sample(billow.anchor + billow.turn * offset).x;
            let inside = ((1.0 - offset.length() - 0.4 * crease) / softness).clamp(0.0, 1.0);
            // It thins out towards the ground and the frame's edges.
            let edges =
                ((0.92 - point.y) * 25.0).min((0.49 - (point.xy() - 0.5).abs().max_element()) * 20.0).clamp(0.0, 1.0);
            let density = inside * inside * (3.0 - 2.0 * inside) * billow.density * edges;
            if density > slice[(x, y)].x {
                // Soot forms on the bumps first, and the creases stay hot.
                let heat =
                    (billow.heat * (0.5 + 1.5 * crease) - 0.3 * (1.0 - billow.heat) * (1.0 - crease)).clamp(0.0, 1.0);
                let moved = (next.center + unturn * offset - point).xy();
                slice[(x, y)] = Vec4::new(density, heat * heat, moved.x, moved.y);
            }
        }
    }
    touched.map(|corners| corners.map(|corner| corner.to_array()))
}

/// The optical depth from each point of a slice to the right, the top, the left and the bottom.
fn shade(slice: &Slice, per_pixel: f32) -> Picture {
    let Size { width, height } = slice.size();
    let mut depths = Picture::filled(slice.size(), Vec4::ZERO);
    for side in 0..4 {
        let (steps, across) = if side % 2 == 0 { (width, height) } else { (height, width) };
        let (mut front, mut next) = (vec![0.0; across + 2], vec![0.0; across + 2]);
        for step in (0..steps).map(|step| if side == 0 || side == 3 { steps - 1 - step } else { step }) {
            for at in 0..across {
                let place = if side % 2 == 0 { (step, at) } else { (at, step) };
                // Spreading as it goes, a shadow draws no streak.
                depths[place][side] = (front[at] + front[at + 1] + front[at + 2]) / 3.0;
                next[at + 1] = depths[place][side] + slice[place].x * per_pixel;
            }
            std::mem::swap(&mut front, &mut next);
        }
    }
    depths
}
