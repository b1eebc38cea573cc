//! `emberkit fx`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Adjustable, Animated, Ease, Parameters, Track, Value};
use emberkit_core::{FrameSource, bloom, edges, haze, tone};
use emberkit_files::animation::Container;
use emberkit_files::extension;
use emberkit_files::guides::{GuideParams, Guides};
use emberkit_files::input::{Input, InputParams, Widen, one_name};
use emberkit_scene::{Depth, FilmParams, Scene};

use crate::film::{self, Film, Timing};
use crate::flags::{Flags, Prefix, Usage};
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
    film: Flags<FilmParams>,
    /// Take a number through these values and back, once over the animation, as in blend=1:0.4. May be repeated.
    #[arg(long, value_name = "FLAG=A:B")]
    animate: Vec<String>,
    #[command(flatten, next_help_heading = "Tone mapping, which is on for float input or if one of these is given")]
    tone: Flags<tone::Params>,
    #[command(flatten, next_help_heading = "Reading")]
    reading: Flags<InputParams>,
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
            bail!(Usage(format!("`--{name}` does nothing for {}", effect(P::default()).name())));
        }
        self.job.run(effect, Extras { preset: self.preset, guides: self.guides.0, glow: self.glow.1 })
    }
}

impl<P: Parameters> Job<P> {
    fn run(self, effect: fn(P) -> Effect, mut extras: Extras) -> Result<Summary> {
        let (plain, film) = (effect(P::default()), &self.film.0);
        film::check_output(&self.output, film)?;
        if let Some(preset) = extras.preset {
            let own = preset.technique();
            ensure!(own == plain.name(), Usage(format!("`{preset}` is a preset of `emberkit fx {own}`")));
        }
        let (gpu, input) =
            film::beside_adapter(|| Input::open_pictures(&one_name(&self.input)?, &self.reading.0, self.widen()));
        let input = input?;
        let effects = self.chain(plain, &mut extras, &input)?;
        let (name, guides) = (input.name.clone(), Guides::open(extras.guides, Some(&input))?);
        let scene = Scene { size: input.size(), backdrop: Some(input), world: None, guides, effects };
        Film { scene: &scene, params: film, output: &self.output, name: &name, follows_backdrop: true }.write(&gpu?)
    }

    fn widen(&self) -> Widen {
        match Container::of(&self.output) {
            _ if self.film.0.duration.is_some() => Widen::Never,
            Ok(Container::Frames) => Widen::Always,
            _ if film::STILLS.contains(&extension(&self.output).as_str()) => Widen::Never,
            _ => Widen::FromFirst,
        }
    }

    fn chain(&self, plain: Effect, extras: &mut Extras, input: &Input) -> Result<Vec<Animated<Effect>>> {
        let mut chain = extras.preset.map_or(vec![plain], |preset| extras.guides.adopt(preset, input.size()));
        let animates = |start: &str| self.animate.iter().any(|animation| animation.starts_with(start));
        if chain.len() == 1 && (!extras.glow.is_empty() || animates(Glow::PREFIX)) {
            chain.push(Effect::Bloom(bloom::Params::default()));
        }
        for (effect, given) in chain.iter_mut().zip([&self.params.1, &extras.glow]) {
            given.iter().try_for_each(|(name, text)| effect.adjust(name, text))?;
        }
        if let Effect::Edges(edges::Params { lines: edges::Lines::Geometry | edges::Lines::Both, .. }) = chain[0] {
            let GuideParams { depth, normals, maps, .. } = &extras.guides;
            ensure!(
                depth.is_some() || normals.is_some() || maps.is_some(),
                Usage("lines from geometry need `--depth` or `--normals`".into())
            );
        }
        let is_hdr = film::depth_of(&self.output, &self.film.0) == Depth::Bytes && input.is_float;
        if is_hdr || !self.tone.1.is_empty() || animates("exposure") {
            let has_curve = is_hdr || self.tone.1.iter().any(|(name, _)| name == "tone");
            chain.push(Effect::Tone(tone::Params {
                tone: if has_curve { self.tone.0.tone } else { tone::Curve::Clip },
                ..self.tone.0
            }));
        }
        let mut chain: Vec<Animated<Effect>> = chain.into_iter().map(Animated::from).collect();
        self.add_keys(&mut chain, input)?;
        // Lines are screen values already, and a curve would grey their paper.
        if is_hdr && chain[0].base.name() == "edges" {
            chain.rotate_right(1);
        }
        Ok(chain)
    }

    fn add_keys(&self, chain: &mut [Animated<Effect>], input: &Input) -> Result<(), Usage> {
        let film = &self.film.0;
        let Timing { rate, count } = Timing::new(film, &self.output, Some(input))?;
        if count == 1 && !self.animate.is_empty() {
            return Err(Usage("`--animate` on one picture needs `--duration`".into()));
        }
        // An animation of a still picture must have something that moves.
        let pulse = match &chain[0].base {
            _ if !self.animate.is_empty() || input.count() > 1 || count == 1 => None,
            Effect::Edges(edges) => Some(format!("sensitivity={}:{}", edges.sensitivity, edges.sensitivity * 0.5)),
            Effect::Bloom(bloom) => Some(format!("intensity={}:{}", bloom.intensity, bloom.intensity * 0.3)),
            _ => None,
        };
        for animation in self.animate.iter().chain(&pulse) {
            let (flag, values) = animation
                .split_once('=')
                .ok_or(Usage("`--animate` takes a flag and its values, as in blend=1:0.4".into()))?;
            let values: Vec<&str> = values.split(':').collect();
            let key = |at: usize| {
                (film.time + count as f64 / rate * at as f64 / values.len() as f64, values[at % values.len()].into())
            };
            let track = Track { keys: (0..=values.len()).map(key).collect(), ease: Ease::Smooth, repeat: true };
            let flag = flag.replace('_', "-");
            let (name, place) = match flag.strip_prefix(Glow::PREFIX) {
                Some(name) => (name, chain.iter().position(|effect| effect.base.name() == "bloom").unwrap_or(0)),
                None => (flag.as_str(), if flag == "exposure" { chain.len() - 1 } else { 0 }),
            };
            chain[place].animate(name, track).map_err(|error| Usage(format!("in `--animate`, {error}")))?;
        }
        Ok(())
    }
}
