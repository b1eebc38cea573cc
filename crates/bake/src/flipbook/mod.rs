//! Motion-vector flipbooks: frames in, a colour sheet and a motion sheet out.
//!
//! Other tools store optical flow. [`bake`] uses flow only as a first guess, and then fits the vectors to the
//! formula that the shader plays them with. Its stages are `plan`, `source`, `flow`, `fit` and `store`, each using only
//! those before it and `base`; `stream` takes a window of keys through them. For a budget, `search` first chooses the
//! keys and the sheets. `prepare` can change the frames before all that, and `compare` judges the result.
//!
//! ```
//! use emberkit_bake::flipbook::{Sources, bake};
//! use emberkit_core::flipbook::{Blend, Params};
//! use emberkit_core::{Unwatched, samples};
//!
//! let smoke = samples::Smoke::new(64, 13);
//! let params = Params { frames: Some(4), ..Params::default() };
//! let baked = bake(&Sources::new(&smoke.color), &params, &Unwatched)?;
//!
//! let accuracy = baked.accuracy.expect("there is no overlap");
//! assert!(accuracy.motion_db > accuracy.cross_fade_db);
//! let halfway = baked.flipbook.picture(1.5, Blend::Motion);
//! assert_eq!(halfway.size().width, 64);
//! # Ok::<(), emberkit_bake::flipbook::BakeError>(())
//! ```

mod base;
mod compare;
mod error;
mod fit;
mod flow;
mod plan;
mod prepare;
mod reference;
mod search;
mod source;
mod store;
mod stream;

use emberkit_core::Progress;
use emberkit_core::flipbook::{Flipbook, Format, Params};

pub use self::base::sources::Sources;
pub use self::compare::{Comparison, compare};
pub use self::error::BakeError;
pub use self::flow::encoding::{Curve, Encoding, Timing};
pub use self::flow::velocity::VelocityFinding;
pub use self::prepare::{FoundLoop, Preparation, SharedFrames, SharedSources, seems_to_loop};
pub use self::reference::Reference;
pub use self::store::measure::{Accuracy, ErrorCurve};

/// A flipbook, and what was found out while baking it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The sheets, as a GPU will read them.
    pub flipbook: Flipbook,
    /// The format that they were prepared for.
    pub format: Format,
    /// How well they play, unless an overlap leaves no source frame to compare with.
    pub accuracy: Option<Accuracy>,
    /// The same over time.
    pub errors: ErrorCurve,
    /// Whether the source has light where it has too little alpha to carry it.
    pub glows: bool,
    /// Whether it was baked as a loop, though the source jumps from its last frame to its first.
    pub has_seam: bool,
    /// Whether stray pixels, far brighter than the rest, were dimmed to fit into 8 bits.
    pub dimmed_strays: bool,
    /// Whether its dark keys are coarse, because stock shaders have one scale for those and the bright ones.
    pub lacks_gains: bool,
    /// Whether a loop's last frame was left out because it repeats the first.
    pub repeats_first_frame: bool,
    /// What became of the velocity pass, if there was one.
    pub velocity: Option<VelocityFinding>,
    /// What it should show.
    pub reference: Reference,
}

/// Bakes a flipbook on all cores of the current rayon pool.
///
/// Frames are read as they are needed, and only a few key intervals are in memory at once. The result is the same
/// on every run, whatever the number of threads. `progress` counts key intervals, and can cancel.
pub fn bake(sources: &Sources, params: &Params, progress: &dyn Progress) -> Result<Baked, BakeError> {
    let reading = base::sources::Reading(progress);
    let mut draft = plan::Draft::new(sources, params, reading)?;
    if let Some(budget) = params.budget {
        search::spend(budget, &mut draft, sources, params, reading)?;
    }
    let (plan, probes) = (std::sync::Arc::new(draft.settle()?), source::probes::Probes::default());
    progress.advance(0, plan.schedule.intervals());
    let reader = source::Reader { sources, plan: &plan, reading, probes: &probes };
    let frames = flow::overlap::Frames::new(reader)?;
    let (guide, velocity) =
        sources.velocity.map(|source| flow::velocity::Velocity::calibrate(reader, source)).transpose()?.unzip();
    let flipbook = stream::bake_windows(&frames, guide.flatten().as_ref())?.finish(sources, reading)?;
    let color = &plan.surveys[0];
    let (accuracy, errors) = store::measure::measure(&flipbook, &plan, &probes.into_frames()).unzip();
    Ok(Baked {
        accuracy,
        errors: errors.unwrap_or_default(),
        flipbook,
        format: plan.format,
        glows: color.glows(),
        has_seam: plan.ends == plan::Ends::Apart,
        dimmed_strays: plan.format != Format::Exr && color.has_strays(),
        lacks_gains: plan.lacks_gains,
        repeats_first_frame: plan.ends == plan::Ends::Same,
        velocity,
        reference: Reference(plan.clone()),
    })
}
