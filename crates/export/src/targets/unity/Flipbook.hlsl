// Flipbook playback, for the particle shaders and the Shader Graph nodes. An effect's own file defines FLIPBOOK_TABLE first.
#ifndef EMBERKIT_FLIPBOOK
#define EMBERKIT_FLIPBOOK

struct FlipbookHost {
    Texture2D colors;
    SamplerState colorSampler;
    Texture2D motion;
    SamplerState motionSampler;
};

// The kernel's v runs down, and Unity's runs up.
float2 flipbook_flip(float2 uv) {
    return float2(uv.x, 1.0 - uv.y);
}

float4 flipbook_motion(FlipbookHost host, float2 uv) {
    return host.motion.SampleLevel(host.motionSampler, flipbook_flip(uv), 0.0);
}

float4 flipbook_sheet(FlipbookHost host, uint role, float2 uv, float4 steps) {
    return host.colors.SampleGrad(host.colorSampler, flipbook_flip(uv), steps.xy, steps.zw);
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
Flipbook flipbook_by_hand(float2 grid, float4 shape, float straight, float gain) {
    Flipbook book = (Flipbook)0;
    book.cells.grid = grid;
    book.cells.keys = shape.x;
    book.cells.intervals = shape.x - 1.0 + shape.y;
    book.cells.strength = shape.z;
    book.cells.two_way = shape.w;
    book.straight = straight;
    book.gain = gain;
    return book;
}

// Premultiplied colour at an age from 0 to 1.
float4 flipbook_light(Flipbook book, Texture2D colors, SamplerState colorSampler, Texture2D motion, SamplerState motionSampler, float age, float2 uv) {
    FlipbookHost host;
    host.colors = colors;
    host.colorSampler = colorSampler;
    host.motion = motion;
    host.motionSampler = motionSampler;
    return flipbook_play(host, book, age, flipbook_flip(uv), float4(ddx(uv), ddy(uv)));
}

#endif
