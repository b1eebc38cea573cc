// For a Custom Function node in File mode, named {{ function }}, with the ports below in this order. A graph can use one
// such file. Color is straight, for the Alpha blend mode; Alpha rises where the flipbook glows.
#ifndef {{ function|upper }}_NODE
#define {{ function|upper }}_NODE
{% if let Some(effect) = effect %}
#include "{{ effect.name }}.hlsl"

void EmberkitEffect_float(UnityTexture2D Colors, UnityTexture2D Motion, float2 UV, float Age, out float3 Color, out float Alpha) {
    Flipbook book = flipbook_exported();
{%- else %}
#include "../Flipbook.hlsl"

// It plays format 1. Each exported effect has a node of its own, which plays any format and needs no values.
void EmberkitFlipbook_float(UnityTexture2D Colors, UnityTexture2D Motion, float2 UV, float Age, float2 Grid, float Keys, float Loop,
        float Strength, float TwoWay, float Straight, out float3 Color, out float Alpha) {
    Flipbook book = flipbook_by_hand(Grid, float4(Keys, Loop, Strength, TwoWay), Straight, 1.0);
{%- endif %}
    float4 straight = color_unpremultiply(flipbook_light(book, Colors.tex, Colors.samplerstate, Motion.tex, Motion.samplerstate, Age, UV));
    Color = straight.rgb;
    Alpha = straight.a;
}

#endif
