//! The kernels as WGSL files that need no other, and glue for Bevy.

use emberkit_core::flipbook::{Format, NEAR_FADE, SOFTNESS};
use emberkit_core::skinning::Carrier;
use emberkit_files::paths::files_below;
use emberkit_files::read_text;

use crate::flipbook::{Exported, Slot};
use crate::translate::{pattern, whole_kernel};
use crate::{Contents, ExportError, Folder, Layout, Target};

const PLUGIN: &str = "bevy/src/emberkit.rs";
const MODULES: &str = "bevy/src/emberkit";

/// WGSL, and Bevy 0.20.
pub struct Wgsl;

#[derive(askama::Template)]
#[template(path = "targets/wgsl/bevy_flipbook.wesl", escape = "none")]
struct FlipbookShader {
    kernel: String,
}

#[derive(askama::Template)]
#[template(path = "targets/wgsl/bevy_skinning.wesl", escape = "none")]
struct SkinningShader {
    kernel: String,
    has_centers: u8,
}

#[derive(askama::Template)]
#[template(path = "targets/wgsl/bevy_effect.rs", escape = "none")]
struct Module<'a> {
    effect: &'a Exported,
}

#[derive(askama::Template)]
#[template(path = "targets/wgsl/bevy.rs", escape = "none")]
struct Plugin {
    modules: Vec<(String, String)>,
    first: Option<String>,
    softness: f32,
    near_fade: f32,
}

impl Target for Wgsl {
    fn layout(&self) -> Layout {
        Layout {
            name: "wgsl",
            about: "The kernels in WGSL, with glue for Bevy",
            root: "",
            start: ("README.md", "# emberkit's kernels in WGSL"),
            assets: |_| "bevy/assets/emberkit".into(),
            carrier: Some(Carrier::Attribute),
            keeps_values: false,
            is_page: false,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let mut folder = Folder::default();
        let hosts = [
            ("flipbook", include_str!("flipbook.wgsl")),
            ("haze", include_str!("haze.wgsl")),
            ("edges", include_str!("edges.wgsl")),
            ("bloom", include_str!("bloom.wgsl")),
            ("skinning", ""),
            ("shadow", ""),
            ("tone", ""),
        ];
        hosts.into_iter().for_each(|(name, host)| folder.share(format!("{name}.wgsl"), whole_kernel(name).wgsl + host));
        folder.share("bevy/assets/emberkit/flipbook.wesl", FlipbookShader { kernel: whole_kernel("flipbook").wgsl });
        folder.share(
            "bevy/assets/emberkit/skinning.wesl",
            SkinningShader { kernel: whole_kernel("skinning").wgsl, has_centers: super::has_centers() },
        );
        folder.share("README.md", include_str!("README.md"));
        folder.add_maps(contents, self.layout())?;

        let plugin = read_text(&contents.folder.join(PLUGIN)).unwrap_or_default();
        let mut names: Vec<String> =
            pattern(r#"path = "emberkit/(\w+)\.rs""#).captures_iter(&plugin).map(|found| found[1].into()).collect();
        let present = files_below(&contents.folder.join(MODULES));
        names.retain(|name| present.contains(&format!("{name}.rs").into()));
        if let Some((name, module)) = moved_out(&plugin) {
            folder.share(format!("{MODULES}/{name}.rs"), module);
            names.push(name);
        }
        if let Some(flipbook) = &contents.flipbook {
            // Bevy reads KTX2 by default, and makes no mips for a PNG.
            let effect = flipbook.exported_in_bytes(|_| (!contents.mobile).then_some(Format::Ktx2))?;
            let mut delivery =
                effect.delivery("Spawn", format!("{MODULES}/{}.rs", effect.name), |file| file.gpu_bytes(false, false));
            delivery.note = effect
                .unpacked_bytes()
                .map(|_| "Bevy cannot load BC7 on a phone or in some browsers; for those, add `.mobile`".into());
            folder.delivery = Some(delivery);
            folder.add(format!("{MODULES}/{}.rs", effect.name), Module { effect: &effect });
            names.extend(Some(effect.name).filter(|name| !names.contains(name)));
            effect
                .files
                .into_iter()
                .for_each(|file| folder.add_bytes(format!("bevy/assets/emberkit/{}", file.name), file.bytes));
        }
        let modules: Vec<_> = names.into_iter().map(|name| (identifier(&name), name)).collect();
        folder.share(
            PLUGIN,
            Plugin {
                first: modules.first().map(|module| module.0.clone()),
                modules,
                softness: SOFTNESS,
                near_fade: NEAR_FADE,
            },
        );
        Ok(folder)
    }
}

/// The module for the flipbook called `name`. As a raw identifier it may be a keyword.
fn identifier(name: &str) -> String {
    let name = pattern(r"[\W]").replace_all(&name.to_lowercase(), "_").into_owned();
    let is_usable = name.starts_with(char::is_alphabetic) && !["self", "super", "crate"].contains(&name.as_str());
    if is_usable { format!("r#{name}") } else { format!("effect_{name}") }
}

/// The name of the one flipbook that `plugin` holds in its own text, if it does, and that flipbook as a module.
fn moved_out(plugin: &str) -> Option<(String, String)> {
    let found =
        pattern(r#"(?s)(/// A quad that shows.*"emberkit/(\w+)_motion\.png", false\),)(.*)"#).captures(plugin)?;
    Some((found[2].into(), format!("use super::*;\n\n{}\n        ..default(){}", &found[1], &found[3])))
}
