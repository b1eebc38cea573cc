//! Packs keys and vectors into sheets.

use emberkit_core::color::quantize;
use emberkit_core::flipbook::{CellPixels, Flipbook, Framing, Pass, Sheet};
use emberkit_core::resample::{self, Filter};
use emberkit_core::{Alpha, Image, Picture, Raster, Samples, Vec2, Vec4};
use rayon::prelude::*;

use crate::flipbook::base::dilate::dilate;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::without_overshoot;
use crate::flipbook::base::pyramid::Pyramid;
use crate::flipbook::base::sources::Sources;
use crate::flipbook::fit::vectors::Key;
use crate::flipbook::plan::Plan;

/// The strength of a flipbook in which nothing moves. Tools divide by it, so it is not zero.
const LEAST_STRENGTH: f32 = 1e-4;

/// The sheets while they fill.
pub struct Sheets<'a> {
    plan: &'a Plan,
    layers: Vec<Sheet>,
    /// Each key's fields for leaving and, if they differ, for arriving. They are quantised once all are known.
    pub vectors: Vec<[Option<Field>; 2]>,
}

impl<'a> Sheets<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let layers = plan.storages.iter().map(|storage| storage.empty_sheet(plan.layout.color_sheet)).collect();
        Self { plan, layers, vectors: vec![[None, None]; plan.schedule.keys()] }
    }

    /// The cells that show `key`. Stock shaders blend into the cell after the last key, so spare cells hold what
    /// follows: the start of a loop, or the last key again.
    fn cells_of(&self, key: usize) -> impl Iterator<Item = usize> + use<> {
        let (keys, cells) = (self.plan.schedule.keys(), self.plan.layout.grid.cells());
        let is_held = key + 1 == keys && !self.plan.schedule.looping();
        let end = if is_held || self.plan.schedule.looping() { cells } else { key + 1 };
        (key..end).step_by(if is_held { 1 } else { keys })
    }

    pub fn place_keys(&mut self, keys: Vec<(usize, &Key)>) {
        let (plan, layout) = (self.plan, self.plan.layout);
        let cells: Vec<_> =
            keys.iter().flat_map(|&(index, key)| self.cells_of(index).map(move |cell| (cell, key))).collect();
        for (layer, (sheet, storage)) in self.layers.iter_mut().zip(&plan.storages).enumerate() {
            let encode = |&(cell, key): &(usize, &Key)| {
                let place = layout.grid.cell_pixels(layout.color_sheet, cell);
                if place.edges == layout.cell.into() {
                    return (place, storage.encode(&key.stored(layer).0[0]));
                }
                (
                    place,
                    storage.encode(&fitted_to(
                        &key.layers[layer].0[0],
                        place,
                        storage.alpha,
                        plan.surveys[layer].peak(),
                    )),
                )
            };
            for batch in cells.chunks(32) {
                for (place, image) in batch.par_iter().map(encode).collect::<Vec<_>>() {
                    sheet.image.paste(place.left, place.top, &image);
                }
            }
        }
    }

    pub fn finish(self, sources: &Sources) -> Flipbook {
        let (plan, layout) = (self.plan, self.plan.layout);
        let fields = self.vectors.par_iter().flatten().flatten();
        let strength = fields.map(Field::longest).reduce(|| LEAST_STRENGTH, f32::max);
        let mut motion = Raster::filled(layout.motion_sheet, [0; 4]);
        for (key, vectors) in self.vectors.iter().enumerate() {
            for cell in self.cells_of(key) {
                let place = layout.grid.cell_pixels(layout.motion_sheet, cell);
                let vectors = if cell == key || plan.schedule.looping() { vectors } else { &[None, None] };
                motion.paste(place.left, place.top, &motion_cell(vectors, place, strength, plan.two_way));
            }
        }
        let mut layers = self.layers.into_iter();
        Flipbook {
            grid: layout.grid,
            timeline: plan.schedule.timeline.clone(),
            gains: None,
            additive: plan.additive,
            clamped: false,
            color: layers.next().expect("the colour is the first layer"),
            motion: Image::data(Samples::Bytes(motion)).into(),
            strength,
            two_way: plan.two_way,
            passes: sources
                .passes
                .iter()
                .zip(layers)
                .map(|((name, _), sheet)| (name.to_string(), Pass { role: name.role(), sheet }))
                .collect(),
            framing: Framing::fixed(layout.part()),
        }
    }
}

/// A premultiplied cell, resampled onto the pixels of `place` and given this kind of alpha. Straight colour is no
/// brighter than `peak`.
pub fn fitted_to(cell: &Picture, place: CellPixels, alpha: Alpha, peak: f32) -> Picture {
    let scale = cell.size().as_vec2() / place.edges.extent;
    let region = emberkit_core::Region { origin: -place.edges.origin * scale, extent: place.size.as_vec2() * scale };
    let picture = resample::picture(cell, region, place.size, Filter::Sharp).map(without_overshoot);
    if alpha == Alpha::Straight { dilate(&Pyramid::new(picture), &[], peak).0.swap_remove(0) } else { picture }
}

fn motion_cell(
    [leaving, arriving]: &[Option<Field>; 2],
    place: CellPixels,
    strength: f32,
    two_way: bool,
) -> Raster<[u8; 4]> {
    let to_stored = Vec2::new(0.5, -0.5) / strength;
    Raster::from_fn(place.size, |x, y| {
        let stored = |field: &Option<Field>| match field {
            Some(field) if place.edges == field.size().into() => field.texel(x, y) * to_stored + 0.5,
            Some(field) => {
                // As in the fit, the outermost texels do not move across the border.
                let inside = |at: usize, side: usize| f32::from(at > 0 && at + 1 < side);
                let uv = (Vec2::new(x as f32, y as f32) + 0.5 - place.edges.origin) / place.edges.extent;
                field.travel(uv) * Vec2::new(inside(x, place.size.width), inside(y, place.size.height)) * to_stored
                    + 0.5
            }
            None => Vec2::splat(0.5),
        };
        quantize(Vec4::from((stored(leaving), if two_way { stored(arriving) } else { Vec2::Y })))
    })
}
