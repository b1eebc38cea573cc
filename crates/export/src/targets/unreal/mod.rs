//! Sheets, an editor script and Custom nodes for Unreal Engine 5.

use emberkit_core::color;
use emberkit_core::params::{Kind, Parameters};
use serde_json::json;

use crate::flipbook::Exported;
use crate::folder::{float, floats, template};
use crate::translate::{Language, Translated};
use crate::{Contents, ExportError, Folder, Layout, Target};

/// Unreal Engine 5.
pub struct Unreal;

// A Custom node's code is a function's body, in which further functions can only be a struct's methods.
template!(FlipbookNode<'a>, "targets/unreal/Flipbook.hlsl", { kernel: &'a Translated, effect: Option<&'a Exported> });
template!(HazeNode, "targets/unreal/Haze.hlsl", { kernel: Translated, settings: String });
template!(EdgesNode, "targets/unreal/Edges.hlsl", { kernel: Translated, settings: String });
template!(Readme<'a>, "targets/unreal/effect.md", { effect: &'a Exported, last_phase: f32 });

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
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let kernel = |name, functions: &[&str]| Translated::new(name, Language::Hlsl).only(functions);
        let (mut folder, values, playback) =
            (Folder::default(), &contents.values, kernel("flipbook", &["flipbook_play"]));
        folder.share("CustomNodes/Flipbook.hlsl", FlipbookNode { kernel: &playback, effect: None });
        folder.share(
            "CustomNodes/Haze.hlsl",
            HazeNode { kernel: kernel("haze", &["haze_picture", "haze_phases"]), settings: settings(&values.haze) },
        );
        folder.share(
            "CustomNodes/Edges.hlsl",
            EdgesNode { kernel: kernel("edges", &["edges_picture"]), settings: settings(&values.edges) },
        );
        folder.share("import_emberkit.py", include_str!("import_emberkit.py"));
        folder.share("README.md", include_str!("README.md"));
        folder.add_maps(contents, self.layout())?;
        if let Some(flipbook) = &contents.flipbook {
            add_flipbook(&mut folder, flipbook.exported()?, &playback);
        }
        Ok(folder)
    }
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

fn add_flipbook(folder: &mut Folder, exported: Exported, kernel: &Translated) {
    let (effect, place) = (&exported, (Unreal.layout().assets)(&exported.name));
    let mut settings = effect.json(|file| file.name.clone());
    settings["sheets"] = effect
        .files
        .iter()
        .map(|file| json!({ "file": file.name, "role": file.label, "srgb": file.is_srgb, "float": file.is_float }))
        .collect();
    folder.add(format!("{place}/settings.json"), format!("{settings:#}"));
    folder.add(format!("{place}/Flipbook.hlsl"), FlipbookNode { kernel, effect: Some(effect) });
    // The stock function takes its phase's fraction, so a one-shot must end short of 1.
    let last_phase = effect.constants.intervals / effect.book.grid.cells() as f32;
    folder.add(format!("{place}/README.md"), Readme { effect, last_phase });
    exported.files.into_iter().for_each(|file| folder.add_bytes(format!("{place}/{}", file.name), file.bytes));
}
