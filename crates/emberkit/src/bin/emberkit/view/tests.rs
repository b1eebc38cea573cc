//! The window's controls, found by their labels. `tests/cli/view.rs` opens a real window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use eframe::egui::{self, accesskit::Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use emberkit_core::samples::{Smoke, disc};
use emberkit_core::{FrameSource, Image, Size, Vec2};
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_files::{Output, image};

use super::flipbook::Origin;
use super::flipbook::views::{Request, View};
use super::window::Window;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the viewer reads paths".into())
    }
}

/// A window, and a folder for its files.
struct Desk {
    window: Harness<'static, Window>,
    folder: tempfile::TempDir,
}

impl Desk {
    fn with(pictures: impl IntoIterator<Item = (String, Image)>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::new(folder.path(), []).unwrap();
        pictures.into_iter().for_each(|(name, picture)| image::write(&output, name, &picture).unwrap());
        output.commit().unwrap();
        let builder = Harness::builder().with_size([1280.0, 760.0]).allow_missing_glyphs();
        let draw = |ui: &mut egui::Ui, window: &mut Window| window.draw(ui);
        Self {
            window: builder
                .build_ui_state(draw, Window::new(InputParams::default(), None, std::sync::mpsc::channel().0)),
            folder,
        }
    }

    fn with_smoke(side: usize, frames: usize) -> Self {
        let smoke = Smoke::new(side, frames).color.into_iter().enumerate();
        Self::with(smoke.map(|(number, frame)| (format!("in/smoke_{number}.png"), frame)))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn drop_files(&mut self, names: &[&str]) {
        let files = names.iter().map(|name| Arc::new(Dropped(self.path(name))) as _).collect();
        self.window.input_mut().dropped_files = files;
        self.window.run_steps(2);
    }

    fn shows(&self, words: &str) -> bool {
        self.window.query_all_by_label_contains(words).next().is_some()
    }

    fn wait_for(&mut self, words: &str) {
        let shown = (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.window.step();
            self.shows(words)
        });
        assert!(shown, "the window never showed `{words}`: {:?}", self.window);
    }

    fn click(&mut self, label: &str) {
        self.window.get_by_label(label).click();
        self.window.run_steps(3);
    }

    /// Drags across the picture.
    fn drag(&mut self, y: f32) {
        self.window.hover_at(egui::pos2(300.0, y));
        self.window.step();
        self.window.drag_at(egui::pos2(300.0, y));
        self.window.step();
        self.window.hover_at(egui::pos2(500.0, y));
        self.window.step();
        self.window.drop_at(egui::pos2(500.0, y));
        self.window.run_steps(2);
    }

    /// Types into the window's text box at this place, and leaves it.
    fn type_in(&mut self, place: usize, text: &str) {
        self.window.get_all_by_role(Role::TextInput).nth(place).unwrap().focus();
        self.window.step();
        self.window.event(egui::Event::Text(text.into()));
        self.window.key_press(egui::Key::Enter);
        self.window.run_steps(3);
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Clicks the button, and runs what it puts on the clipboard.
    fn run_copied_command(&mut self) {
        self.window.get_by_label("Copy the command").click();
        self.window.step();
        let command = self.window.output().platform_output.commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.replace('\'', "")),
            _ => None,
        });
        crate::commands::Cli::parse_from(command.expect("nothing was copied").split(' ')).command.run().unwrap();
    }
}

#[test]
fn dropped_renders_start_a_pack_that_keeps_its_settings_and_reaches_the_game() {
    let mut desk = Desk::with_smoke(48, 9);
    desk.drop_files(&["in"]);
    desk.wait_for("dB, at worst");
    assert!(!desk.path("emberkit.toml").exists(), "looking writes nothing");
    desk.type_in(0, "game");
    desk.click("Loop and fades");
    assert!(desk.window.query_by_label("off").is_some() && desk.shows("auto: 30"));
    desk.window.get_by_role_and_label(Role::CheckBox, "find loop").click();
    desk.wait_for("the loop runs from");
    desk.click("Export this effect");
    desk.wait_for("Memory: ");
    assert!(
        desk.path("game/emberkit/assets/in/in_3d.tres").is_file()
            && desk.read("baked/pc/in/flipbook.json").contains("\"loop\": true")
    );

    std::fs::write(
        desk.path("emberkit.toml"),
        desk.read("emberkit.toml").replace("find_loop = true", "# Mine.\nframes = 3 # Few."),
    )
    .unwrap();
    desk.wait_for("3 keys");
    desk.window.get_by_role_and_label(Role::SpinButton, "Budget").focus();
    desk.window.run_steps(2);
    desk.window.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
    desk.window.event(egui::Event::Text("300KB".into()));
    desk.window.key_press(egui::Key::Enter);
    desk.window.run_steps(3);
    assert!(desk.read("emberkit.toml").contains("budget = \"300KB\""));
    desk.drop_files(&["baked/pc/in"]);
    desk.wait_for("3 keys");
    desk.click("Sheets");
    desk.click("auto");
    desk.wait_for("auto: dds");
    let pack = desk.read("emberkit.toml");
    assert!(
        pack.contains("# Mine.\n# Few.\n")
            && !pack.contains("frames =")
            && pack.contains("export = { godot = \"game\" }"),
        "{pack}"
    );
}

#[test]
fn arrow_keys_step_and_every_view_of_a_lit_bake_is_drawn() {
    let smoke = Smoke::new(48, 5).color;
    let frames = |folder: &'static str| {
        smoke.iter().enumerate().map(move |(number, frame)| (format!("{folder}/{number}.png"), frame.clone()))
    };
    let mut desk = Desk::with(frames("renders/puff").chain(frames("renders/puff_normal")));
    desk.drop_files(&["renders"]);
    desk.wait_for("dB, at worst");
    for key in [egui::Key::ArrowLeft; 5].into_iter().chain([egui::Key::ArrowRight; 2]) {
        desk.window.key_press(key);
        desk.window.run_steps(2);
    }
    assert!(desk.shows("frame 3 of 5"));

    let job = emberkit::Bake {
        passes: vec![("normal".parse().unwrap(), desk.path("renders/puff_normal"))],
        ..emberkit::Bake::new(desk.path("renders/puff"), "")
    };
    let inputs = job.open().unwrap();
    let origin = Origin::Bake(job.bake(&inputs, &emberkit::Unwatched).unwrap().into(), inputs.into());
    let mut studio = None;
    let mut draw = |view, x| {
        origin
            .draw(&Request { position: 1.5, views: [view; 2], backdrop: 0.0, lamp: Vec2::new(x, 0.0) }, &mut studio)
            .unwrap()
            .remove(0)
    };
    let pictures = Vec::from_iter(origin.views().into_iter().map(|(view, _)| draw(view, 0.5)));
    assert!(pictures.len() == 11 && (5..11).all(|at| !pictures[..at].contains(&pictures[at])));
    assert!(draw(View::Lit, -0.5) != draw(View::Lit, 0.5));
}

#[test]
fn a_flipbook_of_no_pack_is_shown_and_exported() {
    let mut desk = Desk::with_smoke(48, 5);
    emberkit::Bake::new(desk.path("in"), desk.path("out")).run(&emberkit::Unwatched).unwrap();
    desk.drop_files(&["out/flipbook.json"]);
    assert!(desk.shows("5 keys of 48x48"));
    desk.click("Export for");
    desk.click("web");
    assert!(desk.path("out_web/index.html").is_file());
    desk.drop_files(&["in/smoke_1.png", "in/smoke_0.png", "in/smoke_3.png", "in/smoke_2.png", "in/smoke_4.png"]);
    desk.wait_for("This is smoke");
}

#[test]
fn paint_can_be_undone_outlives_its_pane_and_is_taken_up_again() {
    let photo = |name: &str, height| (name.into(), disc(Size::new(96, height), Vec2::new(48.0, 32.0), 30.0));
    let mut desk = Desk::with([photo("photo1.png", 64), photo("photo2.png", 96)]);
    let strength = |desk: &Desk, name: &str, y: usize| {
        image::read(&desk.path(name), &image::Layer::Beauty).unwrap().texel(42, y).y
    };
    desk.drop_files(&["photo1.png"]);
    desk.wait_for("Pause");
    desk.click("Paint haze");
    desk.drag(290.0);
    desk.click("Undo");
    desk.drag(150.0);
    desk.run_copied_command();
    desk.drop_files(&["photo2.png"]);
    assert!(desk.shows("was saved as"));
    assert!(strength(&desk, "photo1_maps.png", 5) > 0.05 && strength(&desk, "photo1_maps.png", 19) == 0.0);

    desk.drop_files(&["photo1_view.toml"]);
    desk.wait_for("Pause");
    desk.click("Paint haze");
    desk.drag(290.0);
    desk.click("Save as a scene");
    desk.click("Save as a scene");
    assert!([5, 19].iter().all(|&y| strength(&desk, "photo1_maps2.png", y) > 0.05));
    assert!(desk.read("photo1_view2.toml").contains("photo1_maps2.png") && !desk.path("photo1_view3.toml").exists());
}

#[test]
fn orbiting_keeps_keyframes_and_survives_an_edit_to_the_file() {
    let mut desk = Desk::with([]);
    let scene = "size = '96x64'\nshadow_size = 256\ntime = 0.5\n[[model]]\nshape = 'box'\n[camera]\norbit = { keys = [[0, 0], [2, 90]] }";
    std::fs::write(desk.path("box.toml"), scene).unwrap();
    desk.drop_files(&["box.toml"]);
    desk.wait_for("Play");
    desk.drag(300.0);
    std::fs::write(desk.path("box.toml"), format!("penumbra = 0.25\n{scene}\nfov = 50")).unwrap();
    desk.wait_for("was read again");
    desk.click("Save as a scene");
    let saved = desk.read("box_view.toml");
    assert!(
        ["[[0, -80], [2, 10]]", "penumbra = 0.25", "fov = 50", "time = 0.5"].iter().all(|part| saved.contains(part)),
        "{saved}"
    );
}

#[test]
fn a_bake_can_be_cancelled_and_started_again() {
    let frame = |number: usize| disc(Size::new(384, 384), Vec2::new(150.0 + number as f32, 190.0), 60.0);
    let mut desk = Desk::with((0..25).map(|number| (format!("in/{number}.png"), frame(number))));
    desk.drop_files(&["in"]);
    desk.click("Cancel");
    assert!(!desk.shows("Cancel") && !desk.shows("dB, at worst"));
    desk.click("Bake");
    desk.wait_for("dB, at worst");
}

#[test]
fn a_picture_becomes_a_page_a_command_or_a_sheet() {
    let mut desk = Desk::with([("photo.png".into(), disc(Size::new(96, 64), Vec2::new(48.0, 32.0), 30.0))]);
    desk.drop_files(&["photo.png"]);
    desk.wait_for("Pause");
    desk.click("Export for");
    desk.click("web");
    assert!(desk.read("photo_web/effect.js").contains("turbulence"));
    desk.run_copied_command();
    assert!(desk.path("photo_out.png").is_file() && !desk.path("photo_maps.png").exists());

    desk.type_in(0, "2x2");
    desk.wait_for("4 keys");
}

#[test]
fn a_broken_file_is_explained_and_opens_once_it_is_mended() {
    let mut desk = Desk::with([]);
    std::fs::write(desk.path("scene.toml"), "[[model]]\nshape = 'sphear'").unwrap();
    desk.drop_files(&["scene.toml"]);
    assert!(desk.shows("did you mean `sphere`"));
    std::fs::write(
        desk.path("scene.toml"),
        "size = '64x64'\nduration = 1\nshadow_size = 256\n[[model]]\nshape = 'sphere'",
    )
    .unwrap();
    desk.wait_for("Save as a scene");
    desk.run_copied_command();
    assert_eq!(
        Input::open_pictures(&desk.path("scene_out.png"), &Default::default(), Widen::Never).unwrap().count(),
        1
    );
}

#[test]
fn a_rig_opens_on_its_skinning_with_its_clips_and_a_joint_to_bend() {
    let (mut desk, tube) = (Desk::with([]), emberkit_core::samples::limb(9, 8));
    let weights = (0..72).flat_map(|vertex| [1.0 - (vertex / 8) as f32 / 8.0, (vertex / 8) as f32 / 8.0, 0.0, 0.0]);
    let floats = |values: Vec<f32>| Vec::from_iter(values.into_iter().flat_map(f32::to_le_bytes));
    let lists = [
        ("VEC3", 5126, 72, floats(tube.vertices.positions.iter().flat_map(|position| position.to_array()).collect())),
        ("VEC4", 5126, 72, floats(weights.collect())),
        ("VEC4", 5121, 72, [0, 1, 0, 0].repeat(72)),
        ("SCALAR", 5125, 384, tube.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect()),
        ("SCALAR", 5126, 1, floats(vec![1.0])),
        ("VEC4", 5126, 1, floats(vec![0.8, 0.0, 0.0, 0.6])),
    ];
    let mut gltf = serde_json::json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 2] }], "skins": [{ "joints": [0, 1] }],
        "nodes": [{ "children": [1] }, { "name": "elbow" }, { "mesh": 0, "skin": 0 }],
        "meshes": [{ "primitives": [{ "indices": 3, "attributes": { "POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2 } }] }],
        "animations": [{ "name": "wring", "samplers": [{ "input": 4, "output": 5 }], "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }] }],
        "buffers": [], "bufferViews": [], "accessors": [],
    });
    for (at, (kind, component, count, bytes)) in lists.into_iter().enumerate() {
        let entry = serde_json::json!({
            "buffers": { "uri": format!("{at}.bin"), "byteLength": bytes.len() },
            "bufferViews": { "buffer": at, "byteLength": bytes.len() },
            "accessors": { "bufferView": at, "type": kind, "componentType": component, "count": count },
        });
        entry
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(list, entry)| gltf[list].as_array_mut().unwrap().push(entry.clone()));
        std::fs::write(desk.path(&format!("{at}.bin")), bytes).unwrap();
    }
    std::fs::write(desk.path("arm.gltf"), gltf.to_string()).unwrap();
    desk.drop_files(&["arm.gltf"]);
    desk.wait_for("wring, 1.0 s");
    assert!(desk.shows("Twist") && desk.shows("Play"));
    desk.click("No clip");
    assert!(!desk.shows("Play"));
    desk.click("Find the worst spot");
    desk.wait_for("Play");
    desk.click("Scene and export");
    assert!(desk.shows("Shadows"));
}
