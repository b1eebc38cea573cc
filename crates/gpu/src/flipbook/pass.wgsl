
struct View {
    view: mat4x4f,
    projection: mat4x4f,
    light: vec4f,
}

struct Book {
    grid: vec2f,
    keys: f32,
    intervals: f32,
    strength: f32,
    two_way: f32,
    is_straight: f32,
    has_normals: f32,
    pivot: vec2f,
    // The cell's size, for a source frame one unit high.
    extent: vec2f,
    // Each sheet's scale and offset.
    color: vec2f,
    emission: vec2f,
    normals: vec2f,
    motion: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> book: Book;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var color_sheet: texture_2d<f32>;
@group(1) @binding(3) var emission_sheet: texture_2d<f32>;
@group(1) @binding(4) var normal_sheet: texture_2d<f32>;
@group(1) @binding(5) var motion_sheet: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    // At, rotation, motion and emission.
    @location(2) @interpolate(flat, either) state: vec4f,
}

fn turned(vector: vec2f, angle: f32) -> vec2f {
    return vector * cos(angle) + vec2f(-vector.y, vector.x) * sin(angle);
}

@vertex
fn place(@builtin(vertex_index) at: u32, @location(0) middle: vec4f, @location(1) tint: vec4f, @location(2) state: vec4f) -> Corner {
    let uv = vec2f(f32(at & 1u), f32(at >> 1u));
    let offset = turned((uv - book.pivot) * book.extent * vec2f(middle.w, -middle.w), state.y);
    return Corner(view.projection * (view.view * vec4f(middle.xyz, 1.0) + vec4f(offset, 0.0, 0.0)), uv, tint, state);
}

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(motion_sheet, repeating, uv, 0.0);
}

// The mip follows the sprite's size alone: a steep warp would otherwise blur it.
fn read(sheet: texture_2d<f32>, range: vec2f, taps: FlipbookTaps, steps: vec4f) -> vec4f {
    let leaving = textureSampleGrad(sheet, repeating, taps.leaving, steps.xy, steps.zw);
    let mixed = mix(leaving, textureSampleGrad(sheet, repeating, taps.arriving, steps.xy, steps.zw), taps.t);
    return vec4f(mixed.rgb * range.x + range.y, mixed.a);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let steps = vec4f(dpdx(corner.uv), dpdy(corner.uv)) / book.grid.xyxy;
    let played = FlipbookLayout(book.grid, book.keys, book.intervals, book.strength * corner.state.z, book.two_way);
    // With multisampling, a pixel's centre can lie outside the sprite, in the next cell.
    let taps = flipbook_taps(played, corner.state.x, saturate(corner.uv));
    let color = read(color_sheet, book.color, taps, steps);
    var light = color.rgb * mix(1.0, color.a, book.is_straight);
    if book.has_normals > 0.0 {
        let normal = read(normal_sheet, book.normals, taps, steps).xyz;
        light *= 1.0 + view.light.w * dot(vec3f(turned(normal.xy, corner.state.y), normal.z), view.light.xyz);
    }
    return vec4f(light + read(emission_sheet, book.emission, taps, steps).rgb * corner.state.w, color.a) * corner.tint;
}
