pub use emberkit_core::flipbook::{Blend, Flipbook, Grid};
use emberkit_core::samples::Random;
pub use emberkit_core::{Image, Raster, Samples, Size, Vec2, Vec4};
pub use emberkit_export::{Book, Contents, Folder, godot, safe_name, three, unity, unreal, wgsl};
use emberkit_files::Output;

/// Random sheets, in which any mistake in a cell, a sign or a scale shows.
pub fn contents(title: &str, grid: Grid, frames: usize, looping: bool) -> Contents {
    let noise = |cell: usize, seed: usize| {
        let size = grid.sheet_size(Size::new(cell, cell));
        Raster::from_fn(size, |x, y| (Random((seed + x + size.width * y) as u64).bits() as u32).to_le_bytes())
    };
    let (color, motion) = (Image::srgb(noise(8, 0)).into(), Image::data(Samples::Bytes(noise(4, 9999))).into());
    let flipbook = Flipbook {
        grid,
        frames,
        looping,
        duration: Some(2.0),
        color,
        motion,
        strength: 0.2,
        two_way: false,
        passes: Default::default(),
        framing: None,
    };
    Contents { book: Some(Book { title: title.into(), name: safe_name(title), flipbook }), ..Contents::default() }
}

pub fn on_disk(folder: &Folder) -> tempfile::TempDir {
    let place = tempfile::tempdir().unwrap();
    let output = Output::new(place.path(), []).unwrap();
    folder.write(&output).unwrap();
    output.commit().unwrap();
    place
}

pub fn text<'a>(folder: &'a Folder, path: &str) -> &'a str {
    std::str::from_utf8(&folder.0[path]).unwrap()
}
