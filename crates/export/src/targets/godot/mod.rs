//! Shaders, materials and import settings for Godot 4.4 or later.

mod flipbook;
mod renew;

use emberkit_core::params::{Kind, Parameters};
use emberkit_core::skinning::Carrier;
use emberkit_files::Terms;

use crate::folder::{float, floats};
use crate::translate::{Language, Translated};
use crate::{Contents, ExportError, Folder, Layout, Target};

/// A uniform for each parameter, and a function that gathers them into the kernel's struct.
fn uniforms<P: Parameters>(technique: &str, params: &P) -> String {
    let (mut text, mut arguments) = (String::new(), Vec::new());
    for (field, declared) in params.fields().into_iter().zip(P::declarations()) {
        let (name, value) = (field.name, floats(&field.numbers));
        let range = declared
            .range
            .map(|range| format!(" : hint_range({}, {}, 0.0001)", float(*range.start()), float(*range.end())))
            .unwrap_or_default();
        let (declaration, argument) = match field.kind {
            Kind::Switch => (format!("bool {name} = {}", field.numbers[0] != 0.0), format!("uint({name})")),
            Kind::Choice(words) => (
                format!("int {name} : hint_enum(\"{}\") = {}", words.join("\", \""), field.numbers[0]),
                format!("uint({name})"),
            ),
            Kind::Color => (format!("vec3 {name} : source_color = vec3({value})"), format!("canvas_to_light({name})")),
            Kind::Numbers(1) => (format!("float {name}{range} = {value}"), name.into()),
            _ => (format!("vec{0} {name} = vec{0}({value})", field.numbers.len()), name.into()),
        };
        text += &format!("/** {} */\nuniform {declaration};\n", declared.doc);
        arguments.push(argument);
    }
    format!("{text}\n{technique}Params params() {{\n\treturn {technique}Params({});\n}}", arguments.join(", "))
}

/// Godot 4.4 or later.
pub struct Godot;

#[derive(askama::Template)]
#[template(path = "targets/godot/haze.gdshader", escape = "none")]
struct Haze {
    uniforms: String,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/edges.gdshader", escape = "none")]
struct Edges {
    uniforms: String,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/skinning.gdshader", escape = "none")]
struct Skinning {
    has_centers: u8,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/texture.import", escape = "none")]
struct Import {
    is_compressed: bool,
    has_mips: bool,
}

impl Target for Godot {
    fn layout(&self) -> Layout {
        Layout {
            name: "godot",
            about: "A folder for a Godot 4 project",
            root: "emberkit",
            start: ("README.md", "# emberkit for Godot"),
            assets: |name| format!("assets/{name}"),
            carrier: Some(Carrier::Texcoord),
            keeps_values: true,
            is_page: false,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let mut folder = Folder::default();
        folder.share("README.md", include_str!("README.md"));
        flipbook::add_shared(&mut folder);
        if contents.all_shaders {
            for name in ["skinning", "haze", "edges"] {
                folder.share(format!("kernels/{name}.gdshaderinc"), Translated::new(name, Language::Godot).file());
            }
            folder.share("skinning.gdshader", Skinning { has_centers: super::has_centers() });
            folder.share("skinning.gd", include_str!("skinning.gd"));
            folder.share("skinning_materials.gd", include_str!("skinning_materials.gd"));
            folder.share("haze.gdshader", Haze { uniforms: uniforms("Haze", &contents.values.haze) });
            folder.share("edges.gdshader", Edges { uniforms: uniforms("Edges", &contents.values.edges) });
        }
        if let Some(maps) = folder.add_maps(contents, self.layout())? {
            add_import(&mut folder, &maps, false, false);
        }
        if let Some(flipbook) = &contents.flipbook {
            flipbook::add(&mut folder, flipbook, contents.mobile)?;
        }
        Ok(folder)
    }
}

/// Godot adds to this file as it imports, so only its compression is ever rewritten.
fn add_import(folder: &mut Folder, texture: &str, is_compressed: bool, has_mips: bool) {
    let terms = Terms::renewed(move |settings| renew::with_compression(settings, is_compressed));
    folder.add_on(terms, format!("{texture}.import"), Import { is_compressed, has_mips });
}
