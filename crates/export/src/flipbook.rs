//! A flipbook in the forms that every engine imports.

use emberkit_core::flipbook::{Blending, Constants, Flipbook, Role, Sheet};
use emberkit_core::{Alpha, Image, Picture, Raster, Samples, Transfer, Vec2, Vec4, color, exposure};
use emberkit_files::image;
use serde_json::{Value, json};

use crate::ExportError;
use crate::folder::{float, floats, safe_name};

/// A flipbook with a name.
#[derive(Clone)]
pub struct NamedFlipbook {
    /// What the user calls it.
    pub title: String,
    /// The flipbook.
    pub book: Flipbook,
}

/// A sheet as a PNG or EXR file.
pub(crate) struct SheetFile {
    /// `color`, `motion`, or a pass's name.
    pub label: String,
    /// A pass's role.
    pub role: Option<Role>,
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_srgb: bool,
    pub is_float: bool,
    /// Red, green and blue stand for `offset + scale * value`.
    pub scale: f32,
    pub offset: f32,
}

/// What the templates say of a flipbook.
pub(crate) struct Exported {
    pub title: String,
    /// The title, for use in file names and code.
    pub name: String,
    pub book: Flipbook,
    pub constants: Constants,
    /// The colour, the motion, and then the passes.
    pub files: Vec<SheetFile>,
    /// The size and the middle of the quad, for a source frame one unit high, with y up.
    pub extent: Vec2,
    pub middle: Vec2,
}

impl NamedFlipbook {
    /// With its sheets as they are.
    pub(crate) fn exported(&self) -> Result<Exported, ExportError> {
        Exported::new(&self.title, self.book.clone())
    }

    /// With 8-bit sheets, which is all that a browser reads.
    pub(crate) fn exported_in_bytes(&self) -> Result<Exported, ExportError> {
        let mut book = self.book.clone();
        let is_deep = |sheet: &Sheet| !matches!(sheet.image.samples, Samples::Bytes(_));
        if is_deep(&book.color) {
            narrow_color(&mut book);
        }
        if is_deep(&book.motion) {
            book.motion = Image::data(Samples::Bytes(stored(&book.motion).map(color::quantize))).into();
        }
        for pass in book.passes.values_mut().filter(|pass| is_deep(&pass.sheet)) {
            narrow_pass(&mut pass.sheet, pass.role);
        }
        Exported::new(&self.title, book)
    }
}

/// A sheet's values, with alpha left as it is.
fn stored(sheet: &Sheet) -> Picture {
    Image { alpha: Alpha::Premultiplied, ..sheet.image.clone() }.to_picture()
}

fn narrow_color(book: &mut Flipbook) {
    let (picture, grid, keys) = (stored(&book.color), book.grid, book.timeline.keys);
    let places: Vec<_> = (0..grid.cells()).map(|cell| grid.cell_pixels(picture.size(), cell)).collect();
    let cell = |index: usize| picture.crop(places[index].left, places[index].top, places[index].size);
    let peak = |key: Picture| key.pixels().iter().any(|pixel| *pixel != Vec4::ZERO).then(|| exposure::peak(&key));
    let peaks: Vec<Option<f32>> = (0..keys).map(cell).map(peak).collect();
    let (scale, gains) = (peaks.iter().flatten().copied().fold(1.0, f32::max), exposure::gains(&peaks));
    let (mut bytes, srgb) = (Raster::filled(picture.size(), [0; 4]), color::srgb_encoder());
    for (index, place) in places.iter().enumerate() {
        let white = scale * gains.as_ref().map_or(1.0, |gains| gains[index % keys]);
        bytes.paste(place.left, place.top, &cell(index).map(|pixel| srgb((pixel / white).with_w(pixel.w))));
    }
    book.color = Sheet {
        scale: book.color.scale * scale,
        ..Image { alpha: book.color.image.alpha, ..Image::srgb(bytes) }.into()
    };
    if let Some(gains) = gains {
        (book.gains, book.clamped) =
            (Some(gains.iter().enumerate().map(|(key, gain)| gain * book.gain(key)).collect()), true);
    }
}

fn narrow_pass(sheet: &mut Sheet, role: Role) {
    let picture = stored(sheet);
    let extreme = |pick: fn(Vec4, Vec4) -> Vec4| picture.pixels().iter().copied().fold(Vec4::ZERO, pick).truncate();
    let (scale, offset) = match role.is_color() {
        true => (exposure::peak(&picture), 0.0),
        false => exposure::data_range(extreme(Vec4::min).min_element(), extreme(Vec4::max).max_element()),
    };
    let unit = picture.map(|pixel| ((pixel - offset) / scale).with_w(pixel.w));
    let (bytes, transfer) = match role.is_color() {
        true => (unit.map(color::srgb_encoder()), Transfer::Srgb),
        false => (unit.map(color::quantize), Transfer::Linear),
    };
    let image = Image { transfer, ..Image::data(Samples::Bytes(bytes)) };
    *sheet = Sheet { scale: sheet.scale * scale, offset: sheet.offset + sheet.scale * offset, ..image.into() };
}

impl Exported {
    fn new(title: &str, book: Flipbook) -> Result<Self, ExportError> {
        let name = safe_name(title);
        let passes = book.passes.iter().map(|(pass, entry)| (safe_name(pass), Some(entry.role)));
        let mut files: Vec<SheetFile> = Vec::new();
        for ((label, role), sheet) in
            [("color".into(), None), ("motion".into(), None)].into_iter().chain(passes).zip(book.sheets())
        {
            let is_float = !matches!(sheet.image.samples, Samples::Bytes(_));
            let name = format!("{name}_{label}.{}", if is_float { "exr" } else { "png" });
            if files.iter().any(|file| file.label.eq_ignore_ascii_case(&label)) {
                return Err(ExportError::SameSheet(name));
            }
            let (bytes, is_srgb) =
                (image::encode(&name, &sheet.image)?, !is_float && sheet.image.transfer == Transfer::Srgb);
            files.push(SheetFile {
                label,
                role,
                name,
                bytes,
                is_srgb,
                is_float,
                scale: sheet.scale,
                offset: sheet.offset,
            });
        }
        let quad = book.quad();
        // Adding zero turns a negative zero into a plain one.
        let (extent, middle) = (quad.extent, quad.point(Vec2::splat(0.5)) * Vec2::new(1.0, -1.0) + 0.0);
        Ok(Self { title: title.into(), name, constants: book.constants(), book, files, extent, middle })
    }

    pub fn seconds(&self) -> f32 {
        self.book.timeline.seconds() as f32
    }

    pub fn passes(&self) -> &[SheetFile] {
        &self.files[2..]
    }

    /// The kernel's `Flipbook` as nested constructors, for a language that calls a vector of four `vec4`.
    pub fn constructor(&self) -> String {
        let Constants { grid, keys, intervals, strength, two_way, straight, gain, insets, .. } = self.constants;
        format!(
            "Flipbook(FlipbookLayout(vec2({}), {}), {}, vec4({}))",
            floats(&grid.to_array()),
            floats(&[keys, intervals, strength, two_way]),
            floats(&[straight, gain, self.book.additive.into()]),
            floats(&insets.to_array())
        )
    }

    /// The same as HLSL statements that fill in a `Flipbook` called `book`.
    pub fn assignments(&self) -> Vec<String> {
        let Constants { grid, keys, intervals, strength, two_way, straight, gain, insets, .. } = self.constants;
        let scalars = [
            ("cells.keys", keys),
            ("cells.intervals", intervals),
            ("cells.strength", strength),
            ("cells.two_way", two_way),
            ("straight", straight),
            ("gain", gain),
            ("additive", self.book.additive.into()),
        ];
        let vectors = [
            ("cells.grid", format!("float2({})", floats(&grid.to_array()))),
            ("insets", format!("float4({})", floats(&insets.to_array()))),
        ];
        let members = scalars.map(|(member, value)| (member, float(value.into()))).into_iter().chain(vectors);
        members.map(|(member, value)| format!("book.{member} = {value};")).collect()
    }

    /// The rows of the kernel's table, each as four numbers between commas.
    pub fn rows(&self) -> Vec<String> {
        self.book.table().iter().map(|row| floats(&row.to_array())).collect()
    }

    /// An engine's own name for the blend mode, out of those for alpha, premultiplied and additive.
    pub fn blend_mode(&self, [alpha, premultiplied, additive]: &[&'static str; 3]) -> &'static str {
        match self.book.blending() {
            Blending::Alpha => alpha,
            Blending::Premultiplied => premultiplied,
            Blending::Additive => additive,
        }
    }

    /// The settings for players that read JSON. `address` says where a sheet is.
    pub fn json(&self, address: impl Fn(&SheetFile) -> String) -> Value {
        let Constants { grid, keys, strength, two_way, straight, gain, insets, .. } = self.constants;
        let pass = |file: &SheetFile| {
            (
                file.label.clone(),
                json!({ "file": file.name, "role": file.role, "srgb": file.is_srgb, "scale": file.scale, "offset": file.offset }),
            )
        };
        json!({
            "format": 2, "color": address(&self.files[0]), "motion": address(&self.files[1]),
            "columns": grid.x, "rows": grid.y, "keys": keys, "loop": u8::from(self.book.timeline.looping),
            "strength": strength, "two_way": two_way, "straight": straight, "gain": gain, "additive": u8::from(self.book.additive),
            "seconds": self.book.timeline.seconds(), "aspect": self.extent.x / self.extent.y,
            "width": self.extent.x, "height": self.extent.y, "middle_x": self.middle.x, "middle_y": self.middle.y,
            "passes": self.passes().iter().map(pass).collect::<Value>(), "insets": insets, "table": self.book.table(),
        })
    }
}
