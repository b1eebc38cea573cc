import bevy_pbr::render::clustered_forward::{get_clusterable_object_id, unpack_clusterable_object_index_ranges, view_fragment_cluster_index};
import bevy_pbr::render::forward_io::{Vertex, decompress_vertex};
import bevy_pbr::render::mesh_functions::{get_tag, get_world_from_local};
import bevy_pbr::render::mesh_view_bindings::{clustered_lights, lights, view};
import bevy_pbr::render::mesh_view_types::POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE;
import bevy_pbr::render::pbr_lighting::getDistanceAttenuation;
import bevy_pbr::render::view_transformations::{depth_ndc_to_view_z, direction_view_to_world, direction_world_to_view, position_world_to_clip, position_world_to_view};
@if(DEPTH_PREPASS) import bevy_pbr::prepass::utils::prepass_depth;
@if(DISTANCE_FOG) import bevy_pbr::render::{mesh_view_bindings::fog, pbr_functions::apply_fog};
@if(TONEMAP_IN_SHADER) import bevy_core_pipeline::tonemapping::tone_mapping;

{{kernel}}
struct Playback {
    grid: vec2f,
    keys: f32,
    intervals: f32,
    strength: f32,
    two_way: f32,
    straight: f32,
    gain: f32,
    insets: vec4f,
    ranges: vec4f,
    quad: vec4f,
    additive: f32,
    six_way: f32,
    lit: f32,
    base: f32,
    tint: vec4f,
    age: f32,
    emission: f32,
    softness: f32,
    near_fade: f32,
    billboard: f32,
    upright: f32,
    pivot_at_base: f32,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> playback: Playback;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var color_sheet: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var color_sampler: sampler;
@group(constants::MATERIAL_BIND_GROUP) @binding(3) var motion_sheet: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(4) var motion_sampler: sampler;
@group(constants::MATERIAL_BIND_GROUP) @binding(5) var key_table: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(6) var lighting_sheet: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(7) var emission_sheet: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat, either) position_and_gains: vec3f,
    @location(3) @interpolate(flat, either) frame: vec4f,
}

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(motion_sheet, motion_sampler, uv, 0.0);
}

fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f {
    switch role {
        case FLIPBOOK_EMISSION: { return textureSampleGrad(emission_sheet, color_sampler, uv, steps.xy, steps.zw); }
        case FLIPBOOK_LIGHTING: { return textureSampleGrad(lighting_sheet, color_sampler, uv, steps.xy, steps.zw); }
        default: { return textureSampleGrad(color_sheet, color_sampler, uv, steps.xy, steps.zw); }
    }
}

fn flipbook_table(row: i32) -> vec4f {
    return textureLoad(key_table, vec2i(row & 1, row >> 1u), 0);
}

fn own_effect() -> FlipbookEffect {
    let p = playback;
    let traits = vec4f(p.additive, p.six_way, p.lit, p.base);
    return flipbook_effect(vec4f(p.grid, p.keys, p.intervals), vec4f(p.strength, p.two_way, p.straight, p.gain), p.insets, p.ranges, p.quad, traits);
}

@vertex
fn vertex(stored: Vertex) -> Corner {
    let in = decompress_vertex(stored, stored.instance_index);
    let effect = own_effect();
    // A `Playing` keeps its age in its entity's tag. Any small number there reads as zero.
    let moment = flipbook_moment(effect.book, playback.age + bitcast<f32>(get_tag(stored.instance_index)));
    let model = get_world_from_local(stored.instance_index);
    var uv = in.uv;
    var position = (model * vec4f(in.position, 1.0)).xyz;
    if playback.billboard > 0.0 {
        uv = flipbook_tight(moment, uv);
        let axes = flipbook_billboard(direction_world_to_view(vec3f(0.0, 1.0, 0.0)), playback.upright, atan2(-model[1].x, model[1].y), 0.0);
        let point = flipbook_point(effect, uv, playback.pivot_at_base) * vec2f(length(model[0].xyz), length(model[1].xyz));
        position = model[3].xyz + direction_view_to_world(axes.right * point.x + axes.up * point.y);
    }
    return Corner(position_world_to_clip(position), position, uv, vec3f(moment.position, moment.gains), moment.frame);
}

fn light_on(surface: FlipbookSurface, axes: FlipbookAxes, in: Corner, depth: f32, is_flat: bool) -> vec3f {
    var sum = vec3f(0.0);
    for (var at = 0u; at < lights.n_directional_lights; at++) {
        let sun = &lights.directional_lights[at];
        sum += (*sun).color.rgb * flipbook_response(surface.positive, surface.negative, axes, (*sun).direction_to_light);
    }
    let near = unpack_clusterable_object_index_ranges(view_fragment_cluster_index(in.clip.xy, -depth, is_flat));
    for (var at = near.first_point_light_index_offset; at < near.first_rect_light_index_offset; at++) {
        let lamp = clustered_lights.data[get_clusterable_object_id(at)];
        let way = lamp.position_radius.xyz - in.position;
        var reach = getDistanceAttenuation(dot(way, way), lamp.color_inverse_square_range.w);
        if at >= near.first_spot_light_index_offset {
            // A spot stores its direction's x and z, and then its cone's scale and offset.
            let cone = lamp.light_custom_data;
            let y = sqrt(saturate(1.0 - dot(cone.xy, cone.xy))) * select(1.0, -1.0, (lamp.flags & POINT_LIGHT_FLAGS_SPOT_LIGHT_Y_NEGATIVE) != 0u);
            let within = saturate(cone.w - cone.z * dot(vec3f(cone.x, y, cone.y), normalize(way)));
            reach *= within * within;
        }
        sum += lamp.color_inverse_square_range.rgb * (reach * flipbook_response(surface.positive, surface.negative, axes, normalize(way)));
    }
    return (lights.ambient_color.rgb + sum / 3.14159265) * view.exposure;
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let effect = own_effect();
    let steps = vec4f(dpdx(in.uv), dpdy(in.uv));
    let is_flat = view.clip_from_view[3].w == 1.0;
    let gaze = select(in.position - view.world_position, -view.world_from_view[2].xyz, is_flat);
    let axes = flipbook_plane(dpdx(in.position), dpdy(in.position), steps, gaze);
    let depth = -position_world_to_view(in.position).z;
    let moment = FlipbookMoment(in.position_and_gains.x, in.position_and_gains.yz, in.frame);
    let surface = flipbook_tinted(flipbook_surface_on_quad(effect, moment, in.uv, steps, playback.emission), playback.tint, 0.0);
    var color = vec4f(surface.emission, surface.color.a);
    if effect.lit > 0.0 {
        color = flipbook_lit(surface, light_on(surface, axes, in, depth, is_flat));
    }
    @if(DISTANCE_FOG) {
        // Bevy's fog fills all that it is given, so take away its share of what the effect leaves clear.
        let clear = apply_fog(fog, vec4f(0.0), in.position, view.world_position, in.clip.xy);
        color = apply_fog(fog, color, in.position, view.world_position, in.clip.xy) - clear * (1.0 - color.a);
    }
    @if(TONEMAP_IN_SHADER) {
        let cover = flipbook_cover(color);
        color = vec4f(tone_mapping(color / cover, view.color_grading).rgb * cover, color.a);
    }
    var behind = 1e30;
    @if(DEPTH_PREPASS) behind = -depth_ndc_to_view_z(max(prepass_depth(in.clip, 0u), 1e-20));
    return color * flipbook_fade(axes.height, playback.softness, select(playback.near_fade, 0.0, is_flat), depth, behind);
}
