//! The command line. Each command parses its flags into a job, and hands back that job's report.

#[cfg(feature = "gpu")]
mod bench;
mod build;
mod completions;
mod demo;
mod export;
pub mod flags;
mod flipbook;
#[cfg(feature = "gpu")]
mod fx;
mod init;
mod play;
mod pose;
#[cfg(feature = "gpu")]
mod render;
#[cfg(feature = "gpu")]
mod schema;
#[cfg(feature = "centers")]
mod skin;

use clap::{CommandFactory, Parser, Subcommand};

use crate::summary;
#[cfg(feature = "viewer")]
use crate::view;

/// Bakes, previews and ships real-time effects.
#[derive(Parser)]
#[command(version, max_term_width = 120, after_help = "Start with `emberkit demo`, then open demo/index.html.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the summary as JSON, for scripts.
    #[arg(long, global = true, display_order = 1000)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Flipbook(Box<flipbook::Bake>),
    Init(init::Init),
    Build(build::Build),
    Play(play::Play),
    #[cfg(feature = "centers")]
    Skin(skin::Skin),
    Pose(pose::Pose),
    #[cfg(feature = "gpu")]
    Fx(Box<fx::Fx>),
    #[cfg(feature = "gpu")]
    Render(Box<render::Render>),
    #[cfg(feature = "viewer")]
    View(view::View),
    Export(Box<export::Export>),
    #[cfg(feature = "gpu")]
    Schema(schema::Schema),
    #[cfg(feature = "gpu")]
    Bench(bench::Bench),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> anyhow::Result<summary::Summary> {
        match self {
            Self::Demo(demo) => demo.run(),
            Self::Flipbook(bake) => bake.run(),
            Self::Init(init) => init.run(),
            Self::Build(build) => build.run(),
            Self::Play(play) => play.run(),
            #[cfg(feature = "centers")]
            Self::Skin(skin) => skin.run(),
            Self::Pose(pose) => pose.run(),
            #[cfg(feature = "gpu")]
            Self::Fx(fx) => fx.run(),
            #[cfg(feature = "gpu")]
            Self::Render(render) => render.run(),
            #[cfg(feature = "viewer")]
            Self::View(view) => view.run(),
            Self::Export(export) => export.run(),
            #[cfg(feature = "gpu")]
            Self::Schema(schema) => schema.run(),
            #[cfg(feature = "gpu")]
            Self::Bench(bench) => bench.run(),
            Self::Completions(completions) => completions.run(Cli::command()),
        }
    }
}
