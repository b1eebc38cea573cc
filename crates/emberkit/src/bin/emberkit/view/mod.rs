//! `emberkit view`: a window that shows one file, with its settings beside it.

mod brush;
mod canvas;
mod dialog;
mod flipbook;
mod pack;
mod rig;
mod scene;
mod shipping;
mod sliders;
mod task;
#[cfg(test)]
mod tests;
mod threads;
mod window;
mod worker;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use eframe::egui;
use emberkit::pack::{PACK, Pack};
use emberkit_core::FrameSource;
use emberkit_files::extension;
use emberkit_files::flipbook::MANIFEST;
use emberkit_files::input::{Input, InputParams, Widen, files_of, is_pattern, one_name, renders_in};
use emberkit_files::paths::folder_of;
use serde_json::json;

use self::flipbook::FlipbookPane;
use self::pack::PackPane;
use self::rig::RigPane;
use self::scene::ScenePane;
use self::window::Window;
use crate::commands::flags::Flags;
use crate::summary::Summary;

/// Open a window on a pack, renders, a flipbook, picture, model or scene. Files can also be dropped on it.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  emberkit view render/\n  emberkit view photo.jpg\n  emberkit view demo/scenes/together.toml"
)]
pub struct View {
    /// What to show. By default the pack in this folder, if there is one.
    file: Vec<PathBuf>,
    /// Save a PNG of the window once it shows something, and close it.
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    reading: Flags<InputParams>,
}

/// What the window shows of one file.
trait Pane {
    /// What stays in view above its settings.
    fn header(&mut self, _: &mut egui::Ui) -> Result<()> {
        Ok(())
    }
    /// Returns news for the status line.
    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>>;
    /// Returns whether it has a picture yet.
    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool>;
    fn files(&self) -> Vec<PathBuf>;
    /// Reads its files again, and keeps what the user has set. Returns whether anything was new.
    fn reload(&mut self) -> Result<bool>;
    /// Saves work that closing it would lose, and says where.
    fn rescue(&mut self) -> Result<Option<String>> {
        Ok(None)
    }
    fn pack(&mut self) -> Option<&mut PackPane> {
        None
    }
}

/// What a path is opened as.
#[derive(PartialEq)]
enum Subject {
    /// Its file.
    Pack(PathBuf),
    /// Its folder.
    Flipbook(PathBuf),
    Scene,
    Pictures,
}

impl Subject {
    fn of(path: &Path) -> Self {
        match extension(path).as_str() {
            "json" => Self::Flipbook(folder_of(path).into()),
            _ if path.join(MANIFEST).is_file() => Self::Flipbook(path.into()),
            _ if path.join(PACK).is_file() => Self::Pack(path.join(PACK)),
            "toml" if path.ends_with(PACK) || Pack::read(path).is_ok_and(|pack| !pack.effects.is_empty()) => {
                Self::Pack(path.into())
            }
            "toml" | "glb" | "gltf" | "vrm" => Self::Scene,
            _ => Self::Pictures,
        }
    }
}

/// Several `paths` are several renders.
fn open(paths: &[PathBuf], reading: &InputParams, widen: Widen, context: &egui::Context) -> Result<Box<dyn Pane>> {
    let path = &paths[0];
    Ok(match Subject::of(path) {
        Subject::Pack(file) => Box::new(PackPane::open(&file, None, context)?),
        Subject::Flipbook(folder) => match Pack::behind(&folder) {
            Some(file) => Box::new(PackPane::open(&file, Some(&folder), context)?),
            None => Box::new(FlipbookPane::open(path, context)?),
        },
        Subject::Scene if RigPane::suits(path) => Box::new(RigPane::open(path, context)?),
        Subject::Scene => Box::new(ScenePane::of_description(path, context)?),
        Subject::Pictures => match picture_at(paths, reading, widen)? {
            Some(input) => Box::new(ScenePane::of_picture(&input, context)?),
            None => Box::new(PackPane::of_renders(paths, reading, context)?),
        },
    })
}

/// The one picture that `paths` stand for, unless they are renders.
fn picture_at(paths: &[PathBuf], reading: &InputParams, widen: Widen) -> Result<Option<Input>> {
    match paths {
        [path] if !path.is_dir() || renders_in(path).is_empty() => {
            Ok(Some(Input::open_pictures(path, reading, widen)?).filter(|input| input.count() == 1))
        }
        _ => Ok(None),
    }
}

/// `paths`, with the frames of one sequence as a single name.
fn gathered(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let is_one = paths.len() > 1 && files_of(&paths[0]).len() >= paths.len();
    one_name(&paths).ok().filter(|_| is_one).map_or(paths, |name| vec![name])
}

impl View {
    pub fn run(self) -> Result<Summary> {
        let here = Some(PathBuf::from(PACK)).filter(|pack| self.file.is_empty() && pack.is_file());
        let paths = gathered(self.file.into_iter().chain(here).collect());
        for path in &paths {
            let may_exist = path.exists()
                || is_pattern(path)
                || path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b':'));
            ensure!(may_exist, "{}: cannot be read; check the path", path.display());
        }
        let (outcomes, inbox) = std::sync::mpsc::channel();
        let options = eframe::NativeOptions {
            viewport: egui::ViewportBuilder::default().with_inner_size([1280.0, 760.0]).with_drag_and_drop(true),
            ..Default::default()
        };
        let create = Box::new(|creation: &eframe::CreationContext| {
            creation.egui_ctx.set_theme(egui::Theme::Dark);
            let mut window = Window::new(self.reading.0, self.screenshot, outcomes);
            if !paths.is_empty() {
                window.show(paths, &creation.egui_ctx);
            }
            Ok(Box::new(window) as Box<dyn eframe::App>)
        });
        let ran = eframe::run_native("emberkit", options, create);
        threads::wait_for_all();
        ran.map_err(|error| {
            anyhow!("a window could not be opened ({error}); it needs a desktop and a graphics driver")
        })?;
        let news: Vec<Option<String>> = inbox.try_iter().collect::<Result<_>>()?;
        let notes = news.into_iter().flatten().map(|text| ("Note", text));
        Ok(Summary { facts: [("Closed", "the window".into())].into_iter().chain(notes).collect(), json: json!({}) })
    }
}
