//! An npm package for three.js's WebGL renderer.

use emberkit_core::haze;
use emberkit_files::FileError;
use serde_json::{Value, json};

use crate::Contents;
use crate::folder::{Folder, fill, glue};
use crate::translate::{Language, Translated};
use crate::web::{choices_json, params_json, params_type};

/// The package.
pub fn folder(contents: &Contents) -> Result<Folder, FileError> {
    let mut generated = String::from("// Written by emberkit from its kernels and parameters.\n\n");
    for name in ["flipbook", "skinning", "haze", "edges"] {
        let glsl = Translated::new(name, Language::Glsl).file().replace('`', "'");
        generated += &format!("export const {}_GLSL = /* glsl */ `\n{glsl}`;\n\n", name.to_uppercase());
    }
    let defaults = [
        ("Haze", params_type("HazeParams", &contents.haze), params_json(&contents.haze)),
        ("Edges", params_type("EdgesParams", &contents.edges), params_json(&contents.edges)),
    ];
    for (name, typedef, values) in defaults {
        generated += &format!(
            "{typedef}/** @type {{{name}Params}} */\nexport const {}_DEFAULTS = {values:#};\n\n",
            name.to_uppercase()
        );
    }
    let choices = [choices_json(&contents.haze), choices_json(&contents.edges)];
    let choices: Value =
        choices.iter().filter_map(Value::as_object).flatten().map(|(name, words)| (name, words.clone())).collect();
    generated += &format!(
        "/** @type {{Record<string, string[]>}} */\nexport const CHOICES = {choices};\nexport const WAVE_RATES = {};\n",
        json!(haze::WAVE_RATES)
    );

    let mut folder = Folder::default();
    folder.add("generated.js", generated);
    folder.add("index.js", glue!("three/index.js"));
    folder.add("flipbook.js", glue!("three/flipbook.js"));
    folder.add("skinning.js", glue!("three/skinning.js"));
    folder.add("passes.js", glue!("three/passes.js"));
    let package = json!({
        "name": "emberkit-three",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Motion-vector flipbooks, dual-quaternion skinning, heat haze and edges for three.js",
        "license": env!("CARGO_PKG_LICENSE"),
        "type": "module",
        "exports": { ".": "./index.js", "./assets/*": "./assets/*" },
        "sideEffects": false,
        "peerDependencies": { "three": ">=0.170.0" },
    });
    folder.add("package.json", format!("{package:#}\n"));
    let name = contents.book.as_ref().map_or("NAME", |book| &book.name);
    folder.add("README.md", fill(glue!("three/README.md"), &[("name", name.into())]));
    if let Some(book) = contents.book.as_ref().map(crate::Book::in_bytes) {
        let files = book.files()?;
        folder.add(format!("assets/{name}.json"), format!("{:#}\n", book.json(&files[0].name, &files[1].name)));
        files.into_iter().for_each(|file| folder.add(format!("assets/{}", file.name), file.bytes));
    }
    Ok(folder)
}
