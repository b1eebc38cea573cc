//! Shaders, materials and import settings for Godot 4.4 or later.

use emberkit_core::params::{Kind, Parameters};
use emberkit_files::FileError;

use crate::folder::{Folder, fill, float, floats, glue};
use crate::translate::{Language, Translated};
use crate::{Book, Contents};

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

/// Import settings that leave a texture as it is.
pub fn import_file(has_mips: bool) -> String {
    fill(glue!("godot/texture.import"), &[("mips", has_mips.to_string())])
}

/// The folder to copy into a project.
pub fn folder(contents: &Contents) -> Result<Folder, FileError> {
    let mut folder = Folder::default();
    for name in ["color", "flipbook", "skinning", "haze", "edges"] {
        folder.add(format!("emberkit/kernels/{name}.gdshaderinc"), Translated::new(name, Language::Godot).file());
    }
    let files = [
        ("canvas.gdshaderinc", glue!("godot/canvas.gdshaderinc").into()),
        ("flipbook.gdshaderinc", glue!("godot/flipbook.gdshaderinc").into()),
        ("flipbook_2d.gdshader", glue!("godot/flipbook_2d.gdshader").into()),
        ("flipbook_3d.gdshader", glue!("godot/flipbook_3d.gdshader").into()),
        ("skinning.gdshader", fill(glue!("godot/skinning.gdshader"), &[crate::has_centers()])),
        ("skinning.gd", glue!("godot/skinning.gd").into()),
        ("haze.gdshader", fill(glue!("godot/haze.gdshader"), &[("uniforms", uniforms("Haze", &contents.haze))])),
        ("edges.gdshader", fill(glue!("godot/edges.gdshader"), &[("uniforms", uniforms("Edges", &contents.edges))])),
    ];
    files.into_iter().for_each(|(name, text)| folder.add(format!("emberkit/{name}"), text));
    folder.add("emberkit/README.md", glue!("godot/README.md"));
    contents.book.as_ref().map_or(Ok(()), |book| add_book(&mut folder, book))?;
    Ok(folder)
}

fn add_book(folder: &mut Folder, book: &Book) -> Result<(), FileError> {
    // Godot's 2D and 3D disagree about the curve on floats, and agree on bytes.
    let (book, place) = (book.in_bytes(), format!("emberkit/assets/{0}/{0}", book.name));
    let files = book.files()?;
    for space in ["2d", "3d"] {
        let values = [book.values(&files), vec![("space", space.into())]].concat();
        folder.add(format!("{place}_{space}.tres"), fill(glue!("godot/material.tres"), &values));
    }
    folder.add(format!("{place}_particles.tscn"), fill(glue!("godot/particles.tscn"), &book.values(&files)));
    for file in files {
        let path = format!("emberkit/assets/{}/{}", book.name, file.name);
        folder.add(format!("{path}.import"), import_file(file.role != "motion"));
        folder.add(path, file.bytes);
    }
    Ok(())
}
