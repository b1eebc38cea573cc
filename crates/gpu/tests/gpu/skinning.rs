use emberkit_core::model::{Primitive, Vertices};
use emberkit_core::samples::{Random, limb};
use emberkit_core::skinning::{Blend, Influence, Influences, Joint, Method, WGSL, prepare_joints};
use emberkit_core::{Mat4, Quat, Vec3, Vec4};
use emberkit_gpu::skinning::{Config, Mesh, MeshError, Skinning, Vertex};

use crate::helpers::{GPU, compute, upload};

/// Stretched joints with quaternions of either sign, all mirrored if `mirror` is -1.
fn joints(random: &mut Random, mirror: f32) -> Vec<Joint> {
    let mut matrix = |_| {
        let scale = (1.0 + 0.4 * random.in_sphere()) * Vec3::new(mirror, 1.0, 1.0);
        Mat4::from_scale_rotation_translation(
            scale,
            Quat::from_scaled_axis(random.in_sphere()),
            random.in_sphere() * 3.0,
        )
    };
    let mut joints = prepare_joints(&(0..12).map(&mut matrix).collect::<Vec<_>>());
    joints.iter_mut().step_by(3).for_each(|joint| (joint.rotation, joint.dual) = (-joint.rotation, -joint.dual));
    joints
}

fn mesh(random: &mut Random, per_vertex: usize) -> Primitive {
    let influence = |_| Influence { joint: random.below(12) as u32, weight: random.between(-0.3, 1.0) };
    let influences = Some(Influences::new(per_vertex, (0..300 * per_vertex).map(influence).collect()));
    Primitive { influences, centers: (0..300).map(|_| random.in_sphere()).collect(), ..limb(20, 15) }
}

#[test]
fn the_gpu_skins_as_the_cpu_does() {
    let random = &mut Random(1);
    for (&method, mirror) in Method::ALL.iter().flat_map(|method| [(method, 1.0), (method, -1.0)]) {
        let (joints, primitives) = (joints(random, mirror), [1, 4, 9].map(|per_vertex| mesh(random, per_vertex)));
        let meshes = primitives.each_ref().map(|primitive| Mesh::new(&GPU.device, primitive).unwrap());
        let pass = Skinning::new(&GPU.device, &Config { method });
        GPU.run(|encoder| pass.encode(encoder, &upload(&joints), &meshes.each_ref())).unwrap();
        for (primitive, mesh) in primitives.iter().zip(&meshes) {
            let (wanted, found) = (primitive.skinned(&joints, method), GPU.read::<Vertex>(&mesh.posed).unwrap());
            assert_eq!(found.len(), 300);
            for (at, found) in found.iter().enumerate() {
                let pairs = [
                    (found.position, wanted.positions[at].extend(1.0)),
                    (found.normal, wanted.normals[at].extend(0.0)),
                    (found.tangent, wanted.tangents[at]),
                ];
                assert!(pairs.iter().all(|(found, wanted)| found.abs_diff_eq(*wanted, 1e-4)), "{method}: {pairs:?}");
            }
        }
    }
}

#[test]
fn morph_targets_apply_before_the_skin() {
    let random = &mut Random(4);
    let (joints, mut primitive) = (joints(random, 1.0), mesh(random, 4));
    let mut deltas = |step: usize| (0..300).map(|at| random.in_sphere() * f32::from(at % step == 0)).collect();
    primitive.morphs =
        (1..7).map(|step| Vertices { positions: deltas(step), normals: deltas(5), ..Default::default() }).collect();
    let (mut mesh, buffer) = (Mesh::new(&GPU.device, &primitive).unwrap(), upload(&joints));
    let pass = Skinning::new(&GPU.device, &Config { method: Method::DualQuaternion });
    for weights in [[0.5, 0.0, -0.2, 0.1, 0.3, 0.2], [0.0; 6]] {
        // An encoder that is never submitted must not count as having set them.
        mesh.morph(&mut GPU.device.create_command_encoder(&Default::default()), &weights);
        GPU.run(|encoder| {
            mesh.morph(encoder, &weights);
            pass.encode(encoder, &buffer, &[&mesh]);
        })
        .unwrap();
        let wanted = Primitive { vertices: primitive.morphed(&weights), ..primitive.clone() }
            .skinned(&joints, Method::DualQuaternion);
        for (at, found) in GPU.read::<Vertex>(&mesh.posed).unwrap().iter().enumerate() {
            assert!(
                found.position.truncate().abs_diff_eq(wanted.positions[at], 1e-4)
                    && found.normal.truncate().abs_diff_eq(wanted.normals[at], 1e-4)
            );
        }
    }
}

#[test]
fn four_joints_as_a_file_has_them_blend_as_tidied_ones_do() {
    let host = "
        @group(0) @binding(0) var<storage> joints: array<SkinJoint>;
        @group(0) @binding(1) var<storage, read_write> values: array<vec4f>;
        @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) at: u32) {
            let blend = skin_blend4(joints[0], joints[1], joints[2], joints[3], values[at]);
            values[at] = vec4f(skin_position(skin_dual_quaternion(blend), vec3f(1, 2, 3)), 1);
        }";
    // Far enough apart that the choice of the heaviest joint changes the signs.
    let joints = prepare_joints(&[0.0, 1.7, 3.4, 5.1].map(Mat4::from_rotation_z));
    let mut random = Random(2);
    let weights: Vec<Vec4> =
        (0..63).map(|_| Vec4::from([(); 4].map(|()| random.between(0.0, 2.0)))).chain([Vec4::ZERO]).collect();
    let buffers = [upload(&joints), upload(&weights)];
    compute(&[WGSL, host].concat(), &buffers);
    for (found, weights) in GPU.read::<Vec4>(&buffers[1]).unwrap().into_iter().zip(weights) {
        let tidied =
            Influences::new(4, (0..4).map(|joint| Influence { joint, weight: weights[joint as usize] }).collect());
        let wanted = Blend::new(&joints, tidied.of(0)).dual_quaternion().position(Vec3::new(1.0, 2.0, 3.0));
        assert!(found.truncate().abs_diff_eq(wanted, 1e-4), "{found} is not {wanted}");
    }
}

#[test]
fn mistakes_are_errors() {
    assert!(matches!(Mesh::new(&GPU.device, &Primitive::default()), Err(MeshError::NotSkinned)));
    let buffer = upload(&[0_u32]);
    assert!(GPU.run(|encoder| encoder.clear_buffer(&buffer, 64, Some(64))).is_err());
}

#[test]
fn the_kernel_splits_a_matrix_as_the_cpu_does() {
    let host = "
        @group(0) @binding(0) var<storage, read_write> joints: array<SkinJoint>;
        @compute @workgroup_size(24) fn main(@builtin(local_invocation_index) at: u32) {
            joints[at] = skin_joint(transpose(mat4x4f(joints[at].x, joints[at].y, joints[at].z, vec4f(0, 0, 0, 1))));
        }";
    let random = &mut Random(3);
    let mut wanted = [joints(random, 1.0), joints(random, -1.0)].concat();
    wanted[..3].copy_from_slice(&prepare_joints(&[
        Mat4::from_rotation_x(3.1),
        Mat4::from_rotation_y(3.2),
        Mat4::from_rotation_z(3.0),
    ]));
    let buffers = [upload(&wanted)];
    compute(&[WGSL, host].concat(), &buffers);
    for (found, wanted) in GPU.read::<Joint>(&buffers[0]).unwrap().into_iter().zip(wanted) {
        let sign = found.rotation.dot(wanted.rotation).signum();
        let stretches = (0..3).all(|at| found.stretch[at].truncate().abs_diff_eq(wanted.stretch[at].truncate(), 1e-4));
        assert!(
            stretches
                && found.rotation.abs_diff_eq(wanted.rotation * sign, 1e-4)
                && found.dual.abs_diff_eq(wanted.dual * sign, 1e-4)
        );
    }
}
