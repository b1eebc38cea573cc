//! Flipbook sprites against a plain cross-faded flipbook.

use emberkit_core::flipbook::Flipbook;
use emberkit_core::model::{Lamp, LampKind};
use emberkit_core::samples::Random;
use emberkit_core::{Mat4, Progress, Size, Vec2, Vec4};
use emberkit_gpu::flipbook::{Batch, Config, Sprite, Sprites, Surroundings};
use emberkit_gpu::lamps::PlacedLamp;
use emberkit_gpu::resources::{self, Drawing, Shader};
use emberkit_gpu::texels::Texels;

use super::{Record, race};
use crate::{Gpu, GpuError};

/// How many are drawn.
pub const SPRITES: usize = 10_000;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

/// The least that a flipbook can do: two reads and a mix, with the cells found in the vertex stage.
const PLAIN: &str = "
struct Layout { quad: vec4f, grid: vec2f, scale: vec2f }
@group(0) @binding(0) var<uniform> book: Layout;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var sheet: texture_2d<f32>;

struct Corner { @builtin(position) clip: vec4f, @location(0) taps: vec4f, @location(1) @interpolate(flat, either) t: f32 }

fn in_sheet(key: f32, uv: vec2f) -> vec2f {
    return (vec2f(key % book.grid.x, floor(key / book.grid.x)) + uv) / book.grid;
}

@vertex fn place(@builtin(vertex_index) at: u32, @location(0) middle: vec4f, @location(2) state: vec4f) -> Corner {
    let uv = vec2f(f32(at & 1u), f32(at >> 1u));
    let point = middle.xy + (book.quad.xy + uv * book.quad.zw) * vec2f(middle.w, -middle.w);
    return Corner(vec4f(point * book.scale, 0.5, 1.0), vec4f(in_sheet(floor(state.x), uv), in_sheet(floor(state.x) + 1.0, uv)), fract(state.x));
}

@fragment fn shade(corner: Corner) -> @location(0) vec4f {
    let color = mix(textureSample(sheet, smoothly, corner.taps.xy), textureSample(sheet, smoothly, corner.taps.zw), corner.t);
    return vec4f(color.rgb * color.a, color.a);
}";

/// The milliseconds for [`SPRITES`] sprites, each a sixteenth of the frame's height: of `plain` with a cross-fade and no
/// vectors, and then of each of `books`. Those that are lit are under a sun and two lamps.
pub fn sprites(
    gpu: &Gpu,
    size: Size,
    plain: &Flipbook,
    books: &[&Flipbook],
    progress: &dyn Progress,
) -> Result<Vec<f64>, GpuError> {
    gpu.check_size(size)?;
    let (device, scale) = (&gpu.device, Vec2::new(size.height as f32 / size.width as f32, 1.0));
    let crowd = |book: &Flipbook| {
        let mut random = Random(3);
        let sprite = |_| {
            let place = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)) / scale;
            Sprite::new(place.extend(-0.5), 0.125, book.timeline.position(random.between(0.0, 0.999).into()) as f32)
        };
        Vec::from_iter((0..SPRITES).map(sprite))
    };
    let lamp = |kind, position: Vec2| {
        let (position, light) = (position.extend(0.0), emberkit_core::Vec3::ONE);
        PlacedLamp { lamp: Lamp { kind, light, range: None }, position, direction: -position.normalize() }
    };
    let lamps = [lamp(LampKind::Sun, Vec2::ONE), lamp(LampKind::Point, Vec2::X), lamp(LampKind::Point, -Vec2::X)];
    let around =
        Surroundings { lamps: &lamps, ..Surroundings::new(Mat4::IDENTITY, Mat4::from_scale(scale.extend(-1.0))) };
    let (target, pass) = gpu.guard(|| {
        let target =
            resources::texture(device, &resources::plain(size, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT));
        (target, Sprites::new(device, &Config { target_format: FORMAT, depth: None, samples: 1 }))
    })?;
    let (target, pass) = (&target, &pass);
    let job = |book: &&Flipbook| -> Record {
        let (sheets, mut batch) = (pass.upload(&gpu.queue, book, None), Batch::default());
        pass.prepare(&gpu.queue, &mut batch, &around, &crowd(book));
        Box::new(move |encoder| {
            pass.draw_batch(
                &mut resources::begin(encoder, "sprites", Some(resources::cleared(target)), None),
                &sheets,
                &batch,
                0..SPRITES,
            )
        })
    };
    let mut jobs = gpu.guard(|| {
        Vec::from_iter([cross_fade(gpu, target, plain, &crowd(plain), scale)].into_iter().chain(books.iter().map(job)))
    })?;
    race(gpu, &mut jobs, progress)
}

fn cross_fade<'a>(
    gpu: &Gpu,
    target: &'a wgpu::TextureView,
    book: &Flipbook,
    crowd: &[Sprite],
    scale: Vec2,
) -> Record<'a> {
    let device = &gpu.device;
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Sprite>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };
    let pipeline = Shader::new(device, "plain flipbook", PLAIN, &[]).render(Drawing {
        fragment: Some("shade"),
        buffers: &[Some(instances)],
        target: Some(wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..FORMAT.into()
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        ..Default::default()
    });
    let sheet = Texels::for_device(device, &book.color, usize::MAX).upload(device, &gpu.queue);
    let layout = [book.constants().quad, Vec4::from((book.grid.as_vec2(), scale))];
    let (layout, crowd) = (
        resources::buffer(device, wgpu::BufferUsages::UNIFORM, &layout),
        resources::buffer(device, wgpu::BufferUsages::VERTEX, crowd),
    );
    let sampler = device.create_sampler(&resources::smooth(wgpu::AddressMode::Repeat));
    let bindings = [
        layout.as_entire_binding(),
        wgpu::BindingResource::Sampler(&sampler),
        wgpu::BindingResource::TextureView(&sheet),
    ];
    let group = resources::bind(device, &pipeline.get_bind_group_layout(0), bindings);
    Box::new(move |encoder| {
        let mut pass = resources::begin(encoder, "plain flipbook", Some(resources::cleared(target)), None);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, crowd.slice(..));
        pass.draw(0..4, 0..SPRITES as u32);
    })
}
