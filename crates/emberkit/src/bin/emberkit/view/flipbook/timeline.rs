//! A flipbook's time: its keys, its error, and where it is now.

use eframe::egui::{self, Color32, Key, Sense, pos2};
use emberkit_core::flipbook::Flipbook;

use crate::view::canvas::{ACCENT, Transport};

const HEIGHT: f32 = 76.0;
/// The least share of the effect that it can be zoomed to.
const NARROWEST: f64 = 0.02;

pub struct Timeline {
    pub transport: Transport,
    /// The ages at its left and right end.
    pub span: [f64; 2],
}

impl Timeline {
    pub fn new() -> Self {
        Self { transport: Transport::at(0.0), span: [0.0, 1.0] }
    }

    fn hold(&mut self, age: f64, book: &Flipbook) {
        (self.transport.seconds, self.transport.is_playing) = (age * book.timeline.seconds(), false);
    }

    /// The effect lasts so many `steps` from one source frame to the next. `errors` has ages and accuracies in dB.
    pub fn show(&mut self, ui: &mut egui::Ui, book: &Flipbook, steps: usize, errors: &[(f64, f64)]) {
        let seconds = book.timeline.seconds();
        let age = (self.transport.seconds / seconds).min(1.0);
        let worst = errors.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        ui.horizontal(|ui| {
            self.transport.controls(ui);
            if let Some(worst) = worst.filter(|_| ui.button("Worst moment").clicked()) {
                self.hold(worst.0, book);
            }
            let frame = (age * steps as f64).round();
            let now = errors
                .iter()
                .find(|error| (error.0 * steps as f64).round() == frame)
                .map(|error| format!(", {:.1} dB", error.1));
            let frame =
                worst.map(|_| format!(", frame {} of {}", frame + 1.0, steps + usize::from(!book.timeline.looping)));
            ui.label(format!(
                "{:.2} s, key {:.1}{}{}",
                age * seconds,
                book.timeline.position(age),
                frame.unwrap_or_default(),
                now.unwrap_or_default()
            ));
        });
        self.step(ui, book, age, steps);
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        let response = response.on_hover_text("The error over time, and a tick for each key. The wheel zooms; arrow keys step a frame, or with Shift a key.");
        if let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) {
            let [start, end] = self.span;
            let share = f64::from((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
            let there = start + share * (end - start);
            let width = ((end - start) * f64::from(ui.input(|input| -input.smooth_scroll_delta.y / 200.0)).exp())
                .clamp(NARROWEST, 1.0);
            let start = (there - share * width).clamp(0.0, 1.0 - width);
            self.span = [start, start + width];
            if response.interact_pointer_pos().is_some() {
                self.hold(there, book);
            }
        }
        let (painter, [start, end]) = (ui.painter_at(rect), self.span);
        let x = |age: f64| rect.left() + ((age - start) / (end - start)) as f32 * rect.width();
        painter.rect_filled(rect, 4.0, ui.visuals().extreme_bg_color);
        for key in 0..book.timeline.keys {
            painter.vline(x(book.timeline.age(key as f64)), rect.bottom() - 9.0..=rect.bottom(), (2.0, ACCENT));
        }
        let least = worst.map_or(0.0, |worst| worst.1.min(60.0));
        let point = |&(age, decibels): &(f64, f64)| {
            pos2(x(age), rect.bottom() - 12.0 - (HEIGHT - 18.0) * 10_f32.powf((least - decibels) as f32 / 20.0))
        };
        painter.line(errors.iter().map(point).collect(), (1.5, Color32::from_rgb(127, 183, 255)));
        painter.vline(x(age), rect.y_range(), (1.5, Color32::WHITE));
        self.transport.advance(ui, seconds);
    }

    fn step(&mut self, ui: &egui::Ui, book: &Flipbook, age: f64, steps: usize) {
        let (way, by_keys) = ui.input(|input| {
            (
                input.num_presses(Key::ArrowRight) as f64 - input.num_presses(Key::ArrowLeft) as f64,
                input.modifiers.shift,
            )
        });
        if way == 0.0 || ui.ctx().egui_wants_keyboard_input() {
            return;
        }
        let timeline = &book.timeline;
        let next = match by_keys {
            true => timeline.age(timeline.wrap(timeline.position(age).round() + way)),
            false => ((age * steps as f64).round() + way) / steps as f64,
        };
        self.hold(if timeline.looping { next.rem_euclid(1.0) } else { next.clamp(0.0, 1.0) }, book);
    }
}
