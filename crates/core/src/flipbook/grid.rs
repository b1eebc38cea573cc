//! How a sheet is divided into cells.

use std::fmt;

use glam::Vec2;

use crate::params::Value;
use crate::{MAX_SIDE, Region, Size};

/// Columns and rows of equal cells, numbered left to right and then top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
pub struct Grid {
    /// Cells across.
    pub columns: usize,
    /// Cells down.
    pub rows: usize,
}

/// The pixels of a sheet whose centres lie in one cell.
#[derive(Clone, Copy, Debug)]
pub struct CellPixels {
    /// The first column of pixels.
    pub left: usize,
    /// The first row of pixels.
    pub top: usize,
    /// How many pixels there are.
    pub size: Size,
    /// The cell's true edges, relative to the first pixel. They fall inside pixels if the grid does not divide the sheet.
    pub edges: Region,
}

impl Grid {
    /// A grid of `columns` by `rows`.
    pub const fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows }
    }

    /// The smallest square grid with at least `cells` cells.
    pub fn square_for(cells: usize) -> Self {
        let side = cells.saturating_sub(1).isqrt() + 1;
        Self::new(side, side)
    }

    /// The number of cells.
    pub const fn cells(self) -> usize {
        self.columns.saturating_mul(self.rows)
    }

    /// Columns and rows as a vector.
    pub fn as_vec2(self) -> Vec2 {
        Size::new(self.columns, self.rows).as_vec2()
    }

    /// The size of a sheet made of cells of `cell`.
    pub const fn sheet_size(self, cell: Size) -> Size {
        Size::new(cell.width.saturating_mul(self.columns), cell.height.saturating_mul(self.rows))
    }

    /// The size of a cell of `sheet`, rounded down.
    pub const fn cell_size(self, sheet: Size) -> Size {
        Size::new(sheet.width / self.columns, sheet.height / self.rows)
    }

    /// The size of a cell of `sheet`, rounded up.
    pub const fn covering_cell_size(self, sheet: Size) -> Size {
        Size::new(sheet.width.div_ceil(self.columns), sheet.height.div_ceil(self.rows))
    }

    /// Where cell `index` lies in `sheet`.
    pub fn cell_pixels(self, sheet: Size, index: usize) -> CellPixels {
        let axis = |side: usize, cells: usize, at: usize| {
            let edge = |at: usize| (side * at) as f64 / cells as f64;
            let (first, end) = (edge(at).round(), edge(at + 1).round());
            (first as usize, (end - first) as usize, (edge(at) - first) as f32, edge(1) as f32)
        };
        let (left, width, x, across) = axis(sheet.width, self.columns, index % self.columns);
        let (top, height, y, down) = axis(sheet.height, self.rows, index / self.columns);
        let edges = Region { origin: Vec2::new(x, y), extent: Vec2::new(across, down) };
        CellPixels { left, top, size: Size::new(width, height), edges }
    }
}

impl From<[usize; 2]> for Grid {
    fn from([columns, rows]: [usize; 2]) -> Self {
        Self::new(columns, rows)
    }
}

impl From<Grid> for [usize; 2] {
    fn from(grid: Grid) -> Self {
        [grid.columns, grid.rows]
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

impl Value for Grid {
    fn placeholder() -> Option<String> {
        Some("CxR".into())
    }

    fn parse(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        text.split_once(['x', 'X', '×'])
            .and_then(|(columns, rows)| Some(Self::new(side(columns)?, side(rows)?)))
            .ok_or_else(|| "it must be columns x rows, such as 8x8".into())
    }

    fn text(&self) -> Option<String> {
        Some(self.to_string())
    }
}
