//! Tells a sheet's grid from its picture.

use emberkit_core::flipbook::Grid;
use emberkit_core::{Image, Picture, Size, Vec2, Vec4, resample};
use rayon::prelude::*;

use super::grid::MAX_CELLS;
use super::order::path;
use crate::input::CellOrder;

/// Cells that differ by more than this are not frames of one effect.
const UNRELATED: f32 = 0.75;

/// A small copy of a sheet, from which its grid can be told.
pub struct Overview(Picture);

impl Overview {
    pub fn new(sheet: &Image) -> Self {
        let size = sheet.size().within(1024);
        let picture = resample::image(sheet, sheet.size().into(), size);
        Self(picture.map(|pixel| pixel.clamp(Vec4::ZERO, Vec4::ONE).sqrt()))
    }

    /// The finest grid whose lines run through empty space and whose cells follow each other smoothly.
    pub fn likely_grid(&self) -> Option<Grid> {
        let (size, backdrop) = (self.0.size(), self.0[(0, 0)]);
        let (mut columns, mut rows) = (vec![0.0; size.width], vec![0.0; size.height]);
        for (y, row) in rows.iter_mut().enumerate() {
            for (column, pixel) in columns.iter_mut().zip(self.0.row(y)) {
                let content = (pixel - backdrop).abs().max_element();
                *column += content;
                *row += content;
            }
        }
        let rows = clean_divisions(&rows);
        let grids = clean_divisions(&columns)
            .into_iter()
            .flat_map(|columns| rows.iter().map(move |&rows| Grid::new(columns, rows)));
        let grids: Vec<Grid> = grids.filter(|grid| grid.cells() > 3).take(256).collect();
        let scored: Vec<(f32, Grid)> = grids.into_par_iter().map(|grid| (self.jumpiness(grid), grid)).collect();
        let smoothest = scored.iter().map(|grid| grid.0).fold(f32::MAX, f32::min);
        let plausible = scored.into_iter().filter(|grid| grid.0 < (1.3 * smoothest).clamp(0.6, UNRELATED));
        plausible.map(|grid| grid.1).max_by_key(|grid| grid.cells())
    }

    /// Whether `found` is clearly better than `named`.
    pub fn prefers(&self, found: Grid, named: Grid) -> bool {
        // An effect that touches its cell's edge hides some of the lines, so a coarser grid proves little.
        let only_coarser = named.columns.is_multiple_of(found.columns) && named.rows.is_multiple_of(found.rows);
        let (least, share) = if only_coarser { (0.5, 0.5) } else { (0.03, 0.7) };
        let jumpiness = self.jumpiness(named);
        jumpiness > least && self.jumpiness(found) < share * jumpiness
    }

    /// How much each cell differs from the next, relative to how much they hold: 0 if not at all, about 1 if
    /// their content never overlaps.
    pub fn jumpiness(&self, grid: Grid) -> f32 {
        let along = |order| {
            let steps = path(order, grid).windows(2).map(|pair| self.compare(grid, pair[0], pair[1])).sum::<Vec2>();
            steps.x / (steps.y + 1e-6)
        };
        // Rows are far more common, so columns must be clearly smoother.
        along(CellOrder::Rows).min(1.3 * along(CellOrder::Columns))
    }

    /// Every second row of cell `index`.
    fn rows(&self, grid: Grid, index: usize) -> impl Iterator<Item = &[Vec4]> {
        let size = self.0.size();
        let cell = Size::new((size.width / grid.columns).max(1), (size.height / grid.rows).max(1));
        let (left, top) =
            (index % grid.columns * size.width / grid.columns, index / grid.columns * size.height / grid.rows);
        (top..top + cell.height).step_by(2).map(move |y| &self.0.row(y)[left..][..cell.width])
    }

    /// How much two cells differ, and how much they hold.
    pub fn compare(&self, grid: Grid, first: usize, second: usize) -> Vec2 {
        let backdrop = self.0[(0, 0)];
        let pixels = self.rows(grid, first).zip(self.rows(grid, second)).flat_map(|(a, b)| a.iter().zip(b).step_by(2));
        pixels
            .map(|(a, b)| {
                Vec2::new((a - b).abs().element_sum(), ((a - backdrop).abs() + (b - backdrop).abs()).element_sum())
            })
            .sum()
    }

    /// The middle of what cell `index` shows, in fractions of the whole sheet.
    pub fn centroid(&self, grid: Grid, index: usize) -> Option<Vec2> {
        let (size, backdrop) = (self.0.size(), self.0[(0, 0)]);
        let place = grid.cell_pixels(size, index);
        let pixels =
            (0..place.size.area()).map(|at| (place.left + at % place.size.width, place.top + at / place.size.width));
        let sum: glam::DVec3 = pixels
            .map(|(x, y)| (size.uv(x, y).extend(1.0) * (self.0[(x, y)] - backdrop).length_squared()).as_dvec3())
            .sum();
        (sum.z > 0.1).then(|| (sum.truncate() / sum.z).as_vec2())
    }
}

/// The numbers of equal parts into which `profile` can be cut with next to nothing on the cuts.
fn clean_divisions(profile: &[f32]) -> Vec<usize> {
    let mean = profile.iter().sum::<f32>() / profile.len() as f32;
    let is_clean = |parts: &usize| {
        let on_cuts: f32 = (1..*parts).map(|cut| profile[cut * profile.len() / parts]).sum();
        on_cuts <= 0.1 * mean * (parts - 1) as f32
    };
    (1..=MAX_CELLS.min(profile.len() / 8)).filter(is_clean).collect()
}
