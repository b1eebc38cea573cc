//! The workbench: a pack's flipbooks, baked as their settings change, and built into their games.

mod baking;
mod controls;
mod games;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use eframe::egui;
use emberkit::pack::{BuildReport, Effect, Kind, PACK, PackFile, Recipe};
use emberkit::{BakeReport, Build, FrameCache, Report, as_keys};
use emberkit_files::Room;
use emberkit_files::input::InputParams;
use emberkit_files::paths::{folder_of, resolved};
use emberkit_files::stamps::stamp_of;

use self::controls::Controls;
use self::games::Games;
use super::Pane;
use super::dialog::Dialog;
use super::flipbook::{Screen, describe};
use super::task::Task;

const RESULT_HEIGHT: f32 = 42.0;
const BYTES_OF_FRAMES: usize = 1_000_000_000;

pub struct PackPane {
    context: egui::Context,
    file: PackFile,
    /// Whether the user has set anything.
    is_edited: bool,
    effect: String,
    platform: String,
    /// The effect's files, their stamp, and their frames.
    inputs: (Vec<PathBuf>, String, Arc<FrameCache>),
    /// The settings of the last bake that was started.
    tried: String,
    baking: Option<Task<baking::Outcome>>,
    building: Option<Task<BuildReport>>,
    /// Of what is shown, unless that is rough or has other settings.
    report: Option<BakeReport>,
    screen: Screen,
    games: Games,
    dialog: Dialog<&'static [&'static str]>,
}

impl PackPane {
    /// With the flipbook that is baked into the folder `baked`, or else the first.
    pub fn open(path: &Path, baked: Option<&Path>, context: &egui::Context) -> Result<Self> {
        let mut pane = Self {
            context: context.clone(),
            file: PackFile::open(path)?,
            is_edited: false,
            effect: String::new(),
            platform: String::new(),
            inputs: Default::default(),
            tried: String::new(),
            baking: None,
            building: None,
            report: None,
            screen: Screen::new(),
            games: Games::new(),
            dialog: Dialog::CLOSED,
        };
        let (pack, baked) = (pane.file.pack(), baked.map(resolved));
        for effect in &pack.effects {
            if let Some(at) = effect.recipes.iter().position(|recipe| Some(resolved(&recipe.bake.output)) == baked) {
                (pane.effect, pane.platform) = (effect.name.clone(), pack.platforms[at].name.clone());
            }
        }
        Ok(pane)
    }

    /// The pack that holds `renders`, or else one beside them, which is not written until the user sets something.
    pub fn of_renders(renders: &[PathBuf], reading: &InputParams, context: &egui::Context) -> Result<Self> {
        let first = resolved(&renders[0]);
        let holds = |path: &PathBuf| {
            let is_one = |effect: &Effect| resolved(&effect.recipes[0].bake.input).starts_with(&first);
            path.is_file() && PackFile::open(path).is_ok_and(|file| file.pack().effects.iter().any(is_one))
        };
        let known = first.ancestors().map(|folder| folder.join(PACK)).find(holds);
        let mut pane = Self::open(&known.unwrap_or(folder_of(&first).join(PACK)), None, context)?;
        pane.effect = pane.file.add_renders(renders)?.swap_remove(0);
        pane.with_controls(|controls| controls.take(&InputParams::default(), reading)).map(|()| pane)
    }

    /// Adds `renders` to a pack that has been saved. Returns false for one that has not.
    pub fn take_in(&mut self, renders: &[PathBuf]) -> Result<bool> {
        if self.file.exists() {
            (self.effect, self.is_edited) = (self.file.add_renders(renders)?.swap_remove(0), true);
        }
        Ok(self.file.exists())
    }

    pub fn title(&self) -> String {
        let saving = if self.file.exists() { "" } else { ", once you set or export anything" };
        format!("Settings are kept in {}{saving}", self.file.pack().path.display())
    }

    fn flipbooks(&self) -> impl Iterator<Item = &Effect> {
        self.file.pack().effects.iter().filter(|effect| effect.recipes[0].kind == Kind::Flipbook)
    }

    /// The chosen flipbook on the chosen platform. A choice that is gone becomes the first.
    fn recipe(&mut self) -> Option<Recipe> {
        let platforms = &self.file.pack().platforms;
        let at = platforms.iter().position(|platform| platform.name == self.platform).unwrap_or(0);
        self.platform = platforms[at].name.clone();
        let effect = self.flipbooks().find(|effect| effect.name == self.effect).or(self.flipbooks().next())?;
        let recipe = effect.recipes[at].clone();
        self.effect = effect.name.clone();
        Some(recipe)
    }

    fn with_controls(&mut self, work: impl FnOnce(&mut Controls) -> Result<()>) -> Result<()> {
        let Some(recipe) = self.recipe() else { return Ok(()) };
        let result = self.screen.origin().map(|origin| origin.book()).zip(self.report.as_ref());
        work(&mut Controls {
            file: &mut self.file,
            effect: &self.effect,
            platform: &self.platform,
            bake: &recipe.bake,
            result,
        })
    }

    /// Starts a bake if the settings or the frames are not those of the last.
    fn keep_baked(&mut self, again: bool) -> bool {
        let Some(recipe) = self.recipe() else { return false };
        let settings = recipe.bake_settings(self.file.pack().folder());
        if settings == self.tried && !again {
            return false;
        }
        let files = recipe.files();
        let (stamp, is_other) = (stamp_of(&files), files.first() != self.inputs.0.first());
        if stamp != self.inputs.1 || is_other {
            self.inputs = (files, stamp, Arc::new(FrameCache::new(Room::new(BYTES_OF_FRAMES))));
        }
        if is_other {
            self.screen.clear();
        }
        (self.baking, self.report, self.tried) =
            (Some(baking::start(recipe.bake, self.inputs.2.clone(), &self.context)), None, settings);
        true
    }

    fn choices(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let names = Vec::from_iter(self.flipbooks().map(|effect| effect.name.clone()));
        egui::ScrollArea::vertical().id_salt("effects").max_height(90.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                names.into_iter().for_each(|name| drop(ui.selectable_value(&mut self.effect, name.clone(), name)))
            })
        });
        let row = ui.horizontal_wrapped(|ui| {
            ui.weak("for");
            for platform in &self.file.pack().platforms {
                ui.selectable_value(&mut self.platform, platform.name.clone(), &platform.name);
            }
            ["pc", "mobile"]
                .into_iter()
                .find(|name| !self.file.has(&["platform", name]) && ui.small_button(format!("Add {name}")).clicked())
        });
        if let Some(name) = row.inner {
            self.file.add_platform(name)?;
            self.platform = name.into();
        }
        Ok(())
    }

    fn result(&mut self, ui: &mut egui::Ui) {
        let top = ui.cursor().top();
        Task::show(&mut self.baking, ui, "Baking");
        if let Some((origin, report)) = self.screen.origin().zip(self.report.as_ref()) {
            let [memory, sheet] = describe(origin.book());
            ui.strong(report.accuracy.map_or(memory.clone(), |accuracy| {
                format!("{memory}, {:.1} dB, at worst {:.1}", accuracy.motion_db, accuracy.worst_db)
            }));
            ui.label(sheet);
        } else if self.baking.is_none() && ui.button("Bake").clicked() {
            self.keep_baked(true);
        }
        // So that the controls below do not move under the pointer.
        ui.add_space((top + RESULT_HEIGHT - ui.cursor().top()).max(0.0));
    }

    fn shipping(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let buttons = [
            ("Export this effect", vec![self.effect.clone()], false),
            ("Export all", Vec::new(), false),
            ("Report", Vec::new(), true),
        ];
        let row = ui.add_enabled_ui(self.building.is_none(), |ui| {
            ui.horizontal(|ui| buttons.into_iter().filter(|button| ui.button(button.0).clicked()).last()).inner
        });
        // After the buttons, which a new row would otherwise move just as one is pressed.
        let platform = self.file.pack().platforms.iter().find(|platform| platform.name == self.platform).cloned();
        platform.map_or(Ok(()), |platform| self.games.show(ui, &mut self.file, &platform))?;
        Task::show(&mut self.building, ui, "Building");
        if let Some((_, names, report)) = row.inner {
            self.file.save()?;
            let build = Build { names, report, ..Build::new(&self.file.pack().path) };
            self.building = Some(Task::start(ui.ctx(), move |progress, _| Ok(build.run(progress)?)));
        }
        Ok(())
    }

    /// Takes what the jobs have finished, and returns news of it.
    fn collect(&mut self) -> Result<Option<String>> {
        if let Some((origin, report)) = Task::poll(&mut self.baking).transpose()? {
            self.screen.set(origin, &self.context);
            self.report = report;
            return Ok(self.report.as_ref().map(|_| {
                format!(
                    "This is {} as it would be for {}; export it to bring that into the game",
                    self.effect, self.platform
                )
            }));
        }
        let Some(built) = Task::poll(&mut self.building).transpose()? else { return Ok(None) };
        let mut facts = built.facts();
        // The status line has room for a few, and the last say most.
        facts.drain(..facts.len().saturating_sub(6));
        let text = Vec::from_iter(facts.iter().map(|(label, text)| format!("{label}: {text}"))).join("\n");
        if built.effects.iter().any(|effect| effect.error.is_some()) {
            bail!(text);
        }
        Ok(Some(text))
    }
}

impl Pane for PackPane {
    fn header(&mut self, ui: &mut egui::Ui) -> Result<()> {
        let before = self.file.text();
        let outcome = self.choices(ui).and_then(|()| {
            ui.separator();
            self.with_controls(|controls| controls.budget(ui))
        });
        self.is_edited |= self.file.text() != before;
        self.result(ui);
        ui.separator();
        outcome
    }

    fn settings(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        let (before, mut dialog) = (self.file.text(), std::mem::replace(&mut self.dialog, Dialog::CLOSED));
        let shipped = self.shipping(ui);
        ui.separator();
        let set = self.with_controls(|controls| controls.folded(ui, &mut dialog));
        self.dialog = dialog;
        self.is_edited |= self.file.text() != before;
        for (label, text) in
            self.report.iter().flat_map(Report::facts).filter(|fact| ["Velocity", "Note"].contains(&fact.0))
        {
            ui.weak(format!("{label}: {}", as_keys(&text)));
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.keep_baked(false);
            self.rescue()?;
        }
        shipped.and(set)?;
        self.collect().map_err(|error| anyhow::anyhow!(as_keys(&error.to_string())))
    }

    fn picture(&mut self, ui: &mut egui::Ui) -> Result<bool> {
        if self.screen.origin().is_none() {
            let words = match (&self.baking, self.flipbooks().next()) {
                (Some(_), _) => "Baking",
                (_, Some(_)) => "Press Bake",
                _ => "Drop renders here",
            };
            ui.centered_and_justified(|ui| ui.heading(words));
            return Ok(self.baking.is_none());
        }
        let remark = self.report.is_none().then_some(if self.baking.is_some() {
            "Rough; the real bake is on its way"
        } else {
            "Not baked with these settings"
        });
        Ok(self.screen.show(ui, remark)? && self.baking.is_none())
    }

    fn files(&self) -> Vec<PathBuf> {
        // A folder changes when a frame is added to it.
        let folders = self.inputs.0.first().map(|file| folder_of(file).to_owned());
        self.inputs.0.iter().cloned().chain(folders).chain([self.file.pack().path.clone()]).collect()
    }

    fn reload(&mut self) -> Result<bool> {
        let is_outdated = self.file.is_outdated();
        if is_outdated {
            self.file = PackFile::open(&self.file.pack().path)?;
        }
        let has_new_frames = self.recipe().is_some_and(|recipe| stamp_of(&recipe.files()) != self.inputs.1);
        Ok(self.keep_baked(has_new_frames) || is_outdated)
    }

    fn rescue(&mut self) -> Result<Option<String>> {
        if std::mem::take(&mut self.is_edited) {
            self.file.save()?;
        }
        Ok(None)
    }

    fn pack(&mut self) -> Option<&mut Self> {
        Some(self)
    }
}
