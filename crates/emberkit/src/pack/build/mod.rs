//! Bakes and exports whatever in a pack has changed.

mod effect;
mod report;
mod state;
mod turns;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use emberkit_core::Progress;
use emberkit_files::Room;
use emberkit_files::settings::unknown;

use self::effect::Workshop;
pub use self::report::{BuildReport, Built};
use self::state::State;
use self::turns::Allowance;
use super::{Effect, Pack};
use crate::Error;

/// What bakes may take together for each core, but no less than for four, and what is kept of decoded frames.
const BYTES_PER_CORE: usize = 400_000_000;
const BYTES_OF_FRAMES: usize = 500_000_000;

/// Brings a pack up to date: bakes each effect for each platform, and exports it.
#[derive(Clone, Debug, Default)]
pub struct Build {
    /// The pack's file.
    pub pack: PathBuf,
    /// The effects to build. With none, all are.
    pub names: Vec<String>,
    /// Whether to write a report for each bake, and one for the pack.
    pub report: bool,
    /// See [`Ownership::force`](crate::Ownership::force).
    pub force: bool,
}

impl Build {
    /// For all that is in `pack`.
    pub fn new(pack: impl Into<PathBuf>) -> Self {
        Self { pack: pack.into(), ..Self::default() }
    }

    /// Does the job. An effect that fails is in the report, and does not stop the others. Those that are done stay so if
    /// it is cancelled.
    pub fn run(&self, progress: &dyn Progress) -> Result<BuildReport, Error> {
        let pack = self.open()?;
        self.build(&pack, &self.picked(&pack)?, progress)
    }

    fn open(&self) -> Result<Pack, Error> {
        if !self.pack.exists() {
            return Err(Error::unusable(
                &self.pack,
                "is not there; `emberkit init FOLDER` starts a pack from a folder of renders",
            ));
        }
        let mut pack = Pack::read(&self.pack)?;
        if pack.effects.is_empty() {
            return Err(Error::unusable(
                &self.pack,
                "has no effects; `emberkit init FOLDER` adds those in a folder of renders",
            ));
        }
        for bake in pack.effects.iter_mut().flat_map(|effect| &mut effect.recipes).map(|recipe| &mut recipe.bake) {
            bake.report |= self.report;
            bake.ownership.force |= self.force;
        }
        Ok(pack)
    }

    fn picked<'a>(&self, pack: &'a Pack) -> Result<Vec<&'a Effect>, Error> {
        let known = Vec::from_iter(pack.effects.iter().map(|effect| effect.name.clone()));
        if let Some(name) = self.names.iter().find(|name| !known.contains(name)) {
            return Err(Error::usage(format!("{}: {}", self.pack.display(), unknown("effect", name, 0..0, known).1)));
        }
        Ok(pack.effects.iter().filter(|effect| self.names.is_empty() || self.names.contains(&effect.name)).collect())
    }

    /// A bake leaves cores idle between its stages, so several effects are worked on at once.
    fn build(&self, pack: &Pack, effects: &[&Effect], progress: &dyn Progress) -> Result<BuildReport, Error> {
        progress.begin("Building");
        let (cores, next) = (rayon::current_num_threads(), AtomicUsize::new(0));
        let workshop = Workshop {
            pack,
            memory: Allowance::new(BYTES_PER_CORE * cores.max(4)),
            frames: Room::new(BYTES_OF_FRAMES),
            progress,
            done: AtomicUsize::new(0),
            recipes: effects.len() * pack.platforms.len(),
        };
        let work = || {
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&at| at < effects.len() && !progress.cancelled());
            Vec::from_iter(places.map(|at| (at, workshop.build(effects[at]))))
        };
        let mut built: Vec<_> = std::thread::scope(|scope| {
            let workers = Vec::from_iter((0..effects.len().min(cores + 1)).map(|_| scope.spawn(work)));
            workers
                .into_iter()
                .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        built.sort_by_key(|effect| effect.0);
        Ok(BuildReport {
            effects: built.into_iter().flat_map(|effect| effect.1).collect(),
            is_whole: effects.len() == pack.effects.len(),
            start: report::write_page(pack, self.force)?,
        })
    }
}

impl Pack {
    /// The file of the pack that made the bake in `folder`, if one did and is still there.
    pub fn behind(folder: &Path) -> Option<PathBuf> {
        Some(emberkit_files::paths::resolved(&folder.join(State::read(folder).pack))).filter(|path| path.is_file())
    }
}
