// The pass defines HAS_PASSES, and `distance_behind(pixel)` for its kind of depth.

struct Surroundings {
    view: mat4x4f,
    projection: mat4x4f,
    depth_fraction: vec4f,
    fog: vec4f,
    ambient: vec3f,
    lamp_count: u32,
    // In the camera's space.
    lamps: array<Lamp, 32>,
}

struct Constants {
    rows: array<vec4f, 6>,
    // What a pass that is shown alone is offset by.
    offset: vec4f,
}

@group(0) @binding(0) var<uniform> around: Surroundings;
@group(1) @binding(0) var<uniform> constants: Constants;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var color_sheet: texture_2d<f32>;
@group(1) @binding(3) var emission_sheet: texture_2d<f32>;
@group(1) @binding(4) var lighting_sheet: texture_2d<f32>;
@group(1) @binding(5) var motion_sheet: texture_2d<f32>;
@group(1) @binding(6) var key_table: texture_2d<f32>;

struct Sprite {
    // Position and height.
    @location(0) place: vec4f,
    @location(1) tint: vec4f,
    // At, rotation, motion and emission.
    @location(2) state: vec4f,
    // Upright, at its base, softness and near fade.
    @location(3) look: vec4f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) position: vec3f,
    @location(2) @interpolate(flat, either) tint: vec4f,
    // At, the quad's height, motion and emission.
    @location(3) @interpolate(flat, either) state: vec4f,
    @location(4) @interpolate(flat, either) gains_and_fades: vec4f,
    @location(5) @interpolate(flat, either) right: vec3f,
    @location(6) @interpolate(flat, either) up: vec3f,
}

fn effect_with(motion: f32) -> FlipbookEffect {
    let rows = constants.rows;
    // With constant zeros for what it lacks, a plain flipbook's shader loses all the code for light.
    let traits = select(vec4f(rows[5].x, 0.0, 0.0, rows[5].w), rows[5], HAS_PASSES);
    return flipbook_effect(rows[0], rows[1] * vec4f(motion, 1.0, 1.0, 1.0), rows[2], select(vec4f(0.0), rows[3], HAS_PASSES), rows[4], traits);
}

fn flipbook_motion(uv: vec2f) -> vec4f {
    return textureSampleLevel(motion_sheet, repeating, uv, 0.0);
}

fn flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f {
    switch role {
        case FLIPBOOK_EMISSION: { return textureSampleGrad(emission_sheet, repeating, uv, steps.xy, steps.zw); }
        case FLIPBOOK_LIGHTING: { return textureSampleGrad(lighting_sheet, repeating, uv, steps.xy, steps.zw); }
        default: { return textureSampleGrad(color_sheet, repeating, uv, steps.xy, steps.zw); }
    }
}

fn flipbook_table(row: i32) -> vec4f {
    return textureLoad(key_table, vec2i(row & 1, row >> 1u), 0);
}

// The quad is the cell's own box, so empty space around it costs nothing.
@vertex
fn place(@builtin(vertex_index) at: u32, sprite: Sprite) -> Corner {
    let uv = vec2f(f32(at & 1u), f32(at >> 1u));
    let effect = effect_with(1.0);
    let moment = flipbook_moment_at(effect.book, sprite.state.x);
    let axes = flipbook_billboard(around.view[1].xyz, sprite.look.x, sprite.state.y, sprite.place.w * effect.quad.w);
    let point = flipbook_point(effect, flipbook_tight(moment, uv), sprite.look.y) * sprite.place.w;
    let position = (around.view * vec4f(sprite.place.xyz, 1.0)).xyz + axes.right * point.x + axes.up * point.y;
    let state = vec4f(sprite.state.x, axes.height, sprite.state.zw);
    // Nothing is near an orthographic camera.
    let fades = sprite.look.zw * vec2f(1.0, abs(around.projection[2].w));
    return Corner(around.projection * vec4f(position, 1.0), uv, position, sprite.tint, state, vec4f(moment.gains, fades), axes.right, axes.up);
}

fn distance_of(stored: f32) -> f32 {
    let parts = around.depth_fraction.xz * stored + around.depth_fraction.yw;
    // The sky of an infinite projection divides by zero.
    return select(parts.x / parts.y, 1e30, parts.y == 0.0);
}

fn light_on(surface: FlipbookSurface, corner: Corner) -> vec3f {
    let across = cross(corner.up, corner.right);
    let axes = FlipbookAxes(corner.right, corner.up, across * select(1.0, -1.0, around.projection[2].w > 0.0), 0.0);
    var light = around.ambient;
    for (var at = 0u; at < around.lamp_count; at++) {
        let reach = lamp_reach(around.lamps[at], corner.position);
        light += around.lamps[at].light * (reach.w * flipbook_response(surface.positive, surface.negative, axes, reach.xyz) / 3.14159265);
    }
    return light;
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4f {
    let effect = effect_with(corner.state.z);
    let moment = FlipbookMoment(corner.state.x, corner.gains_and_fades.xy, vec4f(0.0));
    let surface = flipbook_surface(effect, moment, corner.uv, vec4f(dpdx(corner.uv), dpdy(corner.uv)), corner.state.w);
    var color = vec4f(surface.emission, surface.color.a);
    if effect.lit > 0.0 {
        color = flipbook_lit(surface, light_on(surface, corner));
    }
    color = (color + constants.offset) * corner.tint;
    if around.fog.a > 0.0 {
        color = flipbook_fogged(color, fog_at(around.fog, length(corner.position)));
    }
    let fades = corner.gains_and_fades.zw;
    return color * flipbook_fade(corner.state.y, fades.x, fades.y, abs(corner.position.z), distance_behind(vec2u(corner.clip.xy)));
}
