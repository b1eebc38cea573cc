//! What is done to frames before a bake sees them: fades, alpha from brightness, a loop, or a quick sketch of them.

mod excerpt;
mod retouch;
mod seam;

use std::sync::Arc;

use emberkit_core::flipbook::{Format, Params, PassName, Role};
use emberkit_core::params::Parameters;
use emberkit_core::{FrameSource, MAX_FRAMES, Progress};

use self::excerpt::Excerpt;
use self::retouch::Retouched;
pub use self::seam::{FoundLoop, seems_to_loop};
use super::base::sources::Reading;
use super::{BakeError, Sources};

/// A sketch has at most so many frames, keys, and pixels along a side. On two cores that bakes in a quarter of a second.
const SKETCH_FRAMES: usize = 25;
const SKETCH_KEYS: usize = 13;
const SKETCH_SIDE: usize = 160;

emberkit_core::params! {
    /// Changes to the frames themselves. They apply to passes of light too.
    pub struct Preparation {
        /// Fade in from nothing over this many frames.
        pub fade_in: usize = 0, 0..=MAX_FRAMES;
        /// Fade out to nothing over this many frames.
        pub fade_out: usize = 0, 0..=MAX_FRAMES;
        /// Fade towards the frame's edges, over this share of its shorter side, for an effect that is cut off there.
        pub edge_fade: f32 = 0.0, 0.0..=0.5;
        /// Take alpha from brightness, so that an effect on black can be blended over any scene.
        pub alpha_from_brightness: bool = false;
        /// Make a loop, with the ends and the overlap that show the least seam. A given overlap is held.
        pub find_loop: bool = false;
    }
}

/// Frames that several bakes, on any threads, can read.
pub type SharedFrames = Arc<dyn FrameSource + Send>;

/// [`Sources`] that own their frames.
#[derive(Clone)]
pub struct SharedSources {
    /// See [`Sources::color`].
    pub color: SharedFrames,
    /// See [`Sources::velocity`].
    pub velocity: Option<SharedFrames>,
    /// See [`Sources::passes`].
    pub passes: Vec<(PassName, SharedFrames)>,
}

impl SharedSources {
    /// As the baker takes them.
    pub fn sources(&self) -> Sources<'_> {
        Sources {
            color: &*self.color,
            velocity: self.velocity.as_deref().map(|velocity| velocity as _),
            passes: self.passes.iter().map(|(name, pass)| (name.clone(), &**pass as _)).collect(),
        }
    }

    /// The frames as `preparation` wants them, and the loop that it found. That is to be baked with [`FoundLoop::applied_to`].
    pub fn prepared(
        &self,
        preparation: &Preparation,
        params: &Params,
        progress: &dyn Progress,
    ) -> Result<(Self, Option<FoundLoop>), BakeError> {
        preparation.check()?;
        self.sources().check()?;
        if params.keep_color && *preparation != Preparation::default() {
            return Err(BakeError::Conflict(
                "`.keep_color` leaves the sheet as it is, so it cannot be faded, given alpha or made to loop",
            ));
        }
        let reading = Reading(progress);
        let found = preparation.find_loop.then(|| FoundLoop::of(&*self.color, params.overlap, reading)).transpose()?;
        let mut prepared = found
            .map_or_else(|| self.clone(), |found| self.excerpt(found.first..found.first + found.frames, 1, usize::MAX));
        if (Preparation { find_loop: false, ..preparation.clone() }) != Preparation::default() {
            prepared.color = Arc::new(Retouched::color(prepared.color, preparation, reading)?);
            for (name, pass) in prepared.passes.iter_mut().filter(|(name, _)| name.role().is_color()) {
                *pass = Arc::new(Retouched::pass(pass.clone(), preparation, name.role() == Role::SixWay));
            }
        }
        Ok((prepared, found))
    }

    /// A few small frames, and settings like `params` that bake them in a moment.
    pub fn sketch(&self, params: &Params) -> (Self, Params) {
        let stride = self.color.count().div_ceil(SKETCH_FRAMES).max(1);
        let sketch = Self { velocity: None, ..self.excerpt(0..self.color.count(), stride, SKETCH_SIDE) };
        let count = sketch.color.count();
        let overlap = params.overlap.map(|overlap| overlap.div_ceil(stride).min(count / 2));
        let frames =
            Some(params.frames.unwrap_or(usize::MAX).min(SKETCH_KEYS).min((count - overlap.unwrap_or(0)).max(2)));
        let Params { blend, lit, fps, r#loop, .. } = *params;
        (sketch, Params { frames, overlap, blend, lit, fps, r#loop, format: Some(Format::Png), ..Params::default() })
    }

    fn excerpt(&self, frames: std::ops::Range<usize>, stride: usize, side: usize) -> Self {
        let of = |source: &SharedFrames| -> SharedFrames {
            Arc::new(Excerpt { source: source.clone(), frames: frames.clone(), stride, side })
        };
        // A velocity pass of another length stays so, and the bake says that it does not match.
        let matching =
            |source: &SharedFrames| if source.count() == self.color.count() { of(source) } else { source.clone() };
        Self {
            color: of(&self.color),
            velocity: self.velocity.as_ref().map(matching),
            passes: self.passes.iter().map(|(name, pass)| (name.clone(), of(pass))).collect(),
        }
    }
}
