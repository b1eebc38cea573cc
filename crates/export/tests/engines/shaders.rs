//! Each engine's own includes are stood in for by the few declarations that the glue uses.

use std::fs;
use std::path::Path;
use std::process::Command;

use emberkit_export::translate::{Language, Translated};

use crate::helpers::*;

fn compile(path: &Path, source: &str, flags: &str) {
    fs::write(path, source).unwrap();
    let mut command = Command::new("glslangValidator");
    let output = command
        .current_dir(path.parent().unwrap())
        .args(flags.split(' '))
        .arg(path)
        .output()
        .expect("install glslang-tools");
    assert!(output.status.success(), "{}: {}", path.display(), String::from_utf8_lossy(&output.stdout));
}

fn compile_hlsl(path: &Path, source: &str, stage: &str, entry: &str) {
    compile(path, source, &format!("-D -V --auto-map-bindings --auto-map-locations -S {stage} -e {entry} -o out.spv"));
}

#[test]
fn every_kernel_translates_to_glsl_es() {
    let place = tempfile::tempdir().unwrap();
    for kernel in emberkit_core::kernels().into_iter().filter(|kernel| kernel.name != "color") {
        let translated = Translated::new(kernel.name, Language::Glsl);
        assert!(!kernel.wgsl.contains("@binding"), "{} declares a binding", kernel.name);
        for glsl in [translated.file(), translated.minified()] {
            compile(
                &place.path().join("kernel.frag"),
                &format!("#version 300 es\nprecision highp float;\n{glsl}\nvoid main() {{}}"),
                "-S frag",
            );
        }
    }
}

const UNITY: &str = "
    #define UNITY_VERTEX_INPUT_INSTANCE_ID
    #define UNITY_VERTEX_OUTPUT_STEREO
    #define UNITY_SETUP_INSTANCE_ID(x)
    #define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(x)
    #define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(x)
    #define TEXTURE2D_X_FLOAT(name) Texture2DArray name
    #define SAMPLE_TEXTURE2D_X_LOD(name, filter, uv, level) name.SampleLevel(filter, float3(uv, 0), level)
    #define TEXTURE2D_SAMPLER2D(name, filter) Texture2D name; SamplerState filter
    #define SAMPLE_TEXTURE2D_LOD(name, filter, uv, level) name.SampleLevel(filter, uv, level)
    #define SAMPLE_DEPTH_TEXTURE_LOD(name, filter, uv, level) name.SampleLevel(filter, uv, level).r
    #define UnityStereoTransformScreenSpaceTex(uv) uv
    #define CBUFFER_START(name) cbuffer name {
    #define CBUFFER_END };
    float4 unity_OrthoParams, _ProjectionParams, _ZBufferParams, _ScaledScreenParams, unity_FogColor, unity_FogParams;
    float4x4 UNITY_MATRIX_M, UNITY_MATRIX_V, UNITY_MATRIX_VP;
    float3 _WorldSpaceCameraPos;
    float4 ComputeScreenPos(float4 position) { return position; }
    struct VaryingsDefault { float4 clip : SV_POSITION; float2 texcoord : TEXCOORD0; };
    struct UnityTexture2D { Texture2D tex; SamplerState samplerstate; float4 texelSize; };
    Texture2DArray _BlitTexture;
    SamplerState sampler_LinearClamp, sampler_PointClamp;
";

/// For the particle shader's first program, with the keywords that bring in most of it.
const URP: &str = "
    #define _ADDITIONAL_LIGHTS
    #define _FORWARD_PLUS
    #define FOG_LINEAR
    #define MAX_VISIBLE_LIGHTS 32u
    #define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; lightIndex++) {
    #define LIGHT_LOOP_END }
    struct Light { float3 direction; float3 color; float distanceAttenuation; };
    struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };
    uint URP_FP_DIRECTIONAL_LIGHTS_COUNT;
    Light GetMainLight() { return (Light)0; }
    Light GetAdditionalLight(uint index, float3 position) { return (Light)0; }
    int GetAdditionalLightsCount() { return 1; }
    float3 SampleSH(float3 normal) { return normal; }
    float SampleSceneDepth(float2 uv) { return uv.x; }
";

/// Likewise for its second.
const BUILT_IN: &str = "
    #define VERTEXLIGHT_ON
    #define SOFTPARTICLES_ON
    #define FOG_EXP2
    #define UNITY_DECLARE_DEPTH_TEXTURE(name) Texture2D name
    #define SAMPLE_DEPTH_TEXTURE_PROJ(name, place) name.Sample(sampler_PointClamp, place.xy / place.w).r
    float4 _LightColor0, _WorldSpaceLightPos0, unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_4LightAtten0;
    float4 unity_LightColor[8];
    float3 ShadeSH9(float4 normal) { return normal.xyz; }
";

#[test]
fn unitys_shaders_compile() {
    let folder = Unity.files(&in_format_2()).unwrap();
    let disk = on_disk(&folder);
    let beside = |name: &str| disk.path().join(format!("{name}.check"));
    let source = |name: &str, program: usize, pipeline: &str| {
        let program = text(&folder, name).split("HLSLPROGRAM").nth(1 + program).unwrap();
        let engines = ["#pragma", "Packages/", ".cginc"];
        let lines = program.split("ENDHLSL").next().unwrap().lines();
        let own: Vec<&str> = lines.filter(|line| !engines.iter().any(|word| line.contains(word))).collect();
        [UNITY, pipeline, &own.join("\n")].concat()
    };
    for name in ["FlipbookParticle.shader", "Assets/puff/puff.shader"] {
        for (program, pipeline) in [URP, BUILT_IN].into_iter().enumerate() {
            for (stage, entry) in [("vert", "Vertex"), ("frag", "Fragment")] {
                compile_hlsl(&beside(name), &source(name, program, pipeline), stage, entry);
            }
        }
    }
    for (name, pipeline) in
        [("EdgesURP.shader", "#define Varyings VaryingsDefault\n"), ("Resources/EdgesPostProcessing.shader", "")]
    {
        compile_hlsl(&beside(name), &source(name, 0, pipeline), "frag", "Fragment");
    }
    let skinning = "Resources/EmberkitSkinning.compute";
    compile_hlsl(&beside(skinning), &text(&folder, skinning).replace("#pragma", "//"), "comp", "Skin");
    compile_hlsl(
        &beside("Assets/puff/node"),
        &format!("{UNITY}#include \"puff_node.hlsl\"\nfloat4 main() : SV_Target {{ return 0; }}"),
        "frag",
        "main",
    );
    // One graph may use every node.
    let nodes = ["Flipbook", "Haze", "Edges"].map(|name| format!("#include \"{name}Node.hlsl\"\n")).concat();
    compile_hlsl(
        &beside("ShaderGraph/all"),
        &format!("{UNITY}{nodes}float4 main() : SV_Target {{ return 0; }}"),
        "frag",
        "main",
    );
}

#[test]
fn unreals_nodes_compile() {
    let (folder, place) = (Unreal.files(&in_format_2()).unwrap(), tempfile::tempdir().unwrap());
    let engine = "
        #define POST_PROCESS_MATERIAL_BEFORE_TONEMAP 1
        struct ViewState { float4 ViewSizeAndInvSize; float OneOverPreExposure; };
        ViewState View;
        float2 ViewportUVToSceneTextureUV(float2 uv, int id) { return uv; }
        float2 ClampSceneTextureUV(float2 uv, int id) { return uv; }
        float4 SceneTextureLookup(float2 uv, int id, bool filtered) { return uv.xyxy; }
        Texture2D Colors, Motion, Maps, Table, Lighting, Glow;
        SamplerState ColorsSampler, MotionSampler, MapsSampler;
        float Age, Columns, Rows, Keys, Loop, Strength, TwoWay, Straight, Seconds;
        float Life, Random, LoopSpeed, FitSprite, FollowSubUV, SubUVBlend, PivotAtBase;
        float Depth, Behind, TintAlpha, Emission, Additive, Softness, NearFade;
        float3 Offset, Tangent, Position, Tint;
        static float3 Reflected, Normal;
        static float Opacity;
    ";
    let nodes = [
        ("CustomNodes/Flipbook", "Flipbook", "float4", "frag"),
        ("Assets/puff/Flipbook", "Flipbook", "float4", "frag"),
        ("Master/Quad", "Flipbook", "float3", "vert"),
        ("Master/Surface", "Flipbook", "float3", "frag"),
        ("CustomNodes/Haze", "Haze", "float3", "frag"),
        ("CustomNodes/Edges", "Edges", "float3", "frag"),
    ];
    for (file, name, output, stage) in nodes {
        // glslang takes no struct with methods inside a function, and fails on some calls between methods, so they are lifted out.
        let (methods, body) = text(&folder, &format!("{file}.hlsl")).rsplit_once("\n};\n").unwrap();
        let (functions, body) = (
            methods.replace(&format!("struct {name}Kernel {{"), ""),
            body.replace(&format!("{name}Kernel functions;"), ""),
        );
        let source = format!(
            "{engine}{functions}\n{output} main(float2 UV : TEXCOORD0) : TEXCOORD0 {{{}}}",
            body.replace("functions.", "")
        );
        compile_hlsl(&place.path().join(file.replace('/', "-")), &source, stage, "main");
    }
}
