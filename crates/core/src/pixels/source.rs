//! Where a baker gets its frames.

use crate::{Image, Size};

/// The most frames in one sequence: over 55 minutes at 30 frames a second.
pub const MAX_FRAMES: usize = 100_000;

/// Why a frame could not be read. Its message should name the frame.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// Frames of one size that can be read in any order, from several threads at once.
pub trait FrameSource: Sync {
    /// How many frames there are.
    fn count(&self) -> usize;

    /// The size of every frame.
    fn size(&self) -> Size;

    /// Frame `index`, counted from zero.
    fn frame(&self, index: usize) -> Result<Image, SourceError>;

    /// Its frames per second, given the rate that the user `stated` for the scene that it shows.
    fn rate(&self, stated: Option<f64>) -> f64 {
        stated.unwrap_or(crate::flipbook::DEFAULT_RATE)
    }

    /// Whether its frames were chosen as keys already, as a sheet's were, so that a bake keeps all of them.
    fn is_sheet(&self) -> bool {
        false
    }

    /// Fails if frame `index` is damaged. It is called for the frames that a bake has no need to read.
    fn verify(&self, index: usize) -> Result<(), SourceError> {
        self.frame(index).map(drop)
    }
}

impl FrameSource for Vec<Image> {
    fn count(&self) -> usize {
        self.len()
    }

    fn size(&self) -> Size {
        self.first().map_or(Size::new(0, 0), Image::size)
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        Ok(self[index].clone())
    }
}
