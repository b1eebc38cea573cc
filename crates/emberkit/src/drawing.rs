//! What `fx` and `render` share: drawing a scene to a picture, an animation or a folder of frames.

use std::path::{Path, PathBuf};

use emberkit_core::effects::Clock;
use emberkit_core::flipbook::DEFAULT_RATE;
use emberkit_core::{FrameSource, MAX_FRAMES, Progress, Size};
use emberkit_files::animation::{Animation, Container, frame_name};
use emberkit_files::input::Input;
use emberkit_files::{Asset, Output, Written, extension, image};
use emberkit_scene::{Compositor, Depth, Gpu, GpuError, Moment, Scene, TimeParams};

use crate::Error;
use crate::ownership::commit;
use crate::report::{self, Fact, Report};

/// What an [`Fx`](crate::Fx) or a [`Render`](crate::Render) drew.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DrawReport {
    /// How many pictures.
    pub frames: usize,
    /// The size of each.
    pub size: Size,
    /// How many there are to a second.
    pub fps: f64,
    /// What drew them.
    pub adapter: String,
    /// A frame that was already in the folder, and that a reader would take for the next of the sequence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub older_frame: Option<String>,
    /// Their files.
    #[serde(flatten)]
    pub written: Written,
}

/// Whether `path` has an extension that holds one picture. PNG can also hold an animation.
pub fn is_still(path: &Path) -> bool {
    ["png", "jpg", "jpeg", "tga", "exr"].contains(&extension(path).as_str())
}

/// Fails unless `path` is something that can be written, before any input is read.
pub fn check_output(path: &Path, timing: &TimeParams) -> Result<(), Error> {
    match Container::of(path) {
        Err(_) if timing.duration.is_none() && is_still(path) => Ok(()),
        Err(_) if timing.duration.is_none() => Err(Error::usage(format!(
            "{}: use .png, .jpg, .tga, .exr, .webp, .gif, or a folder for frames",
            path.display()
        ))),
        other => other.map(drop).map_err(Error::usage),
    }
}

/// What the pictures for `path` hold.
pub fn depth_of(path: &Path, timing: &TimeParams) -> Depth {
    let is_folder = matches!(Container::of(path), Ok(Container::Frames));
    let format = if is_folder { timing.frame_format.to_string() } else { extension(path) };
    if format == "exr" { Depth::Halves } else { Depth::Bytes }
}

/// Opens an adapter while `load` runs, since each takes a while.
pub fn beside_adapter<T>(load: impl FnOnce() -> T) -> (Result<Gpu, GpuError>, T) {
    std::thread::scope(|scope| {
        let (gpu, loaded) = (scope.spawn(Gpu::new), load());
        (gpu.join().unwrap_or(Err(GpuError::NoAdapter)), loaded)
    })
}

/// How many frames are drawn, and how many a second.
pub struct Pace {
    pub rate: f64,
    pub count: usize,
}

impl Pace {
    /// `backdrop` gives what `timing` leaves open.
    pub fn new(timing: &TimeParams, output: &Path, backdrop: Option<&Input>) -> Result<Self, Error> {
        let limit = Container::of(output).map_or(f64::MAX, Container::max_rate);
        let rate = timing.fps.unwrap_or(backdrop.and_then(|backdrop| backdrop.rate).unwrap_or(DEFAULT_RATE).min(limit));
        let count = timing
            .duration
            .map_or(backdrop.map_or(1, Input::count), |seconds| ((seconds * rate).round() as usize).max(1));
        if count > MAX_FRAMES {
            return Err(Error::usage(format!(
                "that makes {count} frames, and the limit is {MAX_FRAMES}; lower `.duration`"
            )));
        }
        if count > 1 && rate > limit {
            return Err(Error::usage(format!(
                "viewers play this format at up to {limit} frames a second; lower `.fps`"
            )));
        }
        Ok(Self { rate, count })
    }
}

pub struct Drawing<'a> {
    pub scene: &'a Scene,
    pub timing: &'a TimeParams,
    pub output: &'a Path,
    /// The scene's own file, if it has one.
    pub file: Option<&'a PathBuf>,
    /// What numbered frames belong to, and are called after.
    pub asset: Asset,
    /// Whether each frame of the backdrop makes one frame, whatever the rate.
    pub follows_backdrop: bool,
    /// Whether such a frame keeps the name of its file.
    pub keeps_names: bool,
}

impl Drawing<'_> {
    pub fn write(&self, gpu: &Gpu, progress: &dyn Progress) -> Result<DrawReport, Error> {
        let Self { scene, timing, output: path, .. } = *self;
        let (backdrop, container) = (scene.backdrop.as_ref(), Container::of(path).ok());
        let Pace { rate, count } = Pace::new(timing, path, backdrop.filter(|_| self.follows_backdrop))?;
        let period = timing.duration.filter(|_| !timing.no_loop).map(|_| count as f64 / rate);
        let moment = |index: usize| {
            let seconds = timing.time + index as f64 / rate;
            Moment {
                clock: Clock { seconds, period },
                frame: if self.follows_backdrop { index } else { scene.frame_at(seconds) },
            }
        };
        let inputs = scene.files().chain(self.file);
        let (output, name) = match container {
            Some(Container::Frames) => (Output::for_asset(path, self.asset.clone(), inputs)?, Path::new("")),
            _ => Output::for_file(path, inputs)?,
        };
        progress.begin("Drawing");
        let compositor = Compositor::new(gpu, scene, depth_of(path, timing))?;
        let draw = |index| compositor.draw(scene, moment(index));
        let animation = Animation { size: scene.size, count, rate, draw: &draw, progress };
        let (format, keeps_names) =
            (timing.frame_format.to_string(), self.keeps_names && count == scene.backdrop_frames());
        let own_name = |index| Some(format!("{}.{format}", backdrop.filter(|_| keeps_names)?.stem(index)?));
        match container {
            Some(Container::Frames) => animation.write_named(&output, |index| {
                own_name(index).unwrap_or_else(|| frame_name(&self.asset.name, index, &format))
            })?,
            _ if count == 1 && is_still(path) => image::write(&output, name, &draw(0)?)?,
            Some(container) => animation.write(&output, name, container)?,
            None => {
                let cure = "write to .webp, .gif, .png or a folder";
                return Err(Error::usage(format!(
                    "{}: holds one picture, but there are {count}; {cure}",
                    path.display()
                )));
            }
        }
        let (written, next) = (commit(output, progress)?, frame_name(&self.asset.name, count, &format));
        Ok(DrawReport {
            older_frame: path.join(&next).exists().then_some(next),
            frames: count,
            size: scene.size,
            fps: rate,
            adapter: gpu.info.name.clone(),
            written,
        })
    }
}

impl Report for DrawReport {
    fn facts(&self) -> Vec<Fact> {
        let pace =
            if self.frames == 1 { String::new() } else { format!(", {} a second", (self.fps * 100.0).round() / 100.0) };
        let own = vec![
            ("Drew", format!("{} of {}{pace}", report::pictures(self.frames), self.size)),
            ("Adapter", self.adapter.clone()),
        ];
        let older = |name| ("Note", format!("{name} and any after it are older, and were left as they are"));
        own.into_iter().chain(self.older_frame.as_ref().map(older)).chain(report::of_files(&self.written)).collect()
    }
}
