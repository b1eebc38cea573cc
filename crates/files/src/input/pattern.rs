//! Names that stand for many files: `smoke_*.png`, and the `smoke.####.exr`, `%04d` and `$F4` of compositors and renderers.
//! Windows leaves wildcards to the program, and other shells turn them into a list; both mean the same here.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::sequence::images_in;
use crate::error::{FileError, Problem};

static WILDCARD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[*?]|#+|%[0-9]*d|\$F[0-9]?|(?<plain>.)").expect("a valid pattern"));

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Whether `path` has a wildcard in its name. One that exists is never a pattern.
pub fn is_pattern(path: &Path) -> bool {
    !path.exists() && WILDCARD.captures_iter(&name_of(path)).any(|part| part.name("plain").is_none())
}

/// The images that `pattern` stands for. Case counts only where the shell would count it.
pub fn images_matching(pattern: &Path) -> Result<Vec<PathBuf>, FileError> {
    let part = |part: &Captures| match &part[0] {
        "*" => ".*".into(),
        "?" => ".".into(),
        plain if part.name("plain").is_some() => regex::escape(plain),
        _ => "-?[0-9]+".into(),
    };
    let folded = |name: String| if cfg!(windows) { name.to_lowercase() } else { name };
    let wanted = Regex::new(&folded(format!("^{}$", WILDCARD.replace_all(&name_of(pattern), part))));
    let wanted = wanted.map_err(|_| Problem::NoMatch.at(pattern))?;
    let mut images = images_in(pattern.parent().unwrap_or(pattern))?;
    images.retain(|image| wanted.is_match(&folded(name_of(image))));
    if images.is_empty() { Err(Problem::NoMatch.at(pattern)) } else { Ok(images) }
}

/// One name for `paths`: the only one, or else a pattern that stands for exactly these.
pub fn one_name(paths: &[PathBuf]) -> Result<PathBuf, FileError> {
    let [first, _, ..] = paths else { return Ok(paths.first().cloned().unwrap_or_default()) };
    let names: Vec<Vec<char>> = paths.iter().map(|path| name_of(path).chars().collect()).collect();
    let shared = |letter: &dyn Fn(&[char], usize) -> char, limit: usize| {
        (0..limit).take_while(|&at| names.iter().all(|name| letter(name, at) == letter(&names[0], at))).count()
    };
    let shortest = names.iter().map(Vec::len).min().unwrap_or(0);
    let before = shared(&|name, at| name[at], shortest);
    let after = shared(&|name, at| name[name.len() - 1 - at], shortest - before);
    let name = String::from_iter([&names[0][..before], &['*'], &names[0][names[0].len() - after..]].concat());
    let (pattern, mut sorted) = (first.with_file_name(name), paths.to_vec());
    sorted.sort();
    match images_matching(&pattern) {
        Ok(images) if images == sorted => Ok(pattern),
        _ => Err(Problem::SeveralInputs(paths.len() - 1).at(first)),
    }
}
