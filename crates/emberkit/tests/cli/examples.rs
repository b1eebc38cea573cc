//! The demo, and every command in the manual and the help.

use crate::helpers::*;
use crate::manual::doc;

/// The files that the examples speak of, tiny.
fn with_examples_files() -> Scratch {
    let scratch = crate::rigs::rig(|json| json["animations"][0]["name"] = "Run".into());
    scratch.run("skin limb.gltf -o hero.glb");
    let data = Picture::filled(CELL, Vec4::ONE);
    for (number, frame) in SMOKE.color[..3].iter().map(Image::to_picture).enumerate() {
        let layers = [("", "RGBA", &frame), ("Vector", "XYZW", &data), ("Normal", "XYZ", &data), ("Depth", "Z", &data)];
        save_exr(&scratch.path(&format!("render/smoke_{number}.exr")), &layers, (0, 0));
    }
    for name in ["photo.jpg", "lake.jpg", "night.jpg", "maps.png", "depth.png"] {
        scratch.save(name, DynamicImage::from(photo(48, 32)).into_rgb8());
    }
    ["positive", "negative"].iter().for_each(|map| scratch.save_all(&format!("{map}/puff_#.png"), puffs(3)));
    let cells: Vec<Image> =
        (0..64).map(|at| disc(Size::new(16, 16), Vec2::splat(6.0 + at as f32 / 16.0), 4.0)).collect();
    ["fire_8x8.png", "shipped_8x8.png"].iter().for_each(|name| scratch.save(name, sheet_of(&cells, 8, 8)));
    let title = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/demo/scenes/title.svg").display().to_string();
    let copies = [("limb.gltf", "hero.gltf"), ("hero.glb", "ship.glb"), ("render/smoke_0.exr", "render.exr")];
    for (from, to) in copies.into_iter().chain([(title.as_str(), "title.svg"), (&title, "logo.svg")]) {
        fs::copy(scratch.path(from), scratch.path(to)).unwrap();
    }
    let page = fs::read_to_string(doc("docs/scenes.md")).unwrap();
    fs::write(scratch.path("scene.toml"), page.split("```toml").nth(1).unwrap().split("```").next().unwrap()).unwrap();
    scratch.run("flipbook render -o smoke");
    scratch
}

/// The lines of `text` that run emberkit. Scenes are drawn small and at few instants, and a window closes by itself.
fn commands_in(text: &str) -> Vec<String> {
    let lines = text.lines().filter_map(|line| line.split(" # ").next()?.trim().strip_prefix("emberkit "));
    let hurried = |line: &str| match line.split(' ').next()? {
        "render" => Some(format!("{} --size 48x32 --shadow-size 256 --fps 0.5", line.replace(" --size 1920x1080", ""))),
        "view" => Some(format!("{line} --screenshot window.png")),
        // These have tests of their own, and take a minute each.
        "demo" | "bench" => None,
        _ => Some(line.into()),
    };
    lines.filter_map(hurried).map(|line| format!("(emberkit {line})")).collect()
}

#[test]
fn the_demo_and_every_command_in_the_manual_and_the_help_work() {
    let scratch = with_examples_files();
    let accuracy = &scratch.run("demo")["accuracy"];
    assert!(accuracy["motion_db"].as_f64().unwrap() > accuracy["cross_fade_db"].as_f64().unwrap() + 6.0);
    assert!(fs::read_to_string(scratch.path("demo/flipbook.html")).unwrap().contains("10 times slower"));
    let gallery = fs::read_to_string(scratch.path("demo/index.html")).unwrap();
    let links: Vec<&str> = [" src=\"", "<a href=\""]
        .iter()
        .flat_map(|start| gallery.split(start).skip(1))
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert!(links.len() > 10 && links.iter().all(|link| scratch.path(&format!("demo/{link}")).is_file()), "{links:?}");

    let mut pages: Vec<PathBuf> = doc("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.sort();
    // The figures' commands belong to the benchmarks, which make their inputs.
    pages.retain(|page| emberkit_files::extension(page) == "md" && !page.ends_with("figures.md"));
    let mut commands = Vec::new();
    for page in [doc("README.md")].iter().chain(&pages).map(|page| fs::read_to_string(page).unwrap()) {
        commands.extend(page.split("```").skip(1).step_by(2).flat_map(commands_in));
    }
    for command in
        "flipbook,init,build,play,skin,pose,fx,fx edges,fx haze,fx bloom,render,view,export,schema,completions"
            .split(',')
    {
        commands.extend(commands_in(&scratch.text(&format!("{command} --help"))));
    }
    let mut seen = std::collections::HashSet::new();
    commands.retain(|command| seen.insert(command.clone()));
    assert!(commands.len() > 40);
    // Pages use the same folders for different effects, as readers of one page may. The README must work as it stands.
    let readme =
        fs::read_to_string(doc("README.md")).unwrap().split("```").skip(1).step_by(2).flat_map(commands_in).count();
    for command in commands[readme..].iter_mut().filter(|command| takes_force(&command["(emberkit ".len()..])) {
        command.insert_str(command.len() - 1, " --force");
    }
    let home = "HOME=$PWD PROFILE=profile.ps1; mkdir -p ~/.local/share/bash-completion/completions; set -x";
    crate::view::on_display(&scratch, &format!("{home}\n{}", commands.join("\n")));
}
