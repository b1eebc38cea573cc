//! `emberkit flipbook`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use emberkit_bake::flipbook::{BakeError, Sources, bake};
use emberkit_core::flipbook::{MAX_KEYS, Params, PassName};
use emberkit_core::{FrameSource, Image};
use emberkit_files::Output;
use emberkit_files::flipbook::Manifest;
use emberkit_files::image::{self, Layer};
use emberkit_files::input::{Input, InputParams, one_name};

use crate::flags::{Flags, Usage};
use crate::progress::{self, Bar};
use crate::report;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit flipbook render/ -o out --size 2048 --report
  emberkit flipbook fire_8x8.png -o out --loop
  emberkit flipbook render/ -o out --velocity Vector --pass normal=Normal --crop --format dds
  emberkit flipbook shipped_8x8.png -o out --keep-color";

/// Bake frames into a colour sheet, a motion sheet and flipbook.json.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bake {
    /// A folder of numbered frames, one frame of a sequence, a pattern such as smoke_*.png, a sheet or an animation.
    /// PATH:LAYER picks an EXR layer.
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// The folder to write to.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    reading: Flags<InputParams>,
    #[command(flatten)]
    params: Flags<Params>,
    /// A renderer's velocity pass: a sequence, a sheet, or the name of an EXR layer. Its encoding is worked out.
    #[arg(long, value_name = "INPUT")]
    velocity: Option<PathBuf>,
    /// Another pass to pack in the same layout, such as normal=render/normals. May be repeated.
    #[arg(long = "pass", value_name = "NAME=INPUT", value_parser = parse_pass)]
    passes: Vec<(PassName, PathBuf)>,
    /// Also write index.html, with the summary and the slow motion beside a cross-fade.
    #[arg(long)]
    report: bool,
}

fn parse_pass(text: &str) -> Result<(PassName, PathBuf), String> {
    let (name, input) = text.split_once('=').ok_or("it must be a name and an input, such as normal=render/normals")?;
    Ok((name.parse()?, input.into()))
}

impl Bake {
    pub fn run(self) -> Result<Summary> {
        let bar = Bar::new("Baking");
        let path = one_name(&self.input)?;
        let input = Input::open(&path, &self.reading.0)?;
        let velocity = self.velocity.as_deref().map(|path| input.open_velocity(path)).transpose()?;
        let passes =
            self.passes.iter().map(|(name, path)| input.open_pass(name, path)).collect::<Result<Vec<_>, _>>()?;
        let params = self.params_for(&input)?;
        let output = Output::new(
            &self.output,
            [&input].into_iter().chain(&velocity).chain(&passes).flat_map(|input| &input.files),
        )?;

        let sources = Sources {
            color: &input,
            velocity: velocity.as_ref().map(|velocity| velocity as _),
            passes: self.passes.iter().zip(&passes).map(|((name, _), pass)| (name.clone(), pass as _)).collect(),
        };
        let mut baked = bake(&sources, &params, &bar).map_err(|error| match error {
            BakeError::Source(error) => anyhow!("{error}"),
            BakeError::Conflict(conflict) => Usage(conflict.into()).into(),
            error => anyhow!("{}: {error}", path.display()),
        })?;
        drop(bar);
        if params.keep_color {
            let kept = image::read(&input.files[0], &Layer::Beauty)?;
            baked.flipbook.color = Image { alpha: input.stored_alpha(), ..kept }.into();
        }

        let mut manifest = Manifest::new(&baked.flipbook, &input.name, baked.format);
        manifest.write(&baked.flipbook, params.keep_color.then(|| input.files[0].as_path()), &output)?;
        let summary = Summary::of_bake(&baked, &manifest, &sources, input.alpha_guess);
        if self.report {
            report::write(&output, "index.html", &input.name, &baked.flipbook, &manifest, &summary)?;
        }
        Ok(summary.with_files(&progress::commit(output)?))
    }

    /// The flags, with what follows from the input.
    fn params_for(&self, input: &Input) -> Result<Params> {
        let mut params = suited(self.params.0.clone(), input);
        if params.keep_color {
            let is_whole = self.reading.0.range.is_none_or(|range| range.first == 1);
            let grid = input.grid().filter(|&grid| is_whole && params.grid.is_none_or(|wanted| wanted == grid));
            let conflict =
                "`--keep-color` needs a sheet as its input, from its first cell on and with no other `--grid`";
            if params.alpha.replace(input.stored_alpha()).is_some_and(|wanted| wanted != input.stored_alpha()) {
                return Err(Usage(
                    "`--keep-color` cannot change alpha; to say what the sheet has, use `--input-alpha`".into(),
                )
                .into());
            }
            params.grid = Some(grid.ok_or(Usage(conflict.into()))?);
        }
        Ok(params)
    }
}

/// `params`, with the defaults that depend on the kind of input.
pub fn suited(mut params: Params, input: &Input) -> Params {
    params.fps = params.fps.or(input.rate.map(|rate| rate.clamp(0.01, 10_000.0)));
    if input.grid().is_some() {
        params.frames.get_or_insert(input.count().saturating_sub(params.overlap.unwrap_or(0)).clamp(2, MAX_KEYS));
    }
    params
}
