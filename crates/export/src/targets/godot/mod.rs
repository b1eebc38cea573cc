//! Shaders, materials and import settings for Godot 4.4 or later.

use emberkit_core::params::{Kind, Parameters};
use emberkit_core::skinning::Carrier;
use emberkit_files::Terms;

use crate::flipbook::Exported;
use crate::folder::{float, floats, template};
use crate::translate::{Language, Translated, pattern};
use crate::{Contents, ExportError, Folder, Layout, Target};

/// A uniform for each parameter, and a function that gathers them into the kernel's struct.
fn uniforms<P: Parameters>(technique: &str, params: &P) -> String {
    let (mut text, mut arguments) = (String::new(), Vec::new());
    for (field, declared) in params.fields().into_iter().zip(P::declarations()) {
        let (name, value) = (field.name, floats(&field.numbers));
        let range = declared
            .range
            .map(|range| format!(" : hint_range({}, {}, 0.0001)", float(*range.start()), float(*range.end())))
            .unwrap_or_default();
        let (declaration, argument) = match field.kind {
            Kind::Switch => (format!("bool {name} = {}", field.numbers[0] != 0.0), format!("uint({name})")),
            Kind::Choice(words) => (
                format!("int {name} : hint_enum(\"{}\") = {}", words.join("\", \""), field.numbers[0]),
                format!("uint({name})"),
            ),
            Kind::Color => (format!("vec3 {name} : source_color = vec3({value})"), format!("canvas_to_light({name})")),
            Kind::Numbers(1) => (format!("float {name}{range} = {value}"), name.into()),
            _ => (format!("vec{0} {name} = vec{0}({value})", field.numbers.len()), name.into()),
        };
        text += &format!("/** {} */\nuniform {declaration};\n", declared.doc);
        arguments.push(argument);
    }
    format!("{text}\n{technique}Params params() {{\n\treturn {technique}Params({});\n}}", arguments.join(", "))
}

/// Godot 4.4 or later.
pub struct Godot;

template!(Haze, "targets/godot/haze.gdshader", { uniforms: String });
template!(Edges, "targets/godot/edges.gdshader", { uniforms: String });
template!(Skinning, "targets/godot/skinning.gdshader", { has_centers: u8 });
template!(Import, "targets/godot/texture.import", { has_mips: bool });
template!(Shader<'a>, "targets/godot/effect.gdshader", { effect: Option<&'a Exported>, space: &'a str });
template!(Material<'a>, "targets/godot/material.tres", { effect: &'a Exported, space: &'a str });
template!(BaseScene<'a>, "targets/godot/base.tscn", { effect: &'a Exported });
template!(Particles<'a>, "targets/godot/particles.tscn", { effect: &'a Exported });

impl Target for Godot {
    fn layout(&self) -> Layout {
        Layout {
            name: "godot",
            about: "A folder for a Godot 4 project",
            root: "emberkit",
            start: ("README.md", "# emberkit for Godot"),
            assets: |name| format!("assets/{name}"),
            carrier: Some(Carrier::Texcoord),
            keeps_values: true,
        }
    }

    fn files(&self, contents: &Contents) -> Result<Folder, ExportError> {
        let mut folder = Folder::default();
        for name in ["color", "flipbook", "skinning", "haze", "edges"] {
            folder.share(format!("kernels/{name}.gdshaderinc"), Translated::new(name, Language::Godot).file());
        }
        folder.share("canvas.gdshaderinc", include_str!("canvas.gdshaderinc"));
        folder.share("flipbook.gdshaderinc", include_str!("flipbook.gdshaderinc"));
        folder.share("flipbook_2d.gdshaderinc", include_str!("flipbook_2d.gdshaderinc"));
        folder.share("flipbook_3d.gdshaderinc", include_str!("flipbook_3d.gdshaderinc"));
        for space in ["2d", "3d"] {
            folder.share(format!("flipbook_{space}.gdshader"), Shader { effect: None, space });
        }
        folder.share("skinning.gdshader", Skinning { has_centers: super::has_centers() });
        folder.share("skinning.gd", include_str!("skinning.gd"));
        folder.share("haze.gdshader", Haze { uniforms: uniforms("Haze", &contents.values.haze) });
        folder.share("edges.gdshader", Edges { uniforms: uniforms("Edges", &contents.values.edges) });
        folder.share("README.md", include_str!("README.md"));
        if let Some(maps) = folder.add_maps(contents, self.layout())? {
            add_import(&mut folder, &maps, false);
        }
        if let Some(flipbook) = &contents.flipbook {
            // Godot's 2D and 3D disagree about the curve on floats, and agree on bytes.
            add_flipbook(&mut folder, flipbook.exported_in_bytes()?);
        }
        Ok(folder)
    }
}

/// Settings that leave a texture as it is. Godot adds to this file as it imports, so it is never rewritten.
fn add_import(folder: &mut Folder, texture: &str, has_mips: bool) {
    folder.add_on(Terms::artists(), format!("{texture}.import"), Import { has_mips });
}

fn add_flipbook(folder: &mut Folder, exported: Exported) {
    let (effect, place) = (&exported, (Godot.layout().assets)(&exported.name));
    let stem = format!("{place}/{}", effect.name);
    for space in ["2d", "3d"] {
        folder.add(format!("{stem}_{space}.gdshader"), Shader { effect: Some(effect), space });
        let shader = format!("{}_{space}.gdshader", effect.name);
        let terms = Terms::renewed(move |material| with_own_shader(material, &shader));
        folder.add_on(terms, format!("{stem}_{space}.tres"), Material { effect, space });
    }
    folder.add(format!("{stem}_base.tscn"), BaseScene { effect });
    let fresh = format!("{}\n", Particles { effect });
    let renewed = fresh.clone();
    let terms = Terms::renewed(move |scene| if is_plain_format_1(scene) { renewed.clone() } else { scene.into() });
    folder.add_on(terms, format!("{stem}_particles.tscn"), fresh);
    for file in exported.files {
        let path = format!("{place}/{}", file.name);
        add_import(folder, &path, file.label != "motion");
        folder.add_bytes(path, file.bytes);
    }
}

/// A material on the shared shader holds the bake's values itself, so no new bake would reach it. It moves to the effect's
/// own `shader`, and keeps the rest.
fn with_own_shader(material: &str, shader: &str) -> String {
    let shared = pattern(r#"(?:uid="[^"]*" )?path="[^"]*(?:\.\.|emberkit)/flipbook_[23]d\.gdshader""#);
    if !shared.is_match(material) {
        return material.into();
    }
    let moved = shared.replace(material, regex::NoExpand(&format!("path=\"{shader}\"")));
    pattern(r"(?m)^shader_parameter/sheet_.*\n").replace_all(&moved, "").into()
}

/// Whether `scene` is a particle scene from before there was a base scene, with nothing in it of the artist's.
fn is_plain_format_1(scene: &str) -> bool {
    let plain = r#"^\[gd_scene format=3\] \[ext_resource type="Material" path="\w+\.tres" id="1"\] \[sub_resource [^\]]*\]
        gravity = Vector3\(0, 0, 0\) \[sub_resource [^\]]*\] material = \S+ size = [^)]*\) center_offset = [^)]*\)
        \[node name="\w+" type="GPUParticles3D"\] amount = 1 lifetime = \S+ process_material = \S+ draw_pass_1 = \S+ $"#;
    pattern(&plain.split_whitespace().collect::<Vec<_>>().join(r"\s+")).is_match(scene)
}
