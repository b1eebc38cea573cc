//! The gallery of all five techniques.

#[cfg(feature = "gpu")]
mod gallery;

use std::path::{Path, PathBuf};

use emberkit_bake::flipbook::{Sources, bake};
use emberkit_core::color::quantize;
use emberkit_core::flipbook::{Backdrop, Budget, Flipbook, Params, PassName, PlayParams, Preview};
use emberkit_core::samples::Explosion;
use emberkit_core::{Image, Progress, Samples, Vec4};
use emberkit_export::pages::{Gallery, Manual};
use emberkit_files::animation::{Animation, Container};
use emberkit_files::paths::files_below;
use emberkit_files::{Asset, Output, Problem, Terms, Unrecorded, image};

use crate::flipbook::page;
use crate::ownership::commit;
use crate::report::{Fact, Report};
use crate::{BakeReport, Error, Export, targets};

const SIDE: usize = 384;
const FRAMES: usize = 61;
const KEYS: usize = 16;
const BUDGET: Budget = Budget(2_000_000);
/// The smallest kind of animation that this build can write and a browser can show.
const ANIMATION: &str = if cfg!(feature = "webp") { "webp" } else { "png" };
const START: &str = "index.html";

/// Writes a gallery of all five techniques, each beside the method that it replaces, from inputs of its own.
#[derive(Clone, Debug, Default)]
pub struct Demo {
    /// The folder to write to.
    pub output: PathBuf,
    /// See [`Ownership::force`](crate::Ownership::force).
    pub force: bool,
    /// Each command's name and help, for the gallery's manual.
    pub commands: Vec<(String, String)>,
}

/// What a [`Demo`] made.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DemoReport {
    /// Its flipbook, with all the demo's files.
    #[serde(flatten)]
    pub bake: BakeReport,
    /// Why the other techniques were left out, if they were.
    pub missing: Option<String>,
}

impl Demo {
    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<DemoReport, Error> {
        let is_demo = std::fs::read_to_string(self.output.join("flipbook.html"))
            .is_ok_and(|page| page.contains("· emberkit</title>"));
        let unrecorded = Unrecorded::Mixed(if is_demo { files_below(&self.output) } else { Vec::new() });
        let asset = Asset {
            job: "demo",
            kind: "gallery",
            name: "demo".into(),
            force: self.force,
            unrecorded,
            ..Asset::default()
        };
        let output = Output::for_asset(&self.output, asset, [])?;
        output.check_free(START)?;
        // Each part reads the files of those before it, so all are made elsewhere first.
        let workshop =
            tempfile::tempdir().map_err(|error| Problem::Write(error.to_string()).at(&std::env::temp_dir()))?;
        let mut bake = flipbook(workshop.path(), progress)?;
        Export::new(&targets::Web, workshop.path(), workshop.path().join("player")).run(progress)?;
        let missing = rest(workshop.path(), progress)?;
        for name in files_below(workshop.path()) {
            let bytes = std::fs::read(workshop.path().join(&name)).map_err(|error| Problem::Read(error).at(&name))?;
            output.write_on(
                if name.starts_with("scenes") { Terms::artists() } else { Terms::default() },
                name,
                &bytes,
            )?;
        }
        output.write(
            START,
            Gallery { folder: &self.output, animation: ANIMATION, missing: missing.as_deref() }.html().as_bytes(),
        )?;
        output.write("manual.html", Manual { commands: &self.commands }.to_string().as_bytes())?;
        (bake.start, bake.written) = (Some(output.path(START)), commit(output, progress)?);
        Ok(DemoReport { bake, missing })
    }
}

impl Report for DemoReport {
    fn facts(&self) -> Vec<Fact> {
        let mut facts = self.bake.facts();
        let wrote = facts.iter_mut().find(|fact| fact.0 == "Wrote");
        match (wrote, &self.missing) {
            (Some(wrote), Some(cause)) => *wrote = ("Note", format!("the other techniques were left out: {cause}")),
            _ => facts.retain(|fact| fact.0 != "Wrote"),
        }
        facts
    }
}

fn flipbook(folder: &Path, progress: &dyn Progress) -> Result<BakeReport, Error> {
    progress.begin("Making and baking an explosion");
    let (explosion, output) = (Explosion::new(SIDE, FRAMES), Output::new(folder, [])?);
    let baked_as = |name, sources: &Sources, params: Params, output: &Output| {
        let baked = bake(sources, &params, progress).map_err(|cause| Error::of_bake(folder, cause))?;
        let mut report = BakeReport::new(name, &baked, sources);
        report.flipbook.write(&baked.flipbook, None, output)?;
        Ok::<_, Error>((baked, report))
    };
    let sources = Sources::new(&explosion.color);
    let (baked, report) = baked_as("explosion", &sources, Params { frames: Some(KEYS), ..Params::default() }, &output)?;
    page::write(&output, "flipbook.html", &baked, &sources, &report, progress)?;
    write_slow_motion(&output, &baked.flipbook, progress)?;
    write_sources(&output, &explosion)?;
    commit(output, progress)?;

    progress.begin("Baking its six-way maps");
    let ([positive, negative], output) = (&explosion.six_way, Output::new(&folder.join("lit"), [])?);
    let sources = Sources { passes: vec![(PassName::six_way(), negative)], ..Sources::new(positive) };
    baked_as("lit_explosion", &sources, Params { budget: Some(BUDGET), ..Params::default() }, &output)?;
    commit(output, progress).map(|_| report)
}

/// The fireball, beside a cross-fade of the same keys.
fn write_slow_motion(output: &Output, book: &Flipbook, progress: &dyn Progress) -> Result<(), Error> {
    let params = PlayParams { slow: 10.0, compare: true, backdrop: Some(Backdrop::Dark), ..PlayParams::default() };
    let (preview, name) =
        (Preview { book, sheet: &book.color, params: &params }, PathBuf::from(format!("explosion_slow.{ANIMATION}")));
    let draw = |index| Ok(Image::srgb(preview.draw(preview.position(index))));
    let animation =
        Animation { size: preview.size(), count: preview.count() / 2, rate: params.fps, draw: &draw, progress };
    Ok(animation.write(output, &name, Container::of(&name)?)?)
}

/// Draws the techniques that need a GPU, or says why it cannot.
#[cfg(feature = "gpu")]
fn rest(folder: &Path, progress: &dyn Progress) -> Result<Option<String>, Error> {
    match emberkit_scene::Gpu::new() {
        Ok(gpu) => gallery::draw(&gpu, folder, progress).map(|()| None),
        Err(error) => Ok(Some(error.to_string())),
    }
}

#[cfg(not(feature = "gpu"))]
fn rest(_: &Path, _: &dyn Progress) -> Result<Option<String>, Error> {
    Ok(Some("this build has no `gpu` feature; install emberkit with its default features".into()))
}

/// The explosion's frames and passes, for trying `emberkit flipbook` on.
fn write_sources(output: &Output, explosion: &Explosion) -> Result<(), Error> {
    /// The speed, in pixels a frame, that spans 8 bits.
    const VELOCITY_RANGE: f32 = 40.0;
    let in_bytes = |image: &Image, map: fn(Vec4) -> Vec4| {
        Image::data(Samples::Bytes(image.to_picture().map(|pixel| quantize(map(pixel)))))
    };
    for index in 0..FRAMES {
        let write =
            |folder: &str, image: &Image| image::write(output, format!("{folder}/explosion_{index:04}.png"), image);
        write("frames", &explosion.color[index])?;
        write("velocity", &in_bytes(&explosion.velocity[index], |speed| (speed / VELOCITY_RANGE + 0.5).with_w(1.0)))?;
        write("positive", &in_bytes(&explosion.six_way[0][index], |light| light))?;
        write("negative", &in_bytes(&explosion.six_way[1][index], |light| light))?;
    }
    Ok(())
}
