//! Shaders, components and import settings for Unity 2021.3 or later.

mod flipbook;
mod meta;
mod parameters;

use emberkit_core::edges;
use emberkit_core::skinning::Carrier;

use self::meta::{Importer, add_meta_files};
use self::parameters::{Lines, camel, lines};
use crate::translate::{Language, Translated};
use crate::{Contents, ExportError, Folder, Layout, Target, Values};

/// Unity 2021.3 or later.
pub struct Unity;

#[derive(askama::Template)]
#[template(path = "targets/unity/HazeNode.hlsl", escape = "none")]
struct HazeNode<'a> {
    lines: &'a Lines,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/EdgesNode.hlsl", escape = "none")]
struct EdgesNode<'a> {
    lines: &'a Lines,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/ScreenEdges.hlsl", escape = "none")]
struct ScreenEdges<'a> {
    lines: &'a Lines,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/EdgesURP.shader", escape = "none")]
struct EdgesUrp<'a> {
    lines: &'a Lines,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/Edges.cs", escape = "none")]
struct EdgesVolume<'a> {
    lines: &'a Lines,
}

#[derive(askama::Template)]
#[template(path = "targets/unity/EmberkitSkinning.compute", escape = "none")]
struct Skinning {
    has_centers: u8,
}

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
            is_page: false,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let mut folder = Folder::default();
        folder.share("README.md", include_str!("README.md"));
        flipbook::add_shared(&mut folder);
        if contents.all_shaders {
            add_other_shaders(&mut folder, &contents.values);
        }
        let mut importers =
            Vec::from_iter(folder.add_maps(contents, self.layout())?.map(|path| (path, Importer::for_maps())));
        if let Some(flipbook) = &contents.flipbook {
            importers.extend(flipbook::add(&mut folder, flipbook, contents.mobile)?);
        }
        add_meta_files(&mut folder, &importers);
        Ok(folder)
    }
}

fn add_other_shaders(folder: &mut Folder, values: &Values) {
    let (haze, edges) = (&lines(&values.haze), &lines(&values.edges));
    // A volume blends from these values, so outside every volume the effect must be off.
    let resting = &lines(&edges::Params { blend: 0.0, ..values.edges.clone() });
    for name in ["skinning", "haze", "edges"] {
        folder.share(format!("Kernels/{}.hlsl", camel(name)), Translated::new(name, Language::Hlsl).file());
    }
    folder.share("ShaderGraph/HazeNode.hlsl", HazeNode { lines: haze });
    folder.share("ShaderGraph/EdgesNode.hlsl", EdgesNode { lines: edges });
    folder.share("ScreenEdges.hlsl", ScreenEdges { lines: edges });
    folder.share("EdgesURP.shader", EdgesUrp { lines: edges });
    folder.share("Resources/EdgesPostProcessing.shader", include_str!("EdgesPostProcessing.shader"));
    folder.share("Edges.cs", EdgesVolume { lines: resting });
    folder.share("Emberkit.asmdef", include_str!("Emberkit.asmdef"));
    folder.share("Resources/EmberkitSkinning.compute", Skinning { has_centers: super::has_centers() });
    folder.share("Skinning.cs", include_str!("Skinning.cs"));
}
