//! What a GPU shows for a flipbook, computed on the CPU.
//!
//! Both keys are carried to the present instant before they are mixed; mixing them in place would show each wisp
//! twice. As in Unity and Unreal, sampling is bilinear and repeating, and nothing keeps it inside a cell.

use glam::{Vec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::{Flipbook, Grid, Sheet};
use crate::{Alpha, Image, Picture, Region, Size, color};

/// How the time between two keys is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// With the motion vectors.
    Motion,
    /// Without them, for comparison.
    CrossFade,
}

impl Flipbook {
    /// The picture at `position`, which counts keys: 2.25 is a quarter of the way from key 2 to key 3.
    ///
    /// A loop wraps around, and a one-shot holds its first and last key.
    pub fn picture(&self, position: f64, blend: Blend) -> Picture {
        let (size, shader) = (self.cell_size(), self.shader(position, blend));
        Picture::from_fn(size, |x, y| shader(size.uv(x, y)))
    }

    /// The picture at `position` as a function from cell UV, y down, to premultiplied linear light.
    pub fn shader(&self, position: f64, blend: Blend) -> impl Fn(Vec2) -> Vec4 + Sync {
        self.shader_for(&self.color, position, blend)
    }

    /// Like [`Self::shader`], for any sheet in this flipbook's layout, such as one of its passes.
    pub fn shader_for(&self, sheet: &Sheet, position: f64, blend: Blend) -> impl Fn(Vec2) -> Vec4 + Sync {
        let (scale, offset) = (Vec4::splat(sheet.scale).with_w(1.0), Vec4::splat(sheet.offset).with_w(0.0));
        let (sheet, motion) = (&sheet.image, &self.motion.image);
        let end = self.intervals() as f64;
        let position = if self.looping { position.rem_euclid(end) } else { position.clamp(0.0, end) };
        let (key, t) = (position as usize % self.frames, position.fract() as f32);
        let keys = [key, (key + 1) % self.frames];
        let strength = if blend == Blend::Motion { self.strength } else { 0.0 };
        let [from, to] = keys.map(|key| Tile::new(sheet, self.grid, key, strength.abs()));
        let motion = (strength != 0.0).then(|| keys.map(|key| Tile::new(motion, self.grid, key, 0.0)));
        let (two_way, alpha) = (self.two_way, sheet.alpha);
        let travel = move |stored: Vec2| (stored * 2.0 - 1.0) * Vec2::new(strength, -strength);
        move |uv| {
            let [forth, back] =
                motion.as_ref().map_or([Vec4::splat(0.5); 2], |[from, to]| [from.sample(uv), to.sample(uv)]);
            let leaving = from.sample(uv - t * travel(forth.xy()));
            let arriving = to.sample(uv + (1.0 - t) * travel(if two_way { back.zw() } else { back.xy() }));
            let mixed = leaving.lerp(arriving, t) * scale + offset;
            if alpha == Alpha::Straight { color::premultiply(mixed) } else { mixed }
        }
    }
}

/// A cell of a sheet and what surrounds it, decoded once.
struct Tile {
    texels: Picture,
    /// Where the cell lies in `texels`, in pixels.
    cell: Region,
}

impl Tile {
    /// `reach` is how far outside the cell it will be sampled, in cell UV.
    fn new(sheet: &Image, grid: Grid, key: usize, reach: f32) -> Self {
        let (whole, place) = (sheet.size(), grid.cell_pixels(sheet.size(), key));
        let margin = (reach * place.edges.extent).ceil() + 2.0;
        let size = Size::new(place.size.width + 2 * margin.x as usize, place.size.height + 2 * margin.y as usize);
        let wrap = |first: usize, margin: f32, side: usize| {
            (first as isize - margin as isize).rem_euclid(side as isize) as usize
        };
        let (left, top) = (wrap(place.left, margin.x, whole.width), wrap(place.top, margin.y, whole.height));
        let mut texels = Picture::filled(size, Vec4::ZERO);
        texels.par_rows_mut().for_each(|(y, row)| {
            let (head, wrapped) = row.split_at_mut(size.width.min(whole.width - left));
            sheet.read_texels(left, (top + y) % whole.height, head);
            wrapped.chunks_mut(whole.width).for_each(|lap| sheet.read_texels(0, (top + y) % whole.height, lap));
        });
        Self { texels, cell: Region { origin: place.edges.origin + margin, ..place.edges } }
    }

    #[inline(always)]
    fn sample(&self, uv: Vec2) -> Vec4 {
        /// Adding this leaves a number's nearest integer in its mantissa, which is much faster than a cast.
        const ROUNDER: f32 = 12_582_912.0;
        // Texel centres lie at halves, so this rounds to the texel before. The margin makes clamping needless.
        let place = self.cell.origin - 1.0 + uv * self.cell.extent;
        let rounded = place + ROUNDER;
        let [x, y] = rounded.to_array().map(|value| (value.to_bits() & 0x3f_ffff) as usize);
        let (t, width) = (place + 0.5 - (rounded - ROUNDER), self.texels.size().width);
        let Some([top_left, top_right, .., left, right]) =
            self.texels.pixels().get(y * width + x..(y + 1) * width + x + 2)
        else {
            return Vec4::ZERO;
        };
        top_left.lerp(*top_right, t.x).lerp(left.lerp(*right, t.x), t.y)
    }
}
