//! A flipbook: key frames in a sheet, and a second sheet of vectors that carry each key towards its neighbours.

mod grid;
mod inspect;
mod params;
mod pass;
mod playback;
mod preview;

pub use grid::{CellPixels, Grid};
pub use params::{Compression, DEFAULT_KEYS, DEFAULT_RATE, Format, MAX_KEYS, Params};
pub use pass::PassName;
pub use playback::Blend;
pub use preview::{Backdrop, PlayParams, Preview};

use std::collections::BTreeMap;

use crate::{Image, Size, Texture};

/// One texture of a flipbook.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// The texels that a GPU reads at full size.
    pub image: Image,
    /// The same with mips and perhaps compression, for a sheet that is bound for DDS or KTX2.
    pub texture: Option<Texture>,
    /// Red, green and blue stand for `offset + scale * value`, which fits any range into 8 bits.
    pub scale: f32,
    /// See `scale`.
    pub offset: f32,
}

impl From<Image> for Sheet {
    fn from(image: Image) -> Self {
        Self { image, texture: None, scale: 1.0, offset: 0.0 }
    }
}

/// Where the source frame lies relative to a cell that was cropped or padded.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Framing {
    /// The centre of the source frame in cell UV, y down.
    pub pivot: [f32; 2],
    /// The cell's width and height as fractions of the source frame's. Scale the sprite by these.
    pub extent: [f32; 2],
}

impl Default for Framing {
    /// A cell that shows exactly the source frame.
    fn default() -> Self {
        Self { pivot: [0.5; 2], extent: [1.0; 2] }
    }
}

/// A baked flipbook, with its sheets as they are stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Flipbook {
    /// The layout of every sheet.
    pub grid: Grid,
    /// How many cells hold keys.
    pub frames: usize,
    /// Whether the last key leads back to the first.
    pub looping: bool,
    /// Seconds from the first key to the last or, in a loop, back to the first.
    pub duration: Option<f64>,
    /// The keys.
    pub color: Sheet,
    /// The vectors: red is right, green is up, and one half is zero.
    pub motion: Sheet,
    /// What a full-scale vector covers in one key interval, in cell UV.
    pub strength: f32,
    /// If set, red and green only carry a key forward, and blue and alpha carry it back.
    pub two_way: bool,
    /// More sheets in the layout of `color`, moved by the same vectors.
    pub passes: BTreeMap<String, Sheet>,
    /// Unless a cell shows exactly the source frame.
    pub framing: Option<Framing>,
}

/// Playback in WGSL.
pub fn kernel() -> crate::Kernel {
    let needs = &["fn flipbook_motion(uv: vec2f) -> vec4f"];
    crate::Kernel { name: "flipbook", wgsl: include_str!("kernel.wgsl").into(), needs }
}

impl Flipbook {
    /// Its duration or, if it has none, that of its keys at the usual rate.
    pub fn seconds(&self) -> f64 {
        self.duration.unwrap_or(self.intervals() as f64 / DEFAULT_RATE)
    }

    /// How many keys have gone by after `seconds` at full speed.
    pub fn position(&self, seconds: f64) -> f64 {
        seconds / self.seconds() * self.intervals() as f64
    }

    /// The kernel's `FlipbookLayout`, in the order of its members.
    pub fn layout(&self) -> [f32; 6] {
        let [columns, rows, frames] = [self.grid.columns, self.grid.rows, self.frames].map(|count| count as f32);
        [columns, rows, frames, self.intervals() as f32, self.strength, f32::from(self.two_way)]
    }

    /// The size of one key, in whole pixels.
    pub fn cell_size(&self) -> Size {
        self.grid.cell_size(self.color.image.size())
    }

    /// The number of key intervals, which is also the position at which playback ends.
    pub fn intervals(&self) -> usize {
        self.frames - usize::from(!self.looping)
    }
}
