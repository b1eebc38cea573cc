//! Pages that need no server: a living picture, and a flipbook player. Each is the artist's `index.html`, the module in
//! `emberkit.js`, and what it shows in `effect.js`.
//!
//! Pictures are written into those, because a browser refuses WebGL a picture from another file under `file://`.

mod hero;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use emberkit_core::flipbook::Role;
use emberkit_core::params::{Kind, Parameters};
use emberkit_files::Terms;
use serde_json::{Value, json};

use crate::flipbook::SheetFile;
use crate::translate::{Language, Translated, pattern};
use crate::{Contents, ExportError, Folder, Layout, NamedFlipbook, Target};

/// A web page.
pub struct Web;

#[derive(Template)]
#[template(path = "targets/web/player.html")]
struct PlayerPage<'a> {
    title: &'a str,
}

impl Target for Web {
    fn layout(&self) -> Layout {
        Layout {
            name: "web",
            about: "A page: a living picture, or a flipbook player",
            root: "",
            start: ("index.html", r#"<meta name="generator" content="emberkit">"#),
            assets: |_| String::new(),
            carrier: None,
            keeps_values: false,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        match (&contents.flipbook, &contents.photo) {
            (Some(flipbook), _) => player(flipbook),
            (_, Some(photo)) => hero::page(photo, &contents.values.haze),
            _ => Err(ExportError::NothingToShow),
        }
    }
}

fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// The text of `effect.js`, which declares `name`.
fn declaration(name: &str, value: &Value) -> String {
    format!("// Written by emberkit, and written again by each export.\nconst {name} = {value:#};")
}

/// A page that declares `name` itself would never show a new export. It loads `effect.js` instead, and keeps the rest.
fn loading_effect(page: &str, name: &str) -> String {
    let declared = pattern(&format!(r"(?s)<script>(\s*)const {name} = \{{\r?\n.*?\n\}};\s*"));
    declared.replace(page, "<script src=\"effect.js\"></script>\n<script>$1").into()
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
fn script(generated: &str, modules: &[&str], name: &str) -> String {
    let lines = modules
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import ") && !line.starts_with("/** @import"));
    let body: String = lines.map(|line| line.strip_prefix("export ").unwrap_or(line).to_owned() + "\n").collect();
    format!(
        "// emberkit.{name}, under the MIT licence.\n(() => {{\n'use strict';\n{generated}\n{body}\nconst page = /** @type {{{{emberkit?: object}}}} */ (globalThis);\npage.emberkit = {{ ...page.emberkit, {name} }};\n}})();\n"
    )
}

/// The flipbook player with any `more` modules, as a script that offers the function called `name`.
pub(crate) fn player_script(more: &[&str], name: &str) -> String {
    let used =
        ["flipbook_play", "flipbook_surface_on_quad", "flipbook_studio", "color_encode_srgb", "color_unpremultiply"];
    let kernel = Translated::new("flipbook", Language::Glsl).only(&used);
    let generated = format!("const FLIPBOOK_GLSL = {};\n", json!(kernel.minified()));
    script(&generated, &[&[include_str!("stage.js"), include_str!("flipbook.js")], more].concat(), name)
}

/// `flipbook` as the player takes it, with its sheets inside. It shows the colour alone, as `play` does.
pub(crate) fn player_book(flipbook: &NamedFlipbook) -> Result<Value, ExportError> {
    let is_shown = |file: &SheetFile| file.role.is_none_or(|role| role == Role::SixWay);
    let address = |file: &SheetFile| if is_shown(file) { data_url("image/png", &file.bytes) } else { String::new() };
    Ok(flipbook.exported_in_bytes(|_| None)?.json(address))
}

/// A page that plays `flipbook`, with a slider to scrub it.
fn player(flipbook: &NamedFlipbook) -> Result<Folder, ExportError> {
    let mut folder = Folder::default();
    folder.add_on(
        Terms::renewed(|page| loading_effect(page, "book")),
        "index.html",
        PlayerPage { title: &flipbook.title },
    );
    folder.add("effect.js", declaration("book", &player_book(flipbook)?));
    folder.add("emberkit.js", player_script(&[], "flipbook"));
    Ok(folder)
}
