//! The modules of an effect as one classic script, as one module, and as types.

use emberkit_core::haze;
use emberkit_core::params::{Kind, Parameters};
use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{Minifier, MinifierOptions};
use oxc_parser::Parser;
use oxc_span::SourceType;
use serde_json::json;

use super::{choices_json, params_json};
use crate::Folder;
use crate::translate::{Language, Translated, pattern};

const SHARED: [&str; 3] = [include_str!("options.js"), include_str!("element.js"), include_str!("stage.js")];
const COLOR: [&str; 3] = ["color_decode_srgb", "color_encode_srgb", "color_peak"];

/// Code that offers one function.
pub(crate) struct Script {
    name: &'static str,
    code: String,
    /// That function, for TypeScript.
    signature: &'static str,
}

impl Script {
    fn new(name: &'static str, signature: &'static str, generated: String, modules: &[&str]) -> Self {
        let source = [&SHARED, modules].concat().join("\n");
        Self { name, signature, code: generated + &pattern("(?m)^(import .*|export )").replace_all(&source, "") }
    }

    pub(super) fn haze() -> Self {
        let (defaults, kernel) =
            (haze::Params::default(), Translated::new("haze", Language::Glsl).only(&["haze_picture", COLOR[1]]));
        let generated = format!(
            "const HAZE_GLSL = {};\nconst HAZE_DEFAULTS = {};\nconst CHOICES = {};\nconst WAVE_RATES = {};\n",
            json!(kernel.minified()),
            params_json(&defaults),
            choices_json(&defaults),
            json!(haze::WAVE_RATES)
        );
        let signature =
            "/** Makes a photo ripple. */\nexport function haze(photo: HTMLImageElement, options?: HazeOptions): Haze;";
        Self::new(
            "haze",
            signature,
            generated,
            &[include_str!("stand-in.js"), include_str!("title.js"), include_str!("haze.js")],
        )
    }

    /// The player with any `more` modules, of which the last has the function called `name`.
    pub(crate) fn player(name: &'static str, more: &[&str]) -> Self {
        let used = [COLOR, ["flipbook_play", "flipbook_surface_on_quad", "flipbook_studio"]].concat();
        let generated = format!(
            "const FLIPBOOK_GLSL = {};\n",
            json!(Translated::new("flipbook", Language::Glsl).only(&used).minified())
        );
        let signature = "/** Plays a flipbook. `watch` is called for every frame. */\n\
            export function flipbook(canvas: HTMLCanvasElement, book: Book, watch?: (state: PlayerState) => void): Player;";
        Self::new(name, signature, generated, &[&[include_str!("flipbook.js")], more].concat())
    }

    /// Unlike a module, it can be loaded from `file://`. It can be imported too, and adds to the global `emberkit`.
    pub(crate) fn classic(&self) -> String {
        let Self { name, code, .. } = self;
        minified(
            &format!(
                "(() => {{ 'use strict'; {code} globalThis.emberkit = {{ ...globalThis.emberkit, {name} }}; }})();"
            ),
            SourceType::cjs(),
        )
    }

    pub(super) fn add_to(&self, folder: &mut Folder) {
        let Self { name, code, signature } = self;
        let types = pattern("(?m)^import .*$")
            .replace(include_str!("emberkit.d.ts"), regex::NoExpand(&haze_params()))
            .into_owned();
        folder.add("emberkit.js", self.classic());
        folder.add("emberkit.module.js", minified(&format!("{code} export {{ {name} }};"), SourceType::mjs()));
        folder.add("emberkit.module.d.ts", format!("{types}\n{signature}"));
    }
}

/// Every reader of the page downloads it.
fn minified(code: &str, kind: SourceType) -> String {
    let arena = Allocator::default();
    let mut parsed = Parser::new(&arena, code, kind).parse();
    assert!(parsed.diagnostics.is_empty(), "the scripts are linted");
    let names = Minifier::new(MinifierOptions::default()).minify(&arena, &mut parsed.program).scoping;
    let text = Codegen::new().with_options(CodegenOptions::minify()).with_scoping(names).build(&parsed.program).code;
    format!("// emberkit, MIT licence\n{text}")
}

fn haze_params() -> String {
    let member = |declared: emberkit_core::params::Declaration| {
        format!("  /** {} */\n  {}: {};\n", declared.doc, declared.key(), type_of(declared.kind))
    };
    format!(
        "\nexport interface HazeParams {{\n{}}}",
        haze::Params::declarations().into_iter().map(member).collect::<String>()
    )
}

/// The type that [`params_json`] gives a parameter.
pub(super) fn type_of(kind: Kind) -> String {
    match kind {
        Kind::Switch => "boolean".into(),
        Kind::Choice(words) => format!("'{}'", words.join("' | '")),
        Kind::Numbers(1) => "number".into(),
        _ => "number[]".into(),
    }
}
