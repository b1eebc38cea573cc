//! What a bake tells its user.

use std::path::PathBuf;

use emberkit_bake::flipbook::{Accuracy, Baked, FoundLoop, Sources, VelocityFinding};
use emberkit_core::flipbook::{Blending, Compression, DEFAULT_RATE, Role, Sheet};
use emberkit_core::params::Value;
use emberkit_core::{Alpha, Blocks, FrameSource, Size, Transfer};
use emberkit_files::Written;
use emberkit_files::flipbook::Manifest;
use emberkit_files::input::{AlphaGuess, CellOrder};
use serde::Serialize;

use super::BakeInputs;
use crate::report::{self, Fact, Report};

/// Sheets beyond this side are worth a word about their cost.
const LARGE_SIDE: usize = 4096;

/// What a [`Bake`](super::Bake) made.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BakeReport {
    /// What it was made from.
    pub source: SourceReport,
    /// Its manifest.
    pub flipbook: Manifest,
    /// What its sheets take on a GPU, with mips.
    pub texture_bytes: usize,
    /// How well it plays.
    pub accuracy: Option<Accuracy>,
    /// What became of the velocity pass, if there was one.
    pub velocity: Option<VelocityFinding>,
    /// What was guessed, or changed, that the user should hear of.
    pub notes: Vec<String>,
    /// Its files.
    #[serde(flatten)]
    pub written: Written,
    /// The one to open next.
    pub start: Option<PathBuf>,
    /// Some settings that are automatic unless given, by their flags' names, and the values that they had.
    #[serde(skip)]
    pub chosen: Vec<(&'static str, String)>,
    #[serde(skip)]
    sheets: Vec<SheetReport>,
    #[serde(skip)]
    velocity_frames: Option<usize>,
}

/// The frames that were baked.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SourceReport {
    /// How many there are.
    pub frames: usize,
    /// The size of each.
    pub size: Size,
}

#[derive(Clone, Debug)]
struct SheetReport {
    size: Size,
    blocks: Option<Blocks>,
    /// How to import it.
    settings: String,
}

impl BakeReport {
    pub(crate) fn new(name: &str, baked: &Baked, sources: &Sources) -> Self {
        let (book, flipbook) = (&baked.flipbook, Manifest::new(&baked.flipbook, name, baked.format));
        let is_six_way = book.pass(Role::SixWay).is_some();
        let notes = [
            (
                is_six_way,
                "the colour sheet holds the light from the right, the top and the back, and the pass `negative` the rest",
            ),
            (
                baked.glows && flipbook.alpha == Alpha::Premultiplied && !is_six_way,
                "the source glows where it is transparent, so the sheet is premultiplied; if that colour is only padding, add `.input_alpha = straight`",
            ),
            (
                baked.glows && flipbook.alpha == Alpha::Straight,
                "the source glows where it is transparent; alpha was raised there to keep the glow",
            ),
            (
                baked.dimmed_strays,
                "a few stray pixels were far brighter than the rest, and were dimmed to it; `.format = exr` keeps them",
            ),
            (
                baked.lacks_gains,
                "its brightest frames leave the rest few of the 8 bits; drop `.stock`, or use `.format = exr`",
            ),
            (baked.repeats_first_frame, "the last frame repeats the first, so the loop leaves it out"),
            (
                baked.has_seam,
                "the source does not loop, and jumps from its last frame to its first; `.find_loop` or `.overlap` makes a loop of it",
            ),
        ];
        let sheet = |sheet: &Sheet| SheetReport {
            size: sheet.image.size(),
            blocks: sheet.texture.as_ref().map(|texture| texture.blocks),
            settings: import_settings(sheet),
        };
        Self {
            source: SourceReport { frames: sources.color.count(), size: sources.color.size() },
            flipbook,
            texture_bytes: book.gpu_bytes(),
            accuracy: baked.accuracy,
            velocity: baked.velocity,
            notes: notes.into_iter().filter(|note| note.0).map(|note| note.1.into()).collect(),
            written: Written::default(),
            start: None,
            chosen: Vec::new(),
            sheets: book.sheets().map(sheet).collect(),
            velocity_frames: sources.velocity.map(FrameSource::count),
        }
    }

    /// With notes on how `inputs` were read.
    pub(super) fn with_inputs(mut self, inputs: &BakeInputs) -> Self {
        let input = &inputs.color;
        let alpha = input.alpha_guess.filter(|_| !self.notes.iter().any(|note| note.contains("glows"))).map(|guess| match guess {
            AlphaGuess::Premultiplied => "the source looks premultiplied, and was read so; `.input_alpha` overrides that".into(),
            AlphaGuess::Padding => "colour where alpha is 0 was taken for padding; if it is a flame, add `.input_alpha = premultiplied`".into(),
        });
        let order = input.arrangement.map(|cells| cells.order).filter(|&order| order != CellOrder::Rows);
        let gaps = input.arrangement.filter(|cells| cells.spacing + cells.margin > 0);
        let repeats = input.count_with_repeats() - input.count();
        let notes = [
            inputs.found_loop.map(|FoundLoop { first, frames, overlap }| match overlap {
                0 => "the source loops as it is".into(),
                _ => {
                    let [from, to] = [first, first + frames - 1]
                        .map(|at| input.stem(at).unwrap_or(format!("frame {} of {}", at + 1, input.count())));
                    format!("the loop runs from {from} to {to}, with an overlap of {overlap}")
                }
            }),
            alpha,
            order.map(|order| {
                format!("the sheet's cells were read in the order `{order}`; `.cell_order` overrides that")
            }),
            gaps.map(|cells| {
                format!(
                    "the sheet has {} px between its cells and {} around them; `.spacing` and `.margin` override that",
                    cells.spacing, cells.margin
                )
            }),
            (repeats > 0).then(|| {
                format!(
                    "{repeats} frames regularly repeat the one before, and were left out; `.keep_repeats` keeps them"
                )
            }),
        ];
        self.notes.extend(notes.into_iter().flatten());
        let (cells, blocks) = (input.arrangement, [0, 1].map(|at| self.sheets[at].blocks.unwrap_or(Blocks::Rgba8)));
        let chosen = [
            ("compress", Compression::ALL.iter().find(|choice| choice.blocks() == blocks).copied().text()),
            ("fps", input.rate.unwrap_or(DEFAULT_RATE).text()),
            ("overlap", inputs.found_loop.map(|found| found.overlap).filter(|&overlap| overlap > 0).text()),
            ("input-alpha", input.stored_alpha().text()),
            ("sheet", input.grid().text()),
            ("cell-order", cells.map(|cells| cells.order).text()),
            ("spacing", cells.map(|cells| cells.spacing).text()),
            ("margin", cells.map(|cells| cells.margin).text()),
        ];
        self.chosen = chosen.into_iter().filter_map(|(name, text)| Some((name, text?))).collect();
        self
    }

    fn memory(&self) -> String {
        let (amount, color) = (report::memory(self.texture_bytes), self.sheets[0].size);
        let compressed = self.sheets[0].blocks.is_some_and(|blocks| blocks != Blocks::Rgba8);
        let text = format!("{amount} on the GPU with mips{}", if compressed { "" } else { ", uncompressed" });
        if color.longer() > LARGE_SIDE && !compressed {
            text + "; that is a large sheet, and `.budget` sets what it may take"
        } else {
            text
        }
    }

    fn accuracy(&self) -> String {
        match self.accuracy {
            None => "not measured, because the overlap leaves no source frame as it was".into(),
            Some(Accuracy { motion_db, frames, .. }) if motion_db > report::EXACT_DB => {
                format!("exact on all {frames} frames")
            }
            Some(Accuracy { motion_db, cross_fade_db, worst_db, worst_seconds, frames }) => format!(
                "{motion_db:.1} dB on {frames} frames at the source's size, against {cross_fade_db:.1} dB for a cross-fade; \
                 at worst {worst_db:.1} dB, at {worst_seconds:.2} s"
            ),
        }
    }

    fn velocity(&self) -> Option<String> {
        let (finding, frames, expected) = (self.velocity?, self.velocity_frames?, self.source.frames);
        let percent = finding.agreement * 100.0;
        Some(match finding.encoding {
            Some(encoding) => format!("{encoding}; it explains {percent:.0}% of the motion"),
            None if frames != expected => format!("ignored: its {frames} frames do not match the effect's {expected}"),
            None => format!("ignored: it does not match the frames, and explains only {percent:.0}% of their motion"),
        })
    }
}

impl Report for BakeReport {
    fn facts(&self) -> Vec<Fact> {
        let manifest @ Manifest { frames: keys, grid, .. } = &self.flipbook;
        let (cell, ending) =
            (grid.cell_size(self.sheets[0].size), if manifest.looping { "looping" } else { "one-shot" });
        let mut sheets = manifest
            .names()
            .zip(&self.sheets)
            .map(|(file, sheet)| format!("{file}, {}: {}", sheet.size, sheet.settings));
        let blending = match manifest.blend {
            Some(Blending::Additive) => "additive",
            Some(Blending::Premultiplied) => "premultiplied alpha",
            _ => "straight alpha",
        };
        let compression = if self.sheets[1].blocks == Some(Blocks::Bc5) {
            "BC5 as it is (do not compress it again)"
        } else {
            "uncompressed"
        };
        let tables = [
            ("times", manifest.times.is_some()),
            ("boxes", manifest.boxes.is_some()),
            ("gains", manifest.gains.is_some()),
        ];
        let tables: Vec<&str> = tables.into_iter().filter(|table| table.1).map(|table| table.0).collect();
        let format = match (manifest.format, tables.is_empty()) {
            (1, _) => String::new(),
            (format, true) => format!("; format {format}"),
            (format, false) => format!("; format {format} ({})", tables.join(", ")),
        };
        let mut facts = vec![
            ("Source", format!("{} frames of {}", self.source.frames, self.source.size)),
            (
                "Flipbook",
                format!(
                    "{keys} keys of {cell} in a grid of {grid}, {ending}, {:.2} s{format}",
                    manifest.duration.unwrap_or_default()
                ),
            ),
            ("Strength", format!("{}{}", manifest.strength, if manifest.two_way { ", two-way" } else { "" })),
            ("Colour", format!("{}; {blending}", sheets.next().unwrap_or_default())),
            ("Motion", format!("{}, {compression}, bilinear", sheets.next().unwrap_or_default())),
        ];
        facts.extend(sheets.map(|sheet| ("Pass", sheet)));
        facts.extend(manifest.framing.map(|framing| {
            let [u, v, width, height] = [framing.pivot.x, framing.pivot.y, framing.extent.x, framing.extent.y];
            (
                "Pivot",
                format!(
                    "{u:.4}, {v:.4} from a cell's top left; a cell is {width:.4} x {height:.4} of the source frame"
                ),
            )
        }));
        facts.extend([("Memory", self.memory()), ("Accuracy", self.accuracy())]);
        facts.extend(self.velocity().map(|text| ("Velocity", text)));
        facts.extend(self.notes.iter().map(|note| ("Note", note.clone())));
        facts.extend(report::of_files(&self.written));
        facts.extend(self.start.as_ref().map(|start| ("Open", start.display().to_string())));
        facts
    }
}

fn import_settings(sheet: &Sheet) -> String {
    let srgb = if sheet.image.transfer == Transfer::Srgb { "on" } else { "off" };
    let range = match (sheet.scale, sheet.offset) {
        (1.0, 0.0) => String::new(),
        (scale, 0.0) => format!(", scaled into 8 bits: multiply RGB by {scale}"),
        (scale, offset) => format!(", scaled into 8 bits: multiply RGB by {scale} and add {offset}"),
    };
    format!("sRGB {srgb}{range}")
}
