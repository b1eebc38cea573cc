//! A flipbook's shaders, materials and prefab.

use emberkit_core::Blocks;
use emberkit_core::flipbook::{Format, NEAR_FADE, SOFTNESS, Sheet};
use emberkit_files::Terms;
use serde_json::json;

use super::Unity;
use super::meta::{Importer, guid};
use crate::flipbook::{Exported, SheetFile, Slot};
use crate::translate::{Language, Translated, pattern};
use crate::{ExportError, Folder, NamedFlipbook, Target};

const SHARED_SHADER: &str = "FlipbookParticle.shader";
/// By [`Slot`].
const PROPERTIES: [&str; 4] = ["_MainTex", "_MotionTex", "_LightingTex", "_EmissionTex"];

#[derive(askama::Template)]
#[template(path = "targets/unity/FlipbookParticle.shader", escape = "none")]
struct Shader<'a> {
    effect: Option<&'a Exported>,
    values: &'a str,
    root: &'a str,
    softness: f32,
    near_fade: f32,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/FlipbookNode.hlsl", escape = "none")]
struct Node<'a> {
    effect: Option<&'a Exported>,
    function: &'a str,
    is_six_way: bool,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/Effect.hlsl", escape = "none")]
struct Values<'a> {
    effect: &'a Exported,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/effect.md", escape = "none")]
struct Readme<'a> {
    effect: &'a Exported,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/material.mat", escape = "none")]
struct Material<'a> {
    name: &'a str,
    shader_guid: &'a str,
    has_streams: u8,
}

/// What every flipbook uses.
pub fn add_shared(folder: &mut Folder) {
    folder.share("Kernels/Flipbook.hlsl", Translated::new("flipbook", Language::Hlsl).file());
    folder.share("Flipbook.hlsl", include_str!("Flipbook.hlsl"));
    folder.share("FlipbookParticle.hlsl", include_str!("FlipbookParticle.hlsl"));
    folder.share(
        SHARED_SHADER,
        Shader { effect: None, values: "Flipbook.hlsl", root: "", softness: SOFTNESS, near_fade: NEAR_FADE },
    );
    folder
        .share("ShaderGraph/FlipbookNode.hlsl", Node { effect: None, function: "EmberkitFlipbook", is_six_way: false });
    folder.share("Editor/FlipbookPrefabs.cs", include_str!("FlipbookPrefabs.cs"));
}

/// Returns each sheet's path and importer.
pub fn add(
    folder: &mut Folder,
    flipbook: &NamedFlipbook,
    mobile: bool,
) -> Result<Vec<(String, Importer)>, ExportError> {
    // BC7 in a DDS file arrives upside down, which VFX Graph's own blending of format 1 could not play.
    let is_bc7 = |sheet: &Sheet| sheet.texture.as_ref().is_some_and(|texture| texture.blocks == Blocks::Bc7);
    let passes_through = !mobile && flipbook.book.clamped && is_bc7(&flipbook.book.color);
    let exported = flipbook.exported(|sheet| (passes_through && is_bc7(sheet)).then_some(Format::Dds))?;
    let (effect, place) = (&exported, (Unity.layout().assets)(&exported.name));
    let (stem, values) = (format!("{place}/{}", effect.name), &format!("{}.hlsl", effect.name));
    folder.add(format!("{stem}.hlsl"), Values { effect });
    folder.add(
        format!("{stem}.shader"),
        Shader { effect: Some(effect), values, root: "../../", softness: SOFTNESS, near_fade: NEAR_FADE },
    );
    folder.add(
        format!("{stem}_node.hlsl"),
        Node { effect: Some(effect), function: "EmberkitEffect", is_six_way: effect.is_six_way() },
    );
    let timing =
        json!({ "format": 1, "seconds": effect.book.timeline.seconds(), "loop": effect.book.timeline.looping });
    folder.add(format!("{stem}.flipbook.json"), format!("{timing:#}"));
    folder.add(format!("{place}/README.md"), Readme { effect });
    add_materials(folder, effect, &stem);

    let importer = |file: &SheetFile| Importer::for_sheet(file, mobile);
    let bytes = |file: &SheetFile| file.gpu_bytes(file.wants_blocks(mobile), importer(file).has_mips);
    let mut delivery = effect.delivery("Drag in", format!("{stem}.prefab"), bytes);
    delivery.fallback_bytes = effect.unpacked_bytes();
    let mips = match importer(&effect.files[0]).has_mips {
        true => "",
        false => "; it gives a sheet that it compresses mips only with `.power_of_two`",
    };
    delivery.note = Some(format!("Unity makes the prefab as it imports the folder{mips}"));
    folder.delivery = Some(delivery);
    let add = |file: SheetFile| {
        let entry = (format!("{place}/{}", file.name), importer(&file));
        folder.add_bytes(&entry.0, file.bytes);
        entry
    };
    Ok(exported.files.into_iter().map(add).collect())
}

fn add_materials(folder: &mut Folder, effect: &Exported, stem: &str) {
    let shader_guid = &guid(&format!("{stem}.shader"));
    let sheet = |(slot, file): (Slot, &SheetFile)| {
        let of_format = |format: &str| guid(&format!("{stem}_{}.{format}", file.label));
        (
            PROPERTIES[slot as usize],
            of_format(file.name.rsplit('.').next().unwrap_or_default()),
            ["png", "exr", "dds"].map(of_format),
        )
    };
    for (ending, has_streams) in [("", 0), ("_particles", 1)] {
        let (sheets, own_shader): (Vec<_>, _) = (effect.played().map(sheet).collect(), shader_guid.clone());
        // On the shared shader, a material's own values would keep any new bake out.
        let renew = move |material: &str| {
            let material = material.replace(&guid(SHARED_SHADER), &own_shader);
            sheets
                .iter()
                .fold(material, |text, (property, wanted, earlier)| with_texture(&text, property, wanted, earlier))
        };
        let fresh =
            renew(&Material { name: &format!("{}{ending}", effect.name), shader_guid, has_streams }.to_string());
        folder.add_on(Terms::renewed(renew), format!("{stem}{ending}.mat"), fresh);
    }
}

/// `material` with the texture `wanted` as its `property`, unless that is one of the artist's own and none of the `earlier`.
fn with_texture(material: &str, property: &str, wanted: &str, earlier: &[String]) -> String {
    let link = format!("m_Texture: {{fileID: 2800000, guid: {wanted}, type: 3}}");
    let replaceable = pattern(&format!(
        r"(- {property}:\s*)m_Texture: \{{fileID: (?:0|\d+, guid: (?:{}), type: \d)\}}",
        earlier.join("|")
    ));
    if material.contains(&format!("- {property}:")) {
        return replaceable.replace(material, format!("${{1}}{link}")).into();
    }
    let entry = format!(
        "m_TexEnvs:\n    - {property}:\n        {link}\n        m_Scale: {{x: 1, y: 1}}\n        m_Offset: {{x: 0, y: 0}}"
    );
    material.replacen("m_TexEnvs:", &entry, 1)
}
