//! What a fit is given: keys, and what should be shown between them.

use emberkit_core::Picture;

use super::objective::{PlaybackError, Wanted};
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::Layers;
use crate::flipbook::base::occupancy::Occupancy;
use crate::flipbook::base::pyramid::Pyramid;

/// The source at the time of a key.
pub struct Key {
    pub layers: Layers,
    /// The colour as its sheet stores it, if that is not premultiplied.
    pub stored_color: Option<Pyramid>,
}

impl Key {
    pub fn stored(&self, layer: usize) -> &Pyramid {
        self.stored_color.as_ref().filter(|_| layer == 0).unwrap_or(&self.layers[layer])
    }
}

/// What should be shown at one instant.
#[derive(Clone)]
pub struct Target {
    /// The fraction of its interval.
    pub t: f32,
    pub weight: f32,
    pub layers: Layers,
}

/// The time from one key to the next.
pub struct Interval<'a> {
    pub keys: [&'a Key; 2],
    pub targets: Vec<Target>,
    /// How much it counts beside its neighbours: its length times the area of its box.
    pub weight: f32,
    pub occupancy: Occupancy,
    /// What the flow suggests for leaving the first key and for arriving at the second.
    pub guesses: [Field; 2],
}

impl Interval<'_> {
    /// The error of playing `keys` in one layer, judged at a `level` of the targets.
    pub fn error<'a, const STRAIGHT: bool>(
        &'a self,
        keys: [&'a Picture; 2],
        layer: usize,
        level: usize,
    ) -> PlaybackError<'a, STRAIGHT> {
        let wanted = |Target { t, weight, layers }: &'a Target| Wanted {
            t: *t,
            weight: *weight,
            picture: &layers[layer].0[level],
        };
        PlaybackError { keys, targets: self.targets.iter().map(wanted).collect(), occupancy: &self.occupancy }
    }
}
