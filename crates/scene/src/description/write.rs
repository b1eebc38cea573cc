//! Writes a scene as TOML, with only what differs from the defaults.

use std::path::Path;

use emberkit_core::effects::Effect;
use emberkit_core::params::{Kind, Value};

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table};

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
                    table["threshold"] = number(&bloom.threshold.to_string()).into();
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
            Array::from_iter([number(&time.to_string()), value(field.kind, text, folder)])
        };
        table[field.name] = Item::Value(match section.followed(&declared.name) {
            Some(track) => InlineTable::from_iter([
                ("keys", toml_edit::Value::from_iter(track.keys.iter().map(key))),
                ("ease", track.ease.to_string().into()),
                ("repeat", track.repeat.into()),
            ])
            .into(),
            None => value(field.kind, field.setting(), folder),
        });
    }
}

/// `text` is the value as it would be typed after a flag.
fn value(kind: Kind, text: &str, folder: &Path) -> toml_edit::Value {
    match kind {
        Kind::Switch => (text == "true").into(),
        Kind::Whole | Kind::Numbers(1) => number(text),
        Kind::Numbers(_) | Kind::Color if text.contains(',') => text.split(',').map(number).collect(),
        Kind::File => {
            let path = Path::new(text);
            let path =
                path.strip_prefix(folder).map(Into::into).or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
            path.text().unwrap_or_default().into()
        }
        _ => text.into(),
    }
}

fn number(text: &str) -> toml_edit::Value {
    let text = text.trim();
    text.parse::<i64>().map(Into::into).or(text.parse::<f64>().map(Into::into)).unwrap_or_else(|_| text.into())
}
