//! Turns sheets into GPU textures: mips made cell by cell, and block compression.

use emberkit_core::color::{quantize, srgb_encoder};
use emberkit_core::flipbook::{Compression, Flipbook, Grid, Sheet};
use emberkit_core::{Alpha, Blocks, Image, Raster, Samples, Size, Texture, Transfer, resample};
use rayon::prelude::*;

use super::sheets::fitted_to;
use super::{bc5, bc7};
use crate::flipbook::BakeError;
use crate::flipbook::base::sources::Reading;

/// Smaller cells are shrunk together, since a GPU's own filter mixes them anyway. The chain still goes on to one texel, or
/// Godot would not load it.
const SMALLEST_CELL: usize = 4;

type Texels = Raster<[u8; 4]>;

/// Gives each sheet of `book` its texture, and replaces its image with what a GPU decodes from that.
pub fn add_textures(
    book: &mut Flipbook,
    compression: Compression,
    keep_color: bool,
    reading: Reading,
) -> Result<(), BakeError> {
    let (grid, alpha) = (book.grid, book.color.image.alpha);
    let color = if compression == Compression::None { Blocks::Rgba8 } else { Blocks::Bc7 };
    let motion = if compression == Compression::All { Blocks::Bc5 } else { Blocks::Rgba8 };
    if !keep_color {
        add_texture(&mut book.color, grid, color, Some(alpha), reading)?;
    }
    add_texture(&mut book.motion, grid, motion, None, reading)?;
    book.passes.values_mut().try_for_each(|pass| add_texture(&mut pass.sheet, grid, color, None, reading))
}

fn add_texture(
    sheet: &mut Sheet,
    grid: Grid,
    blocks: Blocks,
    alpha: Option<Alpha>,
    reading: Reading,
) -> Result<(), BakeError> {
    let Samples::Bytes(texels) = &sheet.image.samples else { unreachable!("DDS and KTX2 sheets are baked in 8 bits") };
    let size = texels.size();
    let sizes: Vec<Size> = (1..=size.longer().ilog2() as usize).map(|level| Texture::level_size(size, level)).collect();
    let (large, small) = sizes.split_at(sizes.partition_point(|&mip| grid.cell_size(mip).shorter() >= SMALLEST_CELL));
    let mut levels = mips(&sheet.image, grid, large);
    let smallest = Image { samples: Samples::Bytes(levels.last().unwrap_or(texels).clone()), ..sheet.image };
    levels.extend(mips(&smallest, Grid::new(1, 1), small));
    let levels = [texels]
        .into_iter()
        .chain(&levels)
        .map(|level| pack(level, blocks, alpha, reading))
        .collect::<Result<_, _>>()?;
    let texture = Texture { size, blocks, transfer: sheet.image.transfer, alpha, levels };
    sheet.image = texture.decode(0).expect("the first level was just packed");
    sheet.texture = Some(texture);
    Ok(())
}

/// Each cell is shrunk alone, so none bleeds into the next, and in premultiplied light, so none gets a fringe.
fn mips(sheet: &Image, grid: Grid, sizes: &[Size]) -> Vec<Texels> {
    let shrink = |index: usize| -> Vec<Texels> {
        let place = grid.cell_pixels(sheet.size(), index);
        let cell = resample::image(&sheet.crop(place.left, place.top, place.size), place.edges, place.size);
        let level = |&size: &Size| {
            let picture = fitted_to(&cell, grid.cell_pixels(size, index), sheet.alpha, 1.0);
            if sheet.transfer == Transfer::Srgb { picture.map(srgb_encoder()) } else { picture.map(quantize) }
        };
        sizes.iter().map(level).collect()
    };
    let mut levels: Vec<Texels> = sizes.iter().map(|&size| Raster::filled(size, [0; 4])).collect();
    for (index, cells) in (0..grid.cells()).into_par_iter().map(shrink).collect::<Vec<_>>().into_iter().enumerate() {
        for (level, cell) in levels.iter_mut().zip(cells) {
            let place = grid.cell_pixels(level.size(), index);
            level.paste(place.left, place.top, &cell);
        }
    }
    levels
}

fn pack(texels: &Texels, blocks: Blocks, alpha: Option<Alpha>, reading: Reading) -> Result<Vec<u8>, BakeError> {
    if blocks == Blocks::Rgba8 {
        return Ok(texels.pixels().as_flattened().to_vec());
    }
    let (size, padded) = (texels.size(), blocks.padded(texels.size()));
    let mut bytes = vec![0; blocks.bytes(size)];
    bytes.par_chunks_mut(padded.width * 4).enumerate().try_for_each(|(strip, out)| {
        let mut previous = None;
        for (column, out) in out.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let at = |i: usize| ((column * 4 + i % 4).min(size.width - 1), (strip * 4 + i / 4).min(size.height - 1));
            let block: [[u8; 4]; 16] = std::array::from_fn(|i| texels[at(i)]);
            *out = match previous {
                Some((same, packed)) if same == block => packed,
                _ if blocks == Blocks::Bc5 => bc5::encode(&block),
                _ => bc7::encode(&block, alpha == Some(Alpha::Straight)),
            };
            previous = Some((block, *out));
        }
        reading.proceed()
    })?;
    Ok(bytes)
}
