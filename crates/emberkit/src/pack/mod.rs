//! Packs: many effects for many platforms, described in `emberkit.toml`.

mod build;
mod edit;
mod parse;
mod recipe;
mod schema;
mod start;

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::Budget;

pub use self::build::{Build, BuildReport, Built};
pub use self::edit::PackFile;
pub use self::recipe::{Kind, Recipe};
pub use self::schema::schema;
pub use self::start::{Init, InitReport};

/// What a pack's file is called.
pub const PACK: &str = "emberkit.toml";
const FORMAT: u64 = 1;
/// The one platform of a pack that names none.
const ONLY_PLATFORM: &str = "default";

/// What a pack's file says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pack {
    /// The file.
    pub path: PathBuf,
    /// The folder for its bakes, which has a folder for each platform.
    pub output: PathBuf,
    /// In the file's order.
    pub platforms: Vec<Platform>,
    /// Likewise.
    pub effects: Vec<Effect>,
}

/// What a platform asks of every effect that does not say otherwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Platform {
    /// What the pack calls it.
    pub name: String,
    /// A flipbook's memory.
    pub budget: Option<Budget>,
    /// Whether it is for phones.
    pub mobile: bool,
    /// Each target's name, and its folder.
    pub exports: Vec<(&'static str, PathBuf)>,
}

/// A flipbook, a rig or a photo.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// What the pack calls it.
    pub name: String,
    /// One for each of the pack's platforms.
    pub recipes: Vec<Recipe>,
}

impl Pack {
    /// Where its paths start.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}
