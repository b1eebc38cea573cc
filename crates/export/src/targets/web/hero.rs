//! The living picture's page.

use std::path::Path;

use askama::Template;
use emberkit_core::{Image, Raster, color, haze, resample};
use emberkit_files::guides::maps_png;
use emberkit_files::{FileError, Problem, Terms, image};
use serde_json::json;

use super::{choices_json, data_url, declaration, loading_effect, params_json, params_type, script};
use crate::translate::{Language, Translated, pattern};
use crate::{ExportError, Folder, Photo};

/// A photo that is larger is made smaller, and one that is heavier becomes a JPEG, so that the page loads quickly.
const PHOTO_SIDE: usize = 2048;
const PHOTO_BYTES: usize = 700_000;

#[derive(Template)]
#[template(path = "targets/web/hero.html")]
struct Page<'a> {
    words: &'a str,
    has_title: bool,
    /// The attributes of its `img`.
    photo: &'a str,
    drawing: Option<String>,
    font_file: Option<String>,
    font_family: Option<String>,
    /// In percent: the title's left, top and width.
    place: [f32; 3],
}

pub fn page(photo: &Photo, haze: &haze::Params) -> Result<Folder, ExportError> {
    let mut options = params_json(haze);
    options["maps"] = json!(photo.maps.clone().map(maps_png).transpose()?.map(|png| data_url("image/png", &png)));
    let (drawn, params, attributes) = (photo.guides.title.as_ref(), &photo.guides.params, attributes(photo)?);
    let font = photo.font.filter(|font| font.is_file());
    let page = Page {
        words: photo
            .heading
            .or(drawn.map(|title| title.words.as_str()))
            .filter(|words| !words.is_empty())
            .unwrap_or(photo.name),
        has_title: photo.heading.is_some() || drawn.is_some(),
        photo: &attributes,
        drawing: drawn.map(|title| data_url("image/svg+xml", title.outlined().as_bytes())),
        font_file: font.map(|path| font_url(path)).transpose()?,
        font_family: photo
            .font
            .filter(|_| font.is_none())
            .map(|name| name.to_string_lossy().chars().map(for_css).collect()),
        place: [params.title_center.x, params.title_center.y, params.title_width]
            .map(|share| (share * 1e4).round() / 100.0),
    }
    .to_string();
    // The photo stands in the page itself, so that it shows without scripts.
    let renew = move |page: &str| {
        let earlier = pattern(r#"width="\d+" height="\d+" src="data:image/(?:jpeg|png|webp);base64,[^"]*""#);
        loading_effect(&earlier.replace(page, regex::NoExpand(&attributes)), "options")
    };
    let mut folder = Folder::default();
    folder.add_on(Terms::renewed(renew), "index.html", page);
    folder.add("effect.js", declaration("options", &options));
    folder.add("emberkit.js", script(&generated(), &[include_str!("stage.js"), include_str!("haze.js")], "haze"));
    Ok(folder)
}

/// In CSS, anything can be written by its number.
fn for_css(letter: char) -> String {
    if letter.is_alphanumeric() || letter == ' ' { letter.into() } else { format!("\\{:06x} ", u32::from(letter)) }
}

fn generated() -> String {
    let defaults = haze::Params::default();
    let kernel = Translated::new("haze", Language::Glsl).only(&[
        "haze_picture",
        "color_decode_srgb",
        "color_encode_srgb",
        "color_unpremultiply",
    ]);
    format!(
        "{}const HAZE_GLSL = {};\n/** @type {{HazeParams}} */\nconst HAZE_DEFAULTS = {};\n/** @type {{Record<string, string[]>}} */\nconst CHOICES = {};\nconst WAVE_RATES = {};\n",
        params_type("HazeParams", &defaults),
        json!(kernel.minified()),
        params_json(&defaults),
        choices_json(&defaults),
        json!(haze::WAVE_RATES)
    )
}

/// The photo is always encoded anew, so that nothing but its pixels is published.
fn attributes(photo: &Photo) -> Result<String, FileError> {
    let (size, srgb) = (photo.image.size().within(PHOTO_SIDE), color::srgb_encoder());
    let bytes: Raster<[u8; 4]> = resample::image(&photo.image, photo.image.size().into(), size)
        .map(|pixel| srgb(color::unpremultiply_glow(pixel)));
    let (is_opaque, pixels) = (bytes.pixels().iter().all(|pixel| pixel[3] == 255), Image::srgb(bytes));
    let png = (photo.is_lossless || !is_opaque).then(|| image::encode("photo.png", &pixels)).transpose()?;
    let url = match png.filter(|png| !is_opaque || png.len() <= PHOTO_BYTES) {
        Some(png) => data_url("image/png", &png),
        None => data_url("image/jpeg", &image::encode("photo.jpg", &pixels)?),
    };
    Ok(format!(r#"width="{}" height="{}" src="{url}""#, size.width, size.height))
}

fn font_url(path: &Path) -> Result<String, ExportError> {
    const SIGNATURES: [&[u8]; 6] = [b"\0\x01\0\0", b"true", b"OTTO", b"ttcf", b"wOFF", b"wOF2"];
    let bytes = std::fs::read(path).map_err(|error| Problem::Read(error).at(path))?;
    let is_font = SIGNATURES.iter().any(|signature| bytes.starts_with(signature));
    is_font.then(|| data_url("font/sfnt", &bytes)).ok_or_else(|| ExportError::NotAFont(path.into()))
}
