// Translated by emberkit from its flipbook kernel.

#ifndef EMBERKIT_COLOR
#define EMBERKIT_COLOR

float3 color_decode_srgb(float3 value)
{
    float3 curved = pow((max((value + (0.055).xxx), (0.0).xxx) / (1.055).xxx), (2.4).xxx);
    return lerp(curved, (value / (12.92).xxx), step(value, (0.04045).xxx));
}

float3 color_encode_srgb(float3 light)
{
    float3 curved_1 = ((1.055 * pow(max(light, (0.0).xxx), (0.41666666).xxx)) - (0.055).xxx);
    return lerp(curved_1, (light * 12.92), step(light, (0.0031308).xxx));
}

float color_peak(float3 color)
{
    return max(color.x, max(color.y, color.z));
}

// Straight alpha for a premultiplied pixel that may glow: alpha rises until it can carry the colour.
float4 color_unpremultiply(float4 pixel)
{
    float alpha = min(max(pixel.w, color_peak(pixel.xyz)), 1.0);
    return float4((pixel.xyz / (max(alpha, 1e-6)).xxx), alpha);
}

#endif

struct FlipbookLayout {
    float2 grid;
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
    float4 insets;
};

// What holds for the whole sprite at one instant.
struct FlipbookMoment {
    float position;
    float2 gains;
    float4 frame;
};

// Where to read a sheet, and the share of the second read.
struct FlipbookTaps {
    float2 leaving;
    float2 arriving;
    float t;
};

// All that a bake says, besides its sheets and its table.
struct FlipbookEffect {
    Flipbook book;
    float2 emission;
    float2 normal;
    float six_way;
    float lit_;
    float4 quad;
    float base;
};

// One point of a sprite. Its colours are premultiplied.
struct FlipbookSurface {
    float4 color;
    float3 positive;
    float3 negative;
    float3 emission;
};

// A sprite's frame, in the space of the lights.
struct FlipbookAxes {
    float3 right;
    float3 up;
    float3 away;
    float height;
};

#define FLIPBOOK_COLOR 0u
#define FLIPBOOK_EMISSION 1u
#define FLIPBOOK_LIGHTING 2u
// The position at an `age` that runs from 0 to 1 over the effect, if keys are evenly spaced.
float flipbook_position(FlipbookLayout cells, float age)
{
    return (age * cells.intervals);
}

// The key that is leaving, the one that is arriving, and how far it is between them. A loop wraps around, and a one-shot
// holds its first and last key.
float3 flipbook_keys(FlipbookLayout cells_1, float position)
{
    float at = (float)0;
    at = clamp(position, 0.0, cells_1.intervals);
    if ((cells_1.intervals == cells_1.keys)) {
        at = (position - (cells_1.keys * floor((position / cells_1.keys))));
    }
    float key_1 = min(floor(at), (cells_1.keys - 1.0));
    return float3(key_1, (((key_1 + 1.5) > cells_1.keys) ? 0.0 : (key_1 + 1.0)), (at - key_1));
}

FlipbookMoment ConstructFlipbookMoment(float arg0, float2 arg1, float4 arg2) {
    FlipbookMoment ret = (FlipbookMoment)0;
    ret.position = arg0;
    ret.gains = arg1;
    ret.frame = arg2;
    return ret;
}

int2 naga_f2i32(float2 value) {
    return int2(clamp(value, -2147483600.0, 2147483500.0));
}

// The instant at a position in keys.
FlipbookMoment flipbook_moment_at(FlipbookHost host, Flipbook book, float position_1)
{
    if ((book.insets.x == 0.0)) {
        const FlipbookMoment flipbookmoment = ConstructFlipbookMoment(position_1, (1.0).xx, float4(0.0, 0.0, 1.0, 1.0));
        return flipbookmoment;
    }
    const float3 keys_ = flipbook_keys(book.cells, position_1);
    int2 rows = naga_f2i32((keys_.xy + keys_.xy));
    float2 gains_1 = float2(flipbook_table(host, rows.x).y, flipbook_table(host, rows.y).y);
    const FlipbookMoment flipbookmoment_1 = ConstructFlipbookMoment(position_1, gains_1, lerp(flipbook_table(host, asint(asuint(rows.x) + asuint(int(1)))), flipbook_table(host, asint(asuint(rows.y) + asuint(int(1)))), keys_.z));
    return flipbookmoment_1;
}

int naga_f2i32(float value) {
    return int(clamp(value, -2147483600.0, 2147483500.0));
}

// The instant at an age from 0 to 1.
FlipbookMoment flipbook_moment(FlipbookHost host, Flipbook book_1, float age_1)
{
    float position_2 = (float)0;
    float2 span = (float2)0;
    float2 ages = float2(0.0, 1.0);
    float left = (float)0;
    position_2 = flipbook_position(book_1.cells, age_1);
    if ((book_1.insets.x > 0.0)) {
        float now = ((book_1.cells.intervals == book_1.cells.keys) ? frac(age_1) : saturate(age_1));
        span = float2(0.0, book_1.cells.intervals);
        left = book_1.cells.intervals;
        for (; (left > 1.0); left = (span.y - span.x)) {
            {
                float middle = floor((0.5 * (span.x + span.y)));
                float then = flipbook_table(host, naga_f2i32((middle + middle))).x;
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
    const FlipbookMoment flipbookmoment_2 = flipbook_moment_at(host, book_1, position_2);
    return flipbookmoment_2;
}

// From a cell's uv to the sheet's. An inset above zero keeps it that far inside the cell.
float2 flipbook_place(FlipbookLayout cells_2, float key, float2 uv, float2 inset)
{
    float2 within = (float2)0;
    float row_1 = floor(((key + 0.5) / cells_2.grid.x));
    within = uv;
    if ((inset.x > 0.0)) {
        within = clamp(uv, inset, ((1.0).xx - inset));
    }
    return ((float2((key - (row_1 * cells_2.grid.x)), row_1) + within) / cells_2.grid);
}

FlipbookTaps ConstructFlipbookTaps(float2 arg0, float2 arg1, float arg2) {
    FlipbookTaps ret = (FlipbookTaps)0;
    ret.leaving = arg0;
    ret.arriving = arg1;
    ret.t = arg2;
    return ret;
}

// Both keys are carried to the present before they are mixed; mixing them in place would show each wisp twice. `uv` spans
// one cell.
FlipbookTaps flipbook_taps_inset(FlipbookHost host, FlipbookLayout cells_3, float position_3, float2 uv_2, float4 insets)
{
    const float3 keys_ = flipbook_keys(cells_3, position_3);
    float2 scale = float2(cells_3.strength, -(cells_3.strength));
    float2 forward = ((flipbook_motion(host, flipbook_place(cells_3, keys_.x, uv_2, insets.zw)).xy * 2.0) - (1.0).xx);
    float4 both = ((flipbook_motion(host, flipbook_place(cells_3, keys_.y, uv_2, insets.zw)) * 2.0) - (1.0).xxxx);
    float2 back = lerp(both.xy, both.zw, cells_3.two_way);
    const FlipbookTaps flipbooktaps = ConstructFlipbookTaps(flipbook_place(cells_3, keys_.x, (uv_2 - ((keys_.z * scale) * forward)), insets.xy), flipbook_place(cells_3, keys_.y, (uv_2 + (((1.0 - keys_.z) * scale) * back)), insets.xy), keys_.z);
    return flipbooktaps;
}

// The taps of stock shaders and of format 1, for a host that reads and mixes a sheet itself.
FlipbookTaps flipbook_taps(FlipbookHost host, FlipbookLayout cells_4, float position_4, float2 uv_3)
{
    const FlipbookTaps flipbooktaps_1 = flipbook_taps_inset(host, cells_4, position_4, uv_3, (0.0).xxxx);
    return flipbooktaps_1;
}

// The taps at a cell's `uv`, whose gradients are `steps`.
FlipbookTaps flipbook_lookup(FlipbookHost host, Flipbook book_2, FlipbookMoment moment, float2 uv_4, float4 steps)
{
    float4 insets_1 = (float4)0;
    insets_1 = book_2.insets;
    if ((insets_1.x > 0.0)) {
        float2 footprint = min((0.5 * max(abs(steps.xy), abs(steps.zw))), (0.5).xx);
        insets_1 = float4(max(insets_1.xy, footprint), insets_1.zw);
    }
    const FlipbookTaps flipbooktaps_2 = flipbook_taps_inset(host, book_2.cells, moment.position, saturate(uv_4), insets_1);
    return flipbooktaps_2;
}

// A sheet at both taps, mixed. The mip follows the sprite's size alone: a steep warp would otherwise blur it.
float4 flipbook_mixed(FlipbookHost host, Flipbook book_3, uint role_1, FlipbookTaps taps, float4 steps_2, float2 gains)
{
    float4 in_sheet = (steps_2 / book_3.cells.grid.xyxy);
    float4 leaving = (flipbook_sheet(host, role_1, taps.leaving, in_sheet) * float4(gains.xxx, 1.0));
    return lerp(leaving, (flipbook_sheet(host, role_1, taps.arriving, in_sheet) * float4(gains.yyy, 1.0)), taps.t);
}

// The colour alone, premultiplied.
float4 flipbook_color(FlipbookHost host, Flipbook book_4, FlipbookMoment moment_1, FlipbookTaps taps_1, float4 steps_3)
{
    const float4 mixed_ = flipbook_mixed(host, book_4, FLIPBOOK_COLOR, taps_1, steps_3, (moment_1.gains * book_4.gain));
    return float4((mixed_.xyz * lerp(1.0, mixed_.w, book_4.straight)), (mixed_.w * (1.0 - book_4.additive)));
}

// Whether `uv`, which spans the cell, lies outside it in format 2.
bool flipbook_misses(Flipbook book_5, float2 uv_6)
{
    bool local = (bool)0;
    float2 outside = (abs((uv_6 - (0.5).xx)) - (0.5).xx);
    if ((book_5.insets.x > 0.0)) {
        local = (max(outside.x, outside.y) > 0.0);
    } else {
        local = false;
    }
    return local;
}

// The colour at an age from 0 to 1, anywhere on a quad that holds every box.
float4 flipbook_play(FlipbookHost host, Flipbook book_6, float age_2, float2 uv_7, float4 steps_4)
{
    const FlipbookMoment moment_ = flipbook_moment(host, book_6, age_2);
    float2 in_cell = ((uv_7 - moment_.frame.xy) / moment_.frame.zw);
    if (flipbook_misses(book_6, in_cell)) {
        return (0.0).xxxx;
    }
    float4 cell_steps = (steps_4 / moment_.frame.zwzw);
    return flipbook_color(host, book_6, moment_, flipbook_lookup(host, book_6, moment_, in_cell, cell_steps), cell_steps);
}

FlipbookLayout ConstructFlipbookLayout(float2 arg0, float arg1, float arg2, float arg3, float arg4) {
    FlipbookLayout ret = (FlipbookLayout)0;
    ret.grid = arg0;
    ret.keys = arg1;
    ret.intervals = arg2;
    ret.strength = arg3;
    ret.two_way = arg4;
    return ret;
}

Flipbook ConstructFlipbook(FlipbookLayout arg0, float arg1, float arg2, float arg3, float4 arg4) {
    Flipbook ret = (Flipbook)0;
    ret.cells = arg0;
    ret.straight = arg1;
    ret.gain = arg2;
    ret.additive = arg3;
    ret.insets = arg4;
    return ret;
}

FlipbookEffect ConstructFlipbookEffect(Flipbook arg0, float2 arg1, float2 arg2, float arg3, float arg4, float4 arg5, float arg6) {
    FlipbookEffect ret = (FlipbookEffect)0;
    ret.book = arg0;
    ret.emission = arg1;
    ret.normal = arg2;
    ret.six_way = arg3;
    ret.lit_ = arg4;
    ret.quad = arg5;
    ret.base = arg6;
    return ret;
}

// An effect from the six rows of numbers that stand for it.
FlipbookEffect flipbook_effect(float4 cells_5, float4 playback, float4 insets_2, float4 passes, float4 quad, float4 traits)
{
    Flipbook book_9 = ConstructFlipbook(ConstructFlipbookLayout(cells_5.xy, cells_5.z, cells_5.w, playback.x, playback.y), playback.z, playback.w, traits.x, insets_2);
    const FlipbookEffect flipbookeffect = ConstructFlipbookEffect(book_9, passes.xy, passes.zw, traits.y, traits.z, quad, traits.w);
    return flipbookeffect;
}

// A particle's age in the effect. A one-shot spans its `life`, which runs from 0 to 1. A loop counts `laps` instead.
float flipbook_age(Flipbook book_7, float life, float laps)
{
    return ((book_7.cells.intervals == book_7.cells.keys) ? frac(laps) : life);
}

// For an engine that picks a cell itself: from the sheet's uv and the share of the next cell, the cell's uv and the age.
float3 flipbook_sub_image(Flipbook book_8, float2 uv_8, float share)
{
    float2 place = (uv_8 * book_8.cells.grid);
    float2 cell = floor(place);
    return float3((place - cell), ((((cell.y * book_8.cells.grid.x) + cell.x) + share) / max(book_8.cells.intervals, 1.0)));
}

FlipbookAxes ConstructFlipbookAxes(float3 arg0, float3 arg1, float3 arg2, float arg3) {
    FlipbookAxes ret = (FlipbookAxes)0;
    ret.right = arg0;
    ret.up = arg1;
    ret.away = arg2;
    ret.height = arg3;
    return ret;
}

// The axes of a billboard in the camera's space, where z is towards the viewer. With `upright` at 1 it turns only about
// `up`. `rotation` is anticlockwise, in radians.
FlipbookAxes flipbook_billboard(float3 up, float upright, float rotation, float height)
{
    float3 stem = normalize(lerp(float3(0.0, 1.0, 0.0), up, upright));
    float3 side = normalize(float3((stem.y + 1e-6), -(stem.x), 0.0));
    float2 turn = float2(cos(rotation), sin(rotation));
    const FlipbookAxes flipbookaxes = ConstructFlipbookAxes(((side * turn.x) + (stem * turn.y)), ((stem * turn.x) - (side * turn.y)), cross(stem, side), height);
    return flipbookaxes;
}

// The axes of any mesh, from how its position and uv change across the screen. `view` points from the eye into the scene.
FlipbookAxes flipbook_plane(float3 dx, float3 dy, float4 steps_5, float3 view)
{
    float area = ((steps_5.x * steps_5.w) - (steps_5.y * steps_5.z));
    float3 right = (((dx * steps_5.w) - (dy * steps_5.y)) / (area).xxx);
    float3 up_1 = (((dx * steps_5.z) - (dy * steps_5.x)) / (area).xxx);
    float3 across = normalize(cross(up_1, right));
    const FlipbookAxes flipbookaxes_1 = ConstructFlipbookAxes(normalize(right), normalize(up_1), (across * float(sign(dot(across, view)))), length(up_1));
    return flipbookaxes_1;
}

// Where a `corner` of this moment's box lies in the quad's uv. A quad that is drawn only that far wastes no fill.
float2 flipbook_tight(FlipbookMoment moment_2, float2 corner)
{
    return (moment_2.frame.xy + (corner * moment_2.frame.zw));
}

// Where the quad's `uv` lies, with y up, for a source frame one unit high. The origin is that frame's middle, or with
// `at_base` at 1 the effect's foot.
float2 flipbook_point(FlipbookEffect effect, float2 uv_9, float at_base)
{
    float2 place_1 = (effect.quad.xy + (uv_9 * effect.quad.zw));
    return float2(place_1.x, ((effect.base * at_base) - place_1.y));
}

// The light of a six-way map's emission, from dull red to nearly white. Its toe hides the noise of block compression.
float3 flipbook_fire(float heat)
{
    return (float3(1.0, (0.14 + (0.36 * heat)), (0.01 + ((0.12 * heat) * heat))) * (((5.0 * heat) * heat) / (heat + 0.1)));
}

FlipbookSurface ConstructFlipbookSurface(float4 arg0, float3 arg1, float3 arg2, float3 arg3) {
    FlipbookSurface ret = (FlipbookSurface)0;
    ret.color = arg0;
    ret.positive = arg1;
    ret.negative = arg2;
    ret.emission = arg3;
    return ret;
}

// The surface at a cell's `uv`. `glow` multiplies the emission.
FlipbookSurface flipbook_surface(FlipbookHost host, FlipbookEffect effect_1, FlipbookMoment moment_3, float2 uv_10, float4 steps_6, float glow)
{
    FlipbookSurface surface = (FlipbookSurface)0;
    const FlipbookTaps taps_ = flipbook_lookup(host, effect_1.book, moment_3, uv_10, steps_6);
    const float4 color_ = flipbook_color(host, effect_1.book, moment_3, taps_, steps_6);
    surface = ConstructFlipbookSurface(float4((color_.xyz * effect_1.lit_), color_.w), (0.5).xxx, (0.5).xxx, (color_.xyz * (1.0 - effect_1.lit_)));
    if ((effect_1.six_way != 0.0)) {
        const float4 second_ = flipbook_mixed(host, effect_1.book, FLIPBOOK_LIGHTING, taps_, steps_6, (effect_1.six_way).xx);
        float mean = dot((color_.xyz + second_.xyz), (0.16666667).xxx);
        float share_1 = (1.0 / max(mean, 0.0001));
        surface = ConstructFlipbookSurface(float4((mean).xxx, color_.w), (color_.xyz * share_1), (second_.xyz * share_1), (flipbook_fire(second_.w) * glow));
    } else {
        if ((effect_1.normal.x != 0.0)) {
            float3 normal = (flipbook_mixed(host, effect_1.book, FLIPBOOK_LIGHTING, taps_, steps_6, effect_1.normal.xx).xyz + (effect_1.normal.y).xxx);
            surface.positive = saturate(((0.5).xxx + (normal * float3(0.5, 0.5, -0.5))));
            surface.negative = ((1.0).xxx - surface.positive);
        }
    }
    if ((effect_1.emission.x != 0.0)) {
        surface.emission = (surface.emission + ((flipbook_mixed(host, effect_1.book, FLIPBOOK_EMISSION, taps_, steps_6, effect_1.emission.xx).xyz + (effect_1.emission.y).xxx) * glow));
    }
    const FlipbookSurface flipbooksurface = surface;
    return flipbooksurface;
}

// The same anywhere on a quad that holds every box.
FlipbookSurface flipbook_surface_on_quad(FlipbookHost host, FlipbookEffect effect_2, FlipbookMoment moment_4, float2 uv_11, float4 steps_7, float glow_1)
{
    float2 in_cell_1 = ((uv_11 - moment_4.frame.xy) / moment_4.frame.zw);
    if (flipbook_misses(effect_2.book, in_cell_1)) {
        const FlipbookSurface flipbooksurface_1 = ConstructFlipbookSurface((0.0).xxxx, (0.0).xxx, (0.0).xxx, (0.0).xxx);
        return flipbooksurface_1;
    }
    const FlipbookSurface flipbooksurface_2 = flipbook_surface(host, effect_2, moment_4, in_cell_1, (steps_7 / moment_4.frame.zwzw), glow_1);
    return flipbooksurface_2;
}

// The surface under a particle's colour, whose alpha fades it. With `additive` at 1 it hides nothing.
FlipbookSurface flipbook_tinted(FlipbookSurface surface_1, float4 tint, float additive)
{
    float4 factor = (float4(tint.xyz, (1.0 - additive)) * tint.w);
    const FlipbookSurface flipbooksurface_3 = ConstructFlipbookSurface((surface_1.color * factor), surface_1.positive, surface_1.negative, (surface_1.emission * factor.xyz));
    return flipbooksurface_3;
}

// How much a light counts, given the unit vector towards it. The squares of its parts weigh the six sides.
float flipbook_response(float3 positive, float3 negative, FlipbookAxes axes, float3 to_light)
{
    float3 way = float3(dot(to_light, axes.right), dot(to_light, axes.up), dot(to_light, axes.away));
    return dot((way * way), lerp(negative, positive, step((0.0).xxx, way)));
}

// For an engine that lights only by a normal: the side that takes most light, as right, up and towards the viewer.
float3 flipbook_bent_normal(FlipbookSurface surface_2)
{
    return normalize((((surface_2.positive - surface_2.negative) * float3(1.0, 1.0, -1.0)) + float3(0.0, 0.0, 0.01)));
}

// Premultiplied colour, under the ambient light plus each lamp times its response.
float4 flipbook_lit(FlipbookSurface surface_3, float3 light_1)
{
    return float4(((surface_3.color.xyz * light_1) + surface_3.emission), surface_3.color.w);
}

// The same where there is no scene: lit from the upper left and the front.
float4 flipbook_studio(FlipbookSurface surface_4)
{
    return flipbook_lit(surface_4, (((0.25 + (0.4 * surface_4.positive.y)) + (0.2 * (surface_4.negative.x + surface_4.negative.z)))).xxx);
}

// Premultiplied colour behind fog, whose alpha is its share. Only what the effect hides is filled with it.
float4 flipbook_fogged(float4 color_1, float4 fog)
{
    return float4(lerp(color_1.xyz, (fog.xyz * color_1.w), fog.w), color_1.w);
}

// How much is left of a sprite at the depth `own`, with the scene at `behind`. It fades over `softness` before the scene,
// and from `near` to half that from the camera. Both count heights of its quad, and zero turns either off.
float flipbook_fade(float height_1, float softness, float near, float own, float behind)
{
    float soft = ((softness > 0.0) ? smoothstep(0.0, 1.0, ((behind - own) / max((softness * height_1), 1e-9))) : 1.0);
    return (soft * ((near > 0.0) ? saturate((((2.0 * own) / max((near * height_1), 1e-9)) - 1.0)) : 1.0));
}

// For a target that blends sRGB values: divide by this, apply the curve, and multiply again. It is alpha for what only
// covers, and rises to 1 for light that hides nothing, which then looks as it would on black.
float flipbook_cover(float4 color_2)
{
    float covering = ((color_2.w + 1e-6) / (max(color_peak(color_2.xyz), color_2.w) + 1e-6));
    return max(lerp(1.0, color_2.w, covering), 1e-6);
}
