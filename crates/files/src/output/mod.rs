//! Files that appear together or not at all, and never in place of someone else's.

mod ownership;
mod record;
mod staging;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

pub use self::ownership::{Asset, Renew, Terms, Unrecorded};
use self::ownership::{Claim, Fate, Staged, Step};
use self::record::{RECORD, Record, digest};
use self::staging::Staging;
use crate::error::{FileError, Problem, about};
use crate::paths::or_here;

/// Where copies of replaced files go. Engines do not look into a folder whose name starts with a dot.
const COPIES: &str = ".emberkit-replaced";

/// A folder that is being written to. Files wait in a hidden folder inside it until [`Output::commit`]; dropping
/// this instead leaves everything as it was.
pub struct Output {
    folder: PathBuf,
    asset: Option<Asset>,
    /// Made with the first file, so that a process that is killed before then leaves nothing behind.
    staging: OnceLock<Staging>,
    staged: Mutex<Vec<(PathBuf, Terms)>>,
    inputs: HashSet<PathBuf>,
    // After `staging`, so that these are empty again by the time they are dropped.
    _created: CreatedFolders,
}

/// What a commit did.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Written {
    /// The files that are now as the job made them.
    pub files: Vec<PathBuf>,
    /// The artist's files that had been edited, and kept those edits.
    pub kept: Vec<PathBuf>,
    /// The files that the asset no longer needs, and that are gone.
    pub removed: Vec<PathBuf>,
    /// The folder with a copy of each replaced file that may have held someone's work.
    pub copies: Option<PathBuf>,
}

/// Deepest first. Only an empty folder can be removed, so one that received files stays.
struct CreatedFolders(Vec<PathBuf>);

impl Drop for CreatedFolders {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

impl Output {
    /// Starts writing files that the user has named one by one to `folder`, which need not exist. Each replaces any file of
    /// its name, unless that is one of `inputs`.
    pub fn new<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self, FileError> {
        let folder = or_here(folder);
        let missing = folder.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists());
        let missing: Vec<PathBuf> = missing.map(Path::to_path_buf).collect();
        // Finds out now, and not after a long job, whether the folder can be written to. It makes none of the missing
        // folders, since removing them again could trip a bake that is starting beside this one.
        let existing = or_here(missing.last().map_or(Some(folder), |topmost| topmost.parent()).unwrap_or(folder));
        about(folder, || tempfile::tempfile_in(existing).map_err(Problem::write))?;
        staging::clear_abandoned(folder);
        Ok(Self {
            folder: folder.into(),
            asset: None,
            staging: OnceLock::new(),
            staged: Mutex::default(),
            inputs: inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect(),
            _created: CreatedFolders(missing),
        })
    }

    /// Starts writing the one file at `path`, and returns its name within the output.
    pub fn for_file<'p, 'a>(
        path: &'p Path,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<(Self, &'p Path), FileError> {
        let name = Path::new(path.file_name().ok_or_else(|| Problem::write("it is not a file's name").at(path))?);
        let output = Self::new(path.parent().unwrap_or(Path::new("")), inputs)?;
        output.check_free(name).map(|()| (output, name))
    }

    /// Starts writing `asset` to `folder`. It replaces only what was written for the same asset and has not been edited, and
    /// removes what the asset no longer needs.
    pub fn for_asset<'a>(
        folder: &Path,
        asset: Asset,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self, FileError> {
        let output = Self { asset: Some(asset), ..Self::new(folder, inputs)? };
        output.claim()?;
        Ok(output)
    }

    /// Where the file called `name` ends up.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        // By components, so that on Windows all its separators are alike.
        self.folder.join(name.as_ref().components().collect::<PathBuf>())
    }

    /// Whether the file called `name` is one of the inputs.
    pub fn is_input(&self, name: impl AsRef<Path>) -> bool {
        self.path(name).canonicalize().is_ok_and(|path| self.inputs.contains(&path))
    }

    /// Fails now, and not after a long job, if a generated file could not be called `name`.
    pub fn check_free(&self, name: impl AsRef<Path>) -> Result<(), FileError> {
        let file = Staged { name: name.as_ref().into(), terms: Terms::default(), digest: String::new() };
        about(&self.path(&name), || self.check_name(name.as_ref()))?;
        self.claim()?.map_or(Ok(()), |claim| claim.step(&file).map(drop))
    }

    fn check_name(&self, name: &Path) -> Result<(), Problem> {
        match () {
            () if self.is_input(name) => Err(Problem::IsInput),
            () if self.path(name).is_dir() => Err(Problem::write("a folder has that name")),
            () if self.path(name).ancestors().skip(1).any(Path::is_file) => {
                Err(Problem::write("a file has the name of its folder"))
            }
            () => Ok(()),
        }
    }

    /// Adds a generated file with these `bytes`.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
        self.write_on(Terms::default(), name, bytes)
    }

    /// Adds a file that may be shared, or the artist's.
    pub fn write_on(&self, terms: Terms, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
        self.stage(name.as_ref(), terms, |file| file.write_all(bytes).map_err(Problem::write))
    }

    pub(crate) fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<(), Problem>,
    ) -> Result<(), FileError> {
        self.stage(name.as_ref(), Terms::default(), fill)
    }

    fn stage(
        &self,
        name: &Path,
        terms: Terms,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<(), Problem>,
    ) -> Result<(), FileError> {
        about(&self.path(name), || {
            self.check_name(name)?;
            let mut file = BufWriter::new(with_parent(&self.staging_path(name)?, |path| File::create(path))?);
            fill(&mut file)?;
            // A network share may only report a full disk once it has to store the data.
            file.flush().and_then(|()| file.get_ref().sync_data()).map_err(Problem::write)
        })?;
        self.staged.lock().expect("no panic while the list is held").push((name.into(), terms));
        Ok(())
    }

    fn staging_path(&self, name: &Path) -> Result<PathBuf, Problem> {
        let staging = match self.staging.get() {
            Some(staging) => staging,
            None => {
                Staging::inside(&self.folder).map(|made| self.staging.get_or_init(|| made)).map_err(Problem::write)?
            }
        };
        Ok(staging.path().join(name))
    }

    fn claim(&self) -> Result<Option<Claim<'_>>, FileError> {
        let (Some(asset), path) = (&self.asset, self.path(RECORD)) else { return Ok(None) };
        let record = about(&path, || match path.exists() {
            true => read_record(&mut File::open(&path)?, File::lock_shared),
            false => Record::parse(""),
        })?;
        Claim::new(asset, &self.folder, record).map(Some)
    }

    /// Moves the files into place in the order that they were finished. If any is refused, none is.
    pub fn commit(self) -> Result<Written, FileError> {
        let staged = std::mem::take(&mut *self.staged.lock().expect("no panic while the list is held"));
        let Some(asset) = &self.asset else {
            return self.take(staged.into_iter().map(|(name, _)| Step { name, fate: Fate::Write, needs_copy: false }));
        };
        let with_digest = |(name, terms): (PathBuf, Terms)| {
            let bytes = about(&self.path(&name), || Ok(fs::read(self.staging_path(&name)?)?))?;
            Ok(Staged { name, terms, digest: digest(&bytes) })
        };
        let files: Vec<Staged> = staged.into_par_iter().map(with_digest).collect::<Result<_, FileError>>()?;
        let path = self.path(RECORD);
        let open = |path: &Path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = about(&path, || with_parent(&path, open))?;
        // The lock is held to the end, so that two jobs in one folder take turns.
        let before = about(&path, || read_record(&mut file, File::lock))?;
        let settled = Claim::new(asset, &self.folder, before.clone())
            .and_then(|claim| claim.settle(&files, |name| self.is_input(name)));
        let (steps, after) = settled.inspect_err(|_| _ = before.assets.is_empty().then(|| fs::remove_file(&path)))?;
        let written = self.take(steps)?;
        if after != before {
            let text = after.text();
            let stored = file
                .rewind()
                .and_then(|()| file.write_all(text.as_bytes()))
                .and_then(|()| file.set_len(text.len() as u64));
            about(&path, || stored.map_err(Problem::write))?;
        }
        Ok(written)
    }

    fn take(&self, steps: impl IntoIterator<Item = Step>) -> Result<Written, FileError> {
        let mut written = Written::default();
        for Step { name, fate, needs_copy } in steps {
            let path = self.path(&name);
            about(&path, || {
                if let Fate::Renew(text) = &fate {
                    fs::write(self.staging_path(&name)?, text).map_err(Problem::write)?;
                }
                if needs_copy {
                    let numbered = (1..).map(|number| self.path(COPIES).join(number.to_string()));
                    let copies = written.copies.get_or_insert_with(|| {
                        numbered.into_iter().find(|folder| !folder.exists()).unwrap_or_default()
                    });
                    with_parent(&copies.join(&name), |copy| fs::rename(&path, copy))?;
                }
                match fate {
                    Fate::Write | Fate::Renew(_) => {
                        self.staging_path(&name).and_then(|from| with_parent(&path, |to| fs::rename(from, to)))
                    }
                    Fate::Remove if !needs_copy => fs::remove_file(&path).map_err(Problem::write),
                    _ => Ok(()),
                }
            })?;
            match fate {
                Fate::Write | Fate::Leave => written.files.push(path),
                Fate::Keep | Fate::Renew(_) => written.kept.push(path),
                Fate::Remove => written.removed.push(path),
            }
        }
        [&mut written.files, &mut written.kept, &mut written.removed].into_iter().for_each(|paths| paths.sort());
        Ok(written)
    }
}

fn read_record(file: &mut File, lock: fn(&File) -> std::io::Result<()>) -> Result<Record, Problem> {
    // Some network shares have no locks, which only matters to two jobs at once.
    let (_, mut text) = (lock(file), String::new());
    file.read_to_string(&mut text)?;
    Record::parse(&text)
}

/// Runs `create` once the folder that `path` lies in exists.
fn with_parent<T>(path: &Path, create: impl FnOnce(&Path) -> std::io::Result<T>) -> Result<T, Problem> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| create(path)).map_err(Problem::write)
}
