//! Pictures for judging a bake against its source.

use glam::{Vec2, Vec3, Vec4Swizzles};

use super::{Blend, Flipbook, Framing};
use crate::{Image, Picture, color};

impl Flipbook {
    /// The nearest of a source's `count` frames to `position`, and that frame's own position.
    pub fn source_frame(&self, position: f64, count: usize) -> (usize, f64) {
        let per_key = (count - usize::from(!self.looping)) as f64 / self.intervals() as f64;
        let frame = (position * per_key).round();
        (frame as usize % count, frame / per_key)
    }

    /// A source frame, framed as a cell is.
    pub fn as_cell(&self, frame: &Image) -> Picture {
        let (source, size) = (frame.to_picture(), self.cell_size());
        let Framing { pivot, extent } = self.framing.unwrap_or_default();
        Picture::from_fn(size, |x, y| {
            let uv = (size.uv(x, y) - Vec2::from(pivot)) * Vec2::from(extent) + 0.5;
            source.bilinear(uv.clamp(Vec2::ZERO, Vec2::ONE) * source.size().as_vec2())
                * f32::from(uv == uv.clamp(Vec2::ZERO, Vec2::ONE))
        })
    }

    /// Where playback at `position` differs from `wanted`: black for none, through red to white at a quarter of the range.
    pub fn error_picture(&self, position: f64, blend: Blend, wanted: &Picture) -> Picture {
        let shown = self.picture(position, blend);
        Picture::from_fn(shown.size(), |x, y| {
            let heat = 12.0 * color::squared_error(shown[(x, y)], wanted[(x, y)]).sqrt();
            (heat - Vec3::new(0.0, 1.0, 2.0)).clamp(Vec3::ZERO, Vec3::ONE).powf(2.2).extend(1.0)
        })
    }

    /// How far the key before `position` moves at `uv` in one interval, in cell UV with y down.
    pub fn travel(&self, position: f64, uv: Vec2) -> Vec2 {
        let (motion, key) = (&self.motion.image, position as usize % self.frames);
        let cell = self.grid.cell_pixels(motion.size(), key);
        let texel = (cell.edges.origin + uv * cell.edges.extent).min(motion.size().as_vec2() - 1.0);
        (motion.texel(texel.x as usize, texel.y as usize).xy() * 2.0 - 1.0) * Vec2::new(self.strength, -self.strength)
    }
}
