// The code of a Custom node in a Post Process material, whose output is CMOT Float 3 and goes to Emissive Color. For bloom
// to act on the lines, blend it before bloom. Inputs: UV (ScreenPosition's ViewportUV), and Scene (SceneTexture
// PostProcessInput0, which only makes that texture available). The settings are at the end.

{{ kernel.types() }}
struct EdgesHost {
    float unused;
};

struct EdgesKernel {

// 14 is PostProcessInput0, 1 is SceneDepth, and 8 is WorldNormal.
float4 edges_scene(EdgesHost host, float2 uv) {
    return float4(SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 14), 14), 14, true).rgb, 1.0);
}

float edges_distance(EdgesHost host, float2 uv) {
    return SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 1), 1), 1, false).r;
}

float3 edges_normal(EdgesHost host, float2 uv) {
    return SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 8), 8), 8, false).xyz;
}

{{ kernel.functions() }}};

EdgesKernel functions;
EdgesHost given;
given.unused = 0.0;
EdgesParams p;
{{settings}}
return functions.edges_picture(given, p, UV, View.ViewSizeAndInvSize.xy, 0.0).rgb;
