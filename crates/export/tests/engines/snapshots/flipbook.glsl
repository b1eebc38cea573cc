// Translated by emberkit from its flipbook kernel.

#ifndef EMBERKIT_COLOR
#define EMBERKIT_COLOR

vec3 color_decode_srgb(vec3 value) {
    vec3 curved = pow((max((value + vec3(0.055)), vec3(0.0)) / vec3(1.055)), vec3(2.4));
    return mix(curved, (value / vec3(12.92)), step(value, vec3(0.04045)));
}

vec3 color_encode_srgb(vec3 light) {
    vec3 curved_1 = ((1.055 * pow(max(light, vec3(0.0)), vec3(0.41666666))) - vec3(0.055));
    return mix(curved_1, (light * 12.92), step(light, vec3(0.0031308)));
}

float color_peak(vec3 color) {
    return max(color.x, max(color.y, color.z));
}

// Straight alpha for a premultiplied pixel that may glow: alpha rises until it can carry the colour.
vec4 color_unpremultiply(vec4 pixel) {
    float alpha = min(max(pixel.w, color_peak(pixel.xyz)), 1.0);
    return vec4((pixel.xyz / vec3(max(alpha, 1e-6))), alpha);
}

#endif

struct FlipbookLayout {
    vec2 grid;
    float keys;
    float intervals;
    float strength;
    float two_way;
};

struct Flipbook {
    FlipbookLayout cells;
    float straight;
    float gain;
    float additive;
    vec4 insets;
};

// Each pass's scale and offset. A scale of zero means that there is no such pass.
struct FlipbookPasses {
    vec2 emission;
    vec2 normal;
};

// What holds for the whole sprite at one instant.
struct FlipbookMoment {
    float position;
    vec2 gains;
    vec4 frame;
};

// Where to read a sheet, and the share of the second read.
struct FlipbookTaps {
    vec2 leaving;
    vec2 arriving;
    float t;
};

const uint FLIPBOOK_COLOR = 0u;
const uint FLIPBOOK_EMISSION = 1u;
const uint FLIPBOOK_NORMAL = 2u;
// The position at an `age` that runs from 0 to 1 over the effect, if keys are evenly spaced.
float flipbook_position(FlipbookLayout cells, float age) {
    return (age * cells.intervals);
}

// The key that is leaving, the one that is arriving, and how far it is between them. A loop wraps around, and a one-shot
// holds its first and last key.
vec3 flipbook_keys(FlipbookLayout cells_1, float position) {
    float at = 0.0;
    at = clamp(position, 0.0, cells_1.intervals);
    if ((cells_1.intervals == cells_1.keys)) {
        at = (position - (cells_1.keys * floor((position / cells_1.keys))));
    }
    float key_1 = min(floor(at), (cells_1.keys - 1.0));
    return vec3(key_1, (((key_1 + 1.5) > cells_1.keys) ? 0.0 : (key_1 + 1.0)), (at - key_1));
}

vec4 flipbook_table(int row);

// The instant at a position in keys.
FlipbookMoment flipbook_moment_at(Flipbook book, float position_1) {
    if ((book.insets.x == 0.0)) {
        return FlipbookMoment(position_1, vec2(1.0), vec4(0.0, 0.0, 1.0, 1.0));
    }
    vec3 keys_ = flipbook_keys(book.cells, position_1);
    ivec2 rows = ivec2((keys_.xy + keys_.xy));
    vec2 gains_1 = vec2(flipbook_table(rows.x).y, flipbook_table(rows.y).y);
    return FlipbookMoment(position_1, gains_1, mix(flipbook_table((rows.x + 1)), flipbook_table((rows.y + 1)), keys_.z));
}

// The instant at an age from 0 to 1.
FlipbookMoment flipbook_moment(Flipbook book_1, float age_1) {
    float position_2 = 0.0;
    vec2 span = vec2(0.0);
    vec2 ages = vec2(0.0, 1.0);
    float left = 0.0;
    position_2 = flipbook_position(book_1.cells, age_1);
    if ((book_1.insets.x > 0.0)) {
        float now = ((book_1.cells.intervals == book_1.cells.keys) ? fract(age_1) : clamp(age_1, 0.0, 1.0));
        span = vec2(0.0, book_1.cells.intervals);
        left = book_1.cells.intervals;
        for (; (left > 1.0); left = (span.y - span.x)) {
            {
                float middle = floor((0.5 * (span.x + span.y)));
                float then = flipbook_table(int((middle + middle))).x;
                if ((then <= now)) {
                    span.x = middle;
                    ages.x = then;
                } else {
                    span.y = middle;
                    ages.y = then;
                }
            }
        }
        position_2 = (span.x + ((now - ages.x) / (ages.y - ages.x)));
    }
    return flipbook_moment_at(book_1, position_2);
}

// From a cell's uv to the sheet's. An inset above zero keeps it that far inside the cell.
vec2 flipbook_place(FlipbookLayout cells_2, float key, vec2 uv, vec2 inset) {
    vec2 within = vec2(0.0);
    float row_1 = floor(((key + 0.5) / cells_2.grid.x));
    within = uv;
    if ((inset.x > 0.0)) {
        within = clamp(uv, inset, (vec2(1.0) - inset));
    }
    return ((vec2((key - (row_1 * cells_2.grid.x)), row_1) + within) / cells_2.grid);
}

vec4 flipbook_motion(vec2 uv_1);

// Both keys are carried to the present before they are mixed; mixing them in place would show each wisp twice. `uv` spans
// one cell.
FlipbookTaps flipbook_taps_inset(FlipbookLayout cells_3, float position_3, vec2 uv_2, vec4 insets) {
    vec3 keys_ = flipbook_keys(cells_3, position_3);
    vec2 scale = vec2(cells_3.strength, -(cells_3.strength));
    vec2 forward = ((flipbook_motion(flipbook_place(cells_3, keys_.x, uv_2, insets.zw)).xy * 2.0) - vec2(1.0));
    vec4 both = ((flipbook_motion(flipbook_place(cells_3, keys_.y, uv_2, insets.zw)) * 2.0) - vec4(1.0));
    vec2 back = mix(both.xy, both.zw, cells_3.two_way);
    return FlipbookTaps(flipbook_place(cells_3, keys_.x, (uv_2 - ((keys_.z * scale) * forward)), insets.xy), flipbook_place(cells_3, keys_.y, (uv_2 + (((1.0 - keys_.z) * scale) * back)), insets.xy), keys_.z);
}

// The taps of stock shaders and of format 1, for a host that reads and mixes a sheet itself.
FlipbookTaps flipbook_taps(FlipbookLayout cells_4, float position_4, vec2 uv_3) {
    return flipbook_taps_inset(cells_4, position_4, uv_3, vec4(0.0));
}

// The taps at a cell's `uv`, whose gradients are `steps`.
FlipbookTaps flipbook_lookup(Flipbook book_2, FlipbookMoment moment, vec2 uv_4, vec4 steps) {
    vec4 insets_1 = vec4(0.0);
    insets_1 = book_2.insets;
    if ((insets_1.x > 0.0)) {
        vec2 footprint = min((0.5 * max(abs(steps.xy), abs(steps.zw))), vec2(0.5));
        insets_1 = vec4(max(insets_1.xy, footprint), insets_1.zw);
    }
    return flipbook_taps_inset(book_2.cells, moment.position, clamp(uv_4, vec2(0.0), vec2(1.0)), insets_1);
}

vec4 flipbook_sheet(uint role, vec2 uv_5, vec4 steps_1);

// A sheet at both taps, mixed. The mip follows the sprite's size alone: a steep warp would otherwise blur it.
vec4 flipbook_mixed(Flipbook book_3, uint role_1, FlipbookTaps taps, vec4 steps_2, vec2 gains) {
    vec4 in_sheet = (steps_2 / book_3.cells.grid.xyxy);
    vec4 leaving = (flipbook_sheet(role_1, taps.leaving, in_sheet) * vec4(gains.xxx, 1.0));
    return mix(leaving, (flipbook_sheet(role_1, taps.arriving, in_sheet) * vec4(gains.yyy, 1.0)), taps.t);
}

// The colour alone, premultiplied.
vec4 flipbook_color(Flipbook book_4, FlipbookMoment moment_1, FlipbookTaps taps_1, vec4 steps_3) {
    vec4 mixed_ = flipbook_mixed(book_4, FLIPBOOK_COLOR, taps_1, steps_3, (moment_1.gains * book_4.gain));
    return vec4((mixed_.xyz * mix(1.0, mixed_.w, book_4.straight)), (mixed_.w * (1.0 - book_4.additive)));
}

// `color`, lit through the normal pass and with the emission pass added. `light` is the way to the light in the sprite's
// frame, and in w how much it counts.
vec4 flipbook_shaded(Flipbook book_5, FlipbookPasses passes, FlipbookTaps taps_2, vec4 steps_4, vec4 color_1, vec4 light_1) {
    vec3 lit = vec3(0.0);
    lit = color_1.xyz;
    if ((passes.normal.x != 0.0)) {
        vec3 normal = (flipbook_mixed(book_5, FLIPBOOK_NORMAL, taps_2, steps_4, passes.normal.xx).xyz + vec3(passes.normal.y));
        lit = (lit * (1.0 + (light_1.w * dot(normal, light_1.xyz))));
    }
    if ((passes.emission.x != 0.0)) {
        lit = (lit + (flipbook_mixed(book_5, FLIPBOOK_EMISSION, taps_2, steps_4, passes.emission.xx).xyz + vec3(passes.emission.y)));
    }
    return vec4(lit, color_1.w);
}

// The colour at an age from 0 to 1, anywhere on a quad that holds every box.
vec4 flipbook_play(Flipbook book_6, float age_2, vec2 uv_6, vec4 steps_5) {
    bool local = false;
    FlipbookMoment moment_ = flipbook_moment(book_6, age_2);
    vec2 in_cell = ((uv_6 - moment_.frame.xy) / moment_.frame.zw);
    vec2 outside = (abs((in_cell - vec2(0.5))) - vec2(0.5));
    if ((book_6.insets.x > 0.0)) {
        local = (max(outside.x, outside.y) > 0.0);
    } else {
        local = false;
    }
    if (local) {
        return vec4(0.0);
    }
    vec4 cell_steps = (steps_5 / moment_.frame.zwzw);
    return flipbook_color(book_6, moment_, flipbook_lookup(book_6, moment_, in_cell, cell_steps), cell_steps);
}
