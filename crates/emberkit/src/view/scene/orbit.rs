//! Moves a camera with the mouse.

use anyhow::Result;
use eframe::egui;
use emberkit_core::params::Animated;
use emberkit_scene::script::CameraParams;

/// A drag on `canvas` turns the camera, and the wheel zooms it. One that nobody has moved stays a model's own.
pub fn follow(ui: &egui::Ui, canvas: &egui::Response, camera: &mut Option<Animated<CameraParams>>) -> Result<()> {
    let wheel = if canvas.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    let drag = canvas.drag_delta();
    if drag == egui::Vec2::ZERO && wheel == 0.0 {
        return Ok(());
    }
    let camera = camera.get_or_insert_default();
    let CameraParams { orbit, elevation, zoom, .. } = camera.base;
    shift(camera, "orbit", orbit, |orbit| orbit - 0.4 * drag.x)?;
    shift(camera, "elevation", elevation, |elevation| (elevation + 0.3 * drag.y).clamp(-89.0, 89.0))?;
    shift(camera, "zoom", zoom, |zoom| (zoom * (0.003 * wheel).exp()).clamp(0.01, 1000.0))
}

/// Changes a value and each of its keys, so that a camera's move survives.
fn shift(camera: &mut Animated<CameraParams>, name: &str, value: f32, change: impl Fn(f32) -> f32) -> Result<()> {
    let (track, changed) = (camera.track(name).cloned(), |value: f32| format!("{:.3}", change(value)));
    camera.hold(name, &changed(value))?;
    let Some(mut track) = track else { return Ok(()) };
    for (_, text) in &mut track.keys {
        *text = changed(text.parse()?);
    }
    Ok(camera.animate(name, track)?)
}
