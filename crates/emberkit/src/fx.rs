//! Applies screen effects to pictures.

use std::path::{Path, PathBuf};

use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Animated, Ease, Track};
use emberkit_core::{FrameSource, Progress, edges, tone};
use emberkit_files::animation::Container;
use emberkit_files::guides::{GuideParams, Guides};
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_files::paths::folder_of;
use emberkit_scene::{Depth, Gpu, GpuError, Scene, TimeParams};

use crate::drawing::{self, Drawing, Pace};
use crate::{DrawReport, Error, Ownership};

/// Applies screen effects to a picture, a sequence or an animation. A preset depends on the picture's size, so the input is
/// opened first, and the effects are set afterwards.
pub struct Fx {
    /// The effects, in order.
    pub effects: Vec<Animated<Effect>>,
    /// What they read besides the picture.
    pub guides: GuideParams,
    /// What numbered frames are called.
    pub ownership: Ownership,
    input: Input,
    output: PathBuf,
    timing: TimeParams,
    gpu: Result<Gpu, GpuError>,
}

impl Fx {
    /// Opens `input`, with no effects yet. `output` is a picture, an animation or a folder for frames.
    pub fn open(input: &Path, reading: &InputParams, output: &Path, timing: TimeParams) -> Result<Self, Error> {
        drawing::check_output(output, &timing)?;
        let widen = match Container::of(output) {
            _ if timing.duration.is_some() => Widen::Never,
            Ok(Container::Frames) => Widen::Always,
            _ if drawing::is_still(output) => Widen::Never,
            _ => Widen::FromFirst,
        };
        let (gpu, input) = drawing::beside_adapter(|| Input::open_pictures(input, reading, widen));
        let (effects, guides, ownership) = Default::default();
        Ok(Self { effects, guides, ownership, input: input?, output: output.into(), timing, gpu })
    }

    /// Makes the effects those of `preset`.
    pub fn adopt(&mut self, preset: Preset) {
        self.effects = self.guides.adopt(preset, self.input.size()).into_iter().map(Animated::from).collect();
    }

    /// Whether light beyond white is going into 8 bits. Tone mapping is then added, unless the effects have it.
    pub fn needs_tone_mapping(&self) -> bool {
        drawing::depth_of(&self.output, &self.timing) == Depth::Bytes && self.input.is_float
    }

    /// Takes the parameter `name` of effect `at` through `values` and back, once over the animation.
    pub fn swing(&mut self, at: usize, name: &str, values: &[&str]) -> Result<(), Error> {
        let Pace { rate, count } = self.pace()?;
        if count == 1 || values.is_empty() {
            return Err(Error::usage("to animate one picture, give it a `.duration`"));
        }
        let key = |at: usize| {
            (self.timing.time + count as f64 / rate * at as f64 / values.len() as f64, values[at % values.len()].into())
        };
        let track = Track { keys: (0..=values.len()).map(key).collect(), ease: Ease::Smooth, repeat: true };
        Ok(self.effects[at].animate(name, track)?)
    }

    fn pace(&self) -> Result<Pace, Error> {
        Pace::new(&self.timing, &self.output, Some(&self.input))
    }

    /// Does the job.
    pub fn run(mut self, progress: &dyn Progress) -> Result<DrawReport, Error> {
        self.complete()?;
        let Self { effects, guides, ownership, input, output, timing, gpu } = self;
        let asset = ownership.asset("fx", "sequence", &input.name, Some(folder_of(&input.files[0])))?;
        let scene = Scene {
            size: input.size(),
            guides: Guides::open(guides, Some(&input))?,
            backdrop: Some(input),
            world: None,
            effects,
        };
        let keeps_names = ownership.name.is_none();
        Drawing {
            scene: &scene,
            timing: &timing,
            output: &output,
            file: None,
            asset,
            follows_backdrop: true,
            keeps_names,
        }
        .write(&gpu?, progress)
    }

    /// Adds what the effects need for this input and output.
    fn complete(&mut self) -> Result<(), Error> {
        let first = self.effects.first().map(|effect| effect.base.clone());
        let GuideParams { depth, normals, maps, .. } = &self.guides;
        let reads_geometry = matches!(&first, Some(Effect::Edges(edges)) if edges.lines != edges::Lines::Color);
        if reads_geometry && depth.is_none() && normals.is_none() && maps.is_none() {
            return Err(Error::usage("lines from geometry need `.depth` or `.normals`"));
        }
        // An animation of a still picture must have something that moves.
        if self.input.count() == 1 && self.pace()?.count > 1 && !self.effects.iter().any(Animated::moves) {
            let pulse = match &first {
                Some(Effect::Edges(edges)) => Some(("sensitivity", [edges.sensitivity, edges.sensitivity * 0.5])),
                Some(Effect::Bloom(bloom)) => Some(("intensity", [bloom.intensity, bloom.intensity * 0.3])),
                _ => None,
            };
            if let Some((name, values)) = pulse {
                self.swing(0, name, &values.map(|value| value.to_string()).each_ref().map(String::as_str))?;
            }
        }
        if self.needs_tone_mapping() {
            let tone = self.effects.iter().position(|effect| effect.base.name() == "tone");
            let tone = tone.map_or_else(|| Effect::Tone(tone::Params::default()).into(), |at| self.effects.remove(at));
            // Lines are screen values already, and a curve would grey their paper.
            self.effects.insert(if matches!(first, Some(Effect::Edges(_))) { 0 } else { self.effects.len() }, tone);
        }
        Ok(())
    }
}
