//! The `.meta` files, which give each file its identity and each texture its import settings.

use emberkit_core::Blocks;
use emberkit_files::Terms;

use crate::Folder;
use crate::flipbook::SheetFile;
use crate::translate::pattern;

/// Values of Unity's `TextureImporterFormat`.
const BC7: u8 = 25;
const BC5: u8 = 27;
const ASTC_4X4: u8 = 48;

#[derive(askama::Template)]
#[template(path = "targets/unity/texture.meta", escape = "none")]
struct Settings<'a> {
    is_passed_through: bool,
    is_srgb: u8,
    has_mips: u8,
    is_clamped: u8,
    formats: &'a [(&'a str, u8)],
}

/// How one texture is imported.
#[derive(Clone, Default)]
pub struct Importer {
    is_passed_through: bool,
    is_srgb: bool,
    pub has_mips: bool,
    is_clamped: bool,
    /// Its blocks on each platform, if it is compressed.
    formats: Vec<(&'static str, u8)>,
}

impl Importer {
    pub fn for_maps() -> Self {
        Self { is_clamped: true, ..Self::default() }
    }

    pub fn for_sheet(file: &SheetFile, mobile: bool) -> Self {
        let desktop = if file.blocks == Blocks::Bc5 { BC5 } else { BC7 };
        let formats = [("Standalone", desktop), ("Android", ASTC_4X4), ("iPhone", ASTC_4X4)];
        let (is_compressed, is_passed_through) = (file.wants_blocks(mobile), file.levels.is_some());
        // With mips, its importer compresses only a texture whose sides are powers of two.
        let allows_mips = !is_compressed || is_passed_through || file.size.area().is_power_of_two();
        let formats = formats.into_iter().filter(|_| is_compressed).collect();
        Self {
            is_passed_through,
            is_srgb: file.is_srgb,
            has_mips: !file.is_motion() && allows_mips,
            is_clamped: false,
            formats,
        }
    }

    fn text(&self) -> String {
        let Self { is_passed_through, is_srgb, has_mips, is_clamped, ref formats } = *self;
        Settings {
            is_passed_through,
            is_srgb: is_srgb.into(),
            has_mips: has_mips.into(),
            is_clamped: is_clamped.into(),
            formats,
        }
        .to_string()
    }

    /// Whether `meta`, as Unity or the artist has rewritten it, compresses as this would.
    fn agrees_with(&self, meta: &str) -> bool {
        let has = |format: u8| pattern(&format!(r"textureFormat: {format}\s")).is_match(meta);
        let has_mips = meta.contains("enableMipMap: 1");
        let is_ours = self.formats.iter().all(|format| has(format.1)) && has_mips == self.has_mips;
        self.is_passed_through
            || if self.formats.is_empty() { !(has(ASTC_4X4) && (has(BC7) || has(BC5))) } else { is_ours }
    }
}

/// The same path gets the same identity in every export, so that exports merge and materials keep their links.
pub fn guid(path: &str) -> String {
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, format!("emberkit:Emberkit/{path}").as_bytes()).simple().to_string()
}

/// Unity adds to these as it imports, so one is rewritten only if a new bake is compressed in another way.
pub fn add_meta_files(folder: &mut Folder, importers: &[(String, Importer)]) {
    let files: Vec<(String, bool)> =
        folder.files.iter().map(|(path, (_, terms))| (path.clone(), terms.is_shared)).collect();
    for (path, is_shared) in files {
        let importer = importers.iter().find(|(texture, _)| *texture == path).map(|(_, importer)| importer.clone());
        let text = format!(
            "fileFormatVersion: 2\nguid: {}\n{}",
            guid(&path),
            importer.as_ref().map(Importer::text).unwrap_or_default()
        );
        let fresh = format!("{}\n", text.trim_end());
        let renew = move |meta: &str| {
            if importer.as_ref().is_none_or(|importer| importer.agrees_with(meta)) {
                meta.into()
            } else {
                fresh.clone()
            }
        };
        folder.add_on(Terms { is_shared, ..Terms::renewed(renew) }, format!("{path}.meta"), text);
    }
}
