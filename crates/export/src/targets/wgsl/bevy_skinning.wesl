// The vertex shader of the main pass, the prepass and shadows, for a skinned mesh.
import bevy_pbr::render::{skinning::skin_model, view_transformations::position_world_to_clip};
@if(PREPASS_PIPELINE) import bevy_pbr::prepass::io::{Vertex, VertexOutput, decompress_vertex};
@if(!PREPASS_PIPELINE) import bevy_pbr::render::forward_io::{Vertex, VertexOutput, decompress_vertex};

{{kernel}}
// With all the weight on one joint, Bevy's blend is that joint's matrix.
fn joint_at(index: u32, instance: u32) -> SkinJoint {
    return skin_joint(skin_model(vec4u(index), vec4f(1.0, 0.0, 0.0, 0.0), instance));
}

@vertex
fn vertex(stored: Vertex, @if(CENTERS) @location(15) center: vec3f) -> VertexOutput {
    let instance = stored.instance_index;
    let in = decompress_vertex(stored, instance);
    let at = in.joint_indices;
    let blend = skin_blend4(joint_at(at.x, instance), joint_at(at.y, instance), joint_at(at.z, instance), joint_at(at.w, instance), in.joint_weights);
    var skin = skin_dual_quaternion(blend);
{%- if has_centers == 1 %}
    @if(CENTERS) skin = skin_about_center(blend, center);
{%- endif %}
    var out: VertexOutput;
    out.world_position = vec4f(skin_position(skin, in.position), 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    @if(UNCLIPPED_DEPTH_ORTHO_EMULATION) {
        out.unclipped_depth = out.position.z;
        out.position.z = min(out.position.z, 1.0);
    }
    @if(VERTEX_NORMALS) out.world_normal = skin_normal(skin, in.normal);
    @if(VERTEX_TANGENTS) out.world_tangent = skin_tangent(skin, in.tangent);
    @if(VERTEX_UVS_A) out.uv = in.uv;
    @if(VERTEX_UVS_B) out.uv_b = in.uv_b;
    @if(VERTEX_COLORS) out.color = in.color;
    @if(MOTION_VECTOR_PREPASS) out.previous_world_position = out.world_position;
    @if(VERTEX_OUTPUT_INSTANCE_INDEX) out.instance_index = instance;
    return out;
}
