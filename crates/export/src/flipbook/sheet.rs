//! One sheet, as the file that an engine gets.

use emberkit_core::flipbook::{Format, Role, Sheet};
use emberkit_core::{Blocks, Samples, Size, Texture, Transfer};
use emberkit_files::{FileError, image};

/// What a sheet is to the kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot {
    Color,
    Motion,
    Lighting,
    Emission,
}

impl Slot {
    pub const ALL: [Self; 4] = [Self::Color, Self::Motion, Self::Lighting, Self::Emission];

    pub fn name(self) -> &'static str {
        ["color", "motion", "lighting", "emission"][self as usize]
    }
}

pub(crate) struct SheetFile {
    /// `color`, `motion`, or a pass's name.
    pub label: String,
    /// A pass's role.
    pub role: Option<Role>,
    /// None for a pass that the material does not play.
    pub slot: Option<Slot>,
    pub name: String,
    pub bytes: Vec<u8>,
    pub size: Size,
    /// How it was baked.
    pub blocks: Blocks,
    /// The length of each level, if the file holds the baked texture as it is.
    pub levels: Option<Vec<usize>>,
    pub is_srgb: bool,
    pub is_float: bool,
    /// Red, green and blue stand for `offset + scale * value`.
    pub scale: f32,
    pub offset: f32,
}

impl SheetFile {
    /// In `container` if that is given and a GPU could take the baked texture, and else as PNG or EXR.
    pub fn new(
        (stem, label): (&str, String),
        (role, slot): (Option<Role>, Option<Slot>),
        sheet: &Sheet,
        container: Option<Format>,
    ) -> Result<Self, FileError> {
        let (size, is_float) = (sheet.image.size(), !matches!(sheet.image.samples, Samples::Bytes(_)));
        let is_whole = |texture: &&Texture| {
            let is_chain = texture.levels.len() == Texture::level_sizes(size).count();
            texture.blocks.padded(size) == size && (is_chain || texture.levels.len() == 1 && slot == Some(Slot::Motion))
        };
        let passed = container.zip(sheet.texture.as_ref().filter(is_whole));
        let format = passed.map_or(if is_float { Format::Exr } else { Format::Png }, |passed| passed.0);
        let name = format!("{stem}_{label}.{format}");
        Ok(Self {
            bytes: image::encode_sheet(&name, sheet)?,
            blocks: sheet.texture.as_ref().map_or(Blocks::Rgba8, |texture| texture.blocks),
            levels: passed.map(|(_, texture)| texture.levels.iter().map(Vec::len).collect()),
            is_srgb: !is_float && sheet.image.transfer == Transfer::Srgb,
            scale: sheet.scale,
            offset: sheet.offset,
            label,
            role,
            slot,
            name,
            size,
            is_float,
        })
    }

    pub fn is_motion(&self) -> bool {
        self.slot == Some(Slot::Motion)
    }

    /// Whether an engine's importer should compress it. On a phone that is all but vectors that were baked exact.
    pub fn wants_blocks(&self, mobile: bool) -> bool {
        self.blocks != Blocks::Rgba8 || mobile && !self.is_motion() && !self.is_float
    }

    /// What it takes on a GPU: as it was baked if it is passed through, and else as an importer makes it.
    pub fn gpu_bytes(&self, is_compressed: bool, has_mips: bool) -> usize {
        self.levels.as_ref().map_or_else(|| self.imported_bytes(is_compressed, has_mips), |levels| levels.iter().sum())
    }

    /// What an importer makes of its texels. BC7, BC5 and ASTC 4x4 all take a byte for each.
    pub fn imported_bytes(&self, is_compressed: bool, has_mips: bool) -> usize {
        let (blocks, depth) = (if is_compressed { Blocks::Bc7 } else { Blocks::Rgba8 }, 1 + usize::from(self.is_float));
        let levels = Texture::level_sizes(self.size).take(if has_mips && !self.is_motion() { usize::MAX } else { 1 });
        levels.map(|size| depth * blocks.bytes(size)).sum()
    }
}
