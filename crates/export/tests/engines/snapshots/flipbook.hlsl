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

// Each pass's scale and offset. A scale of zero means that there is no such pass.
struct FlipbookPasses {
    float2 emission;
    float2 normal;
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

#define FLIPBOOK_COLOR 0u
#define FLIPBOOK_EMISSION 1u
#define FLIPBOOK_NORMAL 2u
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

// `color`, lit through the normal pass and with the emission pass added. `light` is the way to the light in the sprite's
// frame, and in w how much it counts.
float4 flipbook_shaded(FlipbookHost host, Flipbook book_5, FlipbookPasses passes, FlipbookTaps taps_2, float4 steps_4, float4 color_1, float4 light_1)
{
    float3 lit_ = (float3)0;
    lit_ = color_1.xyz;
    if ((passes.normal.x != 0.0)) {
        float3 normal = (flipbook_mixed(host, book_5, FLIPBOOK_NORMAL, taps_2, steps_4, passes.normal.xx).xyz + (passes.normal.y).xxx);
        lit_ = (lit_ * (1.0 + (light_1.w * dot(normal, light_1.xyz))));
    }
    if ((passes.emission.x != 0.0)) {
        lit_ = (lit_ + (flipbook_mixed(host, book_5, FLIPBOOK_EMISSION, taps_2, steps_4, passes.emission.xx).xyz + (passes.emission.y).xxx));
    }
    return float4(lit_, color_1.w);
}

// The colour at an age from 0 to 1, anywhere on a quad that holds every box.
float4 flipbook_play(FlipbookHost host, Flipbook book_6, float age_2, float2 uv_6, float4 steps_5)
{
    bool local = (bool)0;
    const FlipbookMoment moment_ = flipbook_moment(host, book_6, age_2);
    float2 in_cell = ((uv_6 - moment_.frame.xy) / moment_.frame.zw);
    float2 outside = (abs((in_cell - (0.5).xx)) - (0.5).xx);
    if ((book_6.insets.x > 0.0)) {
        local = (max(outside.x, outside.y) > 0.0);
    } else {
        local = false;
    }
    if (local) {
        return (0.0).xxxx;
    }
    float4 cell_steps = (steps_5 / moment_.frame.zwzw);
    return flipbook_color(host, book_6, moment_, flipbook_lookup(host, book_6, moment_, in_cell, cell_steps), cell_steps);
}
