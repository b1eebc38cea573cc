// For a Custom Function node in File mode, named EmberkitEdges. Its inputs are Scene (Texture2D, clamped), UV (float2) and
// then these, and its output is Color (float4). Lines come from colour alone.
{{ lines.port_list }}
#ifndef EMBERKIT_EDGES_NODE
#define EMBERKIT_EDGES_NODE

struct EdgesHost {
    Texture2D scene;
    SamplerState sceneSampler;
};

float4 edges_scene(EdgesHost host, float2 uv) {
    return host.scene.SampleLevel(host.sceneSampler, uv, 0.0);
}

float edges_distance(EdgesHost host, float2 uv) {
    return 1.0;
}

float3 edges_normal(EdgesHost host, float2 uv) {
    return float3(0.0, 0.0, 0.0);
}

#include "../Kernels/Edges.hlsl"

void EmberkitEdges_float(UnityTexture2D Scene, float2 UV, {{ lines.ports }}, out float4 Color) {
    EdgesHost host;
    host.scene = Scene.tex;
    host.sceneSampler = Scene.samplerstate;
    EdgesParams p;
    {{ lines.from_ports }}
    Color = edges_picture(host, p, UV, Scene.texelSize.zw, 0.0);
}

#endif
