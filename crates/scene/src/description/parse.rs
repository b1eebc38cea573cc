//! Reads a scene from TOML.

use std::ops::Range;
use std::path::Path;

use emberkit_core::Size;
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Declaration, Ease, Track, Value as _};
use emberkit_files::settings::{
    self, DeString, DeTable, DeValue, Mistake, Spanned, Value, number, refusal, table, text_of, unknown,
};
use emberkit_files::{FileError, read_text};

use super::{Description, FORMAT, LISTS, Section, TABLES};

impl Description {
    /// Reads a scene file. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read_text(path)?, path)
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, FileError> {
        let reader = Reader { folder: path.parent().unwrap_or(Path::new("")) };
        settings::parse(text, path, FORMAT, |root| reader.description(root))
    }
}

struct Reader<'a> {
    folder: &'a Path,
}

impl Reader<'_> {
    fn description(&self, root: &DeTable) -> Result<Description, Mistake> {
        let mut description = Description::default();
        for (key, value) in root.iter().filter(|(key, _)| key.get_ref() != "format") {
            let name: &str = key.get_ref();
            if TABLES.contains(&name) {
                self.fill(description.open(name), table(value, &format!("[{name}]"))?, &[])?;
            } else if LISTS.contains(&name) || name == "effect" {
                let entries = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list);
                for entry in entries {
                    self.entry(
                        &mut description,
                        name,
                        table(entry, &format!("[[{name}]]"))?,
                        entry.span(),
                        root.contains_key("model"),
                    )?;
                }
            } else {
                self.set(
                    &mut description.top(),
                    key,
                    value,
                    &[TABLES.as_slice(), &LISTS, &["effect", "format"]].concat(),
                )?;
            }
        }
        Ok(description)
    }

    fn entry(
        &self,
        description: &mut Description,
        list: &str,
        entry: &DeTable,
        span: Range<usize>,
        has_models: bool,
    ) -> Result<(), Mistake> {
        if list == "effect" {
            let names = Effect::all().map(|effect| effect.name().to_string()).to_vec();
            let chosen =
                entry.get("type").ok_or_else(|| (span, format!("an effect needs a `type`: {}", names.join(", "))))?;
            let word = chosen.get_ref().as_str().unwrap_or_default();
            let mut effect = Effect::all()
                .into_iter()
                .find(|effect| effect.name() == word)
                .ok_or_else(|| unknown("effect", word, chosen.span(), names))?;
            if let Some(preset) = entry.get("preset") {
                let (name, own) = (
                    preset.get_ref().as_str().unwrap_or_default(),
                    Preset::ALL.iter().filter(|preset| preset.technique() == word),
                );
                let found = own.clone().find(|preset| preset.to_string() == name);
                effect = found
                    .ok_or_else(|| unknown("preset", name, preset.span(), own.map(Preset::to_string).collect()))?
                    .effects(Size::new(1280, 720))
                    .remove(0);
            }
            if let Effect::Bloom(bloom) = &mut effect {
                // Sunlit white is brighter than 1, and should not glow. Lines are never that bright.
                let is_lit = has_models && description.effects.iter().all(|earlier| earlier.base.name() != "edges");
                bloom.threshold = if is_lit { 2.0 } else { bloom.threshold };
            }
            return self.fill(Some(description.effects.push_mut(effect.into())), entry, &["type", "preset"]);
        }
        self.fill(description.open(list), entry, &[])?;
        match list {
            "model" if entry.contains_key("file") == entry.contains_key("shape") => {
                Err((span, "a model needs either a `file` or a `shape`".into()))
            }
            "sprite" if !entry.contains_key("flipbook") => Err((span, "a sprite needs a `flipbook`".into())),
            _ => Ok(()),
        }
    }

    fn fill(&self, section: Option<&mut dyn Section>, table: &DeTable, besides: &[&str]) -> Result<(), Mistake> {
        let mut sections = Vec::from_iter(section);
        for (key, value) in table.iter().filter(|(key, _)| !besides.contains(&key.get_ref().as_ref())) {
            self.set(&mut sections, key, value, besides).map_err(|(span, cause)| {
                let is_of =
                    |section: &dyn Section| section.keys().iter().any(|declared| declared.key() == *key.get_ref());
                match Description::default().top().iter().any(|top| is_of(*top))
                    && !sections.iter().any(|own| is_of(*own))
                {
                    true => (span, format!("`{}` belongs at the top of the file, before any [table]", key.get_ref())),
                    false => (span, cause),
                }
            })?;
        }
        Ok(())
    }

    fn set(
        &self,
        sections: &mut [&mut dyn Section],
        key: &Spanned<DeString>,
        value: &Value,
        others: &[&str],
    ) -> Result<(), Mistake> {
        let name: &str = key.get_ref();
        let declared: Vec<(usize, Declaration)> = sections
            .iter()
            .enumerate()
            .flat_map(|(at, section)| section.keys().into_iter().map(move |key| (at, key)))
            .collect();
        let Some((at, declared)) = declared.iter().find(|(_, declared)| declared.key() == name) else {
            let known =
                declared.iter().map(|(_, declared)| declared.key()).chain(others.iter().map(ToString::to_string));
            return Err(unknown("key", name, key.span(), known.collect()));
        };
        let result = match value.get_ref().as_table() {
            Some(keyed) => sections[*at].follow(&declared.name, self.track(keyed, value.span(), declared)?),
            None => sections[*at].give(&declared.name, &text_of(value, declared, self.folder)?),
        };
        result.map_err(|error| refusal(error, declared, value))
    }

    fn track(&self, keyed: &DeTable, span: Range<usize>, declared: &Declaration) -> Result<Track, Mistake> {
        let misshapen = |span| {
            (
                span,
                "keyframes look like { keys = [[0, 1.0], [2.5, 0.3]], ease = \"smooth\", repeat = true }".to_string(),
            )
        };
        let mut track = Track { keys: Vec::new(), ease: Ease::Linear, repeat: false };
        for (key, value) in keyed {
            match (key.get_ref().as_ref(), value.get_ref()) {
                ("ease", DeValue::String(word)) => {
                    track.ease = Ease::parse(word)
                        .map_err(|expected| (value.span(), format!("`ease` is `{word}`, but {expected}")))?
                }
                ("repeat", DeValue::Boolean(repeat)) => track.repeat = *repeat,
                ("keys", DeValue::Array(keys)) => {
                    for key in keys.iter() {
                        let Some([time, value]) = key.get_ref().as_array().map(|pair| &pair[..]) else {
                            return Err(misshapen(key.span()));
                        };
                        track.keys.push((
                            number(time).ok_or_else(|| misshapen(time.span()))?,
                            text_of(value, declared, self.folder)?,
                        ));
                    }
                }
                ("ease" | "repeat" | "keys", _) => return Err(misshapen(value.span())),
                (other, _) => {
                    return Err(unknown("key", other, key.span(), ["keys", "ease", "repeat"].map(String::from).into()));
                }
            }
        }
        if track.keys.is_empty() { Err(misshapen(span)) } else { Ok(track) }
    }
}
