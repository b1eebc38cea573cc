//! Parameters as values in TOML.

use std::path::Path;

use emberkit_core::params::{Kind, Value};

/// `text` is the value as it would be typed after a flag. A path below `folder` is written from there.
pub fn value_from(kind: Kind, text: &str, folder: &Path) -> toml_edit::Value {
    match kind {
        Kind::Switch => (text == "true").into(),
        Kind::Whole | Kind::Numbers(1) => number_from(text),
        Kind::Numbers(_) | Kind::Color if text.contains(',') => text.split(',').map(number_from).collect(),
        Kind::File => {
            let path = Path::new(text);
            let path =
                path.strip_prefix(folder).map(Into::into).or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
            path.text().unwrap_or_default().into()
        }
        _ => text.into(),
    }
}

/// A number, if `text` is one.
pub fn number_from(text: &str) -> toml_edit::Value {
    let text = text.trim();
    text.parse::<i64>().map(Into::into).or(text.parse::<f64>().map(Into::into)).unwrap_or_else(|_| text.into())
}
