// For Edges.cs. It lies in a Resources folder so that builds include it.
Shader "Hidden/Emberkit/Edges" {
    SubShader {
        PackageRequirements { "com.unity.postprocessing" }
        ZTest Always
        ZWrite Off
        Cull Off
        Pass {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex VertDefault
            #pragma fragment Fragment
            #include "Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl"

            TEXTURE2D_SAMPLER2D(_MainTex, sampler_MainTex);
            TEXTURE2D_SAMPLER2D(_CameraDepthTexture, sampler_CameraDepthTexture);
            float2 _EyeSize;

            float4 ScreenColor(float2 uv) { return SAMPLE_TEXTURE2D_LOD(_MainTex, sampler_MainTex, UnityStereoTransformScreenSpaceTex(uv), 0); }
            float ScreenDepth(float2 uv) { return SAMPLE_DEPTH_TEXTURE_LOD(_CameraDepthTexture, sampler_CameraDepthTexture, UnityStereoTransformScreenSpaceTex(uv), 0); }
            float3 ScreenNormal(float2 uv) { return float3(0.0, 0.0, 0.0); }

            #include "../ScreenEdges.hlsl"

            float4 Fragment(VaryingsDefault input) : SV_Target {
                return ScreenEdges(input.texcoord, _EyeSize);
            }
            ENDHLSL
        }
    }
    // Without its package it draws nothing. With no SubShader left, Unity would log a warning.
    SubShader {
        Pass {
            ColorMask 0
            ZWrite Off
        }
    }
}
