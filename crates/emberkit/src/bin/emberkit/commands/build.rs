//! `emberkit build`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use emberkit::as_keys;
use emberkit::pack::PACK;
use serde_json::json;

use crate::progress::{Bar, Interrupts};
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit build
  emberkit build --report

`emberkit init` starts a pack, and `emberkit schema pack` lists its keys.";

/// Bake and export whatever has changed in a pack.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Build {
    /// The effects to build. By default all.
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The pack's file.
    #[arg(long, value_name = "FILE", default_value = PACK)]
    pack: PathBuf,
    /// Keep running, and build each effect when its files have changed and hold still.
    #[arg(long)]
    watch: bool,
    /// Also write a page for each bake, beside its source and a plain flipbook, and one for the pack.
    #[arg(long)]
    report: bool,
    /// Replace files that are someone else's or were edited. A copy of each is kept in .emberkit-replaced.
    #[arg(long)]
    force: bool,
    #[arg(from_global)]
    json: bool,
}

impl Build {
    pub fn run(self) -> Result<Summary> {
        let build = emberkit::Build { pack: self.pack, names: self.names, report: self.report, force: self.force };
        if self.watch {
            eprintln!("Watching {}; press Ctrl-C to stop", build.pack.display());
            build.watch(&Interrupts, |outcome| match outcome {
                Ok(report) => {
                    let mut summary = Summary::from(report);
                    summary.facts.iter_mut().filter(|fact| fact.0 == "Failed").for_each(|fact| fact.0 = "Waiting");
                    summary.print(self.json);
                }
                Err(error) => eprintln!("error: {}", as_keys(&error.to_string())),
            });
            return Ok(Summary { facts: vec![("Stopped", "watching".into())], json: json!({}) });
        }
        let report = build.run(&Bar::new("Reading"))?;
        let mut summary = Summary::from(report);
        let causes: String =
            summary.facts.extract_if(.., |fact| fact.0 == "Failed").map(|fact| format!("\n  {}", fact.1)).collect();
        if causes.is_empty() {
            return Ok(summary);
        }
        if self.json || !summary.facts.is_empty() {
            summary.print(self.json);
        }
        bail!("some effects could not be built:{causes}")
    }
}
