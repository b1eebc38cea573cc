//! `emberkit demo`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use emberkit_bake::flipbook::{Sources, bake};
use emberkit_core::color::quantize;
use emberkit_core::flipbook::Params;
use emberkit_core::samples::Smoke;
use emberkit_core::{Image, Samples};
use emberkit_export::report::Gallery;
use emberkit_files::flipbook::Manifest;
use emberkit_files::{Output, image};

use crate::progress::{self, Bar};
use crate::report;
use crate::summary::Summary;

const SIDE: usize = 384;
const FRAMES: usize = 33;
const KEYS: usize = 9;

/// Write a gallery of all five techniques, each beside the method that it replaces, from inputs of its own.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  emberkit demo\n  emberkit demo -o showcase")]
pub struct Demo {
    /// The folder to write to.
    #[arg(short, long, value_name = "DIR", default_value = "demo")]
    output: PathBuf,
}

impl Demo {
    pub fn run(self) -> Result<Summary> {
        let output = Output::new(&self.output, [])?;
        let bar = Bar::new("Making and baking smoke");
        let smoke = Smoke::new(SIDE, FRAMES);
        let sources = Sources::new(&smoke.color);
        let baked = bake(&sources, &Params { frames: Some(KEYS), ..Params::default() }, &bar)?;
        drop(bar);

        let mut manifest = Manifest::new(&baked.flipbook, "smoke", baked.format);
        manifest.write(&baked.flipbook, None, &output)?;
        let summary = Summary::of_bake(&baked, &manifest, &sources, None);
        let smoke_animation = report::write(&output, "flipbook.html", "smoke", &baked.flipbook, &manifest, &summary)?;
        write_sources(&output, &smoke)?;
        let mut files = progress::commit(output)?;

        // The scenes read the flipbook, so it had to be in place first.
        let missing = rest(&self.output, &mut files)?;
        let (output, page) = (
            Output::new(&self.output, [])?,
            Gallery { smoke: &smoke_animation, animation: report::ANIMATION, missing: missing.as_deref() },
        );
        output.write("index.html", page.html().as_bytes())?;
        files.extend(progress::commit(output)?);
        let mut summary = summary.with_files(&files);
        summary.facts.retain(|fact| fact.0 != "Wrote");
        summary.facts.extend(missing.map(|cause| ("Note", format!("the other techniques were left out: {cause}"))));
        summary.facts.push(("Open", self.output.join("index.html").display().to_string()));
        Ok(summary)
    }
}

/// Draws the techniques that need a GPU, or says why it cannot.
#[cfg(feature = "gpu")]
fn rest(folder: &Path, files: &mut Vec<PathBuf>) -> Result<Option<String>> {
    match emberkit_scene::Gpu::new() {
        Ok(gpu) => crate::gallery::draw(&gpu, folder).map(|drawn| files.extend(drawn)).map(|()| None),
        Err(error) => Ok(Some(error.to_string())),
    }
}

#[cfg(not(feature = "gpu"))]
fn rest(_: &Path, _: &mut Vec<PathBuf>) -> Result<Option<String>> {
    Ok(Some("this build has no `gpu` feature; install emberkit with its default features".into()))
}

/// The smoke's frames and velocity pass, for trying `emberkit flipbook` on.
fn write_sources(output: &Output, smoke: &Smoke) -> Result<()> {
    /// The speed, in pixels a frame, that spans 8 bits.
    const VELOCITY_RANGE: f32 = 24.0;
    for (index, (color, velocity)) in smoke.color.iter().zip(&smoke.velocity).enumerate() {
        let velocity = velocity.to_picture().map(|speed| quantize((speed / VELOCITY_RANGE + 0.5).with_w(1.0)));
        image::write(output, format!("frames/smoke_{index:04}.png"), color)?;
        image::write(output, format!("velocity/smoke_{index:04}.png"), &Image::data(Samples::Bytes(velocity)))?;
    }
    Ok(())
}
