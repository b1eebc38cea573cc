//! `emberkit pose`.

use std::path::PathBuf;

use anyhow::Result;
use emberkit_core::skinning::PoseParams;

use super::flags::Flags;
use crate::progress::Bar;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit pose hero.glb -o run.obj --animation Run --time 0.4 --method dual-quaternion
  emberkit pose hero_centers.glb -o still.glb --time 1";

/// Pose a rigged glTF model, and write it as a still mesh in world space.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Pose {
    /// A .glb or .gltf file.
    input: PathBuf,
    /// The .obj or .glb file to write.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    params: Flags<PoseParams>,
}

impl Pose {
    pub fn run(self) -> Result<Summary> {
        Ok(emberkit::Pose { input: self.input, output: self.output, params: self.params.0 }
            .run(&Bar::new("Posing"))?
            .into())
    }
}
