//! `emberkit skin`.

use std::path::PathBuf;

use anyhow::Result;
use emberkit_core::skinning::SkinParams;

use super::flags::Flags;
use crate::progress::Bar;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit skin hero.glb -o hero_centers.glb --report
  emberkit skin hero.gltf -o hero_centers.glb --carrier texcoord";

/// Bake centers of rotation into a rigged glTF model, so that it skins without pinching or bulging.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Skin {
    /// A .glb or .gltf file.
    input: PathBuf,
    /// The .glb file to write.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Also write OUT.html, which shows the spot where linear skinning loses most volume, with each method.
    #[cfg(feature = "gpu")]
    #[arg(long)]
    report: bool,
    #[command(flatten)]
    params: Flags<SkinParams>,
}

impl Skin {
    pub fn run(self) -> Result<Summary> {
        Ok(emberkit::Skin {
            input: self.input,
            output: self.output,
            params: self.params.0,
            #[cfg(feature = "gpu")]
            report: self.report,
        }
        .run(&Bar::new("Baking"))?
        .into())
    }
}
