
// What the host supplies. Change these to suit your bindings.

@group(0) @binding(0) var flipbook_motion_sheet: texture_2d<f32>;
@group(0) @binding(1) var flipbook_sampler: sampler;
@group(0) @binding(8) var flipbook_color_sheet: texture_2d<f32>;
@group(0) @binding(9) var flipbook_key_table: texture_2d<f32>;

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(flipbook_motion_sheet, flipbook_sampler, uv, 0.0);
}

// For a lit or glowing effect, read the pass that `role` names.
fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f {
    return textureSampleGrad(flipbook_color_sheet, flipbook_sampler, uv, steps.xy, steps.zw);
}

fn flipbook_table(row: i32) -> vec4f {
    return textureLoad(flipbook_key_table, vec2i(row & 1, row >> 1u), 0);
}
