//! DirectDraw Surface files, with the Direct3D 10 header.

use std::io::Write;
use std::path::Path;

use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams, PixelFormatFlags};
use emberkit_core::{Alpha, Blocks, Texture, Transfer};

use crate::error::{Problem, checked_size};

const FORMATS: [(Blocks, Transfer, DxgiFormat); 5] = [
    (Blocks::Rgba8, Transfer::Linear, DxgiFormat::R8G8B8A8_UNorm),
    (Blocks::Rgba8, Transfer::Srgb, DxgiFormat::R8G8B8A8_UNorm_sRGB),
    (Blocks::Bc5, Transfer::Linear, DxgiFormat::BC5_UNorm),
    (Blocks::Bc7, Transfer::Linear, DxgiFormat::BC7_UNorm),
    (Blocks::Bc7, Transfer::Srgb, DxgiFormat::BC7_UNorm_sRGB),
];

const ALPHA_MODES: [(Option<Alpha>, AlphaMode); 3] = [
    (Some(Alpha::Straight), AlphaMode::Straight),
    (Some(Alpha::Premultiplied), AlphaMode::PreMultiplied),
    (None, AlphaMode::Custom),
];

pub fn write(file: &mut impl Write, texture: &Texture) -> Result<(), Problem> {
    let format = FORMATS.iter().find(|format| (format.0, format.1) == (texture.blocks, texture.transfer));
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        width: texture.size.width as u32,
        height: texture.size.height as u32,
        depth: None,
        format: format.ok_or_else(|| Problem::write("BC5 has no sRGB form"))?.2,
        mipmap_levels: Some(texture.levels.len() as u32),
        array_layers: None,
        caps2: None,
        is_cubemap: false,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: ALPHA_MODES.iter().find(|mode| mode.0 == texture.alpha).map_or(AlphaMode::Unknown, |mode| mode.1),
    })
    .map_err(Problem::write)?;
    // The library also marks plain texels as RGB with empty masks, which some readers believe, and show black.
    (dds.header.spf.flags, dds.header.spf.rgb_bit_count) = (PixelFormatFlags::FOURCC, None);
    dds.data = texture.levels.concat();
    dds.write(file).map_err(Problem::write)
}

pub fn read(path: &Path) -> Result<Texture, Problem> {
    let dds = Dds::read(std::fs::read(path)?.as_slice()).map_err(Problem::damaged)?;
    let size = checked_size(dds.get_width(), dds.get_height())?;
    let format = FORMATS.iter().find(|format| Some(format.2) == dds.get_dxgi_format());
    let &(blocks, transfer, _) = format.ok_or_else(|| Problem::damaged("only RGBA8, BC5 and BC7 are read"))?;
    let mode = dds.header10.as_ref().and_then(|header| ALPHA_MODES.iter().find(|mode| mode.1 == header.alpha_mode));
    let mut rest = dds.data.as_slice();
    let levels = (0..dds.get_num_mipmap_levels().min(size.longer().ilog2() + 1) as usize)
        .map_while(|level| rest.split_off(..blocks.bytes(Texture::level_size(size, level))).map(<[u8]>::to_vec));
    Ok(Texture { size, blocks, transfer, alpha: mode.and_then(|mode| mode.0), levels: levels.collect() })
}
