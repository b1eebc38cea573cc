//! Works out what a path stands for: a sequence, an animation or a sheet.

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::Grid;

use super::pattern::{images_matching, is_pattern};
use super::sequence::{Sequence, images_in, sequences};
use super::sheet::{NamedGrid, Overview, grid_in_name};
use crate::error::{FileError, Problem, about};
use crate::flipbook::baked_in;
use crate::image::{self, Animation, Decoded, Wanted};

pub enum Found {
    Sequence(Sequence),
    Animation(PathBuf, Animation),
    Sheet(PathBuf, Decoded, Grid),
    Still(PathBuf, Decoded),
}

/// When the name of one picture stands for the sequence that it is numbered in, or for the frames of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widen {
    /// It is that picture alone.
    Never,
    /// Unless it lies partway through a sequence, or the next has another size, as photos in a camera's folder do.
    FromFirst,
    /// Whenever it can.
    Always,
}

/// Like [`locate`], but one picture will do.
pub fn locate_pictures(path: &Path, wanted: &Wanted, grid: Option<Grid>, widen: Widen) -> Result<Found, FileError> {
    let still = |path: &Path| Ok(Found::Still(path.into(), image::read_wanted(path, wanted)?));
    let is_lone = || {
        let siblings = sequences(&images_in(path.parent().unwrap_or(path)).unwrap_or_default());
        siblings.iter().any(|sequence| match sequence.paths().position(|frame| frame.file_name() == path.file_name()) {
            Some(0) => {
                let mut sizes = sequence.paths().map(|frame| image::verify(frame, &wanted.layer));
                matches!((sizes.next(), sizes.next()), (Some(Ok(first)), Some(Ok(second))) if first != second)
            }
            place => place.is_some(),
        })
    };
    if path.is_file()
        && image::is_frame(path)
        && grid.is_none()
        && (widen == Widen::Never || widen == Widen::FromFirst && is_lone())
    {
        let animation = about(path, || image::read_animation(path, wanted.is_data))?;
        return animation.map_or_else(|| still(path), |animation| Ok(Found::Animation(path.into(), animation)));
    }
    match locate(path, wanted, grid, None) {
        Err(FileError { path, problem: Problem::SingleFrame(_) }) => still(&path),
        found => found,
    }
}

/// `PATH:LAYER` as its two parts. A path that exists is never split.
pub fn split_layer(input: &Path) -> (&Path, Option<&str>) {
    let parts = input.to_str().filter(|_| !input.exists()).and_then(|text| text.rsplit_once(':'));
    parts
        .filter(|(path, _)| Path::new(path).exists() || is_pattern(path.as_ref()))
        .map_or((input, None), |(path, layer)| (Path::new(path), Some(layer)))
}

/// `grid` forces a lone image to be a sheet; `usual_grid` is for one whose name gives none.
pub fn locate(path: &Path, wanted: &Wanted, grid: Option<Grid>, usual_grid: Option<Grid>) -> Result<Found, FileError> {
    if is_pattern(path) || about(path, || Ok(path.metadata()?.is_dir()))? {
        let (folder, mut images) = match path.parent().filter(|_| is_pattern(path)) {
            Some(folder) => (folder, images_matching(path)?),
            None => (path, images_in(path)?),
        };
        let baked = baked_in(folder).map(|manifest| manifest.sheets(folder)).unwrap_or_default();
        images.retain(|image| !baked.contains(image));
        let mut sequences = sequences(&images);
        if sequences.len() > 1 {
            return Err(Problem::SeveralSequences(sequences.iter().map(Sequence::describe).collect()).at(path));
        }
        return match (sequences.pop(), images.as_slice()) {
            (Some(sequence), _) if grid.is_none() && !is_sheet(sequence.paths().next(), wanted) => {
                Ok(Found::Sequence(sequence))
            }
            (Some(sequence), _) => {
                let problem = format!("holds several sheets, {}; name the one to bake", sequence.describe());
                Err(Problem::Unsupported(problem).at(path))
            }
            (None, [only]) => locate(only, wanted, grid, usual_grid),
            (None, _) => Err(Problem::NoFrames.at(path)),
        };
    }
    if !image::is_frame(path) {
        return Err(Problem::NotAnImage.at(path));
    }
    if let Some(grid) = grid {
        return Ok(Found::Sheet(path.into(), image::read_wanted(path, wanted)?, grid));
    }
    if let Some(animation) = about(path, || image::read_animation(path, wanted.is_data))? {
        return Ok(Found::Animation(path.into(), animation));
    }
    let siblings = sequences(&images_in(path.parent().unwrap_or(path))?);
    let sequence =
        siblings.into_iter().find(|sequence| sequence.paths().any(|frame| frame.file_name() == path.file_name()));
    let named = grid_in_name(path);
    match (sequence, named.as_ref().filter(|named| named.as_grid().is_some())) {
        (Some(sequence), None) if usual_grid.is_none() => return Ok(Found::Sequence(sequence)),
        (Some(sequence), Some(_)) if names_a_frame_size(&sequence, path) && !is_sheet(Some(&path.into()), wanted) => {
            return Ok(Found::Sequence(sequence));
        }
        _ => {}
    }
    let sheet = image::read_wanted(path, wanted)?;
    // A companion of a sheet is data, in which the grid cannot be seen.
    if let Some(usual) = usual_grid {
        let own = named.and_then(|named| named.as_grid()).filter(|grid| grid.cells() < 2 * usual.cells());
        return Ok(Found::Sheet(path.into(), sheet, own.unwrap_or(usual)));
    }
    let overview = Overview::new(&sheet.image);
    match (named.and_then(|named| named.for_sheet(sheet.image.size(), &overview)), overview.likely_grid()) {
        (Some(named), Some(found)) if overview.prefers(found, named) => {
            Err(Problem::Misnamed { named, found }.at(path))
        }
        (Some(named), _) => Ok(Found::Sheet(path.into(), sheet, named)),
        (None, found) => Err(Problem::SingleFrame(found.unwrap_or(Grid::new(8, 8))).at(path)),
    }
}

/// Whether the frame number comes after what looks like a grid, as in `spark_64x64_0001.png`.
pub fn names_a_frame_size(sequence: &Sequence, path: &Path) -> bool {
    let numbers = |path: &Path| grid_in_name(path).map(|NamedGrid { numbers, .. }| numbers);
    numbers(Path::new(&format!("{}.x", sequence.prefix()))) == numbers(path)
}

/// Whether the picture has the grid that its name gives.
fn is_sheet(path: Option<&PathBuf>, wanted: &Wanted) -> bool {
    let check = |path: &PathBuf| {
        Some(
            grid_in_name(path)?.as_grid()?
                == Overview::new(&image::read_wanted(path, wanted).ok()?.image).likely_grid()?,
        )
    };
    path.and_then(check).unwrap_or(false)
}
