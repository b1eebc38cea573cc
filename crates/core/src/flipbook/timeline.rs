//! When the keys fall.
//!
//! *Age* runs from 0 to 1 over the effect. *Position* counts keys: 2.25 is a quarter of the way from key 2 to key 3.

use super::DEFAULT_RATE;

/// A key this close to a source frame is on it. Ages that were stored as text miss by far less.
const ON_A_FRAME: f64 = 1e-6;

/// The keys of a flipbook in time.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    /// How many there are.
    pub keys: usize,
    /// Whether the last leads back to the first.
    pub looping: bool,
    /// Each key's age, rising from 0, unless they are evenly spaced. A one-shot's last is 1.
    pub times: Option<Vec<f64>>,
    /// Seconds from the first key to the last or, in a loop, back to the first.
    pub duration: Option<f64>,
}

/// A moment between two keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The key that is being left, and the one that is arriving.
    pub keys: [usize; 2],
    /// How far it is from the first to the second.
    pub t: f32,
}

impl Timeline {
    /// Evenly spaced keys, with no duration.
    pub const fn even(keys: usize, looping: bool) -> Self {
        Self { keys, looping, times: None, duration: None }
    }

    /// The number of key intervals, which is also the position at which playback ends.
    pub fn intervals(&self) -> usize {
        self.keys - usize::from(!self.looping)
    }

    /// Its duration or, if it has none, that of its keys at the usual rate.
    pub fn seconds(&self) -> f64 {
        self.duration.unwrap_or(self.intervals() as f64 / DEFAULT_RATE)
    }

    /// How many frame intervals a source of so many `frames` spans.
    pub fn source_length(&self, frames: usize) -> usize {
        frames - usize::from(!self.looping)
    }

    /// When `key` falls, where the whole effect lasts `length`. Keys run on past both ends, a lap at a time. The time is
    /// exact if it is a whole number.
    pub fn key_time(&self, key: isize, length: f64) -> f64 {
        let intervals = self.intervals().max(1) as isize;
        let Some(times) = &self.times else { return key as f64 * length / intervals as f64 };
        let time = (key.div_euclid(intervals) as f64 + times[key.rem_euclid(intervals) as usize]) * length;
        if length > 1.0 && (time - time.round()).abs() < ON_A_FRAME { time.round() } else { time }
    }

    /// The age at `position`.
    pub fn age(&self, position: f64) -> f64 {
        let [from, to] = [0, 1].map(|step| self.key_time((position.floor() as isize).saturating_add(step), 1.0));
        from + (to - from) * position.rem_euclid(1.0)
    }

    /// The position at `age`. Like the age, it runs on past both ends.
    pub fn position(&self, age: f64) -> f64 {
        let intervals = self.intervals();
        let Some(times) = self.times.as_ref().filter(|_| intervals > 0) else { return age * intervals as f64 };
        let within = age.rem_euclid(1.0);
        let key = times[..intervals].partition_point(|&time| time <= within).saturating_sub(1);
        let [from, to] = [key, key + 1].map(|key| self.key_time(key as isize, 1.0));
        age.floor() * intervals as f64 + key as f64 + (within - from) / (to - from)
    }

    /// `position` within the effect: a loop wraps around, and a one-shot holds its first and last key.
    pub fn wrap(&self, position: f64) -> f64 {
        let end = self.intervals() as f64;
        if self.looping { position.rem_euclid(end) } else { position.clamp(0.0, end) }
    }

    /// The keys on both sides of `position`.
    pub fn moment(&self, position: f64) -> Moment {
        let position = self.wrap(position);
        let key = position as usize % self.keys;
        Moment { keys: [key, (key + 1) % self.keys], t: position.fract() as f32 }
    }
}
