// A flipbook as a material: what each point is made of, how it takes light, and how it fades into a scene.
//
//   let surface = flipbook_surface_on_quad(effect, flipbook_moment(effect.book, age), uv, steps, 1.0);
//   var light = ambient;
//   light += lamp * flipbook_response(surface.positive, surface.negative, axes, to_lamp);    for each lamp
//   let color = flipbook_fogged(flipbook_lit(surface, light), fog) * flipbook_fade(...);
//
// A light of 1 makes a white surface that faces it white.

// All that a bake says, besides its sheets and its table.
struct FlipbookEffect {
    book: Flipbook,
    // Each pass's scale and offset. A scale of zero means that there is no such pass.
    emission: vec2f,
    normal: vec2f,
    // The scale of the second six-way map. If there is one, the colour sheet is the first.
    six_way: f32,
    // 1 if it takes the scene's light, and else 0.
    lit: f32,
    // The quad that holds every box, from the middle of a source frame one unit high: left, top, width and height.
    quad: vec4f,
    // How far below that middle the effect ever reaches.
    base: f32,
}

// One point of a sprite. Its colours are premultiplied.
struct FlipbookSurface {
    // What it reflects of even light, and its alpha.
    color: vec4f,
    // How much of that a light brings out from the right, the top and the back.
    positive: vec3f,
    // The same from the left, the bottom and the front.
    negative: vec3f,
    // Its own light, which is all the colour of an unlit effect.
    emission: vec3f,
}

// A sprite's frame, in the space of the lights.
struct FlipbookAxes {
    right: vec3f,
    up: vec3f,
    away: vec3f,
    // Of its quad.
    height: f32,
}

// An effect from the six rows of numbers that stand for it.
fn flipbook_effect(cells: vec4f, playback: vec4f, insets: vec4f, passes: vec4f, quad: vec4f, traits: vec4f) -> FlipbookEffect {
    let book = Flipbook(FlipbookLayout(cells.xy, cells.z, cells.w, playback.x, playback.y), playback.z, playback.w, traits.x, insets);
    return FlipbookEffect(book, passes.xy, passes.zw, traits.y, traits.z, quad, traits.w);
}

// A particle's age in the effect. A one-shot spans its `life`, which runs from 0 to 1. A loop counts `laps` instead.
fn flipbook_age(book: Flipbook, life: f32, laps: f32) -> f32 {
    return select(life, fract(laps), book.cells.intervals == book.cells.keys);
}

// For an engine that picks a cell itself: from the sheet's uv and the share of the next cell, the cell's uv and the age.
fn flipbook_sub_image(book: Flipbook, uv: vec2f, share: f32) -> vec3f {
    let place = uv * book.cells.grid;
    let cell = floor(place);
    return vec3f(place - cell, (cell.y * book.cells.grid.x + cell.x + share) / max(book.cells.intervals, 1.0));
}

// The axes of a billboard in the camera's space, where z is towards the viewer. With `upright` at 1 it turns only about
// `up`. `rotation` is anticlockwise, in radians.
fn flipbook_billboard(up: vec3f, upright: f32, rotation: f32, height: f32) -> FlipbookAxes {
    let stem = normalize(mix(vec3f(0.0, 1.0, 0.0), up, upright));
    // The small term settles it when seen from straight above.
    let side = normalize(vec3f(stem.y + 1e-6, -stem.x, 0.0));
    let turn = vec2f(cos(rotation), sin(rotation));
    return FlipbookAxes(side * turn.x + stem * turn.y, stem * turn.x - side * turn.y, cross(stem, side), height);
}

// The axes of any mesh, from how its position and uv change across the screen. `view` points from the eye into the scene.
fn flipbook_plane(dx: vec3f, dy: vec3f, steps: vec4f, view: vec3f) -> FlipbookAxes {
    let area = steps.x * steps.w - steps.y * steps.z;
    let right = (dx * steps.w - dy * steps.y) / area;
    let up = (dx * steps.z - dy * steps.x) / area;
    let across = normalize(cross(up, right));
    return FlipbookAxes(normalize(right), normalize(up), across * sign(dot(across, view)), length(up));
}

// Where a `corner` of this moment's box lies in the quad's uv. A quad that is drawn only that far wastes no fill.
fn flipbook_tight(moment: FlipbookMoment, corner: vec2f) -> vec2f {
    return moment.frame.xy + corner * moment.frame.zw;
}

// Where the quad's `uv` lies, with y up, for a source frame one unit high. The origin is that frame's middle, or with
// `at_base` at 1 the effect's foot.
fn flipbook_point(effect: FlipbookEffect, uv: vec2f, at_base: f32) -> vec2f {
    let place = effect.quad.xy + uv * effect.quad.zw;
    return vec2f(place.x, effect.base * at_base - place.y);
}

// The light of a six-way map's emission, from dull red to nearly white. Its toe hides the noise of block compression.
fn flipbook_fire(heat: f32) -> vec3f {
    return vec3f(1.0, 0.14 + 0.36 * heat, 0.01 + 0.12 * heat * heat) * (5.0 * heat * heat / (heat + 0.1));
}

// The surface at a cell's `uv`. `glow` multiplies the emission.
fn flipbook_surface(effect: FlipbookEffect, moment: FlipbookMoment, uv: vec2f, steps: vec4f, glow: f32) -> FlipbookSurface {
    let taps = flipbook_lookup(effect.book, moment, uv, steps);
    let color = flipbook_color(effect.book, moment, taps, steps);
    var surface = FlipbookSurface(vec4f(color.rgb * effect.lit, color.a), vec3f(0.5), vec3f(0.5), color.rgb * (1.0 - effect.lit));
    if effect.six_way != 0.0 {
        let second = flipbook_mixed(effect.book, FLIPBOOK_LIGHTING, taps, steps, vec2f(effect.six_way));
        let mean = dot(color.rgb + second.rgb, vec3f(1.0 / 6.0));
        let share = 1.0 / max(mean, 1e-4);
        surface = FlipbookSurface(vec4f(vec3f(mean), color.a), color.rgb * share, second.rgb * share, flipbook_fire(second.a) * glow);
    } else if effect.normal.x != 0.0 {
        // Smoke lets light through, so it wraps all the way round.
        let normal = flipbook_mixed(effect.book, FLIPBOOK_LIGHTING, taps, steps, effect.normal.xx).xyz + effect.normal.y;
        surface.positive = saturate(0.5 + normal * vec3f(0.5, 0.5, -0.5));
        surface.negative = 1.0 - surface.positive;
    }
    if effect.emission.x != 0.0 {
        surface.emission += (flipbook_mixed(effect.book, FLIPBOOK_EMISSION, taps, steps, effect.emission.xx).rgb + effect.emission.y) * glow;
    }
    return surface;
}

// The same anywhere on a quad that holds every box.
fn flipbook_surface_on_quad(effect: FlipbookEffect, moment: FlipbookMoment, uv: vec2f, steps: vec4f, glow: f32) -> FlipbookSurface {
    let in_cell = (uv - moment.frame.xy) / moment.frame.zw;
    if flipbook_misses(effect.book, in_cell) {
        return FlipbookSurface(vec4f(0.0), vec3f(0.0), vec3f(0.0), vec3f(0.0));
    }
    return flipbook_surface(effect, moment, in_cell, steps / moment.frame.zwzw, glow);
}

// The surface under a particle's colour, whose alpha fades it. With `additive` at 1 it hides nothing.
fn flipbook_tinted(surface: FlipbookSurface, tint: vec4f, additive: f32) -> FlipbookSurface {
    let factor = vec4f(tint.rgb, 1.0 - additive) * tint.a;
    return FlipbookSurface(surface.color * factor, surface.positive, surface.negative, surface.emission * factor.rgb);
}

// How much a light counts, given the unit vector towards it. The squares of its parts weigh the six sides.
fn flipbook_response(positive: vec3f, negative: vec3f, axes: FlipbookAxes, to_light: vec3f) -> f32 {
    let way = vec3f(dot(to_light, axes.right), dot(to_light, axes.up), dot(to_light, axes.away));
    return dot(way * way, mix(negative, positive, step(vec3f(0.0), way)));
}

// For an engine that lights only by a normal: the side that takes most light, as right, up and towards the viewer.
fn flipbook_bent_normal(surface: FlipbookSurface) -> vec3f {
    return normalize((surface.positive - surface.negative) * vec3f(1.0, 1.0, -1.0) + vec3f(0.0, 0.0, 0.01));
}

// Premultiplied colour, under the ambient light plus each lamp times its response.
fn flipbook_lit(surface: FlipbookSurface, light: vec3f) -> vec4f {
    return vec4f(surface.color.rgb * light + surface.emission, surface.color.a);
}

// The same where there is no scene: lit from the upper left and the front.
fn flipbook_studio(surface: FlipbookSurface) -> vec4f {
    return flipbook_lit(surface, vec3f(0.25 + 0.4 * surface.positive.y + 0.2 * (surface.negative.x + surface.negative.z)));
}

// Premultiplied colour behind fog, whose alpha is its share. Only what the effect hides is filled with it.
fn flipbook_fogged(color: vec4f, fog: vec4f) -> vec4f {
    return vec4f(mix(color.rgb, fog.rgb * color.a, fog.a), color.a);
}

// How much is left of a sprite at the depth `own`, with the scene at `behind`. It fades over `softness` before the scene,
// and from `near` to half that from the camera. Both count heights of its quad, and zero turns either off.
fn flipbook_fade(height: f32, softness: f32, near: f32, own: f32, behind: f32) -> f32 {
    let soft = select(1.0, smoothstep(0.0, 1.0, (behind - own) / max(softness * height, 1e-9)), softness > 0.0);
    return soft * select(1.0, saturate(2.0 * own / max(near * height, 1e-9) - 1.0), near > 0.0);
}

// For a target that blends sRGB values: divide by this, apply the curve, and multiply again. It is alpha for what only
// covers, and rises to 1 for light that hides nothing, which then looks as it would on black.
fn flipbook_cover(color: vec4f) -> f32 {
    let covering = (color.a + 1e-6) / (max(color_peak(color.rgb), color.a) + 1e-6);
    return max(mix(1.0, color.a, covering), 1e-6);
}
