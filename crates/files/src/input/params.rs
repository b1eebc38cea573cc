//! What a user can say about an input.

use std::ops::RangeInclusive;

use emberkit_core::flipbook::Grid;
use emberkit_core::params::Value;
use emberkit_core::{Alpha, MAX_SIDE};

emberkit_core::choice! {
    /// The path through a sheet's cells.
    pub enum CellOrder {
        /// Left to right, then top to bottom.
        Rows = "rows",
        /// Left to right, then bottom to top.
        RowsUp = "rows-up",
        /// Top to bottom, then left to right.
        Columns = "columns",
        /// Bottom to top, then left to right.
        ColumnsUp = "columns-up",
        /// Row by row from the top, with every second one from right to left.
        Snake = "snake",
    }
}

emberkit_core::params! {
    /// How to read an input, where it does not say so itself.
    pub struct InputParams {
        /// The input is a sheet with these columns and rows. By default they come from a name such as smoke_8x8.png.
        pub sheet: Option<Grid> = None;
        /// How a sheet's cells follow each other. By default the order in which they join up, and else in rows.
        pub cell_order: Option<CellOrder> = None;
        /// Pixels between a sheet's cells. By default it is told from the picture.
        pub spacing: Option<usize> = None, 0..=MAX_SIDE;
        /// Pixels around all of a sheet's cells. By default it is told from the picture.
        pub margin: Option<usize> = None, 0..=MAX_SIDE;
        /// Keep frames that regularly repeat the one before, for an effect that is meant to move on twos.
        pub keep_repeats: bool = false;
        /// The first and last frame to use, as numbered in the file names. Sheets and animations count from 1.
        pub range: Option<FrameRange> = None;
        /// How the source stores alpha. By default as its files declare; else floats are premultiplied, and the rest is judged by its edges.
        pub input_alpha: Option<Alpha> = None;
    }
}

/// Frame numbers from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FrameRange {
    /// The first frame's number.
    pub first: i64,
    /// The last frame's number.
    pub last: i64,
}

impl FrameRange {
    /// The numbers to use out of `first` to `last`, or `None` if `range` reaches outside them.
    pub(super) fn within(range: Option<Self>, first: i64, last: i64) -> Option<RangeInclusive<i64>> {
        let range = range.unwrap_or(Self { first, last });
        (first <= range.first && range.last <= last).then_some(range.first..=range.last)
    }
}

impl Value for FrameRange {
    fn placeholder() -> Option<String> {
        Some("FIRST-LAST".into())
    }

    fn parse(text: &str) -> Result<Self, String> {
        let split = |(at, _): (usize, &str)| {
            Some(Self { first: text[..at].trim().parse().ok()?, last: text[at + 1..].trim().parse().ok()? })
        };
        let range = text.match_indices(['-', ':']).find_map(split).filter(|range| range.first < range.last);
        range.ok_or_else(|| "it must be two rising frame numbers, such as 1001-1120".into())
    }

    fn text(&self) -> Option<String> {
        Some(format!("{}-{}", self.first, self.last))
    }
}
