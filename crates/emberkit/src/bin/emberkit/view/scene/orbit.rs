//! Moves a camera with the mouse.

use anyhow::{Error, Result};
use eframe::egui;
use emberkit_core::Vec3;
use emberkit_core::params::{Animated, Value};
use emberkit_scene::description::CameraParams;
use emberkit_scene::world::towards;

/// A drag on `canvas` turns the camera, and the wheel zooms it. One that nobody has moved stays a model's own.
pub fn follow(ui: &egui::Ui, canvas: &egui::Response, camera: &mut Option<Animated<CameraParams>>) -> Result<()> {
    let wheel = if canvas.hovered() { ui.input(|input| input.smooth_scroll_delta.y) } else { 0.0 };
    let drag = canvas.drag_delta();
    if drag == egui::Vec2::ZERO && wheel == 0.0 {
        return Ok(());
    }
    let camera = camera.get_or_insert_default();
    let CameraParams { orbit, elevation, zoom, position, target, .. } = camera.base;
    let raised = |elevation: f32| (elevation + 0.3 * drag.y).clamp(-89.0, 89.0);
    shift(camera, "orbit", orbit, |orbit| rounded(orbit - 0.4 * drag.x))?;
    shift(camera, "zoom", zoom, |zoom| rounded(zoom * (0.003 * wheel).exp()).clamp(0.01, 1000.0))?;
    let Some(position) = position.or(camera.at(0.0).position) else {
        return shift(camera, "elevation", elevation, |elevation| rounded(raised(elevation)));
    };
    let target = target.or(camera.at(0.0).target).unwrap_or_default();
    shift(camera, "position", position, |position: Vec3| {
        let offset = position - target;
        let [azimuth, elevation] = [offset.x.atan2(offset.z), offset.y.atan2(offset.x.hypot(offset.z))];
        let moved = target + offset.length() * towards(azimuth.to_degrees(), raised(elevation.to_degrees()));
        if drag.y == 0.0 { position } else { moved }
    })
}

fn rounded(value: f32) -> f32 {
    (value * 1e3).round() / 1e3
}

/// Changes a value and each of its keys, so that a camera's move survives.
fn shift<T: Value>(camera: &mut Animated<CameraParams>, name: &str, value: T, change: impl Fn(T) -> T) -> Result<()> {
    let (track, changed) = (camera.track(name).cloned(), |value: T| change(value).text().unwrap_or_default());
    camera.hold(name, &changed(value))?;
    let Some(mut track) = track else { return Ok(()) };
    for (_, text) in &mut track.keys {
        *text = changed(T::parse(text).map_err(Error::msg)?);
    }
    Ok(camera.animate(name, track)?)
}
