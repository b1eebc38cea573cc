//! `emberkit export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use emberkit::{Error, Ownership, targets};
use emberkit_core::effects::Preset;
use emberkit_core::haze;
use emberkit_core::params::{Parameters, Rgb, Value};
use emberkit_export::Target;
use emberkit_files::extension;
use emberkit_files::guides::GuideParams;

use super::flags::Flags;
use crate::progress::Bar;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit export web photo.jpg -o site --title \"Into the desert\"
  emberkit export web lake.jpg -o lake --preset water --region 0,0.6,1,1 --title logo.svg
  emberkit export godot out/flipbook.json -o my_game
  emberkit export unity hero.glb -o MyGame/Assets
  emberkit export three -o vendor/emberkit-three";

fn target_parser() -> impl TypedValueParser<Value = &'static dyn Target> {
    let choices = targets::ALL
        .iter()
        .map(|target| target.layout())
        .map(|layout| PossibleValue::new(layout.name).help(layout.about));
    PossibleValuesParser::new(choices).map(|name| targets::named(&name).expect("it is one of the choices"))
}

/// Write what a web page or an engine needs: shaders, materials, import settings, and a few lines on how.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// Where it is going.
    #[arg(value_parser = target_parser())]
    target: &'static dyn Target,
    /// A flipbook.json or its folder, a photo, or a rigged .glb. With none, an engine gets every shader.
    file: Option<PathBuf>,
    /// The folder to write to.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// For phones: have the engine compress a flipbook's sheets as ASTC, in place of the bake's BC7.
    #[arg(long)]
    mobile: bool,
    /// For a page on a server: write its pictures as files of their own, and not into its text.
    #[arg(long)]
    separate: bool,
    /// The look to start from: desert or water for haze, neon or ink for edges. A page without maps gets desert.
    #[arg(long, value_name = "NAME", value_parser = Preset::parse)]
    preset: Option<Preset>,
    /// For a title in plain text: a font file to put in the page, or the name of a family that readers have.
    #[arg(long, value_name = "FONT", requires = "title")]
    font: Option<PathBuf>,
    /// For a title in plain text: its colour, such as #ffcc1a. By default white or dark, whichever stands out.
    #[arg(long, value_name = "R,G,B", value_parser = Rgb::parse, requires = "title")]
    title_color: Option<Rgb>,
    #[command(flatten, next_help_heading = "For a photo; here --title may also be plain text, or any picture")]
    guides: Flags<GuideParams>,
    #[command(flatten, next_help_heading = "Haze")]
    haze: Flags<haze::Params>,
    #[command(flatten, next_help_heading = "In a folder")]
    ownership: Flags<Ownership>,
}

impl Export {
    pub fn run(self) -> Result<Summary> {
        let Self {
            target,
            file,
            output,
            mobile,
            separate,
            title_color,
            preset,
            font,
            guides: Flags(mut guides, given, ..),
            haze: changes,
            ownership,
        } = self;
        let heading = guides.title.take_if(|title| extension(title) != "svg").map(|title| title.display().to_string());
        let mut export = emberkit::Export {
            target,
            file,
            output,
            mobile,
            separate,
            title_color,
            preset,
            haze: None,
            guides,
            heading,
            font,
            ownership: ownership.0,
        };
        ensure!(export.is_photo() || given.is_empty(), Error::Usage(format!("`--{}` goes with a photo", given[0].0)));
        let haze = export.haze.insert(export.values()?.haze);
        changes.1.iter().try_for_each(|(name, text)| haze.set(name, text))?;
        Ok(export.run(&Bar::new("Exporting"))?.into())
    }
}
