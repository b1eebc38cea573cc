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
    insets: vec4f,
    additive: f32,
    age: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> playback: Playback;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var color_sheet: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var color_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var motion_sheet: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var motion_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var key_table: texture_2d<f32>;

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(motion_sheet, motion_sampler, uv, 0.0);
}

fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f {
    return textureSampleGrad(color_sheet, color_sampler, uv, steps.xy, steps.zw);
}

fn flipbook_table(row: i32) -> vec4f {
    return textureLoad(key_table, vec2i(row & 1, row >> 1u), 0);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let cells = FlipbookLayout(playback.grid, playback.keys, playback.intervals, playback.strength, playback.two_way);
    let book = Flipbook(cells, playback.straight, playback.gain, playback.additive, playback.insets);
    return flipbook_play(book, playback.age, in.uv, vec4f(dpdx(in.uv), dpdy(in.uv)));
}
