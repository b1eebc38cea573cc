//! Controls made from parameter declarations.

use anyhow::Result;
use eframe::egui;
use emberkit_core::params::{Declaration, Field, Kind};
use emberkit_scene::description::Section;

/// The one optional parameter that does nothing when it is unset, and what it starts at. Others are chosen automatically.
const OFF_WHEN_UNSET: (&str, &str) = ("overlap", "8");

/// A folding group around a grid.
pub fn fold(
    ui: &mut egui::Ui,
    title: &str,
    is_open: bool,
    rows: impl FnOnce(&mut egui::Ui) -> Result<()>,
) -> Result<()> {
    let grid = |ui: &mut egui::Ui| egui::Grid::new("rows").show(ui, rows).inner;
    egui::CollapsingHeader::new(title).default_open(is_open).show(ui, grid).body_returned.unwrap_or(Ok(()))
}

/// A folding group with the [`rows`] of `section`.
pub fn group(ui: &mut egui::Ui, title: &str, is_open: bool, section: &mut dyn Section, hidden: &[&str]) -> Result<()> {
    fold(ui, title, is_open, |ui| rows(ui, section, hidden))
}

/// A name and a control for each parameter, other than files and those that are `hidden`.
pub fn rows(ui: &mut egui::Ui, section: &mut dyn Section, hidden: &[&str]) -> Result<()> {
    rows_with(ui, section, &|name| !hidden.contains(&name), &|_| None)
}

/// The same, with the value that was `chosen` for each automatic one.
pub fn rows_with(
    ui: &mut egui::Ui,
    section: &mut dyn Section,
    is_shown: &dyn Fn(&str) -> bool,
    chosen: &dyn Fn(&str) -> Option<String>,
) -> Result<()> {
    let mut result = Ok(());
    for (declared, field) in section.keys().into_iter().zip(section.present()) {
        if field.kind != Kind::File && is_shown(&declared.name) {
            let label = ui.label(declared.name.replace('-', " ")).on_hover_text(&declared.doc);
            let is_keyed = section.followed(&declared.name).is_some();
            let add = |ui: &mut egui::Ui| {
                if is_keyed {
                    keyed(ui, &field)
                } else {
                    control(ui, (&declared, label.id), &field, chosen(&declared.name))
                }
            };
            let changed = ui.push_id(field.name, |ui| ui.horizontal(add).inner).inner;
            result = result.and(changed.map_or(Ok(()), |text| section.give(&declared.name, &text)));
            ui.end_row();
        }
    }
    Ok(result?)
}

fn keyed(ui: &mut egui::Ui, field: &Field) -> Option<String> {
    ui.button("keyframed")
        .on_hover_text("Click to drop the keyframes.")
        .clicked()
        .then(|| field.text.clone().unwrap_or_default())
}

/// The new value, if the user has just changed it. An empty one unsets it.
fn control(
    ui: &mut egui::Ui,
    (declared, label): (&Declaration, egui::Id),
    field: &Field,
    chosen: Option<String>,
) -> Option<String> {
    let range = declared.range.clone().unwrap_or(-1e9..=1e9);
    let mut numbers = field.numbers.clone();
    let joined =
        |numbers: &[f64]| numbers.iter().map(|&number| (number as f32).to_string()).collect::<Vec<_>>().join(",");
    let is_optional = declared.default.is_none() && !matches!(field.kind, Kind::Switch | Kind::Text);
    let unset = match chosen.as_ref().filter(|_| field.text.is_none()) {
        Some(chosen) => format!("auto: {chosen}"),
        None => if declared.name == OFF_WHEN_UNSET.0 { "off" } else { "auto" }.into(),
    };
    if is_optional && ui.checkbox(&mut field.text.is_none(), unset).changed() {
        return Some(match field.kind {
            _ if field.text.is_some() => String::new(),
            _ if let Some(chosen) = chosen => chosen,
            _ if declared.name == OFF_WHEN_UNSET.0 => OFF_WHEN_UNSET.1.into(),
            Kind::Choice(words) => words[0].into(),
            Kind::Numbers(count) => joined(&vec![1_f64.clamp(*range.start(), *range.end()); count]),
            Kind::Color => "0,0,0".into(),
            _ => range.start().max(1.0).to_string(),
        });
    }
    let changed = match field.kind {
        Kind::Switch => {
            return ui
                .checkbox(&mut (numbers[0] != 0.0), "")
                .labelled_by(label)
                .changed()
                .then(|| (numbers[0] == 0.0).to_string());
        }
        Kind::Text | Kind::File => {
            return text(ui, field.text.clone(), &chosen.or(declared.placeholder.clone()).unwrap_or_default(), label);
        }
        _ if numbers.is_empty() => false,
        Kind::Choice(words) => {
            let mut place = numbers[0] as usize;
            return egui::ComboBox::from_id_salt("choice")
                .show_index(ui, &mut place, words.len(), |at| words[at])
                .changed()
                .then(|| words[place].into());
        }
        Kind::Color => {
            let mut bytes = [0, 1, 2].map(|at| (numbers[at] * 255.0).round() as u8);
            return ui
                .color_edit_button_srgb(&mut bytes)
                .changed()
                .then(|| joined(&bytes.map(|byte| (f64::from(byte) / 0.255).round() / 1e3)));
        }
        Kind::Whole => {
            ui.add(egui::DragValue::new(&mut numbers[0]).range(range).fixed_decimals(0)).labelled_by(label).changed()
        }
        Kind::Numbers(1) if *range.end() < 1e5 => {
            // A range that dwarfs its default would leave no travel near it.
            let usual: f64 = declared.default.as_deref().and_then(|text| text.parse().ok()).unwrap_or_default();
            let is_wide = usual > 0.0 && *range.end() > 15.0 * usual;
            ui.add(
                egui::Slider::new(&mut numbers[0], range)
                    .logarithmic(is_wide)
                    .smallest_positive(usual.max(1e-6) / 30.0)
                    .clamping(egui::SliderClamping::Edits),
            )
            .changed()
        }
        Kind::Numbers(_) => {
            numbers
                .iter_mut()
                .map(|number| ui.add(egui::DragValue::new(number).range(range.clone()).speed(0.02)).changed())
                .filter(|&changed| changed)
                .count()
                > 0
        }
    };
    changed.then(|| joined(&numbers))
}

/// What is typed counts once the box is left, if it differs from the `present` text.
pub fn text(ui: &mut egui::Ui, present: Option<String>, hint: &str, label: egui::Id) -> Option<String> {
    let (id, present) = (ui.scope_id().with("typed"), present.unwrap_or_default());
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(present.clone());
    let response =
        ui.add(egui::TextEdit::singleline(&mut typed).hint_text(hint).desired_width(130.0)).labelled_by(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != present).then_some(typed)
}
