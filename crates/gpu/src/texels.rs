//! Pictures on their way to the GPU.

use emberkit_core::flipbook::Sheet;
use emberkit_core::resample::{self, Filter};
use emberkit_core::{Alpha, Blocks, Image, Picture, Raster, Samples, Size, Texture, Transfer, Vec4, color};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use wgpu::TextureFormat as Format;

use crate::resources;

/// Rounds to nothing in 8 bits, yet lets the colour under a transparent pixel survive being multiplied by it.
const LEAST_ALPHA: f32 = 1.0 / 1024.0;

/// The contents of a texture. Making them takes the CPU's time, and needs no device.
#[derive(Clone, Debug)]
pub struct Texels {
    /// The size of the first level.
    pub size: Size,
    /// How they are stored.
    pub format: Format,
    /// Whether alpha is known to be 1 everywhere.
    pub is_opaque: bool,
    levels: Vec<Vec<u8>>,
}

fn bytes(raster: Raster<[u8; 4]>) -> Vec<u8> {
    raster.into_pixels().into_flattened()
}

/// Half floats for the rows that `read` fills.
fn halves(size: Size, read: impl Fn(usize, &mut [Vec4]) + Sync) -> Vec<u8> {
    let (mut bytes, largest) = (vec![0; size.area() * 8], Vec4::splat(f16::MAX.into()));
    let buffers = || (vec![Vec4::ZERO; size.width], vec![f16::ZERO; size.width * 4]);
    bytes.par_chunks_mut(size.width * 8).enumerate().for_each_init(buffers, |(row, halves), (y, out)| {
        read(y, row);
        row.iter_mut().for_each(|pixel| *pixel = pixel.clamp(-largest, largest));
        halves.convert_from_f32_slice(bytemuck::cast_slice(row));
        out.copy_from_slice(bytemuck::cast_slice(halves));
    });
    bytes
}

impl Texels {
    /// `image` as the screen effects read it: premultiplied linear light.
    pub fn light(image: Image) -> Self {
        let size = image.size();
        match image.samples {
            Samples::Bytes(raster) if image.transfer == Transfer::Srgb && is_opaque(&raster) => {
                Self { size, format: Format::Rgba8UnormSrgb, is_opaque: true, levels: vec![bytes(raster)] }
            }
            _ => Self::of_halves(size, |y, row| {
                image.read_texels(0, y, row);
                if image.alpha == Alpha::Straight {
                    row.iter_mut()
                        .for_each(|pixel| *pixel = color::premultiply(pixel.with_w(pixel.w.max(LEAST_ALPHA))));
                }
            }),
        }
    }

    /// `image` as an engine would import it: alpha is left as it is stored.
    pub fn stored(image: &Image) -> Self {
        let Samples::Bytes(raster) = &image.samples else {
            return Self::of_halves(image.size(), |y, row| image.read_texels(0, y, row));
        };
        let format = if image.transfer == Transfer::Srgb { Format::Rgba8UnormSrgb } else { Format::Rgba8Unorm };
        Self { size: image.size(), format, is_opaque: is_opaque(raster), levels: vec![bytes(raster.clone())] }
    }

    /// The same with mips, down to `count` levels in all.
    pub fn with_mips(image: &Image, count: usize) -> Self {
        let (mut texels, srgb) = (Self::stored(image), color::srgb_encoder());
        let mut above: Option<Picture> = None;
        for level in 1..count.min(texels.size.longer().ilog2() as usize + 1) {
            let size = Texture::level_size(texels.size, level);
            let picture = match &above {
                Some(above) => resample::picture(above, above.size().into(), size, Filter::Smooth),
                None => resample::image(image, texels.size.into(), size),
            };
            let stored =
                if image.alpha == Alpha::Straight { picture.map(color::unpremultiply) } else { picture.clone() };
            texels.levels.push(match texels.format {
                Format::Rgba8UnormSrgb => bytes(stored.map(srgb)),
                Format::Rgba8Unorm => bytes(stored.map(color::quantize)),
                _ => halves(size, |y, row| row.copy_from_slice(stored.row(y))),
            });
            above = Some(picture);
        }
        texels
    }

    /// A flipbook's sheet with up to `count` levels: the mips that it was baked with, if it has any.
    pub fn of_sheet(sheet: &Sheet, count: usize) -> Self {
        let Some(texture) = &sheet.texture else { return Self::with_mips(&sheet.image, count) };
        let mut texels = Self::stored(&sheet.image);
        texels
            .levels
            .extend((1..count).map_while(|level| texture.decode(level)).flat_map(|mip| Self::stored(&mip).levels));
        texels
    }

    /// The same, but with its blocks as they were baked if `device` has `TEXTURE_COMPRESSION_BC`.
    pub fn for_device(device: &wgpu::Device, sheet: &Sheet, count: usize) -> Self {
        Self::as_baked(device, sheet, count).unwrap_or_else(|| Self::of_sheet(sheet, count))
    }

    pub(crate) fn as_baked(device: &wgpu::Device, sheet: &Sheet, count: usize) -> Option<Self> {
        let texture =
            sheet.texture.as_ref().filter(|_| device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC))?;
        let format = match texture.blocks {
            Blocks::Rgba8 => Format::Rgba8Unorm,
            Blocks::Bc5 => Format::Bc5RgUnorm,
            Blocks::Bc7 => Format::Bc7RgbaUnorm,
        };
        let format = if texture.transfer == Transfer::Srgb { format.add_srgb_suffix() } else { format };
        let levels = texture.levels.iter().take(count).cloned().collect();
        (texture.blocks.padded(texture.size) == texture.size).then_some(Self {
            size: texture.size,
            format,
            is_opaque: false,
            levels,
        })
    }

    /// What all levels take.
    pub fn bytes(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    /// Four channels in full precision, which a shader can load but not interpolate.
    pub fn exact_vectors(values: &Picture) -> Self {
        let levels = vec![bytemuck::cast_slice(values.pixels()).to_vec()];
        Self { size: values.size(), format: Format::Rgba32Float, is_opaque: false, levels }
    }

    /// One channel in full precision, which a shader can load but not interpolate.
    pub fn exact(values: &Raster<f32>) -> Self {
        let levels = vec![bytemuck::cast_slice(values.pixels()).to_vec()];
        Self { size: values.size(), format: Format::R32Float, is_opaque: true, levels }
    }

    fn of_halves(size: Size, read: impl Fn(usize, &mut [Vec4]) + Sync) -> Self {
        Self { size, format: Format::Rgba16Float, is_opaque: false, levels: vec![halves(size, read)] }
    }

    /// A new texture that holds them.
    pub fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
        let plain = resources::plain(self.size, self.format, wgpu::TextureUsages::COPY_DST);
        let view =
            resources::texture(device, &wgpu::TextureDescriptor { mip_level_count: self.levels.len() as u32, ..plain });
        self.write(queue, view.texture());
        view
    }

    /// Replaces the contents of `texture`, which has their size, format and levels.
    pub fn write(&self, queue: &wgpu::Queue, texture: &wgpu::Texture) {
        for (mip_level, bytes) in (0..).zip(&self.levels) {
            let extent =
                texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2).physical_size(self.format);
            let rows = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some((bytes.len() / (extent.height / self.format.block_dimensions().1) as usize) as u32),
                ..Default::default()
            };
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                bytes,
                rows,
                extent,
            );
        }
    }
}

fn is_opaque(raster: &Raster<[u8; 4]>) -> bool {
    raster.pixels().iter().fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel)) >> 24 == 255
}
