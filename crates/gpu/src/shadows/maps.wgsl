// What the prefilter and the lookup share. The pass defines SHADOW_FILTER as one of the constants such as SHADOW_EVSM,
// and SHADOW_SIDE, SHADOW_LEVELS and SHADOW_PARTS, which is the number of layers in each map.

// See `Map` in emberkit_core::shadows.
struct ShadowMap {
    matrix: mat4x4f,
    depth: vec4f,
    depth_of_texel: vec2f,
    exponent: f32,
    sigma: f32,
    far_sigma: f32,
    spread: f32,
    texel: f32,
    widen_from: f32,
    fade_from: f32,
    end: f32,
    negative_exponent: f32,
}

struct ShadowPlan {
    forward: vec4f,
    // Each light's first map, and the one after its last.
    lights: array<vec4u, SHADOW_MAX_MAPS>,
    maps: array<ShadowMap, SHADOW_MAX_MAPS>,
}

// The filters' depth. Casters nearer the light than its range are pressed onto the range's start.
fn shadow_depth(map: ShadowMap, stored: f32) -> f32 {
    let parts = map.depth.xz * stored + map.depth.yw;
    let z = clamp(parts.x / max(parts.y, 1e-20), 0.0, 1.0);
    // The series repeats, and is back at a half when the gap nears 1.
    return select(z, 0.9 * z, SHADOW_FILTER == SHADOW_FOURIER);
}

fn shadow_exponents(map: ShadowMap) -> vec2f {
    return max(vec2f(map.exponent, map.negative_exponent), vec2f(0.25));
}
