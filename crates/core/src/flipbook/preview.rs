//! Playback as pictures for people: slowed down, beside a cross-fade, on a backdrop.

use glam::Vec4;

use super::{Blend, DEFAULT_RATE, Flipbook, Sheet};
use crate::color::{quantize, srgb_encoder, unpremultiply_glow};
use crate::{Raster, Size, Transfer};

crate::choice! {
    /// What an effect is shown on.
    pub enum Backdrop {
        /// Nothing: the picture keeps its alpha.
        None = "none",
        /// Black.
        Black = "black",
        /// A dark grey.
        Dark = "dark",
        /// A light grey.
        Light = "light",
    }
}

crate::params! {
    /// How to show a flipbook.
    pub struct PlayParams {
        /// Draw one picture at this position, in keys: 2.25 is a quarter of the way from key 2 to key 3.
        pub at: Option<f64> = None, -1e9..=1e9;
        /// How many times slower than the source the animation plays.
        pub slow: f64 = 1.0, 0.01..=1000.0;
        /// The animation's frames per second.
        pub fps: f64 = DEFAULT_RATE, 0.1..=1000.0;
        /// Show a plain cross-fade on the left, and the motion vectors on the right.
        pub compare: bool = false;
        /// What lies behind the effect. By default nothing, or dark grey in a GIF, which has no soft alpha.
        pub backdrop: Option<Backdrop> = None;
    }
}

/// Draws one sheet of a flipbook as [`PlayParams`] ask.
pub struct Preview<'a> {
    /// The flipbook.
    pub book: &'a Flipbook,
    /// Its colour sheet, or one of its passes.
    pub sheet: &'a Sheet,
    /// How to show it.
    pub params: &'a PlayParams,
}

impl Preview<'_> {
    fn blends(&self) -> &'static [Blend] {
        if self.params.compare { &[Blend::CrossFade, Blend::Motion] } else { &[Blend::Motion] }
    }

    /// The size of each picture.
    pub fn size(&self) -> Size {
        let one = self.book.view().1;
        Size::new(one.width * self.blends().len(), one.height)
    }

    fn steps(&self) -> usize {
        ((self.book.timeline.seconds() * self.params.slow * self.params.fps).round() as usize).max(1)
    }

    /// How many frames the animation has. A one-shot ends on its last key, and a loop just before its first.
    pub fn count(&self) -> usize {
        self.steps().saturating_add(usize::from(!self.book.timeline.looping))
    }

    /// The position of the animation's frame `index`.
    pub fn position(&self, index: usize) -> f64 {
        self.book.timeline.position(index as f64 / self.steps() as f64)
    }

    /// The picture at `position` in sRGB with straight alpha. A data pass keeps its values.
    pub fn draw(&self, position: f64) -> Raster<[u8; 4]> {
        let is_data = self.sheet.image.transfer == Transfer::Linear && !std::ptr::eq(self.sheet, &self.book.color);
        let grey = match self.params.backdrop {
            None | Some(Backdrop::None) => None,
            Some(Backdrop::Black) => Some(0.0),
            Some(Backdrop::Dark) => Some(crate::color::BACKDROPS[0]),
            Some(Backdrop::Light) => Some(crate::color::BACKDROPS[1]),
        };
        let ((part, size), srgb) = (self.book.view(), srgb_encoder());
        let (scale, offset) = (Vec4::splat(self.sheet.scale).with_w(1.0), Vec4::splat(self.sheet.offset).with_w(0.0));
        let finish = |pixel: Vec4| match grey {
            _ if is_data => quantize((pixel - offset) / scale),
            Some(grey) => srgb(self.book.over(pixel, grey)),
            None => srgb(unpremultiply_glow(pixel)),
        };
        let mut picture = Raster::filled(self.size(), [0; 4]);
        for (side, &blend) in self.blends().iter().enumerate() {
            let shader = self.book.shader_for(self.sheet, part, position, blend);
            picture.paste(side * size.width, 0, &Raster::from_fn(size, |x, y| finish(shader(size.uv(x, y)))));
        }
        picture
    }
}
