//! The settings of one effect. Each change goes into the pack's text.

use std::path::{Path, PathBuf};

use anyhow::Result;
use eframe::egui;
use emberkit::pack::PackFile;
use emberkit::{Bake, BakeReport};
use emberkit_core::flipbook::{Budget, Flipbook};
use emberkit_core::params::{Adjustable, Animated, Kind, Value as _};
use emberkit_files::paths::seen_from;
use emberkit_files::settings::toml_edit::Value;
use emberkit_files::settings::value_from;

use crate::view::dialog::Dialog;
use crate::view::sliders;

const BUDGETS: std::ops::RangeInclusive<f64> = 0.05..=64.0;
const TIMING: [&str; 3] = ["loop", "overlap", "fps"];
/// Each one's label, and its keys.
const COMPANIONS: [(&str, &[&str]); 4] = [
    ("velocity", &["velocity"]),
    ("normal", &["pass", "normal"]),
    ("emission", &["pass", "emission"]),
    ("second six-way map", &["six_way"]),
];

/// One flipbook on one platform.
pub struct Controls<'a> {
    pub file: &'a mut PackFile,
    pub effect: &'a str,
    pub platform: &'a str,
    pub bake: &'a Bake,
    /// What the baker made of these settings.
    pub result: Option<(&'a Flipbook, &'a BakeReport)>,
}

impl Controls<'_> {
    /// A budget is for one platform, and the rest for all, unless the pack has it otherwise.
    pub fn set(&mut self, keys: &[&str], value: Option<Value>) -> Result<()> {
        let (own, special) = (["flipbook", self.effect], ["flipbook", self.effect, "platform", self.platform]);
        let is_special = self.file.has(&[&special, &keys[..1]].concat())
            || keys == ["budget"] && self.file.pack().platforms.len() > 1;
        Ok(self.file.set(&[if is_special { &special[..] } else { &own }, keys].concat(), value)?)
    }

    pub fn budget(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let mut megabytes = self
            .bake
            .params
            .budget
            .map_or(self.result.map_or(4e6, |result| result.1.texture_bytes as f64), |budget| budget.0 as f64)
            / 1e6;
        let typed = |text: &str| text.trim().parse().ok().or_else(|| Some(Budget::parse(text).ok()?.0 as f64 / 1e6));
        let slider = egui::Slider::new(&mut megabytes, BUDGETS).logarithmic(true).clamping(egui::SliderClamping::Never);
        let slider =
            slider.max_decimals(3).suffix(" MB").custom_parser(typed).update_while_editing(false).text("Budget");
        let add = |ui: &mut egui::Ui| {
            ui.spacing_mut().slider_width = 170.0;
            ui.add(slider)
        };
        if ui.scope(add).inner.changed() {
            self.set(
                &["budget"],
                Some(Budget(1000 * (1000.0 * megabytes).round().max(1.0) as usize).to_string().into()),
            )?;
        }
        let has_own = self.file.has(&["flipbook", self.effect, "budget"])
            || self.file.has(&["flipbook", self.effect, "platform", self.platform, "budget"]);
        if has_own && ui.small_button("Use the platform's budget").clicked() {
            self.file.set(&["flipbook", self.effect, "platform", self.platform, "budget"], None)?;
            self.file.set(&["flipbook", self.effect, "budget"], None)?;
        }
        Ok(())
    }

    /// `dialog` is for the keys that its answer goes to.
    pub fn folded(&mut self, ui: &mut egui::Ui, dialog: &mut Dialog<&'static [&'static str]>) -> Result<()> {
        let Bake { preparation, params, reading, .. } = self.bake;
        sliders::fold(ui, "Loop and fades", false, |ui| {
            self.rows(ui, params, &|name| TIMING.contains(&name)).and(self.rows(ui, preparation, &|_| true))
        })?;
        sliders::fold(ui, "Passes", false, |ui| self.companions(ui, dialog))?;
        sliders::fold(ui, "Sheets", false, |ui| {
            self.rows(ui, params, &|name| !TIMING.contains(&name) && !["budget", "keep-color"].contains(&name))
        })?;
        sliders::fold(ui, "Reading", false, |ui| self.rows(ui, reading, &|_| true))?;
        dialog
            .picked()
            .map_or(Ok(()), |(keys, path)| self.set(keys, Some(seen_from(self.file.pack().folder(), &path).into())))
    }

    fn rows<P: Adjustable>(&mut self, ui: &mut egui::Ui, params: &P, is_shown: &dyn Fn(&str) -> bool) -> Result<()> {
        let mut edited = Animated::from(params.clone());
        sliders::rows_with(ui, &mut edited, is_shown, &|name| self.chosen(name))?;
        self.take(params, &edited.base)
    }

    /// Writes what differs between `before` and `after`.
    pub fn take<P: Adjustable>(&mut self, before: &P, after: &P) -> Result<()> {
        for ((declared, before), after) in before.declared().into_iter().zip(before.values()).zip(after.values()) {
            let key = declared.key();
            let is_usual = after.text == declared.default && !self.file.has(&["platform", self.platform, &key]);
            let is_unset = after.text.is_none() && after.kind != Kind::Switch;
            if before.text != after.text {
                self.set(
                    &[&key],
                    (!is_usual && !is_unset).then(|| value_from(after.kind, after.setting(), Path::new(""))),
                )?;
            }
        }
        Ok(())
    }

    /// The value that the baker chose for the parameter called `name`.
    fn chosen(&self, name: &str) -> Option<String> {
        let (book, report) = self.result?;
        let width = |sheet: &emberkit_core::flipbook::Sheet| sheet.image.size().width;
        match name {
            "frames" => book.timeline.keys.text(),
            "grid" => book.grid.text(),
            "size" => width(&book.color).text(),
            "motion-scale" => Some(format!("{:.2}", width(&book.motion) as f64 / width(&book.color) as f64)),
            "alpha" => report.flipbook.alpha.text(),
            "blend" => book.blending().text(),
            "format" => Some(emberkit_files::extension(report.flipbook.color.as_ref())),
            _ => report.chosen.iter().find(|chosen| chosen.0 == name).map(|chosen| chosen.1.clone()),
        }
    }

    fn companions(&mut self, ui: &mut egui::Ui, dialog: &mut Dialog<&'static [&'static str]>) -> Result<()> {
        let pass = |wanted: &str| self.bake.passes.iter().find(|pass| pass.0.to_string() == wanted).map(|pass| &pass.1);
        let present: [Option<&PathBuf>; 4] =
            [self.bake.velocity.as_ref(), pass("normal"), pass("emission"), self.bake.six_way.first()];
        for ((label, keys), path) in COMPANIONS.into_iter().zip(present) {
            let text =
                path.map(|path| path.strip_prefix(self.file.pack().folder()).unwrap_or(path).display().to_string());
            let label = ui.label(label);
            let typed = ui.push_id(keys, |ui| {
                ui.horizontal(|ui| {
                    let typed = sliders::text(ui, text, "a folder or a layer", label.id);
                    if ui.button("…").on_hover_text("Choose a sheet, or one frame.").clicked() {
                        dialog.pick_file(ui.ctx(), keys);
                    }
                    typed
                })
                .inner
            });
            ui.end_row();
            typed.inner.map_or(Ok(()), |typed| self.set(keys, (!typed.is_empty()).then(|| typed.into())))?;
        }
        Ok(())
    }
}
