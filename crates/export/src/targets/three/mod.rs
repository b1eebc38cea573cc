//! An npm package for three.js's WebGL renderer.

use emberkit_core::flipbook::{Format, NEAR_FADE, SOFTNESS, Sheet};
use emberkit_core::skinning::Carrier;
use emberkit_core::{Blocks, Size, haze};
use emberkit_files::Terms;
use serde_json::{Value, json};

use super::web::{choices_json, params_json, params_type};
use crate::translate::{Language, Translated};
use crate::{Contents, ExportError, Folder, Layout, NamedFlipbook, Target, Values};

/// three.js, from 0.170 on.
pub struct Three;

impl Target for Three {
    fn layout(&self) -> Layout {
        Layout {
            name: "three",
            about: "An npm package for three.js",
            root: "",
            start: ("README.md", "# emberkit for three.js"),
            assets: |_| "assets".into(),
            carrier: Some(Carrier::Attribute),
            keeps_values: true,
            is_page: false,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let mut folder = Folder::default();
        folder.share("generated.js", generated(&contents.values));
        folder.share("index.js", include_str!("index.js"));
        folder.share("flipbook.js", include_str!("flipbook.js"));
        folder.share("book.js", include_str!("book.js"));
        folder.share("environment.js", include_str!("environment.js"));
        folder.share("sprites.js", include_str!("sprites.js"));
        folder.share("skinning.js", include_str!("skinning.js"));
        folder.share("passes.js", include_str!("passes.js"));
        folder.share("README.md", include_str!("README.md"));
        folder.add_on(Terms::artists().shared(), "package.json", format!("{:#}", package()));
        folder.add_maps(contents, self.layout())?;
        if let Some(flipbook) = &contents.flipbook {
            add_flipbook(&mut folder, flipbook, contents.mobile)?;
        }
        Ok(folder)
    }
}

/// Each sheet goes as a PNG, which any browser reads, and a compressed one also as it was baked.
fn add_flipbook(folder: &mut Folder, flipbook: &NamedFlipbook, mobile: bool) -> Result<(), ExportError> {
    let is_packed = |sheet: &Sheet| sheet.texture.as_ref().is_some_and(|texture| texture.blocks != Blocks::Rgba8);
    let plain = flipbook.exported_in_bytes(|_| None)?;
    let packed = (!mobile && flipbook.book.sheets().any(is_packed))
        .then(|| flipbook.exported_in_bytes(|sheet| is_packed(sheet).then_some(Format::Dds)))
        .transpose()?;
    let (best, path) = (packed.as_ref().unwrap_or(&plain), format!("assets/{}.json", plain.name));
    let mut book = plain.json(|file| file.name.clone());
    for (slot, file) in best.played().filter(|played| played.1.levels.is_some()) {
        let (blocks, Size { width, height }) = (if file.blocks == Blocks::Bc5 { "bc5" } else { "bc7" }, file.size);
        book["packed"][slot.name()] =
            json!({ "file": file.name, "blocks": blocks, "width": width, "height": height, "levels": file.levels });
    }
    folder.add(&path, format!("{book:#}"));
    let mut delivery = best.delivery("Load", path, |file| file.gpu_bytes(false, true));
    delivery.fallback_bytes = best.unpacked_bytes();
    folder.delivery = Some(delivery);
    for file in plain.files.into_iter().chain(packed.into_iter().flat_map(|packed| packed.files)) {
        folder.add_bytes(format!("assets/{}", file.name), file.bytes);
    }
    Ok(())
}

fn generated(values: &Values) -> String {
    let mut generated = String::from("// Written by emberkit from its kernels and parameters.\n\n");
    for name in ["flipbook", "skinning", "haze", "edges"] {
        let glsl = Translated::new(name, Language::Glsl).file().replace('`', "'");
        generated += &format!("export const {}_GLSL = /* glsl */ `\n{glsl}`;\n\n", name.to_uppercase());
    }
    generated +=
        &format!("export const FLIPBOOK_LOOK = {};\n\n", json!({ "softness": SOFTNESS, "nearFade": NEAR_FADE }));
    let defaults = [
        ("Haze", params_type("HazeParams", &values.haze), params_json(&values.haze)),
        ("Edges", params_type("EdgesParams", &values.edges), params_json(&values.edges)),
    ];
    for (name, typedef, json) in defaults {
        generated += &format!(
            "{typedef}/** @type {{{name}Params}} */\nexport const {}_DEFAULTS = {json:#};\n\n",
            name.to_uppercase()
        );
    }
    let choices = [choices_json(&values.haze), choices_json(&values.edges)];
    let choices: Value =
        choices.iter().filter_map(Value::as_object).flatten().map(|(name, words)| (name, words.clone())).collect();
    generated += &format!(
        "/** @type {{Record<string, string[]>}} */\nexport const CHOICES = {choices};\nexport const WAVE_RATES = {};\n",
        json!(haze::WAVE_RATES)
    );

    generated
}

fn package() -> Value {
    json!({
        "name": "emberkit-three",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Motion-vector flipbooks, dual-quaternion skinning, heat haze and edges for three.js",
        "license": env!("CARGO_PKG_LICENSE"),
        "type": "module",
        "exports": { ".": "./index.js", "./assets/*": "./assets/*" },
        "sideEffects": false,
        "peerDependencies": { "three": ">=0.170.0" },
    })
}
