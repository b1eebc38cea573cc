
struct View {
    view: mat4x4f,
    projection: mat4x4f,
    light: vec4f,
}

struct Constants {
    grid: vec2f,
    keys: f32,
    intervals: f32,
    strength: f32,
    two_way: f32,
    straight: f32,
    gain: f32,
    insets: vec4f,
    emission: vec2f,
    normal: vec2f,
    // Relative to the middle of a source frame one unit high: left, top, width and height.
    quad: vec4f,
    // What a pass that is shown alone is offset by, and in w 1 if the flipbook is additive.
    offset_and_additive: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> constants: Constants;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var color_sheet: texture_2d<f32>;
@group(1) @binding(3) var emission_sheet: texture_2d<f32>;
@group(1) @binding(4) var normal_sheet: texture_2d<f32>;
@group(1) @binding(5) var motion_sheet: texture_2d<f32>;
@group(1) @binding(6) var key_table: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    // At, rotation, motion and emission.
    @location(2) @interpolate(flat, either) state: vec4f,
    @location(3) @interpolate(flat, either) gains: vec2f,
}

fn turned(vector: vec2f, angle: f32) -> vec2f {
    return vector * cos(angle) + vec2f(-vector.y, vector.x) * sin(angle);
}

fn book_with(motion: f32) -> Flipbook {
    let cells = FlipbookLayout(constants.grid, constants.keys, constants.intervals, constants.strength * motion, constants.two_way);
    return Flipbook(cells, constants.straight, constants.gain, constants.offset_and_additive.w, constants.insets);
}

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(motion_sheet, repeating, uv, 0.0);
}

fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f {
    switch role {
        case FLIPBOOK_EMISSION: { return textureSampleGrad(emission_sheet, repeating, uv, steps.xy, steps.zw); }
        case FLIPBOOK_NORMAL: { return textureSampleGrad(normal_sheet, repeating, uv, steps.xy, steps.zw); }
        default: { return textureSampleGrad(color_sheet, repeating, uv, steps.xy, steps.zw); }
    }
}

fn flipbook_table(row: i32) -> vec4f {
    return textureLoad(key_table, vec2i(row & 1, row >> 1u), 0);
}

// The quad is the cell's own box, so empty space around it costs nothing.
@vertex
fn place(@builtin(vertex_index) at: u32, @location(0) middle: vec4f, @location(1) tint: vec4f, @location(2) state: vec4f) -> Corner {
    let uv = vec2f(f32(at & 1u), f32(at >> 1u));
    let moment = flipbook_moment_at(book_with(1.0), state.x);
    let corner = constants.quad.xy + (moment.frame.xy + uv * moment.frame.zw) * constants.quad.zw;
    let offset = turned(corner * vec2f(middle.w, -middle.w), state.y);
    let clip = view.projection * (view.view * vec4f(middle.xyz, 1.0) + vec4f(offset, 0.0, 0.0));
    return Corner(clip, uv, tint, state, moment.gains);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let steps = vec4f(dpdx(corner.uv), dpdy(corner.uv));
    let book = book_with(corner.state.z);
    let moment = FlipbookMoment(corner.state.x, corner.gains, vec4f(0.0));
    let taps = flipbook_lookup(book, moment, corner.uv, steps);
    let color = flipbook_color(book, moment, taps, steps) + vec4f(constants.offset_and_additive.xyz, 0.0);
    let passes = FlipbookPasses(constants.emission * corner.state.w, constants.normal);
    let light = vec4f(turned(view.light.xy, -corner.state.y), view.light.zw);
    return flipbook_shaded(book, passes, taps, steps, color, light) * corner.tint;
}
