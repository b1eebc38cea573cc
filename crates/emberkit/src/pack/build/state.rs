//! `.emberkit-build.json`: what a bake's folder was last made from, and where it went.
//!
//! It only saves work. One that cannot be read is as good as none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use emberkit_files::stamps::{digest_of, digest_of_text, stamp_of};
use emberkit_files::{FileError, Output, read_text};
use serde::{Deserialize, Serialize};

const NAME: &str = ".emberkit-build.json";
const FORMAT: u64 = 1;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    format: u64,
    /// The pack's file, from this folder.
    pub pack: String,
    pub bake: Option<Step>,
    /// How many files it was baked from.
    pub files: usize,
    pub texture_bytes: Option<usize>,
    pub motion_db: Option<f64>,
    pub has_report: bool,
    /// By target.
    pub exports: BTreeMap<String, Step>,
}

/// A bake or an export that was finished. Its paths start at the pack's folder.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    settings: String,
    stamp: String,
    digest: String,
    /// The files that its inputs refer to.
    linked: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

impl State {
    pub fn read(folder: &Path) -> Self {
        let state = read_text(&folder.join(NAME)).ok().and_then(|text| serde_json::from_str::<Self>(&text).ok());
        state.filter(|state| state.format == FORMAT).unwrap_or(Self { format: FORMAT, ..Self::default() })
    }

    pub fn write(&self, folder: &Path) -> Result<(), FileError> {
        let output = Output::new(folder, [])?;
        output.write(NAME, serde_json::to_string_pretty(self).unwrap_or_default().as_bytes())?;
        output.commit().map(drop)
    }
}

impl Step {
    /// Taken before the work, so that a file that changes during it is noticed next time.
    pub fn begin(settings: &str, inputs: &[PathBuf]) -> Self {
        Self {
            settings: digest_of_text(settings),
            stamp: stamp_of(inputs),
            digest: digest_of(inputs),
            linked: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn with_outputs<'a>(self, outputs: impl IntoIterator<Item = &'a PathBuf>, folder: &Path) -> Self {
        Self { outputs: outputs.into_iter().map(|path| near(path, folder)).collect(), ..self }
    }

    pub fn with_linked(self, linked: &[PathBuf], folder: &Path) -> Self {
        Self { linked: linked.iter().map(|path| near(path, folder)).collect(), ..self }
    }

    pub fn linked(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.linked.iter().map(move |path| folder.join(path))
    }

    pub fn outputs(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.outputs.iter().map(move |path| folder.join(path))
    }

    /// Whether doing it again would change nothing. Inputs that were only touched get a new stamp.
    pub fn holds(&mut self, settings: &str, inputs: &[PathBuf], folder: &Path) -> bool {
        if self.settings != digest_of_text(settings) || !self.outputs(folder).all(|path| path.exists()) {
            return false;
        }
        let stamp = stamp_of(inputs);
        let holds = stamp == self.stamp || digest_of(inputs) == self.digest;
        if holds {
            self.stamp = stamp;
        }
        holds
    }
}

fn near(path: &Path, folder: &Path) -> PathBuf {
    path.strip_prefix(folder).unwrap_or(path).into()
}
