//! `emberkit export`: what it refuses. The export crate's tests cover what it writes.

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
