// A flipbook for the Particle System or any mesh, in the built-in pipeline and URP.
{%- if let Some(effect) = effect %}
// Written by emberkit for one effect, and written again for each new bake of it. Change its look in its material.
Shader "Emberkit/Effects/{{ effect.name }}" {
{%- else %}
// It plays any flipbook of format 1 whose sheets were imported by hand.
Shader "Emberkit/Flipbook Particle" {
{%- endif %}
    Properties {
        _Age ("Age (a particle's own is added)", Range(0, 1)) = 0
        [ToggleUI] _Additive ("Additive", Float) = 0
        _Emission ("Emission", Float) = 1
        _Softness ("Softness, in heights of its quad", Range(0, 2)) = {{ softness }}
        _NearFade ("Near fade, in heights of its quad", Range(0, 4)) = {{ near_fade }}
        [ToggleUI] _Streams ("Has the prefab's vertex streams", Float) = 0
        [ToggleUI] _Upright ("Upright (with those streams)", Float) = 0
        [ToggleUI] _PivotAtBase ("Pivot at the base (with those streams)", Float) = 1
        [ToggleUI] _FollowSheet ("Follow Texture Sheet Animation (with those streams)", Float) = 0
        [NoScaleOffset] _MainTex ("Colour", 2D) = "white" {}
        [NoScaleOffset] _MotionTex ("Motion", 2D) = "linearGrey" {}
        [NoScaleOffset] _LightingTex ("Normals, or the second six-way map", 2D) = "linearGrey" {}
        [NoScaleOffset] _EmissionTex ("Emission", 2D) = "black" {}
{%- if effect.is_none() %}
        _Columns ("Columns", Float) = 8
        _Rows ("Rows", Float) = 8
        _Keys ("Keys", Float) = 64
        [ToggleUI] _Loop ("Loop", Float) = 0
        _Strength ("Strength", Float) = 0
        [ToggleUI] _TwoWay ("Two-way vectors", Float) = 0
        [ToggleUI] _Straight ("Straight alpha", Float) = 1
        _Gain ("Gain", Float) = 1
{%- endif %}
    }
    SubShader {
        PackageRequirements { "com.unity.render-pipelines.universal" }
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off
        Pass {
            Tags { "LightMode" = "UniversalForwardOnly" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
            // Unity 6.1 renamed this keyword, and warns of a shader that declares the old one.
            #if UNITY_VERSION >= 60010000
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #else
            #pragma multi_compile _ _FORWARD_PLUS
            #endif
            #define FLIPBOOK_URP
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/DeclareDepthTexture.hlsl"
            #include "{{ values }}"
            #include "{{ root }}FlipbookParticle.hlsl"
            ENDHLSL
        }
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off
        Pass {
            Tags { "LightMode" = "ForwardBase" }
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #pragma multi_compile_fog
            #pragma multi_compile_particles
            #pragma multi_compile _ VERTEXLIGHT_ON
            #include "UnityCG.cginc"
            #include "UnityLightingCommon.cginc"
            #include "{{ values }}"
            #include "{{ root }}FlipbookParticle.hlsl"
            ENDHLSL
        }
    }
}
