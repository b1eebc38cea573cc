//! The playback kernel, and the numbers that a host hands to it.

use glam::{Vec2, Vec4};

use super::{Flipbook, Role, Sheet};
use crate::{Alpha, Kernel};

/// How far in front of the scene a sprite starts to fade, in heights of its quad, unless it is told otherwise.
pub const SOFTNESS: f32 = 0.25;

/// The same for how near the camera it does.
pub const NEAR_FADE: f32 = 0.5;

/// Playback and the material, in WGSL.
pub fn kernel() -> Kernel {
    let needs = &[
        "fn flipbook_motion(uv: vec2f) -> vec4f",
        "fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f",
        "fn flipbook_table(row: i32) -> vec4f",
    ];
    Kernel { name: "flipbook", wgsl: [include_str!("kernel.wgsl"), include_str!("material.wgsl")].join("\n"), needs }
}

/// The members of the kernel's `FlipbookEffect`, in the order of the rows that `flipbook_effect` takes.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[expect(missing_docs, reason = "the kernel says what each means")]
pub struct Constants {
    pub grid: Vec2,
    pub keys: f32,
    pub intervals: f32,
    pub strength: f32,
    pub two_way: f32,
    pub straight: f32,
    pub gain: f32,
    pub insets: Vec4,
    pub emission: Vec2,
    pub normal: Vec2,
    pub quad: Vec4,
    pub additive: f32,
    pub six_way: f32,
    pub lit: f32,
    pub base: f32,
}

impl Constants {
    /// As the arguments of `flipbook_effect`.
    pub fn rows(self) -> [Vec4; 6] {
        bytemuck::cast(self)
    }
}

impl Flipbook {
    /// What the kernel must know of it, besides the [table](Self::table).
    pub fn constants(&self) -> Constants {
        let inset = |sheet: &Sheet| 0.5 * self.grid.as_vec2() / sheet.image.size().as_vec2() * f32::from(self.clamped);
        let range = |role| self.pass(role).map(|sheet| Vec2::new(sheet.scale, sheet.offset));
        // Normals with no negative values were stored from 0 to 1.
        let normal = range(Role::Normal).map(|range| if range.y >= 0.0 { range * 2.0 - Vec2::Y } else { range });
        Constants {
            grid: self.grid.as_vec2(),
            keys: self.timeline.keys as f32,
            intervals: self.timeline.intervals() as f32,
            strength: self.strength,
            two_way: self.two_way.into(),
            straight: (self.color.image.alpha == Alpha::Straight).into(),
            gain: self.color.scale,
            insets: (inset(&self.color), inset(&self.motion)).into(),
            emission: range(Role::Emission).unwrap_or_default(),
            normal: normal.unwrap_or_default(),
            quad: <[f32; 4]>::from(self.quad()).into(),
            additive: self.additive.into(),
            six_way: range(Role::SixWay).map_or(0.0, |range| range.x),
            lit: self.is_lit().into(),
            base: self.base(),
        }
    }

    /// The pass that the kernel reads as `FLIPBOOK_LIGHTING`.
    pub fn lighting_role(&self) -> Role {
        if self.pass(Role::SixWay).is_some() { Role::SixWay } else { Role::Normal }
    }

    /// The rows that the kernel's `flipbook_table` returns. Without format 2 it reads none, and there is a single blank one.
    pub fn table(&self) -> Vec<Vec4> {
        let bounds = self.framing.bounds();
        let rows = |key: usize| {
            let timing = Vec4::new(self.timeline.age(key as f64) as f32, self.gain(key), 0.0, 0.0);
            [timing, <[f32; 4]>::from(self.framing.of_key(key).within(bounds)).into()]
        };
        if self.clamped { (0..self.timeline.keys).flat_map(rows).collect() } else { vec![Vec4::ZERO] }
    }
}
