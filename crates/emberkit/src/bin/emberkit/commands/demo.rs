//! `emberkit demo`.

use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;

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
        let mut cli = super::Cli::command().term_width(110);
        cli.build();
        let help = |command: &mut clap::Command| (command.get_name().into(), command.render_long_help().to_string());
        let commands = cli.get_subcommands_mut().filter(|command| command.get_name() != "help").map(help).collect();
        Ok(emberkit::Demo { output: self.output, force: self.force, commands }.run(&Bar::new("Starting"))?.into())
    }
}
