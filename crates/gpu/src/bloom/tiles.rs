//! The pyramid in compute shaders. Waits between dispatches cost more than small levels do, so each dispatch makes several.

use emberkit_core::bloom::{self, Params};
use emberkit_core::params::{Parameters, uniform};
use emberkit_core::{Size, color};
use wgpu::{BindingResource, BufferUsages, TextureView};

use crate::resources::{self, Shader, size_of_view};
use crate::reuse::{Recent, Upload};
use crate::screen::{Call, HDR, Stage, scratch};

/// The side of a workgroup's tile of a dispatch's largest level, on the way down and on the way up.
const FALL_SIDE: usize = 28;
const RISE_SIDE: usize = 32;
/// The first level of each dispatch on the way down. More levels in one need wider rims, which the largest cannot afford.
/// With more than three, a tile would be all rim.
const FIRST_LEVELS: [usize; 7] = [0, 2, 5, 8, 11, 14, 16];

/// As in `tiles.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Level {
    size: [u32; 2],
    start: u32,
    weight: f32,
}

/// What one dispatch keeps from frame to frame.
#[derive(Debug)]
struct Slot {
    uniforms: Upload,
    groups: Recent<([TextureView; 2], wgpu::Buffer), wgpu::BindGroup>,
}

#[derive(Debug)]
pub struct Tiles {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    fall: wgpu::ComputePipeline,
    rise: wgpu::ComputePipeline,
    /// The first level and the glow.
    pictures: [Option<TextureView>; 2],
    stored: Upload,
    slots: [Slot; FIRST_LEVELS.len()],
}

impl Tiles {
    pub fn new(device: &wgpu::Device) -> Self {
        let types = [
            resources::UNIFORM,
            resources::texture_2d(false, false),
            resources::storage_2d(HDR),
            resources::storage(false),
        ];
        let layout = resources::layout(device, wgpu::ShaderStages::COMPUTE, &types);
        let sides = format!("const FALL_SIDE = {FALL_SIDE}i;\nconst RISE_SIDE = {RISE_SIDE}i;\n");
        let wgsl = color::kernel().wgsl + &bloom::kernel().wgsl + &sides + include_str!("tiles.wgsl");
        let shader = Shader::new(device, "bloom", &wgsl, &[&layout]);
        Self {
            device: device.clone(),
            fall: shader.compute("fall"),
            rise: shader.compute("rise"),
            layout,
            pictures: [None, None],
            stored: Upload::new(device, BufferUsages::STORAGE),
            slots: std::array::from_fn(|_| Slot {
                uniforms: Upload::new(device, BufferUsages::UNIFORM),
                groups: Recent::default(),
            }),
        }
    }

    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &TextureView,
        params: &Params,
        calls: &mut Vec<Call>,
    ) -> TextureView {
        let (weights, half) = (params.level_weights(size_of_view(source)), size_of_view(source).halved());
        let (mut levels, mut size, mut texels) = ([Level::default(); 16], half, 0);
        for (number, level) in levels.iter_mut().enumerate() {
            let weight = weights.get(number).copied().unwrap_or_default();
            *level = Level { size: [size.width as u32, size.height as u32], start: texels as u32, weight };
            texels += if number == 0 { 0 } else { size.area() };
            size = size.halved();
        }
        let [first_level, glow] =
            self.pictures.each_mut().map(|slot| scratch(&self.device, Stage::Compute, slot, half));
        let stored = self.stored.buffer(texels * size_of::<[u16; 4]>());
        let mut add = |slot: usize,
                       pipeline: &wgpu::ComputePipeline,
                       [first, last]: [usize; 2],
                       views: [&TextureView; 2],
                       (size, side): (Size, usize)| {
            let mut bytes =
                [bytemuck::bytes_of(&levels), bytemuck::bytes_of(&[first as u32, last as u32, 0, 0])].concat();
            // Only the first needs them, and a glow that pulses should not rewrite the others.
            uniform::write(&if slot == 1 { params.members() } else { Params::default().members() }, &mut bytes);
            let Slot { uniforms, groups } = &mut self.slots[slot];
            let uniforms = uniforms.write(encoder, &bytes);
            let group = groups.get((views.map(Clone::clone), stored.clone()), |_| {
                let [read, written] = views.map(BindingResource::TextureView);
                resources::bind(
                    &self.device,
                    &self.layout,
                    [uniforms.as_entire_binding(), read, written, stored.as_entire_binding()],
                )
            });
            let workgroups = [size.width, size.height].map(|texels| texels.div_ceil(side) as u32);
            calls.push(Call::Dispatch { pipeline: pipeline.clone(), group, workgroups });
        };
        let count = weights.len().min(levels.len());
        for (slot, &[first, end]) in (1..).zip(FIRST_LEVELS.array_windows()).filter(|(_, [first, _])| *first < count) {
            let last = end.min(count) - 1;
            let size = (0..last).fold(half, |size, _| size.halved());
            add(
                slot,
                &self.fall,
                [first, last],
                [source, &first_level],
                (size, ((FALL_SIDE + 4) >> (last - first)) - 4),
            );
        }
        add(0, &self.rise, [0, count - 1], [&first_level, &glow], (half, RISE_SIDE));
        glow
    }
}
