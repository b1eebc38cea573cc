//! One picture, or two side by side or with a wipe between them, and the controls for time.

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

pub const ACCENT: Color32 = Color32::from_rgb(255, 171, 94);
const MOST_ZOOM: f32 = 32.0;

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
    pub is_side_by_side: bool,
    zoom: f32,
    /// From the middle of the room to that of the picture.
    pan: egui::Vec2,
    /// Where the last picture was drawn, which may reach beyond the room, and the middle of its room.
    pub place: Rect,
    middles: [egui::Pos2; 2],
}

impl Default for Canvas {
    fn default() -> Self {
        let (textures, is_side_by_side, pan, middles) = Default::default();
        Self { textures, wipe: 0.5, is_side_by_side, zoom: 1.0, pan, place: Rect::ZERO, middles }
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
        let (room, is_pair) = (ui.available_rect_before_wrap(), self.textures.len() > 1);
        let is_split =
            is_pair && (self.is_side_by_side || first.resolution_vec2() != self.textures[1].resolution_vec2());
        let rooms: [Rect; 2] = if is_split { room.split_left_right_at_fraction(0.5).into() } else { [room; 2] };
        let placed = |(texture, room): (&egui::TextureHandle, Rect)| {
            let size = texture.resolution_vec2();
            Rect::from_center_size(room.center() + self.pan, size * (room.size() / size).min_elem() * self.zoom)
        };
        let places = Vec::from_iter(self.textures.iter().zip(rooms).map(placed));
        (self.place, self.middles) = (places[places.len() - 1], rooms.map(|room| room.center()));
        let seen = places[0].union(self.place).intersect(room);
        let response = ui.allocate_rect(seen, egui::Sense::click_and_drag());
        let split =
            if is_split { room.center().x } else { seen.lerp_inside([if is_pair { self.wipe } else { 1.0 }, 0.0]).x };
        for ((texture, place), side) in
            self.textures.iter().zip(places).zip([seen.with_max_x(split), seen.with_min_x(split)])
        {
            ui.painter_at(side).image(texture.id(), place, WHOLE, Color32::WHITE);
        }
        if is_pair && !is_split {
            let handle = ui.interact(
                Rect::from_x_y_ranges(split - 8.0..=split + 8.0, seen.y_range()),
                ui.scope_id().with("wipe"),
                egui::Sense::drag(),
            );
            self.wipe = (self.wipe
                + handle.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).drag_delta().x / seen.width())
            .clamp(0.0, 1.0);
            ui.painter().vline(split, seen.y_range(), (2.0, ACCENT));
        }
        if is_pair {
            caption(ui, seen, egui::Align2::LEFT_TOP, names[0]);
            caption(ui, seen, egui::Align2::RIGHT_TOP, names[1]);
        }
        Some(response)
    }

    /// Lets the wheel zoom about the pointer, and if it `pans`, a drag move the pictures.
    pub fn zoom(&mut self, ui: &egui::Ui, canvas: &egui::Response, pans: bool) {
        let Some(pointer) = canvas.hover_pos() else { return };
        let zoom = (self.zoom * ui.input(|input| input.smooth_scroll_delta.y / 200.0).exp()).clamp(1.0, MOST_ZOOM);
        let offset = pointer - self.middles[usize::from(pointer.x > self.middles[0].x.midpoint(self.middles[1].x))];
        let pan = offset + (self.pan - offset) * (zoom / self.zoom) + canvas.drag_delta() * f32::from(pans);
        let reach = 0.5 * self.place.size() / self.zoom * (zoom - 1.0);
        (self.zoom, self.pan) = (zoom, pan.clamp(-reach, reach));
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

    /// The button and the speed. Space plays and pauses.
    pub fn controls(&mut self, ui: &mut egui::Ui) {
        let space = !ui.ctx().egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(egui::Key::Space));
        self.is_playing ^=
            ui.add_sized([56.0, 20.0], egui::Button::new(if self.is_playing { "Pause" } else { "Play" })).clicked()
                || space;
        ui.add(egui::Slider::new(&mut self.slow, 1.0..=50.0).logarithmic(true).max_decimals(1).suffix("x slower"));
    }

    /// Moves on within something that lasts `length` seconds.
    pub fn advance(&mut self, ui: &egui::Ui, length: f64) {
        if self.is_playing {
            self.seconds = (self.seconds + f64::from(ui.input(|input| input.stable_dt)) / self.slow) % length;
            ui.ctx().request_repaint_after(std::time::Duration::from_millis(15));
        }
    }

    /// Both, in a row with a slider for the time.
    pub fn show(&mut self, ui: &mut egui::Ui, length: f64) {
        ui.horizontal(|ui| {
            self.controls(ui);
            ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(40.0);
            let slider = egui::Slider::new(&mut self.seconds, 0.0..=length)
                .clamping(egui::SliderClamping::Edits)
                .max_decimals(2)
                .suffix(" s");
            self.is_playing &= !ui.add(slider).dragged();
        });
        self.advance(ui, length);
    }
}
