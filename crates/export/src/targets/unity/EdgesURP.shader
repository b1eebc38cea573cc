// For URP's Full Screen Pass Renderer Feature, with the injection point Before Rendering Post Processing.
Shader "Emberkit/Edges (URP)" {
    Properties {
        {{ lines.properties }}
    }
    SubShader {
        PackageRequirements { "com.unity.render-pipelines.universal": "14.0" }
        Tags { "RenderPipeline" = "UniversalPipeline" }
        ZTest Always
        ZWrite Off
        Cull Off
        Pass {
            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex Vert
            #pragma fragment Fragment
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"

            TEXTURE2D_X_FLOAT(_CameraDepthTexture);
            TEXTURE2D_X_FLOAT(_CameraNormalsTexture);

            float4 ScreenColor(float2 uv) { return SAMPLE_TEXTURE2D_X_LOD(_BlitTexture, sampler_LinearClamp, uv, 0); }
            float ScreenDepth(float2 uv) { return SAMPLE_TEXTURE2D_X_LOD(_CameraDepthTexture, sampler_PointClamp, uv, 0).r; }
            float3 ScreenNormal(float2 uv) { return SAMPLE_TEXTURE2D_X_LOD(_CameraNormalsTexture, sampler_PointClamp, uv, 0).xyz; }

            #include "ScreenEdges.hlsl"

            float4 Fragment(Varyings input) : SV_Target {
                UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
                return ScreenEdges(input.texcoord, _ScaledScreenParams.xy);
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
