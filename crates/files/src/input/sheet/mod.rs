//! Reading a sheet: its grid, the order and spacing of its cells, and cells that are empty or not whole pixels.

mod grid;
mod order;
mod overview;
mod spacing;

use emberkit_core::flipbook::Grid;
use emberkit_core::{Alpha, Image, Size, Vec4, resample};

pub use self::grid::{NamedGrid, grid_in_name};
pub use self::overview::Overview;
use self::spacing::Gaps;
use super::alpha::is_blank;
use super::{CellOrder, InputParams};
use crate::error::Problem;

/// How the cells lie in a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrangement {
    /// Its columns and rows.
    pub grid: Grid,
    /// The path through them.
    pub order: CellOrder,
    /// Pixels between cells.
    pub spacing: usize,
    /// Pixels around all of them.
    pub margin: usize,
    size: Size,
}

impl Arrangement {
    /// What `params` state, and the rest as the picture shows it.
    pub(super) fn of(sheet: &Image, grid: Grid, params: &InputParams) -> Result<Self, Problem> {
        let (size, overview) = (sheet.size(), Overview::new(sheet));
        let order = params.cell_order.unwrap_or_else(|| order::likeliest(&overview, grid));
        let Gaps { spacing, margin } = match (params.spacing, params.margin) {
            (None, None) => spacing::likeliest(sheet, &overview, grid, order),
            (spacing, margin) => Gaps { spacing: spacing.unwrap_or(0), margin: margin.unwrap_or(0) },
        };
        let found = Self { grid, order, spacing, margin, size };
        if found.has_gaps() && found.gaps().cell(size, grid).is_none() {
            Err(Problem::BadSpacing { size, grid })
        } else {
            Ok(found)
        }
    }

    /// Whether the cells are not simply in rows from the top left, edge to edge, as an engine takes them to be.
    pub fn is_unusual(&self) -> bool {
        self.order != CellOrder::Rows || self.has_gaps()
    }

    fn has_gaps(&self) -> bool {
        self.spacing + self.margin > 0
    }

    fn gaps(&self) -> Gaps {
        Gaps { spacing: self.spacing, margin: self.margin }
    }

    /// `sheet` without its gaps. It may be a companion of another size.
    pub(super) fn closed_up(&self, sheet: Image) -> Result<Image, Problem> {
        if !self.has_gaps() {
            return Ok(sheet);
        }
        let (size, grid) = (sheet.size(), self.grid);
        let [spacing, margin] = [self.spacing, self.margin].map(|pixels| pixels * size.width / self.size.width);
        let cell = Gaps { spacing, margin }.cell(size, grid).ok_or(Problem::BadSpacing { size, grid })?;
        let mut closed = sheet.crop(0, 0, grid.sheet_size(cell));
        for (column, row) in (0..grid.cells()).map(|index| (index % grid.columns, index / grid.columns)) {
            let pixels =
                sheet.crop(margin + column * (cell.width + spacing), margin + row * (cell.height + spacing), cell);
            closed.paste(column * cell.width, row * cell.height, &pixels);
        }
        Ok(closed)
    }

    /// The cells in the order of time.
    pub(super) fn path(&self) -> Vec<usize> {
        order::path(self.order, self.grid)
    }
}

/// The `pixels` of cell `index`. If the grid does not divide the sheet the cell is resampled, so that frames do not jitter.
pub fn aligned(pixels: Image, sheet: Size, grid: Grid, index: usize) -> Image {
    let (place, size) = (grid.cell_pixels(sheet, index), grid.covering_cell_size(sheet));
    if grid.sheet_size(size) == sheet {
        return pixels;
    }
    let mut picture = resample::image(&pixels, place.edges, size);
    if !pixels.is_float() {
        let ceiling = |pixel: Vec4| if pixels.alpha == Alpha::Straight { pixel.w.clamp(0.0, 1.0) } else { 1.0 };
        picture
            .pixels_mut()
            .iter_mut()
            .for_each(|pixel| *pixel = pixel.clamp(Vec4::ZERO, Vec4::splat(ceiling(*pixel))));
    }
    picture.into()
}

/// How many of `cells` come before the empty ones at the end: transparent, or black.
pub fn used_cells(sheet: &Image, grid: Grid, cells: &[usize]) -> usize {
    let is_used = |index: &usize| {
        let place = grid.cell_pixels(sheet.size(), *index);
        let pixels = sheet.crop(place.left, place.top, place.size);
        if is_blank(&pixels) {
            return false;
        }
        let picture = pixels.to_picture();
        let backdrop = if picture[(0, 0)].w == 1.0 { Vec4::W } else { Vec4::ZERO };
        // Below the darkest byte but one, which JPEG leaves in black.
        picture.pixels().iter().any(|pixel| (pixel - backdrop).abs().max_element() > 0.0004)
    };
    cells.iter().rposition(is_used).map_or(0, |last| last + 1)
}
