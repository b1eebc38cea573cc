// Motion-vector flipbook playback. For premultiplied linear light at an age from 0 to 1:
//
//   let color = flipbook_play(book, age, uv, vec4f(dpdx(uv), dpdy(uv)));
//
// `uv` spans the quad, and all uv run from the top left. The host supplies:
//   flipbook_motion(uv: vec2f) -> vec4f    the motion sheet as it is stored: bilinear, repeating, with no sRGB curve
//   flipbook_sheet(role: u32, uv: vec2f, steps: vec4f) -> vec4f    the colour or a pass, read with these two gradients
//   flipbook_table(row: i32) -> vec4f      in format 2, two rows a key: its age and gain, then its box within the quad

const FLIPBOOK_COLOR = 0u;
const FLIPBOOK_EMISSION = 1u;
// The normals, or the second six-way map.
const FLIPBOOK_LIGHTING = 2u;

struct FlipbookLayout {
    // Columns and rows.
    grid: vec2f,
    keys: f32,
    // As many as the keys in a loop, and one fewer in a one-shot.
    intervals: f32,
    // What a full-scale vector covers in one interval, in cell uv.
    strength: f32,
    // 1 if blue and alpha carry a key back, and else 0.
    two_way: f32,
}

struct Flipbook {
    cells: FlipbookLayout,
    // 1 if colour has yet to be multiplied by alpha, and else 0.
    straight: f32,
    // Multiplies red, green and blue.
    gain: f32,
    // 1 if it hides nothing, and else 0.
    additive: f32,
    // In format 2, half a texel of the colour and then of the motion, in cell uv. In format 1, zero.
    insets: vec4f,
}

// What holds for the whole sprite at one instant.
struct FlipbookMoment {
    // In keys.
    position: f32,
    // Of the key that is leaving, and of the one that is arriving.
    gains: vec2f,
    // Where the cell lies within the quad: left, top, width and height.
    frame: vec4f,
}

// Where to read a sheet, and the share of the second read.
struct FlipbookTaps {
    leaving: vec2f,
    arriving: vec2f,
    t: f32,
}

// The position at an `age` that runs from 0 to 1 over the effect, if keys are evenly spaced.
fn flipbook_position(cells: FlipbookLayout, age: f32) -> f32 {
    return age * cells.intervals;
}

// The key that is leaving, the one that is arriving, and how far it is between them. A loop wraps around, and a one-shot
// holds its first and last key.
fn flipbook_keys(cells: FlipbookLayout, position: f32) -> vec3f {
    var at = clamp(position, 0.0, cells.intervals);
    if cells.intervals == cells.keys {
        at = position - cells.keys * floor(position / cells.keys);
    }
    let key = min(floor(at), cells.keys - 1.0);
    return vec3f(key, select(key + 1.0, 0.0, key + 1.5 > cells.keys), at - key);
}

// The instant at a position in keys.
fn flipbook_moment_at(book: Flipbook, position: f32) -> FlipbookMoment {
    if book.insets.x == 0.0 {
        return FlipbookMoment(position, vec2f(1.0), vec4f(0.0, 0.0, 1.0, 1.0));
    }
    let keys = flipbook_keys(book.cells, position);
    let rows = vec2i(keys.xy + keys.xy);
    let gains = vec2f(flipbook_table(rows.x).y, flipbook_table(rows.y).y);
    return FlipbookMoment(position, gains, mix(flipbook_table(rows.x + 1), flipbook_table(rows.y + 1), keys.z));
}

// The instant at an age from 0 to 1.
fn flipbook_moment(book: Flipbook, age: f32) -> FlipbookMoment {
    var position = flipbook_position(book.cells, age);
    if book.insets.x > 0.0 {
        let now = select(saturate(age), fract(age), book.cells.intervals == book.cells.keys);
        // A search by halves for the interval that holds it.
        var span = vec2f(0.0, book.cells.intervals);
        var ages = vec2f(0.0, 1.0);
        for (var left = book.cells.intervals; left > 1.0; left = span.y - span.x) {
            let middle = floor(0.5 * (span.x + span.y));
            let then = flipbook_table(i32(middle + middle)).x;
            if then <= now {
                span.x = middle;
                ages.x = then;
            } else {
                span.y = middle;
                ages.y = then;
            }
        }
        position = span.x + (now - ages.x) / (ages.y - ages.x);
    }
    return flipbook_moment_at(book, position);
}

// From a cell's uv to the sheet's. An inset above zero keeps it that far inside the cell.
fn flipbook_place(cells: FlipbookLayout, key: f32, uv: vec2f, inset: vec2f) -> vec2f {
    let row = floor((key + 0.5) / cells.grid.x);
    var within = uv;
    if inset.x > 0.0 {
        within = clamp(uv, inset, 1.0 - inset);
    }
    return (vec2f(key - row * cells.grid.x, row) + within) / cells.grid;
}

// Both keys are carried to the present before they are mixed; mixing them in place would show each wisp twice. `uv` spans
// one cell.
fn flipbook_taps_inset(cells: FlipbookLayout, position: f32, uv: vec2f, insets: vec4f) -> FlipbookTaps {
    let keys = flipbook_keys(cells, position);
    // Green is up.
    let scale = vec2f(cells.strength, -cells.strength);
    let forward = flipbook_motion(flipbook_place(cells, keys.x, uv, insets.zw)).xy * 2.0 - 1.0;
    let both = flipbook_motion(flipbook_place(cells, keys.y, uv, insets.zw)) * 2.0 - 1.0;
    let back = mix(both.xy, both.zw, cells.two_way);
    let leaving = flipbook_place(cells, keys.x, uv - keys.z * scale * forward, insets.xy);
    return FlipbookTaps(leaving, flipbook_place(cells, keys.y, uv + (1.0 - keys.z) * scale * back, insets.xy), keys.z);
}

// The taps of stock shaders and of format 1, for a host that reads and mixes a sheet itself.
fn flipbook_taps(cells: FlipbookLayout, position: f32, uv: vec2f) -> FlipbookTaps {
    return flipbook_taps_inset(cells, position, uv, vec4f(0.0));
}

// The taps at a cell's `uv`, whose gradients are `steps`.
fn flipbook_lookup(book: Flipbook, moment: FlipbookMoment, uv: vec2f, steps: vec4f) -> FlipbookTaps {
    var insets = book.insets;
    if insets.x > 0.0 {
        // A mip's texels are larger, and would reach into the next cell.
        let footprint = min(0.5 * max(abs(steps.xy), abs(steps.zw)), vec2f(0.5));
        insets = vec4f(max(insets.xy, footprint), insets.zw);
    }
    // With multisampling, a pixel's centre can lie outside the sprite.
    return flipbook_taps_inset(book.cells, moment.position, saturate(uv), insets);
}

// A sheet at both taps, mixed. The mip follows the sprite's size alone: a steep warp would otherwise blur it.
fn flipbook_mixed(book: Flipbook, role: u32, taps: FlipbookTaps, steps: vec4f, gains: vec2f) -> vec4f {
    let in_sheet = steps / book.cells.grid.xyxy;
    let leaving = flipbook_sheet(role, taps.leaving, in_sheet) * vec4f(gains.xxx, 1.0);
    return mix(leaving, flipbook_sheet(role, taps.arriving, in_sheet) * vec4f(gains.yyy, 1.0), taps.t);
}

// The colour alone, premultiplied.
fn flipbook_color(book: Flipbook, moment: FlipbookMoment, taps: FlipbookTaps, steps: vec4f) -> vec4f {
    let mixed = flipbook_mixed(book, FLIPBOOK_COLOR, taps, steps, moment.gains * book.gain);
    return vec4f(mixed.rgb * mix(1.0, mixed.a, book.straight), mixed.a * (1.0 - book.additive));
}

// Whether `uv`, which spans the cell, lies outside it in format 2.
fn flipbook_misses(book: Flipbook, uv: vec2f) -> bool {
    let outside = abs(uv - 0.5) - 0.5;
    return book.insets.x > 0.0 && max(outside.x, outside.y) > 0.0;
}

// The colour at an age from 0 to 1, anywhere on a quad that holds every box.
fn flipbook_play(book: Flipbook, age: f32, uv: vec2f, steps: vec4f) -> vec4f {
    let moment = flipbook_moment(book, age);
    let in_cell = (uv - moment.frame.xy) / moment.frame.zw;
    if flipbook_misses(book, in_cell) {
        return vec4f(0.0);
    }
    let cell_steps = steps / moment.frame.zwzw;
    return flipbook_color(book, moment, flipbook_lookup(book, moment, in_cell, cell_steps), cell_steps);
}
