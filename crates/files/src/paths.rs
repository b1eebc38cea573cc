//! Where files lie, and what to call the asset that they hold.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

/// What programs call a file or a folder when nobody has named it, perhaps with a number or a version.
static SAYS_NOTHING: LazyLock<Regex> = LazyLock::new(|| {
    let words = "frames?|images?|img|renders?|output|out|export|untitled|scene|model|sequence|seq|sheet|spritesheet|flipbook\
        |beauty|comp|tmp|png|exr|tga|tiff?|jpe?g|gltf|glb|v";
    Regex::new(&format!("^(?:{words})?[-_. ()0-9]*$")).expect("a valid pattern")
});

/// `path`, or the current folder if it is empty.
pub fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// The folder that `file` lies in.
pub fn folder_of(file: &Path) -> &Path {
    or_here(file.parent().unwrap_or(Path::new("")))
}

/// `path` from the root and without links, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(or_here(path)).unwrap_or(path.into());
    let real = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().find_map(real).unwrap_or(path.clone()).components().collect()
}

/// `path` from `folder`, with `/` on every system. Neither need exist. So a project can move as a whole.
pub fn seen_from(folder: &Path, path: &Path) -> String {
    let [folder, path] = [folder, path].map(resolved);
    let path = pathdiff::diff_paths(&path, folder).unwrap_or(path);
    or_here(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether `file` lies outside the folder of `input`, which refers to it. A link counts as what it leads to.
pub fn is_outside(file: &Path, input: &Path) -> bool {
    let file = resolved(file);
    !file.starts_with(resolved(folder_of(input))) && !file.starts_with(folder_of(&resolved(input)))
}

/// Every file below `folder` that is not hidden, relative to it.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let within = |entry: std::fs::DirEntry| match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
        true => files_below(&entry.path()).into_iter().map(|name| Path::new(&entry.file_name()).join(name)).collect(),
        false => vec![entry.file_name().into()],
    };
    let mut files: Vec<PathBuf> = visible.flat_map(within).collect();
    files.sort();
    files
}

/// Whether `name` is only what a program calls a file that nobody has named.
pub fn says_nothing(name: &str) -> bool {
    SAYS_NOTHING.is_match(&name.to_lowercase())
}

/// What to call the asset in `file`, whose name says `own`. If that says nothing, as with Blender's `0001.png` and
/// Sketchfab's `scene.gltf`, it is named after its folder, or after the one above a folder such as `frames`.
pub fn asset_name(own: &str, file: &Path) -> String {
    let own = own.trim_matches(['_', '-', ' ', '.', '(', '[', '#']);
    let name_of = |folder: &Path| Some(folder.file_name()?.to_string_lossy().trim_start_matches('.').to_owned());
    // A home folder's name is a person's.
    let is_public = |folder: &&Path| Some(*folder) != std::env::home_dir().as_deref();
    let nearest = Some(resolved(folder_of(file)))
        .filter(|folder| is_public(&folder.as_path()))
        .and_then(|folder| name_of(&folder));
    let above = file.ancestors().skip(2).take(2).take_while(is_public).filter_map(name_of);
    let mut names = [own.to_owned()].into_iter().chain(nearest.clone()).chain(above);
    let telling = names.find(|name| !says_nothing(name));
    telling.or(nearest).into_iter().chain([own.into()]).find(|name| !name.is_empty()).unwrap_or("effect".into())
}

/// [`asset_name`] for a file that is the whole asset.
pub fn name_of_file(file: &Path) -> String {
    asset_name(&file.file_stem().unwrap_or_default().to_string_lossy(), file)
}
