//! The lights of an instant.

use std::f32::consts::PI;

use emberkit_core::model::{Lamp, LampKind};
use emberkit_core::{Vec3, shadows};

use emberkit_gpu::lamps::PlacedLamp;

use super::World;
use super::camera::towards;
use crate::description::SunParams;

impl World {
    /// The lights, in a space whose zero is the world's `origin`: suns, then spots, then points.
    pub(super) fn lamps(&self, seconds: f64, origin: Vec3) -> Vec<PlacedLamp> {
        let mut lamps = if self.description.sun.is_some() { Vec::new() } else { self.own_lamps(seconds, origin) };
        if lamps.is_empty() {
            let sun: SunParams = self.description.sun.as_ref().map(|sun| sun.at(seconds)).unwrap_or_default();
            let lamp = Lamp { kind: LampKind::Sun, light: PI * sun.intensity * sun.color.linear(), range: None };
            let shines = sun.intensity > 0.0 || self.description.sun.as_ref().is_some_and(|sun| sun.moves());
            lamps.extend(shines.then_some(PlacedLamp {
                lamp,
                position: Vec3::ZERO,
                direction: -towards(sun.azimuth, sun.elevation),
            }));
        }
        lamps.extend(self.description.spots.iter().map(|spot| spot.at(seconds)).map(|spot| {
            let (half, way) = (spot.angle.to_radians() / 2.0, spot.target - spot.position);
            let light = PI * spot.intensity * way.length_squared() * spot.color.linear();
            let lamp = Lamp { kind: LampKind::Spot([0.7 * half, half]), light, range: spot.range };
            PlacedLamp { lamp, position: spot.position - origin, direction: way.normalize_or(Vec3::NEG_Y) }
        }));
        lamps.extend(self.description.lamps.iter().map(|point| point.at(seconds)).map(|point| {
            let lamp =
                Lamp { kind: LampKind::Point, light: PI * point.intensity * point.color.linear(), range: point.range };
            PlacedLamp { lamp, position: point.position - origin, direction: Vec3::NEG_Y }
        }));
        lamps.sort_by_key(|placed| (placed.lamp.kind != LampKind::Sun, placed.lamp.kind == LampKind::Point));
        lamps
    }

    /// The lights that files bring. Exporters disagree about units by a factor of hundreds, so they are scaled together
    /// until they light the scene about as the usual sun would.
    fn own_lamps(&self, seconds: f64, origin: Vec3) -> Vec<PlacedLamp> {
        let at = |seconds: f64| {
            let lit = self
                .asset_of_model
                .iter()
                .map(|&asset| &self.assets[asset].appearance.lamps)
                .enumerate()
                .filter(|(_, lamps)| !lamps.is_empty());
            lit.flat_map(move |(model, lamps)| {
                let pose = self.pose(model, seconds, origin);
                lamps.iter().map(move |&(node, lamp)| {
                    let direction = pose.world[node].transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y);
                    PlacedLamp { lamp, position: pose.world[node].w_axis.truncate(), direction }
                })
            })
        };
        let arriving = |placed: PlacedLamp| {
            let distance = placed.position.distance(self.bounds.middle() - origin).max(0.5 * self.bounds.radius);
            placed.lamp.light.max_element() / if placed.lamp.kind == LampKind::Sun { 1.0 } else { distance * distance }
        };
        let scale = PI / at(0.0).map(arriving).sum::<f32>();
        let scaled = |placed: PlacedLamp| PlacedLamp {
            lamp: Lamp { light: placed.lamp.light * scale, ..placed.lamp },
            ..placed
        };
        if scale.is_normal() { at(seconds).map(scaled).collect() } else { Vec::new() }
    }

    /// What `placed` needs for its shadows.
    pub(super) fn caster(&self, placed: &PlacedLamp, origin: Vec3) -> shadows::Light {
        let PlacedLamp { lamp, position, direction } = *placed;
        let to_middle = self.bounds.middle() - origin - position;
        // Far enough for the floor beyond the models.
        let range = lamp.range.unwrap_or(2.0 * (to_middle.length() + self.bounds.radius));
        match lamp.kind {
            LampKind::Sun => shadows::Light::Sun { direction },
            LampKind::Spot([_, half_angle]) => shadows::Light::Spot { position, direction, half_angle, range },
            // One map cannot look all round, so it looks at the models, or down from among them.
            LampKind::Point => {
                let sine = self.bounds.radius / to_middle.length();
                let direction = if sine < 2.0 { to_middle } else { Vec3::NEG_Y };
                shadows::Light::Spot { position, direction, half_angle: sine.min(0.95).asin(), range }
            }
        }
    }
}
