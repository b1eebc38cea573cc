//! What a bake reads.

use emberkit_core::flipbook::PassName;
use emberkit_core::{FrameSource, Image, Progress};
use rayon::prelude::*;

use crate::flipbook::BakeError;

/// The frames of an effect, and what was rendered alongside them.
///
/// Every source has the same number of frames. Sizes may differ, so long as the frames show the same view.
pub struct Sources<'a> {
    /// The effect itself.
    pub color: &'a dyn FrameSource,
    /// A renderer's velocity pass, as [`Image::data`], in any scale and orientation.
    pub velocity: Option<&'a dyn FrameSource>,
    /// Passes to pack in the same indexing. Their channels are kept apart, so label them premultiplied.
    pub passes: Vec<(PassName, &'a dyn FrameSource)>,
}

impl<'a> Sources<'a> {
    /// Just the effect.
    pub fn new(color: &'a dyn FrameSource) -> Self {
        Self { color, velocity: None, passes: Vec::new() }
    }

    /// The colour, then the passes.
    pub(in crate::flipbook) fn layers(&self) -> impl Iterator<Item = &'a dyn FrameSource> {
        [self.color].into_iter().chain(self.passes.iter().map(|pass| pass.1))
    }

    pub(in crate::flipbook) fn check(&self) -> Result<(), BakeError> {
        for (at, (name, pass)) in self.passes.iter().enumerate() {
            let (name, found, expected) = (name.to_string(), pass.count(), self.color.count());
            if self.passes[..at].iter().any(|(other, _)| other.to_string().eq_ignore_ascii_case(&name)) {
                return Err(BakeError::SamePass { name });
            }
            if found != expected {
                return Err(BakeError::PassLength { name, found, expected });
            }
        }
        Ok(())
    }
}

/// Reads frames until the bake is cancelled.
#[derive(Clone, Copy)]
pub struct Reading<'a>(pub &'a dyn Progress);

impl Reading<'_> {
    pub fn proceed(self) -> Result<(), BakeError> {
        if self.0.cancelled() { Err(BakeError::Cancelled) } else { Ok(()) }
    }

    pub fn frame(self, source: &dyn FrameSource, index: usize) -> Result<Image, BakeError> {
        self.proceed()?;
        let frame = source.frame(index).map_err(BakeError::Source)?;
        let (found, expected) = (frame.size(), source.size());
        if found == expected { Ok(frame) } else { Err(BakeError::MixedSizes { index, found, expected }) }
    }

    /// Fails on the earliest of `frames` that is damaged.
    pub fn verify(self, source: &dyn FrameSource, frames: &[usize]) -> Result<(), BakeError> {
        let verify = |&index: &usize| self.proceed().and_then(|()| source.verify(index).map_err(BakeError::Source));
        frames.par_iter().map(verify).find_first(Result::is_err).unwrap_or(Ok(()))
    }
}
