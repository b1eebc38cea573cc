//! What a scene says, before any file that it names is opened. [`Description::read`] takes one from TOML.

mod merge;
mod params;
mod parse;
mod schema;
mod section;
mod write;

use emberkit_core::effects::Effect;
use emberkit_core::params::Animated;
use emberkit_core::shadows;
use emberkit_files::guides::GuideParams;

pub use self::params::{
    CameraParams, EmitterParams, Floor, LampParams, ModelParams, Pivot, Show, SpotParams, SpriteParams, StageParams,
    SunParams,
};
pub use self::schema::schema;
pub use self::section::Section;
use crate::TimeParams;

/// The version of the scene format.
const FORMAT: u64 = 1;

/// A scene's settings. Each flag of `emberkit render` is a key: `--penumbra` at the top, `--sun-color` in `[sun]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// The picture and its surroundings.
    pub stage: Animated<StageParams>,
    /// Which instants are drawn.
    pub timing: TimeParams,
    /// How shadows look.
    pub shadows: Animated<shadows::Params>,
    /// The files that effects read.
    pub guides: GuideParams,
    /// In place of a model's own camera.
    pub camera: Option<Animated<CameraParams>>,
    /// In place of a model's own lights.
    pub sun: Option<Animated<SunParams>>,
    /// Each `[[model]]`.
    pub models: Vec<Animated<ModelParams>>,
    /// Each `[[spot]]`.
    pub spots: Vec<Animated<SpotParams>>,
    /// Each `[[lamp]]`.
    pub lamps: Vec<Animated<LampParams>>,
    /// Each `[[sprite]]`.
    pub sprites: Vec<Animated<SpriteParams>>,
    /// Each `[[emitter]]`.
    pub emitters: Vec<Animated<EmitterParams>>,
    /// Each `[[effect]]`, in the order that they run.
    pub effects: Vec<Animated<Effect>>,
}

/// The tables that a scene has at most one of.
const TABLES: [&str; 2] = ["camera", "sun"];
/// Those that it has a list of, besides `effect`.
const LISTS: [&str; 5] = ["model", "spot", "lamp", "sprite", "emitter"];

impl Description {
    /// One model alone.
    pub fn of_model(path: &std::path::Path) -> Self {
        Self {
            models: vec![ModelParams { file: Some(path.into()), ..ModelParams::default() }.into()],
            ..Self::default()
        }
    }

    /// Whether a scene and a compositor that were made for `other` can draw this too.
    pub fn opens_like(&self, other: &Self) -> bool {
        let fixed = |description: &Self| {
            let StageParams { size, show, backdrop, .. } = description.stage.base.clone();
            let models: Vec<_> = description
                .models
                .iter()
                .map(|model| model.base.clone())
                .map(|model| (model.file, model.shape, model.animation, model.method))
                .collect();
            let sprites: Vec<_> = description
                .sprites
                .iter()
                .map(|sprite| (sprite.base.flipbook.clone(), sprite.base.pass.clone()))
                .collect();
            (size, show, backdrop, description.guides.clone(), models, sprites, description.emitters.len())
        };
        fixed(self) == fixed(other)
    }

    /// Whether nothing stands in front of the backdrop.
    pub fn is_flat(&self) -> bool {
        self.models.is_empty() && self.sprites.is_empty() && self.emitters.is_empty()
    }

    /// The sections whose keys stand at the top of a file.
    pub fn top(&mut self) -> [&mut dyn Section; 4] {
        [&mut self.stage, &mut self.timing, &mut self.shadows, &mut self.guides]
    }

    /// Every other section, with the name of its table.
    pub fn tables(&mut self) -> Vec<(&'static str, &mut dyn Section)> {
        fn named<'a, T: Section + 'a>(
            name: &'static str,
            all: impl IntoIterator<Item = &'a mut T>,
        ) -> Vec<(&'static str, &'a mut dyn Section)> {
            all.into_iter().map(|section| (name, section as _)).collect()
        }
        let tables = [
            named("camera", &mut self.camera),
            named("sun", &mut self.sun),
            named("model", &mut self.models),
            named("spot", &mut self.spots),
            named("lamp", &mut self.lamps),
            named("sprite", &mut self.sprites),
            named("emitter", &mut self.emitters),
            named("effect", &mut self.effects),
        ];
        tables.into_iter().flatten().collect()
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
            "lamp" => add(&mut self.lamps),
            "sprite" => add(&mut self.sprites),
            "emitter" => add(&mut self.emitters),
            _ => return None,
        })
    }
}
