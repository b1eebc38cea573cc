//! Finds the space that a packer has left between a sheet's cells. Cut evenly, such a sheet drifts along each row and
//! jumps back at its end.

use emberkit_core::flipbook::Grid;
use emberkit_core::{Image, Size, Vec2};

use super::Overview;
use super::order::path;
use crate::input::CellOrder;

/// Packers leave a few pixels. Wider strips of nothing are part of the cells.
const WIDEST: usize = 32;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gaps {
    pub spacing: usize,
    pub margin: usize,
}

impl Gaps {
    /// The size of a cell, if whole ones fill a sheet of `size`.
    pub fn cell(self, size: Size, grid: Grid) -> Option<Size> {
        let side = |whole: usize, count: usize| {
            let room = whole.checked_sub(2 * self.margin + (count - 1) * self.spacing)?;
            (room > 0 && room.is_multiple_of(count)).then_some(room / count)
        };
        Some(Size::new(side(size.width, grid.columns)?, side(size.height, grid.rows)?))
    }

    /// Whether every line of pixels in the gaps has a single colour.
    fn are_plain(self, sheet: &Image, cell: Size) -> bool {
        let Size { width, height } = sheet.size();
        let is_gap = |at: usize, side: usize| at < self.margin || (at - self.margin) % (side + self.spacing) >= side;
        let light = |x, y| emberkit_core::color::premultiply(sheet.texel(x, y));
        let is_like = |(x, y), (first_x, first_y)| light(x, y).abs_diff_eq(light(first_x, first_y), 0.01);
        (0..width).filter(|&x| is_gap(x, cell.width)).all(|x| (0..height).all(|y| is_like((x, y), (x, 0))))
            && (0..height).filter(|&y| is_gap(y, cell.height)).all(|y| (0..width).all(|x| is_like((x, y), (0, y))))
    }

    /// Whether the gaps are drawn lines: unlike the edge of the cells beside them.
    fn are_ruled(self, sheet: &Image, cell: Size, grid: Grid) -> bool {
        let (last, top) = (self.margin + cell.width - 1, self.margin);
        let light = |x| emberkit_core::color::premultiply(sheet.texel(x, top));
        let differs = |a, b| !light(a).abs_diff_eq(light(b), 0.1);
        grid.columns > 1 && differs(last, last + 1) && differs(last + self.spacing, last + self.spacing + 1)
    }
}

/// No gaps, unless the picture shows some.
pub fn likeliest(sheet: &Image, overview: &Overview, grid: Grid, order: CellOrder) -> Gaps {
    let (size, cells) = (sheet.size(), path(order, grid));
    let centroids: Vec<Option<Vec2>> = cells.iter().map(|&cell| overview.centroid(grid, cell)).collect();
    let place = |step: usize| Size::new(cells[step] % grid.columns, cells[step] / grid.columns).as_vec2();
    // How far the effect jumps on each axis where the path turns, if cells are this far apart.
    let jumps = |pitch: Vec2| {
        let bend =
            |at: &dyn Fn(usize) -> Option<Vec2>, step: usize| Some(at(step - 1)? - 2.0 * at(step)? + at(step + 1)?);
        let jump = |step| {
            let turn = bend(&|step| Some(place(step)), step).filter(|&turn| turn != Vec2::ZERO)?;
            Some((bend(&|step| centroids[step], step)? * size.as_vec2() - turn * pitch).abs())
        };
        (1..cells.len() - 1).filter_map(jump).sum::<Vec2>()
    };
    let even = jumps(size.as_vec2() / grid.as_vec2());
    let is_round = |size: Size| size.width.is_power_of_two() && size.height.is_power_of_two();
    let score = |gaps: Gaps| {
        let cell = gaps.cell(size, grid).filter(|cell| 4 * gaps.spacing <= cell.shorter())?;
        let left = jumps(cell.as_vec2() + gaps.spacing as f32);
        let is_shown = match () {
            () if gaps.are_ruled(sheet, cell, grid) => true,
            // A single line has no turn to jump at.
            () if grid.rows == 1 || grid.columns == 1 => {
                cell.width == cell.height
                    && !is_round(grid.cell_size(size))
                    && grid.cell_size(size).width != grid.cell_size(size).height
            }
            () if is_round(cell) && !is_round(size) => left.element_sum() <= 1.1 * even.element_sum(),
            // Rows of variations jump back too, but only along the rows.
            () => {
                left.element_sum() < 0.5 * even.element_sum()
                    && left.cmplt(even * if is_round(size) { 0.7 } else { 1.5 }).all()
            }
        };
        (is_shown && gaps.are_plain(sheet, cell)).then_some((
            !gaps.are_ruled(sheet, cell, grid),
            left.element_sum(),
            gaps,
        ))
    };
    let candidates = (1..=WIDEST).flat_map(|spacing| [0, spacing, spacing / 2].map(|margin| Gaps { spacing, margin }));
    // Half the spacing as a margin moves no cell, and only matters if it is drawn.
    let found = candidates.filter_map(score).filter(|(is_clear, _, gaps)| !is_clear || 2 * gaps.margin != gaps.spacing);
    found.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2).unwrap_or_default()
}
