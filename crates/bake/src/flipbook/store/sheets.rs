//! Packs keys and vectors into sheets.

use std::collections::BTreeMap;

use emberkit_core::color::{premultiply, quantize};
use emberkit_core::flipbook::{CellPixels, Flipbook, Pass, Sheet};
use emberkit_core::resample::{self, Filter};
use emberkit_core::{Alpha, Image, Picture, Raster, Samples, Vec2, Vec4};
use rayon::prelude::*;

use super::texture::add_textures;
use crate::flipbook::BakeError;
use crate::flipbook::base::dilate::dilate;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::without_overshoot;
use crate::flipbook::base::pyramid::Pyramid;
use crate::flipbook::base::sources::{Reading, Sources};
use crate::flipbook::fit::interval::Key;
use crate::flipbook::plan::Plan;

/// The strength of a flipbook in which nothing moves. Tools divide by it, so it is not zero.
const LEAST_STRENGTH: f32 = 1e-4;

/// The sheets while they fill.
pub struct Sheets<'a> {
    plan: &'a Plan,
    layers: Vec<Sheet>,
    /// The same with keys that were only resized, if they are fitted and get mips. Sharpening is wrong for any other size.
    unfitted: Vec<Image>,
    /// The fitted keys that a later window starts or ends on.
    pub fitted: BTreeMap<usize, Vec<Picture>>,
    /// Each key's fields for leaving and, if they differ, for arriving. They are quantised once all are known.
    pub vectors: Vec<[Option<Field>; 2]>,
}

impl<'a> Sheets<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let layers: Vec<Sheet> =
            plan.storages.iter().map(|storage| storage.empty_sheet(plan.layout.color_sheet)).collect();
        let has_unfitted = plan.schedule.fits_keys && plan.format.is_texture();
        let unfitted = layers.iter().filter(|_| has_unfitted).map(|sheet| sheet.image.clone()).collect();
        Self { plan, layers, unfitted, fitted: BTreeMap::new(), vectors: vec![[None, None]; plan.schedule.keys()] }
    }

    fn cells_of(&self, key: usize) -> impl Iterator<Item = usize> + use<'a> {
        let Plan { schedule, layout, .. } = self.plan;
        let spare = (schedule.keys()..layout.grid.cells()).filter(move |&cell| schedule.key_in_cell(cell) == key);
        [key].into_iter().chain(spare)
    }

    /// Stores `keys`, each with its texels in every layer if those were fitted.
    pub fn place_keys(&mut self, keys: Vec<(usize, &Key, Option<Vec<Picture>>)>) {
        let (plan, layout) = (self.plan, self.plan.layout);
        let cells: Vec<_> = keys.iter().flat_map(|key| self.cells_of(key.0).map(move |cell| (cell, key))).collect();
        for (layer, storage) in plan.storages.iter().enumerate() {
            let has_unfitted = !self.unfitted.is_empty();
            let encode = |&(cell, (index, key, fitted)): &(usize, &(usize, &Key, Option<Vec<Picture>>))| {
                let place = layout.grid.cell_pixels(layout.color_sheet, cell);
                let encode = |texels: &Picture| storage.encode(texels, plan.gain(layer, *index));
                let resized =
                    |cell: &Picture| encode(&resized_to(cell, place, storage.alpha, plan.ceiling(layer, *index)));
                let (source, fitted) = (&key.layers[layer].0[0], fitted.as_ref().map(|layers| &layers[layer]));
                let image = match fitted {
                    _ if place.edges == layout.cell.into() => encode(fitted.unwrap_or(&key.stored(layer).0[0])),
                    Some(texels) if storage.alpha == Alpha::Straight => resized(&texels.map(premultiply)),
                    _ => resized(fitted.unwrap_or(source)),
                };
                (place, image, has_unfitted.then(|| resized(source)))
            };
            for batch in cells.chunks(32) {
                for (place, image, unfitted) in batch.par_iter().map(encode).collect::<Vec<_>>() {
                    self.layers[layer].image.paste(place.left, place.top, &image);
                    unfitted.inspect(|image| self.unfitted[layer].paste(place.left, place.top, image));
                }
            }
        }
        self.fitted.retain(|&key, _| key == 0);
        let last = keys.last().map(|key| key.0);
        let needed = keys.into_iter().filter(|key| key.0 == 0 || Some(key.0) == last);
        self.fitted.extend(needed.filter_map(|(index, _, fitted)| Some((index, fitted?))));
    }

    pub fn finish(self, sources: &Sources, reading: Reading) -> Result<Flipbook, BakeError> {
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
        let (mut layers, mut motion) = (self.layers, Image::data(Samples::Bytes(motion)).into());
        if plan.format.is_texture() {
            add_textures(plan, &mut layers, &self.unfitted, &mut motion, reading)?;
        }
        let mut layers = layers.into_iter();
        Ok(Flipbook {
            grid: layout.grid,
            timeline: plan.schedule.timeline.clone(),
            gains: plan.gains.clone(),
            additive: plan.additive,
            lit: plan.lit,
            clamped: plan.clamped,
            color: layers.next().expect("the colour is the first layer"),
            motion,
            strength,
            two_way: plan.two_way,
            passes: sources
                .passes
                .iter()
                .zip(layers)
                .map(|((name, _), sheet)| (name.to_string(), Pass { role: name.role(), sheet }))
                .collect(),
            framing: plan.framing.clone(),
        })
    }
}

/// A premultiplied cell, resampled onto the pixels of `place` and given this kind of alpha. Straight colour is no
/// brighter than `peak`.
pub fn resized_to(cell: &Picture, place: CellPixels, alpha: Alpha, peak: f32) -> Picture {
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
