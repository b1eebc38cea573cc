//! One picture, or two with a wipe between them, and the controls for time.

use eframe::egui::{self, Color32, Rect, pos2};
use emberkit_core::Raster;

/// sRGB with straight alpha.
pub type Bytes = Raster<[u8; 4]>;

pub fn texture(context: &egui::Context, picture: &Bytes) -> egui::TextureHandle {
    let image = egui::ColorImage::from_rgba_unmultiplied(
        [picture.size().width, picture.size().height],
        picture.pixels().as_flattened(),
    );
    context.load_texture("picture", image, egui::TextureOptions::LINEAR)
}

pub const WHOLE: Rect = Rect { min: pos2(0.0, 0.0), max: pos2(1.0, 1.0) };

/// Writes in a corner of a picture.
pub fn caption(ui: &egui::Ui, picture: Rect, corner: egui::Align2, text: &str) {
    let (at, font) = (corner.pos_in_rect(&picture.shrink(8.0)), egui::FontId::proportional(16.0));
    ui.painter().text(at + egui::vec2(1.0, 1.0), corner, text, font.clone(), Color32::BLACK);
    ui.painter().text(at, corner, text, font, Color32::WHITE);
}

pub struct Canvas {
    textures: Vec<egui::TextureHandle>,
    wipe: f32,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { textures: Vec::new(), wipe: 0.5 }
    }
}

impl Canvas {
    pub fn set(&mut self, context: &egui::Context, pictures: &[Bytes]) {
        self.textures = pictures.iter().map(|picture| texture(context, picture)).collect();
    }

    /// Draws the pictures as large as they fit, under their `names`. Returns where, for dragging and painting on.
    pub fn show(&mut self, ui: &mut egui::Ui, names: [&str; 2]) -> Option<egui::Response> {
        let Some(first) = self.textures.first() else {
            ui.centered_and_justified(|ui| ui.heading("Drawing"));
            return None;
        };
        let room = ui.available_rect_before_wrap();
        let place = Rect::from_center_size(
            room.center(),
            first.resolution_vec2() * (room.size() / first.resolution_vec2()).min_elem(),
        );
        let response = ui.allocate_rect(place, egui::Sense::click_and_drag());
        let split = place.lerp_inside([if self.textures.len() > 1 { self.wipe } else { 1.0 }, 0.0]).x;
        for (texture, side) in self.textures.iter().zip([place.with_max_x(split), place.with_min_x(split)]) {
            ui.painter_at(side).image(texture.id(), place, WHOLE, Color32::WHITE);
        }
        if self.textures.len() > 1 {
            let handle = ui.interact(
                Rect::from_x_y_ranges(split - 8.0..=split + 8.0, place.y_range()),
                ui.scope_id().with("wipe"),
                egui::Sense::drag(),
            );
            self.wipe = (self.wipe
                + handle.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).drag_delta().x / place.width())
            .clamp(0.0, 1.0);
            ui.painter().vline(split, place.y_range(), (2.0, Color32::from_rgb(255, 171, 94)));
            caption(ui, place, egui::Align2::LEFT_TOP, names[0]);
            caption(ui, place, egui::Align2::RIGHT_TOP, names[1]);
        }
        Some(response)
    }
}

pub struct Transport {
    pub seconds: f64,
    pub is_playing: bool,
    slow: f64,
}

impl Transport {
    /// Playing from the start, or paused at any other time.
    pub fn at(seconds: f64) -> Self {
        Self { seconds, is_playing: seconds == 0.0, slow: 1.0 }
    }

    /// A row of controls for something that lasts `length` seconds. Space plays and pauses.
    pub fn show(&mut self, ui: &mut egui::Ui, length: f64) {
        ui.horizontal(|ui| {
            let space = !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(egui::Key::Space));
            self.is_playing ^=
                ui.add_sized([56.0, 20.0], egui::Button::new(if self.is_playing { "Pause" } else { "Play" })).clicked()
                    || space;
            ui.add(egui::Slider::new(&mut self.slow, 1.0..=50.0).logarithmic(true).max_decimals(1).suffix("x slower"));
            ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
            self.is_playing &= !ui
                .add(
                    egui::Slider::new(&mut self.seconds, 0.0..=length)
                        .clamping(egui::SliderClamping::Edits)
                        .max_decimals(2)
                        .suffix(" s"),
                )
                .dragged();
        });
        if self.is_playing {
            self.seconds = (self.seconds + f64::from(ui.input(|input| input.stable_dt)) / self.slow) % length;
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(15));
        }
    }
}
