//! Sheets, an editor script and Custom nodes for Unreal Engine 5.

use emberkit_core::flipbook::{NEAR_FADE, SOFTNESS};
use emberkit_core::params::{Kind, Parameters};
use emberkit_core::{Blocks, Image, Picture, Size, Vec4, color};
use emberkit_files::image;
use serde_json::json;

use crate::flipbook::{Exported, SheetFile, Slot};
use crate::folder::{float, floats};
use crate::translate::{Language, Translated};
use crate::{Contents, Delivery, ExportError, Folder, Layout, Target};

/// Unreal Engine 5.
pub struct Unreal;

// A Custom node's code is a function's body, in which further functions can only be a struct's methods.

#[derive(askama::Template)]
#[template(path = "targets/unreal/Flipbook.hlsl", escape = "none")]
struct FlipbookNode<'a> {
    kernel: &'a Translated,
    effect: Option<&'a Exported>,
}

#[derive(askama::Template)]
#[template(path = "targets/unreal/Master.hlsl", escape = "none")]
struct MasterNode {
    kernel: Translated,
    is_vertex: bool,
}

#[derive(askama::Template)]
#[template(path = "targets/unreal/import_emberkit.py", escape = "none")]
struct Script {
    softness: f32,
    near_fade: f32,
}

#[derive(askama::Template)]
#[template(path = "targets/unreal/Haze.hlsl", escape = "none")]
struct HazeNode {
    kernel: Translated,
    settings: String,
}

#[derive(askama::Template)]
#[template(path = "targets/unreal/Edges.hlsl", escape = "none")]
struct EdgesNode {
    kernel: Translated,
    settings: String,
}

#[derive(askama::Template)]
#[template(path = "targets/unreal/effect.md", escape = "none")]
struct Readme<'a> {
    effect: &'a Exported,
    last_phase: f32,
}

impl Target for Unreal {
    fn layout(&self) -> Layout {
        Layout {
            name: "unreal",
            about: "An import script and Custom nodes for Unreal Engine 5",
            root: "",
            start: ("README.md", "# emberkit for Unreal"),
            assets: |name| format!("Assets/{name}"),
            carrier: None,
            keeps_values: true,
            is_page: false,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let (mut folder, values) = (Folder::default(), &contents.values);
        let playback = kernel("flipbook", &["flipbook_play", "flipbook_effect"]);
        folder.share("CustomNodes/Flipbook.hlsl", FlipbookNode { kernel: &playback, effect: None });
        folder.share("Master/Quad.hlsl", master_node(true));
        folder.share("Master/Surface.hlsl", master_node(false));
        folder.share("import_emberkit.py", Script { softness: SOFTNESS, near_fade: NEAR_FADE });
        folder.share("README.md", include_str!("README.md"));
        if contents.all_shaders {
            folder.share(
                "CustomNodes/Haze.hlsl",
                HazeNode { kernel: kernel("haze", &["haze_picture", "haze_phases"]), settings: settings(&values.haze) },
            );
            folder.share(
                "CustomNodes/Edges.hlsl",
                EdgesNode { kernel: kernel("edges", &["edges_picture"]), settings: settings(&values.edges) },
            );
        }
        folder.add_maps(contents, self.layout())?;
        if let Some(flipbook) = &contents.flipbook {
            // Unreal keeps its sources unpacked, and compresses them itself for each platform.
            add_flipbook(&mut folder, flipbook.exported(|_| None)?, &playback, contents.mobile)?;
        }
        Ok(folder)
    }
}

fn kernel(name: &str, functions: &[&str]) -> Translated {
    Translated::new(name, Language::Hlsl).only(functions)
}

fn master_node(is_vertex: bool) -> MasterNode {
    let own = if is_vertex { "point" } else { "sub_image plane fade surface_on_quad tinted bent_normal" };
    let names: Vec<String> =
        own.split(' ').chain(["effect", "age", "moment", "tight"]).map(|name| format!("flipbook_{name}")).collect();
    MasterNode { kernel: kernel("flipbook", &Vec::from_iter(names.iter().map(String::as_str))), is_vertex }
}

fn settings<P: Parameters>(params: &P) -> String {
    let line = |(field, declared): (emberkit_core::params::Field, emberkit_core::params::Declaration)| {
        let value = match field.kind {
            Kind::Switch => field.numbers[0].to_string(),
            Kind::Choice(words) => format!("{}; // of {}", field.numbers[0], words.join(", ")),
            Kind::Numbers(1) => float(field.numbers[0]),
            Kind::Color => format!(
                "float3({})",
                floats(&field.numbers.iter().map(|&value| color::decode_srgb(value as f32)).collect::<Vec<_>>())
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

/// All that the master material must know of `effect`, two rows to a line of texels.
fn table(effect: &Exported) -> Image {
    let length = [Vec4::splat(effect.seconds()); 2];
    let mut rows = [&effect.constants.rows()[..], &length, &effect.book.table()].concat();
    rows.resize(rows.len().next_multiple_of(2), Vec4::ZERO);
    Picture::new(Size::new(2, rows.len() / 2), rows).into()
}

fn add_flipbook(folder: &mut Folder, exported: Exported, kernel: &Translated, mobile: bool) -> Result<(), ExportError> {
    let (effect, place) = (&exported, (Unreal.layout().assets)(&exported.name));
    let mut settings = effect.json(|file| file.name.clone());
    // Unreal leaves a texture uncompressed unless its sides are multiples of 4.
    let compresses = |file: &SheetFile| file.wants_blocks(mobile) && Blocks::Bc7.padded(file.size) == file.size;
    let sheet = |file: &SheetFile| {
        let (slot, is_compressed) = (file.slot.map(Slot::name), compresses(file));
        json!({ "file": file.name, "role": file.label, "slot": slot, "srgb": file.is_srgb, "float": file.is_float, "compressed": is_compressed })
    };
    let table_name = format!("{}-table.exr", effect.name);
    folder.add_bytes(format!("{place}/{table_name}"), image::encode(&table_name, &table(effect))?);
    (settings["sheets"], settings["values"]) = (effect.files.iter().map(sheet).collect(), table_name.into());
    let bytes = |file: &SheetFile| file.gpu_bytes(compresses(file), true);
    let note = Some(format!(
        "the script makes /Game/Emberkit/{0}/MI_{0}, the material to drag onto a sprite renderer",
        effect.name
    ));
    folder.delivery = Some(Delivery { note, ..effect.delivery("Run", "import_emberkit.py".into(), bytes) });
    folder.add(format!("{place}/settings.json"), format!("{settings:#}"));
    folder.add(format!("{place}/Flipbook.hlsl"), FlipbookNode { kernel, effect: Some(effect) });
    // The stock function takes its phase's fraction, so a one-shot must end short of 1.
    let last_phase = effect.constants.intervals / effect.book.grid.cells() as f32;
    folder.add(format!("{place}/README.md"), Readme { effect, last_phase });
    exported.files.into_iter().for_each(|file| folder.add_bytes(format!("{place}/{}", file.name), file.bytes));
    Ok(())
}
