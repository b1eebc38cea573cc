#import bevy_pbr::forward_io::VertexOutput

{{kernel}}
struct Playback {
    grid: vec2f,
    keys: f32,
    intervals: f32,
    strength: f32,
    two_way: f32,
    straight: f32,
    gain: f32,
    age: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> playback: Playback;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var color_sheet: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var color_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var motion_sheet: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var motion_sampler: sampler;

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(motion_sheet, motion_sampler, uv, 0.0);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let book = FlipbookLayout(playback.grid, playback.keys, playback.intervals, playback.strength, playback.two_way);
    let taps = flipbook_taps(book, flipbook_position(book, playback.age), in.uv);
    let mixed = mix(textureSample(color_sheet, color_sampler, taps.leaving), textureSample(color_sheet, color_sampler, taps.arriving), taps.t);
    return vec4f(mixed.rgb * playback.gain * mix(1.0, mixed.a, playback.straight), mixed.a);
}
