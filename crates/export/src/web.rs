//! Pages that need no server: a living picture, and a flipbook player. Each is an `index.html` and an `emberkit.js`.
//!
//! Pictures are written into the page, because a browser refuses WebGL a picture from another file under `file://`.

use std::path::{Path, PathBuf};

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use emberkit_core::params::{Kind, Parameters};
use emberkit_core::{Image, Raster, Size, SourceError, color, haze, resample};
use emberkit_files::guides::{Guides, maps_png};
use emberkit_files::{FileError, Problem, extension, image};
use serde_json::{Value, json};

use crate::Book;
use crate::folder::{Folder, glue};
use crate::translate::{Language, Translated};

/// A photo that is larger, or heavier, is made smaller.
const PHOTO_SIDE: usize = 2048;
const PHOTO_BYTES: usize = 700_000;

/// A photo that ripples.
pub struct Hero<'a> {
    /// The photo's file.
    pub path: &'a Path,
    /// Its pixels.
    pub photo: Image,
    /// Its maps, and perhaps a drawn title.
    pub guides: &'a Guides,
    /// A title in plain text.
    pub heading: Option<&'a str>,
    /// That text's font: a file, or the name of a family that readers have.
    pub font: Option<&'a PathBuf>,
    /// How it ripples.
    pub haze: haze::Params,
}

#[derive(Template)]
#[template(path = "hero.html")]
struct HeroPage<'a> {
    words: &'a str,
    has_title: bool,
    photo: String,
    size: Size,
    drawing: Option<String>,
    font_file: Option<String>,
    font_family: Option<String>,
    /// In percent: the title's left, top and width.
    place: [f32; 3],
    options: String,
}

#[derive(Template)]
#[template(path = "player.html")]
struct PlayerPage<'a> {
    title: &'a str,
    aspect: f32,
    options: String,
}

fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// JSON that can stand in a page's script.
fn inline(value: &Value) -> String {
    format!("{value:#}").replace('<', "\\u003c")
}

/// Parameters as the JavaScript glue takes them: words for choices, and sRGB for colours.
pub(crate) fn params_json(params: &impl Parameters) -> Value {
    let value = |field: emberkit_core::params::Field| match field.kind {
        Kind::Switch => json!(field.numbers[0] != 0.0),
        Kind::Choice(words) => json!(words[field.numbers[0] as usize]),
        Kind::Numbers(1) => json!(field.numbers[0]),
        _ => json!(field.numbers),
    };
    params.fields().into_iter().map(|field| (field.name, value(field))).collect()
}

/// Each choice's words, by parameter.
pub(crate) fn choices_json(params: &impl Parameters) -> Value {
    params
        .fields()
        .into_iter()
        .filter_map(|field| if let Kind::Choice(words) = field.kind { Some((field.name, json!(words))) } else { None })
        .collect()
}

/// A JSDoc type called `name` for [`params_json`].
pub(crate) fn params_type(name: &str, params: &impl Parameters) -> String {
    let member = |field: emberkit_core::params::Field| match field.kind {
        Kind::Switch => format!("{}: boolean", field.name),
        Kind::Choice(words) => format!("{}: '{}'", field.name, words.join("' | '")),
        Kind::Numbers(1) => format!("{}: number", field.name),
        _ => format!("{}: number[]", field.name),
    };
    format!(
        "/** @typedef {{{{{}}}}} {name} */\n",
        params.fields().into_iter().map(member).collect::<Vec<_>>().join(", ")
    )
}

/// Modules as one classic script, which unlike a module can be loaded from `file://`. It can be imported too.
fn script(generated: &str, modules: [&str; 2], name: &str) -> String {
    let lines = modules
        .into_iter()
        .flat_map(str::lines)
        .filter(|line| !line.starts_with("import ") && !line.starts_with("/** @import"));
    let body: String = lines.map(|line| line.strip_prefix("export ").unwrap_or(line).to_owned() + "\n").collect();
    format!(
        "// emberkit.{name}, under the MIT licence.\n(() => {{\n'use strict';\n{generated}\n{body}\nconst page = /** @type {{{{emberkit?: object}}}} */ (globalThis);\npage.emberkit = {{ ...page.emberkit, {name} }};\n}})();\n"
    )
}

impl Hero<'_> {
    /// The page and its script.
    pub fn folder(&self) -> Result<Folder, SourceError> {
        let mut options = params_json(&self.haze);
        options["maps"] = json!(self.guides.maps(0)?.map(maps_png).transpose()?.map(|png| data_url("image/png", &png)));
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let drawn = self.guides.title.as_ref();
        let (params, font) = (&self.guides.params, self.font.filter(|font| font.is_file()));
        let page = HeroPage {
            words: self
                .heading
                .or(drawn.map(|title| title.words.as_str()))
                .filter(|words| !words.is_empty())
                .unwrap_or(&stem),
            has_title: self.heading.is_some() || drawn.is_some(),
            photo: self.photo_url()?,
            size: self.photo.size(),
            drawing: drawn.map(|title| data_url("image/svg+xml", title.outlined().as_bytes())),
            font_file: font.map(|path| read(path).map(|bytes| data_url("font/sfnt", &bytes))).transpose()?,
            // Escaped for CSS, in which anything can be written by its number.
            font_family: self.font.filter(|_| font.is_none()).map(|name| {
                let escape = |letter: char| {
                    if letter.is_alphanumeric() || letter == ' ' {
                        letter.into()
                    } else {
                        format!("\\{:06x} ", u32::from(letter))
                    }
                };
                name.to_string_lossy().chars().map(escape).collect()
            }),
            place: [params.title_center.x, params.title_center.y, params.title_width]
                .map(|share| (share * 1e4).round() / 100.0),
            options: inline(&options),
        };
        let defaults = haze::Params::default();
        let kernel = Translated::new("haze", Language::Glsl).only(&[
            "haze_picture",
            "color_decode_srgb",
            "color_encode_srgb",
            "color_unpremultiply",
        ]);
        let generated = format!(
            "{}const HAZE_GLSL = {};\n/** @type {{HazeParams}} */\nconst HAZE_DEFAULTS = {};\n/** @type {{Record<string, string[]>}} */\nconst CHOICES = {};\nconst WAVE_RATES = {};\n",
            params_type("HazeParams", &defaults),
            json!(kernel.minified()),
            params_json(&defaults),
            choices_json(&defaults),
            json!(haze::WAVE_RATES)
        );
        let mut folder = Folder::default();
        folder.add("index.html", page.to_string());
        folder.add("emberkit.js", script(&generated, [glue!("web/stage.js"), glue!("web/haze.js")], "haze"));
        Ok(folder)
    }

    fn photo_url(&self) -> Result<String, FileError> {
        let (size, kind) = (self.photo.size(), extension(self.path).replace("jpg", "jpeg"));
        if ["jpeg", "png", "webp"].contains(&kind.as_str()) && size.longer() <= PHOTO_SIDE {
            let bytes = read(self.path)?;
            if bytes.len() <= PHOTO_BYTES {
                return Ok(data_url(&format!("image/{kind}"), &bytes));
            }
        }
        let (picture, srgb) =
            (resample::image(&self.photo, size.into(), size.within(PHOTO_SIDE)), color::srgb_encoder());
        let bytes: Raster<[u8; 4]> = picture.map(|pixel| srgb(color::unpremultiply_glow(pixel)));
        let kind = if bytes.pixels().iter().all(|pixel| pixel[3] == 255) { "jpeg" } else { "png" };
        let encoded =
            image::encode(&format!("photo.{kind}"), &Image::srgb(bytes), image::profile(self.path).as_deref())?;
        Ok(data_url(&format!("image/{kind}"), &encoded))
    }
}

fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    std::fs::read(path).map_err(|error| Problem::Read(error).at(path))
}

/// A page that plays `book`, with a slider to scrub it.
pub fn player(book: &Book) -> Result<Folder, FileError> {
    let book = book.in_bytes();
    let files = book.files()?;
    let options = inline(&book.json(&data_url("image/png", &files[0].bytes), &data_url("image/png", &files[1].bytes)));
    let kernel = Translated::new("flipbook", Language::Glsl).only(&[
        "flipbook_taps",
        "flipbook_position",
        "color_encode_srgb",
        "color_unpremultiply",
    ]);
    let generated = format!("const FLIPBOOK_GLSL = {};\n", json!(kernel.minified()));
    let mut folder = Folder::default();
    folder.add("index.html", PlayerPage { title: &book.title, aspect: book.aspect(), options }.to_string());
    folder.add("emberkit.js", script(&generated, [glue!("web/stage.js"), glue!("web/flipbook.js")], "flipbook"));
    Ok(folder)
}
