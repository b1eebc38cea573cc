//! Bakes frames into a flipbook.

mod inputs;
pub(crate) mod page;
mod report;

use std::path::{Path, PathBuf};

use emberkit_bake::flipbook::{Baked, Preparation, bake};
use emberkit_core::flipbook::{Blending, Params, PassName};
use emberkit_core::{Alpha, FrameSource, Image, Progress, Unwatched};
use emberkit_files::flipbook::{MANIFEST, baked_in};
use emberkit_files::image::{self, Layer};
use emberkit_files::input::{InputParams, SixWayOrder};
use emberkit_files::{Asset, Output, Unrecorded};

pub use self::inputs::{BakeInputs, FrameCache};
pub use self::report::{BakeReport, SourceReport};
use crate::ownership::commit;
use crate::{Error, Ownership};

pub(crate) const PAGE: &str = "index.html";

/// Bakes frames into a colour sheet, a motion sheet and `flipbook.json`.
#[derive(Clone, Debug, Default)]
pub struct Bake {
    /// A folder of numbered frames, one frame of a sequence, a pattern, a sheet or an animation.
    pub input: PathBuf,
    /// The folder to write to.
    pub output: PathBuf,
    /// How to read the input.
    pub reading: InputParams,
    /// What is done to the frames first.
    pub preparation: Preparation,
    /// The layout and storage of the sheets.
    pub params: Params,
    /// A renderer's velocity pass: a sequence, a sheet, or the name of an EXR layer.
    pub velocity: Option<PathBuf>,
    /// More passes to pack in the same layout.
    pub passes: Vec<(PassName, PathBuf)>,
    /// The other six-way light maps, if the input is the first.
    pub six_way: Vec<PathBuf>,
    /// What their channels hold. By default as in Unity for two maps, and as in O3DE for three.
    pub six_way_order: Option<SixWayOrder>,
    /// Whether to write `index.html` too, which plays it beside its source and a plain flipbook.
    pub report: bool,
    /// What the effect is called.
    pub ownership: Ownership,
}

impl Bake {
    /// With every setting at its default.
    pub fn new(input: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self { input: input.into(), output: output.into(), ..Self::default() }
    }

    /// Does the whole job: [`Self::open`], [`Self::bake`] and [`Self::save`].
    pub fn run(&self, progress: &dyn Progress) -> Result<BakeReport, Error> {
        let inputs = self.open_in(&FrameCache::default(), progress)?;
        // A folder that will refuse the result should say so before the work is done.
        self.output(&inputs)?;
        self.save(&inputs, &self.bake(&inputs, progress)?, progress)
    }

    /// Finds the frames, and works out how they are stored.
    pub fn open(&self) -> Result<BakeInputs, Error> {
        self.open_in(&FrameCache::default(), &Unwatched)
    }

    /// The same, with what `cache` has of them already.
    pub fn open_in(&self, cache: &FrameCache, progress: &dyn Progress) -> Result<BakeInputs, Error> {
        let mut inputs = cache.open(self)?;
        let prepared = inputs.layers.prepared(&self.preparation, &self.params, progress);
        (inputs.layers, inputs.found_loop) = prepared.map_err(|cause| Error::of_bake(&self.input, cause))?;
        Ok(inputs)
    }

    /// A job and inputs like these, whose small and rough result takes a moment to bake.
    pub fn sketch(&self, inputs: &BakeInputs) -> Result<(Self, BakeInputs), Error> {
        let mut sketch = inputs.clone();
        let (layers, params) = inputs.layers.sketch(&self.params_for(inputs)?);
        (sketch.layers, sketch.found_loop) = (layers, None);
        Ok((Self { params, ..self.clone() }, sketch))
    }

    /// Bakes in memory.
    pub fn bake(&self, inputs: &BakeInputs, progress: &dyn Progress) -> Result<Baked, Error> {
        progress.begin("Baking");
        let (input, params) = (&inputs.color, self.params_for(inputs)?);
        let mut baked =
            bake(&inputs.sources(), &params, progress).map_err(|cause| Error::of_bake(&self.input, cause))?;
        if params.keep_color {
            baked.flipbook.color =
                Image { alpha: input.stored_alpha(), ..image::read(&input.files[0], &Layer::Beauty)? }.into();
        }
        Ok(baked)
    }

    /// What there is to say of `baked`, which has no files yet.
    pub fn describe(&self, inputs: &BakeInputs, baked: &Baked) -> BakeReport {
        BakeReport::new(self.ownership.name.as_ref().unwrap_or(&inputs.color.name), baked, &inputs.sources())
            .with_inputs(inputs)
    }

    /// Writes `baked` to the output folder.
    pub fn save(&self, inputs: &BakeInputs, baked: &Baked, progress: &dyn Progress) -> Result<BakeReport, Error> {
        let (output, mut report) = (self.output(inputs)?, self.describe(inputs, baked));
        report.flipbook.write(
            &baked.flipbook,
            self.params.keep_color.then(|| inputs.color.files[0].as_path()),
            &output,
        )?;
        if self.report {
            page::write(&output, PAGE, baked, &inputs.sources(), &report, progress)?;
        }
        report.start = Some(output.path(if self.report { PAGE } else { MANIFEST }));
        report.written = commit(output, progress)?;
        Ok(report)
    }

    pub(crate) fn output(&self, inputs: &BakeInputs) -> Result<Output, Error> {
        // A new version of a render often lies in a new folder, so a bake has no origin.
        let asset = self.ownership.asset("bake", "flipbook", &inputs.color.name, None)?;
        let unrecorded = unrecorded_bake(&self.output, &asset.name);
        let output = Output::for_asset(&self.output, Asset { unrecorded, ..asset }, inputs.files())?;
        [MANIFEST].into_iter().chain(self.report.then_some(PAGE)).try_for_each(|name| output.check_free(name))?;
        Ok(output)
    }

    /// The settings, with what follows from the input.
    fn params_for(&self, inputs: &BakeInputs) -> Result<Params, Error> {
        let input = &*inputs.color;
        let mut params = inputs.found_loop.map_or_else(|| self.params.clone(), |found| found.applied_to(&self.params));
        // Whoever asks for a key on every frame does not mean those that are left out.
        let left = inputs.layers.color.count().saturating_sub(params.overlap.unwrap_or(0)).max(2);
        params.frames = params
            .frames
            .map(|keys| if inputs.layers.color.count() < input.count_with_repeats() { keys.min(left) } else { keys });
        if !self.six_way.is_empty() {
            let is_straight = params.alpha == Some(Alpha::Straight) || params.blend == Some(Blending::Alpha);
            if params.keep_color || is_straight || self.preparation.alpha_from_brightness {
                return Err(Error::usage(
                    "six-way maps are repacked and premultiplied; drop `.keep_color`, `.alpha`, `.blend` and `.alpha_from_brightness`",
                ));
            }
        }
        if !params.keep_color {
            return Ok(params);
        }
        let is_whole = self.reading.range.is_none_or(|range| range.first == 1);
        let grid = input.grid().filter(|&grid| is_whole && params.grid.is_none_or(|wanted| wanted == grid));
        params.grid = Some(grid.ok_or(Error::usage(
            "`.keep_color` needs a sheet as its input, from its first cell on and with no other `.grid`",
        ))?);
        if params.alpha.replace(input.stored_alpha()).is_some_and(|wanted| wanted != input.stored_alpha()) {
            return Err(Error::usage(
                "`.keep_color` cannot change alpha; to say what the sheet has, use `.input_alpha`",
            ));
        }
        let obstacle = match input.arrangement {
            Some(cells) if cells.is_unusual() => {
                "its cells are spaced or not in rows from the top (if they are, add `.cell_order = rows` and `.spacing = 0`)"
            }
            _ if input.count() < input.count_with_repeats() => {
                "its cells regularly repeat (to play them so, add `.keep_repeats`)"
            }
            _ => return Ok(params),
        };
        Err(Error::unusable(
            &self.input,
            format!("cannot be played as it is, because {obstacle}; bake it without `.keep_color`"),
        ))
    }
}

/// The files of a bake called `name` in `folder`, in case that has no record.
fn unrecorded_bake(folder: &Path, name: &str) -> Unrecorded {
    let Some(manifest) = baked_in(folder) else { return Unrecorded::Nothing };
    let stem = manifest.motion.rsplit_once("_motion.").map_or("", |parts| parts.0);
    // With no name in the manifest, it may have been called after frames whose names say nothing.
    if stem != name && (manifest.name.is_some() || !emberkit_files::paths::says_nothing(stem)) {
        return Unrecorded::Nothing;
    }
    let is_report = std::fs::read_to_string(folder.join(PAGE))
        .is_ok_and(|page| page.contains("· emberkit</title>") && page.contains("<h2>The bake</h2>"));
    let report =
        [PAGE.into(), format!("{stem}_slow.webp"), format!("{stem}_slow.png")].into_iter().filter(|_| is_report);
    // A sheet under another name is the user's own, which was kept as it is.
    let sheets = manifest
        .names()
        .filter(|sheet| *sheet != manifest.color || sheet.starts_with(&format!("{stem}_color.")))
        .map(String::from);
    Unrecorded::Own(sheets.chain(report).chain([MANIFEST.into()]).map(PathBuf::from).collect())
}
