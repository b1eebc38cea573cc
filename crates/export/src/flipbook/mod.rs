//! A flipbook in the forms that every engine imports.

mod narrow;
mod sheet;

use emberkit_core::flipbook::{Blending, Constants, Flipbook, Format, Role, Sheet};
use emberkit_core::{Vec2, Vec4};
use serde_json::{Value, json};

pub(crate) use self::sheet::{SheetFile, Slot};
use crate::ExportError;
use crate::folder::{floats, safe_name};

/// A flipbook with a name.
#[derive(Clone)]
pub struct NamedFlipbook {
    /// What the user calls it.
    pub title: String,
    /// The flipbook.
    pub book: Flipbook,
}

/// What an exported flipbook is in its engine.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Delivery {
    /// What to do with `file`, such as "Drag in".
    #[serde(skip)]
    pub verb: &'static str,
    /// The file to use, within the target's folder.
    pub file: String,
    /// What the sheets that it plays take on the GPU there.
    pub texture_bytes: usize,
    /// What they take on a device that cannot read their compression, if that differs.
    pub fallback_bytes: Option<usize>,
    /// The share of the source frame's pixels that its quad does not draw, over its life.
    pub fill_saved: f32,
    /// What the user must know of that engine.
    pub note: Option<String>,
}

/// What the templates say of a flipbook.
pub(crate) struct Exported {
    /// Its title, for use in file names and code.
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
    /// With its sheets as deep as they are. `container` says which are passed through with their blocks and mips, and in what.
    pub(crate) fn exported(&self, container: impl Fn(&Sheet) -> Option<Format>) -> Result<Exported, ExportError> {
        Exported::new(&self.title, self.book.clone(), container)
    }

    /// The same with 8-bit sheets, which is all that a browser reads.
    pub(crate) fn exported_in_bytes(
        &self,
        container: impl Fn(&Sheet) -> Option<Format>,
    ) -> Result<Exported, ExportError> {
        Exported::new(&self.title, narrow::narrowed(self.book.clone()), container)
    }
}

impl Exported {
    fn new(title: &str, book: Flipbook, container: impl Fn(&Sheet) -> Option<Format>) -> Result<Self, ExportError> {
        let name = safe_name(title);
        let played = [(book.lighting_role(), Slot::Lighting), (Role::Emission, Slot::Emission)];
        let passes = book.passes.iter().map(|(label, pass)| {
            let slot =
                played.iter().find(|(role, _)| book.pass(*role).is_some_and(|sheet| std::ptr::eq(sheet, &pass.sheet)));
            (safe_name(label), (Some(pass.role), slot.map(|played| played.1)))
        });
        let first = [Slot::Color, Slot::Motion].map(|slot| (slot.name().into(), (None, Some(slot))));
        let mut files: Vec<SheetFile> = Vec::new();
        for ((label, purpose), sheet) in first.into_iter().chain(passes).zip(book.sheets()) {
            let file = SheetFile::new((&name, label), purpose, sheet, container(sheet))?;
            if files.iter().any(|other| other.label.eq_ignore_ascii_case(&file.label)) {
                return Err(ExportError::SameSheet(file.name));
            }
            files.push(file);
        }
        let quad = book.quad();
        // Adding zero turns a negative zero into a plain one.
        let (extent, middle) = (quad.extent, quad.point(Vec2::splat(0.5)) * Vec2::new(1.0, -1.0) + 0.0);
        Ok(Self { name, constants: book.constants(), book, files, extent, middle })
    }

    pub fn seconds(&self) -> f32 {
        self.book.timeline.seconds() as f32
    }

    pub fn passes(&self) -> &[SheetFile] {
        &self.files[2..]
    }

    /// The sheets that the material plays.
    pub fn played(&self) -> impl Iterator<Item = (Slot, &SheetFile)> {
        self.files.iter().filter_map(|file| Some((file.slot?, file)))
    }

    pub fn sheet(&self, slot: Slot) -> Option<&SheetFile> {
        self.files.iter().find(|file| file.slot == Some(slot))
    }

    pub fn is_six_way(&self) -> bool {
        self.constants.six_way != 0.0
    }

    pub fn has_lighting(&self) -> bool {
        self.sheet(Slot::Lighting).is_some()
    }

    pub fn has_emission(&self) -> bool {
        self.sheet(Slot::Emission).is_some()
    }

    /// `bytes` says what a sheet takes in the engine.
    pub fn delivery(&self, verb: &'static str, file: String, bytes: impl Fn(&SheetFile) -> usize) -> Delivery {
        let (texture_bytes, fill_saved) =
            (self.played().map(|played| bytes(played.1)).sum(), (1.0 - self.book.fill()).max(0.0));
        Delivery { verb, file, texture_bytes, fallback_bytes: None, fill_saved, note: None }
    }

    /// What its sheets take with mips and no compression, if any is passed through with some.
    pub fn unpacked_bytes(&self) -> Option<usize> {
        let is_packed = self.played().any(|(_, file)| file.levels.is_some() && file.wants_blocks(false));
        is_packed.then(|| self.played().map(|(_, file)| file.imported_bytes(false, true)).sum())
    }

    /// The call of the kernel's `flipbook_effect`, in a language that calls a vector of four `vec4`.
    pub fn constructor(&self, vec4: &str) -> String {
        let rows = self.constants.rows().map(|row| format!("{vec4}({})", floats(&row.to_array())));
        format!("flipbook_effect({})", rows.join(", "))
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
        let Constants {
            grid,
            keys,
            strength,
            two_way,
            straight,
            gain,
            insets,
            emission,
            normal,
            six_way,
            lit,
            base,
            ..
        } = self.constants;
        let pass = |file: &SheetFile| {
            (
                file.label.clone(),
                json!({ "file": file.name, "role": file.role, "srgb": file.is_srgb, "scale": file.scale, "offset": file.offset }),
            )
        };
        let mut json = json!({
            "format": 2,
            "columns": grid.x, "rows": grid.y, "keys": keys, "loop": u8::from(self.book.timeline.looping),
            "strength": strength, "two_way": two_way, "straight": straight, "gain": gain, "additive": u8::from(self.book.additive),
            "seconds": self.book.timeline.seconds(), "aspect": self.extent.x / self.extent.y,
            "width": self.extent.x, "height": self.extent.y, "middle_x": self.middle.x, "middle_y": self.middle.y,
            "base": base, "lit": lit, "six_way": six_way, "ranges": Vec4::from((emission, normal)),
            "passes": self.passes().iter().map(pass).collect::<Value>(), "insets": insets, "table": self.book.table(),
        });
        self.played().for_each(|(slot, file)| json[slot.name()] = address(file).into());
        json
    }
}
