//! Reads parameters from TOML. Every mistake gets its line, and a mistyped word a suggestion.

use std::ops::Range;
use std::path::{Path, PathBuf};

use emberkit_core::params::{Declaration, Kind, ParamError};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{FileError, Problem};

/// A value, and where it stands.
pub type Value<'a> = Spanned<DeValue<'a>>;
/// Where in the text, and what is wrong there.
pub type Mistake = (Range<usize>, String);

/// What `interpret` makes of `text`, which is that of the file at `path`. Its key `format`, if it has one, must be `format`.
pub fn parse<T>(
    text: &str,
    path: &Path,
    format: u64,
    interpret: impl FnOnce(&DeTable) -> Result<T, Mistake>,
) -> Result<T, FileError> {
    let root = DeTable::parse(text).map_err(|error| {
        let cure = if error.message().contains("escape") { "; in a path, use / or single quotes" } else { "" };
        (error.span().unwrap_or_default(), format!("{}{cure}", error.message().trim()))
    });
    // First, since a newer file may well have keys that are unknown here.
    let read =
        root.and_then(|root| match root.get_ref().get("format").filter(|found| number(found) != Some(format as f64)) {
            Some(found) => {
                Err((found.span(), format!("this emberkit reads format {format}; upgrade it, or mend the number")))
            }
            None => interpret(root.get_ref()),
        });
    read.map_err(|(span, cause)| {
        let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        Problem::BadLine { line, cause }.at(path)
    })
}

/// For a `word` that is none of the `known` ones.
pub fn unknown(what: &str, word: &str, span: Range<usize>, known: Vec<String>) -> Mistake {
    let likeness = |known: &&String| (strsim::jaro_winkler(&word.to_lowercase(), known) * 1e3) as u32;
    let cure = match known.iter().max_by_key(likeness).filter(|best| likeness(best) > 800) {
        Some(best) => format!("did you mean `{best}`?"),
        None => format!("choose from {}", known.join(", ")),
    };
    (span, format!("there is no {what} `{word}`; {cure}"))
}

/// `value`, if it is a table. `form` shows how to write one.
pub fn table<'a>(value: &'a Value, form: &str) -> Result<&'a DeTable<'a>, Mistake> {
    value.get_ref().as_table().ok_or_else(|| (value.span(), format!("this must be written as {form}")))
}

/// `value`, if it is a number.
pub fn number(value: &Value) -> Option<f64> {
    match value.get_ref() {
        DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole as f64),
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

/// The path that a file in `folder` means by `text`. One that was written on Windows should open anywhere.
pub fn path_from(folder: &Path, text: &str) -> PathBuf {
    let path = PathBuf::from(text.replace('\\', "/"));
    let at_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| folder.join(path))
}

/// The value as it would be typed after a flag. A path starts at `folder`.
pub fn text_of(value: &Value, declared: &Declaration, folder: &Path) -> Result<String, Mistake> {
    let joined = |numbers: Option<Vec<f64>>| Some(numbers?.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
    let text = match (value.get_ref(), declared.kind) {
        // After a flag, no text unsets a value. Here that would pass for having given one.
        (DeValue::String(text), _) if text.trim().is_empty() => None,
        (DeValue::String(path), Kind::File) => Some(path_from(folder, path).display().to_string()),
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
    let example = match declared.kind {
        Kind::Whole | Kind::Numbers(1) => "a number",
        _ => declared.placeholder.as_deref().unwrap_or("true or false"),
    };
    text.ok_or_else(|| (value.span(), format!("`{}` cannot take this; it takes {example}", declared.key())))
}

/// For a `value` that the `declared` parameter refused.
pub fn refusal(
    ParamError { value: given, expected, .. }: ParamError,
    declared: &Declaration,
    value: &Value,
) -> Mistake {
    match (declared.kind, value.get_ref().as_str()) {
        (Kind::Choice(words), Some(word)) => {
            unknown("choice", word, value.span(), words.iter().map(ToString::to_string).collect())
        }
        _ => (value.span(), format!("`{}` is {given}, but {expected}", declared.key())),
    }
}
