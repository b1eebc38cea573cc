//! Stands for someone else's renderer: a device, a camera, a mesh, and a picture to save.

#![allow(dead_code, reason = "each example uses a part")]

use emberkit_core::samples::Shape;
use emberkit_core::{Image, Mat4, Raster, Size, Vec3};
use emberkit_gpu::resources;

pub const SIZE: Size = Size::new(768, 512);
pub const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Position, normal, and the second joint's weight.
pub const VERTEX: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: 28,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32],
})];

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub window: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    /// From the camera's space to the world.
    pub camera: Mat4,
    pub projection: Mat4,
    /// The camera's matrix, at group 0.
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    vertices: wgpu::Buffer,
}

/// The start of the host's shader.
pub const WGSL: &str = "
    @group(0) @binding(0) var<uniform> clip_of_world: mat4x4f;
    struct Vertex { @location(0) position: vec3f, @location(1) normal: vec3f, @location(2) weight: f32 }
    struct Fragment { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) normal: vec3f }
    const TO_SUN = normalize(vec3f(-0.5, 0.8, 0.4));
";

impl Host {
    pub fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("a graphics adapter");
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).expect("a device");
        let camera = glam::camera::rh::view::look_at_mat4(Vec3::new(3.0, 6.0, 14.0), Vec3::NEG_X, Vec3::Y).inverse();
        let projection = glam::camera::rh::proj::directx::perspective(0.7, 1.5, 0.1, 100.0);
        let layout = resources::layout(&device, wgpu::ShaderStages::VERTEX, &[resources::UNIFORM]);
        let matrix = resources::buffer(&device, wgpu::BufferUsages::UNIFORM, &[projection * camera.inverse()]);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let [window, depth] =
            [COLOR, DEPTH].map(|format| resources::texture(&device, &resources::plain(SIZE, format, usage)));
        let group = resources::bind(&device, &layout, [matrix.as_entire_binding()]);
        let vertices = resources::buffer(&device, wgpu::BufferUsages::VERTEX, &limb_on_floor());
        Self { device, queue, window, depth, camera, projection, layout, group, vertices }
    }

    /// A pipeline for the entry points `vertex` and `fragment`.
    pub fn pipeline(&self, shader: &resources::Shader) -> wgpu::RenderPipeline {
        let depth = Some(resources::depth_test(DEPTH, wgpu::CompareFunction::Less, true));
        let (vertex, fragment, target) = (Some("vertex"), Some("fragment"), Some(COLOR.into()));
        shader.render(resources::Drawing { vertex, fragment, buffers: VERTEX, target, depth, ..Default::default() })
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
        resources::begin(
            encoder,
            "scene",
            Some(resources::cleared(target)),
            Some(resources::cleared_depth(&self.depth, 1.0)),
        )
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..(self.vertices.size() / 28) as u32, 0..1);
    }

    /// Submits, and saves the window as the first argument or else as `name`.
    pub fn present(&self, mut encoder: wgpu::CommandEncoder, name: &str) -> Result<(), Box<dyn std::error::Error>> {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = &resources::buffer(&self.device, usage, &vec![0_u32; SIZE.area()]);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width as u32), ..Default::default() };
        encoder.copy_texture_to_buffer(
            self.window.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            self.window.texture().size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let picture = Image::srgb(Raster::new(SIZE, bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..)?)));
        let path = std::env::args().nth(1).unwrap_or(name.into());
        let (output, name) = emberkit_files::Output::for_file(path.as_ref(), [])?;
        emberkit_files::image::write(&output, name, &picture)?;
        Ok(output.commit().map(drop)?)
    }
}

fn limb_on_floor() -> Vec<[f32; 7]> {
    let mut vertices = Vec::new();
    for (shape, scale, height) in [(Shape::Limb, 1.0, 0.0), (Shape::Plane, 60.0, -1.5)] {
        let primitive = &shape.build().0.meshes[0][0];
        vertices.extend(primitive.triangles.as_flattened().iter().map(|&at| {
            let at = at as usize;
            let (position, normal) =
                (primitive.vertices.positions[at] * scale + Vec3::Y * height, primitive.vertices.normals[at]);
            let second = primitive.influences.iter().flat_map(|all| all.of(at)).find(|influence| influence.joint == 1);
            [
                position.x,
                position.y,
                position.z,
                normal.x,
                normal.y,
                normal.z,
                second.map_or(0.0, |second| second.weight),
            ]
        }));
    }
    vertices
}
