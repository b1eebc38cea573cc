//! Builds again whenever a pack or its inputs change.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use emberkit_core::Progress;
use emberkit_files::stamps::stamp_of;

use super::effect::watched_files;
use super::{Build, BuildReport};
use crate::Error;
use crate::pack::{Effect, Pack};

/// Network shares send no word of changes, so files are looked at this often.
const EVERY: Duration = Duration::from_millis(250);
/// An effect is built once its files have held still for this long.
const SETTLED: Duration = Duration::from_millis(1000);

/// How an effect was last seen.
struct Sighting {
    looks: String,
    since: Instant,
    is_tried: bool,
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
    let files = Vec::from_iter(effect.recipes.iter().flat_map(|recipe| watched_files(recipe, pack)));
    let looks = format!("{effect:?} {}", stamp_of(&files));
    match seen.get_mut(&effect.name).filter(|last| last.looks == looks) {
        Some(last) => last.since.elapsed() >= SETTLED && !std::mem::replace(&mut last.is_tried, true),
        None => {
            seen.insert(effect.name.clone(), Sighting { looks, since: Instant::now(), is_tried: false });
            false
        }
    }
}
