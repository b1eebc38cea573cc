//! Turns sheets into GPU textures: mips made cell by cell, and block compression.

use emberkit_core::color::{quantize, srgb_encoder};
use emberkit_core::flipbook::{Grid, Sheet};
use emberkit_core::{Blocks, Image, Raster, Samples, Size, Texture, Transfer, Vec2, resample, widest_simd};
use rayon::prelude::*;

use super::bc5;
use super::bc7::{self, Shown};
use super::sheets::resized_to;
use crate::flipbook::BakeError;
use crate::flipbook::base::sources::Reading;
use crate::flipbook::plan::Plan;

/// Smaller cells are shrunk together, since a GPU's own filter mixes them anyway. The chain still goes on to one texel, or
/// Godot would not load it.
const SMALLEST_CELL: usize = 4;

/// A greater scale changes no block, and could overflow the weights.
const BRIGHTEST: f32 = 1e4;

type Texels = Raster<[u8; 4]>;
/// How a sheet is shown at each UV, unless it is data.
type ShownAt<'a> = dyn Fn(Vec2) -> Option<Shown> + Sync + 'a;

/// Gives each sheet its texture, and replaces its image with what a GPU decodes from that. If there are `unfitted`
/// layers, mips are made from those.
pub fn add_textures(
    plan: &Plan,
    layers: &mut [Sheet],
    unfitted: &[Image],
    motion: &mut Sheet,
    reading: Reading,
) -> Result<(), BakeError> {
    let ([color_blocks, motion_blocks], grid) = (plan.compression.blocks(), plan.layout.grid);

    for (layer, sheet) in layers.iter_mut().enumerate().skip(plan.keep_color.into()) {
        let mips = mip_chain(unfitted.get(layer).unwrap_or(&sheet.image), grid);
        let shown = |uv: Vec2| {
            let cell = (uv * grid.as_vec2()).min(grid.as_vec2() - 1.0).as_usizevec2();
            let key = plan.schedule.key_in_cell(cell.y * grid.columns + cell.x);
            (layer == 0).then(|| Shown { alpha: plan.alpha(), scale: plan.ceiling(0, key).min(BRIGHTEST) })
        };
        add_texture(sheet, &mips, color_blocks, &shown, reading)?;
    }
    let mips = if plan.is_budgeted { Vec::new() } else { mip_chain(&motion.image, grid) };
    add_texture(motion, &mips, motion_blocks, &|_| None, reading)
}

fn add_texture(
    sheet: &mut Sheet,
    mips: &[Texels],
    blocks: Blocks,
    shown: &ShownAt,
    reading: Reading,
) -> Result<(), BakeError> {
    let alpha = shown(Vec2::ZERO).map(|shown| shown.alpha);
    let levels = [texels_of(&sheet.image)].into_iter().chain(mips).map(|level| pack(level, blocks, shown, reading));
    let (size, transfer) = (sheet.image.size(), sheet.image.transfer);
    let texture = Texture { size, blocks, transfer, alpha, levels: levels.collect::<Result<_, _>>()? };
    sheet.image = texture.decode(0).expect("the first level was just packed");
    sheet.texture = Some(texture);
    Ok(())
}

fn texels_of(sheet: &Image) -> &Texels {
    let Samples::Bytes(texels) = &sheet.samples else { unreachable!("DDS and KTX2 sheets are baked in 8 bits") };
    texels
}

/// Every level after the first.
fn mip_chain(sheet: &Image, grid: Grid) -> Vec<Texels> {
    let sizes: Vec<Size> = Texture::level_sizes(sheet.size()).skip(1).collect();
    let (large, small) = sizes.split_at(sizes.partition_point(|&mip| grid.cell_size(mip).shorter() >= SMALLEST_CELL));
    let mut levels = mips(sheet, grid, large);
    let smallest = Image { samples: Samples::Bytes(levels.last().unwrap_or(texels_of(sheet)).clone()), ..*sheet };
    levels.extend(mips(&smallest, Grid::new(1, 1), small));
    levels
}

/// Each cell is shrunk alone, so none bleeds into the next, and in premultiplied light, so none gets a fringe.
fn mips(sheet: &Image, grid: Grid, sizes: &[Size]) -> Vec<Texels> {
    let shrink = |index: usize| -> Vec<Texels> {
        let place = grid.cell_pixels(sheet.size(), index);
        let cell = resample::image(&sheet.crop(place.left, place.top, place.size), place.edges, place.size);
        let level = |&size: &Size| {
            let picture = resized_to(&cell, grid.cell_pixels(size, index), sheet.alpha, 1.0);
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

fn pack(texels: &Texels, blocks: Blocks, shown: &ShownAt, reading: Reading) -> Result<Vec<u8>, BakeError> {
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
                _ => widest_simd!(simd => bc7::encode(simd, &block, shown(size.uv(column * 4, strip * 4)))),
            };
            previous = Some((block, *out));
        }
        reading.proceed()
    })?;
    Ok(bytes)
}
