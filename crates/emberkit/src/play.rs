//! Plays a flipbook to a picture or an animation.

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::{Backdrop, PlayParams, Preview};
use emberkit_core::params::Parameters;
use emberkit_core::{Image, MAX_FRAMES, Progress, Size, check_room};
use emberkit_files::animation::{Animation, Container, frame_name};
use emberkit_files::flipbook::Opened;
use emberkit_files::paths::folder_of;
use emberkit_files::{Asset, Output, Problem, Unrecorded, Written, extension, image};

use crate::ownership::commit;
use crate::report::{self, Fact, Report};
use crate::{Error, Ownership};

/// Plays a flipbook as a GPU would.
#[derive(Clone, Debug, Default)]
pub struct Play {
    /// A `flipbook.json`, or the folder that holds it.
    pub flipbook: PathBuf,
    /// A .webp, .gif or .png file, or a folder for numbered frames.
    pub output: PathBuf,
    /// How to show it.
    pub params: PlayParams,
    /// An extra pass to play in place of the colour.
    pub pass: Option<String>,
    /// What numbered frames are called.
    pub ownership: Ownership,
}

/// What a [`Play`] drew.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct PlayReport {
    /// How many pictures.
    pub frames: usize,
    /// The size of each.
    pub size: Size,
    /// Whether each has a cross-fade beside it.
    pub compared: bool,
    /// Its files.
    #[serde(flatten)]
    pub written: Written,
}

impl Play {
    /// With every setting at its default.
    pub fn new(flipbook: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self { flipbook: flipbook.into(), output: output.into(), ..Self::default() }
    }

    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<PlayReport, Error> {
        if self.params.at.is_some() && extension(&self.output) != "png" {
            return Err(Error::usage("`.at` draws one PNG, so the output must end in .png"));
        }
        let container = Container::of(&self.output).map_err(Error::usage)?;
        let (params, opened) = (self.params_for(container)?, Opened::open(&self.flipbook)?);
        let preview = Preview { book: &opened.book, sheet: opened.sheet(self.pass.as_deref())?, params: &params };
        let (size, count) = (preview.size(), if params.at.is_some() { 1 } else { preview.count() });
        if count > MAX_FRAMES {
            return Err(Error::unusable(
                &opened.path,
                format!("that makes {count} frames, and the limit is {MAX_FRAMES}; lower `.slow`"),
            ));
        }
        check_room(size.area() * 64).map_err(|cause| Problem::NoRoom(cause).at(&opened.path))?;
        let stem = self.ownership.name.as_deref().unwrap_or("play");
        let (output, name) = match container {
            Container::Frames => (self.folder(&opened)?, Path::new(stem)),
            _ => Output::for_file(&self.output, &opened.files)?,
        };
        if let Some(position) = params.at {
            image::write(&output, name, &Image::srgb(preview.draw(position)))?;
        } else {
            progress.begin("Playing");
            let draw = |index| Ok(Image::srgb(preview.draw(preview.position(index))));
            Animation { size, count, rate: params.fps, draw: &draw, progress }.write(&output, name, container)?;
        }
        Ok(PlayReport { frames: count, size, compared: params.compare, written: commit(output, progress)? })
    }

    fn folder(&self, opened: &Opened) -> Result<Output, Error> {
        let asset =
            self.ownership.asset("play", "flipbook", &opened.manifest.title(), Some(folder_of(&opened.path)))?;
        let earlier = (0..)
            .map(|index| PathBuf::from(frame_name("play", index, "png")))
            .take_while(|name| self.output.join(name).is_file());
        let unrecorded =
            if self.ownership.name.is_none() { Unrecorded::Own(earlier.collect()) } else { Unrecorded::Nothing };
        Ok(Output::for_asset(&self.output, Asset { unrecorded, ..asset }, &opened.files)?)
    }

    fn params_for(&self, container: Container) -> Result<PlayParams, Error> {
        let (mut params, limit) = (self.params.clone(), container.max_rate());
        params.check()?;
        if params.at.is_none() && params.fps > limit {
            return Err(Error::usage(format!(
                "viewers play this format at up to {limit} frames a second; lower `.fps`"
            )));
        }
        if container == Container::Gif {
            params.backdrop.get_or_insert(Backdrop::Dark);
        }
        Ok(params)
    }
}

impl Report for PlayReport {
    fn facts(&self) -> Vec<Fact> {
        let sides = if self.compared { "; cross-fade on the left, motion vectors on the right" } else { "" };
        [
            vec![("Played", format!("{} of {}{sides}", report::pictures(self.frames), self.size))],
            report::of_files(&self.written),
        ]
        .concat()
    }
}
