//! Single images. The extension chooses the format.

mod animated;
mod dds;
mod exr;
mod ktx2;
mod plain;
mod tiff;

use std::io::{Seek, Write};
use std::path::Path;

use emberkit_core::flipbook::Sheet;
use emberkit_core::{Image, Size, Texture};

pub(crate) use self::animated::{Animation, read_animation};
pub use self::exr::Layer;
pub(crate) use self::plain::{bytes, decode, png_encoder};
use crate::Output;
use crate::error::{FileError, Problem, about};

/// The extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether the name is that of an image that can be a frame.
pub(crate) fn is_frame(path: &Path) -> bool {
    ["png", "apng", "tga", "tif", "tiff", "jpg", "jpeg", "gif", "webp", "exr"].contains(&extension(path).as_str())
}

/// Reads an image, and turns it upright. Integers are taken as sRGB with straight alpha, and floats as premultiplied linear light.
pub fn read(path: &Path, layer: &Layer) -> Result<Image, FileError> {
    let first_level =
        |texture: Texture| texture.decode(0).ok_or_else(|| Problem::damaged("its first level is incomplete"));
    about(path, || match (extension(path).as_str(), layer) {
        ("exr", _) => exr::read(path, layer),
        (_, Layer::Named(name)) => Err(Problem::NotLayered(name.clone())),
        ("tif" | "tiff", _) => tiff::read(path),
        ("dds", _) => first_level(dds::read(path)?),
        ("ktx2", _) => first_level(ktx2::read(path)?),
        _ => plain::read(path),
    })
}

/// Reads a DDS or KTX2 file of a kind that [`write_sheet`] writes, with its mips.
pub fn read_texture(path: &Path) -> Result<Texture, FileError> {
    about(path, || if extension(path) == "dds" { dds::read(path) } else { ktx2::read(path) })
}

/// Checks that a frame is whole, without unpacking it where the format has checksums. Returns its size.
pub(crate) fn verify(path: &Path, layer: &Layer) -> Result<Size, FileError> {
    if extension(path) == "png" { about(path, || plain::verify_png(path)) } else { Ok(read(path, layer)?.size()) }
}

/// The ICC profile of an RGB image that has one. emberkit converts nothing, but passes it on.
pub fn profile(path: &Path) -> Option<Vec<u8>> {
    plain::profile(path)
}

/// Adds `image` to `output`: bytes as PNG, TGA or JPEG, floats as EXR.
pub fn write(output: &Output, name: impl AsRef<Path>, image: &Image) -> Result<(), FileError> {
    write_with_profile(output, name, image, None)
}

/// Like [`write()`], with an ICC profile if the format is PNG or JPEG.
pub fn write_with_profile(
    output: &Output,
    name: impl AsRef<Path>,
    image: &Image,
    profile: Option<&[u8]>,
) -> Result<(), FileError> {
    output.write_with(&name, |file| encode_into(file, &extension(name.as_ref()), image, profile))
}

/// The bytes of the file that [`write_with_profile`] would write under `name`.
pub fn encode(name: &str, image: &Image, profile: Option<&[u8]>) -> Result<Vec<u8>, FileError> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    about(name.as_ref(), || encode_into(&mut bytes, &extension(name.as_ref()), image, profile))
        .map(|()| bytes.into_inner())
}

fn encode_into(file: impl Write + Seek, extension: &str, image: &Image, profile: Option<&[u8]>) -> Result<(), Problem> {
    match extension {
        "exr" => exr::write(file, image),
        "tga" => plain::write_tga(file, image),
        "jpg" | "jpeg" => plain::write_jpeg(file, image, profile),
        _ => plain::write_png(file, image, profile),
    }
}

/// Adds `sheet` to `output`, as DDS or KTX2 if it has a texture.
pub fn write_sheet(output: &Output, name: &str, sheet: &Sheet) -> Result<(), FileError> {
    match (&sheet.texture, extension(name.as_ref()).as_str()) {
        (Some(texture), "dds") => output.write_with(name, |file| dds::write(file, texture)),
        (Some(texture), "ktx2") => output.write_with(name, |file| ktx2::write(file, texture)),
        (None, "dds" | "ktx2") => Err(Problem::write("the sheet was baked without mips").at(&output.path(name))),
        _ => write(output, name, &sheet.image),
    }
}
