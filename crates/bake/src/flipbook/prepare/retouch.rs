//! Frames that are faded in time and towards their edges, or given alpha.

use emberkit_core::color::{encode_srgb, is_black};
use emberkit_core::{FrameSource, Image, Size, SourceError, Vec4};

use super::{Preparation, SharedFrames};
use crate::flipbook::BakeError;
use crate::flipbook::base::sources::Reading;

pub struct Retouched {
    source: SharedFrames,
    preparation: Preparation,
    /// If not, it fades to black.
    fades_alpha: bool,
}

impl Retouched {
    pub fn color(source: SharedFrames, preparation: &Preparation, reading: Reading) -> Result<Self, BakeError> {
        let is_on_black = is_black(reading.frame(&*source, source.count() / 2)?.backdrop());
        Ok(Self {
            source,
            preparation: preparation.clone(),
            fades_alpha: preparation.alpha_from_brightness || !is_on_black,
        })
    }

    /// Alpha is light too in a six-way map, and in any other pass it is data.
    pub fn pass(source: SharedFrames, preparation: &Preparation, fades_alpha: bool) -> Self {
        Self { source, preparation: Preparation { alpha_from_brightness: false, ..preparation.clone() }, fades_alpha }
    }
}

/// Rises smoothly from 0 to 1 over `length`.
fn ramp(distance: usize, length: f32) -> f32 {
    let t = if length > 0.0 { (distance as f32 / length).min(1.0) } else { 1.0 };
    t * t * (3.0 - 2.0 * t)
}

impl FrameSource for Retouched {
    fn count(&self) -> usize {
        self.source.count()
    }

    fn size(&self) -> Size {
        self.source.size()
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        let Preparation { fade_in, fade_out, edge_fade, alpha_from_brightness, .. } = self.preparation;
        let mut picture = self.source.frame(index)?.to_picture();
        let (size, now) =
            (picture.size(), ramp(index, fade_in as f32) * ramp(self.count() - 1 - index, fade_out as f32));
        let inside = |at: usize, side: usize| ramp(at.min(side - 1 - at), edge_fade * size.shorter() as f32);
        let columns = Vec::from_iter((0..size.width).map(|x| now * inside(x, size.width)));
        for y in 0..size.height {
            for (pixel, column) in picture.row_mut(y).iter_mut().zip(&columns) {
                if alpha_from_brightness {
                    // As bright as it looks. That is never less than its light, so straight alpha can carry the colour.
                    pixel.w = pixel.w.min(encode_srgb(pixel.truncate().max_element().clamp(0.0, 1.0)));
                }
                let share = Vec4::splat(column * inside(y, size.height));
                *pixel *= if self.fades_alpha { share } else { share.with_w(1.0) };
            }
        }
        Ok(picture.into())
    }

    fn rate(&self, stated: Option<f64>) -> f64 {
        self.source.rate(stated)
    }

    fn is_sheet(&self) -> bool {
        self.source.is_sheet()
    }

    fn verify(&self, index: usize) -> Result<(), SourceError> {
        self.source.verify(index)
    }
}
