//! Meshes on the GPU, morphed and skinned for a shot.

use std::collections::hash_map::{Entry, HashMap};

use emberkit_core::model::{Coverage, Primitive, Surface, Vertices};
use emberkit_core::skinning::{Joint, Method};
use emberkit_core::{Mat4, Vec3, Vec4};
use emberkit_gpu::resources;
use emberkit_gpu::reuse::Upload;
use emberkit_gpu::skinning::{self, MeshError, Skinning, Vertex};
use wgpu::BufferUsages as Usage;

use super::materials;
use crate::Gpu;
use crate::world::{Part, Shot, World};

/// One draw's own values.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Instance {
    matrix: Mat4,
    tint_and_glow: Vec4,
    /// Roughness and metalness, or -1 for the material's; -1 if it is mirrored; 1 for the floor.
    finish: Vec4,
}

/// Shape, then colour and UVs, then [`Instance`].
pub const BUFFERS: [Option<wgpu::VertexBufferLayout>; 3] = [
    Some(Vertex::LAYOUT),
    Some(wgpu::VertexBufferLayout {
        array_stride: 32,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![3 => Float32x4, 4 => Float32x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4],
    }),
];

/// One primitive, ready to draw.
#[derive(Clone)]
pub struct Draw {
    shape: wgpu::Buffer,
    paint: wgpu::Buffer,
    indices: wgpu::Buffer,
    material: wgpu::BindGroup,
    pub coverage: Coverage,
    middle: Vec3,
}

/// Everything that a shot draws: solid things from front to back, and then the others from back to front.
pub struct Draws {
    list: Vec<Draw>,
    instances: wgpu::Buffer,
}

impl Draws {
    /// Draws those for which `pipeline` has one. Their material goes to bind group 1.
    pub fn record<'a>(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: impl Fn(&Draw) -> Option<&'a wgpu::RenderPipeline>,
    ) {
        for (at, draw) in (0..).zip(&self.list) {
            let Some(pipeline) = pipeline(draw) else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, &draw.material, &[]);
            (0..)
                .zip([&draw.shape, &draw.paint, &self.instances])
                .for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
            pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..(draw.indices.size() / 4) as u32, 0, at..at + 1);
        }
    }
}

type Owner = Option<(usize, usize)>;

/// What a part uploads for each shot.
#[derive(PartialEq, Eq, Hash)]
enum Changing {
    Joints,
    /// Of this primitive, if it has morph targets and no skin.
    Shape(usize),
    /// Of this primitive, if its part has colours of its own.
    Paint(usize),
}

pub struct Meshes {
    device: wgpu::Device,
    /// By asset, mesh and primitive; `None` where there are no triangles.
    at_rest: Vec<Vec<Vec<Option<Draw>>>>,
    /// By owner and primitive.
    skinned: HashMap<(Owner, usize), skinning::Mesh>,
    uploads: HashMap<(Owner, Changing), Upload>,
    instances: Upload,
    passes: Vec<(Method, Skinning)>,
}

fn shape(vertices: &Vertices) -> Vec<Vertex> {
    let vertex = |(at, position): (usize, &Vec3)| Vertex {
        position: position.extend(1.0),
        normal: vertices.normals.get(at).copied().unwrap_or_default().extend(0.0),
        tangent: vertices.tangents.get(at).copied().unwrap_or_default(),
    };
    vertices.positions.iter().enumerate().map(vertex).collect()
}

fn paint(device: &wgpu::Device, primitive: &Primitive, surface: &Surface) -> wgpu::Buffer {
    let vertex = |at: usize| {
        let uvs = [&primitive.uvs, &surface.second_uvs].map(|set| set.get(at).copied().unwrap_or_default());
        [surface.colors.get(at).copied().unwrap_or(Vec4::ONE), Vec4::from((uvs[0], uvs[1]))]
    };
    resources::buffer(device, Usage::VERTEX, &(0..primitive.vertices.positions.len()).map(vertex).collect::<Vec<_>>())
}

impl Meshes {
    pub fn new(gpu: &Gpu, material_layout: &wgpu::BindGroupLayout, world: &World) -> Self {
        let device = &gpu.device;
        let at_rest = world.assets.iter().map(|asset| {
            let materials = materials::upload(gpu, material_layout, &asset.appearance);
            let upload = |(primitive, surface): (&Primitive, &Surface)| {
                let positions = &primitive.vertices.positions;
                (!primitive.triangles.is_empty()).then(|| Draw {
                    shape: resources::buffer(device, Usage::VERTEX, &shape(&primitive.vertices)),
                    paint: paint(device, primitive, surface),
                    indices: resources::buffer(device, Usage::INDEX, &primitive.triangles),
                    material: materials[surface.material].clone(),
                    coverage: asset.appearance.materials[surface.material].coverage,
                    middle: positions.iter().sum::<Vec3>() / positions.len() as f32,
                })
            };
            let meshes = asset.model.meshes.iter().zip(&asset.appearance.surfaces);
            meshes.map(|(primitives, surfaces)| primitives.iter().zip(surfaces).map(upload).collect()).collect()
        });
        Self {
            device: device.clone(),
            at_rest: at_rest.collect(),
            skinned: HashMap::new(),
            uploads: HashMap::new(),
            instances: Upload::new(device, Usage::VERTEX),
            passes: Vec::new(),
        }
    }

    /// The floor's, which is plain.
    pub fn any_material(&self) -> &wgpu::BindGroup {
        &self.at_rest[0][0][0].as_ref().expect("the floor has triangles").material
    }

    /// Records skinning, and lists what to draw.
    pub fn pose(&mut self, encoder: &mut wgpu::CommandEncoder, world: &World, shot: &Shot) -> Result<Draws, MeshError> {
        let mut list = Vec::new();
        for part in &shot.parts {
            for (index, primitive) in world.assets[part.asset].model.meshes[part.mesh].iter().enumerate() {
                let Some(mut draw) = self.at_rest[part.asset][part.mesh][index].clone() else { continue };
                let (mut matrix, mut side) = (part.matrix, part.matrix.determinant());
                if let Some(posed) = self.skin(encoder, part, index, primitive)? {
                    let first_joint =
                        part.skin.iter().find_map(|(joints, _)| joints.first()).map_or(Mat4::IDENTITY, Joint::matrix);
                    (draw.shape, draw.middle) = (posed, first_joint.transform_point3(draw.middle));
                    (matrix, side) = (Mat4::IDENTITY, first_joint.determinant());
                } else if part.morph_weights.iter().any(|&weight| weight != 0.0) {
                    let morphed = shape(&primitive.morphed(&part.morph_weights));
                    draw.shape = self.upload(part, Changing::Shape(index)).write(encoder, &morphed).clone();
                }
                if let Some(colors) = &part.colors {
                    let paint = Vec::from_iter(colors[index].iter().map(|&color| [color, Vec4::ZERO]));
                    draw.paint = self.upload(part, Changing::Paint(index)).write(encoder, &paint).clone();
                    (draw.material, draw.coverage) = (self.any_material().clone(), Coverage::Opaque);
                }
                let (params, is_floor) = (&part.params, part.owner.is_none());
                let away = shot.plan.forward.dot(matrix * draw.middle.extend(1.0));
                let order = match (is_floor, draw.coverage) {
                    (true, _) => (1, 0.0),
                    (_, Coverage::Blend) => (2, -away),
                    _ => (0, away),
                };
                let finish = Vec4::new(
                    params.roughness.unwrap_or(-1.0),
                    params.metallic.unwrap_or(-1.0),
                    side.signum(),
                    f32::from(is_floor),
                );
                list.push((
                    order,
                    draw,
                    Instance { matrix, tint_and_glow: params.color.linear().extend(params.glow), finish },
                ));
            }
        }
        list.sort_by(|(a, ..), (b, ..)| i32::cmp(&a.0, &b.0).then(a.1.total_cmp(&b.1)));
        let (list, instances): (Vec<Draw>, Vec<Instance>) =
            list.into_iter().map(|(_, draw, instance)| (draw, instance)).unzip();
        Ok(Draws { list, instances: self.instances.write(encoder, &instances).clone() })
    }

    fn upload(&mut self, part: &Part, what: Changing) -> &mut Upload {
        let usage = if what == Changing::Joints { Usage::STORAGE } else { Usage::VERTEX };
        self.uploads.entry((part.owner, what)).or_insert_with(|| Upload::new(&self.device, usage))
    }

    /// The primitive's posed vertices, if it has a skin.
    fn skin(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        part: &Part,
        index: usize,
        primitive: &Primitive,
    ) -> Result<Option<wgpu::Buffer>, MeshError> {
        let (Some((joints, method)), Some(_)) = (&part.skin, &primitive.influences) else { return Ok(None) };
        let joints = self.upload(part, Changing::Joints).write(encoder, joints).clone();
        let mesh = match self.skinned.entry((part.owner, index)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(skinning::Mesh::new(&self.device, primitive)?),
        };
        mesh.morph(encoder, &part.morph_weights);
        let pass = match self.passes.iter().position(|(own, _)| own == method) {
            Some(at) => &self.passes[at],
            None => self.passes.push_mut((*method, Skinning::new(&self.device, &skinning::Config { method: *method }))),
        };
        pass.1.encode(encoder, &joints, &[mesh]);
        Ok(Some(mesh.posed.clone()))
    }
}
