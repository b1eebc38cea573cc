//! Where one platform's effects go.

use anyhow::Result;
use eframe::egui;
use emberkit::pack::{PackFile, Platform};
use emberkit::targets;
use emberkit_files::paths::seen_from;

use crate::view::dialog::Dialog;
use crate::view::sliders;

/// A row for each of the `platform`'s games, and one for another.
pub struct Games {
    /// The engine of the next game.
    target: &'static str,
    /// For a platform and a target.
    dialog: Dialog<(String, &'static str)>,
}

impl Games {
    pub fn new() -> Self {
        Self { target: "godot", dialog: Dialog::CLOSED }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, file: &mut PackFile, platform: &Platform) -> Result<()> {
        let folder = file.pack().folder().to_owned();
        let all = targets::ALL.iter().map(|target| target.layout().name);
        let unused = Vec::from_iter(all.filter(|name| platform.exports.iter().all(|export| export.0 != *name)));
        let next = unused.iter().find(|name| **name == self.target).or(unused.first());
        let rows = platform
            .exports
            .iter()
            .map(|(target, path)| (*target, Some(path)))
            .chain(next.map(|target| (*target, None)));
        let mut changes = Vec::from_iter(self.dialog.picked().map(|(place, path)| (place, seen_from(&folder, &path))));
        for (target, path) in rows {
            ui.push_id((target, &platform.name), |ui| {
                ui.horizontal(|ui| {
                    let label = match path {
                        Some(_) => ui.add_sized([70.0, 18.0], egui::Label::new(target)),
                        None => {
                            egui::ComboBox::from_id_salt("engine")
                                .width(70.0)
                                .selected_text(target)
                                .show_ui(ui, |ui| {
                                    unused
                                        .iter()
                                        .for_each(|name| drop(ui.selectable_value(&mut self.target, name, *name)));
                                })
                                .response
                        }
                    };
                    let text = path.map(|path| path.strip_prefix(&folder).unwrap_or(path).display().to_string());
                    let place = (platform.name.clone(), target);
                    changes.extend(
                        sliders::text(ui, text, "the game's folder", label.id).map(|typed| (place.clone(), typed)),
                    );
                    if ui.button("Choose…").clicked() {
                        self.dialog.pick_folder(ui.ctx(), place);
                    }
                })
            });
        }
        for ((platform, target), typed) in changes {
            file.set(&["platform", &platform, "export", target], (!typed.is_empty()).then(|| typed.into()))?;
        }
        Ok(())
    }
}
