// The edge effect on a camera's picture. The shader that includes this first defines ScreenColor, ScreenDepth and
// ScreenNormal, each from the uv within one eye's view.

struct EdgesHost {
    float2 texel;
};

// Clamped, so that no tap reaches the other eye.
float2 edges_inside(EdgesHost host, float2 uv) {
    return clamp(uv, 0.5 * host.texel, 1.0 - 0.5 * host.texel);
}

float4 edges_scene(EdgesHost host, float2 uv) {
    return float4(ScreenColor(edges_inside(host, uv)).rgb, 1.0);
}

float edges_distance(EdgesHost host, float2 uv) {
    float stored = ScreenDepth(edges_inside(host, uv));
    // Only differences matter in an orthographic view, so the depth's direction does not.
    return unity_OrthoParams.w > 0.0 ? stored * (_ProjectionParams.z - _ProjectionParams.y) : 1.0 / (_ZBufferParams.z * stored + _ZBufferParams.w);
}

float3 edges_normal(EdgesHost host, float2 uv) {
    return ScreenNormal(edges_inside(host, uv));
}

#include "Kernels/Edges.hlsl"

{{ lines.variables }}

float4 ScreenEdges(float2 uv, float2 size) {
    EdgesHost host;
    host.texel = 1.0 / size;
    EdgesParams p;
    {{ lines.from_variables }}
    float3 lit = edges_picture(host, p, uv, size, 2.0 * unity_OrthoParams.y * unity_OrthoParams.w).rgb;
    return float4(lit, ScreenColor(uv).a);
}
