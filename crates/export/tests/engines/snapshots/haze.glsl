// Translated by emberkit from its haze kernel.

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

struct HazeParams {
    uint pattern;
    float frequency;
    float amplitude;
    float speed;
    float horizon;
    vec2 pointer;
    float parallax;
    float focus;
    float zoom;
    uint occlusion;
    uint depth_test;
    float start;
    float title_ripple;
    float title_depth;
};

const uint HAZE_SINE = 0u;
const uint HAZE_TURBULENCE = 1u;
const uint HAZE_WATER = 2u;
const vec4 HAZE_RATES = vec4(60.0, 103.8, 143.4, 198.6);
// The four waves' phases, for a host whose clock has only 32 bits. After some hours they would move in steps.
vec4 haze_phases(HazeParams p, float seconds) {
    return (fract((HAZE_RATES * ((p.speed * seconds) / 6.2831855))) * 6.2831855);
}

// Each wave pushes along its own crests and is bent by those before it, which curls them into eddies. All travel upwards.
vec2 haze_eddies(vec2 still, vec4 phases) {
    vec2 at = vec2(0.0);
    at = still;
    at = (at + (vec2(0.94, -0.34) * (1.3 * sin((dot(at, vec2(0.14, 0.39)) + phases.x)))));
    at = (at + (vec2(0.57, 0.82) * (1.2 * sin((dot(at, vec2(-0.5, 0.35)) + phases.y)))));
    vec2 broad = at;
    at = (at + (vec2(0.64, -0.77) * (0.9 * sin((dot(at, vec2(0.72, 0.6)) + phases.z)))));
    at = (at + (vec2(0.93, 0.37) * (0.7 * sin((dot(at, vec2(-0.49, 1.24)) + phases.w)))));
    return ((0.2 * (broad - still)) + (0.45 * (at - broad)));
}

// The shift at full strength, in uv. `aspect` is width over height.
vec2 haze_ripple(HazeParams p_1, vec2 uv, vec4 phases_1, float aspect) {
    if ((p_1.pattern == HAZE_SINE)) {
        return vec2((sin(((uv.y * p_1.frequency) + phases_1.x)) * p_1.amplitude), 0.0);
    }
    vec2 reach = (vec2(1.0, aspect) * p_1.amplitude);
    if ((p_1.pattern == HAZE_TURBULENCE)) {
        return (haze_eddies(((uv * vec2(aspect, 1.0)) * p_1.frequency), phases_1) * reach);
    }
    float below = (max((uv.y - p_1.horizon), 0.0) / (1.0 - p_1.horizon));
    vec2 at_1 = (vec2((((uv.x - 0.5) * aspect) * 0.15), 0.5) * (p_1.frequency / (below + 0.3)));
    vec4 swell = sin((((at_1.y * vec4(0.6, 1.0, 1.7, 2.3)) + (at_1.x * vec4(0.3, -0.8, 1.3, -2.1))) + phases_1));
    return ((vec2((0.6 * swell.x), dot(swell.yzw, vec3(0.5, 0.3, 0.2))) * reach) * sqrt(below));
}

vec2 haze_maps(vec2 uv_1);

// The maps of the nearest surface along the line of sight, which moves by `view` from the farthest depth to the nearest.
vec2 haze_march(vec2 uv_2, vec2 view) {
    float gap = 0.0;
    float depth = 1.0;
    int layer = 32;
    for (; (layer >= 0); layer = (layer - 1)) {
        {
            depth = (float(layer) / 32.0);
            float next_gap = (depth - haze_maps((uv_2 + (view * depth))).x);
            if ((next_gap <= 0.0)) {
                depth = (depth + ((next_gap / min((next_gap - gap), -1e-6)) / 32.0));
                break;
            }
            gap = next_gap;
        }
    }
    depth = min(depth, 1.0);
    return vec2(depth, haze_maps((uv_2 + (view * depth))).y);
}

float haze_distance(vec2 uv_3);

// How much of `ripple` can be taken without reading from something nearer.
float haze_clearance(HazeParams p_2, vec2 uv_4, vec2 ripple, vec2 size) {
    float share = 0.0;
    int attempt = 0;
    float here_ = haze_distance(uv_4);
    float nearest = max(p_2.start, (0.85 * here_));
    vec2 margin = ((sign(ripple) * 0.51) / size);
    share = clamp(((here_ - p_2.start) / ((0.1 * p_2.start) + 1e-9)), 0.0, 1.0);
    for (; (attempt < 3); attempt = (attempt + 1)) {
        {
            vec2 tap = (uv_4 + (ripple * share));
            if ((min(haze_distance((tap + margin)), haze_distance((tap - margin))) >= nearest)) {
                return share;
            }
            share = (share * 0.5);
        }
    }
    return 0.0;
}

vec4 haze_title(vec2 uv_5);

vec4 haze_scene(vec2 uv_6);

// `phases` are the four waves', in radians, and `size` is the picture's, in pixels.
vec4 haze_picture(HazeParams p_3, vec2 screen, vec4 phases_2, vec2 size_1) {
    vec2 maps = vec2(0.0);
    vec2 shift = vec2(0.0);
    vec2 uv_7 = (((screen - vec2(0.5)) / vec2(p_3.zoom)) + vec2(0.5));
    vec2 view_1 = (p_3.pointer * p_3.parallax);
    maps = haze_maps(uv_7);
    if ((p_3.occlusion != 0u)) {
        maps = haze_march((uv_7 - (view_1 * p_3.focus)), view_1);
    }
    vec2 seen = (uv_7 + (view_1 * (maps.x - p_3.focus)));
    vec2 ripple_ = haze_ripple(p_3, uv_7, phases_2, (size_1.x / size_1.y));
    shift = (ripple_ * maps.y);
    if ((p_3.depth_test != 0u)) {
        shift = (shift * haze_clearance(p_3, seen, shift, size_1));
    }
    float uncovered = (1.0 - smoothstep(0.0, 0.04, (maps.x - p_3.title_depth)));
    vec4 title = (haze_title(((screen + (ripple_ * p_3.title_ripple)) + (view_1 * (p_3.title_depth - p_3.focus)))) * uncovered);
    return (title + (haze_scene((seen + shift)) * (1.0 - title.w)));
}
