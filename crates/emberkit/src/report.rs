//! The web page for a bake, with its slow-motion animation.

use std::path::Path;

use anyhow::Result;
use emberkit_core::Image;
use emberkit_core::flipbook::{Backdrop, Flipbook, PlayParams, Preview};
use emberkit_export::report::Report;
use emberkit_files::Output;
use emberkit_files::animation::{Animation, Container};
use emberkit_files::flipbook::Manifest;

use crate::progress::Bar;
use crate::summary::Summary;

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
    name: &str,
    book: &Flipbook,
    manifest: &Manifest,
    summary: &Summary,
) -> Result<String> {
    let params = PlayParams { slow: SLOW, compare: true, backdrop: Some(Backdrop::Dark), ..PlayParams::default() };
    let preview = Preview { book, sheet: &book.color, params: &params };
    let count = preview.count().min((MAX_PIXELS / preview.size().area()).clamp(30, MAX_FRAMES));
    let first = (preview.count() - count) / 2;
    let animation = format!("{name}_slow.{ANIMATION}");
    let draw = |index| Ok(Image::srgb(preview.draw(preview.position(first + index))));
    Animation {
        size: preview.size(),
        count,
        rate: params.fps,
        draw: &draw,
        profile: None,
        progress: &Bar::new("Drawing the report"),
    }
    .write(output, Path::new(&animation), Container::of(Path::new(&animation))?)
    .map_err(anyhow::Error::from_boxed)?;

    let [from, to] = [first, first + count - 1].map(|index| preview.position(index));
    let caption = format!("{SLOW} times slower than the source, from key {from:.0} to key {to:.0}.");
    let sheets: Vec<&str> = manifest.names().filter(|name| name.to_lowercase().ends_with(".png")).collect();
    let report =
        Report { title: name, animation: &animation, caption: &caption, facts: &summary.facts, sheets: &sheets };
    output.write(page, report.html().as_bytes())?;
    Ok(animation)
}
