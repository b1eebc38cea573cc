// Turns depth into moments, blurs them across and then down, and halves them into mips. The pass defines `result`.

@group(0) @binding(0) var<uniform> plan: ShadowPlan;
// One bit for each map that is due.
@group(0) @binding(1) var<uniform> changed: vec4u;
@group(0) @binding(2) var source: texture_2d_array<f32>;

fn moments_of(map: ShadowMap, stored: f32, part: u32) -> vec4f {
    let z = shadow_depth(map, stored);
    switch SHADOW_FILTER {
        case SHADOW_VSM: { return shadow_vsm_moments(z).xyxy; }
        case SHADOW_ESM: { return vec4f(z); }
        case SHADOW_EVSM: { return shadow_evsm_moments(z, shadow_exponents(map)); }
        case SHADOW_MSM: { return shadow_msm_moments(z); }
        case SHADOW_FOURIER: { return shadow_fourier_moments(z, part); }
        default: { return vec4f(stored); }
    }
}

// An exponential map also keeps the greatest depth under its kernel. The blocker map keeps only the nearest caster.
const EMPTY = select(vec4f(0.0), vec4f(-1e9, 0.0, 0.0, 0.0), SHADOW_FILTER == SHADOW_ESM);

fn add(sum: vec4f, moments: vec4f, weight: f32, exponent: f32) -> vec4f {
    switch SHADOW_FILTER {
        case SHADOW_ESM: { return vec4f(shadow_esm_add(sum.xy, moments.x, weight, exponent), max(sum.z, moments.y * sign(weight)), 0.0); }
        case SHADOW_BLOCKERS: { return max(sum, moments * sign(weight)); }
        default: { return sum + moments * weight; }
    }
}

fn mean(sum: vec4f, total: f32, exponent: f32) -> vec4f {
    switch SHADOW_FILTER {
        case SHADOW_ESM: { return vec4f(shadow_esm_mean(sum.xy, total, exponent), sum.zzz); }
        case SHADOW_BLOCKERS: { return sum; }
        default: { return sum * (1.0 / total); }
    }
}

fn is_due(layer: u32) -> bool {
    return ((changed.x >> (layer / SHADOW_PARTS)) & 1u) != 0u;
}

// Blurs four texels in a line, which share all but three of their loads.
fn blur(first: vec2i, way: vec2i, layer: u32, is_across: bool) {
    if !is_due(layer) {
        return;
    }
    let map = plan.maps[layer / SHADOW_PARTS];
    // The texels' own width, and interpolating between them, supply the rest of the variance.
    let sigma = sqrt(map.sigma * map.sigma - 0.25);
    let reach = i32(ceil(SHADOW_REACH * sigma)) - 1;
    var sums = array(EMPTY, EMPTY, EMPTY, EMPTY);
    var weights = vec4f(0.0);
    var total = 0.0;
    for (var at = -reach; at <= reach + 3; at++) {
        weights = vec4f(shadow_gaussian(f32(at), sigma) * shadow_taper(f32(at), sigma), weights.xyz);
        total += weights.x;
        var moments = textureLoad(source, clamp(first + at * way, vec2i(0), vec2i(SHADOW_SIDE - 1)), select(layer, layer / SHADOW_PARTS, is_across), 0);
        if is_across {
            moments = moments_of(map, moments.x, layer % SHADOW_PARTS);
        }
        sums[0] = add(sums[0], moments, weights.x, map.exponent);
        sums[1] = add(sums[1], moments, weights.y, map.exponent);
        sums[2] = add(sums[2], moments, weights.z, map.exponent);
        sums[3] = add(sums[3], moments, weights.w, map.exponent);
    }
    textureStore(result, first, layer, mean(sums[0], total, map.exponent));
    textureStore(result, first + way, layer, mean(sums[1], total, map.exponent));
    textureStore(result, first + 2 * way, layer, mean(sums[2], total, map.exponent));
    textureStore(result, first + 3 * way, layer, mean(sums[3], total, map.exponent));
}

// Each workgroup covers 16 x 32 texels.
@compute @workgroup_size(4, 32)
fn across(@builtin(global_invocation_id) id: vec3u) {
    blur(vec2i(id.xy) * vec2i(4, 1), vec2i(1, 0), id.z, true);
}

@compute @workgroup_size(16, 8)
fn down(@builtin(global_invocation_id) id: vec3u) {
    blur(vec2i(id.xy) * vec2i(1, 4), vec2i(0, 1), id.z, false);
}

// Weights of 1 3 3 1 each way. A plain average would show its texels when a lookup widens through it.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) || !is_due(id.z) {
        return;
    }
    let exponent = plan.maps[id.z / SHADOW_PARTS].exponent;
    let last = vec2i(textureDimensions(source)) - 1;
    var sum = EMPTY;
    for (var at = 0; at < 16; at++) {
        let offset = vec2i(at & 3, at >> 2) - 1;
        let weight = 4.0 - 2.0 * abs(vec2f(offset) - 0.5);
        sum = add(sum, textureLoad(source, clamp(2 * vec2i(id.xy) + offset, vec2i(0), last), id.z, 0), weight.x * weight.y / 64.0, exponent);
    }
    textureStore(result, id.xy, id.z, mean(sum, 1.0, exponent));
}
