//! Pages: a living picture, and a flipbook player. Each is the artist's `index.html`, its code in `emberkit.js`, and what it
//! shows in `effect.js`.
//!
//! By default pictures are written into those, because a browser refuses WebGL a picture from another file under `file://`.

mod hero;
mod lettering;
mod script;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use emberkit_core::flipbook::Role;
use emberkit_core::params::{Kind, Parameters};
use emberkit_files::Terms;
use serde_json::{Value, json};

pub(crate) use self::script::Script;
use crate::translate::pattern;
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
            is_page: true,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let mut site = Site { folder: Folder::default(), is_separate: contents.separate };
        match (&contents.flipbook, &contents.photo) {
            (Some(flipbook), _) => player(&mut site, flipbook)?,
            (_, Some(photo)) => hero::page(&mut site, photo, contents)?,
            _ => return Err(ExportError::NothingToShow),
        }
        Ok(site.folder)
    }
}

/// A page's files.
#[derive(Default)]
pub(crate) struct Site {
    folder: Folder,
    /// Whether pictures and fonts are files of their own.
    is_separate: bool,
}

impl Site {
    /// The address of `bytes`, which are of this `kind`, and get `name` if they are a file.
    fn address(&mut self, name: &str, kind: &str, bytes: &[u8]) -> String {
        if !self.is_separate {
            return data_address(kind, bytes);
        }
        self.folder.add_bytes(name, bytes.into());
        name.into()
    }

    /// Adds `effect.js`, which declares `name`. Its `pictures` are found beside it, wherever the page is.
    fn declare(&mut self, name: &str, value: &Value, pictures: &[&str]) {
        let mut text = format!("// Written by emberkit, and written again by each export.\nconst {name} = {value:#};");
        for key in pictures.iter().filter(|key| self.is_separate && value[**key].is_string()) {
            text += &format!("\n{name}.{key} = new URL({name}.{key}, document.currentScript.src).href;");
        }
        self.folder.add("effect.js", text);
    }

    /// `flipbook` as the player takes it. It shows the colour alone, as `play` does.
    pub(crate) fn book(&mut self, flipbook: &NamedFlipbook) -> Result<Value, ExportError> {
        let effect = flipbook.exported_in_bytes(|_| None)?;
        let mut book = effect.json(|_| String::new());
        for (slot, file) in effect.played().filter(|(_, file)| file.role.is_none_or(|role| role == Role::SixWay)) {
            book[slot.name()] = self.address(&file.name, "image/png", &file.bytes).into();
        }
        book["poster"] = effect.book.timeline.age(effect.book.fullest_key() as f64).into();
        Ok(book)
    }
}

fn data_address(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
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
    let member = |field: emberkit_core::params::Field| format!("{}: {}", field.name, script::type_of(field.kind));
    format!(
        "/** @typedef {{{{{}}}}} {name} */\n",
        params.fields().into_iter().map(member).collect::<Vec<_>>().join(", ")
    )
}

/// A page that plays `flipbook`, with a slider to scrub it.
fn player(site: &mut Site, flipbook: &NamedFlipbook) -> Result<(), ExportError> {
    let book = site.book(flipbook)?;
    site.declare("book", &book, &["color", "motion", "lighting"]);
    let folder = &mut site.folder;
    folder.add_on(
        Terms::renewed(|page| loading_effect(page, "book")),
        "index.html",
        PlayerPage { title: &flipbook.title },
    );
    if site.is_separate {
        folder.add("effect.json", format!("{book:#}"));
    }
    Script::player("flipbook", &[]).add_to(folder);
    Ok(())
}
