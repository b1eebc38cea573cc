//! Parameters that change over time.

use super::{Declaration, Field, Kind, ParamError, Parameters, flag_name};

crate::choice! {
    /// How a value travels from one key to the next.
    pub enum Ease {
        /// At a steady rate.
        Linear = "linear",
        /// Slowly near each key.
        Smooth = "smooth",
        /// It jumps on reaching the next key.
        Step = "step",
    }
}

/// What [`Animated`] needs of a set of parameters.
pub trait Adjustable: Clone {
    /// See [`Parameters::declarations`].
    fn declared(&self) -> Vec<Declaration>;

    /// See [`Parameters::fields`].
    fn values(&self) -> Vec<Field>;

    /// See [`Parameters::set`].
    fn adjust(&mut self, name: &str, text: &str) -> Result<(), ParamError>;

    /// See [`Parameters::set_numbers`].
    fn adjust_numbers(&mut self, name: &str, numbers: &[f64]) -> Result<(), ParamError>;
}

impl<P: Parameters + Clone> Adjustable for P {
    fn declared(&self) -> Vec<Declaration> {
        Self::declarations()
    }

    fn values(&self) -> Vec<Field> {
        self.fields()
    }

    fn adjust(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        self.set(name, text)
    }

    fn adjust_numbers(&mut self, name: &str, numbers: &[f64]) -> Result<(), ParamError> {
        self.set_numbers(name, numbers)
    }
}

/// The keys of one parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// Seconds, in rising order, each with the value as a user would type it.
    pub keys: Vec<(f64, String)>,
    /// What happens between them.
    pub ease: Ease,
    /// Whether it starts again after the last key. Otherwise it holds still before the first and after the last.
    pub repeat: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Curve {
    flag: String,
    is_whole: bool,
    track: Track,
    values: Vec<Vec<f64>>,
}

impl Curve {
    fn numbers_at(&self, seconds: f64) -> Vec<f64> {
        let keys = &self.track.keys;
        let (first, span) = (keys[0].0, keys[keys.len() - 1].0 - keys[0].0);
        let time = if self.track.repeat && span > 0.0 { first + (seconds - first).rem_euclid(span) } else { seconds };
        let passed = keys.partition_point(|key| key.0 <= time);
        let (from, to) = (passed.saturating_sub(1), passed.min(keys.len() - 1));
        let t = if from == to { 0.0 } else { (time - keys[from].0) / (keys[to].0 - keys[from].0) };
        let t = match self.track.ease {
            Ease::Linear => t,
            Ease::Smooth => t * t * (3.0 - 2.0 * t),
            Ease::Step => 0.0,
        };
        let numbers = self.values[from].iter().zip(&self.values[to]).map(|(from, to)| from + (to - from) * t);
        numbers.map(|number| if self.is_whole { number.round() } else { number }).collect()
    }
}

/// Parameters, any of whose numbers may follow keyframes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animated<P> {
    /// The values that have no keys.
    pub base: P,
    curves: Vec<Curve>,
}

impl<P> From<P> for Animated<P> {
    fn from(base: P) -> Self {
        Self { base, curves: Vec::new() }
    }
}

impl<P: Adjustable> Animated<P> {
    /// Has the parameter that a flag calls `name` follow `track`. Every key must lie in its range.
    pub fn animate(&mut self, name: &str, track: Track) -> Result<(), ParamError> {
        let refuse =
            |expected: &str| ParamError { name: name.into(), value: "keyed".into(), expected: expected.into() };
        if track.keys.is_empty()
            || !track.keys.is_sorted_by(|a, b| a.0 < b.0)
            || !track.keys.iter().all(|key| key.0.is_finite())
        {
            return Err(refuse("it needs at least one key, and their times must rise"));
        }
        let mut curve = Curve { flag: name.into(), is_whole: false, track, values: Vec::new() };
        for (_, text) in &curve.track.keys {
            let mut trial = self.base.clone();
            trial.adjust(name, text)?;
            let field = trial.values().into_iter().find(|field| flag_name(field.name) == name);
            let field = field.filter(|field| matches!(field.kind, Kind::Whole | Kind::Numbers(_) | Kind::Color));
            let field = field.ok_or_else(|| refuse("only numbers and colours can have keys"))?;
            curve.is_whole = field.kind == Kind::Whole;
            curve.values.push(field.numbers);
        }
        self.curves.push(curve);
        Ok(())
    }

    /// Whether any value has keys.
    pub fn moves(&self) -> bool {
        !self.curves.is_empty()
    }

    /// The keys of the parameter that a flag calls `name`.
    pub fn track(&self, name: &str) -> Option<&Track> {
        self.curves.iter().find(|curve| curve.flag == name).map(|curve| &curve.track)
    }

    /// The time of the last key, or zero.
    pub fn end(&self) -> f64 {
        self.curves.iter().filter_map(|curve| curve.track.keys.last()).map(|key| key.0).fold(0.0, f64::max)
    }

    /// Sets a value, and drops any keys that it had.
    pub fn hold(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        self.base.adjust(name, text).map(|()| self.curves.retain(|curve| curve.flag != name))
    }

    /// The values at an instant.
    pub fn at(&self, seconds: f64) -> P {
        let mut params = self.base.clone();
        for curve in &self.curves {
            // Between two keys that are in range, only rounding can be out of it.
            let _ = params.adjust_numbers(&curve.flag, &curve.numbers_at(seconds));
        }
        params
    }
}
