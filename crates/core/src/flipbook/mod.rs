//! A flipbook: key frames in a sheet, and a second sheet of vectors that carry each key towards its neighbours.

mod budget;
mod footprint;
mod framing;
mod grid;
mod kernel;
mod params;
mod pass;
mod playback;
mod preview;
mod timeline;

use std::collections::BTreeMap;

pub use budget::Budget;
pub use framing::Framing;
pub use grid::{CellPixels, Grid};
pub use kernel::{Constants, NEAR_FADE, SOFTNESS, kernel};
pub use params::{Compression, DEFAULT_KEYS, DEFAULT_RATE, Format, MAX_KEYS, Params};
pub use pass::{Pass, PassName, Role};
pub(crate) use playback::fire;
pub use playback::{Blend, KeyPair};
pub use preview::{Backdrop, PlayParams, Preview};
pub use timeline::{Moment, Timeline};

use crate::{Alpha, Image, Samples, Size, Texture};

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

impl Sheet {
    /// What it takes on a GPU. A plain image is uploaded as it is, and gets its mips there if it `is_minified`.
    pub fn gpu_bytes(&self, is_minified: bool) -> usize {
        let texel_bytes = match (&self.texture, &self.image.samples) {
            (Some(texture), _) => return texture.levels.iter().map(Vec::len).sum(),
            (None, Samples::Bytes(_)) => 4,
            (None, Samples::Words(_) | Samples::Halves(_)) => 8,
            (None, Samples::Floats(_)) => 16,
        };
        let levels = Texture::level_sizes(self.image.size()).take(if is_minified { usize::MAX } else { 1 });
        texel_bytes * levels.map(Size::area).sum::<usize>()
    }
}

impl From<Image> for Sheet {
    fn from(image: Image) -> Self {
        Self { image, texture: None, scale: 1.0, offset: 0.0 }
    }
}

crate::choice! {
    /// How an effect meets what lies behind it.
    pub enum Blending {
        /// It covers by its alpha.
        Alpha = "alpha",
        /// The same, with colour that is already multiplied by alpha, and so can glow.
        Premultiplied = "premultiplied",
        /// Its light is added, and it hides nothing. This is for an effect on black.
        Additive = "additive",
    }
}

/// A baked flipbook, with its sheets as they are stored.
#[derive(Clone, Debug, PartialEq)]
pub struct Flipbook {
    /// The layout of every sheet.
    pub grid: Grid,
    /// When the keys fall.
    pub timeline: Timeline,
    /// Where they lie in the source frame.
    pub framing: Framing,
    /// The keys.
    pub color: Sheet,
    /// For each key, a factor on its red, green and blue, applied before two keys are mixed.
    pub gains: Option<Vec<f32>>,
    /// Whether its light is added, and hides nothing.
    pub additive: bool,
    /// Whether it takes the scene's light even without normals or six-way maps.
    pub lit: bool,
    /// The vectors: red is right, green is up, and one half is zero.
    pub motion: Sheet,
    /// What a full-scale vector covers in one key interval, in cell UV.
    pub strength: f32,
    /// If set, red and green only carry a key forward, and blue and alpha carry it back.
    pub two_way: bool,
    /// Whether reads stay inside their cell, which format 2 demands. Stock shaders do not do that.
    pub clamped: bool,
    /// The extra passes, by name.
    pub passes: BTreeMap<String, Pass>,
}

impl Flipbook {
    /// A one-way flipbook of whole frames, with no passes.
    pub fn new(grid: Grid, timeline: Timeline, color: Sheet, motion: Sheet, strength: f32) -> Self {
        let (framing, gains, passes) = Default::default();
        let (additive, lit, two_way, clamped) = Default::default();
        Self { grid, timeline, framing, color, gains, additive, lit, motion, strength, two_way, clamped, passes }
    }

    /// How many keys have gone by after `seconds` at full speed.
    pub fn position(&self, seconds: f64) -> f64 {
        self.timeline.position(seconds / self.timeline.seconds())
    }

    /// The size of one key, in whole pixels.
    pub fn cell_size(&self) -> Size {
        self.grid.cell_size(self.color.image.size())
    }

    /// How it is blended.
    pub fn blending(&self) -> Blending {
        match self.color.image.alpha {
            _ if self.additive => Blending::Additive,
            Alpha::Straight => Blending::Alpha,
            Alpha::Premultiplied => Blending::Premultiplied,
        }
    }

    /// The gain of `key`.
    pub fn gain(&self, key: usize) -> f32 {
        self.gains.as_ref().map_or(1.0, |gains| gains[key])
    }

    /// The first pass that has `role`.
    pub fn pass(&self, role: Role) -> Option<&Sheet> {
        self.passes.values().find(|pass| pass.role == role).map(|pass| &pass.sheet)
    }

    /// Whether it takes the scene's light.
    pub fn is_lit(&self) -> bool {
        self.lit || self.pass(self.lighting_role()).is_some()
    }

    /// The colour, the motion, and then the passes.
    pub fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        [&self.color, &self.motion].into_iter().chain(self.passes.values().map(|pass| &pass.sheet))
    }

    /// What its sheets take on a GPU, with mips for all but the vectors, which are only read at full size.
    pub fn gpu_bytes(&self) -> usize {
        self.sheets().map(|sheet| sheet.gpu_bytes(!std::ptr::eq(sheet, &self.motion))).sum()
    }
}
