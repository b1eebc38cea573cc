//! Whose file is it? A command keeps both files or refuses.

use crate::helpers::*;

const ENGINES: [&str; 5] = ["godot", "three", "unity", "unreal", "wgsl"];

fn with_two_effects() -> Scratch {
    let scratch = Scratch::new();
    scratch.save_all("fire/000#.png", puffs(5));
    scratch.save_all("smoke/render/frame_#.png", puffs(6));
    scratch.run("flipbook fire -o baked/a");
    scratch.run("flipbook smoke/render -o baked/b");
    scratch
}

#[test]
fn frames_whose_names_say_nothing_are_named_after_their_folder_and_all_reach_the_game() {
    let scratch = with_two_effects();
    assert!(scratch.has("baked/a/fire_color.png") && scratch.has("baked/b/smoke_color.png"));
    for engine in ENGINES {
        scratch.run(&format!("export {engine} baked/a -o {engine}"));
        let first = scratch.snapshot();
        scratch.run(&format!("export {engine} baked/b -o {engine}"));
        let both = scratch.snapshot();
        assert!(
            first
                .iter()
                .filter(|(path, _)| path.to_string_lossy().contains("fire"))
                .all(|(path, bytes)| both[path] == *bytes)
        );
    }
    let plugin = scratch.read("wgsl/bevy/src/emberkit.rs");
    assert!(["mod r#fire;", "mod r#smoke;", "use self::r#fire::"].iter().all(|part| plugin.contains(part)), "{plugin}");
}

#[test]
fn another_asset_is_refused_until_it_is_renamed_or_forced() {
    let scratch = with_two_effects();
    scratch.refuses("flipbook smoke/render -o baked/a", 1, &["flipbook.json", "`fire`", "--name", "--force"]);
    scratch.run("flipbook smoke/render -o baked/b2 --name fire");
    scratch.run("flipbook smoke/render -o baked/b3 --name FIRE");
    scratch.run("export godot baked/a -o game");
    for other in ["b2", "b3"] {
        scratch.refuses(&format!("export godot baked/{other} -o game"), 1, &["../../baked/a", "--name"]);
    }
    scratch.run("export godot baked/b2 -o game --name embers");
    scratch.run("export godot baked/b2 -o game --force");
    scratch.refuses("export godot baked/a -o game", 1, &["../../baked/b2"]);
    scratch.refuses("flipbook fire -o out --name ../up", 2, &["--name"]);
    // A new version of a render often lies in a new folder.
    scratch.save_all("v2/fire_#.png", puffs(7));
    assert_eq!(scratch.run("flipbook v2 -o baked/a")["flipbook"]["frames"], 7);
}

#[test]
fn a_project_can_move_and_git_can_change_its_line_ends() {
    let scratch = with_two_effects();
    scratch.run("export godot baked/a -o baked/game");
    fs::rename(scratch.path("baked"), scratch.path("moved")).unwrap();
    let shader = "moved/game/emberkit/assets/fire/fire_3d.gdshader";
    scratch.write(shader, scratch.read(shader).replace('\n', "\r\n"));
    scratch.run("flipbook fire -o moved/a --frames 3");
    assert_eq!(scratch.run("export godot moved/a -o moved/game")["copies"], Value::Null);
}

#[test]
fn the_users_own_file_is_refused_and_force_keeps_a_copy() {
    let scratch = with_two_effects();
    for (command, own) in [
        ("flipbook fire -o one --report", "one/index.html"),
        ("export three baked/a -o two", "two/assets/fire.json"),
        ("play baked/a -o three", "three/play_0003.png"),
    ] {
        scratch.write(own, "mine");
        scratch.refuses(command, 1, &[own, "not written by emberkit"]);
        let copies = scratch.run(&format!("{command} --force"))["copies"].as_str().unwrap().to_owned();
        assert_eq!(scratch.read(&format!("{copies}/{}", own.split_once('/').unwrap().1)), "mine");
    }
}

#[test]
fn what_an_asset_no_longer_needs_is_removed_unless_it_was_edited() {
    let scratch = with_two_effects();
    scratch.run("flipbook fire -o out --report --pass mask=fire");
    scratch.append("out/fire_mask.png", "retouched");
    scratch.run("flipbook fire -o out --format tga");
    let left: Vec<_> = emberkit_files::paths::files_below(&scratch.path("out"));
    assert_eq!(left, ["fire_color.tga", "fire_mask.png", "fire_motion.tga", "flipbook.json"].map(PathBuf::from));
    scratch.run("play out --slow 3 -o frames");
    assert_eq!(scratch.run("play out -o frames")["removed"].as_array().unwrap().len(), 8);
    scratch.append("out/fire_color.tga", "retouched");
    scratch.refuses("flipbook fire -o out --format tga", 1, &["fire_color.tga", "was edited"]);
}

#[test]
fn a_new_bake_reaches_the_game_and_the_artists_edits_stay() {
    let scratch = with_two_effects();
    let cases = [
        (
            "godot",
            &[
                "emberkit/assets/fire/fire_particles.tscn",
                "emberkit/assets/fire/fire_3d.tres",
                "emberkit/assets/fire/fire_color.png.import",
            ][..],
            "emberkit/assets/fire/fire_3d.gdshader",
        ),
        (
            "unity",
            &["Emberkit/Assets/fire/fire.mat", "Emberkit/Assets/fire/fire.shader.meta"],
            "Emberkit/Assets/fire/fire.hlsl",
        ),
        ("web", &["index.html"], "effect.js"),
    ];
    for (engine, artists, generated) in cases {
        let (export, within) =
            (format!("export {engine} baked/a -o {engine}"), |name: &str| format!("{engine}/{name}"));
        scratch.run("flipbook fire -o baked/a");
        scratch.run(&export);
        artists.iter().for_each(|name| scratch.append(&within(name), "\nmine"));
        let (edited, before) = (
            artists.iter().map(|name| scratch.read(&within(name))).collect::<Vec<_>>(),
            scratch.read(&within(generated)),
        );
        scratch.run("flipbook fire -o baked/a --frames 3 --crop --fps 5");
        assert!(scratch.text(&export).contains("your edits to"));
        assert!(
            artists.iter().map(|name| scratch.read(&within(name))).eq(edited)
                && scratch.read(&within(generated)) != before,
            "{engine}"
        );
        scratch.append(&within(generated), "mine");
        scratch.refuses(&export, 1, &["was edited"]);
    }
}

#[test]
fn a_new_photo_reaches_an_edited_page() {
    let scratch = Scratch::new();
    scratch.save("dunes.png", puff(0.0, 32, [200.0; 3], 0.2));
    scratch.run("export web dunes.png -o site");
    scratch.append("site/index.html", "<p>mine</p>");
    scratch.save("dunes.png", puff(0.0, 48, [200.0; 3], 0.2));
    scratch.run("export web dunes.png -o site");
    assert!(["<p>mine</p>", "width=\"48\""].iter().all(|part| scratch.read("site/index.html").contains(part)));
}

#[test]
fn exports_at_once_take_turns_and_a_record_cannot_reach_outside_its_folder() {
    let scratch = with_two_effects();
    let names = ["a", "b", "c", "d"];
    let jobs = names.map(|name| {
        scratch
            .command(&format!("export three baked/a -o game --name {name}"))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap()
    });
    assert!(jobs.into_iter().all(|mut job| job.wait().unwrap().success()));
    let record = scratch.read("game/.emberkit.json");
    assert!(names.iter().all(|name| record.contains(&format!("assets/{name}.json"))));
    scratch.write("game/.emberkit.json", record.replace("assets/a.json", "../fire/0001.png"));
    scratch.refuses("export three baked/a -o game --name a", 1, &[".emberkit.json", "outside"]);
}
