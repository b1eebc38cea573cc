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
    float3 light = SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 14), 14), 14, true).rgb;
#if defined(POST_PROCESS_MATERIAL_BEFORE_TONEMAP) && POST_PROCESS_MATERIAL_BEFORE_TONEMAP
    // There the scene is already exposed, and the material's result will be again.
    light *= View.OneOverPreExposure;
#endif
    return float4(light, 1.0);
}

float edges_distance(EdgesHost host, float2 uv) {
    return SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 1), 1), 1, false).r;
}

float3 edges_normal(EdgesHost host, float2 uv) {
    return SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 8), 8), 8, false).xyz;
}

{# SceneTextureLookup takes gradients, which FXC allows only in a loop that it can unroll. -#}
{{ kernel.functions().replace("for (;", "[unroll(4)] for (;") }}};

EdgesKernel functions;
EdgesHost given;
given.unused = 0.0;
EdgesParams p;
{{settings}}
return functions.edges_picture(given, p, UV, View.ViewSizeAndInvSize.xy, 0.0).rgb;
