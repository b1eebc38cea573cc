//! The manual against the product.

use emberkit_core::flipbook::{Params, PlayParams};
use emberkit_core::params::{Declaration, Parameters};
use emberkit_core::skinning::{PoseParams, SkinParams};
use emberkit_core::{bloom, edges, haze, shadows, tone};
use emberkit_files::guides::GuideParams;
use emberkit_files::input::InputParams;
use emberkit_scene::{TimeParams, description};

use crate::helpers::*;

pub fn doc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

/// `spell` writes a parameter's name as it is typed.
fn table<P: Parameters>(title: &str, spell: fn(&Declaration) -> String) -> String {
    let mut table = format!("\n## {title}\n\n| Name | Default | Range | Meaning |\n|---|---|---|---|\n");
    for declared in P::declarations() {
        let value =
            declared.placeholder.as_ref().map(|value| format!(" {}", value.replace('|', "\\|"))).unwrap_or_default();
        let range = declared
            .range
            .as_ref()
            .filter(|range| *range.end() < 1e6)
            .map(|range| format!("{} to {}", range.start(), range.end()));
        let (name, default) = (spell(&declared), declared.default.unwrap_or_default());
        table += &format!("| `{name}{value}` | {default} | {} | {} |\n", range.unwrap_or_default(), declared.doc);
    }
    table
}

#[test]
#[cfg_attr(not(feature = "centers"), ignore = "the reference is that of the default build")]
fn the_parameter_reference_follows_the_declarations() {
    let (flag, key): (fn(&Declaration) -> String, _) = (|declared| format!("--{}", declared.name), Declaration::key);
    let tables = [
        table::<InputParams>("`flipbook` and `fx`: reading", flag),
        table::<emberkit::Preparation>("`flipbook`: preparing", flag),
        table::<Params>("`flipbook`: baking", flag),
        table::<emberkit::Ownership>("Writing into a folder", flag),
        table::<PlayParams>("`play`", flag),
        table::<SkinParams>("`skin`", flag),
        table::<PoseParams>("`pose`", flag),
        table::<edges::Params>("Edges", flag),
        table::<haze::Params>("Haze", flag),
        table::<bloom::Params>("Bloom", flag),
        table::<tone::Params>("Tone mapping", flag),
        table::<GuideParams>("Maps and titles", flag),
        table::<TimeParams>("`fx` and `render`: time", flag),
        table::<description::StageParams>("`render`", flag),
        table::<shadows::Params>("`render`: shadows", flag),
        table::<description::CameraParams>("`[camera]`, or `--camera-NAME`", key),
        table::<description::SunParams>("`[sun]`, or `--sun-NAME`", key),
        table::<description::ModelParams>("`[[model]]`", key),
        table::<description::SpotParams>("`[[spot]]`", key),
        table::<description::LampParams>("`[[lamp]]`", key),
        table::<description::SpriteParams>("`[[sprite]]`", key),
        table::<description::EmitterParams>("`[[emitter]]`", key),
    ];
    let page = fs::read_to_string(doc("docs/parameters.md")).unwrap();
    let wanted = format!("{}{}", page.split("\n## ").next().unwrap(), tables.concat());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(doc("docs/parameters.md"), &wanted).unwrap();
    }
    assert!(fs::read_to_string(doc("docs/parameters.md")).unwrap() == wanted, "run the tests with UPDATE_DOCS=1");
}

#[test]
fn the_schema_knows_the_keys_of_the_scene_in_the_manual() {
    let (scratch, page) = (Scratch::new(), fs::read_to_string(doc("docs/scenes.md")).unwrap());
    let scene = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let schema = scratch.run("schema").to_string();
    for (key, _) in scene.lines().filter_map(|line| line.split_once(" = ")) {
        assert!(schema.contains(&format!("\"{key}\":{{")), "{key}");
    }
}

#[test]
fn the_pack_in_the_manual_is_valid_and_the_schema_knows_its_keys() {
    let page = fs::read_to_string(doc("docs/packs.md")).unwrap();
    let (pack, schema) = (
        page.split("```toml").nth(1).unwrap().split("```").next().unwrap(),
        Scratch::new().run("schema pack").to_string(),
    );
    assert_eq!(emberkit::pack::Pack::parse(pack, "emberkit.toml".as_ref()).unwrap().effects.len(), 5);
    for (key, _) in pack.lines().filter_map(|line| line.split_once(" = ")) {
        assert!(schema.contains(&format!("\"{}\":{{", key.rsplit('.').next().unwrap())), "{key}");
    }
}

#[test]
fn with_no_adapter_the_demo_still_bakes_and_says_how_to_get_the_rest() {
    let scratch = Scratch::new();
    let output = scratch.command("demo").env("WGPU_BACKEND", "noop").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("mesa-vulkan-drivers"));
    assert!(
        scratch.path("demo/flipbook.json").is_file()
            && !fs::read_to_string(scratch.path("demo/index.html")).unwrap().contains("limbs")
    );
}

#[test]
fn completions_know_the_flags() {
    assert!(
        ["bash", "zsh", "fish", "powershell"]
            .iter()
            .all(|shell| Scratch::new().text(&format!("completions {shell}")).contains("motion-scale"))
    );
}
