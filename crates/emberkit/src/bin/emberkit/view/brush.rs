//! Paints a picture's haze maps over the live effect.

use std::sync::Arc;

use anyhow::{Error, Result};
use eframe::egui;
use emberkit_core::color::quantize;
use emberkit_core::{Picture, Size, Vec2, Vec4, resample};
use emberkit_files::guides::{GuideParams, Guides, MAPS_SIDE};

use super::canvas;

/// The most strokes that can be undone.
const UNDO_LIMIT: usize = 24;

pub struct Brush {
    /// Depth in red and strength in green.
    pub maps: Arc<Picture>,
    /// Counts changes. At zero the maps are as they started.
    pub version: u64,
    /// The maps before each of the last strokes.
    earlier: Vec<Arc<Picture>>,
    is_stroking: bool,
    /// The channel that is painted, if any.
    channel: Option<usize>,
    value: f32,
    /// In picture heights.
    radius: f32,
    /// A tint of one version and channel.
    overlay: Option<((u64, usize), egui::TextureHandle)>,
}

impl Brush {
    /// Starts from the maps that `guides` give a picture of `size`. There is none if paint could not stand in for them.
    pub fn over(guides: &GuideParams, size: Size) -> Result<Option<Self>> {
        if guides.depth.is_some() || guides.strength.is_some() {
            return Ok(None);
        }
        // A sequence of maps fails here. So does a broken file, which drawing will report.
        let Ok(opened) = Guides::open(GuideParams { title: None, normals: None, ..guides.clone() }, None) else {
            return Ok(None);
        };
        let maps = opened.maps(0).map_err(Error::from_boxed)?.unwrap_or(Picture::filled(Size::new(1, 1), Vec4::ONE));
        let size = size.within(maps.size().longer().clamp(384, MAPS_SIDE));
        let maps = resample::picture(&maps, maps.size().into(), size, resample::Filter::Smooth).into();
        let (earlier, is_stroking, channel, overlay) = Default::default();
        Ok(Some(Self { maps, version: 0, earlier, is_stroking, channel, value: 1.0, radius: 0.08, overlay }))
    }

    pub fn settings(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            for (channel, name) in [(None, "Look"), (Some(1), "Paint haze"), (Some(0), "Paint depth")] {
                ui.selectable_value(&mut self.channel, channel, name);
            }
            let is_typed = !ui.ctx().egui_wants_keyboard_input()
                && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::Z));
            let undoes = ui.add_enabled(!self.earlier.is_empty(), egui::Button::new("Undo")).clicked() || is_typed;
            if let Some(maps) = self.earlier.pop_if(|_| undoes) {
                (self.maps, self.version) = (maps, self.version + 1);
            }
        });
        if self.channel.is_some() {
            ui.add(egui::Slider::new(&mut self.value, 0.0..=1.0).text(if self.channel == Some(0) {
                "nearness"
            } else {
                "strength"
            }));
            ui.add(egui::Slider::new(&mut self.radius, 0.01..=0.4).text("radius"));
            ui.weak("The right button erases.");
        }
    }

    /// Returns whether a brush is chosen.
    pub fn paint(&mut self, ui: &egui::Ui, canvas: &egui::Response) -> bool {
        let (Some(channel), place) = (self.channel, canvas.rect) else { return false };
        let was_stroking = std::mem::replace(&mut self.is_stroking, canvas.interact_pointer_pos().is_some());
        if let Some(pointer) = canvas.interact_pointer_pos() {
            if !was_stroking {
                self.earlier.drain(..self.earlier.len().saturating_sub(UNDO_LIMIT - 1));
                self.earlier.push(self.maps.clone());
            }
            let erases = ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
            let value = if erases { 0.0 } else { self.value };
            let [to, from] = [pointer, pointer - canvas.drag_delta()]
                .map(|at| Vec2::from(<[f32; 2]>::from((at - place.min) / place.size())));
            stroke(Arc::make_mut(&mut self.maps), channel, [from, to], self.radius, value);
            self.version += 1;
        }
        self.overlay.take_if(|(shown, _)| *shown != (self.version, channel));
        let (_, overlay) = self.overlay.get_or_insert_with(|| {
            let tint = [Vec4::new(0.0, 0.45, 1.0, 0.7), Vec4::new(1.0, 0.35, 0.1, 0.4)][channel];
            let tinted = self.maps.map(|pixel| quantize(tint.with_w(tint.w * pixel[channel])));
            ((self.version, channel), canvas::texture(ui.ctx(), &tinted))
        });
        ui.painter().image(overlay.id(), place, canvas::WHOLE, egui::Color32::WHITE);
        if let Some(pointer) = canvas.hover_pos() {
            ui.painter_at(place).circle_stroke(pointer, self.radius * place.height(), (1.0, egui::Color32::WHITE));
        }
        true
    }
}

/// Draws a soft line of `value` into one channel of `maps`. Its `ends` are in UV, and its `radius` in picture heights.
fn stroke(maps: &mut Picture, channel: usize, ends: [Vec2; 2], radius: f32, value: f32) {
    let size = maps.size().as_vec2();
    let [from, to] = ends.map(|end| end * size);
    for (at, pixel) in maps.pixels_mut().iter_mut().enumerate() {
        let offset = Vec2::new((at % size.x as usize) as f32, (at / size.x as usize) as f32) + 0.5 - from;
        let along = (offset.dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        let inside = (1.0 - (offset.distance((to - from) * along) / (radius * size.y)).powi(2)).max(0.0);
        pixel[channel] += (value - pixel[channel]) * 0.5 * inside * inside;
    }
}
