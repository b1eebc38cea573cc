//! Files that appear together or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use tempfile::TempDir;

use crate::error::{FileError, Problem, about};

/// A folder that is being written to. Files wait in a hidden folder inside it until [`Output::commit`]; dropping
/// this instead leaves everything as it was.
#[derive(Debug)]
pub struct Output {
    folder: PathBuf,
    /// Made with the first file, so that a process that is killed before then leaves nothing behind.
    staging: OnceLock<TempDir>,
    staged: Mutex<Vec<PathBuf>>,
    outdated: Mutex<Vec<PathBuf>>,
    inputs: HashSet<PathBuf>,
    // After `staging`, so that these are empty again by the time they are dropped.
    _created: CreatedFolders,
}

/// Deepest first. Only an empty folder can be removed, so one that received files stays.
#[derive(Debug)]
struct CreatedFolders(Vec<PathBuf>);

impl Drop for CreatedFolders {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

impl Output {
    /// Starts writing to `folder`, which need not exist. None of `inputs` can be overwritten.
    pub fn new<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self, FileError> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let missing = folder.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists());
        let missing: Vec<PathBuf> = missing.map(Path::to_path_buf).collect();
        // Finds out now, and not after a long job, whether the folder can be written to. It makes none of the missing
        // folders, since removing them again could trip a bake that is starting beside this one.
        let existing = missing.last().map_or(Some(folder), |topmost| topmost.parent());
        let existing = existing.filter(|path| !path.as_os_str().is_empty()).unwrap_or(Path::new("."));
        about(folder, || staging_in(existing).map(drop))?;
        Ok(Self {
            folder: folder.into(),
            staging: OnceLock::new(),
            staged: Mutex::default(),
            outdated: Mutex::default(),
            inputs: inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect(),
            _created: CreatedFolders(missing),
        })
    }

    /// Starts writing the one file at `path`, and returns its name within the output.
    pub fn for_file<'p, 'a>(
        path: &'p Path,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<(Self, &'p Path), FileError> {
        let name = path.file_name().ok_or_else(|| Problem::write("it is not a file's name").at(path))?;
        Ok((Self::new(path.parent().unwrap_or(Path::new("")), inputs)?, Path::new(name)))
    }

    fn staging_path(&self, name: &Path) -> Result<PathBuf, Problem> {
        let staging = match self.staging.get() {
            Some(staging) => staging,
            None => staging_in(&self.folder).map(|made| self.staging.get_or_init(|| made))?,
        };
        Ok(staging.path().join(name))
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

    /// Adds a file with these `bytes`.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), FileError> {
        self.write_with(name, |file| file.write_all(bytes).map_err(Problem::write))
    }

    pub(crate) fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<(), Problem>,
    ) -> Result<(), FileError> {
        let name = name.as_ref();
        about(&self.path(name), || {
            if self.is_input(name) {
                return Err(Problem::IsInput);
            }
            if self.path(name).is_dir() {
                return Err(Problem::write("a folder has that name"));
            }
            let mut file = BufWriter::new(
                with_parent(&self.staging_path(name)?, |path| File::create(path)).map_err(Problem::write)?,
            );
            fill(&mut file)?;
            // A network share may only report a full disk once it has to store the data.
            file.flush().and_then(|()| file.get_ref().sync_data()).map_err(Problem::write)
        })?;
        self.staged.lock().expect("no panic while the list is held").push(name.into());
        Ok(())
    }

    /// Has the file called `name` removed along with the commit, because it belongs to what is being replaced.
    pub(crate) fn outdate(&self, name: impl AsRef<Path>) {
        if !self.is_input(&name) {
            self.outdated.lock().expect("no panic while the list is held").push(self.path(name));
        }
    }

    /// Moves the files into place in the order that they were finished, and returns their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>, FileError> {
        let staged = self.staged.lock().expect("no panic while the list is held");
        let place = |name: &PathBuf| {
            let path = self.path(name);
            let rename = |from: PathBuf| with_parent(&path, |to| fs::rename(from, to)).map_err(Problem::write);
            about(&path, || rename(self.staging_path(name)?)).map(|()| path.clone())
        };
        let mut paths = staged.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        for path in self.outdated.lock().expect("no panic while the list is held").iter() {
            about(path, || fs::remove_file(path).map_err(Problem::write))?;
        }
        paths.sort();
        Ok(paths)
    }
}

/// Runs `create` once the folder that `path` lies in exists.
fn with_parent<T>(path: &Path, create: impl FnOnce(&Path) -> std::io::Result<T>) -> std::io::Result<T> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| create(path))
}

fn staging_in(folder: &Path) -> Result<TempDir, Problem> {
    fs::create_dir_all(folder).and_then(|()| TempDir::with_prefix_in(".emberkit-", folder)).map_err(Problem::write)
}
