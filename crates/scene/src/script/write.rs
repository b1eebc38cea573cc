//! Writes a scene as TOML, with only what differs from the defaults.

use std::path::Path;

use emberkit_core::effects::Effect;
use emberkit_core::params::{Kind, Value};

use super::{FORMAT, LISTS, Script, Section};

impl Script {
    /// The text of a scene file that is to lie at `path`.
    pub fn to_toml(&self, path: &Path) -> String {
        let (mut script, folder) = (self.clone(), path.parent().unwrap_or(Path::new("")));
        let mut text = format!("format = {FORMAT}\n");
        script.top().into_iter().for_each(|section| text += &lines(section, folder));
        let mut effects = self.effects.iter();
        for (name, section) in script.tables() {
            let own = lines(section, folder);
            text += &match (name == "effect").then(|| effects.next()).flatten().map(|effect| &effect.base) {
                // Left out, it would be read as the one for lit models.
                Some(Effect::Bloom(bloom)) if !own.contains("threshold = ") => {
                    format!("\n[[effect]]\ntype = \"bloom\"\nthreshold = {}\n", bloom.threshold)
                }
                Some(effect) => format!("\n[[effect]]\ntype = \"{}\"\n", effect.name()),
                None if LISTS.contains(&name) => format!("\n[[{name}]]\n"),
                None => format!("\n[{name}]\n"),
            };
            text += &own;
        }
        text
    }
}

fn lines(section: &dyn Section, folder: &Path) -> String {
    let value = |kind: Kind, text: &str| match kind {
        Kind::Switch | Kind::Whole | Kind::Numbers(1) => text.into(),
        Kind::Numbers(_) | Kind::Color => format!("[{}]", text.replace(',', ", ")),
        Kind::File => {
            let path = Path::new(text);
            let path =
                path.strip_prefix(folder).map(Into::into).or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
            quoted(&path.text().unwrap_or_default())
        }
        Kind::Choice(_) | Kind::Text => quoted(text),
    };
    let line = |(declared, field): (emberkit_core::params::Declaration, emberkit_core::params::Field)| {
        let written = match section.followed(&declared.name) {
            Some(track) => {
                let key = |(time, text): &(f64, String)| {
                    format!("[{time}, {}]", if text.contains('#') { quoted(text) } else { value(field.kind, text) })
                };
                let keys: Vec<_> = track.keys.iter().map(key).collect();
                format!("{{ keys = [{}], ease = \"{}\", repeat = {} }}", keys.join(", "), track.ease, track.repeat)
            }
            None => value(field.kind, field.setting()),
        };
        format!("{} = {written}\n", field.name)
    };
    section.changed().into_iter().map(line).collect()
}

/// A JSON string is also a TOML one.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
