// Motion-vector flipbook playback. Find the taps, read any sheet at both, and mix the two by `t`:
//
//   let taps = flipbook_taps(book, flipbook_position(book, age), uv);
//   let color = mix(sample(taps.leaving), sample(taps.arriving), taps.t);
//
// All uv run from the top left. The host supplies:
//   flipbook_motion(uv: vec2f) -> vec4f    the motion sheet as it is stored: bilinear, repeating, with no sRGB curve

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

struct FlipbookTaps {
    leaving: vec2f,
    arriving: vec2f,
    t: f32,
}

// The position in keys at an `age` that runs from 0 to 1 over the effect.
fn flipbook_position(book: FlipbookLayout, age: f32) -> f32 {
    return age * book.intervals;
}

fn flipbook_cell(book: FlipbookLayout, key: f32) -> vec2f {
    let row = floor((key + 0.5) / book.grid.x);
    return vec2f(key - row * book.grid.x, row);
}

// Both keys are carried to the present before they are mixed; mixing them in place would show each wisp twice. A loop
// wraps around, and a one-shot holds its first and last key. `uv` spans one cell.
fn flipbook_taps(book: FlipbookLayout, position: f32, uv: vec2f) -> FlipbookTaps {
    var at = clamp(position, 0.0, book.intervals);
    if book.intervals == book.keys {
        at = position - book.keys * floor(position / book.keys);
    }
    let key = min(floor(at), book.keys - 1.0);
    let t = at - key;
    let leaving = flipbook_cell(book, key) + uv;
    let arriving = flipbook_cell(book, select(key + 1.0, 0.0, key + 1.5 > book.keys)) + uv;
    // Green is up.
    let scale = vec2f(book.strength, -book.strength);
    let forward = flipbook_motion(leaving / book.grid).xy * 2.0 - 1.0;
    let both = flipbook_motion(arriving / book.grid) * 2.0 - 1.0;
    let back = mix(both.xy, both.zw, book.two_way);
    return FlipbookTaps((leaving - t * scale * forward) / book.grid, (arriving + (1.0 - t) * scale * back) / book.grid, t);
}
