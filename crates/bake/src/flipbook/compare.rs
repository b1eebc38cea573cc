//! What a bake is judged against: its source, and the best plain flipbook of the same memory.

use emberkit_core::color::srgb_encoder;
use emberkit_core::flipbook::{Flipbook, Framing, Grid, Pass, Role, Sheet, Timeline};
use emberkit_core::{Alpha, Image, Picture, Progress, Raster, Region, Samples, Size, Vec4, resample};
use rayon::prelude::*;

use super::base::sources::Reading;
use super::plan::Plan;
use super::source::fill_outside;
use super::source::probes::Probes;
use super::store::measure::{ErrorCurve, measure};
use super::{Accuracy, BakeError, Baked, Sources};

/// The most source frames that are shown, and their pixels in all. A phone can hold that as one texture.
const MOST_FRAMES: usize = 256;
const MOST_PIXELS: usize = 12_000_000;
/// The keys that a plain flipbook tries, for each of the bake's. It has no vectors, so it wants more.
const KEY_FACTORS: [f64; 7] = [0.7, 1.0, 1.4, 2.0, 2.8, 4.0, 8.0];

/// Flipbooks that show the same part of the frame as a bake, and how well each follows the source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The source's frames as keys. An overlap is dissolved.
    pub source: Flipbook,
    /// A cross-fade with the best number of keys, as large as all the bake's memory allows. It is spared compression.
    pub plain: Flipbook,
    /// Of the bake and of the plain one, on the same frames, unless an overlap leaves none.
    pub scores: Option<[(Accuracy, ErrorCurve); 2]>,
}

/// Which frames are a flipbook's keys, and at what size.
struct Sampling {
    frames: Vec<usize>,
    cell: Size,
}

/// One key's colour, and any second six-way map.
type Cells = Vec<Raster<[u8; 4]>>;

/// `sources` must be the bake's. Each frame is read once.
pub fn compare(baked: &Baked, sources: &Sources, progress: &dyn Progress) -> Result<Comparison, BakeError> {
    let (book, plan, reading, probes) = (&baked.flipbook, &*baked.reference.0, Reading(progress), Probes::default());
    let samplings = samplings(book, plan);
    let six_way = sources.passes.iter().filter(|(name, _)| name.role() == Role::SixWay).map(|pass| pass.1);
    let layers = Vec::from_iter([sources.color].into_iter().chain(six_way));
    let cells_of = |&index: &usize| {
        let tail = (index < plan.overlap).then(|| plan.schedule.frame_count() + index);
        let read = |&layer| [index].into_iter().chain(tail).map(|index| reading.frame(layer, index)).collect();
        let frames: Vec<Vec<Image>> = layers.iter().map(read).collect::<Result<_, _>>()?;
        probes.keep(plan, index, &frames[0][0]);
        let share = (index + 1) as f32 / (plan.overlap + 1) as f32;
        let of_sampling = |sampling: &Sampling| -> Option<Cells> {
            let cell = |frames: &Vec<Image>| cell_of(frames, share, book.framing.bounds(), sampling.cell);
            sampling.frames.binary_search(&index).is_ok().then(|| frames.iter().map(cell).collect())
        };
        Ok(samplings.iter().map(of_sampling).collect())
    };
    let mut cells: Vec<Vec<Option<Cells>>> =
        samplings[0].frames.par_iter().map(cells_of).collect::<Result<_, BakeError>>()?;
    let mut books = samplings.iter().enumerate().map(|(at, sampling)| {
        flipbook_of(book, plan, sampling, cells.iter_mut().filter_map(|frame| frame[at].take()).collect())
    });
    let (source, probes) = (books.next().expect("the source comes first"), probes.into_frames());
    let decibels = |score: &Option<(Accuracy, ErrorCurve)>| score.as_ref().map_or(0.0, |score| score.0.motion_db);
    let scored = books.map(|plain| (measure(&plain, plan, &probes), plain));
    let (score, plain) = scored.max_by(|a, b| decibels(&a.0).total_cmp(&decibels(&b.0))).expect("some keys are tried");
    Ok(Comparison { source, plain, scores: measure(book, plan, &probes).zip(score).map(Into::into) })
}

/// The source's, and then each plain flipbook's, whose frames are among those.
fn samplings(book: &Flipbook, plan: &Plan) -> Vec<Sampling> {
    let (count, pixels) = (plan.schedule.frame_count(), book.framing.bounds().extent * plan.layout.frame.as_vec2());
    let spread = |keys: usize, among: usize| {
        let timeline = Timeline::even(keys, book.timeline.looping);
        (0..keys as isize).map(move |key| timeline.key_time(key, timeline.source_length(among) as f64).round() as usize)
    };
    let cell = |texels: f64| {
        let size = (pixels * (texels as f32 / pixels.element_product()).sqrt().min(1.0)).round().as_usizevec2();
        Size::new(size.x.max(1), size.y.max(1))
    };
    let shown = Vec::from_iter(spread(count.min(MOST_FRAMES), count));
    let for_color = book.gpu_bytes() as f64 / (book.gpu_bytes() - book.motion.gpu_bytes(false)) as f64;
    let texels = book.color.image.size().area() as f64 * for_color;
    let mut counts =
        KEY_FACTORS.map(|factor| ((book.timeline.keys as f64 * factor) as usize).clamp(2, shown.len())).to_vec();
    counts.dedup();
    let plain = |keys: usize| Sampling {
        frames: spread(keys, shown.len()).map(|at| shown[at]).collect(),
        cell: cell(texels / keys as f64),
    };
    let source = Sampling { frames: shown.clone(), cell: cell((MOST_PIXELS / shown.len()) as f64) };
    [source].into_iter().chain(counts.into_iter().map(plain)).collect()
}

/// The `part` of the first of `frames`, of which it has a `share` if there is a second.
fn cell_of(frames: &[Image], share: f32, part: Region, cell: Size) -> Raster<[u8; 4]> {
    let pixels = frames[0].size().as_vec2();
    let region = Region { origin: part.origin * pixels, extent: part.extent * pixels };
    let pictures = Vec::from_iter(frames.iter().map(|frame| resample::image(frame, region, cell)));
    let mut picture =
        Picture::from_fn(cell, |x, y| pictures[pictures.len() - 1][(x, y)].lerp(pictures[0][(x, y)], share));
    fill_outside(&mut picture, Region::UNIT.within(part), Vec4::ZERO);
    picture.map(srgb_encoder())
}

/// A flipbook like `book` with these `keys`, and no motion.
fn flipbook_of(book: &Flipbook, plan: &Plan, Sampling { frames, cell }: &Sampling, keys: Vec<Cells>) -> Flipbook {
    let columns = (keys.len() * cell.height / cell.width).isqrt().clamp(1, keys.len());
    let grid = Grid::new(columns, keys.len().div_ceil(columns));
    let sheet = |layer: usize| {
        let mut sheet = Raster::filled(grid.sheet_size(*cell), [0; 4]);
        for (key, cells) in keys.iter().enumerate() {
            sheet.paste(key % columns * cell.width, key / columns * cell.height, &cells[layer]);
        }
        Sheet::from(Image { alpha: Alpha::Premultiplied, ..Image::srgb(sheet) })
    };
    let times = Some(frames.iter().map(|&frame| frame as f64 / plan.schedule.length() as f64).collect());
    let still = Image::data(Samples::Bytes(Raster::filled(grid.sheet_size(Size::new(2, 2)), [128; 4])));
    Flipbook {
        framing: Framing { source: Some(plan.layout.frame), ..Framing::fixed(book.framing.bounds()) },
        additive: book.additive,
        clamped: true,
        passes: (1..keys[0].len())
            .map(|layer| ("negative".into(), Pass { role: Role::SixWay, sheet: sheet(layer) }))
            .collect(),
        ..Flipbook::new(
            grid,
            Timeline { keys: keys.len(), times, ..book.timeline.clone() },
            sheet(0),
            still.into(),
            0.0,
        )
    }
}
