// The vertex shader of the main pass, the prepass and shadows, for a skinned mesh.
#import bevy_pbr::{skinning::skin_model, view_transformations::position_world_to_clip}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#else
#import bevy_pbr::forward_io::{Vertex, VertexOutput}
#endif

{{kernel}}
// With all the weight on one joint, Bevy's blend is that joint's matrix.
fn joint_at(index: u32, instance: u32) -> SkinJoint {
    return skin_joint(skin_model(vec4u(index), vec4f(1.0, 0.0, 0.0, 0.0), instance));
}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let at = in.joint_indices;
    let instance = in.instance_index;
    let blend = skin_blend4(joint_at(at.x, instance), joint_at(at.y, instance), joint_at(at.z, instance), joint_at(at.w, instance), in.joint_weights);
    let skin = skin_dual_quaternion(blend);
    var out: VertexOutput;
    out.world_position = vec4f(skin_position(skin, in.position), 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef VERTEX_NORMALS
    out.world_normal = skin_normal(skin, in.normal);
#endif
#ifdef VERTEX_TANGENTS
    out.world_tangent = skin_tangent(skin, in.tangent);
#endif
#ifdef VERTEX_UVS_A
    out.uv = in.uv;
#endif
#ifdef VERTEX_UVS_B
    out.uv_b = in.uv_b;
#endif
#ifdef VERTEX_COLORS
    out.color = in.color;
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = out.world_position;
#endif
#ifdef VERTEX_OUTPUT_INSTANCE_INDEX
    out.instance_index = instance;
#endif
    return out;
}
