
// The renderer defines SHOW, GETS_CURVE, and USED_SLOTS, which has a bit for each kind of texture that any material has.

struct Frame {
    clip_of_world: mat4x4f,
    camera: mat4x4f,
    zoom: vec2f,
    perspective: f32,
    horizon: f32,
    background: vec3f,
    behind: f32,
    backdrop_scale: vec2f,
    ambient: f32,
    lamp_count: u32,
    casting_count: u32,
    fog: vec4f,
    lamps: array<Lamp, 32>,
}

const BEHIND_PLAIN = 1.0;
const BEHIND_BACKDROP = 2.0;
const SHOW_SHADOW = 1u;
const SHOW_CASCADES = 2u;

struct Material {
    color: vec4f,
    emission: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    blends: f32,
    is_double_sided: f32,
    is_unlit: f32,
    uvs: array<mat2x4f, 5>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var backdrop_sampler: sampler;
@group(0) @binding(2) var backdrop: texture_2d<f32>;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var emission_map: texture_2d<f32>;
@group(1) @binding(4) var emission_sampler: sampler;
@group(1) @binding(5) var finish_map: texture_2d<f32>;
@group(1) @binding(6) var finish_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

struct Vertex {
    @location(0) position: vec4f,
    @location(1) normal: vec4f,
    @location(2) tangent: vec4f,
    @location(3) color: vec4f,
    @location(4) uvs: vec4f,
    @location(5) x_axis: vec4f,
    @location(6) y_axis: vec4f,
    @location(7) z_axis: vec4f,
    @location(8) origin: vec4f,
    @location(9) tint_and_glow: vec4f,
    @location(10) finish: vec4f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    @location(4) uvs: vec4f,
    // Roughness and metalness, or -1 for the material's; -1 under a mirror; 1 for the floor.
    @location(5) @interpolate(flat) finish: vec4f,
    @location(6) @interpolate(flat) glow: f32,
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    let largest = color_peak(abs(vector));
    return select(vec3f(0.0), normalize(vector / largest), largest > 0.0);
}

fn placed(vertex: Vertex) -> Fragment {
    let m = mat3x3f(vertex.x_axis.xyz, vertex.y_axis.xyz, vertex.z_axis.xyz);
    let side = sign(determinant(m));
    let normal = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * vertex.normal.xyz * side;
    let tangent = vec4f(unit_or_zero(m * vertex.tangent.xyz), vertex.tangent.w * side);
    let color = vertex.color * vec4f(vertex.tint_and_glow.rgb, 1.0);
    let position = m * vertex.position.xyz + vertex.origin.xyz;
    return Fragment(vec4f(0.0), position, unit_or_zero(normal), tangent, color, vertex.uvs, vertex.finish, vertex.tint_and_glow.w);
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Fragment {
    var out = placed(vertex);
    out.clip = frame.clip_of_world * vec4f(out.position, 1.0);
    return out;
}

@vertex
fn cast_vertex(vertex: Vertex) -> Fragment {
    var out = placed(vertex);
    out.clip = shadow_clip(out.position);
    return out;
}

fn uv_of(slot: u32, uvs: vec4f) -> vec2f {
    let rows = material.uvs[slot];
    let uv = vec3f(select(uvs.xy, uvs.zw, rows[0].w > 0.0), 1.0);
    return vec2f(dot(rows[0].xyz, uv), dot(rows[1].xyz, uv));
}

fn has_map(slot: u32) -> bool {
    return ((USED_SLOTS >> slot) & 1u) != 0u && material.uvs[slot][1].w != 0.0;
}

fn read(slot: u32, map: texture_2d<f32>, filtering: sampler, uvs: vec4f) -> vec4f {
    if !has_map(slot) {
        return vec4f(1.0);
    }
    return textureSample(map, filtering, uv_of(slot, uvs));
}

fn color_of(in: Fragment) -> vec4f {
    return material.color * in.color * read(0, color_map, color_sampler, in.uvs);
}

// What blends casts a shadow where it is more than half opaque.
@fragment
fn cast_fragment(in: Fragment) {
    if color_of(in).a < select(material.cutoff, 0.5, material.blends > 0.0) {
        discard;
    }
}

fn to_eye_from(position: vec3f) -> vec3f {
    return normalize(select(frame.camera[2].xyz, frame.camera[3].xyz - position, frame.perspective > 0.0));
}

// The normal of the triangle itself, on the side that is seen.
fn facet(position: vec3f, dx: vec3f, dy: vec3f) -> vec3f {
    let normal = unit_or_zero(cross(unit_or_zero(dx), unit_or_zero(dy)));
    return faceForward(normal, -to_eye_from(position), normal);
}

fn normal_of(in: Fragment, side: f32, flat: vec3f) -> vec3f {
    return select(flat, normalize(in.normal) * side, dot(in.normal, in.normal) > 1e-6);
}

fn bumped(in: Fragment, normal: vec3f, side: f32, dx: vec3f, dy: vec3f) -> vec3f {
    if !has_map(3) {
        return normal;
    }
    let bump = (read(3, normal_map, normal_sampler, in.uvs).xyz * 2.0 - 1.0) * vec3f(vec2f(material.normal_scale), 1.0);
    let uv = uv_of(3, in.uvs);
    let uv_dx = dpdx(uv);
    let uv_dy = dpdy(uv);
    // With no tangents, they follow from how the UVs change across the screen. The map's green is up, against v.
    let turn = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    var tangent = (dx * uv_dy.y - dy * uv_dx.y) * turn;
    var bitangent = (dx * uv_dy.x - dy * uv_dx.x) * turn;
    if in.tangent.w != 0.0 {
        tangent = in.tangent.xyz;
        bitangent = cross(normal * side, tangent) * in.tangent.w;
    }
    let across = unit_or_zero(tangent - normal * dot(normal, tangent)) * bump.x + unit_or_zero(bitangent - normal * dot(normal, bitangent)) * bump.y;
    return normalize(across * side + normal * max(bump.z, 1e-3));
}

// Which side is seen: 1 for the front. It discards what is masked or culled.
fn side_of(in: Fragment, is_front: bool, alpha: f32) -> f32 {
    let side = select(-1.0, 1.0, is_front) * in.finish.z;
    if alpha < material.cutoff || (side < 0.0 && (material.is_double_sided == 0.0 || in.finish.w > 0.0)) {
        discard;
    }
    return side;
}

@fragment
fn normal_fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let flat = facet(in.position, dpdx(in.position), dpdy(in.position));
    // The floor fades into the sky, so its border must draw no line.
    let alpha = select(color_of(in).a, -2.0, in.finish.w > 0.0);
    return vec4f(normal_of(in, side_of(in, is_front, alpha), flat), 1.0);
}

fn cascade_tint(position: vec3f) -> vec3f {
    let away = dot(shadow_plan.forward, vec4f(position, 1.0));
    let tints = array(vec3f(1.0, 0.35, 0.35), vec3f(0.35, 1.0, 0.35), vec3f(0.35, 0.5, 1.0), vec3f(1.0, 1.0, 0.3));
    var tint = vec3f(1.0);
    for (var map = i32(shadow_plan.lights[0].y) - 1; map >= 0; map--) {
        tint = mix(tints[map], tint, smoothstep(shadow_plan.maps[map].fade_from, shadow_plan.maps[map].end, away));
    }
    return tint;
}

@fragment
fn mesh_fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let dx = dpdx(in.position);
    let dy = dpdy(in.position);
    let color = color_of(in);
    let side = side_of(in, is_front, color.a);
    let flat = facet(in.position, dx, dy);
    let normal = bumped(in, normal_of(in, side, flat), side, dx, dy);
    let own = read(2, finish_map, finish_sampler, in.uvs).gb * vec2f(material.roughness, material.metallic);
    let chosen = select(own, in.finish.xy, in.finish.xy >= vec2f(0.0));
    let finish = finish_of(color.rgb, chosen.y, chosen.x);
    let to_eye = to_eye_from(in.position);
    let open = mix(1.0, read(4, occlusion_map, occlusion_sampler, in.uvs).r, material.occlusion_strength);
    var light = reflected_surroundings(finish, normal, to_eye) * (open * frame.ambient);
    light += material.emission * read(1, emission_map, emission_sampler, in.uvs).rgb + color.rgb * in.glow;

    var blocked = vec3f(0.0);
    var first_visibility = 1.0;
    for (var at = 0u; at < frame.lamp_count; at++) {
        let reach = lamp_reach(frame.lamps[at], in.position);
        let facing = dot(select(normal, flat, SHOW == SHOW_SHADOW), reach.xyz);
        var visibility = f32(facing > 0.0 && reach.w > 0.0);
        if visibility > 0.0 && at < frame.casting_count {
            visibility = shadow_visibility_at(at, in.position, dx, dy);
        }
        let unshadowed = reflected(finish, normal, to_eye, reach.xyz) * frame.lamps[at].light * reach.w;
        light += unshadowed * visibility;
        blocked += unshadowed * (1.0 - visibility);
        first_visibility = select(first_visibility, visibility, at == 0u);
    }

    if SHOW == SHOW_SHADOW {
        // Undoes the curve that the picture is about to get.
        return vec4f(select(vec3f(first_visibility), color_decode_srgb(vec3f(first_visibility)), GETS_CURVE), 1.0);
    }
    light = select(light, color.rgb, material.is_unlit > 0.0);
    var alpha = select(1.0, color.a, material.blends > 0.0);
    if in.finish.w > 0.0 {
        if frame.behind >= BEHIND_BACKDROP {
            return vec4f(0.0, 0.0, 0.0, blocked.g / max(light.g + blocked.g, 1e-9));
        }
        alpha = 1.0 - smoothstep(0.25, 1.0, length(in.position.xz - frame.camera[3].xz) / frame.horizon);
    }
    if SHOW == SHOW_CASCADES {
        light *= cascade_tint(in.position);
    }
    let fog = fog_at(frame.fog, distance(in.position, frame.camera[3].xyz));
    return vec4f(mix(min(light, vec3f(6e4)), fog.rgb, fog.a), 1.0) * alpha;
}

struct SkyFragment {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) at: u32) -> SkyFragment {
    let place = vec2f(f32(at & 1u) * 4.0 - 1.0, f32(at & 2u) * 2.0 - 1.0);
    return SkyFragment(vec4f(place, 0.0, 1.0), place);
}

@fragment
fn sky_fragment(in: SkyFragment) -> @location(0) vec4f {
    if SHOW == SHOW_SHADOW {
        return vec4f(1.0);
    }
    if frame.behind >= BEHIND_BACKDROP {
        // With nothing behind, the texture is a clear one.
        return textureSampleLevel(backdrop, backdrop_sampler, 0.5 + vec2f(0.5, -0.5) * in.place * frame.backdrop_scale, 0.0);
    }
    if frame.fog.a > 0.0 && frame.behind != BEHIND_PLAIN {
        return vec4f(frame.fog.rgb, 1.0);
    }
    let direction = normalize((frame.camera * vec4f(in.place / frame.zoom * frame.perspective, -1.0, 0.0)).xyz);
    let sky = surroundings(vec3f(0.0, max(direction.y, 0.0) + 0.02, 0.0), 0.0) * frame.ambient;
    return vec4f(select(sky, frame.background, frame.behind == BEHIND_PLAIN), 1.0);
}
