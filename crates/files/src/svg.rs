//! SVG drawings, for titles.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use emberkit_core::{Image, Raster, Size, Vec2, check_room};
use resvg::usvg::fontdb::{Database, Family, Query};
use resvg::usvg::roxmltree::{Document, ParsingOptions};
use resvg::{tiny_skia, usvg};

use crate::error::{FileError, Problem, about};

/// The most pixels in a pattern's tile or an embedded picture, each of which is drawn whole however little of it shows.
const MAX_SURFACE: f32 = 8192.0 * 8192.0;

/// A parsed drawing. Its text is set in this machine's fonts.
pub struct Svg {
    /// Its file.
    pub path: PathBuf,
    /// What it says: its title or, failing that, its text.
    pub words: String,
    /// The files of the pictures that it links to.
    pub pictures: Vec<PathBuf>,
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
            let pictures = Mutex::default();
            let tree = usvg::Tree::from_xmltree(
                &document,
                &options,
                &usvg::Resolvers { font: &fonts, image_href: picture_resolver(&pictures) },
            );
            let tree = tree.map_err(|error| Problem::BadSvg(error.to_string()))?;
            if !tree.root().has_children() {
                return Err(Problem::BadSvg("it shows nothing".into()));
            }
            let pictures = pictures.into_inner().unwrap_or_default();
            Ok(Self { path: path.into(), words: words_in(&document).unwrap_or_default(), pictures, tree })
        })
    }

    /// Its own width and height.
    pub fn extent(&self) -> Vec2 {
        Vec2::new(self.tree.size().width(), self.tree.size().height())
    }

    /// A picture of `size` with the drawing magnified by `scale`, and its top left corner at `corner`.
    pub fn draw(&self, size: Size, scale: f32, corner: Vec2) -> Result<Image, FileError> {
        let tiles = largest_surface(self.tree.root(), scale);
        // Filters work on up to five times the canvas each way.
        let layers = size.area() * if self.tree.filters().is_empty() { 3 } else { 25 };
        about(&self.path, || match tiles > MAX_SURFACE {
            true => Err(Problem::BadSvg(format!(
                "a pattern or a picture in it takes {tiles:.0} px, and the limit is {MAX_SURFACE}"
            ))),
            false => Ok(check_room(4 * (tiles as usize + layers))?),
        })?;
        let mut canvas =
            tiny_skia::Pixmap::new(size.width as u32, size.height as u32).expect("a size within the limits");
        resvg::render(
            &self.tree,
            tiny_skia::Transform::from_row(scale, 0.0, 0.0, scale, corner.x, corner.y),
            &mut canvas.as_mut(),
        );
        let straight = canvas.pixels().iter().map(|pixel| pixel.demultiply());
        Ok(Image::srgb(Raster::new(
            size,
            straight.map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]).collect(),
        )))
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

/// Notes each linked file in `linked`, and leaves out every picture's metadata, since the drawing may be published.
fn picture_resolver(linked: &Mutex<Vec<PathBuf>>) -> usvg::ImageHrefResolver<'_> {
    fn cleaned(picture: usvg::ImageKind) -> Option<usvg::ImageKind> {
        use usvg::ImageKind::{JPEG, PNG, WEBP};
        let stripped = |file: Arc<Vec<u8>>| crate::image::stripped(Arc::unwrap_or_clone(file)).map(Arc::new);
        match picture {
            JPEG(file) => stripped(file).map(JPEG),
            PNG(file) => stripped(file).map(PNG),
            WEBP(file) => stripped(file).map(WEBP),
            other => Some(other),
        }
    }
    let usvg::ImageHrefResolver { resolve_data, resolve_string } = Default::default();
    usvg::ImageHrefResolver {
        resolve_data: Box::new(move |mime, data, options, resolvers| {
            cleaned(resolve_data(mime, data, options, resolvers)?)
        }),
        resolve_string: Box::new(move |link, options, resolvers| {
            let picture = cleaned(resolve_string(link, options, resolvers)?)?;
            linked.lock().ok()?.push(options.get_abs_path(link.as_ref()));
            Some(picture)
        }),
    }
}

/// The pixels in the largest pattern tile or picture that drawing `group` at `scale` takes.
fn largest_surface(group: &usvg::Group, scale: f32) -> f32 {
    let stretch = |transform: usvg::Transform| Vec2::from(transform.get_scale()).max_element();
    let scale = scale * stretch(group.transform());
    let of_paint = |paint: &usvg::Paint| {
        let usvg::Paint::Pattern(pattern) = paint else { return 0.0 };
        let scale = scale * stretch(pattern.transform());
        (pattern.rect().width() * pattern.rect().height() * scale * scale).max(largest_surface(pattern.root(), scale))
    };
    let of_node = |node: &usvg::Node| {
        let mut largest = match node {
            usvg::Node::Group(group) => largest_surface(group, scale),
            usvg::Node::Image(image) => image.size().width() * image.size().height(),
            usvg::Node::Path(path) => {
                let paints =
                    path.fill().map(usvg::Fill::paint).into_iter().chain(path.stroke().map(usvg::Stroke::paint));
                return paints.map(of_paint).fold(0.0, f32::max);
            }
            usvg::Node::Text(_) => 0.0,
        };
        node.subroots(|root| largest = largest.max(largest_surface(root, scale)));
        largest
    };
    group.children().iter().map(of_node).fold(0.0, f32::max)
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
