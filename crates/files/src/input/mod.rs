//! Frames from whatever a renderer or an asset pack gave: a folder, a pattern, one frame of a sequence, a sheet or an
//! animation. `PATH:LAYER` picks a layer of EXR files.

mod alpha;
mod locate;
mod params;
mod pattern;
mod sequence;
mod sheet;

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::{Grid, PassName};
use emberkit_core::{Alpha, FrameSource, Image, MAX_FRAMES, Size, SourceError, Transfer};
use rayon::prelude::*;

pub use self::alpha::AlphaGuess;
use self::alpha::Convention;
pub use self::locate::Widen;
use self::locate::{Found, locate, locate_pictures, split_layer};
pub use self::params::{FrameRange, InputParams};
pub use self::pattern::{is_pattern, one_name};
use crate::error::{FileError, Problem};
use crate::image::{self, Layer};

/// An opened input. Frames of a sequence stay on disk until they are asked for.
pub struct Input {
    /// What to call the effect, such as `smoke` for `smoke_0001.png`.
    pub name: String,
    /// Every file that belongs to it.
    pub files: Vec<PathBuf>,
    /// Its frames per second, if it says.
    pub rate: Option<f64>,
    /// What was guessed about its alpha, if that was in any doubt.
    pub alpha_guess: Option<AlphaGuess>,
    /// Whether its values can exceed 1.
    pub is_float: bool,
    convention: Convention,
    path: PathBuf,
    range: Option<FrameRange>,
    size: Size,
    /// Whether values are data, with no curve whatever the format.
    is_data: bool,
    frames: Frames,
}

enum Frames {
    Files { paths: Vec<PathBuf>, layer: Layer },
    Animation { pictures: Vec<Image>, ticks: Vec<usize> },
    Sheet { sheet: Image, grid: Grid, cells: Vec<usize> },
}

impl Input {
    /// Opens the frames of an effect.
    pub fn open(input: &Path, params: &InputParams) -> Result<Self, FileError> {
        Self::open_with(input, params, |path, layer| locate(path, layer, params.sheet, None))
    }

    /// Like [`Self::open`], but one picture will do.
    pub fn open_pictures(input: &Path, params: &InputParams, widen: Widen) -> Result<Self, FileError> {
        let widen = if params.range.is_some() { Widen::Always } else { widen };
        Self::open_with(input, params, |path, layer| locate_pictures(path, layer, params.sheet, widen))
    }

    fn open_with(
        input: &Path,
        params: &InputParams,
        locate: impl Fn(&Path, &Layer) -> Result<Found, FileError>,
    ) -> Result<Self, FileError> {
        let (path, layer) = split_layer(input);
        let layer = layer.map_or(Layer::Beauty, |name| Layer::Named(name.into()));
        let mut input = Self::new(path, locate(path, &layer)?, layer, params.range)?;
        let first = input.stored(0)?;
        input.is_float = first.is_float();
        // Until the convention is known, any colour counts as content.
        input.drop_empty_cells()?;
        input.convention = match params.input_alpha.or(first.is_float().then_some(first.alpha)) {
            Some(Alpha::Straight) => Convention::Straight,
            _ if first.is_float() => Convention::Premultiplied,
            // One picture gives too few clues to overrule its format.
            None if input.count() == 1 => Convention::Straight,
            stated => input.judge_alpha(first, stated)?,
        };
        if let Frames::Sheet { sheet, .. } = &mut input.frames {
            *sheet = input.convention.apply(std::mem::replace(sheet, sheet.crop(0, 0, Size::new(1, 1))));
        }
        input.drop_empty_cells().map(|()| input)
    }

    fn judge_alpha(&mut self, first: Image, stated: Option<Alpha>) -> Result<Convention, FileError> {
        // Crowded towards the start, where an explosion has its flash.
        let mut others =
            [4, 10, 22, 40, 62, 85].map(|percent| (self.count() * percent / 100).max(1).min(self.count() - 1)).to_vec();
        others.dedup();
        let mut clues = alpha::Clues::default();
        clues.add(first);
        for pair in others.chunks(2) {
            let frames: Vec<Result<Image, _>> = pair.par_iter().map(|&index| self.stored(index)).collect();
            frames.into_iter().try_for_each(|frame| frame.map(|frame| clues.add(frame)))?;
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
        if let (Frames::Sheet { sheet, grid, cells }, None) = (&mut self.frames, self.range) {
            sheet.alpha = alpha;
            match sheet::used_cells(sheet, *grid) {
                0 => return Err(Problem::EmptySheet.at(&self.path)),
                used => cells.truncate(used.max(2)),
            }
        }
        Ok(())
    }

    /// How its files store alpha.
    pub fn stored_alpha(&self) -> Alpha {
        if self.convention == Convention::Straight { Alpha::Straight } else { Alpha::Premultiplied }
    }

    /// Opens a renderer's velocity pass for these frames. `input` may also be just the name of one of their layers.
    pub fn open_velocity(&self, input: &Path) -> Result<Self, FileError> {
        self.open_companion(input, ["velocity", "vector", "motion", "forward", "speed"].map(String::from).into(), true)
    }

    /// Opens an extra pass for these frames. `input` may also be just the name of one of their layers.
    pub fn open_pass(&self, name: &PassName, input: &Path) -> Result<Self, FileError> {
        self.open_companion(input, vec![name.to_string()], !name.is_color())
    }

    /// Opens data such as depth for these pictures: one for each, or one for all. Of EXR layers it takes the first whose name
    /// has one of `words`, and `input` may also be just a layer's name.
    pub fn open_guide(&self, input: &Path, words: &[&str]) -> Result<Self, FileError> {
        let (path, layer) = self.companion_path(input, words.iter().map(ToString::to_string).collect());
        let open = |widen, range| {
            let guide = Self::new(path, locate_pictures(path, &layer, None, widen)?, layer.clone(), range)?;
            match guide.count() {
                found if found == 1 || found == self.count() => Ok(Self { is_data: true, ..guide }),
                found => Err(Problem::OtherCount { found, expected: self.count() }.at(path)),
            }
        };
        let is_still = self.count() == 1;
        match open(if is_still { Widen::Never } else { Widen::Always }, self.range) {
            Err(_) if !is_still && path.is_file() => open(Widen::Never, None),
            guide => guide,
        }
    }

    /// The name of frame `index`'s file without its extension, if each frame has a file.
    pub fn stem(&self, index: usize) -> Option<String> {
        let Frames::Files { paths, .. } = &self.frames else { return None };
        Some(paths[index].file_stem()?.to_string_lossy().into())
    }

    fn companion_path<'a>(&'a self, input: &'a Path, words: Vec<String>) -> (&'a Path, Layer) {
        let (path, layer) = match split_layer(input) {
            (_, None) if !input.exists() && !is_pattern(input) && image::extension(&self.files[0]) == "exr" => {
                (self.path.as_path(), input.to_str())
            }
            parts => parts,
        };
        (path, layer.map_or(Layer::Like(words), |name| Layer::Named(name.into())))
    }

    fn open_companion(&self, input: &Path, words: Vec<String>, is_data: bool) -> Result<Self, FileError> {
        let (path, layer) = self.companion_path(input, words);
        let mut companion = Self::new(path, locate(path, &layer, None, self.grid())?, layer, self.range)?;
        companion.is_data = is_data;
        if let Frames::Sheet { sheet, cells, .. } = &mut companion.frames {
            sheet.alpha = Alpha::Premultiplied;
            sheet.transfer = if is_data { Transfer::Linear } else { sheet.transfer };
            cells.truncate(self.count());
        }
        Ok(companion)
    }

    fn new(path: &Path, found: Found, layer: Layer, range: Option<FrameRange>) -> Result<Self, FileError> {
        let chosen = |count: usize| match FrameRange::within(range, 1, count as i64) {
            Some(range) => Ok(*range.start() as usize - 1..*range.end() as usize),
            None => Err(Problem::BadRange { first: 1, last: count as i64 }.at(path)),
        };
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (name, files, size, rate, frames) = match found {
            Found::Sequence(sequence) => {
                let paths = sequence.frames(range)?;
                let size = image::verify(&paths[0], &layer)?;
                (
                    sequence.prefix().into(),
                    sequence.paths().cloned().collect(),
                    size,
                    None,
                    Frames::Files { paths, layer },
                )
            }
            Found::Animation(file, image::Animation { pictures, ticks, rate }) => {
                let (size, ticks) = (pictures[0].size(), ticks[chosen(ticks.len())?].to_vec());
                (stem(&file), vec![file], size, rate, Frames::Animation { pictures, ticks })
            }
            Found::Sheet(file, sheet, grid) => {
                if grid.cell_size(sheet.size()).area() == 0 || grid.cells() < 2 {
                    return Err(Problem::GridTooFine { size: sheet.size(), grid }.at(&file));
                }
                let name = sheet::grid_in_name(&file).map_or(stem(&file), |(_, rest)| rest);
                let (size, cells) =
                    (grid.covering_cell_size(sheet.size()), chosen(grid.cells())?.take(MAX_FRAMES + 1).collect());
                (name, vec![file], size, None, Frames::Sheet { sheet, grid, cells })
            }
        };
        let name = Some(name.trim_matches(['_', '-', ' ', '.', '(', '[', '#']))
            .filter(|name| !name.is_empty())
            .unwrap_or("flipbook")
            .into();
        let convention = Convention::Premultiplied;
        let input = Self {
            name,
            files,
            rate,
            alpha_guess: None,
            is_float: false,
            convention,
            path: path.into(),
            range,
            size,
            is_data: false,
            frames,
        };
        if input.count() > MAX_FRAMES { Err(Problem::TooManyFrames.at(path)) } else { Ok(input) }
    }

    /// The grid, if the input is a sheet.
    pub fn grid(&self) -> Option<Grid> {
        if let Frames::Sheet { grid, .. } = self.frames { Some(grid) } else { None }
    }

    /// Frame `index` as its file stores it; of a sheet, the nearest whole pixels.
    fn stored(&self, index: usize) -> Result<Image, FileError> {
        match &self.frames {
            Frames::Files { paths, layer } => {
                let frame = image::read(&paths[index], layer)?;
                self.check_size(&paths[index], frame.size()).map(|()| frame)
            }
            Frames::Animation { pictures, ticks } => Ok(pictures[ticks[index]].clone()),
            Frames::Sheet { sheet, grid, cells } => {
                let place = grid.cell_pixels(sheet.size(), cells[index]);
                Ok(sheet.crop(place.left, place.top, place.size))
            }
        }
    }

    fn check_size(&self, path: &Path, found: Size) -> Result<(), FileError> {
        if found == self.size { Ok(()) } else { Err(Problem::MixedSizes { found, expected: self.size }.at(path)) }
    }
}

impl FrameSource for Input {
    fn count(&self) -> usize {
        match &self.frames {
            Frames::Files { paths, .. } => paths.len(),
            Frames::Animation { ticks, .. } => ticks.len(),
            Frames::Sheet { cells, .. } => cells.len(),
        }
    }

    fn size(&self) -> Size {
        self.size
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        Ok(match &self.frames {
            Frames::Sheet { sheet, grid, cells } => sheet::cell(sheet, *grid, cells[index]),
            _ if self.is_data => Image::data(self.stored(index)?.samples),
            _ => self.convention.apply(self.stored(index)?),
        })
    }

    fn verify(&self, index: usize) -> Result<(), SourceError> {
        if let Frames::Files { paths, layer } = &self.frames {
            self.check_size(&paths[index], image::verify(&paths[index], layer)?)?;
        }
        Ok(())
    }
}
