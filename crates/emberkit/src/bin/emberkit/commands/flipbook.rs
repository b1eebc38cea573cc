//! `emberkit flipbook`.

use std::path::PathBuf;

use anyhow::Result;
use emberkit::{Ownership, Preparation};
use emberkit_core::flipbook::{Params, PassName};
use emberkit_files::input::{InputParams, SixWayOrder, one_name};

use super::flags::Flags;
use crate::progress::Bar;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit flipbook render/ -o out --budget 4MB --report
  emberkit flipbook render/ -o out --budget 1MB --stock
  emberkit flipbook positive/ --six-way negative/ -o lit --budget 2MB
  emberkit flipbook fire_8x8.png -o fire --loop
  emberkit flipbook render/ -o out --velocity Vector --pass normal=Normal --crop --format dds
  emberkit flipbook shipped_8x8.png -o shipped --keep-color";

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
    preparation: Flags<Preparation>,
    #[command(flatten)]
    params: Flags<Params>,
    /// A renderer's velocity pass: a sequence, a sheet, or the name of an EXR layer. Its encoding is worked out.
    #[arg(long, value_name = "INPUT")]
    velocity: Option<PathBuf>,
    /// Another pass to pack in the same layout, such as normal=render/normals. May be repeated.
    #[arg(long = "pass", value_name = "NAME=INPUT", value_parser = parse_pass)]
    passes: Vec<(PassName, PathBuf)>,
    /// Another six-way light map, where INPUT is the first. May be repeated. All are baked into two, with one set of vectors.
    #[arg(long, value_name = "INPUT")]
    six_way: Vec<PathBuf>,
    /// What the maps' channels hold: unity (the default for two), o3de (for three), or a list such as
    /// right,left,top,opacity/bottom,back,front,emission, with - for one that is unused.
    #[arg(long, value_name = "ORDER", requires = "six_way", allow_hyphen_values = true)]
    six_way_order: Option<SixWayOrder>,
    /// Also write index.html, which plays it beside its source and a plain flipbook of the same memory.
    #[arg(long)]
    report: bool,
    #[command(flatten, next_help_heading = "In a folder")]
    ownership: Flags<Ownership>,
}

fn parse_pass(text: &str) -> Result<(PassName, PathBuf), String> {
    let (name, input) = text.split_once('=').ok_or("it must be a name and an input, such as normal=render/normals")?;
    Ok((name.parse()?, input.into()))
}

impl Bake {
    pub fn run(self) -> Result<Summary> {
        let Self {
            input,
            output,
            reading,
            preparation,
            params,
            velocity,
            passes,
            six_way,
            six_way_order,
            report,
            ownership,
        } = self;
        let (input, reading, params, ownership) = (one_name(&input)?, reading.0, params.0, ownership.0);
        Ok(emberkit::Bake {
            input,
            output,
            reading,
            preparation: preparation.0,
            params,
            velocity,
            passes,
            six_way,
            six_way_order,
            report,
            ownership,
        }
        .run(&Bar::new("Reading"))?
        .into())
    }
}
