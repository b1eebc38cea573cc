//! What a user can ask of a bake.

use super::{Blending, Budget, Grid};
use crate::{Alpha, Blocks, MAX_FRAMES, MAX_SIDE};

/// The most keys that a bake keeps unless it is told otherwise.
pub const DEFAULT_KEYS: usize = 64;

/// The most keys in a flipbook.
pub const MAX_KEYS: usize = 4096;

/// Frames per second, where nothing says otherwise.
pub const DEFAULT_RATE: f64 = 30.0;

crate::choice! {
    /// The kind of file that sheets are stored in. Its name is the file's extension.
    pub enum Format {
        /// 8 bits a channel.
        Png = "png",
        /// 8 bits a channel.
        Tga = "tga",
        /// Floating point, in linear light. The motion sheet stays a PNG.
        Exr = "exr",
        /// 8 bits a channel or block compressed, with mips.
        Dds = "dds",
        /// 8 bits a channel or block compressed, with mips.
        Ktx2 = "ktx2",
    }
}

impl Format {
    /// Whether the file holds a GPU texture: mips, and perhaps compressed blocks.
    pub fn is_texture(self) -> bool {
        matches!(self, Self::Dds | Self::Ktx2)
    }
}

crate::choice! {
    /// Which sheets are block compressed.
    pub enum Compression {
        /// None.
        None = "none",
        /// The colour sheet and the passes, as BC7.
        Color = "color",
        /// Those, and one-way vectors as BC5.
        All = "all",
    }
}

impl Compression {
    /// How the colour and the passes are packed, and how the vectors are.
    pub fn blocks(self) -> [Blocks; 2] {
        match self {
            Self::None => [Blocks::Rgba8; 2],
            Self::Color => [Blocks::Bc7, Blocks::Rgba8],
            Self::All => [Blocks::Bc7, Blocks::Bc5],
        }
    }
}

crate::params! {
    /// The layout and storage of a bake. The fit itself has nothing to tune.
    pub struct Params {
        /// GPU memory for all sheets with their mips, such as 4MB. The baker then chooses whatever is not given, and writes DDS.
        pub budget: Option<Budget> = None;
        /// Only what Unity's and Unreal's own shaders play: even keys, one box, one-way vectors and a square grid.
        pub stock: bool = false;
        /// Keys to keep. By default all frames, at most 64; a sheet keeps all its cells.
        pub frames: Option<usize> = None, 2..=MAX_KEYS;
        /// The output's columns and rows. By default the smallest square that holds the keys.
        pub grid: Option<Grid> = None;
        /// The colour sheet's width in pixels. By default cells keep the source's size.
        pub size: Option<usize> = None, 4..=MAX_SIDE;
        /// The motion sheet's size relative to the colour sheet's. By default 0.5.
 pub motion_scale: Option<f64> = None, 0.03125..=1.0;
        /// How the colour sheet stores alpha. By default straight, unless the sheet is EXR or the source glows where it is transparent.
        pub alpha: Option<Alpha> = None;
        /// How it is blended in a game. By default additive if the source is opaque on black, and else as alpha is stored.
        pub blend: Option<Blending> = None;
        /// Let the scene's lights tint it evenly, as suits smoke. One with normals or six-way maps is always lit.
        pub lit: bool = false;
        /// The source's frames per second, from which the duration follows. By default an animation's own, or 30.
        pub fps: Option<f64> = None, 0.01..=10_000.0;
        /// The source loops: its first frame follows its last.
        pub r#loop: bool = false;
        /// Make a loop of a source that does not loop, by morphing this many frames of its end into its start.
        pub overlap: Option<usize> = None, 1..=MAX_FRAMES / 2;
        /// Store separate vectors for leaving a key and for arriving at it. Cleaner, but stock shaders read one set.
        pub two_way: bool = false;
        /// Trim the frames to what is ever visible, and report the pivot.
        pub crop: bool = false;
        /// Empty pixels on each side of every cell.
        pub padding: usize = 0, 0..=MAX_SIDE / 4;
        /// Widen the cells' margins until both sides of every sheet are powers of two.
        pub power_of_two: bool = false;
        /// The sheets' file format. By default PNG, or EXR if the source is brighter than white.
        pub format: Option<Format> = None;
        /// What is block compressed in DDS or KTX2: nothing, colour (BC7, the default), or the vectors too (BC5).
        pub compress: Option<Compression> = None;
        /// Bake only motion, for a sheet that is already shipping. Its file is kept byte for byte.
        pub keep_color: bool = false;
    }
}
