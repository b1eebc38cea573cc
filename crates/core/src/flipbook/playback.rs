//! What a GPU shows for a flipbook, computed on the CPU.
//!
//! Both keys are carried to the present instant before they are mixed; mixing them in place would show each wisp
//! twice. Sampling is bilinear and repeating. In format 1, as in Unity and Unreal, nothing keeps it inside a cell.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::{Flipbook, Grid, Moment, Role, Sheet};
use crate::{Alpha, Image, MAX_SIDE, Picture, Region, Size, color};

/// How the time between two keys is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// With the motion vectors.
    Motion,
    /// Without them, for comparison.
    CrossFade,
}

impl Flipbook {
    /// What [`Self::picture`] shows of the source frame, and at what size: the cell at its own, or the whole frame if the
    /// cell moves.
    pub fn view(&self) -> (Region, Size) {
        let source = self.source_extent().round().clamp(Vec2::ONE, Vec2::splat(MAX_SIDE as f32));
        match self.framing.moves() {
            true => (Region::UNIT, Size::new(source.x as usize, source.y as usize)),
            false => (self.framing.bounds(), self.cell_size()),
        }
    }

    /// The picture at `position`, which counts keys: 2.25 is a quarter of the way from key 2 to key 3.
    ///
    /// A loop wraps around, and a one-shot holds its first and last key.
    pub fn picture(&self, position: f64, blend: Blend) -> Picture {
        let (size, shader) = (self.view().1, self.shader(position, blend));
        Picture::from_fn(size, |x, y| shader(size.uv(x, y)))
    }

    /// A `pixel` of its pictures, blended onto an opaque `grey`.
    #[inline]
    pub fn over(&self, pixel: Vec4, grey: f32) -> Vec4 {
        color::over(if self.additive { pixel.with_w(0.0) } else { pixel }, grey).extend(1.0)
    }

    /// The picture at `position` as a function from its UV, y down, to premultiplied linear light.
    pub fn shader(&self, position: f64, blend: Blend) -> impl Fn(Vec2) -> Vec4 + Sync {
        self.shader_for(&self.color, self.view().0, position, blend)
    }

    /// Like [`Self::shader`], for any of its sheets, with UV that spans any `part` of the source frame. Six-way maps are
    /// shown under a fixed light.
    pub fn shader_for(&self, sheet: &Sheet, part: Region, position: f64, blend: Blend) -> impl Fn(Vec2) -> Vec4 + Sync {
        let Moment { keys, t } = self.timeline.moment(position);
        let shader = |sheet| self.key_pair(sheet, keys).shader(part, t, blend);
        let negative = self.pass(Role::SixWay).filter(|_| std::ptr::eq(sheet, &self.color)).map(shader);
        let own = shader(sheet);
        move |uv| negative.as_ref().map_or_else(|| own(uv), |negative| studio(own(uv), negative(uv)))
    }

    /// Decodes two consecutive `keys` of `sheet`, for any number of moments between them.
    pub fn key_pair(&self, sheet: &Sheet, keys: [usize; 2]) -> KeyPair {
        let tiles = |sheet: &Sheet, reach| {
            keys.map(|key| Tile::new(&sheet.image, self.grid, key, (!self.clamped).then_some(reach)))
        };
        let gain = |key| if std::ptr::eq(sheet, &self.color) { self.gain(key) } else { 1.0 };
        KeyPair {
            tiles: Arc::new([tiles(sheet, self.strength.abs()), tiles(&self.motion, 0.0)]),
            scales: keys.map(|key| Vec4::splat(gain(key) * sheet.scale).with_w(1.0)),
            offset: Vec4::splat(sheet.offset).with_w(0.0),
            boxes: keys.map(|key| self.framing.of_key(key)),
            alpha: sheet.image.alpha,
            strength: self.strength,
            two_way: self.two_way,
        }
    }
}

/// The twin of the kernel's `flipbook_studio`.
fn studio(positive: Vec4, negative: Vec4) -> Vec4 {
    let mean = (positive + negative).xyz().element_sum() / 6.0;
    (fire(negative.w) + 0.25 * mean + 0.4 * positive.y + 0.2 * (negative.x + negative.z)).extend(positive.w)
}

/// The twin of its `flipbook_fire`.
pub(crate) fn fire(heat: f32) -> Vec3 {
    Vec3::new(1.0, 0.14 + 0.36 * heat, 0.01 + 0.12 * heat * heat) * (5.0 * heat * heat / (heat + 0.1))
}

/// Two consecutive keys, ready to be played.
#[derive(Clone)]
pub struct KeyPair {
    /// Their texels, and their vectors.
    tiles: Arc<[[Tile; 2]; 2]>,
    scales: [Vec4; 2],
    offset: Vec4,
    boxes: [Region; 2],
    alpha: Alpha,
    strength: f32,
    two_way: bool,
}

impl KeyPair {
    /// The picture `t` of the way from the first to the second, as a function of UV that spans `part` of the source frame.
    pub fn shader(&self, part: Region, t: f32, blend: Blend) -> impl Fn(Vec2) -> Vec4 + Sync + use<> {
        let Self { tiles, scales, offset, boxes, alpha, strength, two_way } = self.clone();
        let (shares, in_cell) = ([scales[0] * (1.0 - t), scales[1] * t], part.within(boxes[0].lerp(boxes[1], t)));
        let travel = move |stored: Vec2| (stored * 2.0 - 1.0) * Vec2::new(strength, -strength);
        move |uv| {
            let ([[from, to], motion], uv) = (&*tiles, in_cell.point(uv));
            if (uv - 0.5).abs().max_element() > 0.5 {
                return Vec4::ZERO;
            }
            let [forth, back] = match blend {
                Blend::Motion => [motion[0].sample(uv), motion[1].sample(uv)],
                Blend::CrossFade => [Vec4::splat(0.5); 2],
            };
            let leaving = from.sample(uv - t * travel(forth.xy()));
            let arriving = to.sample(uv + (1.0 - t) * travel(if two_way { back.zw() } else { back.xy() }));
            let mixed = leaving * shares[0] + arriving * shares[1] + offset;
            if alpha == Alpha::Straight { color::premultiply(mixed) } else { mixed }
        }
    }
}

/// A cell of a sheet and what surrounds it, decoded once.
struct Tile {
    texels: Picture,
    /// Where the cell lies in `texels`, in pixels.
    cell: Region,
    /// The lowest and highest UV that is read.
    limits: [Vec2; 2],
}

impl Tile {
    /// `reach` is how far outside the cell it will be sampled, in cell UV. With none, reads are clamped to the cell.
    fn new(sheet: &Image, grid: Grid, key: usize, reach: Option<f32>) -> Self {
        let (whole, place) = (sheet.size(), grid.cell_pixels(sheet.size(), key));
        let inset = reach.map_or(0.5 / place.edges.extent, |_| Vec2::MIN);
        let margin = (reach.unwrap_or(0.0) * place.edges.extent).ceil() + 2.0;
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
        Self {
            texels,
            cell: Region { origin: place.edges.origin + margin, ..place.edges },
            limits: [inset, 1.0 - inset],
        }
    }

    #[inline(always)]
    fn sample(&self, uv: Vec2) -> Vec4 {
        /// Adding this leaves a number's nearest integer in its mantissa, which is much faster than a cast.
        const ROUNDER: f32 = 12_582_912.0;
        // Texel centres lie at halves, so this rounds to the texel before. The margin makes clamping needless.
        let place = self.cell.origin - 1.0 + uv.max(self.limits[0]).min(self.limits[1]) * self.cell.extent;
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
