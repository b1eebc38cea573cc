//! What a sheet's name says of its grid.

use std::path::Path;
use std::sync::LazyLock;

use emberkit_core::Size;
use emberkit_core::flipbook::Grid;
use regex::Regex;

use super::Overview;

/// The most cells along a side that a name or a guess can give. Larger numbers in a name are a size in pixels.
pub const MAX_CELLS: usize = 64;
/// No effect fits in fewer pixels a side, so numbers that would leave such cells mean the other thing.
const SMALLEST_CELL: usize = 8;

static PAIR: LazyLock<Regex> = LazyLock::new(|| Regex::new("([0-9]+)(?:x|X|×)([0-9]+)").expect("a valid pattern"));

/// Two numbers in a name, as in `smoke_8x8.png`: columns and rows, or else a cell's width and height.
#[derive(Clone, PartialEq)]
pub struct NamedGrid {
    pub numbers: [usize; 2],
    /// The name without them.
    pub rest: String,
}

/// The last pair in the name that could be a grid, or else the last pair.
pub fn grid_in_name(path: &Path) -> Option<NamedGrid> {
    let stem = path.file_stem()?.to_string_lossy();
    let pair = |found: regex::Captures| {
        let (numbers, span) = ([found[1].parse().ok()?, found[2].parse().ok()?], found.get_match().range());
        let rest = format!("{}{}", stem[..span.start].trim_end_matches(['_', '-', ' ', '.']), &stem[span.end..]);
        (!numbers.contains(&0) && numbers != [1, 1]).then_some(NamedGrid { numbers, rest })
    };
    PAIR.captures_iter(&stem).filter_map(pair).max_by_key(|named| named.as_grid().is_some())
}

impl NamedGrid {
    pub fn as_grid(&self) -> Option<Grid> {
        self.numbers.iter().all(|&count| count <= MAX_CELLS).then(|| self.numbers.into())
    }

    /// The grid of a sheet of `size` whose cells have these numbers as their size, with any one spacing.
    fn as_cell(&self, size: Size) -> Option<Grid> {
        let [width, height] = self.numbers;
        let fit = |(spacing, margin): (usize, usize)| {
            let count = |side: usize, cell: usize| {
                let room = (side + spacing).checked_sub(2 * margin).filter(|_| cell <= side)?;
                room.is_multiple_of(cell + spacing).then(|| room / (cell + spacing))
            };
            Some(Grid::new(count(size.width, width)?, count(size.height, height)?)).filter(|grid| grid.cells() > 1)
        };
        let gaps =
            (0..=width.min(height).min(size.shorter()) / 4).flat_map(|spacing| [(spacing, 0), (spacing, spacing)]);
        gaps.filter(|_| width.min(height) >= SMALLEST_CELL).find_map(fit)
    }

    /// What it means for this sheet.
    pub fn for_sheet(&self, size: Size, overview: &Overview) -> Option<Grid> {
        match (self.as_grid(), self.as_cell(size)) {
            (Some(grid), Some(of_cells)) if grid.cell_size(size).shorter() < SMALLEST_CELL => Some(of_cells),
            // A multiple of the true grid is smooth too, so the cell size must be what the picture shows.
            (Some(grid), Some(of_cells))
                if overview.likely_grid() == Some(of_cells) && overview.prefers(of_cells, grid) =>
            {
                Some(of_cells)
            }
            (grid, of_cells) => grid.or(of_cells),
        }
    }
}
