//! Everything that a picture is made from.

use std::path::PathBuf;

use emberkit_core::effects::{Clock, Effect};
use emberkit_core::flipbook::DEFAULT_RATE;
use emberkit_core::params::Animated;
use emberkit_core::{FrameSource, MAX_SIDE, Size, haze, tone};
use emberkit_files::FileError;
use emberkit_files::guides::Guides;
use emberkit_files::input::{Input, InputParams, Widen};

use crate::Depth;
use crate::description::{Description, Show};
use crate::world::World;

/// A scene with its files opened.
pub struct Scene {
    /// The size of the picture.
    pub size: Size,
    /// A picture or a sequence that lies behind everything.
    pub backdrop: Option<Input>,
    /// What stands in front of it. With none, the backdrop has the picture's size.
    pub world: Option<World>,
    /// What the effects read besides the picture.
    pub guides: Guides,
    /// The screen effects, in order.
    pub effects: Vec<Animated<Effect>>,
}

impl Scene {
    /// Opens the files that `description` names, for pictures of `depth`.
    ///
    /// Emitters and a title get a haze effect if the description has none. Lit models get tone mapping, unless the pictures are
    /// floats or it would change a background that was chosen.
    pub fn open(description: Description, depth: Depth) -> Result<Self, FileError> {
        let stage = description.stage.base.clone();
        let backdrop = stage
            .backdrop
            .map(|path| Input::open_pictures(&path, &InputParams::default(), Widen::Never))
            .transpose()?;
        let guides = Guides::open(description.guides.clone(), backdrop.as_ref())?;
        let mut scene = Self { size: Size::new(1, 1), backdrop, world: None, guides, effects: Vec::new() };
        scene.set_effects(&description, depth);
        let own_size = scene.backdrop.as_ref().map(Input::size);
        let is_flat = description.is_flat();
        let mut world = World::open(description)?;
        let width = world.own_aspect().map_or(1280, |aspect| ((720.0 * aspect).round() as usize).clamp(1, MAX_SIDE));
        scene.size = stage.size.or(own_size).unwrap_or(Size::new(width, 720));
        world.fit(scene.size);
        scene.world = (!is_flat || own_size != Some(scene.size)).then_some(world);
        Ok(scene)
    }

    /// Takes new settings from a description that has [the same files](Description::opens_like) as the one that it was opened with.
    pub fn rewrite(&mut self, description: Description, depth: Depth) {
        self.set_effects(&description, depth);
        if let Some(world) = &mut self.world {
            world.rewrite(description);
        }
    }

    fn set_effects(&mut self, description: &Description, depth: Depth) {
        let (stage, mut effects) = (&description.stage.base, description.effects.clone());
        let has = |name| description.effects.iter().any(|effect| effect.base.name() == name);
        if (!description.emitters.is_empty() || self.guides.title.is_some()) && !has("haze") {
            let haze = haze::Params { depth_test: true, zoom: 1.0, amplitude: 0.003, ..haze::Params::desert() };
            effects.insert(0, Effect::Haze(haze).into());
        }
        let is_hdr = self
            .backdrop
            .as_ref()
            .map_or(!description.models.is_empty() && stage.background.is_none(), |input| input.is_float);
        if depth == Depth::Bytes && is_hdr && !has("tone") {
            effects.push(Effect::Tone(tone::Params::default()).into());
        }
        self.effects = if stage.show == Show::Shadow { Vec::new() } else { effects };
    }

    /// How many frames the backdrop has; one if there is none.
    pub fn backdrop_frames(&self) -> usize {
        self.backdrop.as_ref().map_or(1, Input::count)
    }

    /// The backdrop's frame at an instant, when it plays at its own rate and repeats.
    pub fn frame_at(&self, seconds: f64) -> usize {
        let rate = self.backdrop.as_ref().and_then(|backdrop| backdrop.rate).unwrap_or(DEFAULT_RATE);
        // An instant that is meant to start a frame may be rounded to just before it.
        (seconds * rate + 1e-6).rem_euclid(self.backdrop_frames() as f64) as usize
    }

    /// Whether anything in it changes over time.
    pub fn moves(&self) -> bool {
        let ripples = self.effects.iter().any(|effect| effect.moves() || effect.base.name() == "haze");
        ripples || self.backdrop_frames() > 1 || self.world.as_ref().is_some_and(World::moves)
    }

    /// Every file that it was made from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let backdrop = self.backdrop.iter().flat_map(|backdrop| &backdrop.files);
        backdrop.chain(self.guides.files()).chain(self.world.iter().flat_map(|world| &world.files))
    }
}

/// The instant to draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// The time that keyframes and ripples follow.
    pub clock: Clock,
    /// The backdrop's frame, from zero. After the last comes the first again.
    pub frame: usize,
}
