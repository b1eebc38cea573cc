// For a Custom Function node in File mode, named {{ function }}, with the ports below in this order. A graph can use one
// such file. Its colours are straight, for the Alpha blend mode.
#ifndef {{ function|upper }}_NODE
#define {{ function|upper }}_NODE
{% if let Some(effect) = effect %}
#include "{{ effect.name }}.hlsl"

void EmberkitEffect_float(UnityTexture2D Colors, UnityTexture2D Motion,
{%- if effect.is_six_way() %} UnityTexture2D Negative,{% endif %}
{%- if effect.has_emission() %} UnityTexture2D Glow,{% endif %} float2 UV, float Age,
{%- if effect.is_six_way() %} out float3 RightTopBack, out float3 LeftBottomFront, out float3 Emission,{% else %} out float3 Color,{% endif %} out float Alpha) {
    FlipbookEffect effect = FLIPBOOK_EFFECT;
    Texture2D lighting = {% if effect.is_six_way() %}Negative{% else %}Colors{% endif %}.tex, glow = {% if effect.has_emission() %}Glow{% else %}Colors{% endif %}.tex;
{%- else %}
#include "../Flipbook.hlsl"

// It plays format 1. Each exported effect has a node of its own, which plays any format and needs no values.
void EmberkitFlipbook_float(UnityTexture2D Colors, UnityTexture2D Motion, float2 UV, float Age, float2 Grid, float Keys, float Loop,
        float Strength, float TwoWay, float Straight, out float3 Color, out float Alpha) {
    FlipbookEffect effect = flipbook_by_hand(Grid, float4(Keys, Loop, Strength, TwoWay), Straight, 1.0);
    Texture2D lighting = Colors.tex, glow = Colors.tex;
{%- endif %}
    FlipbookHost host = flipbook_host(Colors.tex, lighting, glow, Colors.samplerstate, Motion.tex, Motion.samplerstate);
    FlipbookSurface surface = flipbook_surface_at(host, effect, Age, UV);
{%- if is_six_way %}
    Alpha = color_unpremultiply(float4(surface.emission, surface.color.a)).a;
    float share = 1.0 / max(Alpha, 1e-6);
    RightTopBack = surface.positive * surface.color.rgb * share;
    LeftBottomFront = surface.negative * surface.color.rgb * share;
    Emission = surface.emission * share;
{%- else %}
    // Alpha rises where the flipbook glows.
    float4 straight = color_unpremultiply(flipbook_lit(surface, float3(1.0, 1.0, 1.0)));
    Color = straight.rgb;
    Alpha = straight.a;
{%- endif %}
}

#endif
