//! Why a bake can fail.

use emberkit_core::flipbook::{Budget, Grid};
use emberkit_core::params::ParamError;
use emberkit_core::{MAX_FRAMES, MAX_SIDE, NoRoom, Size, SourceError};

/// Why frames cannot be baked. Each message gives the cause and the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BakeError {
    /// A parameter is out of its range.
    #[error(transparent)]
    Param(#[from] ParamError),
    /// A frame could not be read.
    #[error(transparent)]
    Source(SourceError),
    /// There are fewer than two frames.
    #[error("one frame has no motion to measure; if this is a sheet, give its grid, as in `.sheet = 8x8`")]
    SingleFrame,
    /// There are more than [`MAX_FRAMES`].
    #[error("{frames} frames are more than the limit of {MAX_FRAMES}; split the sequence")]
    TooLong {
        /// The source's frames.
        frames: usize,
    },
    /// There are more keys than frames.
    #[error("{keys} keys were asked for, but there are only {frames} frames; lower `.frames`")]
    TooFewFrames {
        /// Asked for.
        keys: usize,
        /// Left once a loop is closed.
        frames: usize,
    },
    /// There are more keys than cells.
    #[error("{keys} keys do not fit a grid of {grid}; keep fewer with `.frames`, or enlarge `.grid`")]
    GridTooSmall {
        /// Asked for.
        keys: usize,
        /// The grid.
        grid: Grid,
    },
    /// A sheet would exceed [`MAX_SIDE`].
    #[error("the sheet would be {size}, but GPUs stop at {MAX_SIDE} px a side; shrink it, as in `.size = 4096`")]
    SheetTooLarge {
        /// Its size.
        size: Size,
    },
    /// Cells would have too few pixels to fit vectors to.
    #[error(
        "cells would hold less than {least} px a side, too little to show motion; raise `.size` or lower `.padding`"
    )]
    CellsTooSmall {
        /// The least side, without padding.
        least: usize,
    },
    /// A cell would take too much memory to fit.
    #[error("cells of {cell} are larger than the limit of {most}x{most}; shrink them, as in `.size = 4096`")]
    CellsTooLarge {
        /// Its size.
        cell: Size,
        /// The side of a square of the largest area.
        most: usize,
    },
    /// A loop's overlap would overlap itself.
    #[error("an overlap of {overlap} is more than half of the {frames} frames; lower `.overlap`")]
    OverlapTooLong {
        /// Asked for.
        overlap: usize,
        /// The source's frames.
        frames: usize,
    },
    /// A pass is longer or shorter than the effect.
    #[error("the pass `{name}` has {found} frames but the effect has {expected}; render the same range for both")]
    PassLength {
        /// The pass.
        name: String,
        /// Its frames.
        found: usize,
        /// The effect's.
        expected: usize,
    },
    /// A pass's fourth channel cannot be stored.
    #[error("the fourth channel of the pass `{name}` lies outside 0 to 1; move it to a pass of its own")]
    PassAlpha {
        /// The pass.
        name: String,
    },
    /// Two passes would share a file.
    #[error("two passes are called `{name}`; rename one")]
    SamePass {
        /// Their name.
        name: String,
    },
    /// The smallest sheets that the other settings allow take more than the budget.
    #[error("a budget of {budget} cannot be met; the least with these settings is `.budget = {least}`")]
    OverBudget {
        /// Asked for.
        budget: Budget,
        /// The least that can be met.
        least: Budget,
    },
    /// Parameters contradict each other, whatever the frames.
    #[error("{0}")]
    Conflict(&'static str),
    /// A frame is not of its source's size.
    #[error("frame {index} is {found} but the first is {expected}; export all frames at one size")]
    MixedSizes {
        /// The frame, from zero.
        index: usize,
        /// Its size.
        found: Size,
        /// The source's.
        expected: Size,
    },
    /// It would not fit in memory.
    #[error("this bake {0}; shrink the sheet with `.size`, or lower `.padding`")]
    NoRoom(#[from] NoRoom),
    /// The caller cancelled it.
    #[error("the bake was cancelled")]
    Cancelled,
}
