//! The room that a flipbook takes on screen.

use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::Flipbook;
use crate::{Region, Size};

/// Fainter than this, a wisp is not where an effect seems to stand.
const FAINT_ALPHA: f32 = 0.1;
/// The same for the light of one that hides nothing.
const FAINT_LIGHT: f32 = 0.02;

impl Flipbook {
    /// The source frame's size in pixels or, if that was not recorded, at the sharpest key's resolution.
    pub fn source_extent(&self) -> Vec2 {
        let cell = self.color.image.size().as_vec2() / self.grid.as_vec2();
        let sharpest = self.framing.boxes.iter().map(|part| cell / part.extent).fold(Vec2::ZERO, Vec2::max);
        self.framing.source.map_or(sharpest, Size::as_vec2)
    }

    /// The quad that covers the effect, relative to the middle of a source frame one unit high, with y down.
    pub fn quad(&self) -> Region {
        let (bounds, source) = (self.framing.bounds(), self.source_extent());
        Region { origin: (bounds.origin - 0.5) * source / source.y, extent: bounds.extent * source / source.y }
    }

    /// How far below the middle of that frame the effect ever reaches.
    pub fn base(&self) -> f32 {
        let lowest = |key: usize| {
            let (image, part) = (&self.color.image, self.framing.of_key(key));
            let (cell, scale) = (self.grid.cell_pixels(image.size(), key), self.color.scale * self.gain(key));
            let (mut row, glows) = (vec![Vec4::ZERO; cell.size.width], self.blending() != super::Blending::Alpha);
            let shows = |texel: &Vec4| {
                !self.additive && texel.w > FAINT_ALPHA || glows && texel.truncate().max_element() * scale > FAINT_LIGHT
            };
            let last = (0..cell.size.height).rfind(|y| {
                image.read_texels(cell.left, cell.top + y, &mut row);
                row.iter().any(shows)
            })?;
            Some(part.point(Vec2::splat((last + 1) as f32 / cell.size.height as f32)).y - 0.5)
        };
        (0..self.timeline.keys).into_par_iter().filter_map(lowest).reduce_with(f32::max).unwrap_or(0.0)
    }

    /// The key that shows most, to stand for the effect when it is still.
    pub fn fullest_key(&self) -> usize {
        const SAMPLES: Size = Size::new(24, 24);
        let amount = |key: usize| {
            let (image, cell) = (&self.color.image, self.grid.cell_pixels(self.color.image.size(), key));
            let texel = |at: usize| {
                let place = (SAMPLES.uv(at % SAMPLES.width, at / SAMPLES.width) * cell.size.as_vec2()).as_usizevec2();
                let texel = image.texel(cell.left + place.x, cell.top + place.y);
                texel.truncate().max_element().sqrt() * texel.w
            };
            (0..SAMPLES.area()).map(texel).sum::<f32>() * self.framing.of_key(key).extent.element_product()
        };
        (0..self.timeline.keys)
            .map(|key| (key, amount(key)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |most| most.0)
    }

    /// The share of the source frame that a quad covers if it follows the boxes, as a mean over the effect's life.
    pub fn fill(&self) -> f32 {
        const INSTANTS: usize = 256;
        let moment = |step: usize| self.timeline.moment(self.timeline.position((step as f64 + 0.5) / INSTANTS as f64));
        (0..INSTANTS).map(|step| self.framing.at(moment(step)).extent.element_product()).sum::<f32>() / INSTANTS as f32
    }
}
