// Makes several levels in each dispatch. A workgroup keeps its part of one level in workgroup memory, with a rim that its
// neighbours also make, and reads that to make the next. The pass defines FALL_SIDE and RISE_SIDE.

struct Level {
    size: vec2i,
    // Its place in `stored`.
    start: i32,
    weight: f32,
}

struct Uniforms {
    levels: array<Level, 16>,
    first: i32,
    last: i32,
    @align(16) params: BloomParams,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
// On the way down these are the picture and the first level. On the way up they are the first level and the glow.
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var result: texture_storage_2d<rgba16float, write>;
// Every other level on the way down, as half floats.
@group(0) @binding(3) var<storage, read_write> stored: array<vec2u>;

const THREADS = 256;
// Levels take turns in its two parts.
const SECOND_TILE = FALL_SIDE * FALL_SIDE;
var<workgroup> tiles: array<vec2u, SECOND_TILE + (RISE_SIDE / 2 + 4) * (RISE_SIDE / 2 + 4)>;

// A square of one level's texels.
struct Tile {
    corner: vec2i,
    side: i32,
    start: i32,
}

// What bloom_source reads: the picture, or else a level, from `stored` or from a tile.
var<private> reads_picture: bool;
var<private> reads_tile: bool;
var<private> read_level: Level;
var<private> read_tile: Tile;

fn packed(color: vec3f) -> vec2u {
    return vec2u(pack2x16float(color.rg), pack2x16float(color.bb));
}

fn unpacked(halves: vec2u) -> vec3f {
    return vec3f(unpack2x16float(halves.x), unpack2x16float(halves.y).x);
}

fn in_stored(level: Level, texel: vec2i) -> i32 {
    return level.start + texel.y * level.size.x + texel.x;
}

fn load(texel: vec2i) -> vec3f {
    if reads_tile {
        let within = texel - read_tile.corner;
        return unpacked(tiles[read_tile.start + within.y * read_tile.side + within.x]);
    }
    return unpacked(stored[in_stored(read_level, texel)]);
}

fn bloom_source(place: vec2f) -> vec3f {
    if reads_picture {
        return textureLoad(source, clamp(vec2i(place), vec2i(0), vec2i(textureDimensions(source)) - 1), 0).rgb;
    }
    let before = floor(place - 0.5);
    let t = place - 0.5 - before;
    let low = clamp(vec2i(before), vec2i(0), read_level.size - 1);
    let high = clamp(vec2i(before) + 1, vec2i(0), read_level.size - 1);
    return mix(mix(load(low), load(vec2i(high.x, low.y)), t.x), mix(load(vec2i(low.x, high.y)), load(high), t.x), t.y);
}

fn texel_of(tile: Tile, at: i32) -> vec2i {
    // Exact for so few texels, and far faster than dividing integers.
    let row = i32((f32(at) + 0.5) / f32(tile.side));
    return tile.corner + vec2i(at - row * tile.side, row);
}

fn is_within(texel: vec2i, low: vec2i, end: vec2i) -> bool {
    return all(texel >= low) && all(texel < end);
}

// Levels `first` to `last` on the way down.
@compute @workgroup_size(THREADS)
fn fall(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var number = uniforms.first; number <= uniforms.last; number++) {
        let level = uniforms.levels[number];
        let step = u32(number - uniforms.first);
        let side = ((FALL_SIDE + 4) >> step) - 4;
        let rim = (2 << u32(uniforms.last - number)) - 2;
        let own = vec2i(group.xy) * (side - 2 * rim);
        let tile = Tile(own - rim, side, i32(step & 1u) * SECOND_TILE);
        read_level = uniforms.levels[max(number - 1, 0)];
        for (var at = i32(thread); at < side * side; at += THREADS) {
            let texel = texel_of(tile, at);
            if !is_within(texel, vec2i(0), level.size) {
                continue;
            }
            // Each branch sets constants, so that the taps need not branch.
            var color: vec3f;
            if number == 0 {
                reads_picture = true;
                color = bloom_extract(uniforms.params, vec2f(texel) + 0.5);
            } else if step == 0u {
                reads_picture = false;
                reads_tile = false;
                color = bloom_halve(vec2f(texel) + 0.5);
            } else {
                reads_picture = false;
                reads_tile = true;
                color = bloom_halve(vec2f(texel) + 0.5);
            }
            tiles[tile.start + at] = packed(color);
            if is_within(texel, own, own + side - 2 * rim) {
                if number == 0 {
                    textureStore(result, texel, vec4f(color, 0.0));
                } else {
                    stored[in_stored(level, texel)] = packed(color);
                }
            }
        }
        read_tile = tile;
        workgroupBarrier();
    }
}

// Every level on the way up.
@compute @workgroup_size(THREADS)
fn rise(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    reads_tile = true;
    for (var number = uniforms.last; number >= 0; number--) {
        let level = uniforms.levels[number];
        var tile = Tile(vec2i(group.xy) * RISE_SIDE, RISE_SIDE, (number & 1) * SECOND_TILE);
        for (var finer = 0; finer < number; finer++) {
            tile = Tile((tile.corner >> vec2u(1)) - 2, tile.side / 2 + select(5, 4, finer < 2), tile.start);
        }
        for (var at = i32(thread); at < tile.side * tile.side; at += THREADS) {
            let texel = texel_of(tile, at);
            if !is_within(texel, vec2i(0), level.size) {
                continue;
            }
            var sum = vec3f(0.0);
            if number < uniforms.last {
                sum = bloom_double(vec2f(texel) + 0.5);
            }
            if number == 0 {
                textureStore(result, texel, vec4f(sum + level.weight * textureLoad(source, texel, 0).rgb, 0.0));
            } else {
                tiles[tile.start + at] = packed(sum + level.weight * unpacked(stored[in_stored(level, texel)]));
            }
        }
        read_tile = tile;
        read_level = level;
        workgroupBarrier();
    }
}
