//! `emberkit schema`.

use anyhow::Result;

use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit schema > scene.schema.json
  emberkit schema pack > pack.schema.json

Then start the file with a line such as `#:schema scene.schema.json`.";

#[derive(Clone, clap::ValueEnum)]
enum Of {
    Scene,
    Pack,
}

/// Print the JSON Schema of scene files or of packs, for an editor to complete and check them with.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Schema {
    /// The kind of file.
    #[arg(default_value = "scene")]
    of: Of,
}

impl Schema {
    pub fn run(self) -> Result<Summary> {
        let json = match self.of {
            Of::Scene => emberkit_scene::description::schema(),
            Of::Pack => emberkit::pack::schema(),
        };
        Ok(Summary { facts: Vec::new(), json })
    }
}
