//! Single images. The extension chooses the format.

mod animated;
mod dds;
mod exr;
mod ktx2;
mod metadata;
mod plain;
mod profile;
mod tiff;

use std::io::{Seek, Write};
use std::path::Path;

use emberkit_core::flipbook::Sheet;
use emberkit_core::{Alpha, Image, Size, Texture};

pub(crate) use self::animated::{Animation, read_animation};
pub use self::exr::Layer;
pub(crate) use self::metadata::stripped;
pub(crate) use self::plain::{bytes, decode, png_encoder};
use crate::Output;
use crate::error::{FileError, Problem, about};

/// The extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the name is that of an image that can be a frame.
pub fn is_frame(path: &Path) -> bool {
    ["png", "apng", "tga", "tif", "tiff", "jpg", "jpeg", "gif", "webp", "exr"].contains(&extension(path).as_str())
}

/// What to take from a file.
#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    pub layer: Layer,
    /// Data is never converted, whatever colour space the file declares.
    pub is_data: bool,
}

/// An image, and what its file declares of it.
pub(crate) struct Decoded {
    pub image: Image,
    /// Only where a format can say either. A PNG cannot, though renderers write both.
    pub alpha: Option<Alpha>,
    profile: Option<moxcms::ColorProfile>,
}

impl From<Image> for Decoded {
    fn from(image: Image) -> Self {
        Self { image, alpha: None, profile: None }
    }
}

/// Reads a picture, turns it upright, and converts it from the colour space that it declares. Integers come as sRGB with
/// straight alpha, and floats as premultiplied linear light.
pub fn read(path: &Path, layer: &Layer) -> Result<Image, FileError> {
    Ok(read_wanted(path, &Wanted { layer: layer.clone(), is_data: false })?.image)
}

/// Like [`read`], but the stored values are left as they are.
pub fn read_data(path: &Path, layer: &Layer) -> Result<Image, FileError> {
    Ok(read_wanted(path, &Wanted { layer: layer.clone(), is_data: true })?.image)
}

pub(crate) fn read_wanted(path: &Path, wanted: &Wanted) -> Result<Decoded, FileError> {
    about(path, || {
        let mut decoded = match (extension(path).as_str(), &wanted.layer) {
            ("exr", layer) => exr::read(path, layer),
            (_, Layer::Named(name)) => Err(Problem::NotLayered(name.clone())),
            ("tif" | "tiff", _) => tiff::read(path),
            ("dds", _) => first_level(&dds::read(path)?),
            ("ktx2", _) => first_level(&ktx2::read(path)?),
            _ => plain::read(path),
        }?;
        if let Some(declared) = decoded.profile.take().filter(|_| !wanted.is_data) {
            profile::to_srgb(&mut decoded.image, &declared)?;
        }
        Ok(decoded)
    })
}

pub(crate) fn first_level(texture: &Texture) -> Result<Decoded, Problem> {
    let image = texture.decode(0).ok_or_else(|| Problem::damaged("its first level is incomplete"))?;
    Ok(Decoded { alpha: texture.alpha, ..image.into() })
}

/// Reads a DDS or KTX2 file of a kind that [`write_sheet`] writes, with its mips.
pub fn read_texture(path: &Path) -> Result<Texture, FileError> {
    about(path, || if extension(path) == "dds" { dds::read(path) } else { ktx2::read(path) })
}

/// Checks that a frame is whole, without unpacking it where the format has checksums. Returns its size.
pub(crate) fn verify(path: &Path, layer: &Layer) -> Result<Size, FileError> {
    if extension(path) == "png" { about(path, || plain::verify_png(path)) } else { Ok(read_data(path, layer)?.size()) }
}

/// Adds `image` to `output`: bytes as PNG, TGA or JPEG, floats as EXR.
pub fn write(output: &Output, name: impl AsRef<Path>, image: &Image) -> Result<(), FileError> {
    output.write_with(&name, |file| encode_into(file, &extension(name.as_ref()), image))
}

/// The bytes of the file that [`write()`] would write under `name`.
pub fn encode(name: &str, image: &Image) -> Result<Vec<u8>, FileError> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    about(name.as_ref(), || encode_into(&mut bytes, &extension(name.as_ref()), image)).map(|()| bytes.into_inner())
}

fn encode_into(file: impl Write + Seek, extension: &str, image: &Image) -> Result<(), Problem> {
    match extension {
        "exr" => exr::write(file, image),
        "tga" => plain::write_tga(file, image),
        "jpg" | "jpeg" => plain::write_jpeg(file, image),
        _ => plain::write_png(file, image),
    }
}

/// The bytes of the file that [`write_sheet`] would write under `name`.
pub fn encode_sheet(name: &str, sheet: &Sheet) -> Result<Vec<u8>, FileError> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    about(name.as_ref(), || encode_sheet_into(&mut bytes, name, sheet)).map(|()| bytes.into_inner())
}

/// Adds `sheet` to `output`, as DDS or KTX2 if it has a texture.
pub fn write_sheet(output: &Output, name: &str, sheet: &Sheet) -> Result<(), FileError> {
    output.write_with(name, |file| encode_sheet_into(file, name, sheet))
}

fn encode_sheet_into(file: &mut (impl Write + Seek), name: &str, sheet: &Sheet) -> Result<(), Problem> {
    match (&sheet.texture, extension(name.as_ref()).as_str()) {
        (Some(texture), "dds") => dds::write(file, texture),
        (Some(texture), "ktx2") => ktx2::write(file, texture),
        (None, "dds" | "ktx2") => Err(Problem::write("the sheet was baked without mips")),
        (_, extension) => encode_into(file, extension, &sheet.image),
    }
}
