//! Brings a new bake into files that the artist, or Godot itself, has edited.

use crate::flipbook::Slot;
use crate::translate::pattern;

/// `material` with these `sheets` of the effect called `name`, and none that it has lost. A texture of the artist's own stays.
pub fn with_sheets(material: &str, name: &str, sheets: &[(Slot, String)]) -> String {
    let mut text = material.to_owned();
    for slot in Slot::ALL {
        let (uniform, wanted) = (format!("{}_sheet", slot.name()), sheets.iter().find(|sheet| sheet.0 == slot));
        let setting = pattern(&format!(r#"(?m)^shader_parameter/{uniform} = (?:ExtResource\("([^"]*)"\)|null)\r?\n?"#));
        if let Some(id) = setting.captures(&text).and_then(|found| found.get(1)).map(|id| regex::escape(id.as_str())) {
            let resource = pattern(&format!(
                r#"(?m)^\[ext_resource .*path="(?:[^"]*/)?({name}_\w+\.(?:png|dds))" id="{id}"\]\r?\n"#
            ));
            let present = resource.captures(&text).map(|found| found[1].to_owned());
            if present.is_none() || present.as_ref() == wanted.map(|sheet| &sheet.1) {
                continue;
            }
            text = resource.replace(&text, "").into();
        }
        text = setting.replace(&text, "").into();
        if let Some((_, file)) = wanted {
            let resource = format!("[ext_resource type=\"Texture2D\" path=\"{file}\" id=\"{uniform}\"]\n");
            text = pattern(r"(?m)^\r?\n?\[(?:sub_)?resource[ \]]").replace(&text, format!("{resource}$0")).into();
            text = format!("{}\nshader_parameter/{uniform} = ExtResource(\"{uniform}\")\n", text.trim_end());
        }
    }
    text
}

/// `settings` with the importer's compression set so.
pub fn with_compression(settings: &str, is_compressed: bool) -> String {
    let (from, to) = if is_compressed { ("mode=0", "mode=2") } else { ("mode=2", "mode=0") };
    let settings = settings.replace(&format!("compress/{from}"), &format!("compress/{to}"));
    if is_compressed { settings.replace("high_quality=false", "high_quality=true") } else { settings }
}

/// A material on the shared shader holds the bake's values itself, so no new bake would reach it. It moves to the effect's
/// own `shader`, and keeps the rest.
pub fn with_own_shader(material: &str, shader: &str) -> String {
    let shared = pattern(r#"(?:uid="[^"]*" )?path="[^"]*(?:\.\.|emberkit)/flipbook_[23]d\.gdshader""#);
    if !shared.is_match(material) {
        return material.into();
    }
    let moved = shared.replace(material, regex::NoExpand(&format!("path=\"{shader}\"")));
    pattern(r"(?m)^shader_parameter/sheet_.*\n").replace_all(&moved, "").into()
}

/// Whether `scene` is a particle scene from before there was a base scene, with nothing in it of the artist's.
pub fn is_plain_format_1(scene: &str) -> bool {
    let plain = r#"^\[gd_scene format=3\] \[ext_resource type="Material" path="\w+\.tres" id="1"\] \[sub_resource [^\]]*\]
        gravity = Vector3\(0, 0, 0\) \[sub_resource [^\]]*\] material = \S+ size = [^)]*\) center_offset = [^)]*\)
        \[node name="\w+" type="GPUParticles3D"\] amount = 1 lifetime = \S+ process_material = \S+ draw_pass_1 = \S+ $"#;
    pattern(&plain.split_whitespace().collect::<Vec<_>>().join(r"\s+")).is_match(scene)
}
