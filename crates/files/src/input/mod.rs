//! Frames from whatever a renderer or an asset pack gave: a folder, a pattern, one frame of a sequence, a sheet or an
//! animation. `PATH:LAYER` picks a layer of EXR files.

mod alpha;
mod companions;
mod listing;
mod locate;
mod params;
mod pattern;
mod repeats;
mod sequence;
mod sheet;
mod six_way;

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::{DEFAULT_RATE, Grid};
use emberkit_core::{Alpha, FrameSource, Image, MAX_FRAMES, Size, SourceError};
use rayon::prelude::*;

pub use self::alpha::AlphaGuess;
use self::alpha::Convention;
pub use self::listing::{files_of, renders_in};
pub use self::locate::Widen;
use self::locate::{Found, locate, locate_pictures, split_layer};
pub use self::params::{CellOrder, FrameRange, InputParams};
pub use self::pattern::{is_pattern, one_name};
pub use self::sheet::Arrangement;
pub use self::six_way::{SixWay, SixWayMap, SixWayOrder};
use crate::error::{FileError, Problem, about, room_for};
use crate::flipbook::baked_in;
use crate::image::{self, Decoded, Layer, Wanted};
use crate::paths::{asset_name, folder_of};

/// An opened input. Frames of a sequence stay on disk until they are asked for.
pub struct Input {
    /// What to call the effect, such as `smoke` for `smoke_0001.png` or for `smoke/0001.png`.
    pub name: String,
    /// Every file that belongs to it.
    pub files: Vec<PathBuf>,
    /// Its frames per second, if it says.
    pub rate: Option<f64>,
    /// How many files there are to one frame of the scene that it was rendered from.
    pub subframes: usize,
    /// What was guessed about its alpha, if that was in any doubt.
    pub alpha_guess: Option<AlphaGuess>,
    /// Whether its values can exceed 1.
    pub is_float: bool,
    /// How its cells lie, if it is a sheet.
    pub arrangement: Option<Arrangement>,
    /// None for a companion, whose four channels are kept apart.
    convention: Option<Convention>,
    /// What its files declare of their alpha.
    declared: Option<Alpha>,
    repeats: Option<Repeats>,
    path: PathBuf,
    range: Option<FrameRange>,
    size: Size,
    wanted: Wanted,
    frames: Frames,
    /// The file, picture or cell of each frame.
    order: Vec<usize>,
}

enum Frames {
    Files(Vec<PathBuf>),
    Pictures(Vec<Image>),
    Sheet { sheet: Image, grid: Grid },
}

/// What is left of an input once its regular repeats are dropped.
struct Repeats {
    kept: Vec<usize>,
    among: usize,
}

impl Input {
    /// Opens the frames of an effect. Frames that regularly repeat are dropped.
    pub fn open(input: &Path, params: &InputParams) -> Result<Self, FileError> {
        let mut input = Self::open_with(input, params, |path, wanted| locate(path, wanted, params.sheet, None))?;
        let kept =
            (!params.keep_repeats).then(|| repeats::without_repeats(input.count(), |index| input.picture(index)));
        if let Some(kept) = kept.transpose()?.flatten() {
            let (among, order) = (input.count(), kept.iter().map(|&kept| input.order[kept]).collect());
            (input.order, input.repeats) = (order, Some(Repeats { kept, among }));
        }
        Ok(input)
    }

    /// Like [`Self::open`], but one picture will do, and every frame is kept.
    pub fn open_pictures(input: &Path, params: &InputParams, widen: Widen) -> Result<Self, FileError> {
        let widen = if params.range.is_some() { Widen::Always } else { widen };
        Self::open_with(input, params, |path, wanted| locate_pictures(path, wanted, params.sheet, widen))
    }

    fn open_with(
        input: &Path,
        params: &InputParams,
        locate: impl Fn(&Path, &Wanted) -> Result<Found, FileError>,
    ) -> Result<Self, FileError> {
        let (path, layer) = split_layer(input);
        let wanted = Wanted { layer: layer.map_or(Layer::Beauty, |name| Layer::Named(name.into())), is_data: false };
        let mut input = Self::new(path, locate(path, &wanted)?, wanted, params, None)?;
        let first = input.stored(0)?;
        input.is_float = first.image.is_float();
        // Until the convention is known, any colour counts as content.
        input.drop_empty_cells()?;
        let convention = match params.input_alpha.or(input.declared).or(first.alpha) {
            Some(Alpha::Straight) => Convention::Straight,
            _ if input.is_float => Convention::Premultiplied,
            // One picture gives too few clues to overrule its format.
            None if input.count() == 1 => Convention::Straight,
            stated => input.judge_alpha(first.image, stated)?,
        };
        input.convention = Some(convention);
        input.drop_empty_cells().map(|()| input)
    }

    fn new(
        path: &Path,
        found: Found,
        wanted: Wanted,
        params: &InputParams,
        like: Option<Arrangement>,
    ) -> Result<Self, FileError> {
        let chosen = |all: Vec<usize>| match FrameRange::within(params.range, 1, all.len() as i64) {
            Some(range) => Ok(all[*range.start() as usize - 1..*range.end() as usize].to_vec()),
            None => Err(Problem::BadRange { first: 1, last: all.len() as i64 }.at(path)),
        };
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (mut rate, mut subframes, mut declared, mut arrangement) = (None, 1, None, None);
        let (name, files, size, order, frames): (String, Vec<PathBuf>, _, _, _) = match found {
            Found::Sequence(sequence) => {
                let paths = sequence.frames(params.range)?;
                subframes = sequence.subframes as usize;
                let (size, order) = (image::verify(&paths[0], &wanted.layer)?, (0..paths.len()).collect());
                (sequence.prefix().into(), sequence.paths().cloned().collect(), size, order, Frames::Files(paths))
            }
            Found::Animation(file, animation) => {
                rate = animation.rate;
                (
                    stem(&file),
                    vec![file],
                    animation.pictures[0].size(),
                    chosen(animation.ticks)?,
                    Frames::Pictures(animation.pictures),
                )
            }
            Found::Still(file, Decoded { image, alpha, .. }) => {
                declared = alpha;
                (stem(&file), vec![file], image.size(), chosen(vec![0])?, Frames::Pictures(vec![image]))
            }
            Found::Sheet(file, Decoded { image, alpha, .. }, grid) => {
                if grid.cell_size(image.size()).area() == 0 || grid.cells() < 2 {
                    return Err(Problem::GridTooFine { size: image.size(), grid }.at(&file));
                }
                if grid.cells() > MAX_FRAMES {
                    return Err(Problem::TooManyFrames.at(path));
                }
                let baked = baked_in(folder_of(&file)).filter(|manifest| file.ends_with(&manifest.color));
                declared = baked.map(|manifest| manifest.alpha).or(alpha);
                let found = like
                    .filter(|like| like.grid == grid)
                    .map_or_else(|| about(&file, || Arrangement::of(&image, grid, params)), Ok)?;
                let sheet = about(&file, || arrangement.insert(found).closed_up(image))?;
                let name = sheet::grid_in_name(&file)
                    .filter(|named| named.as_grid().is_some())
                    .map_or(stem(&file), |named| named.rest);
                (
                    name,
                    vec![file],
                    grid.covering_cell_size(sheet.size()),
                    chosen(found.path())?,
                    Frames::Sheet { sheet, grid },
                )
            }
        };
        if order.len() > MAX_FRAMES {
            return Err(Problem::TooManyFrames.at(path));
        }
        // Whatever is done with a frame starts by turning it into floats.
        about(&files[0], || room_for(size, 20))?;
        Ok(Self {
            name: asset_name(&name, &files[0]),
            files,
            rate,
            subframes,
            alpha_guess: None,
            is_float: false,
            arrangement,
            convention: Some(Convention::Premultiplied),
            declared,
            repeats: None,
            path: path.into(),
            range: params.range,
            size,
            wanted,
            frames,
            order,
        })
    }

    fn judge_alpha(&mut self, first: Image, stated: Option<Alpha>) -> Result<Convention, FileError> {
        // Crowded towards the start, where an explosion has its flash.
        let mut others =
            [4, 10, 22, 40, 62, 85].map(|percent| (self.count() * percent / 100).max(1).min(self.count() - 1)).to_vec();
        others.dedup();
        let mut clues = alpha::Clues::default();
        clues.add(first);
        for pair in others.chunks(2) {
            let frames: Vec<Result<Decoded, _>> = pair.par_iter().map(|&index| self.stored(index)).collect();
            frames.into_iter().try_for_each(|frame| frame.map(|frame| clues.add(frame.image)))?;
        }
        let convention = clues.convention(stated);
        self.alpha_guess = match convention {
            _ if stated.is_some() => None,
            Convention::Straight => clues.has_halo().then_some(AlphaGuess::Padding),
            _ => Some(AlphaGuess::Premultiplied),
        };
        Ok(convention)
    }

    /// Drops the cells at a sheet's end that show nothing, unless the user chose a range.
    fn drop_empty_cells(&mut self) -> Result<(), FileError> {
        let alpha = self.stored_alpha();
        if let (Frames::Sheet { sheet, grid }, None) = (&mut self.frames, self.range) {
            sheet.alpha = alpha;
            match sheet::used_cells(sheet, *grid, &self.order) {
                0 => return Err(Problem::EmptySheet.at(&self.path)),
                used => self.order.truncate(used.max(2)),
            }
        }
        Ok(())
    }

    /// How its files store alpha.
    pub fn stored_alpha(&self) -> Alpha {
        if self.convention == Some(Convention::Straight) { Alpha::Straight } else { Alpha::Premultiplied }
    }

    /// How many frames it had before its regular repeats were dropped.
    pub fn count_with_repeats(&self) -> usize {
        self.repeats.as_ref().map_or(self.count(), |repeats| repeats.among)
    }

    /// The name of frame `index`'s file without its extension, if each frame has a file.
    pub fn stem(&self, index: usize) -> Option<String> {
        let Frames::Files(paths) = &self.frames else { return None };
        Some(paths[self.order[index]].file_stem()?.to_string_lossy().into())
    }

    /// The grid, if the input is a sheet.
    pub fn grid(&self) -> Option<Grid> {
        self.arrangement.map(|arrangement| arrangement.grid)
    }

    /// Frame `index` as its file stores it; of a sheet, the nearest whole pixels.
    fn stored(&self, index: usize) -> Result<Decoded, FileError> {
        let at = self.order[index];
        match &self.frames {
            Frames::Files(paths) => {
                let frame = image::read_wanted(&paths[at], &self.wanted)?;
                self.check_size(&paths[at], frame.image.size()).map(|()| frame)
            }
            Frames::Pictures(pictures) => Ok(pictures[at].clone().into()),
            Frames::Sheet { sheet, grid } => {
                let place = grid.cell_pixels(sheet.size(), at);
                Ok(sheet.crop(place.left, place.top, place.size).into())
            }
        }
    }

    fn picture(&self, index: usize) -> Result<Image, FileError> {
        let stored = self.stored(index)?.image;
        let frame = match self.convention {
            _ if self.wanted.is_data => Image::data(stored.samples),
            Some(convention) => convention.apply(stored),
            None => Image { alpha: Alpha::Premultiplied, ..stored },
        };
        Ok(match &self.frames {
            Frames::Sheet { sheet, grid } => sheet::aligned(frame, sheet.size(), *grid, self.order[index]),
            _ => frame,
        })
    }

    fn check_size(&self, path: &Path, found: Size) -> Result<(), FileError> {
        if found == self.size { Ok(()) } else { Err(Problem::MixedSizes { found, expected: self.size }.at(path)) }
    }
}

impl FrameSource for Input {
    fn count(&self) -> usize {
        self.order.len()
    }

    fn size(&self) -> Size {
        self.size
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        Ok(self.picture(index)?)
    }

    fn rate(&self, stated: Option<f64>) -> f64 {
        let of_scene = stated.or(self.rate.map(|rate| rate.clamp(0.01, 10_000.0))).unwrap_or(DEFAULT_RATE);
        of_scene * self.subframes as f64 * (self.count() as f64 / self.count_with_repeats() as f64)
    }

    fn is_sheet(&self) -> bool {
        self.arrangement.is_some()
    }

    fn verify(&self, index: usize) -> Result<(), SourceError> {
        if let Frames::Files(paths) = &self.frames {
            let path = &paths[self.order[index]];
            self.check_size(path, image::verify(path, &self.wanted.layer)?)?;
        }
        Ok(())
    }
}
