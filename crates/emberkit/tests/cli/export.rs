//! `emberkit export`: what it brings, says and refuses. The export crate's tests cover the files themselves.

use crate::helpers::*;

#[test]
fn an_export_replaces_an_earlier_one_but_not_a_projects_own_files() {
    let scratch = Scratch::with_smoke();
    for (arguments, own) in [
        ("three", "package.json"),
        ("unreal", "README.md"),
        ("wgsl", "README.md"),
        ("web in/smoke_1.png", "index.html"),
    ] {
        let command = format!("export {arguments} -o {}", &arguments[..3]);
        assert_eq!(scratch.run(&command), scratch.run(&command));
        fs::write(scratch.path(&format!("project/{own}")), "mine").unwrap();
        scratch.refuses(&format!("export {arguments} -o project"), 1, &[own, "overwritten"]);
    }
}

#[test]
fn a_later_export_keeps_the_values_that_it_does_not_set() {
    let scratch = Scratch::with_smoke();
    let shaders =
        || ["haze", "edges"].map(|name| fs::read(scratch.path(&format!("game/emberkit/{name}.gdshader"))).unwrap());
    scratch.run("export godot -o game");
    let plain = shaders();
    scratch.run("export godot in/smoke_1.png -o game --amplitude 0.0123 --occlusion");
    scratch.run("export godot -o game --preset ink");
    let tuned = shaders();
    scratch.run("export godot -o game");
    scratch.run("export godot in/smoke_1.png -o game --occlusion");
    assert!(shaders() == tuned && tuned[0] != plain[0] && tuned[1] != plain[1]);
    fs::write(scratch.path("game/emberkit/emberkit_values.json"), "{").unwrap();
    scratch.refuses("export godot -o game", 1, &["emberkit_values.json", "delete it"]);
}

#[test]
fn mistakes_name_their_cure() {
    let scratch = Scratch::with_smoke();
    scratch.refuses("export web -o site", 2, &["photo or a flipbook"]);
    scratch.refuses("export godot in -o game", 1, &["flipbook.json"]);
    scratch.refuses("export godot -o game --title Hello", 2, &["goes with a photo"]);
    scratch.refuses("export web in/smoke_1.png -o site --preset neon", 2, &["desert or water"]);
    scratch.refuses("export web in/smoke_1.png -o site --title gone.svg", 1, &["gone.svg"]);
    scratch.refuses("export web in/smoke_1.png -o site --title Hello --font gone.ttf", 1, &["gone.ttf"]);
}

#[test]
fn a_flipbook_brings_only_its_own_files_and_names_the_one_to_use() {
    let scratch = Scratch::with_smoke();
    let baked = scratch.run("flipbook in -o out --budget 40KB")["texture_bytes"].clone();
    for (engine, file) in [("godot", "smoke_particles.tscn"), ("unity", "smoke.prefab"), ("unreal", "MI_smoke")] {
        let has_haze = || {
            let files = emberkit_files::paths::files_below(&scratch.path(engine));
            files.iter().any(|path| path.to_string_lossy().to_lowercase().contains("haze"))
        };
        assert!(scratch.text(&format!("export {engine} out -o {engine}")).contains(file) && !has_haze(), "{engine}");
        scratch.run(&format!("export {engine} -o {engine}"));
        assert!(has_haze(), "{engine}");
    }
    assert_eq!(scratch.run("export godot out -o godot")["flipbook"]["texture_bytes"], baked);
}

#[test]
fn a_godot_material_follows_a_bake_that_gains_and_loses_sheets() {
    let (scratch, material) = (Scratch::with_smoke(), "game/emberkit/assets/smoke/smoke_3d.tres");
    let export = |flags: &str| {
        scratch.run(&format!("flipbook in -o out {flags}"));
        scratch.run("export godot out -o game");
        scratch.read(material)
    };
    export("--frames 4");
    scratch.append(material, "shader_parameter/softness = 0.7\n");
    let (packed, plain) = (export("--format dds --pass emission=in"), export("--frames 3"));
    assert!(packed.contains("smoke_emission.dds") && !packed.contains(".png"), "{packed}");
    assert!(
        plain.contains("smoke_color.png") && plain.contains("softness = 0.7") && !plain.contains("emission"),
        "{plain}"
    );
}

#[test]
fn a_title_is_renewed_in_an_edited_page_and_said_to_be_left_out_of_an_engine() {
    let scratch = Scratch::new();
    ["a.png", "b.png"].into_iter().for_each(|name| scratch.save(name, puff(0.5, 64, [200.0; 3], 2.0)));
    scratch.run("export web a.png -o site --title Dawn");
    scratch.append("site/index.html", "<!-- mine -->");
    scratch.run("export web a.png -o site --title Dusk");
    let page = scratch.read("site/index.html");
    assert!(page.contains("<title>Dusk</title>") && page.contains("mine") && !page.contains("Dawn"));
    scratch.refuses("export web b.png -o site", 1, &["`a`", "choose another folder, or use `--force`"]);
    assert!(scratch.text("export godot a.png -o game --title Dusk").contains("the title is left out"));
}
