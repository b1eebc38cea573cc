//! Reading a sheet: its grid, its empty cells, and cells that are not whole pixels.

use std::path::Path;
use std::sync::LazyLock;

use emberkit_core::flipbook::Grid;
use emberkit_core::{Alpha, Image, Picture, Size, Vec4, resample};
use rayon::prelude::*;
use regex::Regex;

/// The most cells along a side that a name or a guess can give. Larger numbers in a name are a size in pixels.
const MAX_CELLS: usize = 64;

/// Cells that differ by more than this are not frames of one effect.
const UNRELATED: f32 = 0.75;

static GRID: LazyLock<Regex> = LazyLock::new(|| Regex::new("([0-9]+)(?:x|X|×)([0-9]+)").expect("a valid pattern"));

/// The grid in a name such as `smoke_8x8.png`, and the name without it.
pub fn grid_in_name(path: &Path) -> Option<(Grid, String)> {
    let stem = path.file_stem()?.to_string_lossy();
    let grid = |found: regex::Captures| {
        let side = |at: usize| found[at].parse().ok().filter(|side| (1..=MAX_CELLS).contains(side));
        let span = found.get_match().range();
        let rest = format!("{}{}", stem[..span.start].trim_end_matches(['_', '-', ' ', '.']), &stem[span.end..]);
        Some((Grid::new(side(1)?, side(2)?), rest)).filter(|(grid, _)| grid.cells() > 1)
    };
    GRID.captures_iter(&stem).filter_map(grid).last()
}

/// Cell `index`. If the grid does not divide the sheet the cell is resampled, so that frames do not jitter.
pub fn cell(sheet: &Image, grid: Grid, index: usize) -> Image {
    let (place, size) = (grid.cell_pixels(sheet.size(), index), grid.covering_cell_size(sheet.size()));
    let pixels = sheet.crop(place.left, place.top, place.size);
    if grid.sheet_size(size) == sheet.size() {
        return pixels;
    }
    let mut picture = resample::image(&pixels, place.edges, size);
    if !sheet.is_float() {
        let ceiling = |pixel: Vec4| if sheet.alpha == Alpha::Straight { pixel.w.clamp(0.0, 1.0) } else { 1.0 };
        picture
            .pixels_mut()
            .iter_mut()
            .for_each(|pixel| *pixel = pixel.clamp(Vec4::ZERO, Vec4::splat(ceiling(*pixel))));
    }
    picture.into()
}

/// How many cells there are before the empty ones at the end: transparent, or black.
pub fn used_cells(sheet: &Image, grid: Grid) -> usize {
    let is_used = |index: &usize| {
        let place = grid.cell_pixels(sheet.size(), *index);
        let picture = sheet.crop(place.left, place.top, place.size).to_picture();
        let backdrop = if picture[(0, 0)].w == 1.0 { Vec4::W } else { Vec4::ZERO };
        // Below the darkest byte but one, which JPEG leaves in black.
        picture.pixels().iter().any(|pixel| (pixel - backdrop).abs().max_element() > 0.0004)
    };
    (0..grid.cells()).rev().find(is_used).map_or(0, |last| last + 1)
}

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
    fn jumpiness(&self, grid: Grid) -> f32 {
        let (size, backdrop) = (self.0.size(), self.0[(0, 0)]);
        let cell = Size::new((size.width / grid.columns).max(1), (size.height / grid.rows).max(1));
        let corner = |index: usize| {
            (index % grid.columns * size.width / grid.columns, index / grid.columns * size.height / grid.rows)
        };
        let (mut difference, mut content) = (0.0, 1e-6);
        for index in 1..grid.cells() {
            for y in (0..cell.height).step_by(2) {
                let [before, after] =
                    [corner(index - 1), corner(index)].map(|(left, top)| &self.0.row(top + y)[left..][..cell.width]);
                for (before, after) in before.iter().zip(after).step_by(2) {
                    difference += (before - after).abs().element_sum();
                    content += ((before - backdrop).abs() + (after - backdrop).abs()).element_sum();
                }
            }
        }
        difference / content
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
