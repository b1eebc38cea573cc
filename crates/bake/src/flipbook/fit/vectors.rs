//! Fits motion vectors to the playback shader.
//!
//! The shader reads each vector at the undisplaced position and at low resolution, and one-way playback uses it
//! for two intervals, so true flow is not the best thing to store. Flow is only the first guess: damped
//! Gauss-Newton steps, coarse to fine, then minimise the error of the pictures that the shader shows.

use emberkit_core::{Alpha, Picture, Size};
use rayon::prelude::*;

use crate::flipbook::BakeError;
use crate::flipbook::base::field::Field;

use crate::flipbook::base::linearize::{Model, Sampling, confidence, linearize};

use super::interval::Interval;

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

/// Fields on their way down to the least error.
pub struct Descent {
    pub fields: Vec<Field>,
    ahead: Vec<Field>,
    starts: Vec<Field>,
    moving: Vec<bool>,
}

/// Consecutive intervals. The field at each key between two of them serves both.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    pub intervals: &'a [Interval<'a>],
    /// The fields at the first and the last key, if they are already final.
    pub fixed: [Option<&'a Field>; 2],
    /// The size of a field.
    pub motion_cell: Size,
    /// How each layer's keys store alpha.
    pub alphas: &'a [Alpha],
    pub two_way: bool,
    /// Whether the shader keeps reads inside a cell, so that the vectors need not.
    pub clamped: bool,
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
        let mut descent = self.begin(starts);
        for turn in 0..steps {
            let is_final = level == 0 && turn + 2 >= steps;
            let sampling = if is_final { Sampling { turn, ..Sampling::THOROUGH } } else { Sampling::quick(turn) };
            let keys = |interval: usize, layer| self.intervals[interval].keys.map(|key| &key.stored(layer).0[level]);
            let models = self.models(&descent, keys, level, sampling)?;
            if turn == 0 && level >= OPTIONAL_LEVELS_FROM {
                let is_off =
                    |(interval, _): (usize, usize)| models[interval].iter().any(|model| model.misalignment() > ALIGNED);
                descent.moving.iter_mut().enumerate().for_each(|(key, moves)| *moves &= self.uses(key).any(is_off));
            }
            if !descent.moving.contains(&true) {
                break;
            }
            self.advance(&mut descent, &models);
        }
        Ok(descent.fields)
    }

    pub fn begin(&self, starts: Vec<Field>) -> Descent {
        let moving = self.keys().map(|key| self.fixed(key).is_none()).collect();
        Descent { fields: starts.clone(), ahead: starts.clone(), starts, moving }
    }

    /// For each interval, a model of each layer. `keys` gives the texels of an interval in a layer.
    pub fn models<'k>(
        &self,
        descent: &Descent,
        keys: impl Fn(usize, usize) -> [&'k Picture; 2] + Sync,
        level: usize,
        sampling: Sampling,
    ) -> Result<Vec<Vec<Model>>, BakeError> {
        self.reading.proceed()?;
        let of_interval = |(at, interval): (usize, &Interval)| {
            let fields = [&descent.ahead[at], &descent.ahead[at + 1]];
            let model = |layer: usize| match self.alphas[layer] {
                Alpha::Straight => linearize(&interval.error::<true>(keys(at, layer), layer, level), fields, sampling),
                Alpha::Premultiplied => {
                    linearize(&interval.error::<false>(keys(at, layer), layer, level), fields, sampling)
                }
            };
            (0..self.alphas.len()).map(model).collect()
        };
        Ok(self.intervals.par_iter().enumerate().with_max_len(1).map(of_interval).collect())
    }

    /// One step of every field that moves.
    pub fn advance(&self, descent: &mut Descent, models: &[Vec<Model>]) {
        let Descent { fields, ahead, starts, moving } = descent;
        fields.par_iter_mut().zip(ahead).enumerate().with_max_len(1).for_each(|(key, (field, ahead))| {
            if moving[key] {
                *ahead = std::mem::replace(field, self.step(key, ahead, models, &starts[key]));
                ahead.combine(field, |old, new| new + MOMENTUM * (new - old));
            }
        });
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
            confine: (!self.clamped).then_some(followed),
        };
        relax(field, &evidence, &prior)
    }
}
