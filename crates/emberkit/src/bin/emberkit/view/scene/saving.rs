//! A scene pane's settings as a scene file, a command line or an export.

use std::path::{Path, PathBuf};

use anyhow::Result;
use eframe::egui;
use emberkit_core::effects::Effect;
use emberkit_core::params::Animated;
use emberkit_files::extension;
use emberkit_scene::description::{Description, Section};

use super::ScenePane;
use crate::view::shipping::{self, flags, free_name};

impl ScenePane {
    pub(super) fn saving_controls(&mut self, ui: &mut egui::Ui) -> Result<Option<String>> {
        let [saves, copies] = ["Save as a scene", "Copy the command"].map(|name| ui.button(name).clicked());
        let subject = match self.lone_haze() {
            Some(Animated { base: Effect::Haze(haze), .. }) => {
                self.description.stage.base.backdrop.clone().map(|picture| (picture, Some(haze.clone())))
            }
            _ => self.is_model().then(|| (self.path.clone(), None)),
        };
        let obstacle = subject.is_none().then_some("Exports take a model, or a picture whose only effect is haze.");
        Ok(match shipping::choose_target(ui, obstacle).zip(subject) {
            Some((target, (file, haze))) => {
                let guides = self.with_saved_maps()?.guides;
                Some(shipping::run(&emberkit::Export {
                    haze,
                    guides,
                    ..shipping::export_beside(target, &file, &self.path)?
                })?)
            }
            None if saves => Some(format!("Saved {}", self.save()?.display())),
            None if copies => Some(shipping::copy(ui, self.command()?)),
            None => None,
        })
    }

    fn is_model(&self) -> bool {
        self.preview.is_none() && extension(&self.path) != "toml"
    }

    /// A picture's haze, if that is all that it has.
    fn lone_haze(&self) -> Option<&Animated<Effect>> {
        match self.description.effects.as_slice() {
            [effect] if self.preview.is_some() && effect.base.name() == "haze" => Some(effect),
            _ => None,
        }
    }

    /// The description, with the painted maps as a file beside the picture.
    fn with_saved_maps(&mut self) -> Result<Description> {
        let mut description = self.description.clone();
        if let Some(brush) = self.painted() {
            if self.saved_maps.as_ref().is_none_or(|(version, path)| *version != brush.version || !path.is_file()) {
                let path = free_name(&self.path, "maps", ".png");
                shipping::write(&path, &emberkit_files::guides::maps_png((*brush.maps).clone())?)?;
                self.saved_maps = Some((brush.version, path));
            }
            description.guides.maps = self.saved_maps.clone().map(|(_, path)| path);
            (description.guides.region, description.guides.invert_depth) = (None, false);
        }
        Ok(description)
    }

    pub(super) fn save(&mut self) -> Result<PathBuf> {
        let mut description = self.with_saved_maps()?;
        if !self.transport.is_playing {
            description.timing.time = (self.transport.seconds * 1e3).round() / 1e3;
        }
        if let Some((_, path)) = self.saved.as_ref().filter(|(saved, path)| *saved == description && path.is_file()) {
            return Ok(path.clone());
        }
        let path = free_name(&self.path, "view", ".toml");
        shipping::write(&path, description.to_toml(&path).as_bytes())?;
        Ok(self.saved.insert((description, path)).1.clone())
    }

    /// The command that draws this picture. What flags cannot say is saved as a scene first.
    fn command(&mut self) -> Result<Vec<String>> {
        let start = |words: &str, path: &Path| {
            words.split(' ').map(String::from).chain([path.display().to_string()]).collect::<Vec<_>>()
        };
        let mut description = self.description.clone();
        let is_bare_model = self.is_model()
            && description.effects.is_empty()
            && matches!(description.models.as_slice(), [model] if model.changed().len() == 1);
        let mut command = match self.lone_haze().filter(|_| extension(&self.path) != "toml").map(|haze| flags("", haze))
        {
            Some(haze) => [start("fx haze", &self.path), haze, flags("", &self.with_saved_maps()?.guides)].concat(),
            None if is_bare_model => {
                let top = description.top().into_iter().flat_map(|section| flags("", section)).collect();
                let tables = description.tables().into_iter().filter(|(name, _)| *name != "model");
                let tables = tables.flat_map(|(name, section)| flags(&format!("{name}-"), section)).collect();
                [start("render", &self.path), top, tables].concat()
            }
            None => start("render", &self.save()?),
        };
        let picture = free_name(&self.path, "out", ".png").display().to_string();
        command.extend(["--time".into(), format!("{:.3}", self.transport.seconds), "-o".into(), picture]);
        Ok(command)
    }
}
