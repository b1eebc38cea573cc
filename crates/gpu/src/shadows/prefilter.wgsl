// Turns depth into moments, blurs them, and halves them into mips. The pass defines `result`, `halved`, TILE_WIDTH and TILE_HEIGHT.

struct Work {
    plan: ShadowPlan,
    // One bit for each map that is due.
    changed: u32,
    // How many of a tile's columns are results. The blur reaches into the others.
    columns: i32,
}

@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var source: texture_2d_array<f32>;

var<workgroup> tile: array<vec4f, TILE_WIDTH * (TILE_HEIGHT + 1)>;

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

// Even rows come first and each column has a spare place, so that neighbouring threads use different banks of memory.
fn in_tile(place: vec2i) -> i32 {
    return place.x * (TILE_HEIGHT + 1) + (place.y >> 1) + (place.y & 1) * (TILE_HEIGHT / 2);
}

// Four texels in the direction of a blur, which share all but three of their loads.
alias Line = array<vec4f, 4>;

fn add_to_line(line: Line, moments: vec4f, weights: vec4f, exponent: f32) -> Line {
    return Line(add(line[0], moments, weights.x, exponent), add(line[1], moments, weights.y, exponent), add(line[2], moments, weights.z, exponent), add(line[3], moments, weights.w, exponent));
}

fn mean_of_line(line: Line, total: f32, exponent: f32) -> Line {
    return Line(mean(line[0], total, exponent), mean(line[1], total, exponent), mean(line[2], total, exponent), mean(line[3], total, exponent));
}

fn tap(place: vec2i, map: ShadowMap, layer: u32, is_down: bool) -> vec4f {
    if !is_down {
        return tile[in_tile(place)];
    }
    let stored = textureLoad(source, clamp(place, vec2i(0), vec2i(SHADOW_SIDE - 1)), layer / SHADOW_PARTS, 0).x;
    return moments_of(map, stored, layer % SHADOW_PARTS);
}

// Blurs two lines side by side: down the depths, or across the tile.
fn blur(first: vec2i, map: ShadowMap, layer: u32, sigma: f32, reach: i32, is_down: bool) -> array<Line, 2> {
    let along = select(vec2i(1, 0), vec2i(0, 1), is_down);
    var near = Line(EMPTY, EMPTY, EMPTY, EMPTY);
    var far = near;
    var weights = vec4f(0.0);
    var total = 0.0;
    for (var at = -reach; at <= reach + 3; at += 2) {
        let place = first + at * along;
        let taps = array(tap(place, map, layer, is_down), tap(place + along.yx, map, layer, is_down), tap(place + along, map, layer, is_down), tap(place + 1, map, layer, is_down));
        let earlier = vec4f(shadow_gaussian(f32(at), sigma) * shadow_taper(f32(at), sigma), weights.xyz);
        weights = vec4f(shadow_gaussian(f32(at + 1), sigma) * shadow_taper(f32(at + 1), sigma), earlier.xyz);
        total += weights.x + weights.y;
        near = add_to_line(add_to_line(near, taps[0], earlier, map.exponent), taps[2], weights, map.exponent);
        far = add_to_line(add_to_line(far, taps[1], earlier, map.exponent), taps[3], weights, map.exponent);
    }
    return array(mean_of_line(near, total, map.exponent), mean_of_line(far, total, map.exponent));
}

fn keep_column(top: vec2i, line: Line) {
    tile[in_tile(top)] = line[0];
    tile[in_tile(top + vec2i(0, 1))] = line[1];
    tile[in_tile(top + vec2i(0, 2))] = line[2];
    tile[in_tile(top + vec2i(0, 3))] = line[3];
}

// Texels that have just been blurred are smooth enough for a plain average, which needs none from another thread.
fn store_quad(corner: vec2i, layer: u32, quad: array<vec4f, 4>, exponent: f32) {
    textureStore(result, corner, layer, quad[0]);
    textureStore(result, corner + vec2i(1, 0), layer, quad[1]);
    textureStore(result, corner + vec2i(0, 1), layer, quad[2]);
    textureStore(result, corner + 1, layer, quad[3]);
    let top = add(add(EMPTY, quad[0], 1.0, exponent), quad[1], 1.0, exponent);
    textureStore(halved, corner / 2, layer, mean(add(add(top, quad[2], 1.0, exponent), quad[3], 1.0, exponent), 4.0, exponent));
}

// The first two levels of one tile, with no texture in between.
@compute @workgroup_size(128)
fn blur_tile(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) index: u32) {
    let layer = group.z;
    if !is_due(layer) {
        return;
    }
    let map = work.plan.maps[layer / SHADOW_PARTS];
    // The texels' own width, and interpolating between them, supply the rest of the variance.
    let sigma = sqrt(map.sigma * map.sigma - 0.25);
    let reach = min(i32(ceil(SHADOW_REACH * sigma)) - 1, (TILE_WIDTH - work.columns) / 2);
    let corner = vec2i(group.yx) * vec2i(work.columns, TILE_HEIGHT);
    let columns = min(work.columns, SHADOW_SIDE - corner.x);
    let thread = i32(index);

    let top = vec2i(2 * (thread & 31), 4 * (thread >> 5));
    if top.x < columns + 2 * reach {
        let lines = blur(corner + top - vec2i(reach, 0), map, layer, sigma, reach, true);
        keep_column(top, lines[0]);
        keep_column(top + vec2i(1, 0), lines[1]);
    }
    workgroupBarrier();

    let left = vec2i(4 * (thread >> 3), 2 * (thread & 7));
    if left.x < columns {
        let lines = blur(left + vec2i(reach, 0), map, layer, sigma, reach, false);
        store_quad(corner + left, layer, array(lines[0][0], lines[0][1], lines[1][0], lines[1][1]), map.exponent);
        store_quad(corner + left + vec2i(2, 0), layer, array(lines[0][2], lines[0][3], lines[1][2], lines[1][3]), map.exponent);
    }
}

// Weights of 1 3 3 1. A plain average would show its texels when a lookup widens through it.
fn binomial(line: Line, exponent: f32) -> vec4f {
    let first_half = add(add(EMPTY, line[0], 1.0, exponent), line[1], 3.0, exponent);
    return mean(add(add(first_half, line[2], 3.0, exponent), line[3], 1.0, exponent), 8.0, exponent);
}

fn finer(texel: vec2i, layer: u32) -> vec4f {
    return textureLoad(source, clamp(texel, vec2i(0), vec2i(textureDimensions(source)) - 1), layer, 0);
}

fn halve_row(x: i32, y: i32, layer: u32, exponent: f32) -> vec4f {
    return binomial(Line(finer(vec2i(x - 1, y), layer), finer(vec2i(x, y), layer), finer(vec2i(x + 1, y), layer), finer(vec2i(x + 2, y), layer)), exponent);
}

// Each later level.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(result)) || !is_due(id.z) {
        return;
    }
    let exponent = work.plan.maps[id.z / SHADOW_PARTS].exponent;
    let at = 2 * vec2i(id.xy);
    let rows = Line(halve_row(at.x, at.y - 1, id.z, exponent), halve_row(at.x, at.y, id.z, exponent), halve_row(at.x, at.y + 1, id.z, exponent), halve_row(at.x, at.y + 2, id.z, exponent));
    textureStore(result, id.xy, id.z, binomial(rows, exponent));
}
