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

// All that a bake says, besides its sheets and its table.
struct FlipbookEffect {
    Flipbook book;
    vec2 emission;
    vec2 normal;
    float six_way;
    float lit;
    vec4 quad;
    float base;
};

// One point of a sprite. Its colours are premultiplied.
struct FlipbookSurface {
    vec4 color;
    vec3 positive;
    vec3 negative;
    vec3 emission;
};

// A sprite's frame, in the space of the lights.
struct FlipbookAxes {
    vec3 right;
    vec3 up;
    vec3 away;
    float height;
};

const uint FLIPBOOK_COLOR = 0u;
const uint FLIPBOOK_EMISSION = 1u;
const uint FLIPBOOK_LIGHTING = 2u;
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

// Whether `uv`, which spans the cell, lies outside it in format 2.
bool flipbook_misses(Flipbook book_5, vec2 uv_6) {
    bool local = false;
    vec2 outside = (abs((uv_6 - vec2(0.5))) - vec2(0.5));
    if ((book_5.insets.x > 0.0)) {
        local = (max(outside.x, outside.y) > 0.0);
    } else {
        local = false;
    }
    return local;
}

// The colour at an age from 0 to 1, anywhere on a quad that holds every box.
vec4 flipbook_play(Flipbook book_6, float age_2, vec2 uv_7, vec4 steps_4) {
    FlipbookMoment moment_ = flipbook_moment(book_6, age_2);
    vec2 in_cell = ((uv_7 - moment_.frame.xy) / moment_.frame.zw);
    if (flipbook_misses(book_6, in_cell)) {
        return vec4(0.0);
    }
    vec4 cell_steps = (steps_4 / moment_.frame.zwzw);
    return flipbook_color(book_6, moment_, flipbook_lookup(book_6, moment_, in_cell, cell_steps), cell_steps);
}

// An effect from the six rows of numbers that stand for it.
FlipbookEffect flipbook_effect(vec4 cells_5, vec4 playback, vec4 insets_2, vec4 passes, vec4 quad, vec4 traits) {
    Flipbook book_9 = Flipbook(FlipbookLayout(cells_5.xy, cells_5.z, cells_5.w, playback.x, playback.y), playback.z, playback.w, traits.x, insets_2);
    return FlipbookEffect(book_9, passes.xy, passes.zw, traits.y, traits.z, quad, traits.w);
}

// A particle's age in the effect. A one-shot spans its `life`, which runs from 0 to 1. A loop counts `laps` instead.
float flipbook_age(Flipbook book_7, float life, float laps) {
    return ((book_7.cells.intervals == book_7.cells.keys) ? fract(laps) : life);
}

// For an engine that picks a cell itself: from the sheet's uv and the share of the next cell, the cell's uv and the age.
vec3 flipbook_sub_image(Flipbook book_8, vec2 uv_8, float share) {
    vec2 place = (uv_8 * book_8.cells.grid);
    vec2 cell = floor(place);
    return vec3((place - cell), ((((cell.y * book_8.cells.grid.x) + cell.x) + share) / max(book_8.cells.intervals, 1.0)));
}

// The axes of a billboard in the camera's space, where z is towards the viewer. With `upright` at 1 it turns only about
// `up`. `rotation` is anticlockwise, in radians.
FlipbookAxes flipbook_billboard(vec3 up, float upright, float rotation, float height) {
    vec3 stem = normalize(mix(vec3(0.0, 1.0, 0.0), up, upright));
    vec3 side = normalize(vec3((stem.y + 1e-6), -(stem.x), 0.0));
    vec2 turn = vec2(cos(rotation), sin(rotation));
    return FlipbookAxes(((side * turn.x) + (stem * turn.y)), ((stem * turn.x) - (side * turn.y)), cross(stem, side), height);
}

// The axes of any mesh, from how its position and uv change across the screen. `view` points from the eye into the scene.
FlipbookAxes flipbook_plane(vec3 dx, vec3 dy, vec4 steps_5, vec3 view) {
    float area = ((steps_5.x * steps_5.w) - (steps_5.y * steps_5.z));
    vec3 right = (((dx * steps_5.w) - (dy * steps_5.y)) / vec3(area));
    vec3 up_1 = (((dx * steps_5.z) - (dy * steps_5.x)) / vec3(area));
    vec3 across = normalize(cross(up_1, right));
    return FlipbookAxes(normalize(right), normalize(up_1), (across * sign(dot(across, view))), length(up_1));
}

// Where a `corner` of this moment's box lies in the quad's uv. A quad that is drawn only that far wastes no fill.
vec2 flipbook_tight(FlipbookMoment moment_2, vec2 corner) {
    return (moment_2.frame.xy + (corner * moment_2.frame.zw));
}

// Where the quad's `uv` lies, with y up, for a source frame one unit high. The origin is that frame's middle, or with
// `at_base` at 1 the effect's foot.
vec2 flipbook_point(FlipbookEffect effect, vec2 uv_9, float at_base) {
    vec2 place_1 = (effect.quad.xy + (uv_9 * effect.quad.zw));
    return vec2(place_1.x, ((effect.base * at_base) - place_1.y));
}

// The light of a six-way map's emission, from dull red to nearly white. Its toe hides the noise of block compression.
vec3 flipbook_fire(float heat) {
    return (vec3(1.0, (0.14 + (0.36 * heat)), (0.01 + ((0.12 * heat) * heat))) * (((5.0 * heat) * heat) / (heat + 0.1)));
}

// The surface at a cell's `uv`. `glow` multiplies the emission.
FlipbookSurface flipbook_surface(FlipbookEffect effect_1, FlipbookMoment moment_3, vec2 uv_10, vec4 steps_6, float glow) {
    FlipbookSurface surface = FlipbookSurface(vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    FlipbookTaps taps_ = flipbook_lookup(effect_1.book, moment_3, uv_10, steps_6);
    vec4 color_ = flipbook_color(effect_1.book, moment_3, taps_, steps_6);
    surface = FlipbookSurface(vec4((color_.xyz * effect_1.lit), color_.w), vec3(0.5), vec3(0.5), (color_.xyz * (1.0 - effect_1.lit)));
    if ((effect_1.six_way != 0.0)) {
        vec4 second_ = flipbook_mixed(effect_1.book, FLIPBOOK_LIGHTING, taps_, steps_6, vec2(effect_1.six_way));
        float mean = dot((color_.xyz + second_.xyz), vec3(0.16666667));
        float share_1 = (1.0 / max(mean, 0.0001));
        surface = FlipbookSurface(vec4(vec3(mean), color_.w), (color_.xyz * share_1), (second_.xyz * share_1), (flipbook_fire(second_.w) * glow));
    } else {
        if ((effect_1.normal.x != 0.0)) {
            vec3 normal = (flipbook_mixed(effect_1.book, FLIPBOOK_LIGHTING, taps_, steps_6, effect_1.normal.xx).xyz + vec3(effect_1.normal.y));
            surface.positive = clamp((vec3(0.5) + (normal * vec3(0.5, 0.5, -0.5))), vec3(0.0), vec3(1.0));
            surface.negative = (vec3(1.0) - surface.positive);
        }
    }
    if ((effect_1.emission.x != 0.0)) {
        surface.emission = (surface.emission + ((flipbook_mixed(effect_1.book, FLIPBOOK_EMISSION, taps_, steps_6, effect_1.emission.xx).xyz + vec3(effect_1.emission.y)) * glow));
    }
    return surface;
}

// The same anywhere on a quad that holds every box.
FlipbookSurface flipbook_surface_on_quad(FlipbookEffect effect_2, FlipbookMoment moment_4, vec2 uv_11, vec4 steps_7, float glow_1) {
    vec2 in_cell_1 = ((uv_11 - moment_4.frame.xy) / moment_4.frame.zw);
    if (flipbook_misses(effect_2.book, in_cell_1)) {
        return FlipbookSurface(vec4(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    }
    return flipbook_surface(effect_2, moment_4, in_cell_1, (steps_7 / moment_4.frame.zwzw), glow_1);
}

// The surface under a particle's colour, whose alpha fades it. With `additive` at 1 it hides nothing.
FlipbookSurface flipbook_tinted(FlipbookSurface surface_1, vec4 tint, float additive) {
    vec4 factor = (vec4(tint.xyz, (1.0 - additive)) * tint.w);
    return FlipbookSurface((surface_1.color * factor), surface_1.positive, surface_1.negative, (surface_1.emission * factor.xyz));
}

// How much a light counts, given the unit vector towards it. The squares of its parts weigh the six sides.
float flipbook_response(vec3 positive, vec3 negative, FlipbookAxes axes, vec3 to_light) {
    vec3 way = vec3(dot(to_light, axes.right), dot(to_light, axes.up), dot(to_light, axes.away));
    return dot((way * way), mix(negative, positive, step(vec3(0.0), way)));
}

// For an engine that lights only by a normal: the side that takes most light, as right, up and towards the viewer.
vec3 flipbook_bent_normal(FlipbookSurface surface_2) {
    return normalize((((surface_2.positive - surface_2.negative) * vec3(1.0, 1.0, -1.0)) + vec3(0.0, 0.0, 0.01)));
}

// Premultiplied colour, under the ambient light plus each lamp times its response.
vec4 flipbook_lit(FlipbookSurface surface_3, vec3 light_1) {
    return vec4(((surface_3.color.xyz * light_1) + surface_3.emission), surface_3.color.w);
}

// The same where there is no scene: lit from the upper left and the front.
vec4 flipbook_studio(FlipbookSurface surface_4) {
    return flipbook_lit(surface_4, vec3(((0.25 + (0.4 * surface_4.positive.y)) + (0.2 * (surface_4.negative.x + surface_4.negative.z)))));
}

// Premultiplied colour behind fog, whose alpha is its share. Only what the effect hides is filled with it.
vec4 flipbook_fogged(vec4 color_1, vec4 fog) {
    return vec4(mix(color_1.xyz, (fog.xyz * color_1.w), fog.w), color_1.w);
}

// How much is left of a sprite at the depth `own`, with the scene at `behind`. It fades over `softness` before the scene,
// and from `near` to half that from the camera. Both count heights of its quad, and zero turns either off.
float flipbook_fade(float height_1, float softness, float near, float own, float behind) {
    float soft = ((softness > 0.0) ? smoothstep(0.0, 1.0, ((behind - own) / max((softness * height_1), 1e-9))) : 1.0);
    return (soft * ((near > 0.0) ? clamp((((2.0 * own) / max((near * height_1), 1e-9)) - 1.0), 0.0, 1.0) : 1.0));
}

// For a target that blends sRGB values: divide by this, apply the curve, and multiply again. It is alpha for what only
// covers, and rises to 1 for light that hides nothing, which then looks as it would on black.
float flipbook_cover(vec4 color_2) {
    float covering = ((color_2.w + 1e-6) / (max(color_peak(color_2.xyz), color_2.w) + 1e-6));
    return max(mix(1.0, color_2.w, covering), 1e-6);
}
