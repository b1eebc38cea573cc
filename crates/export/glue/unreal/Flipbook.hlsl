// The code of a Custom node whose output is CMOT Float 4: premultiplied colour, for the AlphaComposite blend mode.
// Inputs: Colors and Motion (texture objects), UV, Age (0 to 1), Columns, Rows, Keys, Loop, Strength, TwoWay and Straight.

{{types}}
struct FlipbookHost {
    Texture2D motion;
    SamplerState motionSampler;
};

struct FlipbookKernel {

float4 flipbook_motion(FlipbookHost host, float2 uv) {
    return host.motion.SampleLevel(host.motionSampler, uv, 0.0);
}

{{functions}}};

FlipbookKernel functions;
FlipbookHost given;
given.motion = Motion;
given.motionSampler = MotionSampler;
FlipbookLayout sheet;
sheet.grid = float2(Columns, Rows);
sheet.keys = Keys;
sheet.intervals = Keys - 1.0 + Loop;
sheet.strength = Strength;
sheet.two_way = TwoWay;
FlipbookTaps taps = functions.flipbook_taps(given, sheet, functions.flipbook_position(sheet, Age), UV);
float2 across = ddx(UV) / sheet.grid;
float2 down = ddy(UV) / sheet.grid;
float4 mixed = lerp(Colors.SampleGrad(ColorsSampler, taps.leaving, across, down), Colors.SampleGrad(ColorsSampler, taps.arriving, across, down), taps.t);
return float4(mixed.rgb * lerp(1.0, mixed.a, Straight), mixed.a);
