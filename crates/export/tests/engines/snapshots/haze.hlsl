// Translated by emberkit from its haze kernel.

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

struct HazeParams {
    uint pattern;
    float frequency;
    float amplitude;
    float speed;
    float horizon;
    float2 pointer;
    float parallax;
    float focus;
    float zoom;
    uint occlusion;
    uint depth_test;
    float start;
    float title_ripple;
    float title_depth;
};

#define HAZE_SINE 0u
#define HAZE_TURBULENCE 1u
#define HAZE_WATER 2u
#define HAZE_RATES float4(60.0, 103.8, 143.4, 198.6)
// The four waves' phases, for a host whose clock has only 32 bits. After some hours they would move in steps.
float4 haze_phases(HazeParams p, float seconds)
{
    return (frac((HAZE_RATES * ((p.speed * seconds) / 6.2831855))) * 6.2831855);
}

// Each wave pushes along its own crests and is bent by those before it, which curls them into eddies. All travel upwards.
float2 haze_eddies(float2 still, float4 phases)
{
    float2 at = (float2)0;
    at = still;
    at = (at + (float2(0.94, -0.34) * (1.3 * sin((dot(at, float2(0.14, 0.39)) + phases.x)))));
    at = (at + (float2(0.57, 0.82) * (1.2 * sin((dot(at, float2(-0.5, 0.35)) + phases.y)))));
    float2 broad = at;
    at = (at + (float2(0.64, -0.77) * (0.9 * sin((dot(at, float2(0.72, 0.6)) + phases.z)))));
    at = (at + (float2(0.93, 0.37) * (0.7 * sin((dot(at, float2(-0.49, 1.24)) + phases.w)))));
    return ((0.2 * (broad - still)) + (0.45 * (at - broad)));
}

// The shift at full strength, in uv. `aspect` is width over height.
float2 haze_ripple(HazeParams p_1, float2 uv, float4 phases_1, float aspect)
{
    if ((p_1.pattern == HAZE_SINE)) {
        return float2((sin(((uv.y * p_1.frequency) + phases_1.x)) * p_1.amplitude), 0.0);
    }
    float2 reach = (float2(1.0, aspect) * p_1.amplitude);
    if ((p_1.pattern == HAZE_TURBULENCE)) {
        return (haze_eddies(((uv * float2(aspect, 1.0)) * p_1.frequency), phases_1) * reach);
    }
    float below = (max((uv.y - p_1.horizon), 0.0) / (1.0 - p_1.horizon));
    float2 at_1 = (float2((((uv.x - 0.5) * aspect) * 0.15), 0.5) * (p_1.frequency / (below + 0.3)));
    float4 swell = sin((((at_1.y * float4(0.6, 1.0, 1.7, 2.3)) + (at_1.x * float4(0.3, -0.8, 1.3, -2.1))) + phases_1));
    return ((float2((0.6 * swell.x), dot(swell.yzw, float3(0.5, 0.3, 0.2))) * reach) * sqrt(below));
}

// The maps of the nearest surface along the line of sight, which moves by `view` from the farthest depth to the nearest.
float2 haze_march(HazeHost host, float2 uv_2, float2 view)
{
    float gap = 0.0;
    float depth = 1.0;
    int layer = int(32);
    for (; (layer >= int(0)); layer = asint(asuint(layer) - asuint(int(1)))) {
        {
            depth = (float(layer) / 32.0);
            float next_gap = (depth - haze_maps(host, (uv_2 + (view * depth))).x);
            if ((next_gap <= 0.0)) {
                depth = (depth + ((next_gap / min((next_gap - gap), -1e-6)) / 32.0));
                break;
            }
            gap = next_gap;
        }
    }
    depth = min(depth, 1.0);
    return float2(depth, haze_maps(host, (uv_2 + (view * depth))).y);
}

// How much of `ripple` can be taken without reading from something nearer.
float haze_clearance(HazeHost host, HazeParams p_2, float2 uv_4, float2 ripple, float2 size)
{
    float share = (float)0;
    int attempt = int(0);
    const float here_ = haze_distance(host, uv_4);
    float nearest = max(p_2.start, (0.85 * here_));
    float2 margin = ((float2(sign(ripple)) * 0.51) / size);
    share = clamp(((here_ - p_2.start) / ((0.1 * p_2.start) + 1e-9)), 0.0, 1.0);
    for (; (attempt < int(3)); attempt = asint(asuint(attempt) + asuint(int(1)))) {
        {
            float2 tap = (uv_4 + (ripple * share));
            if ((min(haze_distance(host, (tap + margin)), haze_distance(host, (tap - margin))) >= nearest)) {
                return share;
            }
            share = (share * 0.5);
        }
    }
    return 0.0;
}

// `phases` are the four waves', in radians, and `size` is the picture's, in pixels.
float4 haze_picture(HazeHost host, HazeParams p_3, float2 screen, float4 phases_2, float2 size_1)
{
    float2 maps = (float2)0;
    float2 shift = (float2)0;
    float2 uv_7 = (((screen - (0.5).xx) / (p_3.zoom).xx) + (0.5).xx);
    float2 view_1 = (p_3.pointer * p_3.parallax);
    maps = haze_maps(host, uv_7);
    if ((p_3.occlusion != 0u)) {
        maps = haze_march(host, (uv_7 - (view_1 * p_3.focus)), view_1);
    }
    float2 seen = (uv_7 + (view_1 * (maps.x - p_3.focus)));
    const float2 ripple_ = haze_ripple(p_3, uv_7, phases_2, (size_1.x / size_1.y));
    shift = (ripple_ * maps.y);
    if ((p_3.depth_test != 0u)) {
        shift = (shift * haze_clearance(host, p_3, seen, shift, size_1));
    }
    float uncovered = (1.0 - smoothstep(0.0, 0.04, (maps.x - p_3.title_depth)));
    float4 title = (haze_title(host, ((screen + (ripple_ * p_3.title_ripple)) + (view_1 * (p_3.title_depth - p_3.focus)))) * uncovered);
    return (title + (haze_scene(host, (seen + shift)) * (1.0 - title.w)));
}
