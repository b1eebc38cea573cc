//! Inputs by their names alone, with no file opened.

use std::path::{Path, PathBuf};

use super::locate::{names_a_frame_size, split_layer};
use super::pattern::{images_matching, is_pattern};
use super::sequence::{Sequence, images_in, sequences};
use super::sheet::grid_in_name;
use crate::flipbook::MANIFEST;
use crate::image::extension;
use crate::paths::folder_of;

/// How far below a folder renders are looked for.
const DEPTH: usize = 4;
/// A folder with one of these holds a bake or a game.
const NO_RENDERS: [&str; 4] = [MANIFEST, "project.godot", "ProjectSettings", "package.json"];

fn names_a_grid(path: &Path) -> bool {
    grid_in_name(path).is_some_and(|named| named.as_grid().is_some())
}

/// Whether its files are frames, and not numbered sheets or animations.
fn is_of_frames(sequence: &Sequence) -> bool {
    sequence
        .paths()
        .take(1)
        .all(|path| extension(path) != "gif" && (!names_a_grid(path) || names_a_frame_size(sequence, path)))
}

/// The files that `input` stands for now. One that is missing stands for itself.
pub fn files_of(input: &Path) -> Vec<PathBuf> {
    let path = split_layer(input).0;
    let listed = match () {
        () if is_pattern(path) => images_matching(path).ok(),
        () if path.is_dir() => images_in(path).ok(),
        () => {
            let around = sequences(&images_in(folder_of(path)).unwrap_or_default());
            let own = |sequence: &Sequence| {
                is_of_frames(sequence) && sequence.paths().any(|frame| frame.file_name() == path.file_name())
            };
            around.into_iter().find(own).map(|sequence| sequence.paths().cloned().collect())
        }
    };
    listed.unwrap_or(vec![path.into()])
}

/// An input for each sequence, sheet and GIF in `path` and below it. Any other path is its own only input.
pub fn renders_in(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { renders_below(path, DEPTH) } else { vec![path.into()] }
}

fn renders_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let images = images_in(folder).unwrap_or_default();
    let mut found = sequences(&images);
    let is_alone = found.len() == 1;
    found.retain(is_of_frames);
    let is_frame = |image: &PathBuf| found.iter().any(|sequence| sequence.paths().any(|frame| frame == image));
    let mut renders = Vec::from_iter(
        images.iter().filter(|image| (names_a_grid(image) || extension(image) == "gif") && !is_frame(image)).cloned(),
    );
    renders.extend(
        found
            .iter()
            .filter_map(|sequence| if is_alone { Some(folder.into()) } else { sequence.paths().next().cloned() }),
    );
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible =
        entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path());
    for inner in
        visible.filter(|inner| depth > 0 && inner.is_dir() && !NO_RENDERS.iter().any(|name| inner.join(name).exists()))
    {
        renders.extend(renders_below(&inner, depth - 1));
    }
    renders.sort();
    renders
}
