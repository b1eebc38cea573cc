// The particle shader's program, for the built-in pipeline and, with FLIPBOOK_URP, for URP. The pipeline's own includes and
// Flipbook.hlsl come first.

CBUFFER_START(UnityPerMaterial)
float _Age, _Additive, _Emission, _Softness, _NearFade, _Streams, _Upright, _PivotAtBase, _FollowSheet;
#ifndef FLIPBOOK_EFFECT
float _Columns, _Rows, _Keys, _Loop, _Strength, _TwoWay, _Straight, _Gain;
#endif
CBUFFER_END

#ifndef FLIPBOOK_EFFECT
#define FLIPBOOK_EFFECT flipbook_by_hand(float2(_Columns, _Rows), float4(_Keys, _Loop, _Strength, _TwoWay), _Straight, _Gain)
#define FLIPBOOK_SECONDS 1.0
#endif

Texture2D _MainTex, _MotionTex, _LightingTex, _EmissionTex;
SamplerState sampler_MainTex, sampler_MotionTex;
#define FLIPBOOK_HOST flipbook_host(_MainTex, _LightingTex, _EmissionTex, sampler_MainTex, _MotionTex, sampler_MotionTex)

// The prefab's vertex streams. Any other renderer needs only the first three numbers.
struct Attributes {
    float4 position : POSITION;
    float4 color : COLOR;
    // UV, AgePercent and InvStartLifetime.
    float4 uvAndLife : TEXCOORD0;
    // Center and Rotation.
    float4 place : TEXCOORD1;
    // StableRandomX, AnimFrame and AnimBlend.
    float3 timing : TEXCOORD2;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 clip : SV_POSITION;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    float3 world : TEXCOORD1;
    nointerpolation float3 positionAndGains : TEXCOORD2;
    nointerpolation float4 frame : TEXCOORD3;
    float4 screen : TEXCOORD4;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings Vertex(Attributes input) {
    Varyings output;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    FlipbookEffect effect = FLIPBOOK_EFFECT;
    float2 uv = flipbook_flip(input.uvAndLife.xy);
    float age = input.uvAndLife.z;
    if (_Streams > 0.0) {
        age = flipbook_age(effect.book, age, age / (input.uvAndLife.w * FLIPBOOK_SECONDS) + input.timing.x);
        if (_FollowSheet > 0.0) {
            float2 grid = effect.book.cells.grid;
            float key = floor(input.timing.y), row = floor((key + 0.5) / grid.x);
            uv = round(uv * grid - float2(key - row * grid.x, row));
            age = (key + input.timing.z) / max(effect.book.cells.intervals, 1.0);
        }
    }
    FlipbookMoment moment = flipbook_moment(FLIPBOOK_HOST, effect.book, _Age + age);
    float3 world = mul(UNITY_MATRIX_M, float4(input.position.xyz, 1.0)).xyz;
    if (_Streams > 0.0) {
        // Only the size of Unity's square is kept. Its rotation is clockwise.
        float3x3 toView = (float3x3)UNITY_MATRIX_V;
        float3 center = mul(UNITY_MATRIX_M, float4(input.place.xyz, 1.0)).xyz;
        FlipbookAxes axes = flipbook_billboard(mul(toView, float3(0.0, 1.0, 0.0)), _Upright, -input.place.w, 0.0);
        uv = flipbook_tight(moment, uv);
        float2 corner = flipbook_point(effect, uv, _PivotAtBase) * (sqrt(2.0) * distance(world, center));
        world = center + mul(axes.right * corner.x + axes.up * corner.y, toView);
    }
    output.clip = mul(UNITY_MATRIX_VP, float4(world, 1.0));
    output.screen = ComputeScreenPos(output.clip);
    output.color = input.color;
    output.uv = uv;
    output.world = world;
    output.positionAndGains = float3(moment.position, moment.gains);
    output.frame = moment.frame;
    return output;
}

#ifdef FLIPBOOK_URP
float3 LampOn(FlipbookSurface surface, FlipbookAxes axes, Light lamp) {
    return lamp.color * (lamp.distanceAttenuation * flipbook_response(surface.positive, surface.negative, axes, lamp.direction));
}

float3 LightOn(FlipbookSurface surface, FlipbookAxes axes, Varyings input) {
    Light sun = GetMainLight();
    float3 sum = SampleSH(-axes.away) + sun.color * flipbook_response(surface.positive, surface.negative, axes, sun.direction);
#if defined(_ADDITIONAL_LIGHTS) || defined(_ADDITIONAL_LIGHTS_VERTEX)
    // The loop of Forward+ reads this by its name.
    InputData inputData = (InputData)0;
    inputData.positionWS = input.world;
    inputData.normalizedScreenSpaceUV = input.screen.xy / input.screen.w;
#if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
    // That loop leaves out any further directional lights.
    [loop] for (uint at = 0u; at < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); at++) {
        sum += LampOn(surface, axes, GetAdditionalLight(at, input.world));
    }
#endif
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        sum += LampOn(surface, axes, GetAdditionalLight(lightIndex, input.world));
    LIGHT_LOOP_END
#endif
    return sum;
}

#define FLIPBOOK_DEPTH(screen) SampleSceneDepth(screen.xy / screen.w)
#else
float3 LightOn(FlipbookSurface surface, FlipbookAxes axes, Varyings input) {
    float3 sum = ShadeSH9(float4(-axes.away, 1.0)) + _LightColor0.rgb * flipbook_response(surface.positive, surface.negative, axes, _WorldSpaceLightPos0.xyz);
#ifdef VERTEXLIGHT_ON
    // With no pass that adds them, the four nearest lamps come as vertex lights.
    for (int at = 0; at < 4; at++) {
        float3 way = float3(unity_4LightPosX0[at], unity_4LightPosY0[at], unity_4LightPosZ0[at]) - input.world;
        float squared = max(dot(way, way), 1e-6);
        float response = flipbook_response(surface.positive, surface.negative, axes, way * rsqrt(squared));
        sum += unity_LightColor[at].rgb * (response / (1.0 + squared * unity_4LightAtten0[at]));
    }
#endif
    return sum;
}

#ifdef SOFTPARTICLES_ON
UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);
#define FLIPBOOK_DEPTH(screen) SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, screen)
#endif
#endif

float DistanceBehind(float4 screen) {
#ifdef FLIPBOOK_DEPTH
    float stored = FLIPBOOK_DEPTH(screen);
    float even = _ZBufferParams.x > 0.0 ? 1.0 - stored : stored;
    return unity_OrthoParams.w > 0.0 ? lerp(_ProjectionParams.y, _ProjectionParams.z, even) : 1.0 / (_ZBufferParams.z * stored + _ZBufferParams.w);
#else
    return 1e30;
#endif
}

float FogShare(float depth) {
#if defined(FOG_LINEAR)
    return 1.0 - saturate(depth * unity_FogParams.z + unity_FogParams.w);
#elif defined(FOG_EXP)
    return 1.0 - exp2(-depth * unity_FogParams.y);
#elif defined(FOG_EXP2)
    return 1.0 - exp2(-depth * depth * unity_FogParams.x * unity_FogParams.x);
#else
    return 0.0;
#endif
}

float4 Fragment(Varyings input) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    FlipbookEffect effect = FLIPBOOK_EFFECT;
    FlipbookMoment moment;
    moment.position = input.positionAndGains.x;
    moment.gains = input.positionAndGains.yz;
    moment.frame = input.frame;
    float4 steps = float4(ddx(input.uv), ddy(input.uv));
    float3 gaze = lerp(input.world - _WorldSpaceCameraPos, -UNITY_MATRIX_V[2].xyz, unity_OrthoParams.w);
    FlipbookAxes axes = flipbook_plane(ddx(input.world), ddy(input.world), steps, gaze);
    FlipbookSurface surface = flipbook_tinted(flipbook_surface_on_quad(FLIPBOOK_HOST, effect, moment, input.uv, steps, _Emission), input.color, _Additive);
    float4 color = float4(surface.emission, surface.color.a);
    // `lit` is a function of HLSL's, so the translator renames the field.
    if (effect.lit_ > 0.0) color = flipbook_lit(surface, LightOn(surface, axes, input));
    float depth = -mul(UNITY_MATRIX_V, float4(input.world, 1.0)).z;
    color = flipbook_fogged(color, float4(unity_FogColor.rgb, FogShare(depth)));
    return color * flipbook_fade(axes.height, _Softness, _NearFade * (1.0 - unity_OrthoParams.w), depth, DistanceBehind(input.screen));
}
