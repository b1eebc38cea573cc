//! `emberkit demo`.

use std::path::PathBuf;

use anyhow::Result;

use crate::progress::Bar;
use crate::summary::Summary;

/// Write a gallery of all five techniques, each beside the method that it replaces, from inputs of its own.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  emberkit demo\n  emberkit demo -o showcase")]
pub struct Demo {
    /// The folder to write to.
    #[arg(short, long, value_name = "DIR", default_value = "demo")]
    output: PathBuf,
    /// Replace files that are someone else's or were edited. A copy of each is kept in .emberkit-replaced.
    #[arg(long)]
    force: bool,
}

impl Demo {
    pub fn run(self) -> Result<Summary> {
        Ok(emberkit::Demo { output: self.output, force: self.force }.run(&Bar::new("Starting"))?.into())
    }
}
