//! `flipbook.json` and the sheets that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use emberkit_core::flipbook::{Flipbook, Format, Framing, Grid, Sheet};
use emberkit_core::{Alpha, Image, Transfer};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Output;
use crate::error::{FileError, Problem, about};
use crate::image::{self, Layer};

/// The manifest's file name.
pub const MANIFEST: &str = "flipbook.json";

/// The version of the manifest that is written. Optional keys are added without raising it.
const FORMAT: u64 = 1;

/// The contents of `flipbook.json`. Files are named relative to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The file's version.
    pub format: u64,
    /// See [`Flipbook::grid`].
    pub grid: Grid,
    /// See [`Flipbook::frames`].
    pub frames: usize,
    /// See [`Flipbook::looping`].
    #[serde(rename = "loop")]
    pub looping: bool,
    /// See [`Flipbook::duration`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    /// The colour sheet's file.
    pub color: String,
    /// How that sheet stores alpha.
    pub alpha: Alpha,
    /// That sheet's [`Sheet::scale`], unless it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_scale: Option<f32>,
    /// The motion sheet's file.
    pub motion: String,
    /// See [`Flipbook::strength`].
    pub strength: f32,
    /// See [`Flipbook::two_way`].
    pub two_way: bool,
    /// The extra passes, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub passes: BTreeMap<String, PassEntry>,
    /// See [`Flipbook::framing`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framing: Option<Framing>,
}

/// One extra pass in a [`Manifest`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassEntry {
    /// The sheet's file name.
    pub file: String,
    /// Whether the sheet has the sRGB curve.
    pub srgb: bool,
    /// See [`Sheet::scale`].
    pub scale: f32,
    /// See [`Sheet::scale`].
    pub offset: f32,
}

/// A flipbook with the files that it came from.
pub struct Opened {
    /// Its manifest's path.
    pub path: PathBuf,
    /// That manifest.
    pub manifest: Manifest,
    /// The flipbook.
    pub book: Flipbook,
    /// The manifest and its sheets.
    pub files: Vec<PathBuf>,
}

impl Opened {
    /// Reads a manifest, or the one in a folder, and its sheets.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let path = if path.is_dir() { path.join(MANIFEST) } else { path.into() };
        let (manifest, folder) = (Manifest::read(&path)?, path.parent().unwrap_or(Path::new("")));
        let (book, files) = (manifest.load(folder)?, [manifest.sheets(folder), vec![path.clone()]].concat());
        Ok(Self { path, manifest, book, files })
    }

    /// The pass called `name`, or else the colour.
    pub fn sheet(&self, name: Option<&str>) -> Result<&Sheet, FileError> {
        name.map_or(Ok(&self.book.color), |name| {
            self.book.passes.get(name).ok_or_else(|| Problem::NoPass(name.into()).at(&self.path))
        })
    }
}

impl Manifest {
    /// Describes `book`, with sheets such as `smoke_color.png` for a `name` of `smoke`.
    pub fn new(book: &Flipbook, name: &str, format: Format) -> Self {
        let pass = |(pass, sheet): (&String, &Sheet)| {
            let (file, srgb) = (format!("{name}_{pass}.{format}"), sheet.image.transfer == Transfer::Srgb);
            (pass.clone(), PassEntry { file, srgb, scale: sheet.scale, offset: sheet.offset })
        };
        Self {
            format: FORMAT,
            grid: book.grid,
            frames: book.frames,
            looping: book.looping,
            duration: book.duration,
            color: format!("{name}_color.{format}"),
            alpha: book.color.image.alpha,
            color_scale: Some(book.color.scale).filter(|&scale| scale != 1.0),
            motion: format!("{name}_motion.{}", if format == Format::Exr { Format::Png } else { format }),
            strength: book.strength,
            two_way: book.two_way,
            passes: book.passes.iter().map(pass).collect(),
            framing: book.framing,
        }
    }

    /// Reads and checks a manifest.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = crate::read_text(path)?;
        let invalid = |cause: String| Problem::BadManifest(format!("is not a flipbook.json ({cause})"));
        about(path, || {
            let mut json: Value = serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))?;
            // Godot and Lua write every number with a point.
            for place in ["/format", "/frames", "/grid/0", "/grid/1"] {
                if let Some(value) = json.pointer_mut(place)
                    && let Some(whole) =
                        value.as_f64().filter(|number| (0.0..1e15).contains(number) && number.fract() == 0.0)
                {
                    *value = (whole as u64).into();
                }
            }
            match json["format"].as_u64() {
                Some(newer) if newer > FORMAT => Err(Problem::NewerFormat(newer)),
                _ => serde_path_to_error::deserialize::<_, Self>(json)
                    .map_err(|error| invalid(error.to_string()))?
                    .checked(),
            }
        })
    }

    fn checked(self) -> Result<Self, Problem> {
        let fault = if !(1..=self.grid.cells()).contains(&self.frames) {
            format!("`frames` is {}, but must be from 1 to the {} cells of `grid`", self.frames, self.grid.cells())
        } else if !(-2.0..=2.0).contains(&self.strength) {
            format!("`strength` is {}, but counts cells and can be at most 2", self.strength)
        } else if self.duration.is_some_and(|duration| duration <= 0.0) {
            "`duration` must be above zero".into()
        } else {
            return Ok(self);
        };
        Err(Problem::BadManifest(fault))
    }

    /// The sheets' paths, for a manifest in `folder`: colour, motion, then the passes.
    pub fn sheets(&self, folder: &Path) -> Vec<PathBuf> {
        self.names().map(|name| folder.join(name)).collect()
    }

    /// The sheets' file names, in the same order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.color, &self.motion].into_iter().chain(self.passes.values().map(|pass| &pass.file)).map(String::as_str)
    }

    /// Reads the sheets from `folder`.
    pub fn load(&self, folder: &Path) -> Result<Flipbook, FileError> {
        let read = |name: &String, transfer: Option<Transfer>, alpha| {
            let path = folder.join(name);
            let image = image::read(&path, &Layer::Beauty)?;
            if self.grid.cell_size(image.size()).area() == 0 {
                return Err(Problem::BadManifest(format!("is too small for a `grid` of {}", self.grid)).at(&path));
            }
            Ok(Sheet::from(Image { transfer: transfer.unwrap_or(image.transfer), alpha, ..image }))
        };
        let pass = |(name, entry): (&String, &PassEntry)| {
            let transfer = if entry.srgb { Transfer::Srgb } else { Transfer::Linear };
            let sheet = read(&entry.file, Some(transfer), Alpha::Premultiplied)?;
            Ok((name.clone(), Sheet { scale: entry.scale, offset: entry.offset, ..sheet }))
        };
        let (color, motion) = rayon::join(
            || read(&self.color, None, self.alpha),
            || read(&self.motion, Some(Transfer::Linear), Alpha::Premultiplied),
        );
        Ok(Flipbook {
            grid: self.grid,
            frames: self.frames,
            looping: self.looping,
            duration: self.duration,
            color: Sheet { scale: self.color_scale.unwrap_or(1.0), ..color? },
            motion: motion?,
            strength: self.strength,
            two_way: self.two_way,
            passes: self.passes.iter().map(pass).collect::<Result<_, FileError>>()?,
            framing: self.framing,
        })
    }

    /// Adds the sheets of `book` and then the manifest to `output`. With `kept_color`, that file is the colour
    /// sheet, byte for byte and under its own name.
    pub fn write(&mut self, book: &Flipbook, kept_color: Option<&Path>, output: &Output) -> Result<(), FileError> {
        if let Some(path) = kept_color {
            self.color = path.file_name().unwrap_or_default().to_string_lossy().into();
            if !output.is_input(&self.color) {
                output.write(&self.color, &about(path, || Ok(std::fs::read(path)?))?)?;
            }
        }
        let sheets = self.names().zip([&book.color, &book.motion].into_iter().chain(book.passes.values()));
        let sheets: Vec<_> = sheets.skip(usize::from(kept_color.is_some())).collect();
        sheets.into_par_iter().try_for_each(|(name, sheet)| image::write_sheet(output, name, sheet))?;
        output.write_with(MANIFEST, |file| serde_json::to_writer_pretty(file, self).map_err(Problem::write))
    }
}

/// The sheets of an earlier bake in `folder`, which are not frames.
pub(crate) fn sheets_listed_in(folder: &Path) -> Vec<PathBuf> {
    Manifest::read(&folder.join(MANIFEST)).map(|manifest| manifest.sheets(folder)).unwrap_or_default()
}
