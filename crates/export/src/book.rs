//! A flipbook in the forms that every engine imports.

use emberkit_core::flipbook::{Flipbook, Framing, Sheet};
use emberkit_core::{Alpha, Image, Samples, Transfer, Vec2, color};
use emberkit_files::flipbook::Opened;
use emberkit_files::{FileError, image};
use serde_json::{Value, json};

use crate::folder::{float, safe_name};

/// A flipbook with a name.
pub struct Book {
    /// What the user called it.
    pub title: String,
    /// The same, for use in file names and code.
    pub name: String,
    /// The flipbook.
    pub flipbook: Flipbook,
}

/// A sheet as a PNG or EXR file.
pub(crate) struct SheetFile {
    /// `color`, `motion`, or a pass's name.
    pub role: String,
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_srgb: bool,
    pub is_float: bool,
}

impl From<Opened> for Book {
    fn from(opened: Opened) -> Self {
        let stem = std::path::Path::new(&opened.manifest.color).file_stem().unwrap_or_default().to_string_lossy();
        let title = stem.strip_suffix("_color").unwrap_or(&stem).to_owned();
        Self { name: safe_name(&title), title, flipbook: opened.book }
    }
}

impl Book {
    /// The same with 8-bit sheets, which is all that a browser reads.
    pub(crate) fn in_bytes(&self) -> Self {
        let mut flipbook = self.flipbook.clone();
        for sheet in [&mut flipbook.color, &mut flipbook.motion].into_iter().chain(flipbook.passes.values_mut()) {
            if !matches!(sheet.image.samples, Samples::Bytes(_)) {
                let stored = Image { alpha: Alpha::Premultiplied, ..sheet.image.clone() }.to_picture();
                let peak = stored.pixels().iter().map(|pixel| pixel.truncate().max_element()).fold(1.0, f32::max);
                let srgb = color::srgb_encoder();
                sheet.image = Image {
                    alpha: sheet.image.alpha,
                    ..Image::srgb(stored.map(|pixel| srgb((pixel / peak).with_w(pixel.w))))
                };
                sheet.scale *= peak;
            }
        }
        if !matches!(self.flipbook.motion.image.samples, Samples::Bytes(_)) {
            flipbook.motion =
                Image::data(Samples::Bytes(self.flipbook.motion.image.to_picture().map(color::quantize))).into();
        }
        Self { title: self.title.clone(), name: self.name.clone(), flipbook }
    }

    /// The colour, the motion, and then the passes.
    pub(crate) fn files(&self) -> Result<Vec<SheetFile>, FileError> {
        let book = &self.flipbook;
        let passes = book.passes.iter().map(|(name, sheet)| (safe_name(name), sheet));
        let file = |(role, sheet): (String, &Sheet)| {
            let is_float = !matches!(sheet.image.samples, Samples::Bytes(_));
            let name = format!("{}_{role}.{}", self.name, if is_float { "exr" } else { "png" });
            let is_srgb = !is_float && sheet.image.transfer == Transfer::Srgb;
            image::encode(&name, &sheet.image, None).map(|bytes| SheetFile { role, name, bytes, is_srgb, is_float })
        };
        [("color".into(), &book.color), ("motion".into(), &book.motion)].into_iter().chain(passes).map(file).collect()
    }

    /// The width of a cell over its height.
    pub(crate) fn aspect(&self) -> f32 {
        let cell = self.flipbook.color.image.size().as_vec2() / Vec2::from_slice(&self.flipbook.layout());
        cell.x / cell.y
    }

    /// What the glue's shaders are set to, each under its name in their templates.
    pub(crate) fn settings(&self) -> [(&'static str, f64); 14] {
        let (book, [columns, rows, keys, _, strength, two_way]) =
            (&self.flipbook, self.flipbook.layout().map(f64::from));
        let [is_loop, is_straight] = [book.looping, book.color.image.alpha == Alpha::Straight].map(f64::from);
        // The quad that puts a cropped cell where it lay in a source frame one unit high, with y up.
        let Framing { pivot: [u, v], extent: [_, height] } = book.framing.unwrap_or_default();
        let width = self.aspect() * height;
        [
            ("columns", columns),
            ("rows", rows),
            ("keys", keys),
            ("loop", is_loop),
            ("strength", strength),
            ("two_way", two_way),
            ("straight", is_straight),
            ("gain", book.color.scale.into()),
            ("seconds", book.seconds()),
            ("aspect", self.aspect().into()),
            ("width", width.into()),
            ("height", height.into()),
            ("middle_x", ((0.5 - u) * width).into()),
            ("middle_y", ((v - 0.5) * height).into()),
        ]
    }

    /// The settings as text, with the name and the sheets' file names.
    pub(crate) fn values(&self, files: &[SheetFile]) -> Vec<(&'static str, String)> {
        let names = [("name", self.name.clone()), ("color", files[0].name.clone()), ("motion", files[1].name.clone())];
        self.settings().map(|(key, value)| (key, float(value))).into_iter().chain(names).collect()
    }

    /// What an engine's own motion blending gets wrong about this flipbook, as lines of Markdown.
    pub(crate) fn stock_caveats(&self) -> String {
        let book = &self.flipbook;
        let caveats = [
            (book.two_way, "It reads only the forward vectors, so it is less exact than the material here."),
            (
                book.looping && book.frames < book.grid.cells(),
                "It would fade into an empty cell, since this loop does not fill its grid. Use the material here.",
            ),
            (book.color.scale != 1.0, "The colour was scaled into 8 bits, so multiply it by the gain."),
        ];
        caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| format!("\n{text}\n")).collect()
    }

    /// The settings for the JavaScript players, with the addresses of the two sheets.
    pub(crate) fn json(&self, color: &str, motion: &str) -> Value {
        let mut settings: Value = self.settings().into_iter().map(|(key, value)| (key, json!(value))).collect();
        (settings["color"], settings["motion"]) = (color.into(), motion.into());
        settings
    }
}
