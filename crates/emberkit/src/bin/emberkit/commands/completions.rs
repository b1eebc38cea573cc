//! `emberkit completions`.

use anyhow::Result;

use crate::summary::Summary;

/// Print a script that completes emberkit's commands and flags in a shell.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  emberkit completions bash > ~/.local/share/bash-completion/completions/emberkit
  emberkit completions powershell >> $PROFILE")]
pub struct Completions {
    /// The shell.
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Result<Summary> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "emberkit", &mut script);
        Ok(Summary { facts: Vec::new(), json: String::from_utf8(script)?.into() })
    }
}
