//! The window's controls, found by their labels. `tests/cli/view.rs` opens a real window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;
use eframe::egui;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use emberkit_core::samples::{Smoke, disc};
use emberkit_core::{FrameSource, Image, Size, Vec2};
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_files::{Output, image};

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
fn dropped_frames_are_baked_saved_and_exported() {
    let mut desk = Desk::with_smoke(48, 5);
    desk.drop_files(&["in"]);
    desk.wait_for("5 keys of 48x48");
    desk.click("Export for");
    desk.click("godot");
    assert!(desk.path("in_godot/emberkit/assets/smoke/smoke_3d.tres").is_file());
    desk.run_copied_command();
    let motion = |folder: &str| std::fs::read(desk.path(folder).join("smoke_motion.png")).unwrap();
    assert_eq!(motion("in_flipbook"), motion("in_out"));

    desk.drop_files(&["in_flipbook/flipbook.json"]);
    assert!(desk.shows("5 keys") && !desk.shows("Save the sheets"));
    desk.click("Export for");
    desk.click("web");
    assert!(desk.path("in_flipbook_web/index.html").is_file());

    desk.drop_files(&["in/smoke_1.png", "in/smoke_0.png", "in/smoke_3.png", "in/smoke_2.png", "in/smoke_4.png"]);
    desk.wait_for("5 keys");
    desk.click("Save the sheets");
    assert!(desk.path("in/smoke_flipbook/flipbook.json").is_file());
}

#[test]
fn what_is_saved_has_the_settings_that_are_shown() {
    let mut desk = Desk::with_smoke(48, 5);
    desk.drop_files(&["in"]);
    desk.wait_for("Accuracy");
    // Without the tick, `frames` holds what it was.
    desk.window.get_all_by_label("auto").nth(1).unwrap().click();
    desk.window.run_steps(2);
    let place = desk.window.get_by_label("crop").rect().left_center() + egui::vec2(92.0, 0.0);
    let switches = desk.window.get_all_by_role(egui::accesskit::Role::CheckBox);
    switches.min_by_key(|switch| switch.rect().center().distance(place) as u32).unwrap().click();
    desk.wait_for("Pivot");
    desk.click("Save the sheets");
    assert!(desk.shows("5 keys") && desk.read("in_flipbook/flipbook.json").contains("pivot"));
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
    assert!(desk.shows("Press Bake"));
    desk.click("Bake");
    desk.wait_for("25 keys");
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

    desk.window.get_all_by_role(egui::accesskit::Role::TextInput).next().unwrap().focus();
    desk.window.step();
    desk.window.event(egui::Event::Text("2x2".into()));
    desk.window.key_press(egui::Key::Enter);
    desk.wait_for("4 keys of 48x32");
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
