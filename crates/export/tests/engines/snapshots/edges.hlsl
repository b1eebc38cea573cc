// Translated by emberkit from its edges kernel.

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

struct EdgesParams {
    float blend;
    float blend_scale;
    float sample_distance;
    float sensitivity;
    float threshold;
    float3 edge_color;
    float negaposi;
    uint space;
    uint detector;
    uint lines;
    float depth_step;
    float crease;
};

#define EDGES_LINEAR 0u
#define EDGES_GAMMA 1u
#define EDGES_ROBERTS 0u
#define EDGES_SOBEL 1u
#define EDGES_COLOR 0u
#define EDGES_GEOMETRY 1u
#define EDGES_BOTH 2u
uint2 naga_f2u32(float2 value) {
    return uint2(clamp(value, 0.0, 4294967000.0));
}

float4 edges_tap(EdgesHost host, EdgesParams p, float2 uv_1, float2 size)
{
    float4 sum = (0.0).xxxx;
    uint at = 0u;
    if ((p.space == EDGES_LINEAR)) {
        return edges_scene(host, uv_1);
    }
    float2 place = ((uv_1 * size) - (0.5).xx);
    float2 first = floor((place + (0.001).xx));
    uint2 counts = (naga_f2u32((floor((place + (0.999).xx)) - first)) + (1u).xx);
    for (; (at < (counts.x * counts.y)); at = (at + 1u)) {
        {
            float2 pixel_1 = (first + float2(float((at & (counts.x - 1u))), float((at >> (counts.x - 1u)))));
            float2 share = ((1.0).xx - (abs((pixel_1 - place)) * float2((counts - (1u).xx))));
            const float4 straight_ = color_unpremultiply(edges_scene(host, ((pixel_1 + (0.5).xx) / size)));
            sum = (sum + (float4(color_encode_srgb(straight_.xyz), 1.0) * ((straight_.w * share.x) * share.y)));
        }
    }
    return sum;
}

float4 edges_across(EdgesHost host, EdgesParams p_1, float2 uv_2, float2 offset, float2 size_1)
{
    return (edges_tap(host, p_1, (uv_2 + offset), size_1) - edges_tap(host, p_1, (uv_2 - offset), size_1));
}

// Alpha counts as a fourth channel, so a black shape on nothing has an outline.
float edges_of_color(EdgesHost host, EdgesParams p_2, float2 uv_3, float2 size_2)
{
    float2 reach = ((p_2.sample_distance).xx / size_2);
    const float4 falling_ = edges_across(host, p_2, uv_3, reach, size_2);
    const float4 rising_ = edges_across(host, p_2, uv_3, (reach * float2(1.0, -1.0)), size_2);
    if ((p_2.detector == EDGES_ROBERTS)) {
        return sqrt((dot(falling_, falling_) + dot(rising_, rising_)));
    }
    float4 x = ((falling_ + rising_) + (2.0 * edges_across(host, p_2, uv_3, float2(reach.x, 0.0), size_2)));
    float4 y = ((falling_ - rising_) + (2.0 * edges_across(host, p_2, uv_3, float2(0.0, reach.y), size_2)));
    return sqrt(((dot(x, x) + dot(y, y)) / 8.0));
}

// A quantity that changes evenly across the picture of a plane, however steep.
float edges_planar(EdgesHost host, float2 uv_5, float extent)
{
    const float away_ = edges_distance(host, uv_5);
    if ((extent > 0.0)) {
        return (away_ / extent);
    }
    return (1.0 / away_);
}

float edges_of_geometry(EdgesHost host, EdgesParams p_3, float2 uv_7, float2 size_3, float extent_1)
{
    float bend = 0.0;
    float turn = 0.0;
    uint diagonal = 0u;
    const float here_ = edges_planar(host, uv_7, extent_1);
    float2 reach_1 = (min((max(round(p_3.sample_distance), 1.0)).xx, floor((min(uv_7, ((1.0).xx - uv_7)) * size_3))) / size_3);
    for (; (diagonal < 2u); diagonal = (diagonal + 1u)) {
        {
            float2 offset_1 = (reach_1 * float2(1.0, (1.0 - (2.0 * float(diagonal)))));
            const float before_ = edges_planar(host, (uv_7 - offset_1), extent_1);
            const float after_ = edges_planar(host, (uv_7 + offset_1), extent_1);
            float scale = ((extent_1 > 0.0) ? 1.0 : max(here_, max(before_, after_)));
            bend = max(bend, (abs(((before_ + after_) - (2.0 * here_))) / scale));
            turn = max(turn, distance(edges_normal(host, (uv_7 - offset_1)), edges_normal(host, (uv_7 + offset_1))));
        }
    }
    float chord = (2.0 * sin((radians(p_3.crease) / 2.0)));
    return (2.4494898 * smoothstep(1.0, 1.25, max((bend / p_3.depth_step), (turn / chord))));
}

// `size` is the picture's, in pixels. `extent` is the height of an orthographic view, or 0. Alpha is kept, and the
// result is not clamped, so that bloom can follow.
float4 edges_picture(EdgesHost host, EdgesParams p_4, float2 uv_8, float2 size_4, float extent_2)
{
    float change = 0.0;
    float3 color_1 = (float3)0;
    if ((p_4.blend < 0.1)) {
        return edges_scene(host, uv_8);
    }
    if ((p_4.lines != EDGES_GEOMETRY)) {
        change = edges_of_color(host, p_4, uv_8, size_4);
    }
    if ((p_4.lines != EDGES_COLOR)) {
        change = max(change, edges_of_geometry(host, p_4, uv_8, size_4, extent_2));
    }
    color_1 = p_4.edge_color;
    if ((p_4.space == EDGES_GAMMA)) {
        color_1 = color_encode_srgb(color_1);
    }
    color_1 = (color_1 * clamp(((change * p_4.sensitivity) - p_4.threshold), 0.0, 1.0));
    color_1 = lerp(color_1, ((1.0).xxx - color_1), p_4.negaposi);
    if ((p_4.blend < 1.0)) {
        color_1 = lerp(color_unpremultiply(edges_tap(host, p_4, (((uv_8 - (0.5).xx) * p_4.blend_scale) + (0.5).xx), size_4)).xyz, color_1, p_4.blend);
    }
    if ((p_4.space == EDGES_GAMMA)) {
        color_1 = color_decode_srgb(color_1);
    }
    return (float4(max(color_1, (0.0).xxx), 1.0) * edges_scene(host, uv_8).w);
}
