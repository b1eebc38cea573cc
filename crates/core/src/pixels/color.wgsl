// The sRGB curve (IEC 61966-2-1), and alpha.

fn color_decode_srgb(value: vec3f) -> vec3f {
    let curved = pow(max(value + 0.055, vec3f(0.0)) / 1.055, vec3f(2.4));
    return mix(curved, value / 12.92, step(value, vec3f(0.04045)));
}

fn color_encode_srgb(light: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(light, vec3f(0.0)), vec3f(1.0 / 2.4)) - 0.055;
    return mix(curved, light * 12.92, step(light, vec3f(0.0031308)));
}

fn color_peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Straight alpha for a premultiplied pixel that may glow: alpha rises until it can carry the colour.
fn color_unpremultiply(pixel: vec4f) -> vec4f {
    let alpha = min(max(pixel.a, color_peak(pixel.rgb)), 1.0);
    return vec4f(pixel.rgb / max(alpha, 1e-6), alpha);
}
