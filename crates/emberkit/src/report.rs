//! What a job tells its user when it is done.

use std::path::PathBuf;

use emberkit_files::Written;

/// Beyond this, only the rounding of floats is left.
pub(crate) const EXACT_DB: f64 = 90.0;

/// A label, and a line of text.
pub type Fact = (&'static str, String);

/// What a job did. Its fields are for programs, and its facts for people.
pub trait Report: serde::Serialize {
    /// In the order to show them, ending with what to open next.
    fn facts(&self) -> Vec<Fact>;
}

fn listed(files: &[PathBuf]) -> String {
    files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn briefly(files: &[PathBuf]) -> String {
    match files {
        [first, .., last] if files.len() > 8 => {
            format!("{} files, {} to {}", files.len(), first.display(), last.display())
        }
        few => listed(few),
    }
}

/// What became of the files.
pub(crate) fn of_files(written: &Written) -> Vec<Fact> {
    let Written { files, kept, removed, copies } = written;
    // Engines rewrite their import settings, which is nothing that the user did.
    let edited: Vec<PathBuf> =
        kept.iter().filter(|file| !["import", "meta"].contains(&&*emberkit_files::extension(file))).cloned().collect();
    let facts = [
        (!edited.is_empty())
            .then(|| ("Kept", format!("your edits to {}; delete a file to get it afresh", listed(&edited)))),
        (!removed.is_empty()).then(|| ("Removed", briefly(removed))),
        copies.as_ref().map(|copies| ("Copied", format!("what was replaced to {}", copies.display()))),
        (!files.is_empty()).then(|| ("Wrote", briefly(files))),
    ];
    facts.into_iter().flatten().collect()
}

/// Names the `pictures` that were shipped from outside the input's folder, every one of them.
pub(crate) fn of_outside(pictures: &[PathBuf]) -> Option<Fact> {
    (!pictures.is_empty()).then(|| ("Included", format!("from outside the input's folder: {}", listed(pictures))))
}

pub(crate) fn pictures(count: usize) -> String {
    if count == 1 { "one picture".into() } else { format!("{count} frames") }
}

/// An amount of GPU memory, in the decimal units of a budget.
pub fn memory(bytes: usize) -> String {
    let megabytes = bytes as f64 / 1e6;
    if megabytes < 1.0 { format!("{:.1} KB", 1000.0 * megabytes) } else { format!("{megabytes:.2} MB") }
}
