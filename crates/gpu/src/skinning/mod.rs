//! Skinning as a compute pass, which leaves posed vertices in a buffer that every later pass can draw from.
//!
//! To skin in a vertex shader instead, call the functions in [`emberkit_core::skinning::WGSL`].
//! `examples/sprites.rs` is a whole program.

use emberkit_core::Vec4;
use emberkit_core::model::Primitive;
use emberkit_core::skinning::{Joint, Method, WGSL};
use wgpu::BufferUsages as Usage;

use crate::resources::{self, Shader};

/// As in `pass.wgsl`.
const WORKGROUP: u32 = 128;

/// A posed vertex.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// In the space that the joints lead to, with 1 in w. For a model's joints that is the world, so add no node's matrix.
    pub position: Vec4,
    /// Of unit length, with 0 in w. All zero if the primitive has none.
    pub normal: Vec4,
    /// Of unit length, with the bitangent's sign in w. All zero if the primitive has none.
    pub tangent: Vec4,
}

impl Vertex {
    /// For drawing from [`Mesh::posed`], at locations 0 to 2.
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };
}

/// Why a primitive cannot be skinned on a device.
#[derive(Debug, thiserror::Error)]
pub enum MeshError {
    /// It has no influences, or no vertices.
    #[error("the primitive has no joints and weights; draw it as it is")]
    NotSkinned,
    /// It exceeds the device's limits.
    #[error(
        "{vertices} vertices are more than this device can bind at once; split the mesh, or raise its storage limits"
    )]
    TooLarge {
        /// How many it has.
        vertices: usize,
    },
}

/// One primitive's vertices on the GPU, at rest and posed. For morph targets, make one from [`Primitive::morphed`]
/// whenever their weights change.
#[derive(Debug)]
pub struct Mesh {
    rest: wgpu::Buffer,
    influences: wgpu::Buffer,
    count: u32,
    last_joint: u64,
    /// One [`Vertex`] for each of the primitive's, for use as a vertex or storage buffer or as a copy's source.
    pub posed: wgpu::Buffer,
}

impl Mesh {
    /// Uploads `primitive`. A missing normal or tangent is zero, and a missing center is the vertex itself.
    pub fn new(device: &wgpu::Device, primitive: &Primitive) -> Result<Self, MeshError> {
        let (vertices, limits) = (&primitive.vertices, device.limits());
        let influences = primitive
            .influences
            .as_ref()
            .filter(|_| !vertices.positions.is_empty())
            .ok_or(MeshError::NotSkinned)?
            .all();
        let rest = |(at, &position): (usize, &_)| {
            let [normal, center] = [
                vertices.normals.get(at).copied().unwrap_or_default(),
                *primitive.centers.get(at).unwrap_or(&position),
            ];
            let [position, normal, center] = [position, normal, center].map(|vector| vector.extend(0.0));
            [position, normal, vertices.tangents.get(at).copied().unwrap_or_default(), center]
        };
        let rest: Vec<[Vec4; 4]> = vertices.positions.iter().enumerate().map(rest).collect();
        if size_of_val(rest.as_slice()).max(size_of_val(influences)) as u64
            > limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            || rest.len().div_ceil(WORKGROUP as usize) > limits.max_compute_workgroups_per_dimension as usize
        {
            return Err(MeshError::TooLarge { vertices: rest.len() });
        }
        Ok(Self {
            rest: resources::buffer(device, Usage::STORAGE, &rest),
            influences: resources::buffer(device, Usage::STORAGE, influences),
            count: rest.len() as u32,
            last_joint: (influences.iter().filter(|influence| influence.weight > 0.0))
                .fold(0, |last, influence| last.max(influence.joint.into())),
            posed: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("skinning posed"),
                size: (rest.len() * size_of::<Vertex>()) as u64,
                usage: Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC,
                mapped_at_creation: false,
            }),
        })
    }
}

/// What a [`Skinning`] pass is built for.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// How joints are blended.
    pub method: Method,
}

/// The pass.
#[derive(Debug)]
pub struct Skinning {
    device: wgpu::Device,
    pipeline: wgpu::ComputePipeline,
}

impl Skinning {
    /// Compiles the pass.
    pub fn new(device: &wgpu::Device, config: &Config) -> Self {
        let call = match config.method {
            Method::Linear => "skin_linear(blend)",
            Method::DualQuaternion => "skin_dual_quaternion(blend)",
            #[cfg(feature = "centers")]
            Method::Centers => "skin_about_center(blend, center)",
        };
        let method = format!("fn skin_method(blend: SkinBlend, center: vec3f) -> SkinTransform {{ return {call}; }}");
        let pipeline =
            Shader::new(device, "skinning", &[WGSL, include_str!("pass.wgsl"), &method].concat(), &[]).compute("main");
        Self { device: device.clone(), pipeline }
    }

    /// Records filling [`Mesh::posed`] for each of `meshes`. `joints` is a storage buffer with their skin's
    /// [`prepare_joints`](emberkit_core::skinning::prepare_joints).
    ///
    /// # Panics
    /// If a mesh uses a joint that the buffer does not have.
    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder, joints: &wgpu::Buffer, meshes: &[&Mesh]) {
        let mut pass = encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("skinning"), timestamp_writes: None });
        pass.set_pipeline(&self.pipeline);
        let layout = self.pipeline.get_bind_group_layout(0);
        let count = joints.size() / size_of::<Joint>() as u64;
        for mesh in meshes {
            let last = mesh.last_joint;
            assert!(
                last < count,
                "the mesh uses joint {last}, but the buffer holds {count}; fill it with `prepare_joints`"
            );
            let buffers = [joints, &mesh.rest, &mesh.influences, &mesh.posed].map(wgpu::Buffer::as_entire_binding);
            pass.set_bind_group(0, &resources::bind(&self.device, &layout, buffers), &[]);
            pass.dispatch_workgroups(mesh.count.div_ceil(WORKGROUP), 1, 1);
        }
    }
}
