//! What a bake was meant to show.

use std::sync::Arc;

use emberkit_core::{Picture, Unwatched};

use super::base::sources::Reading;
use super::flow::overlap::Frames;
use super::plan::Plan;
use super::source::Reader;
use super::{BakeError, Sources};

/// The source as a bake saw it: in its time, with any overlap, and framed as its cells are.
#[derive(Clone)]
pub struct Reference(pub(super) Arc<Plan>);

impl Reference {
    /// How many steps from one source frame to the next the effect lasts.
    pub fn steps(&self) -> usize {
        self.0.schedule.length()
    }

    /// The position of the source frame that is nearest to `position`, and that frame as the flipbook views it. `sources` must be the bake's.
    pub fn frame_near(&self, position: f64, sources: &Sources) -> Result<(f64, Picture), BakeError> {
        let (plan, schedule) = (&*self.0, &self.0.schedule);
        let time = (schedule.timeline.age(schedule.timeline.wrap(position)) * schedule.length() as f64).round();
        let index = time as usize % schedule.frame_count();
        let reader = Reader { sources, plan, reading: Reading(&Unwatched), probes: &Default::default() };
        if plan.framing.moves() {
            // Such a flipbook is shown in the whole frame.
            return Ok((schedule.position(time), reader.reading.frame(sources.color, index)?.to_picture()));
        }
        let mut layers = if index < plan.overlap { Frames::new(reader)?.layers(index) } else { reader.layers(index) }?;
        Ok((schedule.position(time), layers.swap_remove(0)))
    }
}

impl std::fmt::Debug for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Reference").finish_non_exhaustive()
    }
}
