// The code of a Custom node in a Post Process material, whose output is CMOT Float 3 and goes to Emissive Color.
// Inputs: UV (ScreenPosition's ViewportUV), Seconds (Time), Maps (a texture object: depth in red, strength in green), and
// Scene (SceneTexture PostProcessInput0, which only makes that texture available). The settings are at the end.

{{ kernel.types() }}
struct HazeHost {
    Texture2D maps;
    SamplerState mapsSampler;
};

struct HazeKernel {

// 14 is PostProcessInput0, and 1 is SceneDepth, in centimetres.
float4 haze_scene(HazeHost host, float2 uv) {
    float3 light = SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 14), 14), 14, true).rgb;
#if defined(POST_PROCESS_MATERIAL_BEFORE_TONEMAP) && POST_PROCESS_MATERIAL_BEFORE_TONEMAP
    // There the scene is already exposed, and the material's result will be again.
    light *= View.OneOverPreExposure;
#endif
    return float4(light, 1.0);
}

float haze_distance(HazeHost host, float2 uv) {
    return SceneTextureLookup(ClampSceneTextureUV(ViewportUVToSceneTextureUV(uv, 1), 1), 1, false).r / 100.0;
}

float2 haze_maps(HazeHost host, float2 uv) {
    return host.maps.SampleLevel(host.mapsSampler, uv, 0.0).xy;
}

float4 haze_title(HazeHost host, float2 uv) {
    return float4(0.0, 0.0, 0.0, 0.0);
}

{{ kernel.functions() }}};

HazeKernel functions;
HazeHost given;
given.maps = Maps;
given.mapsSampler = MapsSampler;
HazeParams p;
{{settings}}
return functions.haze_picture(given, p, UV, functions.haze_phases(p, Seconds), View.ViewSizeAndInvSize.xy).rgb;
