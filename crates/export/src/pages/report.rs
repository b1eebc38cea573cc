//! A bake's report: one page that holds the player and all that it plays.

use askama::Template;
use emberkit_core::flipbook::{Flipbook, Timeline};
use serde_json::{Value, json};

use crate::targets::web::{Script, Site};
use crate::{ExportError, NamedFlipbook};

/// One of the flipbooks that a report plays side by side.
pub struct Contender<'a> {
    /// The flipbook. All three show the same part of the frame.
    pub book: &'a Flipbook,
    /// A few words to go under it.
    pub about: String,
    /// For each frame that was compared: its age, and its accuracy in dB.
    pub errors: &'a [(f64, f64)],
}

/// All text is escaped.
pub struct Report<'a> {
    /// The effect's name.
    pub title: &'a str,
    /// The source's frames, the bake, and the best plain flipbook of the same memory.
    pub contenders: [Contender<'a>; 3],
    /// Each sheet's file, size and memory.
    pub sheets: &'a [[String; 3]],
    /// Labels and their text.
    pub facts: &'a [(&'a str, String)],
}

#[derive(Template)]
#[template(path = "pages/report.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    script: String,
    data: String,
}

impl Report<'_> {
    /// The page's HTML.
    pub fn html(&self) -> Result<String, ExportError> {
        let ages = |timeline: &Timeline| Vec::from_iter((0..timeline.keys).map(|key| timeline.age(key as f64)));
        let entry = |Contender { book, errors, .. }: &Contender| {
            let played = Site::default().book(&NamedFlipbook { title: "effect".into(), book: (*book).clone() })?;
            Ok(json!({ "book": played, "keys": ages(&book.timeline), "errors": errors }))
        };
        let data: Value = self.contenders.iter().map(entry).collect::<Result<_, ExportError>>()?;
        let script = Script::player("report", &[include_str!("report.js")]).classic();
        Ok(Page { report: self, script, data: data.to_string().replace('<', "\\u003c") }.to_string())
    }
}
