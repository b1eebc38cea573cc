//! What leaves the window: files beside the one that is open, exports, and command lines.

use std::path::{Path, PathBuf};

use anyhow::Result;
use eframe::egui;
use emberkit::{Export, Unwatched, targets};
use emberkit_core::params::{Declaration, Field, Kind};
use emberkit_export::Target;
use emberkit_export::pages::shell_word;
use emberkit_files::{Output, extension};
use emberkit_scene::description::Section;

/// A name beside `path` that nothing has yet, such as `smoke_view.toml` and then `smoke_view2.toml`.
pub fn free_name(path: &Path, word: &str, ending: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    // What is saved from `smoke_view2.toml` is still named after the smoke.
    let saved_from = stem.trim_end_matches(char::is_numeric).strip_suffix("_view");
    let stem = saved_from.filter(|_| extension(path) == "toml").unwrap_or(&stem);
    let name = |number: usize| {
        let number = if number > 1 { number.to_string() } else { String::new() };
        path.with_file_name(format!("{stem}_{word}{number}{ending}"))
    };
    (1..).map(name).find(|name| !name.exists()).expect("numbers do not run out")
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let (output, name) = Output::for_file(path, [])?;
    output.write(name, bytes)?;
    // Even after an interrupt, which closes the window and so saves what was painted.
    Ok(output.commit().map(drop)?)
}

/// A menu of export targets. Returns one that has just been chosen. With an `obstacle` it is greyed out.
pub fn choose_target(ui: &mut egui::Ui, obstacle: Option<&str>) -> Option<&'static dyn Target> {
    if let Some(obstacle) = obstacle {
        ui.add_enabled(false, egui::Button::new("Export for")).on_disabled_hover_text(obstacle);
        return None;
    }
    ui.menu_button("Export for", |ui| {
        targets::ALL.iter().copied().find(|target| ui.button(target.layout().name).clicked())
    })
    .inner
    .flatten()
}

/// An export of `file` into a new folder beside `beside`.
pub fn export_beside(target: &'static dyn Target, file: &Path, beside: &Path) -> Result<Export> {
    Ok(Export::new(target, file, free_name(&std::path::absolute(beside)?, target.layout().name, "")))
}

/// Returns news for the status line.
pub fn run(export: &Export) -> Result<String> {
    let outside = export.run(&Unwatched)?.outside;
    let pictures: String =
        outside.iter().map(|picture| format!(", with {} from outside its folder", picture.display())).collect();
    Ok(format!("Exported to {}{pictures}", export.output.display()))
}

/// The flags for what differs from the defaults. Keyframes have none.
pub fn flags(prefix: &str, section: &dyn Section) -> Vec<String> {
    let flag = |(declared, field): (Declaration, Field)| {
        [Some(format!("--{prefix}{}", declared.name)), field.text.filter(|_| field.kind != Kind::Switch)]
    };
    section.changed().into_iter().flat_map(flag).flatten().collect()
}

/// Puts the command on the clipboard.
pub fn copy(ui: &egui::Ui, words: impl IntoIterator<Item = String>) -> String {
    let command =
        ["emberkit".into()].into_iter().chain(words).map(|word| shell_word(&word)).collect::<Vec<_>>().join(" ");
    ui.ctx().copy_text(command.clone());
    format!("Copied: {command}")
}
