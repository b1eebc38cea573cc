//! Writes a scene as TOML, with only what differs from the defaults.

use std::path::Path;

use emberkit_core::effects::Effect;
use emberkit_files::settings::toml_edit::{self, Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table};
use emberkit_files::settings::{number_from, value_from};

use super::{Description, FORMAT, LISTS, Section};

impl Description {
    /// The text of a scene file that is to lie at `path`.
    pub fn to_toml(&self, path: &Path) -> String {
        let (mut description, folder) = (self.clone(), path.parent().unwrap_or(Path::new("")));
        let mut document = DocumentMut::new();
        document["format"] = (FORMAT as i64).into();
        description.top().into_iter().for_each(|section| fill(&mut document, section, folder));
        let mut effects = self.effects.iter().map(|effect| &effect.base);
        for (name, section) in description.tables() {
            let mut table = Table::new();
            if let Some(effect) = (name == "effect").then(|| effects.next()).flatten() {
                table["type"] = effect.name().into();
                // Left out, it would be read as the one for lit models.
                if let Effect::Bloom(bloom) = effect {
                    table["threshold"] = number_from(&bloom.threshold.to_string()).into();
                }
            }
            fill(&mut table, section, folder);
            match document.entry(name).or_insert_with(|| ArrayOfTables::new().into()) {
                Item::ArrayOfTables(list) if name == "effect" || LISTS.contains(&name) => list.push(table),
                only => *only = table.into(),
            }
        }
        document.to_string()
    }
}

fn fill(table: &mut Table, section: &dyn Section, folder: &Path) {
    for (declared, field) in section.changed() {
        let key = |(time, text): &(f64, String)| {
            Array::from_iter([number_from(&time.to_string()), value_from(field.kind, text, folder)])
        };
        table[field.name] = Item::Value(match section.followed(&declared.name) {
            Some(track) => InlineTable::from_iter([
                ("keys", toml_edit::Value::from_iter(track.keys.iter().map(key))),
                ("ease", track.ease.to_string().into()),
                ("repeat", track.repeat.into()),
            ])
            .into(),
            None => value_from(field.kind, field.setting(), folder),
        });
    }
}
