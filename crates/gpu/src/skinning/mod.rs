//! Skinning as a compute pass, which leaves posed vertices in a buffer that every later pass can draw from.
//!
//! To skin in a vertex shader instead, call the functions in [`emberkit_core::skinning::WGSL`].
//! `examples/sprites.rs` is a whole program.

use std::sync::{Mutex, PoisonError};

use emberkit_core::model::{Primitive, Vertices};
use emberkit_core::skinning::{Joint, Method, WGSL};
use emberkit_core::{Vec3, Vec4};
use wgpu::BufferUsages as Usage;

use crate::resources::{self, Shader};
use crate::reuse::{Recent, Upload};

/// As in `pass.wgsl`.
const WORKGROUP: u32 = 128;
const MAX_MORPHS: usize = 1024;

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
    /// It has more morph targets than the pass has weights.
    #[error("the primitive has more than {MAX_MORPHS} morph targets; remove some")]
    TooManyMorphs,
}

/// A vertex at rest, or what one morph target adds to it. The shader's `Record`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Record {
    position: [f32; 3],
    /// The record of the next morph target that moves the vertex, or 0.
    next: u32,
    normal: [f32; 3],
    morph: u32,
    tangent: Vec4,
    center: Vec4,
}

/// One for each vertex, and then one for each time that a morph target moves one. Most move few.
fn records(primitive: &Primitive) -> Vec<Record> {
    let record = |vertices: &Vertices, at: usize| Record {
        position: vertices.positions.get(at).copied().unwrap_or_default().into(),
        normal: vertices.normals.get(at).copied().unwrap_or_default().into(),
        tangent: vertices.tangents.get(at).copied().unwrap_or_default(),
        ..bytemuck::Zeroable::zeroed()
    };
    let vertices = &primitive.vertices;
    let rest = |(at, position): (usize, &Vec3)| Record {
        center: primitive.centers.get(at).unwrap_or(position).extend(0.0),
        ..record(vertices, at)
    };
    let mut records: Vec<Record> = vertices.positions.iter().enumerate().map(rest).collect();
    for at in 0..records.len() {
        let mut last = at;
        for (morph, deltas) in (0..).zip(&primitive.morphs) {
            let delta = record(deltas, at);
            if delta.position != [0.0; 3] || delta.normal != [0.0; 3] || delta.tangent != Vec4::ZERO {
                (records[last].next, last) = (records.len() as u32, records.len());
                records.push(Record { morph, ..delta });
            }
        }
    }
    records
}

/// One primitive's vertices on the GPU, at rest and posed.
#[derive(Debug)]
pub struct Mesh {
    rest: wgpu::Buffer,
    influences: wgpu::Buffer,
    morph_weights: (Upload, wgpu::Buffer),
    /// By the buffer of joints.
    groups: Mutex<Recent<wgpu::Buffer, wgpu::BindGroup>>,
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
        if primitive.morphs.len() > MAX_MORPHS {
            return Err(MeshError::TooManyMorphs);
        }
        let (rest, count) = (records(primitive), vertices.positions.len());
        if size_of_val(rest.as_slice()).max(size_of_val(influences)) as u64
            > limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
            || count.div_ceil(WORKGROUP as usize) > limits.max_compute_workgroups_per_dimension as usize
        {
            return Err(MeshError::TooLarge { vertices: count });
        }
        let mut weights = Upload::new(device, Usage::UNIFORM);
        let buffer = weights.buffer(size_of::<[f32; MAX_MORPHS]>()).clone();
        Ok(Self {
            rest: resources::buffer(device, Usage::STORAGE, &rest),
            influences: resources::buffer(device, Usage::STORAGE, influences),
            morph_weights: (weights, buffer),
            groups: Mutex::default(),
            count: count as u32,
            last_joint: (influences.iter().filter(|influence| influence.weight > 0.0))
                .fold(0, |last, influence| last.max(influence.joint.into())),
            posed: device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("skinning posed"),
                size: (count * size_of::<Vertex>()) as u64,
                usage: Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC,
                mapped_at_creation: false,
            }),
        })
    }

    /// Records setting the weights of the primitive's morph targets, which apply before its skin. They start at 0.
    pub fn morph(&mut self, encoder: &mut wgpu::CommandEncoder, weights: &[f32]) {
        let all: [f32; MAX_MORPHS] = std::array::from_fn(|at| weights.get(at).copied().unwrap_or(0.0));
        self.morph_weights.0.write(encoder, &all);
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
    layout: wgpu::BindGroupLayout,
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
        let [read, write] = [true, false].map(resources::storage);
        let layout =
            resources::layout(device, wgpu::ShaderStages::COMPUTE, &[read, read, read, write, resources::UNIFORM]);
        let pipeline =
            Shader::new(device, "skinning", &[WGSL, include_str!("pass.wgsl"), &method].concat(), &[&layout])
                .compute("main");
        Self { device: device.clone(), layout, pipeline }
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
        let count = joints.size() / size_of::<Joint>() as u64;
        for mesh in meshes {
            let last = mesh.last_joint;
            assert!(
                last < count,
                "the mesh uses joint {last}, but the buffer holds {count}; fill it with `prepare_joints`"
            );
            let buffers = [joints, &mesh.rest, &mesh.influences, &mesh.posed, &mesh.morph_weights.1];
            let bind =
                |_: &_| resources::bind(&self.device, &self.layout, buffers.map(wgpu::Buffer::as_entire_binding));
            let group = mesh.groups.lock().unwrap_or_else(PoisonError::into_inner).get(joints.clone(), bind);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(mesh.count.div_ceil(WORKGROUP), 1, 1);
        }
    }
}
