//! What the first release stored opens, and is taken over. The files in `data/released` are its own output.

use crate::helpers::*;

fn stored() -> Scratch {
    let (scratch, data) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/data/released"));
    for name in emberkit_files::paths::files_below(&data) {
        fs::copy(data.join(&name), scratch.path(&name.to_string_lossy())).unwrap();
    }
    scratch.save_all("puff/puff_#.png", puffs(6));
    scratch
}

#[test]
fn its_straight_exr_plays_as_it_did_and_is_read_so_as_a_sheet() {
    let scratch = stored();
    let book = emberkit_files::flipbook::Opened::open(&scratch.path("exr")).unwrap().book;
    assert!(book.color.image.alpha == Alpha::Straight && likeness(&book, 1.4, &light(&scratch.open("exr.png"))) > 50.0);
    assert!(likeness(&scratch.bake("exr/puff_color.exr --sheet 2x2"), 1.0, &book.picture(1.0, Blend::Motion)) > 50.0);
}

#[test]
fn its_bake_is_replaced_by_the_same_effect_alone_and_a_copy_is_kept() {
    let scratch = stored();
    scratch.refuses("flipbook puff -o exr --name other", 1, &["flipbook.json"]);
    let sheet = fs::read(scratch.path("exr/puff_color.exr")).unwrap();
    scratch.run("flipbook puff -o exr");
    assert!(
        !scratch.has("exr/puff_color.exr")
            && fs::read(scratch.path("exr/.emberkit-replaced/1/puff_color.exr")).unwrap() == sheet
    );
}

#[test]
fn its_exports_get_the_new_bake_and_keep_the_artists_work() {
    let scratch = stored();
    scratch.run("flipbook puff -o out");
    let (material, scene) =
        ("godot/emberkit/assets/puff/puff_3d.tres", "godot/emberkit/assets/puff/puff_particles.tscn");
    scratch.append(material, "render_priority = 3\n");
    // The folder is taken over by one export, and its other assets by later ones.
    scratch.run("export godot out -o godot --name other");
    scratch.run("export godot out -o godot");
    scratch.run("export godot -o godot");
    let text = scratch.read(material);
    assert!(
        text.contains("render_priority = 3") && text.contains("\"puff_3d.gdshader") && !text.contains("sheet_keys"),
        "{text}"
    );
    assert!(
        scratch.read(scene).contains("puff_base.tscn")
            && scratch.read("godot/emberkit/haze.gdshader").contains("0.0077")
    );

    let edited = stored();
    edited.append(scene, "amount_ratio = 0.5\n");
    edited.run("export godot exr -o godot");
    assert!(edited.read(scene).contains("amount_ratio"));

    scratch.run("export wgsl out -o wgsl --name other");
    assert!(scratch.read("wgsl/bevy/src/emberkit.rs").contains("use self::r#puff::"));
    assert!(scratch.read("wgsl/bevy/src/emberkit/puff.rs").contains("keys: 4.0"));
    scratch.run("export wgsl out -o wgsl");
    assert!(scratch.read("wgsl/bevy/src/emberkit/puff.rs").contains("keys: 6.0"));

    scratch.append("web/index.html", "<p>mine</p>");
    scratch.run("export web out -o web");
    let page = scratch.read("web/index.html");
    assert!(page.contains("<p>mine</p>") && page.contains("effect.js") && !page.contains("base64"));

    scratch.run("export unity out -o unity");
    let guid = |file: &str| {
        scratch.read(&format!("unity/Emberkit/Assets/puff/{file}.meta")).lines().nth(1).unwrap().to_owned()
    };
    assert!(
        ["puff.shader", "puff_color.png"]
            .iter()
            .all(|file| scratch.read("unity/Emberkit/Assets/puff/puff.mat").contains(&guid(file)))
    );
}
