//! Stage 1: fills in every default, and refuses a bake that cannot be made before its memory is taken.

mod draft;
pub mod effort;
mod ends;
pub mod layout;
pub mod schedule;
mod settings;
mod storage;
pub mod survey;

use emberkit_core::flipbook::{Compression, Format, Framing};
use emberkit_core::{Alpha, Region};

pub use self::draft::Draft;
pub use self::ends::Ends;
use self::layout::Layout;
use self::schedule::Schedule;
use self::storage::Storage;
pub use self::survey::Rectangle;
use self::survey::Survey;

/// What one pixel of one key takes while it is fitted: its pyramid, its targets', and the frames that they come from.
const BYTES_IN_WINDOW: usize = 130;

pub struct Plan {
    pub schedule: Schedule,
    pub layout: Layout,
    pub framing: Framing,
    /// Each key's share of the colour sheet's scale, if one scale cannot serve them all.
    pub gains: Option<Vec<f32>>,
    /// Whether it cannot, but the shaders know of no gains.
    pub lacks_gains: bool,
    /// Whether the sheets were chosen for a budget, and so have nothing that players do not need.
    pub is_budgeted: bool,
    /// Whether what surrounds the effect may be left out.
    pub is_croppable: bool,
    /// Whether it is for shaders that keep their reads inside a cell.
    pub clamped: bool,
    /// How many frames at the source's end are morphed into its start.
    pub overlap: usize,
    /// A last frame that is the same as the first is left out.
    pub ends: Ends,
    pub additive: bool,
    pub lit: bool,
    pub two_way: bool,
    pub keep_color: bool,
    pub format: Format,
    pub compression: Compression,
    /// Of each layer.
    pub surveys: Vec<Survey>,
    pub storages: Vec<Storage>,
}

impl Plan {
    /// How many key intervals are in memory at once. Longer windows repeat less work. This never depends on the machine, so
    /// neither does the result.
    pub fn window(&self) -> usize {
        (4096 / (self.layout.work.area() * self.storages.len()).isqrt() + 1).clamp(3, 16)
    }

    /// About the most bytes that the bake holds.
    fn memory(&self) -> usize {
        let Layout { work, color_sheet, motion_sheet, frame, .. } = self.layout;
        let window = work.area()
            * self.storages.len()
            * (self.window().min(self.schedule.intervals()) + 1)
            * BYTES_IN_WINDOW
            * if self.schedule.fits_keys { 2 } else { 1 };
        // Each sheet is held a second time while it is encoded, and vectors are floats until all are known.
        let sheets: usize = self.storages.iter().map(|storage| 2 * storage.texel_bytes() * color_sheet.area()).sum();
        let vectors = motion_sheet.area() * if self.two_way { 20 } else { 12 };
        window + sheets + vectors + frame.area() * 16 * rayon::current_num_threads()
    }

    /// What the scale of `key` is multiplied by in `layer`.
    pub fn gain(&self, layer: usize, key: usize) -> f32 {
        self.gains.as_ref().filter(|_| layer == 0).map_or(1.0, |gains| gains[key])
    }

    /// The brightest that `key` may be baked in `layer`.
    pub fn ceiling(&self, layer: usize, key: usize) -> f32 {
        match (layer, self.storages[layer].ceiling()) {
            (0, None) if self.alpha() == Alpha::Premultiplied => f32::MAX,
            (0, _) => self.surveys[0].peak() * self.gain(0, key),
            _ => 1.0,
        }
    }

    /// What a cell shows of the source frame at `time`.
    pub fn part_at(&self, time: f64) -> Region {
        self.framing.at(self.schedule.timeline.moment(self.schedule.position(time)))
    }

    /// How the colour sheet stores alpha.
    pub fn alpha(&self) -> Alpha {
        self.storages[0].alpha
    }
}
