//! The bake that the workbench shows: first a sketch, and then the real thing.

use std::sync::Arc;

use anyhow::Result;
use eframe::egui;
use emberkit::{Bake, BakeReport, FrameCache};
use emberkit_core::Progress;

use crate::view::flipbook::Origin;
use crate::view::task::Task;

/// A flipbook, and its report unless it is a sketch.
pub type Outcome = (Origin, Option<BakeReport>);

pub fn start(job: Bake, cache: Arc<FrameCache>, context: &egui::Context) -> Task<Outcome> {
    Task::start(context, move |progress: &dyn Progress, early: &dyn Fn(Outcome)| -> Result<Outcome> {
        let inputs = job.open_in(&cache, progress)?;
        let (rough, small) = job.sketch(&inputs)?;
        // Whatever stops a sketch is for the real bake to explain.
        if let Ok(mut sketch) = rough.bake(&small, progress) {
            // They say nothing of the real bake's.
            sketch.errors.clear();
            early((Origin::Bake(sketch.into(), small.into()), None));
        }
        progress.advance(0, 1);
        let baked = job.bake(&inputs, progress)?;
        let report = job.describe(&inputs, &baked);
        Ok((Origin::Bake(baked.into(), inputs.into()), Some(report)))
    })
}
