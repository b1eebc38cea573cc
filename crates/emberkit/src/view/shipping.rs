//! What leaves the window: files beside the one that is open, exports, and command lines.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, ValueEnum};
use eframe::egui;
use emberkit_core::params::{Declaration, Field, Kind};
use emberkit_files::{Output, extension};
use emberkit_scene::script::Section;

use crate::Cli;
use crate::export::Target;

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

/// A menu of export targets. Returns the name of one that has just been chosen. With an `obstacle` it is greyed out.
pub fn choose_target(ui: &mut egui::Ui, obstacle: Option<&str>) -> Option<String> {
    if let Some(obstacle) = obstacle {
        ui.add_enabled(false, egui::Button::new("Export for")).on_disabled_hover_text(obstacle);
        return None;
    }
    let mut names =
        Target::value_variants().iter().filter_map(Target::to_possible_value).map(|value| value.get_name().to_owned());
    ui.menu_button("Export for", |ui| names.find(|name| ui.button(name).clicked())).inner.flatten()
}

/// Runs `emberkit export` into a new folder beside `beside`.
pub fn export(target: &str, file: &Path, beside: &Path, flags: Vec<String>) -> Result<String> {
    let (file, folder) = (std::path::absolute(file)?, free_name(&std::path::absolute(beside)?, target, ""));
    let words: [OsString; 6] =
        ["emberkit".into(), "export".into(), target.into(), file.into(), "-o".into(), folder.clone().into()];
    Cli::try_parse_from(words.into_iter().chain(flags.into_iter().map(Into::into)))?.command.run()?;
    Ok(format!("Exported to {}", folder.display()))
}

/// The flags for what differs from the defaults. Keyframes have none.
pub fn flags(prefix: &str, section: &dyn Section) -> Vec<String> {
    flags_for(prefix, section.changed())
}

/// The flags for every value, so that none is left to a preset.
pub fn all_flags(section: &dyn Section) -> Vec<String> {
    flags_for("", section.keys().into_iter().zip(section.present()).filter(|(_, field)| field.text.is_some()))
}

fn flags_for(prefix: &str, values: impl IntoIterator<Item = (Declaration, Field)>) -> Vec<String> {
    let flag = |(declared, field): (Declaration, Field)| {
        [Some(format!("--{prefix}{}", declared.name)), field.text.filter(|_| field.kind != Kind::Switch)]
    };
    values.into_iter().flat_map(flag).flatten().collect()
}

/// Puts the command on the clipboard, quoted for PowerShell on Windows and for a POSIX shell elsewhere.
pub fn copy(ui: &egui::Ui, words: impl IntoIterator<Item = String>) -> String {
    let quote = |word: String| match word.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter)) {
        true => word,
        false => format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })),
    };
    let command = ["emberkit".into()].into_iter().chain(words).map(quote).collect::<Vec<_>>().join(" ");
    ui.ctx().copy_text(command.clone());
    format!("Copied: {command}")
}
