//! The values that an export's shaders start with. They are kept beside it, so that exporting a flipbook into the same
//! folder does not undo the haze that was tuned before.

use std::collections::BTreeMap;
use std::path::Path;

use emberkit_core::params::Parameters;
use emberkit_files::{FileError, Problem, read_text};

use crate::Contents;

/// By technique, and then by flag.
type Values = BTreeMap<String, BTreeMap<String, String>>;

fn changed<P: Parameters>(params: &P) -> BTreeMap<String, String> {
    let all = P::declarations().into_iter().zip(params.fields());
    let changed = all.filter(|(declared, field)| declared.default != field.text);
    changed.map(|(declared, field)| (declared.name, field.setting().into())).collect()
}

fn restored<P: Parameters>(values: Option<&BTreeMap<String, String>>) -> Result<P, String> {
    let mut params = P::default();
    let set = values.into_iter().flatten().try_for_each(|(name, text)| params.set(name, text));
    set.map(|()| params).map_err(|error| error.to_string())
}

impl Contents {
    /// With the values in the file at `path`, or the defaults if there is none.
    pub fn with_values_in(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let read = |text: String| {
            let values: Values = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            Ok(Self { book: None, haze: restored(values.get("haze"))?, edges: restored(values.get("edges"))? })
        };
        let explain = |cause: String| Problem::Unsupported(format!("{cause}; delete it to start from the defaults"));
        read(read_text(path)?).map_err(|cause| explain(cause).at(path))
    }

    /// The text of such a file.
    pub fn values(&self) -> String {
        format!("{:#}\n", serde_json::json!({ "haze": changed(&self.haze), "edges": changed(&self.edges) }))
    }
}
