//! `emberkit init`.

use std::path::PathBuf;

use anyhow::Result;
use emberkit::pack::PACK;
use emberkit::targets;
use emberkit_export::Target;

use crate::progress::Bar;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit init render/
  emberkit init render/ --export godot=game --export-mobile godot=phone_game";

/// Start a pack, emberkit.toml, from a folder of renders. A pack that is there already gets the new ones.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Init {
    /// Folders to look through, or single renders. Passes and six-way maps are told by their names.
    #[arg(default_value = ".")]
    renders: Vec<PathBuf>,
    /// The game of the platform `pc`, whose budget is 4MB an effect. May be repeated.
    #[arg(long, value_name = "TARGET=DIR", value_parser = parse_export)]
    export: Vec<(&'static dyn Target, PathBuf)>,
    /// The same for a platform `mobile`, with 1MB.
    #[arg(long, value_name = "TARGET=DIR", value_parser = parse_export)]
    export_mobile: Vec<(&'static dyn Target, PathBuf)>,
    /// The pack's file.
    #[arg(long, value_name = "FILE", default_value = PACK)]
    pack: PathBuf,
}

fn parse_export(text: &str) -> Result<(&'static dyn Target, PathBuf), String> {
    let names = Vec::from_iter(targets::ALL.iter().map(|target| target.layout().name)).join(", ");
    let parts = text.split_once('=').and_then(|(name, folder)| Some((targets::named(name)?, folder.into())));
    parts.ok_or(format!("it must be a target and a folder, such as godot=../game; the targets are {names}"))
}

impl Init {
    pub fn run(self) -> Result<Summary> {
        let init = emberkit::Init {
            pack: self.pack,
            renders: self.renders,
            exports: self.export,
            mobile_exports: self.export_mobile,
        };
        Ok(init.run(&Bar::new("Looking"))?.into())
    }
}
