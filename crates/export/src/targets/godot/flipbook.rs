//! A flipbook's shaders, materials and scenes.

use emberkit_core::flipbook::{Format, NEAR_FADE, SOFTNESS};
use emberkit_files::Terms;

use super::renew::{is_plain_format_1, with_own_shader, with_sheets};
use super::{Godot, add_import};
use crate::flipbook::Exported;
use crate::translate::{Language, Translated};
use crate::{ExportError, Folder, NamedFlipbook, Target};

#[derive(askama::Template)]
#[template(path = "targets/godot/flipbook_3d.gdshaderinc", escape = "none")]
struct Spatial {
    softness: f32,
    near_fade: f32,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/effect.gdshader", escape = "none")]
struct Shader<'a> {
    effect: Option<&'a Exported>,
    space: &'a str,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/material.tres", escape = "none")]
struct Material<'a> {
    effect: &'a Exported,
    space: &'a str,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/base.tscn", escape = "none")]
struct BaseScene<'a> {
    effect: &'a Exported,
    space: &'a str,
    pixels: f32,
}

#[derive(askama::Template)]
#[template(path = "targets/godot/particles.tscn", escape = "none")]
struct Particles<'a> {
    effect: &'a Exported,
    space: &'a str,
}

/// What every flipbook uses.
pub fn add_shared(folder: &mut Folder) {
    for name in ["color", "flipbook"] {
        folder.share(format!("kernels/{name}.gdshaderinc"), Translated::new(name, Language::Godot).file());
    }
    folder.share("canvas.gdshaderinc", include_str!("canvas.gdshaderinc"));
    folder.share("flipbook.gd", include_str!("flipbook.gd"));
    folder.share("flipbook.gdshaderinc", include_str!("flipbook.gdshaderinc"));
    folder.share("flipbook_2d.gdshaderinc", include_str!("flipbook_2d.gdshaderinc"));
    folder.share("flipbook_3d.gdshaderinc", Spatial { softness: SOFTNESS, near_fade: NEAR_FADE });
    for space in ["2d", "3d"] {
        folder.share(format!("flipbook_{space}.gdshader"), Shader { effect: None, space });
    }
}

pub fn add(folder: &mut Folder, flipbook: &NamedFlipbook, mobile: bool) -> Result<(), ExportError> {
    // Godot's 2D and 3D disagree about the curve on floats, and agree on bytes.
    let exported = flipbook.exported_in_bytes(|_| (!mobile).then_some(Format::Dds))?;
    let (effect, place) = (&exported, (Godot.layout().assets)(&exported.name));
    let (stem, pixels) = (format!("{place}/{}", effect.name), effect.book.source_extent().y);
    for (space, ending) in [("2d", "_2d"), ("3d", "")] {
        folder.add(format!("{stem}_{space}.gdshader"), Shader { effect: Some(effect), space });
        let (name, shader) = (effect.name.clone(), format!("{}_{space}.gdshader", effect.name));
        let sheets: Vec<_> = effect.played().map(|(slot, file)| (slot, file.name.clone())).collect();
        let renew = move |material: &str| with_sheets(&with_own_shader(material, &shader), &name, &sheets);
        let fresh = renew(&format!("{}\n", Material { effect, space }));
        folder.add_on(Terms::renewed(renew), format!("{stem}_{space}.tres"), fresh);

        folder.add(format!("{stem}_base{ending}.tscn"), BaseScene { effect, space, pixels });
        let fresh = format!("{}\n", Particles { effect, space });
        let renewed = fresh.clone();
        let terms = Terms::renewed(move |scene| if is_plain_format_1(scene) { renewed.clone() } else { scene.into() });
        folder.add_on(terms, format!("{stem}_particles{ending}.tscn"), fresh);
    }
    let mut delivery = effect
        .delivery("Drag in", format!("{stem}_particles.tscn"), |file| file.gpu_bytes(file.wants_blocks(mobile), true));
    delivery.fallback_bytes = effect.unpacked_bytes();
    delivery.note =
        mobile.then(|| "turn on Import ETC2 ASTC in the project's settings, as Godot's phone exports need".into());
    folder.delivery = Some(delivery);
    for file in exported.files {
        let path = format!("{place}/{}", file.name);
        if file.levels.is_none() {
            add_import(folder, &path, file.wants_blocks(mobile), !file.is_motion());
        }
        folder.add_bytes(path, file.bytes);
    }
    Ok(())
}
