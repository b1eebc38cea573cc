//! `.emberkit.json`: which asset each file in a folder was written for, and what it held then.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::error::Problem;

/// Engines import no file whose name starts with a dot.
pub const RECORD: &str = ".emberkit.json";
const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: u64,
    pub assets: Vec<Entry>,
}

/// One asset or, with no kind and name, what all the assets of a job share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub job: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The folder that it came from, relative to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// Each file's [`digest`]. One that was there before the record has none.
    pub files: BTreeMap<String, Option<String>>,
}

impl Record {
    /// No text is a record of nothing.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let text = text.trim_start_matches('\u{feff}');
        if text.is_empty() {
            return Ok(Self { format: FORMAT, assets: Vec::new() });
        }
        let damaged = |cause: &dyn ToString| Problem::BadRecord(cause.to_string());
        let json: serde_json::Value = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        if let Some(newer) = json["format"].as_u64().filter(|&format| format > FORMAT) {
            return Err(Problem::NewerFormat(newer));
        }
        let record = Self::deserialize(json).map_err(|error| damaged(&error))?;
        match record.assets.iter().flat_map(|entry| entry.files.keys()).find(|name| !is_inside(name.as_ref())) {
            Some(name) => Err(damaged(&format!("{name} lies outside its folder"))),
            None => Ok(record),
        }
    }

    pub fn text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// The place of the entry that is `like` this one, which is added if it is missing.
    pub fn place_of(&mut self, like: &Entry) -> usize {
        let is_same = |entry: &Entry| (&entry.job, &entry.kind, &entry.name) == (&like.job, &like.kind, &like.name);
        self.assets.iter().position(is_same).unwrap_or_else(|| {
            self.assets.push(like.clone());
            self.assets.len() - 1
        })
    }
}

pub fn is_inside(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_)))
}

/// A relative path as the record spells it on every system.
pub fn spelled(name: &Path) -> String {
    name.components().map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Tells files apart. Git changes the line ends of text on Windows, which is no edit.
pub fn digest(bytes: &[u8]) -> String {
    let text = std::str::from_utf8(bytes).ok().map(|text| text.replace("\r\n", "\n"));
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(text.as_ref().map_or(bytes, String::as_bytes)))
}
