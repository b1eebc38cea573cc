//! Screen effects as links in a chain, and chains that look good as they are.

use glam::Vec4;

use crate::params::uniform::Member;
use crate::params::{Adjustable, Declaration, Field, ParamError, Parameters, Rgb};
use crate::{Size, bloom, edges, haze, tone};

/// One screen effect with its parameters.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Ripples, parallax and a title.
    Haze(haze::Params),
    /// Lines where the picture changes.
    Edges(edges::Params),
    /// Glow around what is bright.
    Bloom(bloom::Params),
    /// Light into screen values.
    Tone(tone::Params),
}

macro_rules! with_params {
    ($effect:expr, $params:ident => $body:expr) => {
        match $effect {
            Effect::Haze($params) => $body,
            Effect::Edges($params) => $body,
            Effect::Bloom($params) => $body,
            Effect::Tone($params) => $body,
        }
    };
}

impl Effect {
    /// Each effect at its defaults.
    pub fn all() -> [Self; 4] {
        [
            Self::Haze(haze::Params::default()),
            Self::Edges(edges::Params::default()),
            Self::Bloom(bloom::Params::default()),
            Self::Tone(tone::Params::default()),
        ]
    }

    /// See [`Parameters::members`].
    pub fn members(&self) -> Vec<Member> {
        with_params!(self, params => params.members())
    }

    /// Its name in commands, scene files and kernels.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Haze(_) => "haze",
            Self::Edges(_) => "edges",
            Self::Bloom(_) => "bloom",
            Self::Tone(_) => "tone",
        }
    }
}

impl Adjustable for Effect {
    fn declared(&self) -> Vec<Declaration> {
        with_params!(self, params => params.declared())
    }

    fn values(&self) -> Vec<Field> {
        with_params!(self, params => params.fields())
    }

    fn adjust(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        with_params!(self, params => params.set(name, text))
    }

    fn adjust_numbers(&mut self, name: &str, numbers: &[f64]) -> Result<(), ParamError> {
        with_params!(self, params => params.set_numbers(name, numbers))
    }
}

/// The instant that a frame shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// Seconds since any fixed moment.
    pub seconds: f64,
    /// The length of a seamless loop. Each wave then changes its speed just enough to come round in that time.
    pub period: Option<f64>,
}

impl Clock {
    /// An instant in no loop.
    pub const fn at(seconds: f64) -> Self {
        Self { seconds, period: None }
    }

    /// The nearest rate to `cycles_per_second` that makes whole cycles in the loop. What moves keeps moving.
    pub fn fitted(self, cycles_per_second: f64) -> f64 {
        let period = self.period.filter(|_| cycles_per_second != 0.0);
        let whole =
            |period: f64| (cycles_per_second.abs() * period).round().max(1.0).copysign(cycles_per_second) / period;
        period.map_or(cycles_per_second, whole)
    }
}

crate::choice! {
    /// A look that needs no tuning.
    pub enum Preset {
        /// Glowing lines on black.
        Neon = "neon",
        /// Dark lines on white.
        Ink = "ink",
        /// Hot air rising from the ground.
        Desert = "desert",
        /// Swell on the lower part of the picture.
        Water = "water",
    }
}

impl Preset {
    /// Its chain, for pictures of `size`. The first effect gives the look.
    pub fn effects(self, size: Size) -> Vec<Effect> {
        let lines = edges::Params {
            sample_distance: (size.shorter() as f32 / 800.0).round().clamp(1.0, 8.0),
            space: edges::Space::Gamma,
            detector: edges::Detector::Sobel,
            ..Default::default()
        };
        match self {
            Self::Neon => vec![
                Effect::Edges(edges::Params {
                    sensitivity: 2.2,
                    threshold: 0.2,
                    edge_color: Rgb::new(0.45, 0.95, 1.0),
                    ..lines
                }),
                Effect::Bloom(bloom::Params {
                    intensity: 1.6,
                    threshold: 0.15,
                    radius: 0.08,
                    tint: Rgb::new(0.7, 0.55, 1.0),
                    ..Default::default()
                }),
            ],
            Self::Ink => {
                vec![Effect::Edges(edges::Params { sensitivity: 2.4, threshold: 0.18, negaposi: 1.0, ..lines })]
            }
            Self::Desert => vec![Effect::Haze(haze::Params::desert())],
            Self::Water => vec![Effect::Haze(haze::Params::water())],
        }
    }

    /// Its first effect's name.
    pub fn technique(self) -> &'static str {
        self.effects(Size::new(1, 1))[0].name()
    }

    /// Where it ripples in a photo that has no maps; see [`haze::ground_maps`].
    pub fn region(self) -> Vec4 {
        Vec4::new(0.0, if self == Self::Water { 0.55 } else { 0.35 }, 1.0, 1.0)
    }
}
