// An unlit flipbook for the Particle System or any mesh, in the built-in pipeline and URP.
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
        [NoScaleOffset] _MainTex ("Colour", 2D) = "white" {}
        [NoScaleOffset] _MotionTex ("Motion", 2D) = "linearGrey" {}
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
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off
        Pass {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vertex
            #pragma fragment Fragment
            #pragma multi_compile_instancing
            #include "UnityCG.cginc"
            #include "{% if let Some(effect) = effect %}{{ effect.name }}{% else %}Flipbook{% endif %}.hlsl"

            Texture2D _MainTex, _MotionTex;
            SamplerState sampler_MainTex, sampler_MotionTex;
            float _Age, _Additive;
{%- if effect.is_none() %}
            float _Columns, _Rows, _Keys, _Loop, _Strength, _TwoWay, _Straight, _Gain;
{%- endif %}

            struct Attributes {
                float4 position : POSITION;
                float4 color : COLOR;
                float3 uvAndAge : TEXCOORD0;
                UNITY_VERTEX_INPUT_INSTANCE_ID
            };

            struct Varyings {
                float4 clip : SV_POSITION;
                float4 color : COLOR;
                float3 uvAndAge : TEXCOORD0;
                UNITY_VERTEX_OUTPUT_STEREO
            };

            Varyings Vertex(Attributes input) {
                Varyings output;
                UNITY_SETUP_INSTANCE_ID(input);
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
                output.clip = UnityObjectToClipPos(input.position.xyz);
                output.color = input.color;
                output.uvAndAge = input.uvAndAge;
                return output;
            }

            float4 Fragment(Varyings input) : SV_Target {
                {%- if effect.is_some() %}
                Flipbook book = flipbook_exported();
                {%- else %}
                Flipbook book = flipbook_by_hand(float2(_Columns, _Rows), float4(_Keys, _Loop, _Strength, _TwoWay), _Straight, _Gain);
                {%- endif %}
                float4 light = flipbook_light(book, _MainTex, sampler_MainTex, _MotionTex, sampler_MotionTex, _Age + input.uvAndAge.z, input.uvAndAge.xy);
                return light * float4(input.color.rgb, 1.0 - _Additive) * input.color.a;
            }
            ENDHLSL
        }
    }
}
