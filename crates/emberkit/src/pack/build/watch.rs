//! Builds again whenever a pack or its inputs change.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use emberkit_core::Progress;
use emberkit_files::stamps::stamp_of;

use super::state::State;
use super::{Build, BuildReport};
use crate::Error;
use crate::pack::{Effect, Pack};

/// Network shares send no word of changes, so files are looked at this often.
const EVERY: Duration = Duration::from_millis(250);
/// An effect is built once its files have held still for this long.
const SETTLED: Duration = Duration::from_millis(1000);

/// One with fewer files than its last bake had is probably being rendered again. It waits this long, and for as long as so
/// many frames have lately taken.
const SETTLED_WHEN_SHORT: Duration = Duration::from_secs(10);
const FRAMES_OF_PATIENCE: u32 = 3;

/// How an effect was last seen.
struct Sighting {
    looks: String,
    since: Instant,
    is_tried: bool,
    files: usize,
    /// When a file was last added or taken away, and how long it took to add the last.
    counted: Instant,
    pace: Duration,
}

impl Build {
    /// Builds each effect as it settles after a change, and hands each outcome to `tell`, until `progress` is cancelled. An
    /// effect with a half-written frame fails, leaves its game as it was, and is tried again when that frame changes.
    pub fn watch(&self, progress: &dyn Progress, mut tell: impl FnMut(Result<BuildReport, Error>)) {
        let (mut seen, mut complaint) = (HashMap::new(), None);
        while !progress.cancelled() {
            let outcome = self.open().and_then(|pack| {
                let settled = Vec::from_iter(
                    self.picked(&pack)?.into_iter().filter(|effect| has_settled(effect, &pack, &mut seen)),
                );
                (!settled.is_empty()).then(|| self.build(&pack, &settled, progress)).transpose()
            });
            let before = std::mem::replace(&mut complaint, outcome.as_ref().err().map(ToString::to_string));
            match outcome.transpose() {
                Some(Err(Error::Cancelled)) => {}
                Some(outcome) if complaint.is_none() || complaint != before => tell(outcome),
                _ => std::thread::sleep(EVERY),
            }
        }
    }
}

/// True once for each state of `effect` that lasts.
fn has_settled(effect: &Effect, pack: &Pack, seen: &mut HashMap<String, Sighting>) -> bool {
    let (mut all, mut is_short, now) = (Vec::new(), false, Instant::now());
    for recipe in &effect.recipes {
        let (state, files) = (State::read(&recipe.bake.output), recipe.files());
        is_short |= files.len() < state.files;
        all.extend(files.into_iter().chain(state.exports.values().flat_map(|step| step.linked(pack.folder()))));
    }
    let (looks, files) = (format!("{effect:?} {}", stamp_of(&all)), all.len());
    let first =
        || Sighting { looks: String::new(), since: now, is_tried: false, files, counted: now, pace: Duration::ZERO };
    let last = seen.entry(effect.name.clone()).or_insert_with(first);
    if files != last.files {
        last.pace = if files > last.files { now - last.counted } else { Duration::ZERO };
        (last.files, last.counted) = (files, now);
    }
    if looks != last.looks {
        (last.looks, last.since, last.is_tried) = (looks, now, false);
    }
    let wait = if is_short { SETTLED_WHEN_SHORT.max(FRAMES_OF_PATIENCE * last.pace) } else { SETTLED };
    now - last.since >= wait && !std::mem::replace(&mut last.is_tried, true)
}
