//! What `fx` and `render` share: drawing a scene to a picture, an animation or a folder of frames.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail};
use emberkit_core::effects::Clock;
use emberkit_core::flipbook::DEFAULT_RATE;
use emberkit_core::{FrameSource, MAX_FRAMES};
use emberkit_files::animation::{Animation, Container, frame_name};
use emberkit_files::input::Input;
use emberkit_files::{Output, extension, image};
use emberkit_scene::{Depth, FilmParams, Gpu, GpuError, Moment, Painter, Scene};
use serde_json::json;

use crate::flags::Usage;
use crate::progress::{self, Bar};
use crate::summary::Summary;

/// The extensions that hold one picture. PNG can also hold an animation.
pub const STILLS: [&str; 5] = ["png", "jpg", "jpeg", "tga", "exr"];

/// Fails unless `path` is something that can be written, before any input is read.
pub fn check_output(path: &Path, params: &FilmParams) -> Result<(), Usage> {
    match Container::of(path) {
        Err(_) if params.duration.is_none() && STILLS.contains(&extension(path).as_str()) => Ok(()),
        Err(_) if params.duration.is_none() => {
            Err(Usage(format!("{}: use .png, .jpg, .tga, .exr, .webp, .gif, or a folder for frames", path.display())))
        }
        other => other.map(drop).map_err(|error| Usage(error.to_string())),
    }
}

/// What the pictures for `path` hold.
pub fn depth_of(path: &Path, params: &FilmParams) -> Depth {
    let is_folder = matches!(Container::of(path), Ok(Container::Frames));
    let format = if is_folder { params.frame_format.to_string() } else { extension(path) };
    if format == "exr" { Depth::Halves } else { Depth::Bytes }
}

/// Opens an adapter while `load` runs, since each takes a while.
pub fn beside_adapter<T>(load: impl FnOnce() -> T) -> (Result<Gpu, GpuError>, T) {
    std::thread::scope(|scope| {
        let (gpu, loaded) = (scope.spawn(Gpu::new), load());
        (gpu.join().expect("opening an adapter does not panic"), loaded)
    })
}

/// How many frames are drawn, and how many a second.
pub struct Timing {
    pub rate: f64,
    pub count: usize,
}

impl Timing {
    /// `footage` gives what `params` leave open.
    pub fn new(params: &FilmParams, output: &Path, footage: Option<&Input>) -> Result<Self, Usage> {
        let limit = Container::of(output).map_or(f64::MAX, Container::max_rate);
        let rate = params.fps.unwrap_or(footage.and_then(|footage| footage.rate).unwrap_or(DEFAULT_RATE).min(limit));
        let count = params
            .duration
            .map_or(footage.map_or(1, Input::count), |seconds| ((seconds * rate).round() as usize).max(1));
        if count > MAX_FRAMES {
            return Err(Usage(format!("that makes {count} frames, and the limit is {MAX_FRAMES}; lower `--duration`")));
        }
        if count > 1 && rate > limit {
            return Err(Usage(format!("viewers play this format at up to {limit} frames a second; lower `--fps`")));
        }
        Ok(Self { rate, count })
    }
}

pub struct Film<'a> {
    pub scene: &'a Scene,
    pub params: &'a FilmParams,
    pub output: &'a Path,
    /// What numbered frames are called.
    pub name: &'a str,
    /// Whether each frame of the backdrop makes one frame, whatever the rate.
    pub follows_backdrop: bool,
}

impl Film<'_> {
    pub fn write(&self, gpu: &Gpu) -> Result<Summary> {
        let Self { scene, params, output: path, .. } = *self;
        let (backdrop, footage) = (scene.backdrop.as_ref(), scene.backdrop_frames());
        let container = Container::of(path).ok();
        let Timing { rate, count } = Timing::new(params, path, backdrop.filter(|_| self.follows_backdrop))?;
        let period = params.duration.filter(|_| !params.no_loop).map(|_| count as f64 / rate);
        let moment = |index: usize| {
            let seconds = params.time + index as f64 / rate;
            Moment {
                clock: Clock { seconds, period },
                frame: if self.follows_backdrop { index } else { scene.frame_at(seconds) },
            }
        };

        let inputs: Vec<&PathBuf> = scene.files().collect();
        let (output, name) = match container {
            Some(Container::Frames) => (Output::new(path, inputs)?, Path::new("")),
            _ => Output::for_file(path, inputs)?,
        };
        let painter = Painter::new(gpu, scene, depth_of(path, params)).map_err(Error::from_boxed)?;
        let profile = backdrop.and_then(|backdrop| image::profile(&backdrop.files[0]));
        let (draw, bar) = (|index| painter.draw(scene, moment(index)), Bar::new("Drawing"));
        let animation =
            Animation { size: scene.size, count, rate, draw: &draw, profile: profile.as_deref(), progress: &bar };
        let (format, stem) = (params.frame_format, |index| backdrop?.stem(index));
        let numbered = |index| frame_name(self.name, index, &format.to_string());
        match container {
            Some(Container::Frames) if self.follows_backdrop && count == footage && stem(0).is_some() => {
                animation.write_named(&output, |index| format!("{}.{format}", stem(index).unwrap_or_default()))
            }
            Some(Container::Frames) => animation.write_named(&output, numbered),
            _ if count == 1 && STILLS.contains(&extension(path).as_str()) => {
                draw(0).and_then(|picture| Ok(image::write_with_profile(&output, name, &picture, animation.profile)?))
            }
            Some(container) => animation.write(&output, name, container),
            None => bail!(Usage(format!(
                "{}: holds one picture, but there are {count}; write to .webp, .gif, .png or a folder",
                path.display()
            ))),
        }
        .map_err(Error::from_boxed)?;
        drop(bar);

        let what = if count == 1 { "one picture".into() } else { format!("{count} frames") };
        let pace = if count == 1 { String::new() } else { format!(", {} a second", (rate * 100.0).round() / 100.0) };
        let mut facts = vec![("Drew", format!("{what} of {}{pace}", scene.size)), ("Adapter", gpu.info.name.clone())];
        if container == Some(Container::Frames) && output.path(numbered(count)).exists() {
            facts.push(("Note", format!("{} and any after it are older, and were left as they are", numbered(count))));
        }
        let json = json!({ "frames": count, "size": scene.size, "fps": rate, "adapter": gpu.info.name });
        Ok(Summary { facts, json }.with_files(&progress::commit(output)?))
    }
}
