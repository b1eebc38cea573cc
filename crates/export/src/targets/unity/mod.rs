//! Shaders, components and import settings for Unity 2021.3 or later.

mod parameters;

use emberkit_core::edges;
use emberkit_core::skinning::Carrier;
use emberkit_files::Terms;

use self::parameters::{Lines, camel, lines};
use crate::flipbook::Exported;
use crate::folder::template;
use crate::translate::{Language, Translated};
use crate::{Contents, ExportError, Folder, Layout, Target};

const SHARED_SHADER: &str = "FlipbookParticle.shader";

/// Unity 2021.3 or later.
pub struct Unity;

template!(Shader<'a>, "targets/unity/FlipbookParticle.shader", { effect: Option<&'a Exported> });
template!(Node<'a>, "targets/unity/FlipbookNode.hlsl", { effect: Option<&'a Exported>, function: &'a str });
template!(Values<'a>, "targets/unity/Effect.hlsl", { effect: &'a Exported });
template!(Readme<'a>, "targets/unity/effect.md", { effect: &'a Exported });
template!(Material<'a>, "targets/unity/material.mat", { name: &'a str, shader_guid: String, color_guid: String, motion_guid: String });
template!(Importer, "targets/unity/texture.meta", { is_srgb: u8, has_mips: u8, is_clamped: u8 });
template!(HazeNode<'a>, "targets/unity/HazeNode.hlsl", { lines: &'a Lines });
template!(EdgesNode<'a>, "targets/unity/EdgesNode.hlsl", { lines: &'a Lines });
template!(ScreenEdges<'a>, "targets/unity/ScreenEdges.hlsl", { lines: &'a Lines });
template!(EdgesUrp<'a>, "targets/unity/EdgesURP.shader", { lines: &'a Lines });
template!(EdgesVolume<'a>, "targets/unity/Edges.cs", { lines: &'a Lines });
template!(Skinning, "targets/unity/EmberkitSkinning.compute", { has_centers: u8 });

impl Target for Unity {
    fn layout(&self) -> Layout {
        Layout {
            name: "unity",
            about: "A folder for a Unity project's Assets",
            root: "Emberkit",
            start: ("README.md", "# emberkit for Unity"),
            assets: |name| format!("Assets/{name}"),
            carrier: Some(Carrier::Texcoord),
            keeps_values: true,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let (haze, edges) = (&lines(&contents.values.haze), &lines(&contents.values.edges));
        // A volume blends from these values, so outside every volume the effect must be off.
        let resting = &lines(&edges::Params { blend: 0.0, ..contents.values.edges.clone() });
        let mut folder = Folder::default();
        for name in ["flipbook", "skinning", "haze", "edges"] {
            folder.share(format!("Kernels/{}.hlsl", camel(name)), Translated::new(name, Language::Hlsl).file());
        }
        folder.share("Flipbook.hlsl", include_str!("Flipbook.hlsl"));
        folder.share(SHARED_SHADER, Shader { effect: None });
        folder.share("ShaderGraph/FlipbookNode.hlsl", Node { effect: None, function: "EmberkitFlipbook" });
        folder.share("ShaderGraph/HazeNode.hlsl", HazeNode { lines: haze });
        folder.share("ShaderGraph/EdgesNode.hlsl", EdgesNode { lines: edges });
        folder.share("ScreenEdges.hlsl", ScreenEdges { lines: edges });
        folder.share("EdgesURP.shader", EdgesUrp { lines: edges });
        folder.share("Resources/EdgesPostProcessing.shader", include_str!("EdgesPostProcessing.shader"));
        folder.share("Edges.cs", EdgesVolume { lines: resting });
        folder.share("Resources/EmberkitSkinning.compute", Skinning { has_centers: super::has_centers() });
        folder.share("Skinning.cs", include_str!("Skinning.cs"));
        folder.share("README.md", include_str!("README.md"));
        let maps = folder.add_maps(contents, self.layout())?;
        let mut importers =
            Vec::from_iter(maps.map(|path| (path, Importer { is_srgb: 0, has_mips: 0, is_clamped: 1 })));
        if let Some(flipbook) = &contents.flipbook {
            importers.extend(add_flipbook(&mut folder, flipbook.exported()?));
        }
        add_meta_files(&mut folder, &importers);
        Ok(folder)
    }
}

/// The same path gets the same identity in every export, so that exports merge and materials keep their links.
fn guid(path: &str) -> String {
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_URL, format!("emberkit:Emberkit/{path}").as_bytes()).simple().to_string()
}

/// Gives every file its identity, and a texture settings that leave it as it is. Unity adds to these as it imports, so
/// they are never rewritten.
fn add_meta_files(folder: &mut Folder, importers: &[(String, Importer)]) {
    let files: Vec<(String, bool)> =
        folder.0.iter().map(|(path, (_, terms))| (path.clone(), terms.is_shared)).collect();
    for (path, is_shared) in files {
        let importer = importers.iter().find(|(texture, _)| *texture == path).map(|(_, importer)| importer.to_string());
        let text = format!("fileFormatVersion: 2\nguid: {}\n{}", guid(&path), importer.unwrap_or_default());
        folder.add_on(Terms { is_shared, ..Terms::artists() }, format!("{path}.meta"), text);
    }
}

/// Returns each sheet's path and importer.
fn add_flipbook(folder: &mut Folder, exported: Exported) -> Vec<(String, Importer)> {
    let (effect, place) = (&exported, (Unity.layout().assets)(&exported.name));
    let stem = format!("{place}/{}", effect.name);
    folder.add(format!("{stem}.hlsl"), Values { effect });
    folder.add(format!("{stem}.shader"), Shader { effect: Some(effect) });
    folder.add(format!("{stem}_node.hlsl"), Node { effect: Some(effect), function: "EmberkitEffect" });
    folder.add(format!("{place}/README.md"), Readme { effect });
    let [color_guid, motion_guid] = [0, 1].map(|sheet| guid(&format!("{place}/{}", effect.files[sheet].name)));
    let shader_guid = guid(&format!("{stem}.shader"));
    // An edited material follows a colour sheet that changes its format, and leaves the shared shader, where its own
    // values would keep any new bake out.
    let moves = [
        (SHARED_SHADER.into(), &shader_guid),
        (format!("{stem}_color.png"), &color_guid),
        (format!("{stem}_color.exr"), &color_guid),
    ]
    .map(|(from, to): (String, _)| (guid(&from), to.clone()));
    let terms = Terms::renewed(move |material| {
        moves.iter().fold(material.into(), |text: String, (from, to)| text.replace(from, to))
    });
    folder.add_on(terms, format!("{stem}.mat"), Material { name: &effect.name, shader_guid, color_guid, motion_guid });
    let add = |file: crate::flipbook::SheetFile| {
        let path = format!("{place}/{}", file.name);
        folder.add_bytes(&path, file.bytes);
        (path, Importer { is_srgb: file.is_srgb.into(), has_mips: (file.label != "motion").into(), is_clamped: 0 })
    };
    exported.files.into_iter().map(add).collect()
}
