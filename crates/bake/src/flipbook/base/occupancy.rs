//! Which parts of a cell are worth looking at. Most effects leave half of it empty.

use emberkit_core::{Raster, Size, Vec2, Vec4};

use super::layers::Layers;

/// Tiles along the shorter side, at least. With fewer, most tiles would touch the effect and nothing would be skipped.
const TILES: usize = 32;

/// For each tile, how many tiles away the nearest one is in which any of some pictures has content.
#[derive(Clone)]
pub struct Occupancy(Raster<u8>);

impl Occupancy {
    /// Anything unlike the first picture's corner is content, so a black background is as empty as a transparent one.
    pub fn new<'a>(instants: impl IntoIterator<Item = &'a Layers>) -> Self {
        let instants: Vec<&Layers> = instants.into_iter().collect();
        let level = instants[0][0].level_of_at_least(TILES);
        let size = instants[0][0].0[level].size();
        let mut distance = Raster::filled(size, u8::MAX);
        for (layer, first) in instants.iter().flat_map(|layers| layers.iter().zip(instants[0].iter())) {
            let background = first.0[level][(0, 0)];
            for (distance, pixel) in distance.pixels_mut().iter_mut().zip(layer.0[level].pixels()) {
                if (*pixel - background).abs().cmpgt(Vec4::splat(1e-6)).any() {
                    *distance = 0;
                }
            }
        }
        // Two sweeps in opposite directions give the exact chessboard distance.
        for _ in 0..2 {
            sweep(&mut distance, size);
            distance.pixels_mut().reverse();
        }
        Self(distance)
    }

    /// Content everywhere.
    pub fn full() -> Self {
        Self(Raster::filled(Size::new(1, 1), 0))
    }

    /// Whether everything is empty within `reach` of the row of pixels from `from` to `to_x`, all in cell UV.
    #[inline(always)]
    pub fn is_clear(&self, from: Vec2, to_x: f32, reach: f32) -> bool {
        let size = self.0.size();
        let tile = |uv: f32, side: usize| ((uv * side as f32) as i32).clamp(0, side as i32 - 1) as usize;
        let tiles = &self.0.row(tile(from.y, size.height))[tile(from.x, size.width)..=tile(to_x, size.width)];
        let needed = reach * size.longer() as f32;
        tiles.iter().all(|&distance| f32::from(distance) - 0.5 > needed)
    }
}

fn sweep(distance: &mut Raster<u8>, size: Size) {
    for y in 0..size.height {
        for x in 0..size.width {
            let (left, right, up) = (x.saturating_sub(1), (x + 1).min(size.width - 1), y.saturating_sub(1));
            let nearest =
                distance[(left, y)].min(distance[(left, up)]).min(distance[(x, up)]).min(distance[(right, up)]);
            distance[(x, y)] = distance[(x, y)].min(nearest.saturating_add(1));
        }
    }
}
