// Flipbook playback, for the particle shader and the Shader Graph node.
#ifndef EMBERKIT_FLIPBOOK
#define EMBERKIT_FLIPBOOK

struct FlipbookHost {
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

#include "Kernels/Flipbook.hlsl"

// Premultiplied colour at an age from 0 to 1. `shape` is the keys, 1 for a loop, the strength, and 1 for two-way vectors.
float4 flipbook_color(FlipbookHost host, Texture2D colors, SamplerState colorSampler, float2 grid, float4 shape, float straight, float age, float2 uv) {
    FlipbookLayout book;
    book.grid = grid;
    book.keys = shape.x;
    book.intervals = shape.x - 1.0 + shape.y;
    book.strength = shape.z;
    book.two_way = shape.w;
    FlipbookTaps taps = flipbook_taps(host, book, flipbook_position(book, age), flipbook_flip(uv));
    float4 leaving = colors.SampleGrad(colorSampler, flipbook_flip(taps.leaving), ddx(uv) / grid, ddy(uv) / grid);
    float4 arriving = colors.SampleGrad(colorSampler, flipbook_flip(taps.arriving), ddx(uv) / grid, ddy(uv) / grid);
    float4 mixed = lerp(leaving, arriving, taps.t);
    return float4(mixed.rgb * lerp(1.0, mixed.a, straight), mixed.a);
}

#endif
