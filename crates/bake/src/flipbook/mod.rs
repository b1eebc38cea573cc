//! Motion-vector flipbooks: frames in, a colour sheet and a motion sheet out.
//!
//! Other tools store optical flow. [`bake`] uses flow only as a first guess, and then fits the vectors to the
//! formula that the shader plays them with.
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
//! let accuracy = baked.accuracy.expect("nine frames lie between the keys");
//! assert!(accuracy.motion_db > accuracy.cross_fade_db);
//! let halfway = baked.flipbook.picture(1.5, Blend::Motion);
//! assert_eq!(halfway.size().width, 64);
//! # Ok::<(), emberkit_bake::flipbook::BakeError>(())
//! ```

mod appearance;
mod bc5;
mod bc7;
mod encoding;
mod error;
mod field;
mod fit;
mod flow;
mod footage;
mod lanes;
mod layers;
mod layout;
mod linearize;
mod measure;
mod occupancy;
mod plan;
mod pyramid;
mod reader;
mod relax;
mod schedule;
mod shading;
mod sheets;
mod sources;
mod spread;
mod storage;
mod stream;
mod survey;
mod texture;
mod tween;
mod velocity;
mod warp;

use emberkit_core::Progress;
use emberkit_core::flipbook::{DEFAULT_RATE, Flipbook, Format, Params};

pub use self::encoding::{Curve, Encoding, Timing};
pub use self::error::BakeError;
pub use self::measure::Accuracy;
pub use self::sources::Sources;
pub use self::velocity::VelocityFinding;

/// A flipbook, and what was found out while baking it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The sheets, as a GPU will read them.
    pub flipbook: Flipbook,
    /// The format that they were prepared for.
    pub format: Format,
    /// How well they play, if any source frames lie between keys.
    pub accuracy: Option<Accuracy>,
    /// Whether the source has light where it has too little alpha to carry it.
    pub glows: bool,
    /// Whether the source is on a solid background, as an additive effect is.
    pub opaque: bool,
    /// Whether a loop's last frame was left out because it repeats the first.
    pub repeats_first_frame: bool,
    /// What became of the velocity pass, if there was one.
    pub velocity: Option<VelocityFinding>,
}

/// Bakes a flipbook on all cores of the current rayon pool.
///
/// Frames are read as they are needed, and only a few key intervals are in memory at once. The result is the same
/// on every run, whatever the number of threads. `progress` counts key intervals, and can cancel.
pub fn bake(sources: &Sources, params: &Params, progress: &dyn Progress) -> Result<Baked, BakeError> {
    let reading = sources::Reading(progress);
    let plan = plan::Plan::new(sources, params, reading)?;
    progress.advance(0, plan.schedule.intervals());
    let reader = reader::Reader::new(sources, &plan, reading)?;
    let (guide, velocity) =
        sources.velocity.map(|source| velocity::Velocity::calibrate(&reader, source)).transpose()?.unzip();
    let duration = plan.schedule.length() as f64 / params.fps.unwrap_or(DEFAULT_RATE);
    let mut flipbook = stream::bake_windows(&reader, guide.flatten().as_ref())?.finish(sources, duration);
    if plan.format.is_texture() {
        texture::add_textures(&mut flipbook, plan.compression, plan.keep_color, reading)?;
    }
    Ok(Baked {
        accuracy: measure::accuracy(&flipbook, &reader)?,
        flipbook,
        format: plan.format,
        glows: plan.surveys[0].glows(),
        opaque: plan.surveys[0].is_opaque,
        repeats_first_frame: plan.repeats_first_frame,
        velocity,
    })
}
