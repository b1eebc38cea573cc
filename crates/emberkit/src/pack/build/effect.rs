//! Brings one effect up to date on every platform.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use emberkit_bake::flipbook::Baked;
use emberkit_core::Progress;
use emberkit_files::Room;
use emberkit_files::flipbook::Opened;
use emberkit_files::paths::{resolved, seen_from};

use super::Built;
use super::state::{State, Step};
use super::turns::{Allowance, take_turn};
use crate::flipbook::PAGE;
use crate::pack::{Effect, Kind, Pack, Recipe};
use crate::{BakeInputs, Error, Export, FrameCache, Report, as_keys};

/// About what a bake holds for each pixel of a frame, and the least and the most in all.
const BYTES_PER_PIXEL: usize = 1800;
const BYTES_IN_BAKE: [usize; 2] = [60_000_000, 1_700_000_000];

/// What all the effects of a build share.
pub struct Workshop<'a> {
    pub pack: &'a Pack,
    pub memory: Allowance,
    pub frames: Room,
    pub progress: &'a dyn Progress,
    /// The thousandths that are done of each recipe, and how many recipes there are.
    pub done: AtomicUsize,
    pub recipes: usize,
}

/// One recipe's share of the progress, which is complete when it is dropped.
struct Share<'a>(&'a Workshop<'a>, AtomicUsize);

impl Progress for Share<'_> {
    fn advance(&self, done: usize, total: usize) {
        let now = 1000 * done / total.max(1);
        let gained = now.saturating_sub(self.1.fetch_max(now, Relaxed));
        self.0.progress.advance(self.0.done.fetch_add(gained, Relaxed) + gained, 1000 * self.0.recipes);
    }

    fn cancelled(&self) -> bool {
        self.0.progress.cancelled()
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.advance(1, 1);
    }
}

/// A bake in memory, and the step that it finishes.
type Fresh = (Step, BakeInputs, Baked);

impl Workshop<'_> {
    /// Platforms are baked side by side from the same decoded frames, and those with the same settings only once.
    pub fn build(&self, effect: &Effect) -> Vec<Built> {
        let (turn, cache) =
            (take_turn(&self.pack.output, &effect.name, self.progress), &FrameCache::new(self.frames.clone()));
        let mut built =
            Vec::from_iter(self.pack.platforms.iter().map(|platform| Built::new(&effect.name, &platform.name)));
        let mut alike: BTreeMap<String, Vec<(&Recipe, &mut Built)>> = BTreeMap::new();
        for (recipe, built) in effect.recipes.iter().zip(&mut built) {
            match &turn {
                Ok(_) => alike.entry(recipe.bake_settings(self.pack.folder())).or_default().push((recipe, built)),
                Err(error) => built.error = Some(error.to_string()),
            }
        }
        std::thread::scope(|scope| {
            for recipes in alike.into_values() {
                scope.spawn(move || {
                    let mut fresh = None;
                    for (recipe, built) in recipes {
                        built.error =
                            self.make(recipe, cache, &mut fresh, built).err().map(|error| as_keys(&error.to_string()));
                    }
                });
            }
        });
        let is_idle = |recipe: &Recipe| recipe.kind != Kind::Flipbook && recipe.export_jobs().next().is_none();
        if effect.recipes.iter().all(is_idle) {
            built[0].notes.push("nothing is made of it, since it has no `export` that can take it".into());
        }
        built
    }

    fn make(
        &self,
        recipe: &Recipe,
        cache: &FrameCache,
        fresh: &mut Option<Fresh>,
        built: &mut Built,
    ) -> Result<(), Error> {
        let (place, share) = (&recipe.bake.output, Share(self, AtomicUsize::new(0)));
        let before = State::read(place);
        let mut state = before.clone();
        state.pack = seen_from(place, &self.pack.path);
        let mut attempt = |state: &mut State| {
            if recipe.kind == Kind::Flipbook {
                self.bake(recipe, cache, fresh, state, built, &share)?;
            }
            // One game's refusal does not hold the others up.
            let outcomes =
                Vec::from_iter(recipe.export_jobs().map(|export| self.export(recipe, export, state, built, &share)));
            outcomes.into_iter().collect::<Result<(), Error>>()
        };
        let mut outcome = attempt(&mut state);
        // A bake that has been damaged since is no longer done.
        if outcome.is_err() && state.bake.take_if(|_| Opened::open(place).is_err()).is_some() {
            outcome = attempt(&mut state);
        }
        (built.texture_bytes, built.motion_db) = (state.texture_bytes, state.motion_db);
        if state != before && (state.bake.is_some() || !state.exports.is_empty()) {
            state.write(place)?;
        }
        outcome
    }

    fn bake(
        &self,
        recipe: &Recipe,
        cache: &FrameCache,
        fresh: &mut Option<Fresh>,
        state: &mut State,
        built: &mut Built,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let (job, folder) = (&recipe.bake, self.pack.folder());
        let (settings, files) = (recipe.bake_settings(folder), recipe.files());
        if (state.has_report || !job.report)
            && state.bake.as_mut().is_some_and(|step| step.holds(&settings, &files, folder))
        {
            return Ok(());
        }
        let (step, inputs, baked) = match fresh {
            Some(fresh) => fresh,
            None => {
                let (step, inputs) = (Step::begin(&settings, &files), job.open_in(cache, progress)?);
                job.output(&inputs)?;
                let _portion = self.memory.take(
                    (BYTES_PER_PIXEL * inputs.sources().color.size().area()).clamp(BYTES_IN_BAKE[0], BYTES_IN_BAKE[1]),
                );
                let baked = job.bake(&inputs, progress)?;
                fresh.insert((step, inputs, baked))
            }
        };
        // Were the build to die between the sheets and their record, the old record would vouch for the new sheets.
        if state.bake.take().is_some() {
            state.write(&job.output)?;
        }
        let report = job.save(inputs, baked, progress)?;
        state.bake = Some(step.clone().with_outputs(&report.written.files, folder));
        (state.texture_bytes, state.has_report) = (Some(report.texture_bytes), job.report);
        state.files = files.len();
        state.motion_db = report.accuracy.map(|accuracy| accuracy.motion_db);
        built.baked = true;
        built.take_notes(report.facts());
        Ok(())
    }

    fn export(
        &self,
        recipe: &Recipe,
        export: Export,
        state: &mut State,
        built: &mut Built,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let (target, folder) = (export.target.layout().name, self.pack.folder());
        let settings = recipe.export_settings(&export, folder);
        let named = match &state.bake {
            Some(bake) => bake.outputs(folder).filter(|path| !path.ends_with(PAGE)).collect(),
            None => recipe.files(),
        };
        let with = |linked: &[PathBuf]| [&named, linked].concat();
        let linked = Vec::from_iter(state.exports.get(target).into_iter().flat_map(|step| step.linked(folder)));
        if state.exports.get_mut(target).is_some_and(|step| step.holds(&settings, &with(&linked), folder)) {
            return Ok(());
        }
        // An export reads what earlier ones left, such as Bevy's list of effects.
        let _turn =
            take_turn(&self.pack.output, &format!("{target} {}", resolved(&export.output).display()), progress)?;
        let (mut step, report) = (Step::begin(&settings, &with(&linked)), recipe.with_haze(export)?.run(progress)?);
        let found = Vec::from_iter(report.inputs.iter().filter(|input| !named.contains(input)).cloned());
        if found != linked {
            step = Step::begin(&settings, &with(&found));
        }
        let outputs = report.written.files.iter().chain(&report.written.kept);
        state.exports.insert(target.into(), step.with_linked(&found, folder).with_outputs(outputs, folder));
        built
            .exported
            .push(report.flipbook.as_ref().map_or(report.start.clone(), |delivery| delivery.file.clone().into()));
        built.take_notes(report.facts());
        Ok(())
    }
}
