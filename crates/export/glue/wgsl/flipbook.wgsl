
// What the host supplies. Change these to suit your bindings.

@group(0) @binding(0) var flipbook_motion_sheet: texture_2d<f32>;
@group(0) @binding(1) var flipbook_sampler: sampler;

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(flipbook_motion_sheet, flipbook_sampler, uv, 0.0);
}
