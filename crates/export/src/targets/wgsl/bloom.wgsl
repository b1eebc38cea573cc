
// What the host supplies. Change these to suit your bindings.

@group(0) @binding(0) var bloom_level: texture_2d<f32>;
@group(0) @binding(1) var bloom_sampler: sampler;

fn bloom_source(place: vec2f) -> vec3f {
    return textureSampleLevel(bloom_level, bloom_sampler, place / vec2f(textureDimensions(bloom_level)), 0.0).rgb;
}
