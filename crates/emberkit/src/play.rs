//! `emberkit play`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use emberkit_core::flipbook::{Backdrop, PlayParams, Preview};
use emberkit_core::{Image, MAX_FRAMES};
use emberkit_files::animation::{Animation, Container};
use emberkit_files::flipbook::Opened;
use emberkit_files::{Output, extension, image};
use serde_json::json;

use crate::flags::{Flags, Usage};
use crate::progress::{self, Bar};
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit play out/flipbook.json --slow 10 --compare -o slow.webp
  emberkit play out/flipbook.json --at 2.25 -o still.png
  emberkit play out/flipbook.json --slow 4 -o frames/";

/// Play a flipbook as a GPU would, to a picture or an animation.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// A flipbook.json, or the folder that holds it.
    flipbook: PathBuf,
    /// A .webp, .gif or .png file, or a folder for numbered frames.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    params: Flags<PlayParams>,
    /// Play this extra pass in place of the colour.
    #[arg(long, value_name = "NAME")]
    pass: Option<String>,
}

impl Play {
    pub fn run(self) -> Result<Summary> {
        ensure!(
            self.params.0.at.is_none() || extension(&self.output) == "png",
            Usage("`--at` draws one PNG, so the output must end in .png".into())
        );
        let container = Container::of(&self.output).map_err(|error| Usage(error.to_string()))?;
        let params = self.params_for(container)?;
        let opened = Opened::open(&self.flipbook)?;
        let preview = Preview { book: &opened.book, sheet: opened.sheet(self.pass.as_deref())?, params: &params };
        let (size, count) = (preview.size(), if params.at.is_some() { 1 } else { preview.count() });
        ensure!(
            count <= MAX_FRAMES,
            "{}: that makes {count} frames, and the limit is {MAX_FRAMES}; lower `--slow`",
            opened.path.display()
        );

        let (output, name) = match container {
            Container::Frames => (Output::new(&self.output, &opened.files)?, Path::new("play")),
            _ => Output::for_file(&self.output, &opened.files)?,
        };
        if let Some(position) = params.at {
            image::write(&output, name, &Image::srgb(preview.draw(position)))?;
        } else {
            let draw = |index| Ok(Image::srgb(preview.draw(preview.position(index))));
            Animation { size, count, rate: params.fps, draw: &draw, profile: None, progress: &Bar::new("Playing") }
                .write(&output, name, container)
                .map_err(anyhow::Error::from_boxed)?;
        }
        let what = if count == 1 { "one picture".into() } else { format!("{count} frames") };
        let sides = if params.compare { "; cross-fade on the left, motion vectors on the right" } else { "" };
        let summary = Summary {
            facts: vec![("Played", format!("{what} of {size}{sides}"))],
            json: json!({ "frames": count, "size": size }),
        };
        Ok(summary.with_files(&progress::commit(output)?))
    }

    fn params_for(&self, container: Container) -> Result<PlayParams, Usage> {
        let mut params = self.params.0.clone();
        if params.at.is_none() && params.fps > container.max_rate() {
            return Err(Usage(format!(
                "viewers play this format at up to {} frames a second; lower `--fps`",
                container.max_rate()
            )));
        }
        if container == Container::Gif {
            params.backdrop.get_or_insert(Backdrop::Dark);
        }
        Ok(params)
    }
}
