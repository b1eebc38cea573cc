//! Sheets, an editor script and Custom nodes for Unreal Engine 5.

use emberkit_core::params::{Kind, Parameters};
use emberkit_core::{Alpha, color};
use emberkit_files::FileError;
use serde_json::json;

use crate::folder::{Folder, fill, fill_page, float, floats, glue};
use crate::translate::{Language, Translated};
use crate::{Book, Contents};

/// A Custom node's code is a function's body, in which further functions can only be a struct's methods.
fn node(template: &str, kernel: &str, functions: &[&str], settings: String) -> String {
    let kernel = Translated::new(kernel, Language::Hlsl).only(functions);
    fill(template, &[("types", kernel.types()), ("functions", kernel.functions()), ("settings", settings)])
}

fn settings<P: Parameters>(params: &P) -> String {
    let line = |(field, declared): (emberkit_core::params::Field, emberkit_core::params::Declaration)| {
        let value = match field.kind {
            Kind::Switch => field.numbers[0].to_string(),
            Kind::Choice(words) => format!("{}; // of {}", field.numbers[0], words.join(", ")),
            Kind::Numbers(1) => float(field.numbers[0]),
            Kind::Color => format!(
                "float3({})",
                floats(&field.numbers.iter().map(|&value| color::decode_srgb(value as f32).into()).collect::<Vec<_>>())
            ),
            _ => format!("float{}({})", field.numbers.len(), floats(&field.numbers)),
        };
        format!(
            "// {}\np.{} = {value}{}",
            declared.doc.replace("in sRGB", "in linear light"),
            field.name,
            if value.contains(';') { "" } else { ";" }
        )
    };
    params.fields().into_iter().zip(P::declarations()).map(line).collect::<Vec<_>>().join("\n")
}

/// The folder to keep beside a project.
pub fn folder(contents: &Contents) -> Result<Folder, FileError> {
    let mut folder = Folder::default();
    let nodes = [
        (
            "Flipbook",
            node(glue!("unreal/Flipbook.hlsl"), "flipbook", &["flipbook_taps", "flipbook_position"], String::new()),
        ),
        ("Haze", node(glue!("unreal/Haze.hlsl"), "haze", &["haze_picture", "haze_phases"], settings(&contents.haze))),
        ("Edges", node(glue!("unreal/Edges.hlsl"), "edges", &["edges_picture"], settings(&contents.edges))),
    ];
    nodes.into_iter().for_each(|(name, text)| folder.add(format!("CustomNodes/{name}.hlsl"), text));
    folder.add("import_emberkit.py", glue!("unreal/import_emberkit.py"));
    folder.add("README.md", glue!("unreal/README.md"));
    contents.book.as_ref().map_or(Ok(()), |book| add_book(&mut folder, book))?;
    Ok(folder)
}

fn add_book(folder: &mut Folder, book: &Book) -> Result<(), FileError> {
    let (files, place, flipbook) = (book.files()?, format!("Assets/{}", book.name), &book.flipbook);
    let mut settings = book.json(&files[0].name, &files[1].name);
    settings["sheets"] = files
        .iter()
        .map(|file| json!({ "file": file.name, "role": file.role, "srgb": file.is_srgb, "float": file.is_float }))
        .collect();
    folder.add(format!("{place}/settings.json"), format!("{settings:#}\n"));
    let mut values = book.values(&files);
    values.extend([
        // The stock function takes its phase's fraction, so a one-shot must end short of 1.
        ("last_phase", float(flipbook.intervals() as f64 / flipbook.grid.cells() as f64)),
        (
            "blend_mode",
            if flipbook.color.image.alpha == Alpha::Straight { "Translucent" } else { "AlphaComposite" }.into(),
        ),
        ("caveats", book.stock_caveats()),
    ]);
    let stock = match flipbook.grid.columns == flipbook.grid.rows {
        true => fill_page(glue!("unreal/stock.md"), &values),
        false => "The stock FlipBook_MotionVectors function picks the wrong cells in a grid that is not square, as this one is. To\nuse it, bake again without `--grid`.\n".into(),
    };
    values.push(("stock", stock));
    folder.add(format!("{place}/README.md"), fill_page(glue!("unreal/book.md"), &values));
    files.into_iter().for_each(|file| folder.add(format!("{place}/{}", file.name), file.bytes));
    Ok(())
}
