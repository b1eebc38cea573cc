// Turns depth into moments, blurs them, and halves them into mips. The pass defines `result`, `halved`, TILE_WIDTH and TILE_HEIGHT.

struct Work {
    plan: ShadowPlan,
    // One bit for each map that is due.
    changed: u32,
    // How many of a tile's rows are results. The blur reaches into the others.
    rows: i32,
}

@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var source: texture_2d_array<f32>;

var<workgroup> tile: array<vec4f, TILE_WIDTH * TILE_HEIGHT>;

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
    return ((work.changed >> (layer / SHADOW_PARTS)) & 1u) != 0u;
}

// Columns are shuffled, so that threads which each write four in a line do not wait for the same bank of memory.
fn in_tile(place: vec2i) -> u32 {
    let column = ((place.x & 3) << 2) | (place.x >> 2);
    return u32(place.y * TILE_WIDTH + (column ^ (place.x & 2) ^ ((place.y & 1) << 2)));
}

// Blurs four texels in a line, which share all but three of their loads: across the depths, or down the tile.
fn blur(first: vec2i, map: ShadowMap, layer: u32, sigma: f32, reach: i32, is_across: bool) -> array<vec4f, 4> {
    var sums = array(EMPTY, EMPTY, EMPTY, EMPTY);
    var weights = vec4f(0.0);
    var total = 0.0;
    for (var at = -reach; at <= reach + 3; at++) {
        weights = vec4f(shadow_gaussian(f32(at), sigma) * shadow_taper(f32(at), sigma), weights.xyz);
        total += weights.x;
        var moments: vec4f;
        if is_across {
            let stored = textureLoad(source, clamp(first + vec2i(at, 0), vec2i(0), vec2i(SHADOW_SIDE - 1)), layer / SHADOW_PARTS, 0).x;
            moments = moments_of(map, stored, layer % SHADOW_PARTS);
        } else {
            moments = tile[in_tile(first + vec2i(0, at))];
        }
        sums[0] = add(sums[0], moments, weights.x, map.exponent);
        sums[1] = add(sums[1], moments, weights.y, map.exponent);
        sums[2] = add(sums[2], moments, weights.z, map.exponent);
        sums[3] = add(sums[3], moments, weights.w, map.exponent);
    }
    return array(mean(sums[0], total, map.exponent), mean(sums[1], total, map.exponent), mean(sums[2], total, map.exponent), mean(sums[3], total, map.exponent));
}

// The first two levels of one tile, with no texture in between.
@compute @workgroup_size(256)
fn blur_tile(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let layer = group.z;
    if !is_due(layer) {
        return;
    }
    let map = work.plan.maps[layer / SHADOW_PARTS];
    // The texels' own width, and interpolating between them, supply the rest of the variance.
    let sigma = sqrt(map.sigma * map.sigma - 0.25);
    let reach = min(i32(ceil(SHADOW_REACH * sigma)) - 1, (TILE_HEIGHT - work.rows) / 2);
    let corner = vec2i(group.xy) * vec2i(TILE_WIDTH, work.rows);
    let rows = min(work.rows, SHADOW_SIDE - corner.y);
    let thread = i32(index);

    let left = vec2i(4 * (thread & 3), thread >> 2);
    if left.y < rows + 2 * reach {
        var line = blur(corner + left - vec2i(0, reach), map, layer, sigma, reach, true);
        for (var at = 0; at < 4; at++) {
            tile[in_tile(left + vec2i(at, 0))] = line[at];
        }
    }
    workgroupBarrier();

    let top = vec2i(thread & 15, 4 * (thread >> 4));
    var column: array<vec4f, 4>;
    if top.y < rows {
        column = blur(top + vec2i(0, reach), map, layer, sigma, reach, false);
    }
    workgroupBarrier();
    if top.y < rows {
        for (var at = 0; at < 4; at++) {
            textureStore(result, corner + top + vec2i(0, at), layer, column[at]);
            tile[in_tile(top + vec2i(0, at))] = column[at];
        }
    }
    workgroupBarrier();

    // Texels that have just been blurred are smooth enough for a plain average, which needs none from another tile.
    let pair = vec2i(thread & 7, thread >> 3);
    if 2 * pair.y < rows {
        var sum = EMPTY;
        for (var at = 0; at < 4; at++) {
            sum = add(sum, tile[in_tile(2 * pair + vec2i(at & 1, at >> 1))], 0.25, map.exponent);
        }
        textureStore(halved, corner / 2 + pair, layer, mean(sum, 1.0, map.exponent));
    }
}

// Each later level: weights of 1 3 3 1 each way. A plain average would show its texels when a lookup widens through it.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) || !is_due(id.z) {
        return;
    }
    let exponent = work.plan.maps[id.z / SHADOW_PARTS].exponent;
    let last = vec2i(textureDimensions(source)) - 1;
    var sum = EMPTY;
    for (var at = 0; at < 16; at++) {
        let offset = vec2i(at & 3, at >> 2) - 1;
        let weight = 4.0 - 2.0 * abs(vec2f(offset) - 0.5);
        sum = add(sum, textureLoad(source, clamp(2 * vec2i(id.xy) + offset, vec2i(0), last), id.z, 0), weight.x * weight.y / 64.0, exponent);
    }
    textureStore(result, id.xy, id.z, mean(sum, 1.0, exponent));
}
