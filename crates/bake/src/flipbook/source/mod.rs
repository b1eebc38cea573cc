//! Stage 2: source frames as the bake sees them, cropped, resized and padded.

use emberkit_core::{Alpha, FrameSource, Image, Picture, Region, Size, Vec2, Vec4, resample};

use super::BakeError;
use super::base::sources::{Reading, Sources};
use super::plan::Plan;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub sources: &'a Sources<'a>,
    pub plan: &'a Plan,
    pub reading: Reading<'a>,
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
            let mut picture = self.framed(&frame, layer > 0 || survey.is_opaque());
            if frame.is_float() || frame.size() != self.plan.layout.cell {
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

    /// `frame` in a cell. The margins are clear or, with `extend`, continue the frame's edge.
    pub fn framed(&self, frame: &Image, extend: bool) -> Picture {
        let layout = self.plan.layout;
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
