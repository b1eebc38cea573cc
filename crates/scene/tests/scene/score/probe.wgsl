
struct Point {
    position: vec4f,
    dx: vec4f,
    dy: vec4f,
}

// See `Sample`.
struct Sample {
    visibility: f32,
    reference: f32,
    map: f32,
    fade: f32,
    in_map: f32,
    in_next: f32,
    falls_back: f32,
    sigma: f32,
}

@group(0) @binding(0) var<storage> points: array<Point>;
@group(0) @binding(1) var<storage, read_write> samples: array<Sample>;

// Compares with every texel under the same Gaussian, along the receiver's plane.
fn brute_force(map: u32, at: Point) -> f32 {
    let point = shadow_point(map, at.position.xyz, at.dx.xyz, at.dy.xyz);
    let sigma = sqrt(point.sigma * point.sigma - 1.0 / 12.0);
    let reach = i32(ceil(3.0 * sigma));
    let side = 2 * reach + 1;
    var sum = vec2f(0.0);
    for (var step = 0; step < side * side; step++) {
        let texel = vec2i(floor(point.place)) + vec2i(step % side, step / side) - reach;
        let offset = vec2f(texel) + 0.5 - point.place;
        let plane = point.stored + dot(point.slope, offset) + 0.5 * (point.unit + length(point.slope));
        let is_inside = all(texel >= vec2i(0)) && all(texel < vec2i(SHADOW_SIDE)) && point.stored > 0.0;
        sum += vec2f(f32(!is_inside || plane >= textureLoad(shadow_depths, texel, map, 0)), 1.0) * shadow_gaussian(length(offset), sigma);
    }
    return sum.x / sum.y;
}

@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&points) {
        return;
    }
    let at = points[id.x];
    let away = dot(shadow_plan.forward, at.position);
    let last = shadow_plan.lights[0].y - 1u;
    var map = 0u;
    while map < last && away >= shadow_plan.maps[map].end {
        map++;
    }
    let fade = saturate((away - shadow_plan.maps[map].fade_from) / (shadow_plan.maps[map].end - shadow_plan.maps[map].fade_from));
    var alone = vec2f(1.0);
    var reference = vec2f(1.0);
    for (var next = 0u; next < min(select(1u, 2u, fade > 0.0), last - map + 1u); next++) {
        alone[next] = shadow_in_map(map + next, at.position.xyz, at.dx.xyz, at.dy.xyz);
        reference[next] = brute_force(map + next, at);
    }
    let point = shadow_point(map, at.position.xyz, at.dx.xyz, at.dy.xyz);
    let falls_back = SHADOW_FILTER == SHADOW_ESM && shadow_exponential(point) < 0.0;
    let visibility = shadow_visibility_at(0, at.position.xyz, at.dx.xyz, at.dy.xyz);
    samples[id.x] = Sample(visibility, mix(reference.x, reference.y, fade), f32(map), fade, alone.x, alone.y, f32(falls_back), point.sigma);
}
