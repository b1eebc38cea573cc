//! The living picture's page.

use std::path::Path;

use askama::Template;
use emberkit_core::{Image, Raster, color, resample};
use emberkit_files::guides::maps_png;
use emberkit_files::{FileError, Problem, Terms, extension, image};
use serde_json::json;

use super::lettering::Lettering;
use super::{Script, Site, data_address, loading_effect, params_json};
use crate::translate::pattern;
use crate::{Contents, ExportError, Photo};

/// A photo that is larger is made smaller, and one that is heavier becomes a JPEG, so that the page loads quickly.
const PHOTO_SIDE: usize = 2048;
const PHOTO_BYTES: usize = 700_000;
/// At this size, the photo tells what a title lies over.
const GLANCE_SIDE: usize = 96;

#[derive(Template)]
#[template(path = "targets/web/hero.html")]
struct Page<'a> {
    words: &'a str,
    has_title: bool,
    /// The attributes of its `img`.
    photo: &'a str,
    /// A drawn title's address, and its width over its height.
    drawing: Option<(String, f32)>,
    font_file: Option<String>,
    font_family: Option<String>,
    lettering: Lettering,
    /// The title's middle in percent, and its share of the width.
    center: [f32; 2],
    width: f32,
}

pub(super) fn page(site: &mut Site, photo: &Photo, contents: &Contents) -> Result<(), ExportError> {
    let mut options = params_json(&contents.values.haze);
    options["maps"] =
        json!(photo.maps.clone().map(maps_png).transpose()?.map(|png| site.address("maps.png", "image/png", &png)));
    let (svg, params) = (photo.guides.title.as_ref(), &photo.guides.params);
    let drawing = match (svg, &photo.title_picture) {
        (Some(svg), _) => Some((
            site.address("title.svg", "image/svg+xml", svg.outlined().as_bytes()),
            svg.extent().x / svg.extent().y,
        )),
        (_, Some(picture)) => {
            Some((published(site, "title", picture, true)?, picture.size().width as f32 / picture.size().height as f32))
        }
        _ => None,
    };
    let font = photo.font.filter(|font| font.is_file());
    let font_file = font.map(|path| font_address(site, path)).transpose()?;
    let size = photo.image.size().within(PHOTO_SIDE);
    let attributes = format!(
        r#"width="{}" height="{}" src="{}""#,
        size.width,
        size.height,
        published(site, "photo", &photo.image, photo.is_lossless)?
    );
    let words =
        photo.heading.or(svg.map(|svg| svg.words.as_str())).filter(|words| !words.is_empty()).unwrap_or(photo.name);
    let glance = resample::image(&photo.image, photo.image.size().into(), size.within(GLANCE_SIDE));
    let page = Page {
        words,
        has_title: photo.heading.is_some(),
        photo: &attributes,
        drawing: drawing.clone(),
        font_file: font_file.clone(),
        font_family: photo
            .font
            .filter(|_| font.is_none())
            .map(|name| name.to_string_lossy().chars().map(for_css).collect()),
        lettering: Lettering::new(words, &glance, params.title_center, photo.title_color),
        center: params.title_center.to_array().map(|share| (share * 1e4).round() / 100.0),
        width: params.title_width,
    }
    .to_string();
    // These stand in the page itself, so that it shows without scripts.
    let (fresh, folder) = (page.clone(), contents.folder.to_owned());
    let renew = move |page: &str| {
        let earlier = pattern(r#"width="\d+" height="\d+" src="(?:data:image/\w+;base64,[^"]*|photo\.(?:jpg|png))""#);
        let page = retitled(&earlier.replace(page, regex::NoExpand(&attributes)), &fresh);
        let links = [
            (r#"(<h1><img [^>]*src=")((?:data:|title\.)[^"]*)"#, drawing.as_ref().map(|drawing| &drawing.0)),
            (r#"(Title; src: url\(")((?:data:|title\.)[^"]*)"#, font_file.as_ref()),
        ];
        let relink = |page: String, (link, address): (&str, Option<&String>)| {
            let renewed = |found: &regex::Captures| {
                let address = address.cloned().or_else(|| inlined(&folder, &found[2]));
                format!("{}{}", &found[1], address.as_deref().unwrap_or(&found[2]))
            };
            pattern(link).replace(&page, renewed).into()
        };
        loading_effect(&links.into_iter().fold(page, relink), "options")
    };
    site.folder.add_on(Terms::renewed(renew), "index.html", page);
    site.declare("options", &options, &["maps"]);
    Script::haze().add_to(&mut site.folder);
    Ok(())
}

/// An edited `page` with the words of the `fresh` one and their size, unless those are what it was last exported with.
fn retitled(page: &str, fresh: &str) -> String {
    let heading = pattern(r#"(?s)data-exported="([^"]*)"([^>]*>)(.*?)</h1>"#);
    let Some((old, new)) = heading.captures(page).zip(heading.captures(fresh)).filter(|(old, new)| old[1] != new[1])
    else {
        return page.into();
    };
    let page = page.replacen(&old[0], &format!(r#"data-exported="{}"{}{}</h1>"#, &new[1], &old[2], &new[3]), 1);
    let title = |heading: &regex::Captures| format!("<title>{}</title>", &heading[1]);
    let page = page.replacen(&title(&old), &title(&new), 1);
    let size = pattern(r"font-size: min\(clamp.*");
    size.replace(&page, regex::NoExpand(size.find(fresh).map_or("", |found| found.as_str()))).into()
}

/// The title's file called `name` as an address, for an edited page that still shows what this export removes.
fn inlined(folder: &Path, name: &str) -> Option<String> {
    let kind = match name.strip_prefix("title.")? {
        "svg" => "image/svg+xml".into(),
        "png" => "image/png".into(),
        "jpg" => "image/jpeg".into(),
        font @ ("ttf" | "otf" | "woff" | "woff2") => format!("font/{font}"),
        _ => return None,
    };
    Some(data_address(&kind, &std::fs::read(folder.join(name)).ok()?))
}

/// In CSS, anything can be written by its number.
fn for_css(letter: char) -> String {
    if letter.is_alphanumeric() || letter == ' ' { letter.into() } else { format!("\\{:06x} ", u32::from(letter)) }
}

/// The address of `picture`. It is always encoded anew, so that nothing but its pixels is published.
fn published(site: &mut Site, stem: &str, picture: &Image, is_lossless: bool) -> Result<String, FileError> {
    let (size, srgb) = (picture.size().within(PHOTO_SIDE), color::srgb_encoder());
    let bytes: Raster<[u8; 4]> =
        resample::image(picture, picture.size().into(), size).map(|pixel| srgb(color::unpremultiply_glow(pixel)));
    let (is_opaque, pixels) = (bytes.pixels().iter().all(|pixel| pixel[3] == 255), Image::srgb(bytes));
    let [png_name, jpeg_name] = ["png", "jpg"].map(|ending| format!("{stem}.{ending}"));
    let png = (is_lossless || !is_opaque).then(|| image::encode(&png_name, &pixels)).transpose()?;
    Ok(match png.filter(|png| !is_opaque || png.len() <= PHOTO_BYTES) {
        Some(png) => site.address(&png_name, "image/png", &png),
        None => site.address(&jpeg_name, "image/jpeg", &image::encode(&jpeg_name, &pixels)?),
    })
}

fn font_address(site: &mut Site, path: &Path) -> Result<String, ExportError> {
    const SIGNATURES: [&[u8]; 6] = [b"\0\x01\0\0", b"true", b"OTTO", b"ttcf", b"wOFF", b"wOF2"];
    let bytes = std::fs::read(path).map_err(|error| Problem::Read(error).at(path))?;
    let (is_font, name) = (
        SIGNATURES.iter().any(|signature| bytes.starts_with(signature)),
        format!("title.{}", crate::safe_name(&extension(path))),
    );
    is_font.then(|| site.address(&name, "font/sfnt", &bytes)).ok_or_else(|| ExportError::NotAFont(path.into()))
}
