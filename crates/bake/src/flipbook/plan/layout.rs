//! The sizes of the sheets, and where a source frame lands in a cell.

use emberkit_core::flipbook::{Compression, Grid, Params};
use emberkit_core::{MAX_SIDE, Region, Size, Vec2};

use super::effort::Effort;
use super::survey::Rectangle;
use crate::flipbook::BakeError;

/// The least that bicubic sampling can work on.
pub const MIN_SIDE: usize = 4;

/// A cell has at most the area of a square of this side, which takes about 7 GB to fit.
pub const MAX_CELL_SIDE: usize = 4096;

/// The side of a compressed block. A block that spanned two cells would mix their colours.
pub const BLOCK: usize = 4;

const DEFAULT_MOTION_SCALE: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Layout {
    pub grid: Grid,
    pub color_sheet: Size,
    pub motion_sheet: Size,
    /// A cell of the colour sheet, rounded up.
    pub cell: Size,
    /// The size at which the source is read and playback is judged: the cell's, or more if keys are shrunk.
    pub work: Size,
    pub effort: Effort,
    pub motion_cell: Size,
    /// The source frame's size, and the part of it that is used.
    pub frame: Size,
    pub crop: Rectangle,
    /// Where that part lies in the cell.
    pub content: Rectangle,
}

impl Layout {
    pub fn new(
        grid: Grid,
        frame: Size,
        crop: Rectangle,
        params: &Params,
        compression: Compression,
    ) -> Result<Self, BakeError> {
        let snug = snug_sheet(grid, crop.size, params)?;
        let color_sheet = match params.size {
            _ if params.power_of_two => Size::new(snug.width.next_power_of_two(), snug.height.next_power_of_two()),
            _ if compression == Compression::None || params.keep_color => snug,
            Some(width) if grid.sheet_size(grid.cell_size(snug)).width != width => {
                Size::new(width, snug.height.next_multiple_of(BLOCK))
            }
            Some(width) => Size::new(width, whole_blocks(grid, snug).height),
            None => whole_blocks(grid, snug),
        };
        let cell = grid.covering_cell_size(within_limit(color_sheet)?);
        if cell.area() > MAX_CELL_SIDE * MAX_CELL_SIDE {
            return Err(BakeError::CellsTooLarge { cell, most: MAX_CELL_SIDE });
        }
        let padded = grid.covering_cell_size(snug);
        let size = Size::new(padded.width - 2 * params.padding, padded.height - 2 * params.padding);

        let motion_scale = params.motion_scale.unwrap_or(DEFAULT_MOTION_SCALE);
        let scaled = if grid.sheet_size(cell) == color_sheet && !params.power_of_two {
            grid.sheet_size(cell.scaled(motion_scale))
        } else {
            let scaled = color_sheet.scaled(motion_scale);
            Size::new(scaled.width.max(grid.columns), scaled.height.max(grid.rows))
        };
        let motion_sheet = match compression {
            _ if params.power_of_two => Size::new(scaled.width.next_power_of_two(), scaled.height.next_power_of_two()),
            Compression::All => within_limit(whole_blocks(grid, scaled))?,
            _ => scaled,
        };
        Ok(Self::of_sheets(grid, [color_sheet, motion_sheet], size, frame, crop))
    }

    /// With `crop` shown at the size of `content`, in the middle of each cell.
    pub fn of_sheets(
        grid: Grid,
        [color_sheet, motion_sheet]: [Size; 2],
        content: Size,
        frame: Size,
        crop: Rectangle,
    ) -> Self {
        let [cell, motion_cell] = [color_sheet, motion_sheet].map(|sheet| grid.covering_cell_size(sheet));
        let shrinkage = crop.size.as_vec2() / content.as_vec2();
        let effort = Effort::for_sheet(color_sheet);
        let work = (cell.as_vec2() * shrinkage.clamp(Vec2::ONE, Vec2::splat(effort.oversampling))).round();
        let (left, top) = ((cell.width - content.width) / 2, (cell.height - content.height) / 2);
        let (work, content) = (Size::new(work.x as usize, work.y as usize), Rectangle { left, top, size: content });
        Self { grid, color_sheet, motion_sheet, cell, work, effort, motion_cell, frame, crop, content }
    }

    /// The part of the source frame that a cell shows, in fractions of that frame.
    pub fn part(self) -> Region {
        self.part_around(self.crop.into())
    }

    /// The same, if its content is these `pixels` of the source.
    pub fn part_around(self, pixels: Region) -> Region {
        let cell = Region::from(self.cell).within(self.content.into());
        let shown = pixels.within(self.frame.into());
        Region { origin: shown.point(cell.origin), extent: shown.extent * cell.extent }
    }
}

/// Refuses a width that was asked for, but that the other settings rule out.
pub fn check_width(params: &Params, compression: Compression) -> Result<(), BakeError> {
    match params.size {
        Some(width) if params.power_of_two && !width.is_power_of_two() => {
            Err(BakeError::Conflict("`.power_of_two` needs a `.size` such as 1024 or 2048"))
        }
        Some(width) if compression != Compression::None && width % BLOCK != 0 => {
            Err(BakeError::Conflict("block compression needs a `.size` that is a multiple of 4"))
        }
        _ => Ok(()),
    }
}

/// The sheet that holds `content` and its padding, and nothing more.
fn snug_sheet(grid: Grid, content: Size, params: &Params) -> Result<Size, BakeError> {
    let margins = 2 * params.padding;
    let sheet = match params.size {
        None => grid.sheet_size(Size::new(content.width + margins, content.height + margins)),
        Some(width) => {
            let across = width as f64 / grid.columns as f64;
            let down = (across - margins as f64) * content.height as f64 / content.width as f64 + margins as f64;
            // Square cells stay square, even if they are not whole pixels.
            let down = if content.width == content.height { down } else { down.round() };
            Size::new(width, (down * grid.rows as f64).round() as usize)
        }
    };
    match grid.cell_size(within_limit(sheet)?).shorter() {
        side if side >= MIN_SIDE + margins => Ok(sheet),
        _ => Err(BakeError::CellsTooSmall { least: MIN_SIDE }),
    }
}

fn within_limit(sheet: Size) -> Result<Size, BakeError> {
    if sheet.longer() > MAX_SIDE { Err(BakeError::SheetTooLarge { size: sheet }) } else { Ok(sheet) }
}

/// The next larger sheet in which no block spans two cells.
fn whole_blocks(grid: Grid, sheet: Size) -> Size {
    let cell = grid.covering_cell_size(sheet);
    grid.sheet_size(Size::new(cell.width.next_multiple_of(BLOCK), cell.height.next_multiple_of(BLOCK)))
}
