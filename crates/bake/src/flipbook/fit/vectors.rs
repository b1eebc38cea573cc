//! Fits motion vectors to the playback shader.
//!
//! The shader reads each vector at the undisplaced position and at low resolution, and one-way playback uses it
//! for two intervals, so true flow is not the best thing to store. Flow is only the first guess: damped
//! Gauss-Newton steps, coarse to fine, then minimise the error of the pictures that the shader shows.

use emberkit_core::{Alpha, Size};
use rayon::prelude::*;

use crate::flipbook::BakeError;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::Layers;
use crate::flipbook::base::linearize::{Model, Sampling, confidence, linearize};
use crate::flipbook::base::occupancy::Occupancy;

use super::objective::PlaybackError;
use crate::flipbook::base::pyramid::Pyramid;
use crate::flipbook::base::relax::{Evidence, Followed, Prior, relax};
use crate::flipbook::base::sources::Reading;

/// On a smaller level the effect is a blur, and the fit would follow that.
const COARSEST_SIDE: usize = 16;

/// A key sits out a coarse level if its misalignment there is below this. So small an error is the level's own
/// blur, and fitting it would bend a field that is already right.
const ALIGNED: f32 = 0.4;
/// The finest levels always run, or a key that is aligned would keep its guess unfitted.
const OPTIONAL_LEVELS_FROM: usize = 2;

/// Nesterov's momentum: each step is taken from this far ahead of the last result.
const MOMENTUM: f32 = 0.7;

/// Frames that cannot be matched well are still fitted with this much weight.
const LEAST_CONFIDENCE: f32 = 7.0;

/// A fine grid starts from a good coarser fit and gains little from more steps, which are also the dearest.
fn steps_for(grid: Size) -> usize {
    (800 / grid.area().isqrt()).clamp(2, 8)
}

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

/// The time from one key to the next.
pub struct Interval<'a> {
    pub keys: [&'a Key; 2],
    /// Fractions of the interval, and what should be shown at each.
    pub targets: Vec<(f32, Layers)>,
    pub occupancy: Occupancy,
    /// What the flow suggests for leaving the first key and for arriving at the second.
    pub guesses: [Field; 2],
}

impl Interval<'_> {
    fn playback_error<const STRAIGHT: bool>(&self, layer: usize, level: usize) -> PlaybackError<'_, STRAIGHT> {
        PlaybackError {
            keys: self.keys.map(|key| &key.stored(layer).0[level]),
            targets: self.targets.iter().map(|(t, target)| (*t, &target[layer].0[level])).collect(),
            occupancy: &self.occupancy,
        }
    }
}

/// Consecutive intervals. The field at each key between two of them serves both.
pub struct Chain<'a> {
    pub intervals: &'a [Interval<'a>],
    /// The fields at the first and the last key, if they are already final.
    pub fixed: [Option<&'a Field>; 2],
    /// The size of a field.
    pub motion_cell: Size,
    /// How each layer's keys store alpha.
    pub alphas: &'a [Alpha],
    pub two_way: bool,
    pub reading: Reading<'a>,
}

impl Chain<'_> {
    /// A field for each key.
    pub fn fit(&self) -> Result<Vec<Field>, BakeError> {
        let (pyramid, finest_grid) = (&self.intervals[0].keys[0].layers[0], self.motion_cell);
        let guesses: Vec<Field> = self.keys().map(|key| self.guess(key)).collect();
        // What the coarser levels have added to the guesses, and at the end the fields themselves.
        let mut fields = vec![Field::still(Size::new(1, 1)); guesses.len()];
        for level in (0..=pyramid.level_of_at_least(COARSEST_SIDE)).rev() {
            let grid = pyramid.0[level].size().halved();
            let grid = if level == 0 || finest_grid.area() < grid.area() { finest_grid } else { grid };
            let guesses: Vec<Field> = guesses.par_iter().map(|guess| guess.resized(grid)).collect();
            let start = |key: usize| {
                let mut field = fields[key].resized(grid);
                field.combine(&guesses[key], |correction, guess| guess + correction);
                field
            };
            fields = self.descend(self.keys().map(start).collect(), level)?;
            if level > 0 {
                fields
                    .par_iter_mut()
                    .zip(&guesses)
                    .for_each(|(field, guess)| field.combine(guess, |fit, guess| fit - guess));
            }
        }
        Ok(fields)
    }

    fn keys(&self) -> impl IndexedParallelIterator<Item = usize> {
        (0..self.intervals.len() + 1).into_par_iter()
    }

    /// The intervals that use the field at `key`, and as which of their two fields.
    fn uses(&self, key: usize) -> impl Iterator<Item = (usize, usize)> {
        let arriving = key.checked_sub(1).map(|interval| (interval, 1));
        arriving.into_iter().chain((key < self.intervals.len()).then_some((key, 0)))
    }

    fn fixed(&self, key: usize) -> Option<&Field> {
        self.fixed[0].filter(|_| key == 0).or(self.fixed[1].filter(|_| key == self.intervals.len()))
    }

    fn guess(&self, key: usize) -> Field {
        let guesses = self.uses(key).map(|(interval, side)| self.intervals[interval].guesses[side].clone());
        let mean = |mut a: Field, b: Field| {
            a.combine(&b.resized(a.size()), |a, b| 0.5 * (a + b));
            a
        };
        self.fixed(key).cloned().or_else(|| guesses.reduce(mean)).expect("every key is in an interval")
    }

    fn descend(&self, starts: Vec<Field>, level: usize) -> Result<Vec<Field>, BakeError> {
        let grid = starts[0].size();
        let had_this_grid =
            level == 0 && self.intervals[0].keys[0].layers[0].0[1].size().halved().area() >= grid.area();
        let steps = if had_this_grid { (steps_for(grid) / 2).max(2) } else { steps_for(grid) };
        let (mut fields, mut ahead) = (starts.clone(), starts.clone());
        let mut moving: Vec<bool> = self.keys().map(|key| self.fixed(key).is_none()).collect();
        for turn in 0..steps {
            self.reading.proceed()?;
            let sampling = Sampling { turn, thorough: level == 0 && turn + 2 >= steps };
            let pairs = self.intervals.par_iter().zip(ahead.par_windows(2)).with_max_len(1);
            let models: Vec<Vec<Model>> =
                pairs.map(|(interval, pair)| self.models(interval, [&pair[0], &pair[1]], level, sampling)).collect();
            if turn == 0 && level >= OPTIONAL_LEVELS_FROM {
                let is_off =
                    |(interval, _): (usize, usize)| models[interval].iter().any(|model| model.misalignment() > ALIGNED);
                moving.iter_mut().enumerate().for_each(|(key, moves)| *moves &= self.uses(key).any(is_off));
            }
            if !moving.contains(&true) {
                break;
            }
            fields.par_iter_mut().zip(&mut ahead).enumerate().with_max_len(1).for_each(|(key, (field, ahead))| {
                if moving[key] {
                    *ahead = std::mem::replace(field, self.step(key, ahead, &models, &starts[key]));
                    ahead.combine(field, |old, new| new + MOMENTUM * (new - old));
                }
            });
        }
        Ok(fields)
    }

    /// One model for each layer.
    fn models(&self, interval: &Interval, fields: [&Field; 2], level: usize, sampling: Sampling) -> Vec<Model> {
        let model = |layer: usize| match self.alphas[layer] {
            Alpha::Straight => linearize(&interval.playback_error::<true>(layer, level), fields, sampling),
            Alpha::Premultiplied => linearize(&interval.playback_error::<false>(layer, level), fields, sampling),
        };
        (0..self.alphas.len()).map(model).collect()
    }

    fn step(&self, key: usize, field: &Field, models: &[Vec<Model>], start: &Field) -> Field {
        let uses = self.uses(key).count() as f32;
        let of_layer = |layer: usize| {
            let noise = self.uses(key).map(|(interval, _)| models[interval][layer].noise).sum::<f32>() / uses;
            let weight = (confidence(noise) + LEAST_CONFIDENCE) / uses;
            self.uses(key).map(move |(interval, field)| Evidence { model: &models[interval][layer], field, weight })
        };
        let evidence: Vec<Evidence> = (0..self.alphas.len()).flat_map(of_layer).collect();
        let followed = match key {
            _ if !self.two_way => Followed::BothWays,
            0 => Followed::Backward,
            _ => Followed::Forward,
        };
        let prior = Prior {
            // Less lets the warp crinkle outlines, though it scores higher.
            smoothness: 0.025,
            edge: f32::INFINITY,
            fold: 2.0,
            expected: start,
            shape: 0.5,
            // These two keep vectors from drifting, and from leaping, where the pictures are flat.
            anchoring: 5e-5,
            damping: 0.02,
            confine: Some(followed),
        };
        relax(field, &evidence, &prior)
    }
}
