
// The host appends: fn skin_method(blend: SkinBlend, center: vec3f) -> SkinTransform

struct Vertex {
    position: vec4f,
    normal: vec4f,
    tangent: vec4f,
}

// See `Record` in mod.rs.
struct Record {
    position: vec3f,
    next: u32,
    normal: vec3f,
    morph: u32,
    tangent: vec4f,
    center: vec4f,
}

struct Influence {
    joint: u32,
    weight: f32,
}

@group(0) @binding(0) var<storage> joints: array<SkinJoint>;
@group(0) @binding(1) var<storage> rest: array<Record>;
@group(0) @binding(2) var<storage> influences: array<Influence>;
@group(0) @binding(3) var<storage, read_write> posed: array<Vertex>;
@group(0) @binding(4) var<uniform> morph_weights: array<vec4f, 256>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&posed) {
        return;
    }
    let per_vertex = arrayLength(&influences) / arrayLength(&posed);
    let first = id.x * per_vertex;
    var blend = skin_begin(joints[influences[first].joint], influences[first].weight);
    for (var at = first + 1; at < first + per_vertex && influences[at].weight > 0.0; at++) {
        blend = skin_add(blend, joints[influences[at].joint], influences[at].weight);
    }
    let transform = skin_method(blend, rest[id.x].center.xyz);
    var vertex = rest[id.x];
    for (var at = vertex.next; at != 0u; at = rest[at].next) {
        let weight = morph_weights[rest[at].morph / 4u][rest[at].morph % 4u];
        vertex.position += weight * rest[at].position;
        vertex.normal += weight * rest[at].normal;
        vertex.tangent += weight * rest[at].tangent;
    }
    posed[id.x] = Vertex(
        vec4f(skin_position(transform, vertex.position), 1.0),
        vec4f(skin_normal(transform, vertex.normal), 0.0),
        skin_tangent(transform, vertex.tangent),
    );
}
