pub use emberkit_core::flipbook::{Blend, Flipbook, Grid, Timeline};
use emberkit_core::samples::Random;
pub use emberkit_core::{Image, Raster, Region, Samples, Size, Vec2, Vec4};
pub use emberkit_export::targets::{self, Unity, Unreal, Wgsl};
pub use emberkit_export::{Contents, Folder, NamedFlipbook, Target};
use emberkit_files::Output;

pub fn only_shaders() -> Contents<'static> {
    Contents::new("nowhere".as_ref())
}

/// With uneven keys, moving boxes and gains.
pub fn in_format_2() -> Contents<'static> {
    let mut contents = contents("puff", Grid::new(2, 2), 3, false);
    let book = &mut contents.flipbook.as_mut().unwrap().book;
    (book.timeline.times, book.gains, book.clamped) = (Some(vec![0.0, 0.2, 1.0]), Some(vec![1.0, 0.5, 0.1]), true);
    book.framing.boxes =
        [0.2, 0.1, 0.0].map(|inset| Region::between(Vec2::splat(inset), Vec2::splat(1.0 - inset))).into();
    contents
}

/// Random sheets, in which any mistake in a cell, a sign or a scale shows.
pub fn contents(title: &str, grid: Grid, frames: usize, looping: bool) -> Contents<'static> {
    let noise = |cell: usize, seed: usize| {
        let size = grid.sheet_size(Size::new(cell, cell));
        Raster::from_fn(size, |x, y| (Random((seed + x + size.width * y) as u64).bits() as u32).to_le_bytes())
    };
    let (color, motion) = (Image::srgb(noise(8, 0)).into(), Image::data(Samples::Bytes(noise(4, 9999))).into());
    let book = Flipbook::new(grid, Timeline::even(frames, looping), color, motion, 0.2);
    Contents { flipbook: Some(NamedFlipbook { title: title.into(), book }), ..only_shaders() }
}

pub fn on_disk(folder: &Folder) -> tempfile::TempDir {
    let place = tempfile::tempdir().unwrap();
    let output = Output::new(place.path(), []).unwrap();
    folder.write(&output).unwrap();
    output.commit().unwrap();
    place
}

pub fn text<'a>(folder: &'a Folder, path: &str) -> &'a str {
    std::str::from_utf8(&folder.files[path].0).unwrap()
}
