//! Short ways to make the wgpu objects that every pass needs.

use emberkit_core::Size;
use wgpu::util::DeviceExt;

/// A buffer that holds `contents`.
pub fn buffer(device: &wgpu::Device, usage: wgpu::BufferUsages, contents: &[impl bytemuck::Pod]) -> wgpu::Buffer {
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(contents),
        usage,
    })
}

/// Describes a plain 2D texture.
pub fn plain(size: Size, format: wgpu::TextureFormat, usage: wgpu::TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width as u32, height: size.height as u32, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

/// A view of the whole of a new texture.
pub fn texture(device: &wgpu::Device, descriptor: &wgpu::TextureDescriptor) -> wgpu::TextureView {
    device.create_texture(descriptor).create_view(&Default::default())
}

/// The size of the texture behind `view`.
pub fn size_of_view(view: &wgpu::TextureView) -> Size {
    Size::new(view.texture().width() as usize, view.texture().height() as usize)
}

/// Describes a sampler that interpolates between texels and between mips.
pub fn smooth(address: wgpu::AddressMode) -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

/// A uniform buffer's place in a layout.
pub const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// A storage buffer's place in a layout.
pub const fn storage(read_only: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A filtering sampler's place in a layout.
pub const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

/// A 2D texture's place in a layout. One that is not `filterable` may be of any float or depth format.
pub const fn texture_2d(filterable: bool, multisampled: bool) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable };
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled }
}

/// The place in a layout of a 2D texture that is written.
pub const fn storage_2d(format: wgpu::TextureFormat) -> wgpu::BindingType {
    let (access, view_dimension) = (wgpu::StorageTextureAccess::WriteOnly, wgpu::TextureViewDimension::D2);
    wgpu::BindingType::StorageTexture { access, format, view_dimension }
}

/// A layout with `types` at bindings 0, 1 and so on.
pub fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

/// A bind group with `resources` at bindings 0, 1 and so on.
pub fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

/// A compiled shader with the layouts of its bind groups.
#[derive(Debug)]
pub struct Shader {
    device: wgpu::Device,
    label: &'static str,
    module: wgpu::ShaderModule,
    layout: Option<wgpu::PipelineLayout>,
}

/// What a render pipeline needs besides its shader. By default it draws both sides of triangles, with no depth.
#[derive(Clone, Debug, Default)]
pub struct Drawing<'a> {
    /// The vertex entry point, unless there is only one.
    pub vertex: Option<&'a str>,
    /// The fragment entry point, if it has one.
    pub fragment: Option<&'a str>,
    /// Its vertex buffers.
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    /// Its colour target, if it has one.
    pub target: Option<wgpu::ColorTargetState>,
    /// Its depth test.
    pub depth: Option<wgpu::DepthStencilState>,
    /// Culling and winding.
    pub primitive: wgpu::PrimitiveState,
    /// Anti-aliasing.
    pub multisample: wgpu::MultisampleState,
}

impl Shader {
    /// Compiles `wgsl`. With no `groups`, pipelines work out their own layouts.
    pub fn new(device: &wgpu::Device, label: &'static str, wgsl: &str, groups: &[&wgpu::BindGroupLayout]) -> Self {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        let layout =
            wgpu::PipelineLayoutDescriptor { label: Some(label), bind_group_layouts: &groups, immediate_size: 0 };
        Self {
            device: device.clone(),
            label,
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source }),
            layout: (!groups.is_empty()).then(|| device.create_pipeline_layout(&layout)),
        }
    }

    /// A pipeline for the compute entry point `entry`.
    pub fn compute(&self, entry: &str) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.label),
            layout: self.layout.as_ref(),
            module: &self.module,
            entry_point: Some(entry),
            // Every shader writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// A render pipeline.
    pub fn render(&self, drawing: Drawing) -> wgpu::RenderPipeline {
        let (module, targets) = (&self.module, Vec::from_iter(drawing.target.map(Some)));
        let fragment = |entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: self.layout.as_ref(),
            vertex: wgpu::VertexState {
                module,
                entry_point: drawing.vertex,
                compilation_options: Default::default(),
                buffers: drawing.buffers,
            },
            primitive: drawing.primitive,
            depth_stencil: drawing.depth,
            multisample: drawing.multisample,
            fragment: drawing.fragment.map(fragment),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A depth test with no stencil or bias.
pub fn depth_test(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
    writes: bool,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// A colour attachment that starts transparent.
pub fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() }
}

/// A depth attachment that starts at `depth`.
pub fn cleared_depth(view: &wgpu::TextureView, depth: f32) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(depth), store: wgpu::StoreOp::Store };
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops: Some(clear), stencil_ops: None }
}

/// Starts a render pass.
pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<wgpu::RenderPassDepthStencilAttachment>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &Vec::from_iter(color.map(Some)),
        depth_stencil_attachment: depth,
        ..Default::default()
    })
}
