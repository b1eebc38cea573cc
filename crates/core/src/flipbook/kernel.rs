//! The playback kernel, and the numbers that a host hands to it.

use glam::{Vec2, Vec4};

use super::{Flipbook, Role, Sheet};
use crate::{Alpha, Kernel};

/// Playback in WGSL.
pub fn kernel() -> Kernel {
    let needs = &[
        "fn flipbook_motion(uv: vec2f) -> vec4f",
        "fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f",
        "fn flipbook_table(row: i32) -> vec4f",
    ];
    Kernel { name: "flipbook", wgsl: include_str!("kernel.wgsl").into(), needs }
}

/// The members of the kernel's `Flipbook` and `FlipbookPasses`, as a uniform buffer can hold them.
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
        }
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
