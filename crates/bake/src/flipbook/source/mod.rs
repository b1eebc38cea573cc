//! Stage 2: source frames as the bake sees them, cropped, resized and padded.

pub mod probes;

use emberkit_core::{Alpha, FrameSource, Image, Picture, Region, Size, Vec2, Vec4, resample};

use self::probes::Probes;
use super::BakeError;
use super::base::sources::{Reading, Sources};
use super::plan::Plan;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub sources: &'a Sources<'a>,
    pub plan: &'a Plan,
    pub reading: Reading<'a>,
    /// Where a few pixels of each frame are kept.
    pub probes: &'a Probes,
}

impl Reader<'_> {
    /// Every layer of source frame `index`.
    pub fn layers(&self, index: usize) -> Result<Vec<Picture>, BakeError> {
        let read = |(layer, source): (usize, &dyn FrameSource)| {
            let (mut frame, survey) = (self.reading.frame(source, index)?, &self.plan.surveys[layer]);
            if let Some(ceiling) = self.plan.storages[layer].ceiling().filter(|_| survey.has_strays()) {
                // Before a filter can spread them.
                frame = frame.to_picture().map(|pixel| pixel.min(Vec4::splat(ceiling))).into();
            }
            if layer == 0 {
                self.probes.keep(self.plan, index, &frame);
            }
            let mut picture = self.framed(&frame, index, layer > 0 || survey.is_opaque());
            if frame.is_float() || frame.size() != self.plan.layout.cell || self.plan.schedule.fits_keys {
                self.plan.storages[layer].normalize(&mut picture);
            }
            if layer == 0 && survey.glows() && self.plan.alpha() == Alpha::Straight {
                let carry = |pixel: Vec4| pixel.w.max(pixel.with_w(0.0).max_element() / survey.peak()).min(1.0);
                picture.pixels_mut().iter_mut().for_each(|pixel| pixel.w = carry(*pixel));
            }
            Ok(picture)
        };
        self.sources.layers().enumerate().map(read).collect()
    }

    /// `frame` as a cell shows it at the time of `index`. The margins are clear or, with `extend`, continue the frame's edge.
    pub fn framed(&self, frame: &Image, index: usize, extend: bool) -> Picture {
        let layout = self.plan.layout;
        if self.plan.schedule.fits_keys {
            let (part, pixels) = (self.plan.part_at(index as f64), frame.size().as_vec2());
            let region = Region { origin: part.origin * pixels, extent: part.extent * pixels };
            let mut picture = resample::image(frame, region, layout.work);
            if !extend {
                fill_outside(&mut picture, Region::from(layout.content).within(layout.cell.into()), Vec4::ZERO);
            }
            return picture;
        }
        let (crop, content) = (layout.crop, layout.content);
        let scale = frame.size().as_vec2() / layout.frame.as_vec2();
        let region = Region {
            origin: Vec2::new(crop.left as f32, crop.top as f32) * scale,
            extent: crop.size.as_vec2() * scale,
        };
        let inner = resample::image(frame, region, content.size);
        if content.size == layout.cell {
            return inner;
        }
        let Size { width, height } = content.size;
        let nearest = |x: usize, y: usize| {
            inner[(x.saturating_sub(content.left).min(width - 1), y.saturating_sub(content.top).min(height - 1))]
        };
        let mut cell = Picture::from_fn(layout.cell, |x, y| if extend { nearest(x, y) } else { Vec4::ZERO });
        cell.paste(content.left, content.top, &inner);
        cell
    }

    /// A key of a sheet that is kept, with whatever colour it has under its transparent pixels.
    pub fn kept_key(&self, index: usize) -> Result<Option<Picture>, BakeError> {
        if !self.plan.keep_color {
            return Ok(None);
        }
        let frame = self.reading.frame(self.sources.color, index)?;
        Ok((frame.alpha == self.plan.alpha()).then(|| Image { alpha: Alpha::Premultiplied, ..frame }.to_picture()))
    }
}

/// Sets the pixels of `picture` whose centres lie outside `kept`, which is in its UV.
pub fn fill_outside(picture: &mut Picture, kept: Region, fill: Vec4) {
    let size = picture.size();
    let [first, end] =
        [kept.origin, kept.end()].map(|uv| (uv.clamp(Vec2::ZERO, Vec2::ONE) * size.as_vec2()).round().as_usizevec2());
    for y in 0..size.height {
        let (row, columns) = (picture.row_mut(y), if (first.y..end.y).contains(&y) { first.x..end.x } else { 0..0 });
        row[..columns.start].fill(fill);
        row[columns.end..].fill(fill);
    }
}
