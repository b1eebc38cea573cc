//! Places the maps of a frame: stable cascades for a sun, and one map for a spot light.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{Filter, Params};
use crate::screen::depth::looks_along;

/// The most maps in one plan.
pub const MAX_MAPS: usize = 12;

/// A penumbra runs from 2% to 98% lit, which is this many of its Gaussian's deviations.
const PENUMBRA_SIGMAS: f64 = 4.0;
/// A kernel ends this many deviations from its middle, as in the shader.
const REACH: f64 = 2.8;
/// Finer texels than this many to a deviation would cost time and show nothing, so the map covers more instead.
const WIDEST_SIGMA: f64 = 8.0;
/// How many depth ranges towards the sun a caster may be. Depth is reversed, so this costs no precision.
const CASTER_RANGES: f64 = 1024.0;
/// The square of a larger exponential overflows 32 bits.
const EVSM_LIMIT: f64 = 42.0;

/// The camera whose view the sun's cascades cover.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// From the camera's space to the host's: the **inverse** of a view matrix.
    pub camera: Mat4,
    /// Standard or reversed, finite or infinite. A perspective has either handedness; an orthographic one looks along -z.
    pub projection: Mat4,
    /// No shadow falls nearer to the camera than this. Zero is always safe; more makes the texels finer.
    pub start: f32,
    /// Where the host's origin lies in the world, for a host that moves its origin with the camera.
    pub origin: DVec3,
    /// Where the casters are, if the host knows. A cascade that would be larger then covers just them, and is the last.
    pub casters: Option<Casters>,
}

/// A sphere around everything that casts a shadow onto something else. It should not change from frame to frame.
#[derive(Clone, Copy, Debug)]
pub struct Casters {
    /// In the host's space.
    pub center: Vec3,
    /// Its radius.
    pub radius: f32,
    /// How far beyond the sphere their shadows can land.
    pub fall: f32,
}

impl View {
    /// For a host whose origin stays put. `camera` is the inverse of its view matrix.
    pub fn new(camera: Mat4, projection: Mat4) -> Self {
        Self { camera, projection, start: 0.0, origin: DVec3::ZERO, casters: None }
    }

    /// The centre and radius of a sphere around what is seen between two distances. Turning the camera changes neither.
    fn sphere(&self, near: f64, far: f64) -> (DVec3, f64) {
        let unproject = self.projection.as_dmat4().inverse();
        let corners = |distance: f64| {
            [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|(x, y)| {
                // The planes at either end of the depth range may lie at infinity.
                let [a, b] = [0.25, 0.75].map(|z| unproject.project_point3(DVec3::new(x, y, z)));
                a.lerp(b, (f64::from(looks_along(self.projection)) * distance - a.z) / (b.z - a.z))
            })
        };
        let ends = [corners(near), corners(far)];
        let [from, to] = ends.map(|corners| corners.into_iter().sum::<DVec3>() / 4.0);
        let excess = ends[1][0].distance_squared(to) - ends[0][0].distance_squared(from);
        let center = from.lerp(to, (0.5 + 0.5 * excess / from.distance_squared(to)).clamp(0.0, 1.0));
        (center, ends.as_flattened().iter().map(|corner| corner.distance(center)).fold(0.0, f64::max))
    }
}

/// A light that casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// Parallel light.
    Sun {
        /// The way that the light travels.
        direction: Vec3,
    },
    /// A cone of light. Its penumbra, exponent and width hold halfway along its range.
    Spot {
        /// Its tip.
        position: Vec3,
        /// The way that it points.
        direction: Vec3,
        /// From its middle to its edge, in radians. Shadows end at 80 degrees.
        half_angle: f32,
        /// How far its shadows reach.
        range: f32,
    },
}

/// One shadow map, laid out as the shader's `ShadowMap`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Map {
    /// From the host's space to the map's clip space. Greater depth is nearer the light.
    pub matrix: Mat4,
    /// From stored depth to the filters' depth, which is 0 to 1 across the map's range: `(x * s + y) / (z * s + w)`.
    pub depth: Vec4,
    /// The stored depth that spans the width of a texel: `x + y * s`.
    pub depth_of_texel: Vec2,
    /// Per unit of the filters' depth.
    pub exponent: f32,
    /// The deviation that the map is blurred to, in texels.
    pub sigma: f32,
    /// The next cascade's deviation in this one's texels. Lookups widen towards it, so that softness never jumps.
    pub far_sigma: f32,
    /// The deviation that a unit of stored depth between caster and receiver adds.
    pub spread: f32,
    /// The width of a texel, in metres.
    pub texel: f32,
    /// Distances from the camera: where lookups start to widen.
    pub widen_from: f32,
    /// Where the fade to the next cascade starts.
    pub fade_from: f32,
    /// Where the cascade ends.
    pub end: f32,
    /// The exponent of an exponential variance map's second warp.
    pub negative_exponent: f32,
    _padding: f32,
}

impl Map {
    /// How many texels its blur reaches to each side, at most.
    pub fn reach(&self) -> u32 {
        (REACH * f64::from(self.sigma) - 0.01) as u32
    }
}

/// Every map of a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The plane of the camera: its dot product with a position is the distance that picks a cascade.
    pub forward: Vec4,
    /// Which maps belong to each light. Lights that come after [`MAX_MAPS`] are used up have none, and cast no shadow.
    pub lights: Vec<std::ops::Range<usize>>,
    /// The maps.
    pub maps: Vec<Map>,
    /// What they were placed for.
    pub params: Params,
}

impl Plan {
    /// Places the maps for `lights`. With no `shadow_distance`, the sun's reach 50 m.
    pub fn new(params: &Params, view: &View, lights: &[Light]) -> Self {
        let forward = looks_along(view.projection) * view.camera.z_axis.xyz().normalize();
        let mut plan = Self {
            forward: forward.extend(-forward.dot(view.camera.w_axis.xyz())),
            lights: Vec::new(),
            maps: Vec::new(),
            params: params.clone(),
        };
        for &light in lights {
            let maps = match light {
                Light::Sun { direction } => cascades(params, view, direction),
                Light::Spot { position, direction, half_angle, range } => {
                    vec![spot(params, position, direction, half_angle, range.into())]
                }
            };
            let first = plan.maps.len();
            if first + maps.len() <= MAX_MAPS {
                plan.maps.extend(maps);
            }
            plan.lights.push(first..plan.maps.len());
        }
        plan
    }
}

/// Right, up and forward for a light. They depend on nothing else, or its texels would swim.
fn axes(direction: Vec3) -> [DVec3; 3] {
    let forward = direction.as_dvec3().normalize_or(DVec3::NEG_Y);
    let right = forward.cross(if forward.y.abs() < 0.999 { DVec3::Y } else { DVec3::Z }).normalize();
    // Rolled off the world's axes. A level edge along a row of texels is misplaced by up to half of one, which no blur mends.
    let (up, (sin, cos)) = (right.cross(forward), 0.35_f64.sin_cos());
    [right * cos + up * sin, up * cos - right * sin, forward]
}

/// The texel of the coarsest level, in those of the first.
fn coarsest(params: &Params) -> f64 {
    f64::from(1 << (params.levels() - 1))
}

/// The width of a texel in a map that must hold `width`, with room around it for snapping and the widest blur.
fn texel_for(params: &Params, width: f64) -> f64 {
    let tight = width / (f64::from(params.side()) - 6.0 * coarsest(params));
    if params.shadows == Filter::Hard {
        tight
    } else {
        tight.max(f64::from(params.penumbra) / PENUMBRA_SIGMAS / WIDEST_SIGMA)
    }
}

/// A map with its softness and exponent, for texels `texel` wide and a depth range of `range` metres.
fn softened(params: &Params, texel: f64, range: f64) -> Map {
    let least = (f64::from(params.shadow_kernel) + 1.0) / (2.0 * REACH);
    let sigma = least.max(f64::from(params.penumbra) / PENUMBRA_SIGMAS / texel);
    let per_metre = |per_sigma: f64| params.shadow_exponent.map_or(per_sigma / (sigma * texel), f64::from);
    let exponent = match params.shadows {
        Filter::Esm => per_metre(0.3) * range,
        _ => (per_metre(0.125) * range / 2.0).min(EVSM_LIMIT),
    };
    Map {
        sigma: sigma as f32,
        far_sigma: sigma as f32,
        exponent: exponent as f32,
        negative_exponent: exponent as f32 / 8.0,
        texel: texel as f32,
        ..Map::default()
    }
}

/// The deviation of a disc of light's blur, for each unit of gap.
fn spread_of(params: &Params) -> f64 {
    if params.hardens() { f64::from(params.light_angle.to_radians() / 2.0).tan() / 2.0 } else { 0.0 }
}

fn from_rows(rows: [DVec4; 4]) -> Mat4 {
    DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose().as_mat4()
}

fn cascades(params: &Params, view: &View, direction: Vec3) -> Vec<Map> {
    let far = f64::from(params.shadow_distance.unwrap_or(50.0));
    let (near, count) = (f64::from(view.start).clamp(0.0, 0.9 * far), params.cascades.unwrap_or(4).max(1));
    // Mostly by ratio in perspective, where near things are larger. Zhang and others, "Parallel-Split Shadow Maps", 2006.
    let by_ratio = if view.projection.z_axis.w == 0.0 { 0.0 } else { 0.7 };
    let first = near.max(far / 50.0);
    let split =
        |share: f64| by_ratio * first * (far / first).powf(share) + (1.0 - by_ratio) * (near + (far - near) * share);
    let (axes, side, camera) = (axes(direction), f64::from(params.side()), view.camera.as_dmat4());
    let (mut maps, mut from, mut covered_from) = (Vec::<Map>::new(), near, near);
    for cascade in 1..=count {
        let to = split(cascade as f64 / count as f64);
        let (center, radius) = view.sphere(covered_from, to);
        let whole = view.casters.filter(|casters| {
            f64::from(casters.radius) < 1.5 * radius && params.cascades.is_none_or(|count| count == 1)
        });
        let (center, radius, fall, to) = match whole {
            Some(Casters { center, radius, fall }) => (center.as_dvec3(), radius.into(), fall.into(), far),
            None => (camera.transform_point3(center), radius, 0.0, to),
        };
        let texel = texel_for(params, 2.0 * radius).max(maps.last().map_or(0.0, |nearer| nearer.texel.into()));
        let (center, step) = (center + view.origin, texel * coarsest(params));
        let [x, y, z] = axes.map(|axis| axis.extend(axis.dot(view.origin) - (axis.dot(center) / step).round() * step));
        // The extra tenth lies towards the sun, so that a caster that is pressed onto the range's end keeps a gap.
        let (half, range) = (texel * side / 2.0, 1.1 * texel * side + fall);
        let reach = range * CASTER_RANGES;
        let fade_from = to - (to - from) * f64::from(params.cascade_blend).max(1e-4);
        let map = Map {
            matrix: from_rows([x / half, y / half, (DVec4::W * (half + fall) - z) / reach, DVec4::W]),
            depth: Vec4::new(-CASTER_RANGES as f32, 1.0, 0.0, 1.0),
            depth_of_texel: Vec2::new((texel / reach) as f32, 0.0),
            spread: (spread_of(params) * reach / texel) as f32,
            widen_from: (0.5 * (from + fade_from)) as f32,
            fade_from: fade_from as f32,
            end: to as f32,
            ..softened(params, texel, range)
        };
        if let Some(nearer) = maps.last_mut() {
            nearer.far_sigma = map.sigma * map.texel / nearer.texel;
        }
        maps.push(map);
        if whole.is_some() {
            break;
        }
        (from, covered_from) = (to, fade_from);
    }
    // The second warp shapes penumbrae, so it is the same per metre in every cascade. The first stops leaks, and stays
    // as steep as each cascade's softness allows.
    let per_metre = maps.last().map_or(0.0, |last| last.negative_exponent / range_of(last));
    maps.iter_mut().for_each(|map| map.negative_exponent = per_metre * range_of(map));
    maps
}

/// A cascade's depth range in metres, over a constant.
fn range_of(map: &Map) -> f32 {
    map.texel / map.depth_of_texel.x
}

fn spot(params: &Params, position: Vec3, direction: Vec3, half_angle: f32, range: f64) -> Map {
    let (middle, near) = (range / 2.0, range / 4096.0);
    let texel = texel_for(params, 2.0 * middle * f64::from(half_angle).clamp(1e-3, 80_f64.to_radians()).tan());
    let slope = texel * f64::from(params.side()) / 2.0 / middle;
    let [x, y, z] = axes(direction).map(|axis| axis.extend(-axis.dot(position.as_dvec3())));
    Map {
        // Stored depth is `near` over the distance.
        matrix: from_rows([x / slope, y / slope, DVec4::W * near, z]),
        depth: Vec4::new(0.0, (near / range) as f32, 1.0, 0.0),
        depth_of_texel: Vec2::new(0.0, (texel / middle) as f32),
        spread: (spread_of(params) * middle * middle / (near * texel)) as f32,
        widen_from: 1e30,
        fade_from: 2e30,
        end: 3e30,
        ..softened(params, texel, range)
    }
}

#[cfg(test)]
mod tests {
    use glam::camera::{lh, rh};

    use super::*;

    #[test]
    fn a_left_handed_camera_gets_the_same_cascades() {
        let (eye, sun) = (Vec3::new(3.0, 2.0, 9.0), [Light::Sun { direction: Vec3::new(0.3, -1.0, 0.2) }]);
        let views = [
            (rh::view::look_at_mat4(eye, Vec3::X, Vec3::Y), rh::proj::directx::perspective(0.7, 1.5, 0.1, 100.0)),
            (lh::view::look_at_mat4(eye, Vec3::X, Vec3::Y), lh::proj::directx::perspective(0.7, 1.5, 0.1, 100.0)),
        ];
        let [right, left] =
            views.map(|(view, projection)| Plan::new(&Params::default(), &View::new(view.inverse(), projection), &sun));
        assert!(right.forward.abs_diff_eq(left.forward, 1e-5) && left.maps.len() == 4);
        assert!(right.maps.iter().zip(&left.maps).all(|(right, left)| right.matrix.abs_diff_eq(left.matrix, 1e-4)));
    }
}
