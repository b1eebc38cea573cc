//! The values that an export's shaders start with. They are kept beside it, so that exporting a flipbook into the same
//! folder does not undo the haze that was tuned before.

use std::collections::BTreeMap;
use std::path::Path;

use emberkit_core::params::Parameters;
use emberkit_core::{edges, haze};
use emberkit_files::{FileError, Problem, Terms, read_text};
use serde::{Deserialize, Serialize};

use crate::Folder;

const FILE: &str = "emberkit_values.json";
const FORMAT: u64 = 1;

/// The values that an export's screen effects start with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    /// Of the haze.
    pub haze: haze::Params,
    /// Of the edges.
    pub edges: edges::Params,
}

/// What differs from the defaults, by flag.
type Changes = BTreeMap<String, String>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    format: u64,
    haze: Changes,
    edges: Changes,
}

fn changed<P: Parameters>(params: &P) -> Changes {
    let all = P::declarations().into_iter().zip(params.fields());
    let changed = all.filter(|(declared, field)| declared.default != field.text);
    changed.map(|(declared, field)| (declared.name, field.setting().into())).collect()
}

fn restored<P: Parameters>(changes: &Changes) -> Result<P, Problem> {
    let mut params = P::default();
    changes.iter().try_for_each(|(name, text)| params.set(name, text)).map(|()| params).map_err(damaged)
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::Unsupported(format!("{cause}; delete it to start from the defaults"))
}

impl Values {
    /// Those that are kept in `folder`, or else the defaults.
    pub fn kept_in(folder: &Path) -> Result<Self, FileError> {
        let path = folder.join(FILE);
        let text = if path.exists() { read_text(&path)? } else { "{}".into() };
        let read = || match serde_json::from_str::<Stored>(&text).map_err(damaged)? {
            Stored { format, .. } if format > FORMAT => Err(Problem::NewerFormat(format)),
            Stored { haze, edges, .. } => Ok(Self { haze: restored(&haze)?, edges: restored(&edges)? }),
        };
        read().map_err(|problem| problem.at(&path))
    }

    /// Adds the file that keeps them to `folder`. Any edit to it has been read, and so is not lost.
    pub fn keep_in(&self, folder: &mut Folder) {
        let text = format!(
            "{:#}\n",
            serde_json::json!(Stored { format: FORMAT, haze: changed(&self.haze), edges: changed(&self.edges) })
        );
        let renewed = text.clone();
        folder.add_on(Terms::renewed(move |_| renewed.clone()).shared(), FILE, text);
    }
}
