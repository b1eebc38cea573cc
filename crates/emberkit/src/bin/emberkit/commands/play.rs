//! `emberkit play`.

use std::path::PathBuf;

use anyhow::Result;
use emberkit::Ownership;
use emberkit_core::flipbook::PlayParams;

use super::flags::Flags;
use crate::progress::Bar;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit play out/flipbook.json --slow 10 --compare -o slow.webp
  emberkit play out/flipbook.json --at 2.25 -o still.png
  emberkit play out/flipbook.json --slow 4 -o frames/";

/// Play a flipbook as a GPU would, to a picture or an animation.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// A flipbook.json, or the folder that holds it.
    flipbook: PathBuf,
    /// A .webp, .gif or .png file, or a folder for numbered frames.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    params: Flags<PlayParams>,
    /// Play this extra pass in place of the colour.
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
    #[command(flatten, next_help_heading = "In a folder")]
    ownership: Flags<Ownership>,
}

impl Play {
    pub fn run(self) -> Result<Summary> {
        let Self { flipbook, output, params, pass, ownership } = self;
        Ok(emberkit::Play { flipbook, output, params: params.0, pass, ownership: ownership.0 }
            .run(&Bar::new("Reading"))?
            .into())
    }
}
