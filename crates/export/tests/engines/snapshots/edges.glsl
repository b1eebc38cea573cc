// Translated by emberkit from its edges kernel.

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

struct EdgesParams {
    float blend;
    float blend_scale;
    float sample_distance;
    float sensitivity;
    float threshold;
    vec3 edge_color;
    float negaposi;
    uint space;
    uint detector;
    uint lines;
    float depth_step;
    float crease;
};

const uint EDGES_LINEAR = 0u;
const uint EDGES_GAMMA = 1u;
const uint EDGES_ROBERTS = 0u;
const uint EDGES_SOBEL = 1u;
const uint EDGES_COLOR = 0u;
const uint EDGES_GEOMETRY = 1u;
const uint EDGES_BOTH = 2u;
vec4 edges_scene(vec2 uv);

vec4 edges_tap(EdgesParams p, vec2 uv_1, vec2 size) {
    vec4 sum = vec4(0.0);
    uint at = 0u;
    if ((p.space == EDGES_LINEAR)) {
        return edges_scene(uv_1);
    }
    vec2 place = ((uv_1 * size) - vec2(0.5));
    vec2 first = floor((place + vec2(0.001)));
    uvec2 counts = (uvec2((floor((place + vec2(0.999))) - first)) + uvec2(1u));
    for (; (at < (counts.x * counts.y)); at = (at + 1u)) {
        {
            vec2 pixel_1 = (first + vec2(float((at & (counts.x - 1u))), float((at >> (counts.x - 1u)))));
            vec2 share = (vec2(1.0) - (abs((pixel_1 - place)) * vec2((counts - uvec2(1u)))));
            vec4 straight_ = color_unpremultiply(edges_scene(((pixel_1 + vec2(0.5)) / size)));
            sum = (sum + (vec4(color_encode_srgb(straight_.xyz), 1.0) * ((straight_.w * share.x) * share.y)));
        }
    }
    return sum;
}

vec4 edges_across(EdgesParams p_1, vec2 uv_2, vec2 offset, vec2 size_1) {
    return (edges_tap(p_1, (uv_2 + offset), size_1) - edges_tap(p_1, (uv_2 - offset), size_1));
}

// Alpha counts as a fourth channel, so a black shape on nothing has an outline.
float edges_of_color(EdgesParams p_2, vec2 uv_3, vec2 size_2) {
    vec2 reach = (vec2(p_2.sample_distance) / size_2);
    vec4 falling_ = edges_across(p_2, uv_3, reach, size_2);
    vec4 rising_ = edges_across(p_2, uv_3, (reach * vec2(1.0, -1.0)), size_2);
    if ((p_2.detector == EDGES_ROBERTS)) {
        return sqrt((dot(falling_, falling_) + dot(rising_, rising_)));
    }
    vec4 x = ((falling_ + rising_) + (2.0 * edges_across(p_2, uv_3, vec2(reach.x, 0.0), size_2)));
    vec4 y = ((falling_ - rising_) + (2.0 * edges_across(p_2, uv_3, vec2(0.0, reach.y), size_2)));
    return sqrt(((dot(x, x) + dot(y, y)) / 8.0));
}

float edges_distance(vec2 uv_4);

// A quantity that changes evenly across the picture of a plane, however steep.
float edges_planar(vec2 uv_5, float extent) {
    float away_ = edges_distance(uv_5);
    if ((extent > 0.0)) {
        return (away_ / extent);
    }
    return (1.0 / away_);
}

vec3 edges_normal(vec2 uv_6);

float edges_of_geometry(EdgesParams p_3, vec2 uv_7, vec2 size_3, float extent_1) {
    float bend = 0.0;
    float turn = 0.0;
    uint diagonal = 0u;
    float here_ = edges_planar(uv_7, extent_1);
    vec2 reach_1 = (min(vec2(max(roundEven(p_3.sample_distance), 1.0)), floor((min(uv_7, (vec2(1.0) - uv_7)) * size_3))) / size_3);
    for (; (diagonal < 2u); diagonal = (diagonal + 1u)) {
        {
            vec2 offset_1 = (reach_1 * vec2(1.0, (1.0 - (2.0 * float(diagonal)))));
            float before_ = edges_planar((uv_7 - offset_1), extent_1);
            float after_ = edges_planar((uv_7 + offset_1), extent_1);
            float scale = ((extent_1 > 0.0) ? 1.0 : max(here_, max(before_, after_)));
            bend = max(bend, (abs(((before_ + after_) - (2.0 * here_))) / scale));
            turn = max(turn, distance(edges_normal((uv_7 - offset_1)), edges_normal((uv_7 + offset_1))));
        }
    }
    float chord = (2.0 * sin((radians(p_3.crease) / 2.0)));
    return (2.4494898 * smoothstep(1.0, 1.25, max((bend / p_3.depth_step), (turn / chord))));
}

// `size` is the picture's, in pixels. `extent` is the height of an orthographic view, or 0. Alpha is kept, and the
// result is not clamped, so that bloom can follow.
vec4 edges_picture(EdgesParams p_4, vec2 uv_8, vec2 size_4, float extent_2) {
    float change = 0.0;
    vec3 color_1 = vec3(0.0);
    if ((p_4.blend < 0.1)) {
        return edges_scene(uv_8);
    }
    if ((p_4.lines != EDGES_GEOMETRY)) {
        change = edges_of_color(p_4, uv_8, size_4);
    }
    if ((p_4.lines != EDGES_COLOR)) {
        change = max(change, edges_of_geometry(p_4, uv_8, size_4, extent_2));
    }
    color_1 = p_4.edge_color;
    if ((p_4.space == EDGES_GAMMA)) {
        color_1 = color_encode_srgb(color_1);
    }
    color_1 = (color_1 * clamp(((change * p_4.sensitivity) - p_4.threshold), 0.0, 1.0));
    color_1 = mix(color_1, (vec3(1.0) - color_1), p_4.negaposi);
    if ((p_4.blend < 1.0)) {
        color_1 = mix(color_unpremultiply(edges_tap(p_4, (((uv_8 - vec2(0.5)) * p_4.blend_scale) + vec2(0.5)), size_4)).xyz, color_1, p_4.blend);
    }
    if ((p_4.space == EDGES_GAMMA)) {
        color_1 = color_decode_srgb(color_1);
    }
    return (vec4(max(color_1, vec3(0.0)), 1.0) * edges_scene(uv_8).w);
}
