//! Six-way light maps in any packing, as the two that are baked: right, top, back and opacity, then left, bottom, front
//! and emission. Their values are never converted, only premultiplied by the opacity.

mod order;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use emberkit_core::{Alpha, FrameSource, Image, Picture, Size, SourceError, Vec2, Vec4};

use self::order::OPACITY;
pub use self::order::SixWayOrder;
use super::{Input, InputParams};
use crate::error::{FileError, Problem};
use crate::paths::{asset_name, folder_of, resolved, says_nothing};

/// Below this, 8 bits say too little of a pixel's light.
const FAINT: f32 = 0.02;

/// The maps of one effect.
pub struct SixWay {
    /// The first map, read as a picture. It has the effect's name and timing.
    pub first: Input,
    /// The two that are baked.
    pub maps: [SixWayMap; 2],
}

/// One of the two maps that are baked.
pub struct SixWayMap {
    stored: Arc<Stored>,
    first_part: usize,
}

struct Stored {
    maps: Vec<Input>,
    order: SixWayOrder,
    alpha: Alpha,
    /// Frames a second, for each that the user states and if none is.
    rates: (f64, f64),
}

impl SixWay {
    /// Opens `first` and the `others`, which may also be just names of its layers.
    pub fn open(first: &Path, others: &[PathBuf], order: SixWayOrder, params: &InputParams) -> Result<Self, FileError> {
        if order.maps != 1 + others.len() {
            let (found, wanted) = (1 + others.len(), order.maps);
            let cause =
                format!("comes as {found} six-way maps, but the order {order} is for {wanted}; mend `.six_way_order`");
            return Err(Problem::Unsupported(cause).at(first));
        }
        // Only opacity tells which cells are empty.
        let shape = if order.places[OPACITY] == Some((0, 3)) { Alpha::Straight } else { Alpha::Premultiplied };
        let mut picture = Input::open(first, &InputParams { input_alpha: Some(shape), ..params.clone() })?;
        let open = |path: &Path| {
            let map = picture.open_companion(path, &[""], true)?;
            match (map.count(), map.size()) {
                (found, _) if found != picture.count() => Err(Problem::Unsupported(format!(
                    "has {found} frames, but the first six-way map has {}; render all over the same range",
                    picture.count()
                ))),
                (_, found) if found != picture.size() => Err(Problem::MixedSizes { found, expected: picture.size() }),
                _ => Ok(map),
            }
            .map_err(|problem| problem.at(path))
        };
        let maps: Vec<Input> =
            [first].into_iter().chain(others.iter().map(PathBuf::as_path)).map(open).collect::<Result<_, _>>()?;
        picture.name = shared_name(&maps);
        let rates = (picture.rate(Some(1.0)), picture.rate(None));
        let mut stored = Stored { maps, order, alpha: Alpha::Premultiplied, rates };
        let judged = stored.judge_alpha(first)?;
        stored.alpha = params.input_alpha.unwrap_or(judged);
        let stored = Arc::new(stored);
        Ok(Self { first: picture, maps: [0, 4].map(|first_part| SixWayMap { stored: stored.clone(), first_part }) })
    }

    /// Every file that they come from.
    pub fn files(maps: &[SixWayMap; 2]) -> impl Iterator<Item = &PathBuf> {
        maps[0].stored.maps.iter().flat_map(|map| &map.files)
    }
}

/// The words that the maps' names, or else their folders', all start with: `jet` for `jet_positive` and `jet_negative`.
fn shared_name(maps: &[Input]) -> String {
    let folder = |map: &Input| resolved(folder_of(&map.files[0]));
    let start = |names: Vec<String>| {
        let words = |at: usize| names[at].split(['_', '-', ' ', '.']);
        let is_shared = |&(place, word): &(usize, &str)| (1..names.len()).all(|at| words(at).nth(place) == Some(word));
        Vec::from_iter(words(0).enumerate().take_while(is_shared).map(|found| found.1)).join("_")
    };
    let own = start(maps.iter().map(|map| map.name.clone()).collect());
    if !says_nothing(&own) || folder(&maps[0]) == folder(&maps[1]) {
        return asset_name(&own, &maps[0].files[0]);
    }
    let folders =
        start(maps.iter().map(|map| folder(map).file_name().unwrap_or_default().to_string_lossy().into()).collect());
    asset_name(&folders, &folder(&maps[0]))
}

impl Stored {
    /// Four parts of frame `index`, premultiplied.
    fn parts(&self, index: usize, first: usize) -> Result<Picture, FileError> {
        let places = [first, first + 1, first + 2, first + 3, OPACITY].map(|part| self.order.places[part]);
        let read = |(at, map): (usize, &Input)| {
            let is_needed = places.iter().flatten().any(|place| place.0 == at);
            is_needed.then(|| map.picture(index).map(|image| image.to_picture())).transpose()
        };
        let pictures = self.maps.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        let channels = places.map(|place| place.and_then(|(map, channel)| Some((pictures[map].as_ref()?, channel))));
        Ok(Picture::from_fn(self.maps[0].size(), |x, y| {
            let [a, b, c, d, opacity] = channels.map(|place| place.map_or(0.0, |(map, channel)| map[(x, y)][channel]));
            let (parts, opacity) = (Vec4::new(a, b, c, d).max(Vec4::ZERO), opacity.clamp(0.0, 1.0));
            let parts = if self.alpha == Alpha::Straight { parts * opacity } else { parts };
            parts.with_w(if first == 0 { opacity } else { parts.w.min(1.0) })
        }))
    }

    /// Straight maps are at least as bright where the effect is thin as where it is thick. Premultiplied ones dim with it.
    fn judge_alpha(&self, path: &Path) -> Result<Alpha, FileError> {
        let (mut seen, mut has_clear): (Vec<Vec2>, bool) = Default::default();
        for index in [1, 2, 3].map(|quarter| self.maps[0].count() * quarter / 4) {
            let [positive, negative] = [self.parts(index, 0)?, self.parts(index, 4)?];
            let pixels = positive.pixels().iter().zip(negative.pixels());
            has_clear |= positive.pixels().iter().any(|pixel| pixel.w < 0.99);
            let pairs = pixels.map(|(a, b)| Vec2::new(a.w, a.max(*b).truncate().max_element()));
            seen.extend(pairs.filter(|pair| pair.x > FAINT));
        }
        if !has_clear {
            let cause = "is opaque all over, so it cannot hold the six-way maps' opacity; give first the picture that has \
                         alpha, or say which channel holds it with `.six_way_order`";
            return Err(Problem::Unsupported(cause.into()).at(path));
        }
        let mean = |pairs: &[Vec2]| {
            pairs.iter().fold(Vec2::ZERO.as_dvec2(), |sum, pair| sum + pair.as_dvec2()) / pairs.len() as f64
        };
        let middle = mean(&seen).x as f32;
        let (thin, thick): (Vec<Vec2>, Vec<Vec2>) = seen.into_iter().partition(|pair| pair.x < middle);
        let ratios = mean(&thin) / mean(&thick);
        Ok(if ratios.y < ratios.x.sqrt() { Alpha::Premultiplied } else { Alpha::Straight })
    }
}

impl FrameSource for SixWayMap {
    fn count(&self) -> usize {
        self.stored.maps[0].count()
    }

    fn size(&self) -> Size {
        self.stored.maps[0].size()
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        Ok(self.stored.parts(index, self.first_part)?.into())
    }

    fn rate(&self, stated: Option<f64>) -> f64 {
        stated.map_or(self.stored.rates.1, |stated| stated * self.stored.rates.0)
    }

    fn is_sheet(&self) -> bool {
        self.stored.maps[0].is_sheet()
    }

    fn verify(&self, index: usize) -> Result<(), SourceError> {
        self.stored.maps.iter().filter(|_| self.first_part == 0).try_for_each(|map| map.verify(index))
    }
}
