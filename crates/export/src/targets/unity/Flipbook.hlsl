// Flipbook playback, for the particle shaders and the Shader Graph nodes. An effect's own file defines FLIPBOOK_TABLE first.
#ifndef EMBERKIT_FLIPBOOK
#define EMBERKIT_FLIPBOOK

struct FlipbookHost {
    Texture2D colors;
    Texture2D lighting;
    Texture2D glow;
    SamplerState colorSampler;
    Texture2D motion;
    SamplerState motionSampler;
};

FlipbookHost flipbook_host(Texture2D colors, Texture2D lighting, Texture2D glow, SamplerState colorSampler, Texture2D motion, SamplerState motionSampler) {
    FlipbookHost host;
    host.colors = colors;
    host.lighting = lighting;
    host.glow = glow;
    host.colorSampler = colorSampler;
    host.motion = motion;
    host.motionSampler = motionSampler;
    return host;
}

// The kernel's v runs down, and Unity's runs up.
float2 flipbook_flip(float2 uv) {
    return float2(uv.x, 1.0 - uv.y);
}

float4 flipbook_motion(FlipbookHost host, float2 uv) {
    return host.motion.SampleLevel(host.motionSampler, flipbook_flip(uv), 0.0);
}

float4 flipbook_sheet(FlipbookHost host, uint role, float2 uv, float4 steps) {
#ifndef FLIPBOOK_TOP_DOWN
    // Unity turns every picture over as it imports it, except for BC7 in a DDS file.
    uv = flipbook_flip(uv);
#endif
    if (role == 1u) return host.glow.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
    if (role == 2u) return host.lighting.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
    return host.colors.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
}

float4 flipbook_table(FlipbookHost host, int row) {
#ifdef FLIPBOOK_TABLE
    return FLIPBOOK_TABLE[row];
#else
    return 0.0;
#endif
}

#include "Kernels/Flipbook.hlsl"

// A flipbook of format 1. `shape` is the keys, 1 for a loop, the strength, and 1 for two-way vectors.
FlipbookEffect flipbook_by_hand(float2 grid, float4 shape, float straight, float gain) {
    float4 none = 0.0;
    return flipbook_effect(float4(grid, shape.x, shape.x - 1.0 + shape.y), float4(shape.zw, straight, gain), none, none, float4(-0.5, -0.5, 1.0, 1.0), none);
}

// The surface at an age from 0 to 1, anywhere on a quad that holds every box. `uv` is Unity's.
FlipbookSurface flipbook_surface_at(FlipbookHost host, FlipbookEffect effect, float age, float2 uv) {
    return flipbook_surface_on_quad(host, effect, flipbook_moment(host, effect.book, age), flipbook_flip(uv), float4(ddx(uv), ddy(uv)), 1.0);
}

#endif
