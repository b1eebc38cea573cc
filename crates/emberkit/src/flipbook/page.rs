//! The web page for a bake, with its slow-motion animation.

use std::path::Path;

use emberkit_core::flipbook::{Backdrop, Flipbook, PlayParams, Preview};
use emberkit_core::{Image, Progress};
use emberkit_export::pages;
use emberkit_files::Output;
use emberkit_files::animation::{Animation, Container};

use crate::{BakeReport, Error, Report, as_flags};

/// The smallest kind of animation that this build can write and a browser can show.
pub const ANIMATION: &str = if cfg!(feature = "webp") { "webp" } else { "png" };

const SLOW: f64 = 10.0;

/// A longer animation is cut down to its middle, so that the page stays quick to make and to open.
const MAX_FRAMES: usize = 400;
const MAX_PIXELS: usize = 100_000_000;

/// Adds the page as `page`. Returns the name of its animation.
pub fn write(
    output: &Output,
    page: &str,
    book: &Flipbook,
    report: &BakeReport,
    progress: &dyn Progress,
) -> Result<String, Error> {
    progress.begin("Drawing the report");
    let (manifest, name) = (&report.flipbook, &report.flipbook.title());
    let params = PlayParams { slow: SLOW, compare: true, backdrop: Some(Backdrop::Dark), ..PlayParams::default() };
    let preview = Preview { book, sheet: &book.color, params: &params };
    let count = preview.count().min((MAX_PIXELS / preview.size().area()).clamp(30, MAX_FRAMES));
    let first = (preview.count() - count) / 2;
    let animation = format!("{name}_slow.{ANIMATION}");
    let draw = |index| Ok(Image::srgb(preview.draw(preview.position(first + index))));
    Animation { size: preview.size(), count, rate: params.fps, draw: &draw, progress }.write(
        output,
        Path::new(&animation),
        Container::of(Path::new(&animation))?,
    )?;

    let [from, to] = [first, first + count - 1].map(|index| preview.position(index));
    let caption = format!("{SLOW} times slower than the source, from key {from:.0} to key {to:.0}.");
    let sheets: Vec<&str> = manifest.names().filter(|name| name.to_lowercase().ends_with(".png")).collect();
    let facts: Vec<_> = report.facts().into_iter().map(|(label, text)| (label, as_flags(&text))).collect();
    let text = pages::Report { title: name, animation: &animation, caption: &caption, facts: &facts, sheets: &sheets };
    output.write(page, text.html().as_bytes())?;
    Ok(animation)
}
