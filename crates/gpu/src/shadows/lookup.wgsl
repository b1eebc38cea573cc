// For the host: shadow_clip in its casters' vertex shader, and shadow_visibility where it shades.

@group(SHADOW_GROUP) @binding(0) var<uniform> shadow_plan: ShadowPlan;
@group(SHADOW_GROUP) @binding(1) var shadow_comparison: sampler_comparison;
@group(SHADOW_GROUP) @binding(2) var shadow_depths: texture_depth_2d_array;
@group(SHADOW_GROUP) @binding(3) var shadow_moments: texture_2d_array<f32>;
@group(SHADOW_GROUP) @binding(4) var shadow_blockers: texture_2d_array<f32>;
@group(SHADOW_GROUP) @binding(5) var<uniform> shadow_caster: mat4x4f;

// A caster's vertex in the map that is being drawn.
fn shadow_clip(position: vec3f) -> vec4f {
    return shadow_caster * vec4f(position, 1.0);
}

// A receiver, as one map sees it.
struct ShadowPoint {
    map: u32,
    // In texels.
    place: vec2f,
    stored: f32,
    // Of the receiver's plane, in stored depth per texel.
    slope: vec2f,
    // The stored depth that spans a texel's width.
    unit: f32,
    // The kernel's deviation, in texels.
    sigma: f32,
}

// The deviation that the coarsest mip adds.
const SHADOW_WIDEST = sqrt(0.5) * f32(1 << u32(SHADOW_LEVELS - 1));

// `dx` and `dy` are the steps to the next pixels on the receiver's surface.
fn shadow_point(index: u32, position: vec3f, dx: vec3f, dy: vec3f) -> ShadowPoint {
    let map = shadow_plan.maps[index];
    let clip = map.matrix * vec4f(position, 1.0);
    let here = clip.xyz / clip.w;
    let scale = vec3f(0.5 * SHADOW_SIDE, -0.5 * SHADOW_SIDE, 1.0);
    let step_x = map.matrix * vec4f(dx, 0.0);
    let step_y = map.matrix * vec4f(dy, 0.0);
    let x = (step_x.xyz - here * step_x.w) * (scale / clip.w);
    let y = (step_y.xyz - here * step_y.w) * (scale / clip.w);
    let unit = map.depth_of_texel.x + map.depth_of_texel.y * here.z;
    let normal = cross(x, y);
    // The slope has no limit on a surface that is edge-on to the light.
    let run = max(max(abs(normal.z), length(normal.xy) / (12.0 * unit)), 1e-30);
    let slope = normal.xy / select(run, -run, normal.z > 0.0);
    let away = dot(shadow_plan.forward, vec4f(position, 1.0));
    let sigma = mix(map.sigma, map.far_sigma, saturate((away - map.widen_from) / (map.fade_from - map.widen_from)));
    var point = ShadowPoint(index, here.xy * scale.xy + 0.5 * SHADOW_SIDE, here.z, slope, unit, sigma);
    if SHADOW_HARDENS {
        point.sigma = shadow_hardened(point);
    }
    if SHADOW_FILTER != SHADOW_PCF {
        // A kernel smaller than a pixel would sparkle.
        point.sigma = max(point.sigma, min(0.35 * sqrt(abs(normal.z)), SHADOW_WIDEST));
    }
    return point;
}

// Interpolates by hand, since 32-bit textures are not filterable everywhere.
fn shadow_bilinear(levels: texture_2d_array<f32>, point: ShadowPoint, layer: u32, level: i32, esm: vec3f) -> vec4f {
    let last = vec2i((SHADOW_SIDE >> u32(level)) - 1);
    let place = point.place * exp2(-f32(level)) - 0.5;
    let low = clamp(vec2i(floor(place)), vec2i(0), last);
    let high = min(low + 1, last);
    let t = fract(place);
    let top = mix(shadow_linear(textureLoad(levels, low, layer, level), esm), shadow_linear(textureLoad(levels, vec2i(high.x, low.y), layer, level), esm), t.x);
    let bottom = mix(shadow_linear(textureLoad(levels, vec2i(low.x, high.y), layer, level), esm), shadow_linear(textureLoad(levels, high, layer, level), esm), t.x);
    return mix(top, bottom, t.y);
}

// A texel in a form that can be interpolated. For an exponential map, `esm` is the receiver's depth, the exponent, and
// the depth beyond which the map fails; otherwise it is zero.
fn shadow_linear(texel: vec4f, esm: vec3f) -> vec4f {
    if SHADOW_FILTER == SHADOW_ESM && esm.y > 0.0 {
        return vec4f(shadow_esm(texel.x, esm.x, esm.y), step(esm.z, texel.y), 0.0, 0.0);
    }
    return texel;
}

// A quadratic spline through a mip's texels. Straight lines would show as facets, and would not match the next cascade.
fn shadow_spline(point: ShadowPoint, layer: u32, level: i32, esm: vec3f, share: f32) -> vec4f {
    let last = vec2i((SHADOW_SIDE >> u32(level)) - 1);
    let place = point.place * exp2(-f32(level));
    let t = fract(place);
    let before = 0.5 * (1.0 - t) * (1.0 - t);
    let after = 0.5 * t * t;
    var sum = vec4f(0.0);
    // A software driver runs both sides of every branch, but does leave a loop whose count is not fixed.
    for (var at = 0; at < select(0, 9, share > 0.0); at++) {
        let offset = vec2i(at % 3, at / 3) - 1;
        let weight = select(select(1.0 - before - after, before, offset < vec2i(0)), after, offset > vec2i(0));
        let texel = textureLoad(shadow_moments, clamp(vec2i(place) + offset, vec2i(0), last), layer, level);
        sum += shadow_linear(texel, esm) * (weight.x * weight.y);
    }
    return sum * share;
}

// The variance that reading a mip adds to the first level's: from halving, and from the spline.
fn shadow_added_variance(level: i32) -> f32 {
    return select(0.5 * exp2(2.0 * f32(level)) - 11.0 / 12.0, 0.0, level == 0);
}

// The moments under the point's kernel: the two mips whose variances enclose its own, mixed to match it.
fn shadow_read(point: ShadowPoint, part: u32, esm: vec3f) -> vec4f {
    let base = shadow_plan.maps[point.map].sigma;
    let added = point.sigma * point.sigma - base * base;
    let layer = point.map * SHADOW_PARTS + part;
    if added < 0.01 {
        return shadow_bilinear(shadow_moments, point, layer, 0, esm);
    }
    let level = clamp(i32(0.5 * log2(2.0 * added + 11.0 / 6.0)), 0, SHADOW_LEVELS - 2);
    let t = saturate((added - shadow_added_variance(level)) / (shadow_added_variance(level + 1) - shadow_added_variance(level)));
    return shadow_spline(point, layer, level, esm, 1.0 - t) + shadow_spline(point, layer, level + 1, esm, t);
}

// The deviation for the gap to the nearest caster. The search narrows to the penumbra that it finds, so that a tall
// caster nearby does not soften a low one's shadow.
fn shadow_hardened(point: ShadowPoint) -> f32 {
    let spread = shadow_plan.maps[point.map].spread;
    var sigma = SHADOW_WIDEST;
    for (var search = 0; search < 2; search++) {
        let wanted = clamp(log2(sigma) + 1.0, 0.0, SHADOW_LEVELS - 1.001);
        let fine = shadow_bilinear(shadow_blockers, point, point.map, i32(wanted), vec3f(0.0)).x;
        let coarse = shadow_bilinear(shadow_blockers, point, point.map, i32(wanted) + 1, vec3f(0.0)).x;
        sigma = max(min(spread * (mix(fine, coarse, fract(wanted)) - point.stored), SHADOW_WIDEST), point.sigma);
    }
    return sigma;
}

// One bilinear comparison, `offset` texels along the receiver's plane.
fn shadow_compare(point: ShadowPoint, offset: vec2f) -> f32 {
    let bias = abs(point.slope.x) + abs(point.slope.y) + 0.25 * point.unit;
    let reference = point.stored + dot(point.slope, offset) + bias;
    return textureSampleCompareLevel(shadow_depths, shadow_comparison, (point.place + offset) / SHADOW_SIDE, point.map, reference);
}

// A walk along one axis of a Gaussian. Each weight is the one before times a ratio, so no tap needs an exponential.
struct ShadowWalk {
    offset: f32,
    weight: f32,
    ratio: f32,
}

fn shadow_walk(offset: f32, sigma: f32) -> ShadowWalk {
    return ShadowWalk(offset, shadow_gaussian(offset, sigma), exp(-(offset + 0.5) / (sigma * sigma)));
}

// The offset and weight of one bilinear tap that stands for the next two texels.
fn shadow_next_tap(walk: ptr<function, ShadowWalk>, sigma: f32, decay: f32) -> vec2f {
    let at = *walk;
    let first = at.weight * shadow_taper(at.offset, sigma);
    let second = at.weight * at.ratio * shadow_taper(at.offset + 1.0, sigma);
    *walk = ShadowWalk(at.offset + 2.0, at.weight * at.ratio * at.ratio * decay, at.ratio * decay * decay);
    return vec2f(at.offset + second / (first + second + 1e-9), first + second);
}

fn shadow_pcf(point: ShadowPoint) -> f32 {
    let sigma = sqrt(point.sigma * point.sigma - 1.0 / 12.0);
    let taps = ceil(SHADOW_REACH * sigma);
    let start = 1.0 - taps - fract(point.place - 0.5);
    let decay = exp(-1.0 / (sigma * sigma));
    let row_start = shadow_walk(start.x, sigma);
    var down = shadow_walk(start.y, sigma);
    var sum = vec2f(0.0);
    for (var row = 0; row < i32(taps); row++) {
        let y = shadow_next_tap(&down, sigma, decay);
        var across = row_start;
        var row_sum = vec2f(0.0);
        for (var column = 0; column < i32(taps); column++) {
            let x = shadow_next_tap(&across, sigma, decay);
            row_sum += vec2f(shadow_compare(point, vec2f(x.x, y.x)), 1.0) * x.y;
        }
        sum += row_sum * y.y;
    }
    return sum.x / sum.y;
}

// The exponential estimate, or -1 where something behind the receiver has swamped the kernel.
fn shadow_exponential(point: ShadowPoint) -> f32 {
    let map = shadow_plan.maps[point.map];
    let d = shadow_depth(map, point.stored);
    let drop = length(point.slope) * point.sigma;
    // A sloping receiver's own texels raise the mean exponential by a known factor.
    let own = shadow_depth(map, point.stored - drop) - d;
    let limit = shadow_depth(map, point.stored - 5.0 * drop) + 4.0 / map.exponent;
    let found = shadow_read(point, 0u, vec3f(d + 0.5 * map.exponent * own * own, map.exponent, limit));
    if found.x > 1.02 || found.y > 0.0 || map.exponent * own > 1.0 {
        return -1.0;
    }
    // One blurred channel cannot tell a penumbra from a caster that is close, but the plain depth can.
    let gap = d - shadow_depth(map, textureLoad(shadow_depths, vec2i(point.place), point.map, 0));
    return saturate(1.03 * found.x) * mix(shadow_compare(point, vec2f(0.0)), 1.0, smoothstep(0.0, 4.6, gap * map.exponent));
}

// The variance and moment filters give upper bounds, whose faintest light is mostly leak.
fn shadow_cut(bound: f32) -> f32 {
    return saturate((bound - 0.025) / 0.975);
}

fn shadow_filtered(point: ShadowPoint) -> f32 {
    let map = shadow_plan.maps[point.map];
    // A sloping receiver spreads its own depth over the kernel. Moment maps see that spread, so they need the most room.
    let room = select(0.5, 1.25, SHADOW_FILTER == SHADOW_MSM);
    let d = shadow_depth(map, point.stored + room * point.sigma * length(point.slope) + 0.25 * point.unit);
    switch SHADOW_FILTER {
        case SHADOW_HARD: {
            let stored = textureLoad(shadow_depths, vec2i(point.place), point.map, 0);
            return step(stored, point.stored + dot(point.slope, 0.5 - fract(point.place)) + 0.25 * (point.unit + length(point.slope)));
        }
        case SHADOW_VSM: { return shadow_cut(shadow_vsm(shadow_read(point, 0u, vec3f(0.0)).xy, d, 2e-7)); }
        case SHADOW_EVSM: { return shadow_cut(shadow_evsm(shadow_read(point, 0u, vec3f(0.0)), d, shadow_exponents(map), vec2f(2e-6, 1e-6))); }
        case SHADOW_MSM: { return shadow_cut(shadow_msm(shadow_read(point, 0u, vec3f(0.0)), d, 3e-6, 0.375)); }
        case SHADOW_FOURIER: {
            var sum = 0.5;
            for (var part = 0u; part < SHADOW_PARTS; part++) {
                sum += shadow_fourier(shadow_read(point, part, vec3f(0.0)), d, part);
            }
            // Doubled, since a lit surface lies on the step itself.
            return saturate(2.0 * sum);
        }
        default: {
            var estimate = -1.0;
            if SHADOW_FILTER == SHADOW_ESM {
                estimate = shadow_exponential(point);
            }
            if estimate < 0.0 {
                estimate = shadow_pcf(point);
            }
            return estimate;
        }
    }
}

// Visibility in one map alone. What it does not cover is lit.
fn shadow_in_map(map: u32, position: vec3f, dx: vec3f, dy: vec3f) -> f32 {
    let point = shadow_point(map, position, dx, dy);
    if !(all(abs(point.place - 0.5 * SHADOW_SIDE) < vec2f(0.5 * SHADOW_SIDE)) && point.stored > 0.0) {
        return 1.0;
    }
    return shadow_filtered(point);
}

// Like shadow_visibility, for any stage and any control flow. `dx` and `dy` are the steps to the next pixels on the
// surface, or any two short vectors along it.
fn shadow_visibility_at(light: u32, position: vec3f, dx: vec3f, dy: vec3f) -> f32 {
    let maps = shadow_plan.lights[min(light, SHADOW_MAX_MAPS - 1u)];
    let away = dot(shadow_plan.forward, vec4f(position, 1.0));
    var map = maps.x;
    while map < maps.y && away >= shadow_plan.maps[map].end {
        map++;
    }
    // Cascades blend their visibility, not their moments, and the last fades to lit.
    var visibility = 0.0;
    var left = 1.0;
    for (; map < maps.y && left > 0.0; map++) {
        let share = left * saturate((shadow_plan.maps[map].end - away) / (shadow_plan.maps[map].end - shadow_plan.maps[map].fade_from));
        visibility += share * shadow_in_map(map, position, dx, dy);
        left -= share;
    }
    return visibility + left;
}

// How much of light number `light` reaches `position`, from 0 to 1. For fragment shaders, in uniform control flow.
fn shadow_visibility(light: u32, position: vec3f) -> f32 {
    return shadow_visibility_at(light, position, dpdx(position), dpdy(position));
}
