//! The `emberkit` command.

mod commands;
mod progress;
mod summary;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::Parser;

// A bake frees and takes megabytes for every frame. The system allocator hands them back to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// With no desktop, Mesa's layer for choosing a display's GPU prints errors that mean nothing.
#[expect(unsafe_code, reason = "the layer can only be turned off through the environment")]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// wgpu panics when a device is lost. The jobs catch that and explain it, so the panic's own report is only noise.
fn quiet_wgpu() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_wgpus = panic.location().is_some_and(|place| place.file().contains("wgpu-"));
        if !is_wgpus || !panic.payload_as_str().unwrap_or_default().to_lowercase().contains("lost") {
            usual(panic);
        }
    }));
}

fn main() -> ExitCode {
    quiet_mesa();
    quiet_wgpu();
    let cli = commands::Cli::parse();
    progress::cancel_on_interrupt();
    match cli.command.run() {
        Ok(summary) => {
            summary.print(cli.json);
            ExitCode::SUCCESS
        }
        Err(_) if progress::is_cancelled() => {
            eprintln!("interrupted; nothing was left half written");
            ExitCode::from(130)
        }
        Err(error) => {
            eprintln!("error: {}", emberkit::as_flags(&error.to_string()));
            ExitCode::from(if error.downcast_ref().is_some_and(emberkit::Error::is_usage) { 2 } else { 1 })
        }
    }
}
