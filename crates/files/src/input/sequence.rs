//! Finds the numbered frames in a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::FrameRange;
use crate::error::{FileError, Problem};
use crate::image::{extension, is_frame};

/// A hyphen is a minus sign only where another separator comes before it, as in `smoke.-001.exr`.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[._](-[0-9]{1,18})|([0-9]{1,18})").expect("a valid pattern"));

/// A frame number that may have a fraction, as in `smoke.0012.2500` or Houdini's `smoke.12.25`.
static DECIMAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(.*?)([0-9]{1,9})(\.[0-9]{1,9})?([^0-9]*)$").expect("a valid pattern"));
/// More steps to a frame than this are a second number, such as a version's frames.
const MOST_SUBFRAMES: f64 = 64.0;

/// A file name with one of its numbers taken as the frame number.
#[derive(Clone)]
struct Frame {
    path: PathBuf,
    before: String,
    number: i64,
    digits: usize,
    after: String,
}

/// Files whose names differ only in one number, in order. There are at least two.
pub struct Sequence {
    frames: Vec<Frame>,
    /// How many files there are to a frame. Each file's number counts these.
    pub subframes: i64,
}

/// The images in `folder`, without hidden files.
pub fn images_in(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let names = listed.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = Result::<Vec<_>, _>::map_err(names, |error| Problem::Read(error).at(listed))?;
    names.sort();
    let visible = names.into_iter().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    Ok(visible.map(|name| folder.join(name)).filter(|path| is_frame(path) && !path.is_dir()).collect())
}

/// Each way of reading a frame number from the name.
fn readings(path: &Path) -> Vec<Frame> {
    let (name, stem) = (path.file_name().unwrap_or_default().to_string_lossy(), path.file_stem().unwrap_or_default());
    let reading = |found: regex::Captures| {
        let digits = found.get(1).or(found.get(2))?;
        let (before, after) = (name[..digits.start()].into(), name[digits.end()..].into());
        Some(Frame { path: path.into(), before, number: digits.as_str().parse().ok()?, digits: digits.len(), after })
    };
    NUMBER.captures_iter(&stem.to_string_lossy()).filter_map(reading).collect()
}

/// The sequences among `images`. Files that belong to none are left out.
pub fn sequences(images: &[PathBuf]) -> Vec<Sequence> {
    let fractional = with_subframes(images);
    let taken: BTreeSet<&PathBuf> = fractional.iter().flat_map(Sequence::paths).collect();
    let mut families: BTreeMap<_, Vec<Vec<Frame>>> = BTreeMap::new();
    for (path, readings) in images
        .iter()
        .filter(|path| !taken.contains(path))
        .map(|path| (path, readings(path)))
        .filter(|(_, readings)| !readings.is_empty())
    {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let words: Vec<String> = NUMBER.split(&stem).map(|word| word.trim_end_matches(['.', '_']).into()).collect();
        families.entry((words, readings.len(), extension(path))).or_default().push(readings);
    }
    let mut sequences: BTreeMap<_, Vec<Frame>> = BTreeMap::new();
    for family in families.values() {
        // Of several numbers, as in `shot2_0001_v3`, the frame number is the one that varies most.
        let variety =
            |place: &usize| family.iter().map(|readings| readings[*place].number).collect::<BTreeSet<_>>().len();
        let place = (0..family[0].len()).max_by_key(variety).unwrap_or(0);
        for frame in family.iter().map(|readings| readings[place].clone()) {
            sequences.entry((frame.before.to_lowercase(), frame.after.to_lowercase())).or_default().push(frame);
        }
    }
    sequences
        .into_values()
        .filter(|frames| frames.len() > 1)
        .map(|frames| Sequence::new(frames, 1))
        .chain(fractional)
        .collect()
}

/// The sequences whose numbers have fractions that divide each frame evenly.
fn with_subframes(images: &[PathBuf]) -> Vec<Sequence> {
    let mut families: BTreeMap<_, Vec<(f64, Frame)>> = BTreeMap::new();
    for path in images {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let Some(parts) = DECIMAL.captures(&stem) else { continue };
        let time =
            format!("{}{}", &parts[2], parts.get(3).map_or("", |fraction| fraction.as_str())).parse().unwrap_or(0.0);
        let (before, after) = (parts[1].to_owned(), format!("{}.{}", &parts[4], extension(path)));
        let frame = Frame {
            path: path.clone(),
            before: before.clone(),
            number: 0,
            digits: parts[2].len(),
            after: after.clone(),
        };
        families.entry((before, after)).or_default().push((time, frame));
    }
    let sequence = |mut family: Vec<(f64, Frame)>| {
        family.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (first, last) = (family[0].0, family[family.len() - 1].0);
        let steps = (1.0 / family.windows(2).map(|pair| pair[1].0 - pair[0].0).reduce(f64::min)?).round();
        let is_even = family.iter().all(|(time, _)| (time * steps - (time * steps).round()).abs() < 0.1);
        let is_full = family.len() as f64 > 0.8 * (last - first) * steps && last.floor() > first.floor();
        let numbered = family.into_iter().map(|(time, frame)| Frame { number: (time * steps).round() as i64, ..frame });
        ((2.0..=MOST_SUBFRAMES).contains(&steps) && is_even && is_full)
            .then(|| Sequence::new(numbered.collect(), steps as i64))
    };
    families.into_values().filter_map(sequence).collect()
}

impl Sequence {
    fn new(mut frames: Vec<Frame>, subframes: i64) -> Self {
        frames.sort_by_key(|frame| frame.number);
        Self { frames, subframes }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.frames.iter().map(|frame| &frame.path)
    }

    /// What comes before the number, such as `smoke_`.
    pub fn prefix(&self) -> &str {
        &self.frames[0].before
    }

    /// The sequence as a user would recognise it.
    pub fn describe(&self) -> String {
        let name = |frame: &Frame| frame.path.file_name().unwrap_or_default().display().to_string();
        format!("{} to {}", name(&self.frames[0]), name(&self.frames[self.frames.len() - 1]))
    }

    /// The files within `range`, which must be evenly numbered.
    pub fn frames(&self, range: Option<FrameRange>) -> Result<Vec<PathBuf>, FileError> {
        let (first, last) = (&self.frames[0], &self.frames[self.frames.len() - 1]);
        let steps = self.subframes;
        let bad_range = || {
            Problem::BadRange { first: (first.number + steps - 1) / steps, last: last.number / steps }.at(&first.path)
        };
        let range = range.map(|range| FrameRange {
            first: range.first.saturating_mul(steps),
            last: range.last.saturating_mul(steps),
        });
        let wanted = FrameRange::within(range, first.number, last.number).ok_or_else(bad_range)?;
        let frames: Vec<&Frame> = self.frames.iter().filter(|frame| wanted.contains(&frame.number)).collect();
        if let Some(pair) = frames.windows(2).find(|pair| pair[0].number == pair[1].number) {
            return Err(Problem::SameNumber(pair[0].path.display().to_string()).at(&pair[1].path));
        }
        // A render of every second or tenth frame has no gap.
        let step = frames.windows(2).map(|pair| pair[1].number - pair[0].number).reduce(gcd).ok_or_else(bad_range)?;
        let digits = self.frames.iter().map(|frame| frame.digits).min().unwrap_or(1);
        let mut missing = (frames.windows(2))
            .flat_map(|pair| (pair[0].number + step..pair[1].number).step_by(step as usize))
            .map(|number| {
                let fraction = ((number % steps) as f32 / steps as f32).to_string();
                format!(
                    "{}{:0digits$}{}{}",
                    first.before,
                    number / steps,
                    fraction.trim_start_matches(['-', '0']),
                    first.after
                )
            });
        match missing.next() {
            Some(name) => Err(Problem::Missing(missing.take(10).collect()).at(&first.path.with_file_name(name))),
            None => Ok(frames.into_iter().map(|frame| frame.path.clone()).collect()),
        }
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
