//! What the values in a depth texture mean.

use glam::{Mat4, Vec4};

/// Turns a stored depth into a distance from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthScale {
    /// The distance is `(x * stored + y) / (z * stored + w)`.
    pub fraction: Vec4,
    /// The height of an orthographic view, in the distance's unit. Zero for a perspective one.
    pub extent: f32,
}

/// The sign of z in front of the camera. An orthographic matrix does not show its handedness, and is taken to be right-handed.
pub(crate) fn looks_along(projection: Mat4) -> f32 {
    if projection.z_axis.w > 0.0 { 1.0 } else { -1.0 }
}

impl DepthScale {
    /// A renderer's depth pass, which holds the distance itself.
    pub const DISTANCE: Self = Self { fraction: Vec4::new(1.0, 0.0, 0.0, 1.0), extent: 0.0 };

    /// A painted or estimated map from 0 to 1, where white is near. Its distances run from about 1 to 10.
    pub const NEARNESS: Self = Self { fraction: Vec4::new(0.0, 1.0, 0.9, 0.1), extent: 0.0 };

    /// A depth buffer drawn with `projection`: standard or reversed, finite or infinite, perspective or orthographic.
    pub fn of_projection(projection: Mat4) -> Self {
        let (z, w) = (projection.z_axis, projection.w_axis);
        let forward = looks_along(projection);
        let extent = if z.w == 0.0 { 2.0 / projection.y_axis.y.abs() } else { 0.0 };
        Self { fraction: Vec4::new(-w.w * forward, w.z * forward, z.w, -z.z), extent }
    }
}
