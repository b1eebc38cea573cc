//! Shaders, components and import settings for Unity 2021.3 or later.

use emberkit_core::params::{Field, Kind, Parameters};
use emberkit_core::{Alpha, edges};
use emberkit_files::FileError;

use crate::folder::{Folder, fill, fill_page, float, floats, glue};
use crate::translate::{Language, Translated};
use crate::{Book, Contents};

/// The same path gets the same identity in every export, so that exports merge and materials keep their links.
fn guid(path: &str) -> String {
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, format!("emberkit:{path}").as_bytes()).simple().to_string()
}

fn camel(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The HLSL type that a material property or a graph's port gives a parameter.
fn port_type(field: &Field) -> String {
    if field.numbers.len() == 1 { "float".into() } else { format!("float{}", field.numbers.len()) }
}

/// Writes a line from a parameter, its name in Unity's style, and its range.
type Line<'a> = dyn Fn(&Field, &str, Option<[String; 2]>) -> String + 'a;

/// What the templates for one effect need, each with a line for every parameter.
fn effect<P: Parameters>(params: &P) -> Vec<(&'static str, String)> {
    let each = |line: &Line, joint: &str| {
        let declared = params.fields().into_iter().zip(P::declarations());
        let lines = declared.map(|(field, declared)| {
            line(
                &field,
                &camel(field.name),
                declared.range.map(|range| [*range.start(), *range.end()].map(|end| end.to_string())),
            )
        });
        lines.collect::<Vec<_>>().join(joint)
    };
    let padded =
        |field: &Field, last: f64| floats(&field.numbers.iter().copied().chain([last; 4]).take(4).collect::<Vec<_>>());
    let property = |field: &Field, name: &str, range: Option<[String; 2]>| match (field.kind, range) {
        (Kind::Switch, _) => format!("[ToggleUI] _{name} (\"{name}\", Float) = {}", field.numbers[0]),
        (Kind::Choice(words), _) => {
            let entries: Vec<_> = words.iter().enumerate().map(|(at, word)| format!("{}, {at}", camel(word))).collect();
            format!("[Enum({})] _{name} (\"{name}\", Float) = {}", entries.join(", "), field.numbers[0])
        }
        (Kind::Color, _) => format!("_{name} (\"{name}\", Color) = ({})", padded(field, 1.0)),
        (Kind::Numbers(1), Some([low, high])) if high.len() < 6 => {
            format!("_{name} (\"{name}\", Range({low}, {high})) = {}", field.numbers[0])
        }
        (Kind::Numbers(1), _) => format!("_{name} (\"{name}\", Float) = {}", field.numbers[0]),
        _ => format!("_{name} (\"{name}\", Vector) = ({})", padded(field, 0.0)),
    };
    let assign = |prefix: &'static str| {
        move |field: &Field, name: &str, _| {
            format!(
                "p.{} = {}{prefix}{name};",
                field.name,
                if matches!(field.kind, Kind::Switch | Kind::Choice(_)) { "(uint)" } else { "" }
            )
        }
    };
    let setting = |field: &Field, name: &str, range: Option<[String; 2]>| match (field.kind, range) {
        (Kind::Color, _) => format!(
            "public ColorParameter {name} = new ColorParameter {{ value = new Color({}f) }};",
            floats(&field.numbers).replace(',', "f,")
        ),
        (Kind::Choice(words), _) => format!(
            "[Range(0, {}), Tooltip(\"{}\")] public IntParameter {name} = new IntParameter {{ value = {} }};",
            words.len() - 1,
            words.join(", "),
            field.numbers[0]
        ),
        (_, range) => format!(
            "[Range({}f)] public FloatParameter {name} = new FloatParameter {{ value = {}f }};",
            range.unwrap_or_default().join("f, "),
            field.numbers[0]
        ),
    };
    let upload = |field: &Field, name: &str, _| {
        format!(
            "sheet.properties.Set{}(\"_{name}\", settings.{name}.value);",
            if field.kind == Kind::Color { "Color" } else { "Float" }
        )
    };
    vec![
        ("properties", each(&property, "\n        ")),
        ("variables", each(&|field, name, _| format!("{} _{name};", port_type(field)), "\n")),
        ("from_variables", each(&assign("_"), "\n    ")),
        ("ports", each(&|field, name, _| format!("{} {name}", port_type(field)), ", ")),
        (
            "port_list",
            each(
                &|field, name, _| format!("//   {name} ({}), usually {}", port_type(field), floats(&field.numbers)),
                "\n",
            ),
        ),
        ("from_ports", each(&assign(""), "\n    ")),
        ("settings", each(&setting, "\n        ")),
        ("uploads", each(&upload, "\n            ")),
    ]
}

/// The folder to copy into `Assets`.
pub fn folder(contents: &Contents) -> Result<Folder, FileError> {
    let (haze, edges) = (effect(&contents.haze), effect(&contents.edges));
    // A volume blends from these values, so outside every volume the effect must be off.
    let resting = effect(&edges::Params { blend: 0.0, ..contents.edges.clone() });
    let kernels = ["flipbook", "skinning", "haze", "edges"]
        .map(|name| (format!("Kernels/{}.hlsl", camel(name)), Translated::new(name, Language::Hlsl).file()));
    let glue = [
        ("Flipbook.hlsl", glue!("unity/Flipbook.hlsl").into()),
        ("FlipbookParticle.shader", glue!("unity/FlipbookParticle.shader").into()),
        ("ShaderGraph/FlipbookNode.hlsl", glue!("unity/FlipbookNode.hlsl").into()),
        ("ShaderGraph/HazeNode.hlsl", fill(glue!("unity/HazeNode.hlsl"), &haze)),
        ("ShaderGraph/EdgesNode.hlsl", fill(glue!("unity/EdgesNode.hlsl"), &edges)),
        ("ScreenEdges.hlsl", fill(glue!("unity/ScreenEdges.hlsl"), &edges)),
        ("EdgesURP.shader", fill(glue!("unity/EdgesURP.shader"), &edges)),
        ("Resources/EdgesPostProcessing.shader", glue!("unity/EdgesPostProcessing.shader").into()),
        ("Edges.cs", fill(glue!("unity/Edges.cs"), &resting)),
        ("Resources/EmberkitSkinning.compute", fill(glue!("unity/EmberkitSkinning.compute"), &[crate::has_centers()])),
        ("Skinning.cs", glue!("unity/Skinning.cs").into()),
        ("README.md", glue!("unity/README.md").into()),
    ];
    let mut folder = Folder::default();
    for (name, text) in kernels.into_iter().chain(glue.map(|(name, text): (&str, String)| (name.into(), text))) {
        add(&mut folder, &format!("Emberkit/{name}"), text.into(), "");
    }
    contents.book.as_ref().map_or(Ok(()), |book| add_book(&mut folder, book))?;
    Ok(folder)
}

fn add(folder: &mut Folder, path: &str, bytes: Vec<u8>, importer: &str) {
    folder.add(format!("{path}.meta"), meta_file(path, importer));
    folder.add(path, bytes);
}

fn meta_file(path: &str, importer: &str) -> String {
    format!("fileFormatVersion: 2\nguid: {}\n{importer}", guid(path))
}

/// Import settings that leave a texture's size and values as they are.
fn importer(is_srgb: bool, has_mips: bool, is_clamped: bool) -> String {
    let switches = [("srgb", is_srgb), ("mips", has_mips), ("clamp", is_clamped)];
    fill(glue!("unity/texture.meta"), &switches.map(|(key, on)| (key, u8::from(on).to_string())))
}

/// The `.meta` file for the haze maps at `path`.
pub fn data_meta_file(path: &str) -> String {
    meta_file(path, &importer(false, false, true))
}

fn add_book(folder: &mut Folder, book: &Book) -> Result<(), FileError> {
    let (files, place, flipbook) = (book.files()?, format!("Emberkit/Assets/{}", book.name), &book.flipbook);
    let mut values = book.values(&files);
    values.extend([
        ("shader_guid", guid("Emberkit/FlipbookParticle.shader")),
        ("color_guid", guid(&format!("{place}/{}", files[0].name))),
        ("motion_guid", guid(&format!("{place}/{}", files[1].name))),
        ("intervals", float(flipbook.intervals() as f64)),
        (
            "blend_mode",
            if flipbook.color.image.alpha == Alpha::Straight { "Alpha" } else { "Alpha Premultiplied" }.into(),
        ),
        ("caveats", book.stock_caveats()),
    ]);
    add(folder, &format!("{place}/{}.mat", book.name), fill(glue!("unity/material.mat"), &values).into(), "");
    add(folder, &format!("{place}/README.md"), fill_page(glue!("unity/book.md"), &values).into(), "");
    for file in files {
        add(
            folder,
            &format!("{place}/{}", file.name),
            file.bytes,
            &importer(file.is_srgb, file.role != "motion", false),
        );
    }
    Ok(())
}
