
// What the host supplies. Change these to suit your bindings.

@group(0) @binding(0) var edges_scene_texture: texture_2d<f32>;
@group(0) @binding(1) var edges_sampler: sampler;

fn edges_scene(uv: vec2f) -> vec4f {
    return textureSampleLevel(edges_scene_texture, edges_sampler, uv, 0.0);
}

// With these two as they are, lines come from colour alone.
fn edges_distance(uv: vec2f) -> f32 {
    return 1.0;
}

fn edges_normal(uv: vec2f) -> vec3f {
    return vec3f(0.0);
}
