
// What the host supplies. Change these to suit your bindings.

@group(0) @binding(0) var haze_scene_texture: texture_2d<f32>;
@group(0) @binding(1) var haze_sampler: sampler;
@group(0) @binding(2) var haze_maps_texture: texture_2d<f32>;

fn haze_scene(uv: vec2f) -> vec4f {
    return textureSampleLevel(haze_scene_texture, haze_sampler, uv, 0.0);
}

fn haze_maps(uv: vec2f) -> vec2f {
    return textureSampleLevel(haze_maps_texture, haze_sampler, uv, 0.0).xy;
}

fn haze_distance(uv: vec2f) -> f32 {
    return 1.0 / (0.1 + 0.9 * haze_maps(uv).x);
}

fn haze_title(uv: vec2f) -> vec4f {
    return vec4f(0.0);
}
