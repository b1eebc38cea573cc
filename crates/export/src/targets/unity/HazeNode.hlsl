// For a Custom Function node in File mode, named EmberkitHaze. Its inputs are Scene and Maps (Texture2D, clamped), UV (float2),
// Seconds (float) and then these, and its output is Color (float4):
{{ lines.port_list }}
#ifndef EMBERKIT_HAZE_NODE
#define EMBERKIT_HAZE_NODE

struct HazeHost {
    Texture2D scene;
    SamplerState sceneSampler;
    Texture2D maps;
    SamplerState mapsSampler;
};

// The kernel's v runs down, and Unity's runs up.
float4 haze_scene(HazeHost host, float2 uv) {
    return host.scene.SampleLevel(host.sceneSampler, float2(uv.x, 1.0 - uv.y), 0.0);
}

float2 haze_maps(HazeHost host, float2 uv) {
    return host.maps.SampleLevel(host.mapsSampler, float2(uv.x, 1.0 - uv.y), 0.0).xy;
}

float haze_distance(HazeHost host, float2 uv) {
    return 1.0 / (0.1 + 0.9 * haze_maps(host, uv).x);
}

float4 haze_title(HazeHost host, float2 uv) {
    return float4(0.0, 0.0, 0.0, 0.0);
}

#include "../Kernels/Haze.hlsl"

void EmberkitHaze_float(UnityTexture2D Scene, UnityTexture2D Maps, float2 UV, float Seconds, {{ lines.ports }}, out float4 Color) {
    HazeHost host;
    host.scene = Scene.tex;
    host.sceneSampler = Scene.samplerstate;
    host.maps = Maps.tex;
    host.mapsSampler = Maps.samplerstate;
    HazeParams p;
    {{ lines.from_ports }}
    Color = haze_picture(host, p, float2(UV.x, 1.0 - UV.y), haze_phases(p, Seconds), Scene.texelSize.zw);
}

#endif
