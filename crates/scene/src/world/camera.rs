//! Where the camera is, and how far shadows must reach from it.

use emberkit_core::model::{LampKind, Lens};
use emberkit_core::shadows::Casters;
use emberkit_core::{Mat4, Quat, Vec3, Vec4};

use super::World;

/// With no position, the camera stands this many degrees to the right of the models' front.
const USUAL_AZIMUTH: f32 = 30.0;

/// A camera at an instant.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// Where it is.
    pub position: Vec3,
    /// It looks along its own -z.
    pub rotation: Quat,
    /// What it sees.
    pub lens: Lens,
}

/// Where shadows can fall.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShadowFit {
    /// The least distance from the camera.
    pub start: f32,
    /// The greatest.
    pub end: f32,
    pub casters: Option<Casters>,
}

impl Camera {
    /// With reversed depth. `reach` is about the distance of what matters.
    pub fn projection(&self, aspect: f32, reach: f32) -> Mat4 {
        let half = self.lens.height / 2.0;
        let (scale, z, w) = match self.lens.is_orthographic {
            true => (half.recip(), Vec4::Z / (16.0 * reach), Vec4::new(0.0, 0.0, 1.0, 1.0)),
            false => (half.tan().recip(), Vec4::NEG_W, Vec4::Z * (1e-4 * reach)),
        };
        Mat4::from_cols(Vec4::X * scale / aspect, Vec4::Y * scale, z, w)
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.rotation * Vec3::NEG_Z)
    }
}

/// The way to something that stands at these angles, in degrees.
pub fn towards(azimuth: f32, elevation: f32) -> Vec3 {
    Quat::from_rotation_y(azimuth.to_radians()) * Quat::from_rotation_x(-elevation.to_radians()) * Vec3::Z
}

/// The rotation that points -z along `forward`, and keeps x level.
fn facing(forward: Vec3) -> Quat {
    let back = -forward.normalize_or(Vec3::NEG_Z);
    Quat::from_rotation_y(back.x.atan2(back.z + 0.0)) * Quat::from_rotation_x(-back.y.atan2(back.x.hypot(back.z)))
}

impl World {
    /// The model and node of the first camera that a file brings, unless the description has one.
    pub(super) fn own_camera(&self) -> Option<(usize, usize, Lens)> {
        let first = |(model, &asset): (usize, &usize)| {
            self.assets[asset].appearance.cameras.first().map(|&(node, lens)| (model, node, lens))
        };
        self.asset_of_model.iter().enumerate().find_map(first).filter(|_| self.description.camera.is_none())
    }

    /// The shape of picture that a file's camera asks for.
    pub(crate) fn own_aspect(&self) -> Option<f32> {
        self.own_camera()?.2.aspect
    }

    pub(super) fn aspect(&self) -> f32 {
        self.size.width as f32 / self.size.height as f32
    }

    /// The camera at an instant.
    pub fn camera(&self, seconds: f64) -> Camera {
        if let Some((model, node, lens)) = self.own_camera() {
            let (_, rotation, position) =
                self.pose(model, seconds, Vec3::ZERO).world[node].to_scale_rotation_translation();
            return Camera { position, rotation: Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W)), lens };
        }
        let params = self.description.camera.as_ref().map(|camera| camera.at(seconds)).unwrap_or_default();
        let (target, fov) = (params.target.unwrap_or(self.bounds.middle()), params.fov.to_radians());
        let turn = Quat::from_rotation_y(params.orbit.to_radians());
        let offset = params.position.map_or_else(
            || {
                let back = towards(USUAL_AZIMUTH, params.elevation);
                let orbits = self.description.camera.as_ref().is_some_and(|camera| camera.moves());
                let turns = if orbits {
                    (0..24).map(|step| Quat::from_rotation_y((15.0 * step as f32).to_radians())).collect()
                } else {
                    vec![turn]
                };
                back * turns.into_iter().map(|turn| self.framing_distance(target, turn * back, fov)).fold(0.0, f32::max)
            },
            |position| position - target,
        );
        let lens = Lens {
            height: params.height.map_or(fov, |height| height / params.zoom),
            is_orthographic: params.height.is_some(),
            aspect: None,
        };
        let offset = turn * offset / if lens.is_orthographic { 1.0 } else { params.zoom };
        Camera { position: target + offset, rotation: facing(-offset), lens }
    }

    /// How far `back` from `target` everything is in view.
    fn framing_distance(&self, target: Vec3, back: Vec3, fov: f32) -> f32 {
        let (into_view, slope) = (facing(-back).inverse(), 0.96 * (fov / 2.0).tan());
        let corners = self.bounds.corners().map(|corner| into_view * (corner - target));
        let needed = corners.map(|corner| corner.z + (corner.x.abs() / self.aspect()).max(corner.y.abs()) / slope);
        needed.into_iter().fold(0.1 * self.bounds.radius, f32::max)
    }

    /// One fit for the whole animation, since cascades that changed size would shimmer.
    pub(super) fn fit_shadows(&self) -> ShadowFit {
        let (mut near, mut far, mut longest) = (f32::MAX, 0.0_f32, 0.0_f32);
        let instants = self.instants();
        for &seconds in &instants {
            let (camera, ground) = (self.camera(seconds), self.floor(seconds).unwrap_or(self.bounds.low.y));
            let lamps = self.lamps(seconds, Vec3::ZERO);
            let suns = lamps.iter().filter(|lamp| lamp.lamp.kind == LampKind::Sun).map(|sun| sun.direction);
            for (corner, direction) in
                suns.chain([Vec3::NEG_Y]).flat_map(|direction| self.bounds.corners().map(|corner| (corner, direction)))
            {
                let fall = (corner.y - ground).max(0.0) / (-direction.y).max(0.1);
                longest = longest.max(fall);
                for distance in [corner, corner + direction * fall].map(|point| camera.distance_to(point)) {
                    (near, far) = (near.min(distance), far.max(distance));
                }
            }
        }
        // Room for the last cascade's fade, and for what lies between the instants. A model's own ground may cast anywhere.
        let slack = if instants.len() > 1 { 0.1 } else { 0.0 };
        let room = (far - near).max(0.1 * self.bounds.radius) * (0.22 + slack);
        let casters =
            Casters { center: self.bounds.middle(), radius: self.bounds.radius * (1.0 + slack), fall: longest };
        match self.bounds.has_ground {
            true => ShadowFit { start: 0.0, end: far + room, casters: None },
            false => ShadowFit { start: (near - room).max(0.0), end: far + room, casters: Some(casters) },
        }
    }
}
