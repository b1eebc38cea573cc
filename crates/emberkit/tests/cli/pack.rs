//! `emberkit init` and `emberkit build`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use emberkit::pack::{Pack, PackFile};

use crate::helpers::*;

const PACK: &str = r#"# Ours.
[platform.pc]
budget = "60KB"
export = { godot = "game" }

[platform.mobile]
budget = "20KB"
mobile = true
export = { godot = "phone", wgsl = "bevy" }

[flipbook.fire]
input = "renders/a"

[flipbook.mist]
input = "renders/b"
frames = 3
platform.mobile.budget = "10KB"
"#;

fn with_pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.save_all("renders/a/#.png", puffs(5));
    scratch.save_all("renders/b/#.png", puffs(6));
    scratch.write("emberkit.toml", PACK);
    scratch
}

/// What a build baked, and how many exports it made.
fn work(report: &Value) -> (Vec<String>, usize) {
    let all = report["effects"].as_array().unwrap();
    let baked = all
        .iter()
        .filter(|built| built["baked"] == true)
        .map(|built| format!("{} {}", built["name"], built["platform"]).replace('"', ""));
    (baked.collect(), all.iter().map(|built| built["exported"].as_array().unwrap().len()).sum())
}

#[test]
fn it_bakes_as_the_command_does_and_redoes_only_what_changed() {
    let scratch = with_pack();
    let built = || work(&scratch.run("build"));
    assert_eq!(built(), (["fire pc", "fire mobile", "mist pc", "mist mobile"].map(String::from).into(), 6));
    scratch.run("flipbook renders/b -o alone --name mist --frames 3 --budget 10KB");
    assert!(scratch.read("alone/mist_color.dds") == scratch.read("baked/mobile/mist/mist_color.dds"));
    assert!(
        scratch.has("game/emberkit/assets/fire/fire_color.dds")
            && scratch.has("phone/emberkit/assets/fire/fire_color.png")
    );
    assert!(["r#fire;", "r#mist;"].iter().all(|module| scratch.read("bevy/bevy/src/emberkit.rs").contains(module)));

    let times = || {
        Vec::from_iter(
            scratch
                .snapshot()
                .into_keys()
                .filter(|path| path.starts_with(scratch.path("game")))
                .map(|path| path.metadata().unwrap().modified().unwrap()),
        )
    };
    let before = times();
    scratch.save_all("renders/a/#.png", puffs(5));
    assert!(built() == (vec![], 0) && times() == before);

    scratch.save("renders/a/6.png", puff(1.1, 64, [200.0; 3], 0.2));
    assert_eq!(built(), (vec!["fire pc".into(), "fire mobile".into()], 3));
    scratch.write("emberkit.toml", PACK.replace("20KB", "25KB").replace("Ours", "Theirs"));
    assert_eq!(built(), (vec!["fire mobile".into()], 2));
    fs::remove_dir_all(scratch.path("game")).unwrap();
    assert_eq!(built(), (vec![], 2));
    assert_eq!(work(&scratch.run(&format!("build --pack {}", scratch.path("emberkit.toml").display()))), (vec![], 0));
}

#[test]
fn a_failure_is_named_at_the_end_and_leaves_the_rest_built() {
    let scratch = with_pack();
    scratch.write("renders/a/3.png", &fs::read(scratch.path("renders/a/3.png")).unwrap()[..200]);
    let output = scratch.command("build").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("fire: ") && message.contains("3.png"), "{message}");
    assert!(scratch.has("game/emberkit/assets/mist") && !scratch.has("game/emberkit/assets/fire"));
    assert_eq!(work(&scratch.run("build mist")), (vec![], 0));
    scratch.write("baked/pc/mist/mist_color.dds", "damaged");
    assert!(String::from_utf8_lossy(&scratch.command("build mist").output().unwrap().stderr).contains("force"));
    assert_eq!(work(&scratch.run("build mist --force")).0, ["mist pc"]);
    scratch.refuses("build myst", 2, &["did you mean `mist`"]);
}

#[test]
fn two_builds_at_once_share_the_work() {
    let scratch = with_pack();
    let builds = [(); 2].map(|()| scratch.command("build --json").stdout(Stdio::piped()).spawn().unwrap());
    let reports = builds.map(|build| work(&serde_json::from_slice(&build.wait_with_output().unwrap().stdout).unwrap()));
    assert_eq!((reports[0].0.len() + reports[1].0.len(), reports[0].1 + reports[1].1), (4, 6));
}

#[test]
fn watching_waits_for_a_half_written_frame() {
    let scratch = with_pack();
    let whole = fs::read(scratch.path("renders/a/5.png")).unwrap();
    scratch.write("renders/a/5.png", &whole[..200]);
    let mut watching =
        scratch.command("build fire --watch").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (first, is_untouched) = (lines.next().unwrap(), !scratch.has("game"));
    scratch.write("renders/a/5.png", whole);
    let second = lines.next().unwrap();
    watching.kill().and_then(|()| watching.wait()).unwrap();
    assert!(first.contains("5.png") && is_untouched && second.contains("fire for pc"), "{first}\n{second}");
}

#[test]
fn a_mistake_gets_its_line_and_a_cure() {
    let scratch = with_pack();
    for (right, wrong, words) in [
        ("frames = 3", "frmes = 3", ["line 16", "did you mean `frames`"]),
        ("frames = 3", "motion-scale = 0.5", ["line 16", "`motion_scale`"]),
        ("\"20KB\"", "\"20 kilos\"", ["line 7", "512KB"]),
        ("wgsl =", "unreel =", ["line 9", "`unreal`"]),
        ("platform.mobile.budget", "platform.mobil.budget", ["line 17", "`mobile`"]),
        ("[flipbook.mist]", "[flipbooks.mist]", ["line 14", "`flipbook`"]),
        ("[flipbook.mist]", "[flipbook.FIRE]", ["line 14", "same files"]),
        ("[flipbook.mist]", "[flipbook.\"../up\"]", ["line 14", "a name"]),
        ("\"phone\"", "\"./game\"", ["line 11", "folder of its own"]),
        ("renders/a", "renders\\fire", ["line 12", "single quotes"]),
        ("# Ours.", "format = 2", ["line 1", "upgrade"]),
    ] {
        scratch.write("emberkit.toml", PACK.replace(right, wrong));
        scratch.refuses("build", 1, &words);
    }
    scratch.refuses("build --pack none.toml", 1, &["emberkit init"]);
}

#[test]
fn damaged_packs_never_panic_and_edits_keep_every_comment() {
    let (scratch, mut random) = (Scratch::new(), Random(7));
    for _ in 0..400 {
        let (mut text, mut place) = (PACK.to_owned(), |below: usize| random.bits() as usize % below);
        let at = place(PACK.len() - 9);
        text.replace_range(at..at + place(8), ["", "=", "[", "\"", ".", "{}", "\n", "0"][place(8)]);
        let _ = Pack::parse(&text, "emberkit.toml".as_ref());
    }
    let commented = PACK
        .lines()
        .enumerate()
        .map(|(at, line)| format!("# above {at}\r\n{line} # beside {at}\r\n"))
        .collect::<String>();
    scratch.write("emberkit.toml", &commented);
    let mut file = PackFile::open(&scratch.path("emberkit.toml")).unwrap();
    for (keys, value) in [
        ("flipbook.mist.frames", None),
        ("flipbook.mist.platform.mobile.budget", None),
        ("flipbook.fire.platform.pc.budget", Some("1MB")),
        ("platform.pc.budget", Some("2MB")),
        ("platform.pc.export.unity", Some("unity")),
    ] {
        file.set(&Vec::from_iter(keys.split('.')), value.map(Into::into)).unwrap();
    }
    assert!(file.set(&["flipbook", "fire", "budget"], Some("much".into())).is_err());
    file.save().unwrap();
    let saved = scratch.read("emberkit.toml");
    assert!(
        commented.split('#').skip(1).all(|rest| saved.contains(rest.lines().next().unwrap().trim()))
            && saved.contains("1MB"),
        "{saved}"
    );
    scratch.append("emberkit.toml", "# Later.");
    file.set(&["platform", "pc", "budget"], None).unwrap();
    assert!(file.save().is_err() && scratch.read("emberkit.toml").ends_with("Later."));
}

#[test]
fn init_finds_each_render_with_its_passes_and_adds_only_new_ones() {
    let scratch = Scratch::new();
    for folder in ["blast", "blast/normal", "jet_positive", "jet_negative", "old/blast"] {
        scratch.save_all(&format!("renders/{folder}/#.png"), puffs(4));
    }
    let cells = Vec::from_iter(
        (0..16).map(|at| disc(CELL, 32.0 + 12.0 * Vec2::from_angle(at as f32 * std::f32::consts::TAU / 16.0), 9.0)),
    );
    ["fire_01_4x4.png", "fire_02_4x4.png"]
        .iter()
        .for_each(|name| scratch.save(&format!("renders/{name}"), sheet_of(&cells, 4, 4)));
    let report = scratch.run("init renders --export godot=game --export-mobile godot=phone");
    assert_eq!(
        (&report["added"], &report["looping"]),
        (&json!(["blast", "fire_01", "fire_02", "jet", "blast_2"]), &json!(["fire_01", "fire_02"]))
    );
    let pack = scratch.read("emberkit.toml");
    assert!(
        ["six_way = [\"renders/jet_negative\"]", "pass = { normal = \"renders/blast/normal\" }", "mobile = true"]
            .iter()
            .all(|part| pack.contains(part)),
        "{pack}"
    );
    scratch.run("build jet fire_01");
    scratch.save_all("renders/mist/f_#.png", puffs(4));
    assert_eq!(scratch.run("init")["added"], json!(["mist"]));
    assert!(scratch.read("emberkit.toml").starts_with(&pack));
    scratch.save("renders/fire_02_4x4.png", sheet_of(&cells[..8], 4, 4));
    assert_eq!(work(&scratch.run("build fire_01")), (vec![], 0));
}

#[test]
#[cfg(feature = "centers")]
fn rigs_and_photos_are_exported_and_follow_their_files() {
    let scratch = crate::rigs::rig(|_| ());
    scratch.save("lake.png", puff(0.5, 64, [200.0; 3], 2.0));
    let photo = "[photo.lake]\ninput = 'lake.png'\ntitle = 'Still water'\npreset = 'water'\namplitude = 0.0123\nexport = { web = 'site' }";
    scratch.write(
        "emberkit.toml",
        format!(
            "[platform.pc]\nexport = {{ godot = 'game', unreal = 'ue' }}\n[rig.hero]\ninput = 'limb.gltf'\n{photo}"
        ),
    );
    assert_eq!((work(&scratch.run("build")).1, work(&scratch.run("build")).1), (2, 0));
    assert!(
        scratch.has("game/emberkit/assets/hero/hero.glb") && scratch.read("site/lake/effect.js").contains("0.0123")
    );
    assert!(scratch.read("site/lake/index.html").contains("Still water"));
    scratch.append("limb.gltf", " ");
    assert_eq!(work(&scratch.run("build")).1, 1);
    scratch.write("emberkit.toml", "[platform.pc]\nexport = { unreal = 'ue' }\n[rig.hero]\ninput = 'limb.gltf'");
    assert!(scratch.run("build").to_string().contains("no `export` that can take it"));
}

#[test]
fn a_sheet_that_is_kept_takes_no_budget_from_its_platform() {
    let scratch = Scratch::new();
    scratch.save("disc_2x2.png", sheet_of(&Vec::from_iter(discs(4)), 2, 2));
    let pack = "[platform.pc]\nbudget = '4MB'\n[flipbook.disc]\ninput = 'disc_2x2.png'\nkeep_color = true\n";
    scratch.write("emberkit.toml", pack);
    assert_eq!(work(&scratch.run("build")).0.len(), 1);
    scratch.append("emberkit.toml", "budget = '1MB'");
    scratch.refuses("build", 1, &["keep_color", "budget"]);
}
