//! What a scene says, before any file that it names is opened. [`Script::read`] takes one from TOML.

mod params;
mod parse;
mod schema;

use emberkit_core::effects::Effect;
use emberkit_core::params::{Animated, Declaration, ParamError, Parameters, Track};
use emberkit_core::shadows;
use emberkit_files::guides::GuideParams;

pub use self::params::{
    CameraParams, EmitterParams, Floor, ModelParams, Show, SpotParams, SpriteParams, StageParams, SunParams,
};
pub use self::schema::schema;
use crate::FilmParams;

/// The version of the scene format.
const FORMAT: u64 = 1;

/// A scene's settings. Each flag of `emberkit render` is a key: `--penumbra` at the top, `--sun-color` in `[sun]`.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "the types say it")]
pub struct Script {
    pub stage: Animated<StageParams>,
    pub film: FilmParams,
    pub shadows: Animated<shadows::Params>,
    pub guides: GuideParams,
    pub camera: Option<Animated<CameraParams>>,
    pub sun: Option<Animated<SunParams>>,
    pub models: Vec<Animated<ModelParams>>,
    pub spots: Vec<Animated<SpotParams>>,
    pub sprites: Vec<Animated<SpriteParams>>,
    pub emitters: Vec<Animated<EmitterParams>>,
    pub effects: Vec<Animated<Effect>>,
}

/// The tables that a scene has at most one of.
const TABLES: [&str; 2] = ["camera", "sun"];
/// Those that it has a list of, besides `effect`.
const LISTS: [&str; 4] = ["model", "spot", "sprite", "emitter"];

/// Parameters that are set by name.
pub trait Section {
    /// See [`Parameters::declarations`].
    fn keys(&self) -> Vec<Declaration>;

    /// Sets the parameter that a flag calls `name`, and drops any keyframes that it had.
    fn give(&mut self, name: &str, text: &str) -> Result<(), ParamError>;

    /// Has it follow `track`.
    fn follow(&mut self, name: &str, _track: Track) -> Result<(), ParamError> {
        Err(ParamError { name: name.into(), value: "keyed".into(), expected: "it cannot change over time".into() })
    }
}

macro_rules! sections {
    (steady: $($steady:ty),*; keyed: $($keyed:ty),*) => {
        $(impl Section for $steady {
            fn keys(&self) -> Vec<Declaration> {
                Self::declarations()
            }
            fn give(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
                self.set(name, text)
            }
        })*
        $(impl Section for Animated<$keyed> {
            fn keys(&self) -> Vec<Declaration> {
                emberkit_core::params::Adjustable::declared(&self.base)
            }
            fn give(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
                self.hold(name, text)
            }
            fn follow(&mut self, name: &str, track: Track) -> Result<(), ParamError> {
                self.animate(name, track)
            }
        })*
    };
}
sections! {
    steady: FilmParams, GuideParams;
    keyed: StageParams, shadows::Params, CameraParams, SunParams, ModelParams, SpotParams, SpriteParams, EmitterParams, Effect
}

impl Script {
    /// The sections whose keys stand at the top of a file.
    pub fn top(&mut self) -> [&mut dyn Section; 4] {
        [&mut self.stage, &mut self.film, &mut self.shadows, &mut self.guides]
    }

    /// The table called `name`, which is made if need be, or else a new entry in the list of that name.
    pub fn open(&mut self, name: &str) -> Option<&mut dyn Section> {
        fn add<T: Section + Default>(list: &mut Vec<T>) -> &mut dyn Section {
            list.push_mut(T::default())
        }
        Some(match name {
            "camera" => self.camera.get_or_insert_default(),
            "sun" => self.sun.get_or_insert_default(),
            "model" => add(&mut self.models),
            "spot" => add(&mut self.spots),
            "sprite" => add(&mut self.sprites),
            "emitter" => add(&mut self.emitters),
            _ => return None,
        })
    }
}
