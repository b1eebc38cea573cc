//! `emberkit schema`.

use anyhow::Result;

use crate::summary::Summary;

/// Print the JSON Schema of scene files, for an editor to complete and check them with.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  emberkit schema > scene.schema.json\n\nThen start a scene with the line `#:schema scene.schema.json`."
)]
pub struct Schema;

impl Schema {
    pub fn run(self) -> Result<Summary> {
        Ok(Summary { facts: Vec::new(), json: emberkit_scene::description::schema() })
    }
}
