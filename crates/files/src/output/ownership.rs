//! Whose file is it? Decides what becomes of each file that an asset brings to a folder, before any is touched.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::record::{Entry, Record, digest, is_inside, spelled};
use crate::error::{FileError, Problem, about};
use crate::paths::seen_from;

/// What a folder's files are written for.
#[derive(Clone, Debug, Default)]
pub struct Asset {
    /// What writes it, such as `bake` or `godot`. The assets of one job may share files.
    pub job: &'static str,
    /// What it is, such as `flipbook` or `model`.
    pub kind: &'static str,
    /// What it is called.
    pub name: String,
    /// The folder that it came from. With none, any asset of this name is the same one.
    pub origin: Option<PathBuf>,
    /// Whether to replace files that are someone else's, or were edited. A copy of each is kept.
    pub force: bool,
    /// Whether none of its files is named after it, so that another name makes no room.
    pub fills_folder: bool,
    /// The files in the folder that this job wrote before emberkit kept a record.
    pub unrecorded: Unrecorded,
}

/// Files from before the record, relative to their folder. Whether they were edited is unknown, so a copy is kept of any that goes.
#[derive(Clone, Debug, Default)]
pub enum Unrecorded {
    /// There are none.
    #[default]
    Nothing,
    /// They are an earlier version of this asset.
    Own(Vec<PathBuf>),
    /// They belong to any number of assets, and each is taken over when it is written again.
    Mixed(Vec<PathBuf>),
}

/// From the text of an artist's file to what it must say for the new version of its asset, with their edits kept.
pub type Renew = Arc<dyn Fn(&str) -> String + Send + Sync>;

/// Who has a say in a file.
#[derive(Clone, Default)]
pub struct Terms {
    /// Whether all the job's assets in the folder use it.
    pub is_shared: bool,
    /// For a file that is the artist's to edit. Any other is generated, and an edit to it is a refusal.
    pub renew: Option<Renew>,
}

impl Terms {
    /// For a file that is written once, and then kept if it was edited.
    pub fn artists() -> Self {
        Self::renewed(str::to_owned)
    }

    /// The same, for one in which a few things must follow the asset all the same.
    pub fn renewed(renew: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        Self { is_shared: false, renew: Some(Arc::new(renew)) }
    }

    /// These terms, for a file that all assets use.
    pub fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }
}

/// What is to become of one file.
#[derive(Debug, PartialEq)]
pub enum Fate {
    /// The new file takes its place.
    Write,
    /// It is as it should be already, so the engine has nothing to import.
    Leave,
    /// It is the artist's, and stays.
    Keep,
    /// It is the artist's, and gets this text.
    Renew(String),
    Remove,
}

#[derive(Debug)]
pub struct Step {
    pub name: PathBuf,
    pub fate: Fate,
    /// Whether what is there now may hold someone's work.
    pub needs_copy: bool,
}

/// A file that is waiting.
pub struct Staged {
    pub name: PathBuf,
    pub terms: Terms,
    pub digest: String,
}

/// A folder's record, as one asset sees it.
pub struct Claim<'a> {
    asset: &'a Asset,
    folder: &'a Path,
    record: Record,
    /// The places in the record of the asset, and of what its job shares.
    own: usize,
    shared: usize,
}

impl<'a> Claim<'a> {
    /// Fails if another asset has the name.
    pub fn new(asset: &'a Asset, folder: &'a Path, mut record: Record) -> Result<Self, FileError> {
        let is_new = record.assets.iter().all(|entry| entry.job != asset.job);
        let origin = asset.origin.as_deref().map(|origin| seen_from(folder, origin));
        let is_namesake = |entry: &&Entry| {
            (entry.job.as_str(), entry.kind.as_str()) == (asset.job, asset.kind)
                // Windows and macOS would give both the same files.
                && entry.name.to_lowercase() == asset.name.to_lowercase()
                && (entry.name != asset.name || entry.origin != origin)
                && entry.files.keys().any(|name| folder.join(name).exists())
        };
        if let Some(other) = record.assets.iter().find(is_namesake).filter(|_| !asset.force) {
            let file = other.files.keys().map(|name| folder.join(name)).find(|path| path.exists());
            return Err(asset.refusal(Some(other)).at(&file.unwrap_or_default()));
        }
        let shared = Entry { job: asset.job.into(), ..Entry::default() };
        let own = record.place_of(&Entry { kind: asset.kind.into(), name: asset.name.clone(), ..shared.clone() });
        let shared = record.place_of(&shared);
        record.assets[own].origin = origin;
        let (owner, names) = match &asset.unrecorded {
            Unrecorded::Own(names) if is_new => (own, names.as_slice()),
            Unrecorded::Mixed(names) if is_new => (shared, names.as_slice()),
            _ => (own, [].as_slice()),
        };
        for name in names.iter().filter(|name| is_inside(name)).map(|name| spelled(name)) {
            if record.assets.iter().all(|entry| !entry.files.contains_key(&name)) {
                record.assets[owner].files.insert(name, None);
            }
        }
        Ok(Self { asset, folder, record, own, shared })
    }

    pub fn step(&self, file: &Staged) -> Result<Step, FileError> {
        let (path, key) = (self.folder.join(&file.name), spelled(&file.name));
        let step = |fate, needs_copy| Ok(Step { name: file.name.clone(), fate, needs_copy });
        if path.symlink_metadata().is_err() {
            return step(Fate::Write, false);
        }
        // A link that leads nowhere is someone's file too.
        let bytes = about(&path, || Ok(if path.exists() { fs::read(&path)? } else { Vec::new() }))?;
        let present = digest(&bytes);
        let written = [self.own, self.shared].into_iter().find_map(|at| self.record.assets[at].files.get(&key));
        let other = self.record.assets.iter().find(|entry| entry.files.contains_key(&key));
        match (written, &file.terms.renew, std::str::from_utf8(&bytes)) {
            _ if present == file.digest => step(Fate::Leave, false),
            (Some(Some(written)), ..) if *written == present => step(Fate::Write, false),
            (Some(_), Some(renew), Ok(text)) => match renew(text) {
                renewed if renewed == text => step(Fate::Keep, false),
                renewed if digest(renewed.as_bytes()) == file.digest => step(Fate::Write, true),
                renewed => step(Fate::Renew(renewed), true),
            },
            (Some(_), Some(_), Err(_)) => step(Fate::Keep, false),
            (Some(None), ..) => step(Fate::Write, true),
            _ if self.asset.force => step(Fate::Write, true),
            (Some(_), ..) => Err(Problem::Edited.at(&path)),
            (None, ..) => Err(self.asset.refusal(other).at(&path)),
        }
    }

    /// The steps for `files` and for those that the asset no longer needs, and the record after them. What `is_input` stays.
    pub fn settle(
        mut self,
        files: &[Staged],
        is_input: impl Fn(&Path) -> bool,
    ) -> Result<(Vec<Step>, Record), FileError> {
        let steps: Vec<Result<Step, FileError>> = files.par_iter().map(|file| self.step(file)).collect();
        let mut steps = steps.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut outdated = if self.own == self.shared {
            Default::default()
        } else {
            std::mem::take(&mut self.record.assets[self.own].files)
        };
        for (file, step) in files.iter().zip(&steps) {
            let key = spelled(&file.name);
            outdated.remove(&key);
            if step.fate != Fate::Leave {
                self.record.assets.iter_mut().for_each(|entry| _ = entry.files.remove(&key));
            }
            self.record.assets[self.shared].files.remove(&key);
            let owner = if file.terms.is_shared { self.shared } else { self.own };
            self.record.assets[owner].files.insert(key, Some(file.digest.clone()));
        }
        for (name, written) in outdated {
            let is_wanted =
                is_input(name.as_ref()) || self.record.assets.iter().any(|entry| entry.files.contains_key(&name));
            let present = fs::read(self.folder.join(&name)).ok().map(|bytes| digest(&bytes));
            // One that was edited is left to its editor.
            if !is_wanted && present.is_some() && (written.is_none() || written == present) {
                steps.push(Step { name: name.into(), fate: Fate::Remove, needs_copy: written.is_none() });
            }
        }
        self.record.assets.retain(|entry| !entry.files.is_empty());
        Ok((steps, self.record))
    }
}

impl Asset {
    /// Why it cannot have a file that belongs to `owner`, or else to the user.
    fn refusal(&self, owner: Option<&Entry>) -> Problem {
        let elsewhere = if self.fills_folder { "folder" } else { "folder or `.name`" };
        let Some(Entry { job, kind, name, origin, .. }) = owner else { return Problem::NotOurs(elsewhere) };
        let what = if name.is_empty() { format!("the {job} export") } else { format!("the {kind} `{name}`") };
        Problem::OtherAsset(origin.as_ref().map_or(what.clone(), |origin| format!("{what} from {origin}")), elsewhere)
    }
}
