//! The grids and sheets that fit a budget.

use emberkit_core::flipbook::{Budget, Compression, Grid, MAX_KEYS, Params};
use emberkit_core::{Blocks, MAX_SIDE, Size, Texture, Vec2};

use crate::flipbook::BakeError;
use crate::flipbook::plan::Plan;
use crate::flipbook::plan::layout::{BLOCK, MAX_CELL_SIDE, MIN_SIDE};

/// A longer grid would make a strip that some GPUs cannot hold.
const LONGEST_GRID: usize = 4;
/// Cells that are not whole texels are resampled after their fit, and are worth this share of their side.
const RESAMPLED: f32 = 0.8;
/// Either gives the vectors about an eighth of the bytes. With less, fire tears; with more, smoke blurs.
const BC5_MOTION_SCALE: f64 = 0.45;
const PLAIN_MOTION_SCALE: f64 = 0.21;

/// Spare bytes enlarge the vectors in this many steps, to twice their side at most.
const MAX_GROWTH: usize = 64;

#[derive(Clone, Copy)]
pub struct Choice {
    pub keys: usize,
    pub grid: Grid,
    /// The colour's and the motion's.
    pub sheets: [Size; 2],
    padding: usize,
}

impl Choice {
    /// What a key is worth, in texels across and down.
    pub fn texels(&self) -> Vec2 {
        let cell = self.sheets[0].as_vec2() / self.grid.as_vec2();
        (cell - 2.0 * self.padding as f32) * if cell.fract() == Vec2::ZERO { 1.0 } else { RESAMPLED }
    }
}

pub struct Sizes<'a> {
    pub plan: &'a Plan,
    pub params: &'a Params,
    pub compression: Compression,
    /// A typical box's height over its width.
    pub aspect: f32,
}

impl Sizes<'_> {
    /// For each grid, the largest sheets in about the effect's shape. There is at least one.
    pub fn within(&self, budget: Budget) -> Result<Vec<Choice>, BakeError> {
        let (mut choices, mut least) = (Vec::new(), None::<usize>);
        for (keys, grid) in self.grids() {
            let (widths, heights) = (self.sides(grid.columns, 0), self.sides(grid.rows, 1));
            let widths = self.params.size.map_or(widths, |width| vec![width]);
            let choice = |width: usize, height: usize| self.choice(keys, grid, Size::new(width, height));
            let fits = |width: usize, height: usize| self.bytes(choice(width, height).sheets) <= budget.0;
            let Some((&narrowest, &lowest)) = widths.first().zip(heights.first()) else { continue };
            if narrowest < grid.columns * self.least_side() || narrowest > grid.columns * MAX_CELL_SIDE {
                continue;
            }
            // A width that is held must not be met with cells that are squashed flat.
            let in_shape = |width: usize, share: f32| {
                let wanted = share * self.aspect * (width * grid.rows) as f32 / grid.columns as f32;
                heights[heights.partition_point(|&height| (height as f32) < wanted).min(heights.len() - 1)]
            };
            let lowest = if self.params.size.is_some() { in_shape(narrowest, 0.5) } else { lowest };
            let smallest = self.bytes(choice(narrowest, lowest).sheets);
            least = Some(least.map_or(smallest, |least| least.min(smallest)));
            let shaped = widths.partition_point(|&width| fits(width, in_shape(width, 1.0)));
            for &width in
                widths.iter().take(shaped + 2).skip(shaped.saturating_sub(2)).filter(|&&width| fits(width, lowest))
            {
                choices.push(choice(width, heights[heights.partition_point(|&height| fits(width, height)) - 1]));
            }
        }
        match least {
            _ if !choices.is_empty() => Ok(choices),
            Some(least) => Err(BakeError::OverBudget { budget, least: Budget(least) }),
            None => Err(BakeError::Conflict(
                "no sheet can hold such cells; change `.size`, `.grid`, `.frames` or `.padding`",
            )),
        }
    }

    /// `choice` with finer vectors, as far as rounding has left room.
    pub fn with_spare_on_motion(&self, choice: Choice, budget: Budget) -> Choice {
        let finer = (0..=MAX_GROWTH).map(|step| self.motion_scale() * (1.0 + step as f64 / MAX_GROWTH as f64));
        let sheets = finer.map(|scale| [choice.sheets[0], self.motion_sheet(choice.grid, choice.sheets[0], scale)]);
        let affordable =
            sheets.take_while(|&sheets| self.params.motion_scale.is_none() && self.bytes(sheets) <= budget.0);
        Choice { sheets: affordable.last().unwrap_or(choice.sheets), ..choice }
    }

    /// Counts of keys, and grids that have no row or column to spare for them.
    fn grids(&self) -> Vec<(usize, Grid)> {
        let most = self.params.frames.unwrap_or(self.plan.schedule.frame_count().min(MAX_KEYS));
        if let Some(grid) = self.params.grid {
            return vec![(most.min(grid.cells()), grid)];
        }
        let sides = 1..=(MAX_KEYS * LONGEST_GRID).isqrt();
        let all = sides.clone().flat_map(|rows| sides.clone().map(move |columns| Grid::new(columns, rows)));
        let is_allowed = |&(keys, grid @ Grid { columns, rows }): &(usize, Grid)| {
            let (longer, shorter) = (columns.max(rows), columns.min(rows));
            let is_snug = match self.params.stock {
                true => grid == Grid::square_for(keys),
                false if self.params.power_of_two => grid.cells() < 2 * keys,
                false => grid.cells() - keys < shorter,
            };
            is_snug && longer <= LONGEST_GRID * shorter && keys >= self.params.frames.unwrap_or(2)
        };
        all.map(|grid| (most.min(grid.cells()), grid)).filter(is_allowed).collect()
    }

    fn least_side(&self) -> usize {
        2 * MIN_SIDE + 2 * self.params.padding
    }

    /// What a sheet of so many `cells` may measure along `axis`, up to where they have the source's pixels.
    fn sides(&self, cells: usize, axis: usize) -> Vec<usize> {
        let crop = self.plan.layout.crop.size;
        let most = ([crop.width, crop.height][axis] + 2 * self.params.padding).max(self.least_side());
        let [least, most] = [self.least_side(), most].map(|side| side.min(MAX_CELL_SIDE) * cells);
        let sides: Vec<usize> = match self.params.power_of_two {
            true => {
                (least.next_power_of_two().ilog2()..=most.next_power_of_two().ilog2()).map(|power| 1 << power).collect()
            }
            false => (least.div_ceil(BLOCK * cells)..=most.div_ceil(BLOCK * cells))
                .map(|blocks| blocks * BLOCK * cells)
                .collect(),
        };
        sides.into_iter().filter(|&side| side <= MAX_SIDE && side >= self.least_side() * cells).collect()
    }

    fn motion_scale(&self) -> f64 {
        let usual = if self.compression == Compression::All { BC5_MOTION_SCALE } else { PLAIN_MOTION_SCALE };
        self.params.motion_scale.unwrap_or(usual)
    }

    fn choice(&self, keys: usize, grid: Grid, color: Size) -> Choice {
        Choice {
            keys,
            grid,
            sheets: [color, self.motion_sheet(grid, color, self.motion_scale())],
            padding: self.params.padding,
        }
    }

    fn motion_sheet(&self, grid: Grid, color: Size, scale: f64) -> Size {
        let unit = if self.compression == Compression::All { BLOCK } else { 1 };
        let side = |color: usize, cells: usize| {
            let wanted = (color as f64 * scale).max((MIN_SIDE * cells) as f64).min(color as f64);
            match self.params.power_of_two {
                true => 1 << wanted.log2().round() as u32,
                false => ((wanted / (unit * cells) as f64).round() as usize * unit * cells).min(color),
            }
        };
        Size::new(side(color.width, grid.columns), side(color.height, grid.rows))
    }

    fn bytes(&self, [color, motion]: [Size; 2]) -> usize {
        let [color_blocks, motion_blocks] = self.compression.blocks();
        // Floats take some multiple of four bytes.
        let layers: usize =
            self.plan.storages.iter().map(|storage| storage.texel_bytes() / Blocks::Rgba8.bytes(Size::new(1, 1))).sum();
        layers * Texture::level_sizes(color).map(|level| color_blocks.bytes(level)).sum::<usize>()
            + motion_blocks.bytes(motion)
    }
}
