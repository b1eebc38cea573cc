//! Web pages for people: the reports of a bake, a pack and a rig, and the demo's gallery.

mod report;
mod skinning;

use std::path::Path;

use askama::Template;

pub use self::report::{Contender, Report};
pub use self::skinning::{SkinningMethod, SkinningReport};

/// A few words on one bake, and the path of its report if it has one.
pub type PackCell = (String, Option<String>);

/// A pack's memory and accuracy on each platform, around the report of one bake at a time.
#[derive(Template)]
#[template(path = "pages/pack.html")]
pub struct PackReport<'a> {
    /// The pack's name.
    pub title: &'a str,
    /// Each platform's name, and the memory of all its effects.
    pub platforms: &'a [(String, String)],
    /// Each effect's name, and a cell for each platform.
    pub effects: &'a [(String, Vec<PackCell>)],
}

impl PackReport<'_> {
    /// The page's HTML.
    pub fn html(&self) -> String {
        self.to_string()
    }

    fn first_report(&self) -> Option<&str> {
        self.effects.iter().flat_map(|effect| &effect.1).find_map(|cell| cell.1.as_deref())
    }
}

/// The demo's front page, which shows the files that the demo writes beside it.
#[derive(Template)]
#[template(path = "pages/gallery.html")]
pub struct Gallery<'a> {
    /// The demo's folder, as the user named it.
    pub folder: &'a Path,
    /// The extension of its animations.
    pub animation: &'a str,
    /// Why it has only the flipbook, if so.
    pub missing: Option<&'a str>,
}

impl Gallery<'_> {
    /// The page's HTML.
    pub fn html(&self) -> String {
        self.to_string()
    }

    /// The demo's file called `name`, as a word of a command.
    fn at(&self, name: &str) -> String {
        shell_word(&self.folder.join(name).to_string_lossy())
    }
}

/// The help of every command, beside the gallery.
#[derive(Template)]
#[template(path = "pages/manual.html")]
pub struct Manual<'a> {
    /// Each one's name and help.
    pub commands: &'a [(String, String)],
}

/// `word`, quoted if need be: for PowerShell on Windows, and for a POSIX shell elsewhere.
pub fn shell_word(word: &str) -> String {
    match word.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter)) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })),
    }
}
