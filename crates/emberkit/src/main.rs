//! The `emberkit` command.

#[cfg(feature = "gpu")]
mod bench;
mod completions;
mod demo;
mod export;
#[cfg(feature = "gpu")]
mod film;
mod flags;
mod flipbook;
#[cfg(feature = "gpu")]
mod fx;
#[cfg(feature = "gpu")]
mod gallery;
mod play;
mod pose;
mod progress;
#[cfg(feature = "gpu")]
mod render;
mod report;
#[cfg(feature = "gpu")]
mod schema;
#[cfg(feature = "centers")]
mod skin;
mod summary;
#[cfg(feature = "viewer")]
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

// A bake frees and takes megabytes for every frame. The system allocator hands them back to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Bakes, previews and ships real-time effects.
#[derive(Parser)]
#[command(version, max_term_width = 120, after_help = "Start with `emberkit demo`, then open demo/index.html.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the summary as JSON, for scripts.
    #[arg(long, global = true, display_order = 1000)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Demo),
    Flipbook(Box<flipbook::Bake>),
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

/// With no desktop, Mesa's layer for choosing a display's GPU prints errors that mean nothing.
#[expect(unsafe_code, reason = "the layer can only be turned off through the environment")]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

impl Command {
    fn run(self) -> anyhow::Result<summary::Summary> {
        match self {
            Self::Demo(demo) => demo.run(),
            Self::Flipbook(bake) => bake.run(),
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

fn main() -> ExitCode {
    quiet_mesa();
    let cli = Cli::parse();
    progress::cancel_on_interrupt();
    match cli.command.run() {
        Ok(summary) => {
            let text = match &summary.json {
                serde_json::Value::String(script) => script.clone(),
                json if cli.json || summary.facts.is_empty() => format!("{json:#}"),
                _ => summary.to_string(),
            };
            // The work is done by now, so a closed pipe is no failure.
            let _ = writeln!(std::io::stdout(), "{text}");
            ExitCode::SUCCESS
        }
        Err(_) if progress::is_cancelled() => {
            eprintln!("interrupted; nothing was written");
            ExitCode::from(130)
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(if error.is::<flags::Usage>() { 2 } else { 1 })
        }
    }
}
