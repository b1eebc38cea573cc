// Bloom. `pixel` is the centre of the pixel being written, in pixels. Each level is exactly half the one before, rounded
// up, so that odd sizes lose no light. The host supplies:
//   bloom_source(place: vec2f) -> vec3f    the level being read, at a place in its pixels: bilinear, clamped to the edge

// One NaN or infinity would spread through the whole pyramid. Comparisons cannot be trusted to find them.
fn bloom_finite(color: vec3f) -> vec3f {
    let exponent = bitcast<vec3u>(color) & vec3u(0x7f800000u);
    return select(color, vec3f(0.0), exponent == vec3u(0x7f800000u));
}

fn bloom_bright(p: BloomParams, light: vec3f) -> vec3f {
    let color = max(bloom_finite(light), vec3f(0.0));
    let peak = color_peak(color);
    let knee = p.threshold * p.knee + 1e-5;
    let into_knee = clamp(peak - p.threshold + knee, 0.0, 2.0 * knee);
    let excess = max(into_knee * into_knee / (4.0 * knee), peak - p.threshold);
    return color * (min(excess, p.limit) / max(peak, 1e-5));
}

// The first level: weights of 1 3 3 1 each way. Pixels pass the threshold one by one, so moving them changes no total.
fn bloom_extract(p: BloomParams, pixel: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var at = 0; at < 16; at++) {
        let offset = vec2f(f32(at & 3), f32(at >> 2)) - 1.5;
        let weight = 0.5 - 0.25 * abs(offset);
        sum += bloom_bright(p, bloom_source(2.0 * pixel + offset)) * (weight.x * weight.y);
    }
    return sum;
}

// Weights of 1 5 10 10 5 1 each way, in nine taps.
fn bloom_halve(pixel: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var at = 0; at < 9; at++) {
        let offset = vec2f(f32(at % 3), f32(at / 3)) - 1.0;
        let weight = mix(vec2f(20.0 / 32.0), vec2f(6.0 / 32.0), abs(offset));
        sum += bloom_source(2.0 * pixel + offset * (5.0 / 3.0)) * (weight.x * weight.y);
    }
    return sum;
}

// A tent over bilinear doubling, which is weights of 1 5 7 3 or their mirror image, in four taps.
fn bloom_double(pixel: vec2f) -> vec3f {
    let inwards = sign(0.5 - fract(0.5 * pixel));
    var sum = vec3f(0.0);
    for (var at = 0; at < 4; at++) {
        let is_inner = vec2f(f32(at & 1), f32(at >> 1));
        let weight = mix(vec2f(6.0 / 16.0), vec2f(10.0 / 16.0), is_inner);
        sum += bloom_source(0.5 * pixel + inwards * mix(vec2f(-11.0 / 12.0), vec2f(0.55), is_inner)) * (weight.x * weight.y);
    }
    return sum;
}

// Glow is light with no cover, so alpha stays as it is.
fn bloom_composite(p: BloomParams, scene: vec4f, glow: vec3f) -> vec4f {
    return vec4f(bloom_finite(scene.rgb) + glow * p.intensity * p.tint, scene.a);
}
