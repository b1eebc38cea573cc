// For a Custom Function node in File mode, named EmberkitFlipbook, with the ports below in this order.
// Color is straight, for the Alpha blend mode; Alpha rises where the flipbook glows.
#ifndef EMBERKIT_FLIPBOOK_NODE
#define EMBERKIT_FLIPBOOK_NODE

#include "../Flipbook.hlsl"

void EmberkitFlipbook_float(UnityTexture2D Colors, UnityTexture2D Motion, float2 UV, float Age, float2 Grid, float Keys, float Loop,
        float Strength, float TwoWay, float Straight, out float3 Color, out float Alpha) {
    FlipbookHost host;
    host.motion = Motion.tex;
    host.motionSampler = Motion.samplerstate;
    float4 light = flipbook_color(host, Colors.tex, Colors.samplerstate, Grid, float4(Keys, Loop, Strength, TwoWay), Straight, Age, UV);
    float4 straight = color_unpremultiply(light);
    Color = straight.rgb;
    Alpha = straight.a;
}

#endif
