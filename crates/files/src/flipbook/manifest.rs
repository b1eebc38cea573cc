//! The contents of `flipbook.json`.

use std::collections::BTreeMap;
use std::path::Path;

use emberkit_core::flipbook::{Blending, Flipbook, Format, Grid, Pass, Role};
use emberkit_core::{Alpha, MAX_SIDE, Region, Size, Transfer, Vec2};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{FileError, Problem, about};

/// The newest version. A flipbook is written in the oldest one whose readers show it right.
const FORMAT: u64 = 2;
/// A box beyond this many source frames, or thinner than one over it, is a mistake, and would overflow a shader's sums.
const LARGEST_BOX: f32 = 1e5;

/// The contents of `flipbook.json`. Files are named relative to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The file's version. From 2 on, reads are clamped to the cell.
    pub format: u64,
    /// What the effect is called.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// See [`Flipbook::grid`].
    pub grid: Grid,
    /// How many cells hold keys.
    pub frames: usize,
    /// Whether the last key leads back to the first.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// Seconds from the first key to the last or, in a loop, back to the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    /// The colour sheet's file.
    pub color: String,
    /// How that sheet stores alpha.
    pub alpha: Alpha,
    /// How the effect is blended. Without it, a sheet that is opaque on black is additive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blend: Option<Blending>,
    /// See [`Flipbook::lit`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lit: bool,
    /// What that sheet's red, green and blue are multiplied by, unless it is 1.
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
    /// Where every cell lies, unless it shows exactly the source frame or there are `boxes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framing: Option<FixedFraming>,
    /// The source frame's size, where the cells do not tell it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_size: Option<Size>,
    /// Each key's age, unless they are evenly spaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<Vec<f64>>,
    /// Where each key's cell lies in the source frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boxes: Option<Vec<Region>>,
    /// See [`Flipbook::gains`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gains: Option<Vec<f32>>,
}

/// One extra pass in a [`Manifest`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PassEntry {
    /// The sheet's file name.
    pub file: String,
    /// What it is for. Without it, its name tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// Whether the sheet has the sRGB curve.
    pub srgb: bool,
    /// Red, green and blue stand for `offset + scale * value`.
    pub scale: f32,
    /// See `scale`.
    pub offset: f32,
}

/// Where the source frame lies relative to a cell that was cropped or padded.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FixedFraming {
    /// The centre of the source frame in cell UV, y down.
    pub pivot: Vec2,
    /// The cell's width and height as fractions of the source frame's. Scale the sprite by these.
    pub extent: Vec2,
}

impl From<FixedFraming> for Region {
    fn from(FixedFraming { pivot, extent }: FixedFraming) -> Self {
        Self { origin: 0.5 - pivot * extent, extent }
    }
}

impl Manifest {
    /// Describes `book`, with sheets such as `smoke_color.png` for a `name` of `smoke`.
    pub fn new(book: &Flipbook, name: &str, format: Format) -> Self {
        let pass = |(pass, Pass { role, sheet }): (&String, &Pass)| {
            let (file, srgb) = (format!("{name}_{pass}.{format}"), sheet.image.transfer == Transfer::Srgb);
            (pass.clone(), PassEntry { file, role: Some(*role), srgb, scale: sheet.scale, offset: sheet.offset })
        };
        let (framing, bounds) = (&book.framing, book.framing.bounds());
        Self {
            format: if book.clamped { 2 } else { 1 },
            name: Some(name.into()),
            grid: book.grid,
            frames: book.timeline.keys,
            looping: book.timeline.looping,
            duration: book.timeline.duration,
            color: format!("{name}_color.{format}"),
            alpha: book.color.image.alpha,
            blend: Some(book.blending()),
            lit: book.lit,
            color_scale: Some(book.color.scale).filter(|&scale| scale != 1.0),
            motion: format!("{name}_motion.{}", if format == Format::Exr { Format::Png } else { format }),
            strength: book.strength,
            two_way: book.two_way,
            passes: book.passes.iter().map(pass).collect(),
            framing: (!framing.moves() && bounds != Region::UNIT)
                .then(|| FixedFraming { pivot: framing.pivot(), extent: bounds.extent }),
            source_size: framing.source,
            times: book.timeline.times.clone(),
            boxes: framing.moves().then(|| framing.boxes.clone()),
            gains: book.gains.clone(),
        }
    }

    /// What the effect is called: as it says, or else after its sheets.
    pub fn title(&self) -> String {
        let stem = |file: &str| Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let named = |file: &str, ending| stem(file).strip_suffix(ending).map(String::from);
        self.name.clone().or(named(&self.color, "_color")).unwrap_or(stem(&self.color))
    }

    /// Reads and checks a manifest.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let text = crate::read_text(path)?;
        let invalid = |cause: String| Problem::BadManifest(format!("is not a flipbook.json ({cause})"));
        about(path, || {
            let mut json: Value = serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))?;
            // Godot and Lua write every number with a point.
            for place in ["/format", "/frames", "/grid/0", "/grid/1", "/source_size/0", "/source_size/1"] {
                if let Some(value) = json.pointer_mut(place)
                    && let Some(whole) =
                        value.as_f64().filter(|number| (0.0..1e15).contains(number) && number.fract() == 0.0)
                {
                    *value = (whole as u64).into();
                }
            }
            if let Some(newer) = json["format"].as_u64().filter(|&format| format > FORMAT) {
                return Err(Problem::NewerFormat(newer));
            }
            let manifest: Self = serde_path_to_error::deserialize(json).map_err(|error| invalid(error.to_string()))?;
            manifest.fault().map_or(Ok(manifest), |fault| Err(Problem::BadManifest(fault)))
        })
    }

    fn fault(&self) -> Option<String> {
        let lengths =
            [self.times.as_ref().map(Vec::len), self.boxes.as_ref().map(Vec::len), self.gains.as_ref().map(Vec::len)];
        let mut parts = self.boxes.iter().flatten().copied().chain(self.framing.map(Region::from));
        let is_sound = |part: Region| {
            part.origin.abs().max(part.extent).max_element() < LARGEST_BOX
                && part.extent.min_element() > 1.0 / LARGEST_BOX
        };
        let rises = |times: &Vec<f64>| {
            let last = times[times.len() - 1];
            times[0] == 0.0
                && times.is_sorted_by(|a, b| a < b)
                && if self.looping { last < 1.0 } else { (last - 1.0).abs() < 1e-6 }
        };
        Some(if !(1..=self.grid.cells()).contains(&self.frames) {
            format!("`frames` is {}, but must be from 1 to the {} cells of `grid`", self.frames, self.grid.cells())
        } else if !(-2.0..=2.0).contains(&self.strength) {
            format!("`strength` is {}, but counts cells and can be at most 2", self.strength)
        } else if self.duration.is_some_and(|duration| duration <= 0.0) {
            "`duration` must be above zero".into()
        } else if lengths.into_iter().flatten().any(|length| length != self.frames) {
            format!("`times`, `boxes` and `gains` need an entry for each of the {} `frames`", self.frames)
        } else if self.times.as_ref().is_some_and(|times| !rises(times)) {
            "`times` must rise from 0, to 1 in a one-shot and to less in a loop".into()
        } else if !parts.all(is_sound) {
            "a box or `framing` has no area, or lies far outside the frame".into()
        } else if self.gains.iter().flatten().any(|gain| !(0.0..1e12).contains(gain)) {
            "`gains` cannot be negative or infinite".into()
        } else if self.source_size.is_some_and(|size| size.shorter() == 0 || size.longer() > MAX_SIDE) {
            format!("`source_size` must be from 1 to {MAX_SIDE} a side")
        } else {
            return None;
        })
    }
}
