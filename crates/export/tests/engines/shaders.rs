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
    float4 unity_OrthoParams, _ProjectionParams, _ZBufferParams, _ScaledScreenParams;
    float4 UnityObjectToClipPos(float3 position) { return float4(position, 1); }
    struct VaryingsDefault { float4 clip : SV_POSITION; float2 texcoord : TEXCOORD0; };
    struct UnityTexture2D { Texture2D tex; SamplerState samplerstate; float4 texelSize; };
    Texture2DArray _BlitTexture;
    SamplerState sampler_LinearClamp, sampler_PointClamp;
";

#[test]
fn unitys_shaders_compile() {
    let folder = Unity.files(&in_format_2()).unwrap();
    let disk = on_disk(&folder);
    let beside = |name: &str| disk.path().join(format!("{name}.check"));
    let shaders = [
        ("FlipbookParticle.shader", "vert", "Vertex"),
        ("FlipbookParticle.shader", "frag", "Fragment"),
        ("Assets/puff/puff.shader", "frag", "Fragment"),
        ("EdgesURP.shader", "frag", "Fragment"),
        ("Resources/EdgesPostProcessing.shader", "frag", "Fragment"),
    ];
    for (name, stage, entry) in shaders {
        let program = text(&folder, name).split("HLSLPROGRAM").nth(1).unwrap().split("ENDHLSL").next().unwrap();
        let own: Vec<&str> = program
            .lines()
            .filter(|line| !["#pragma", "Packages/", "UnityCG"].iter().any(|engines| line.contains(engines)))
            .collect();
        let varyings = if name.contains("URP") { "#define Varyings VaryingsDefault\n" } else { "" };
        compile_hlsl(&beside(name), &[UNITY, varyings, &own.join("\n")].concat(), stage, entry);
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
        struct ViewState { float4 ViewSizeAndInvSize; };
        ViewState View;
        float2 ViewportUVToSceneTextureUV(float2 uv, int id) { return uv; }
        float2 ClampSceneTextureUV(float2 uv, int id) { return uv; }
        float4 SceneTextureLookup(float2 uv, int id, bool filtered) { return uv.xyxy; }
        Texture2D Colors, Motion, Maps;
        SamplerState ColorsSampler, MotionSampler, MapsSampler;
        float Age, Columns, Rows, Keys, Loop, Strength, TwoWay, Straight, Seconds;
    ";
    let nodes = [
        ("CustomNodes", "Flipbook", "float4"),
        ("Assets/puff", "Flipbook", "float4"),
        ("CustomNodes", "Haze", "float3"),
        ("CustomNodes", "Edges", "float3"),
    ];
    for (within, name, output) in nodes {
        // glslang takes no struct with methods inside a function, and fails on some calls between methods, so they are lifted out.
        let (methods, body) = text(&folder, &format!("{within}/{name}.hlsl")).rsplit_once("\n};\n").unwrap();
        let (functions, body) = (
            methods.replace(&format!("struct {name}Kernel {{"), ""),
            body.replace(&format!("{name}Kernel functions;"), ""),
        );
        let source = format!(
            "{engine}{functions}\n{output} main(float2 UV : TEXCOORD0) : SV_Target {{{}}}",
            body.replace("functions.", "")
        );
        compile_hlsl(&place.path().join(name), &source, "frag", "main");
    }
}

fn validate(name: &str, wgsl: &str) {
    let module =
        naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(wgsl)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    validator.validate(&module).unwrap_or_else(|error| panic!("{name}: {error:?}"));
}

#[test]
fn the_wgsl_files_are_valid() {
    let bevy = "
        struct Vertex {
            @builtin(instance_index) instance_index: u32, @location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f,
            @location(3) uv_b: vec2f, @location(4) tangent: vec4f, @location(5) color: vec4f, @location(6) joint_indices: vec4u, @location(7) joint_weights: vec4f,
        }
        struct VertexOutput {
            @builtin(position) position: vec4f, @location(0) world_position: vec4f, @location(1) world_normal: vec3f, @location(2) uv: vec2f,
            @location(3) uv_b: vec2f, @location(4) world_tangent: vec4f, @location(5) color: vec4f, @location(6) @interpolate(flat) instance_index: u32,
            @location(7) unclipped_depth: f32, @location(8) previous_world_position: vec4f,
        }
        fn skin_model(indexes: vec4u, weights: vec4f, instance: u32) -> mat4x4f { return mat4x4f(); }
        fn position_world_to_clip(position: vec3f) -> vec4f { return vec4f(position, 1.0); }
    ";
    let folder = Wgsl.files(&only_shaders()).unwrap();
    let names: Vec<&String> = folder.files.keys().filter(|name| name.ends_with(".wgsl")).collect();
    assert_eq!(names.len(), 9);
    for name in names {
        let lines = text(&folder, name).lines().filter(|line| !name.starts_with("bevy") || !line.starts_with('#'));
        let own = lines.collect::<Vec<_>>().join("\n").replace("#{MATERIAL_BIND_GROUP}", "3");
        validate(name, &(own + if name.starts_with("bevy") { bevy } else { "" }));
    }
}
