//! `emberkit fx`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use emberkit::{Error, Ownership};
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Parameters, Value};
use emberkit_core::{bloom, edges, haze, tone};
use emberkit_files::guides::GuideParams;
use emberkit_files::input::{InputParams, one_name};
use emberkit_scene::TimeParams;

use super::flags::{Flags, Prefix};
use crate::progress::Bar;
use crate::summary::Summary;

/// Apply a screen effect to a picture, a sequence or an animation.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  emberkit fx edges photo.jpg -o neon.png --preset neon
  emberkit fx haze photo.jpg -o hot.webp --preset desert --duration 3
  emberkit fx bloom render/ -o glowing/")]
pub struct Fx {
    #[command(subcommand)]
    effect: Which,
}

#[derive(clap::Subcommand)]
enum Which {
    /// Draw lines where the picture, or its depth and normals, change.
    #[command(after_help = "Examples:
  emberkit fx edges photo.jpg -o neon.png --preset neon
  emberkit fx edges photo.jpg -o beat.gif --preset neon --duration 2 --animate blend=1:0.4
  emberkit fx edges render/ -o lines/ --preset ink --lines geometry --depth Depth --normals Normal")]
    Edges(WithGlow<edges::Params>),
    /// Ripple the picture as hot air or water would, and shift it by depth.
    #[command(after_help = "Examples:
  emberkit fx haze photo.jpg -o hot.webp --preset desert --duration 3 --title title.svg
  emberkit fx haze photo.jpg -o still.png --maps maps.png --time 1 --pointer 1,0.5
  emberkit fx haze photo.jpg -o sway.webp --depth depth.png --duration 4 --animate pointer=-1,0:1,0")]
    Haze(WithGlow<haze::Params>),
    /// Make what is bright glow.
    #[command(after_help = "Examples:
  emberkit fx bloom night.jpg -o glow.png --radius 0.3
  emberkit fx bloom render.exr -o final.png --threshold 1 --tone aces")]
    Bloom(Job<bloom::Params>),
}

struct Glow;

impl Prefix for Glow {
    const PREFIX: &str = "bloom-";
}

#[derive(clap::Args)]
struct WithGlow<P: Parameters> {
    #[command(flatten)]
    job: Job<P>,
    /// Start from a look: neon or ink for edges, desert or water for haze.
    #[arg(long, value_name = "NAME", value_parser = Preset::parse, help_heading = "The effect", display_order = 0)]
    preset: Option<Preset>,
    #[command(flatten, next_help_heading = "Guides")]
    guides: Flags<GuideParams>,
    #[command(flatten, next_help_heading = "Bloom afterwards, which any of these turns on")]
    glow: Flags<bloom::Params, Glow>,
}

#[derive(clap::Args)]
struct Job<P: Parameters> {
    /// A picture, a folder of frames, a pattern such as shot_*.png, a sheet or an animation.
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// A .png, .jpg, .tga, .exr, .webp or .gif file, or a folder for frames.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten, next_help_heading = "The effect")]
    params: Flags<P>,
    #[command(flatten, next_help_heading = "Time")]
    timing: Flags<TimeParams>,
    /// Take a number through these values and back, once over the animation, as in blend=1:0.4. May be repeated.
    #[arg(long, value_name = "FLAG=A:B")]
    animate: Vec<String>,
    #[command(flatten, next_help_heading = "Tone mapping, which is on for float input or if one of these is given")]
    tone: Flags<tone::Params>,
    #[command(flatten, next_help_heading = "Reading")]
    reading: Flags<InputParams>,
    #[command(flatten, next_help_heading = "In a folder")]
    ownership: Flags<Ownership>,
}

/// What edges and haze can have that bloom cannot.
#[derive(Default)]
struct Extras {
    preset: Option<Preset>,
    guides: GuideParams,
    glow: Vec<(String, String)>,
}

impl Fx {
    pub fn run(self) -> Result<Summary> {
        match self.effect {
            Which::Edges(mut edges) => {
                let is_chosen = edges.job.params.1.iter().any(|(name, _)| name == "lines");
                if !is_chosen
                    && edges.guides.1.iter().any(|(name, _)| ["depth", "normals", "maps"].contains(&name.as_str()))
                {
                    edges.job.params.1.push(("lines".into(), edges::Lines::Geometry.to_string()));
                }
                edges.run(Effect::Edges, &["strength", "region", "title"])
            }
            Which::Haze(haze) => haze.run(Effect::Haze, &["normals"]),
            Which::Bloom(job) => job.run(Effect::Bloom, Extras::default()),
        }
    }
}

impl<P: Parameters> WithGlow<P> {
    fn run(self, effect: fn(P) -> Effect, unused: &[&str]) -> Result<Summary> {
        if let Some((name, _)) =
            self.guides.1.iter().find(|(name, _)| unused.iter().any(|unused| name.starts_with(unused)))
        {
            bail!(Error::Usage(format!("`--{name}` does nothing for {}", effect(P::default()).name())));
        }
        self.job.run(effect, Extras { preset: self.preset, guides: self.guides.0, glow: self.glow.1 })
    }
}

impl<P: Parameters> Job<P> {
    fn run(self, effect: fn(P) -> Effect, Extras { preset, guides, glow }: Extras) -> Result<Summary> {
        let plain = effect(P::default());
        if let Some(preset) = preset {
            let own = preset.technique();
            ensure!(own == plain.name(), Error::Usage(format!("`{preset}` is a preset of `emberkit fx {own}`")));
        }
        let mut fx = emberkit::Fx::open(&one_name(&self.input)?, &self.reading.0, &self.output, self.timing.0.clone())?;
        (fx.effects, fx.guides, fx.ownership) = (vec![plain.into()], guides, self.ownership.0.clone());
        preset.into_iter().for_each(|preset| fx.adopt(preset));
        let animates = |start: &str| self.animate.iter().any(|animation| animation.starts_with(start));
        if fx.effects.len() == 1 && (!glow.is_empty() || animates(Glow::PREFIX)) {
            fx.effects.push(Effect::Bloom(bloom::Params::default()).into());
        }
        for (effect, given) in fx.effects.iter_mut().zip([&self.params.1, &glow]) {
            given.iter().try_for_each(|(name, text)| effect.hold(name, text))?;
        }
        if !self.tone.1.is_empty() || animates("exposure") {
            let has_curve = fx.needs_tone_mapping() || self.tone.1.iter().any(|(name, _)| name == "tone");
            fx.effects.push(
                Effect::Tone(tone::Params {
                    tone: if has_curve { self.tone.0.tone } else { tone::Curve::Clip },
                    ..self.tone.0
                })
                .into(),
            );
        }
        self.animate.iter().try_for_each(|animation| swing(&mut fx, animation))?;
        Ok(fx.run(&Bar::new("Reading"))?.into())
    }
}

/// Applies one `--animate`.
fn swing(fx: &mut emberkit::Fx, animation: &str) -> Result<(), Error> {
    let (flag, values) = animation
        .split_once('=')
        .ok_or(Error::Usage("`--animate` takes a flag and its values, as in blend=1:0.4".into()))?;
    let flag = flag.replace('_', "-");
    let (name, at) = match flag.strip_prefix(Glow::PREFIX) {
        Some(name) => (name, fx.effects.iter().position(|effect| effect.base.name() == "bloom").unwrap_or(0)),
        None => (flag.as_str(), if flag == "exposure" { fx.effects.len() - 1 } else { 0 }),
    };
    fx.swing(at, name, &values.split(':').collect::<Vec<_>>())
        .map_err(|error| Error::Usage(format!("in `--animate`, {error}")))
}
