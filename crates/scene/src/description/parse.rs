//! Reads a scene from TOML. Every mistake gets its line, and a mistyped word a suggestion.

use std::ops::Range;
use std::path::Path;

use emberkit_core::Size;
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Declaration, Ease, Kind, ParamError, Track, Value as _};
use emberkit_files::{FileError, Problem, read_text};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::{Description, FORMAT, LISTS, Section, TABLES};

type Value<'a> = Spanned<DeValue<'a>>;
/// Where in the text, and what is wrong there.
type Mistake = (Range<usize>, String);

impl Description {
    /// Reads a scene file. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read_text(path)?, path)
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, FileError> {
        let reader = Reader { folder: path.parent().unwrap_or(Path::new("")) };
        let root = DeTable::parse(text).map_err(|error| {
            let cure = if error.message().contains("escape") { "; in a path, use / or single quotes" } else { "" };
            (error.span().unwrap_or_default(), format!("{}{cure}", error.message().trim()))
        });
        root.and_then(|root| reader.description(root.get_ref())).map_err(|(span, cause)| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            Problem::BadScene { line, cause }.at(path)
        })
    }
}

struct Reader<'a> {
    folder: &'a Path,
}

fn unknown(what: &str, word: &str, span: Range<usize>, known: Vec<String>) -> Mistake {
    let likeness = |known: &&String| (strsim::jaro_winkler(&word.to_lowercase(), known) * 1e3) as u32;
    let cure = match known.iter().max_by_key(likeness).filter(|best| likeness(best) > 800) {
        Some(best) => format!("did you mean `{best}`?"),
        None => format!("choose from {}", known.join(", ")),
    };
    (span, format!("there is no {what} `{word}`; {cure}"))
}

fn table<'a>(value: &'a Value, form: &str) -> Result<&'a DeTable<'a>, Mistake> {
    value.get_ref().as_table().ok_or_else(|| (value.span(), format!("this must be written as {form}")))
}

fn number(value: &Value) -> Option<f64> {
    match value.get_ref() {
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64),
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

impl Reader<'_> {
    fn description(&self, root: &DeTable) -> Result<Description, Mistake> {
        // First, since a newer file may well have keys that are unknown here.
        if let Some(format) = root.get("format").filter(|format| number(format) != Some(FORMAT as f64)) {
            return Err((
                format.span(),
                format!("this emberkit reads format {FORMAT}; upgrade it, or mend the number"),
            ));
        }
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
            None => sections[*at].give(&declared.name, &self.text(value, declared)?),
        };
        result.map_err(|ParamError { value: given, expected, .. }| match (declared.kind, value.get_ref().as_str()) {
            (Kind::Choice(words), Some(word)) => {
                unknown("choice", word, value.span(), words.iter().map(ToString::to_string).collect())
            }
            _ => (value.span(), format!("`{name}` is {given}, but {expected}")),
        })
    }

    /// The value as it would be typed after a flag.
    fn text(&self, value: &Value, declared: &Declaration) -> Result<String, Mistake> {
        let joined =
            |numbers: Option<Vec<f64>>| Some(numbers?.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
        let text = match (value.get_ref(), declared.kind) {
            // After a flag, no text unsets a value. Here that would pass for having given one.
            (DeValue::String(text), _) if text.trim().is_empty() => None,
            // A scene that was written on Windows should open anywhere.
            (DeValue::String(path), Kind::File) => {
                Some(self.folder.join(path.replace('\\', "/")).display().to_string())
            }
            (_, Kind::File) => None,
            (DeValue::String(text), _) => Some(text.to_string()),
            (DeValue::Boolean(on), Kind::Choice(words)) if words.contains(&"off") => {
                Some(if *on { "on" } else { "off" }.into())
            }
            (DeValue::Boolean(on), _) => Some(on.to_string()),
            (DeValue::Array(values), _) => joined(values.iter().map(number).collect()),
            (_, Kind::Numbers(count)) => joined(number(value).map(|number| vec![number; count])),
            _ => number(value).map(|number| number.to_string()),
        };
        let example = declared.placeholder.as_deref().unwrap_or("true or false");
        text.ok_or_else(|| (value.span(), format!("`{}` cannot take this; it takes {example}", declared.key())))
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
                        track
                            .keys
                            .push((number(time).ok_or_else(|| misshapen(time.span()))?, self.text(value, declared)?));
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
