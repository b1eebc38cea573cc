//! SVG drawings, for titles.

use std::path::{Path, PathBuf};

use emberkit_core::{Image, Raster, Size, Vec2};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::roxmltree::{Document, ParsingOptions};
use resvg::{tiny_skia, usvg};

use crate::error::{FileError, Problem, about};

/// A parsed drawing. Its text is set in this machine's fonts.
pub struct Svg {
    /// Its file.
    pub path: PathBuf,
    /// What it says: its title or, failing that, its text.
    pub words: String,
    tree: usvg::Tree,
}

impl Svg {
    /// Reads a drawing, which needs a size or a `viewBox`.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        if crate::extension(path) != "svg" {
            return Err(Problem::Unsupported("is not an SVG drawing; a title must be one".into()).at(path));
        }
        // Figma follows each colour with a wide-gamut one, which the parser would take for black.
        let wide = regex::Regex::new(r"[a-z-]+: *color\([^)]*\);?").expect("a valid pattern");
        let text = wide.replace_all(&crate::read_text(path)?, "").into_owned();
        about(path, || {
            let parsing = ParsingOptions { allow_dtd: true, ..Default::default() };
            let document =
                Document::parse_with_options(&text, parsing).map_err(|error| Problem::BadSvg(error.to_string()))?;
            check_numbers(&document)?;
            let options = usvg::Options { resources_dir: path.parent().map(Into::into), ..Default::default() };
            let fonts = if text.contains("<text") { system_fonts()? } else { Default::default() };
            let fonts = usvg::FontdbResolver::new(|| fonts);
            let tree =
                usvg::Tree::from_xmltree(&document, &options, &usvg::Resolvers { font: &fonts, ..Default::default() });
            let tree = tree.map_err(|error| Problem::BadSvg(error.to_string()))?;
            if !tree.root().has_children() {
                return Err(Problem::BadSvg("it shows nothing".into()));
            }
            Ok(Self { path: path.into(), words: words_in(&document).unwrap_or_default(), tree })
        })
    }

    /// Its own width and height.
    pub fn extent(&self) -> Vec2 {
        Vec2::new(self.tree.size().width(), self.tree.size().height())
    }

    /// A picture of `size` with the drawing magnified by `scale`, and its top left corner at `corner`.
    pub fn draw(&self, size: Size, scale: f32, corner: Vec2) -> Image {
        let mut canvas =
            tiny_skia::Pixmap::new(size.width as u32, size.height as u32).expect("a size within the limits");
        resvg::render(
            &self.tree,
            tiny_skia::Transform::from_row(scale, 0.0, 0.0, scale, corner.x, corner.y),
            &mut canvas.as_mut(),
        );
        let straight = canvas.pixels().iter().map(|pixel| pixel.demultiply());
        Image::srgb(Raster::new(
            size,
            straight.map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect(),
        ))
    }

    /// The drawing as SVG that needs no font or other file, with both a size and a `viewBox`: Firefox cannot draw one
    /// without a size.
    pub fn outlined(&self) -> String {
        let options = usvg::WriteOptions { coordinates_precision: 3, indent: usvg::Indent::None, ..Default::default() };
        self.tree.to_string(&options).replacen(
            "<svg ",
            &format!("<svg viewBox=\"0 0 {} {}\" ", self.extent().x, self.extent().y),
            1,
        )
    }
}

/// The library panics when a product of lengths overflows.
fn check_numbers(document: &Document) -> Result<(), Problem> {
    const GEOMETRY: [&str; 14] =
        ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "d", "points", "viewBox", "transform", "font-size"];
    let is_huge = |word: &str| word.parse::<f64>().is_ok_and(|number| number.abs() > 1e12);
    let mut attributes = document.descendants().flat_map(|node| node.attributes());
    match attributes
        .find(|found| GEOMETRY.contains(&found.name()) && found.value().split([' ', ',', '(', ')', '%']).any(is_huge))
    {
        Some(found) => Err(Problem::BadSvg(format!("a number in `{}` is far too large", found.name()))),
        None => Ok(()),
    }
}

fn words_in(document: &Document) -> Option<String> {
    let inside = |tag| {
        let texts = document
            .descendants()
            .filter(move |node| node.is_text() && node.ancestors().any(|above| above.has_tag_name(tag)));
        texts.filter_map(|node| node.text()).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    };
    ["title", "text"].map(inside).into_iter().find(|words| !words.is_empty())
}

fn system_fonts() -> Result<Database, Problem> {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    // Text in a missing font falls back on the serif one, and would vanish if that were missing too.
    if fonts.query(&Query { families: &[Family::Serif], ..Default::default() }).is_none() {
        let any = fonts.faces().find_map(|face| face.families.first()).map(|family| family.0.clone());
        let cure = "has text, but this machine has no fonts; install one, or turn the text into outlines";
        fonts.set_serif_family(any.ok_or_else(|| Problem::Unsupported(cure.into()))?);
    }
    Ok(fonts)
}
