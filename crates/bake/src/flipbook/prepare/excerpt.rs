//! Some of a source's frames, perhaps smaller.

use std::ops::Range;

use emberkit_core::{FrameSource, Image, Size, SourceError, Vec4, resample};

use super::SharedFrames;

pub struct Excerpt {
    pub source: SharedFrames,
    pub frames: Range<usize>,
    pub stride: usize,
    /// The longest that a side may be.
    pub side: usize,
}

impl FrameSource for Excerpt {
    fn count(&self) -> usize {
        self.frames.len().div_ceil(self.stride)
    }

    fn size(&self) -> Size {
        self.source.size().within(self.side)
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        let frame = self.source.frame(self.frames.start + index * self.stride)?;
        if frame.size() == self.size() {
            return Ok(frame);
        }
        let small = resample::image(&frame, frame.size().into(), self.size());
        // The filter overshoots, which would pass for light beyond white.
        Ok(if frame.is_float() { small } else { small.map(Vec4::saturate) }.into())
    }

    fn rate(&self, stated: Option<f64>) -> f64 {
        self.source.rate(stated) / self.stride as f64
    }

    fn is_sheet(&self) -> bool {
        self.source.is_sheet()
    }

    fn verify(&self, index: usize) -> Result<(), SourceError> {
        self.source.verify(self.frames.start + index * self.stride)
    }
}
