//! Two views of a flipbook, over its timeline.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use eframe::egui;
use emberkit_core::color::BACKDROPS;
use emberkit_core::flipbook::Blend;
use emberkit_core::{Size, Vec2};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::inspect;
use super::timeline::Timeline;
use super::views::{Origin, Request, View};
use crate::view::canvas::{Bytes, Canvas, caption};
use crate::view::worker::Worker;

const ARROWS: Size = Size::new(24, 24);

/// In the pool that bakes, a picture would wait for long jobs.
static PAINTERS: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));

type Painter = Worker<Request, Vec<Bytes>>;

pub struct Screen {
    shown: Option<(Arc<Origin>, Painter)>,
    canvas: Canvas,
    timeline: Timeline,
    /// They are kept even while a flipbook lacks them.
    views: [View; 2],
    lamp: Vec2,
    shows_vectors: bool,
    is_light: bool,
}

impl Screen {
    pub fn new() -> Self {
        let (views, lamp) = ([Blend::CrossFade, Blend::Motion].map(View::Played), Vec2::splat(-0.3));
        Self {
            shown: None,
            canvas: Canvas::default(),
            timeline: Timeline::new(),
            views,
            lamp,
            shows_vectors: false,
            is_light: false,
        }
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.shown.as_ref().map(|shown| &*shown.0)
    }

    pub fn set(&mut self, origin: Origin, context: &egui::Context) {
        let origin = Arc::new(origin);
        let drawn = origin.clone();
        let worker = Worker::new(context, move |serve| {
            let mut studio = None;
            serve(&mut |request| PAINTERS.install(|| drawn.draw(&request, &mut studio)));
        });
        self.shown = Some((origin, worker));
    }

    /// For another effect, which starts unzoomed.
    pub fn clear(&mut self) {
        let is_side_by_side = self.canvas.is_side_by_side;
        (self.shown, self.canvas, self.timeline.span) = (None, Canvas::default(), [0.0, 1.0]);
        self.canvas.is_side_by_side = is_side_by_side;
    }

    /// Returns whether it has a picture yet. A `remark` is written on that.
    pub fn show(&mut self, ui: &mut egui::Ui, remark: Option<&str>) -> Result<bool> {
        let Some((origin, worker)) = &mut self.shown else { return Ok(false) };
        let (book, baked, choices) = (origin.book(), origin.baked(), origin.views());
        let mut chosen = self.views.map(|view| choices.iter().position(|choice| choice.0 == view).unwrap_or(0));
        ui.horizontal(|ui| {
            for ((at, view), side) in chosen.iter_mut().zip(&mut self.views).zip(["Left", "Right"]) {
                ui.label(side);
                if egui::ComboBox::from_id_salt(side)
                    .width(170.0)
                    .height(400.0)
                    .show_index(ui, at, choices.len(), |at| &choices[at].1)
                    .changed()
                {
                    *view = choices[*at].0;
                }
            }
            ui.checkbox(&mut self.canvas.is_side_by_side, "Side by side");
            ui.checkbox(&mut self.shows_vectors, "Vectors");
            ui.checkbox(&mut self.is_light, "Light backdrop");
        });
        let (steps, errors) =
            baked.map_or((book.timeline.intervals(), &[][..]), |baked| (baked.reference.steps(), &baked.errors));
        egui::Panel::bottom("timeline").show(ui, |ui| self.timeline.show(ui, book, steps, errors));

        let (position, views) = (book.position(self.timeline.transport.seconds), chosen.map(|at| choices[at].0));
        let is_still = views.iter().all(|view| matches!(view, View::Sheet(_)));
        let backdrop = BACKDROPS[usize::from(self.is_light)];
        if let Some(pictures) =
            worker.ask(Request { position: if is_still { 0.0 } else { position }, views, backdrop, lamp: self.lamp })?
        {
            self.canvas.set(ui.ctx(), &pictures);
        }
        let Some(canvas) = self.canvas.show(ui, chosen.map(|at| choices[at].1.as_str())) else { return Ok(false) };
        let is_lit = views.contains(&View::Lit);
        self.canvas.zoom(ui, &canvas, !is_lit);
        let (place, painter) = (self.canvas.place, ui.painter_at(canvas.rect));
        if is_lit {
            let halves: [egui::Rect; 2] = canvas.rect.split_left_right_at_fraction(0.5).into();
            let is_half = self.canvas.is_side_by_side && views[0] != views[1];
            let stage = if is_half { halves[usize::from(views[1] == View::Lit)] } else { canvas.rect };
            let radius = 0.5 * stage.size().min_elem();
            let dragged = canvas.interact_pointer_pos().map(|pointer| (pointer - stage.center()) / radius);
            self.lamp = dragged.map_or(self.lamp, |place| Vec2::new(place.x, place.y).clamp_length_max(1.0));
            painter.circle(
                stage.center() + egui::vec2(self.lamp.x, self.lamp.y) * radius,
                7.0,
                egui::Color32::YELLOW,
                (1.0, egui::Color32::BLACK),
            );
        }
        for at in (0..ARROWS.area()).filter(|_| self.shows_vectors && !is_still) {
            let arrow = inspect::arrow(book, position, ARROWS.uv(at % ARROWS.width, at / ARROWS.width));
            let [start, travel] = arrow.map(|vector| egui::Vec2::from(vector.to_array()));
            painter.arrow(place.lerp_inside(start), travel * place.size(), (1.0, egui::Color32::LIGHT_GREEN));
        }
        let legend = match () {
            () if is_lit => Some("Drag the lamp; far from the middle, it is behind"),
            () if views.iter().any(|view| matches!(view, View::Error(_))) => {
                Some("Black is exact, red 8% off, and white 25% or more")
            }
            () => None,
        };
        if let Some(text) = remark.or(legend) {
            caption(ui, canvas.rect, egui::Align2::LEFT_BOTTOM, text);
        }
        Ok(true)
    }
}
