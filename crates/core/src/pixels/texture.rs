//! An image in the form that a GPU stores it.

use block_compression::decode::decompress_blocks_as_rgba8;
use block_compression::{BC7Settings, CompressionVariant};

use crate::{Alpha, Image, Raster, Samples, Size, Transfer};

/// How texels are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocks {
    /// Four bytes a texel.
    Rgba8,
    /// Red and green, in 16 bytes for 4x4 texels.
    Bc5,
    /// All four channels, in 16 bytes for 4x4 texels.
    Bc7,
}

impl Blocks {
    /// The size that holds a whole number of blocks.
    pub fn padded(self, size: Size) -> Size {
        let side = if self == Self::Rgba8 { 1 } else { 4 };
        Size::new(size.width.next_multiple_of(side), size.height.next_multiple_of(side))
    }

    /// The bytes that a level of `size` takes.
    pub fn bytes(self, size: Size) -> usize {
        self.padded(size).area() * if self == Self::Rgba8 { 4 } else { 1 }
    }
}

/// A texture with its mips.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The size of the first level. Each further level is half the one before, rounded down.
    pub size: Size,
    /// How texels are packed.
    pub blocks: Blocks,
    /// The curve on the colour channels.
    pub transfer: Transfer,
    /// Whether colour is premultiplied; `None` if the fourth channel is data.
    pub alpha: Option<Alpha>,
    /// The bytes of each level, largest first.
    pub levels: Vec<Vec<u8>>,
}

impl Texture {
    /// The size of mip `level`.
    pub fn level_size(size: Size, level: usize) -> Size {
        Size::new((size.width >> level).max(1), (size.height >> level).max(1))
    }

    /// The size of each level of a full chain, down to one texel.
    pub fn level_sizes(size: Size) -> impl Iterator<Item = Size> {
        (0..=size.longer().max(1).ilog2() as usize).map(move |level| Self::level_size(size, level))
    }

    /// The texels of mip `level`, or `None` if it is missing or has the wrong length.
    pub fn decode(&self, level: usize) -> Option<Image> {
        let size = Self::level_size(self.size, level);
        let bytes = self.levels.get(level).filter(|bytes| bytes.len() == self.blocks.bytes(size))?;
        let padded = self.blocks.padded(size);
        let mut texels = Raster::filled(padded, [0_u8; 4]);
        let (width, height) = (padded.width as u32, padded.height as u32);
        let out = texels.pixels_mut().as_flattened_mut();
        match self.blocks {
            Blocks::Rgba8 => out.copy_from_slice(bytes),
            Blocks::Bc5 => decompress_blocks_as_rgba8(CompressionVariant::BC5, width, height, bytes, out),
            Blocks::Bc7 => {
                let variant = CompressionVariant::BC7(BC7Settings::alpha_basic());
                decompress_blocks_as_rgba8(variant, width, height, bytes, out);
            }
        }
        let samples = Samples::Bytes(if padded == size { texels } else { texels.crop(0, 0, size) });
        Some(Image { samples, transfer: self.transfer, alpha: self.alpha.unwrap_or(Alpha::Premultiplied) })
    }
}
