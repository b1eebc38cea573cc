//! Paints a picture's haze maps over the live effect.

use std::sync::Arc;

use eframe::egui;
use emberkit_core::color::quantize;
use emberkit_core::{Picture, Vec2, Vec4, haze};

use super::canvas;

pub struct Brush {
    /// Depth in red and strength in green.
    pub maps: Arc<Picture>,
    /// Counts strokes. At zero the maps are as they started.
    pub version: u64,
    /// The channel that is painted, if any.
    channel: Option<usize>,
    value: f32,
    /// In picture heights.
    radius: f32,
    /// A tint of one version and channel.
    overlay: Option<((u64, usize), egui::TextureHandle)>,
}

impl Brush {
    pub fn new(maps: Picture) -> Self {
        Self { maps: maps.into(), version: 0, channel: None, value: 1.0, radius: 0.08, overlay: None }
    }

    pub fn settings(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            for (channel, name) in [(None, "Look"), (Some(1), "Paint haze"), (Some(0), "Paint depth")] {
                ui.selectable_value(&mut self.channel, channel, name);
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
        if let Some(pointer) = canvas.interact_pointer_pos() {
            let value = if ui.input(|input| input.pointer.secondary_down()) { 0.0 } else { self.value };
            let [to, from] = [pointer, pointer - canvas.drag_delta()]
                .map(|at| Vec2::from(<[f32; 2]>::from((at - place.min) / place.size())));
            haze::stroke(Arc::make_mut(&mut self.maps), channel, [from, to], self.radius, value);
            self.version += 1;
        }
        self.overlay.take_if(|(shown, _)| *shown != (self.version, channel));
        let (_, overlay) = self.overlay.get_or_insert_with(|| {
            let tint = [Vec4::new(0.2, 0.6, 1.0, 0.0), Vec4::new(1.0, 0.35, 0.1, 0.0)][channel];
            let tinted = self.maps.map(|pixel| quantize(tint.with_w(0.4 * pixel[channel])));
            ((self.version, channel), canvas::texture(ui.ctx(), &tinted))
        });
        ui.painter().image(overlay.id(), place, canvas::WHOLE, egui::Color32::WHITE);
        if let Some(pointer) = canvas.hover_pos() {
            ui.painter_at(place).circle_stroke(pointer, self.radius * place.height(), (1.0, egui::Color32::WHITE));
        }
        true
    }
}
