// The code of a Custom node whose output is CMOT Float 4: premultiplied colour, for the AlphaComposite blend mode.
{%- if effect.is_some() %}
// Inputs: Colors and Motion (texture objects), UV, and Age (0 to 1). It was written by emberkit for one effect.
{%- else %}
// Inputs: Colors and Motion (texture objects), UV, Age (0 to 1), Columns, Rows, Keys, Loop, Strength, TwoWay and Straight.
// It plays format 1. Each exported effect has a node of its own, which plays any format.
{%- endif %}

{{ kernel.types() }}
struct FlipbookHost {
    Texture2D colors;
    SamplerState colorSampler;
    Texture2D motion;
    SamplerState motionSampler;
};

struct FlipbookKernel {

float4 flipbook_motion(FlipbookHost host, float2 uv) {
    return host.motion.SampleLevel(host.motionSampler, uv, 0.0);
}

float4 flipbook_sheet(FlipbookHost host, uint role, float2 uv, float4 steps) {
    return host.colors.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
}

float4 flipbook_table(FlipbookHost host, int row) {
{%- if let Some(effect) = effect %}
{%- let rows = effect.rows() %}
    const float4 table[{{ rows.len() }}] = {
{%- for row in rows %}
        float4({{ row }}),
{%- endfor %}
    };
    return table[row];
{%- else %}
    return 0.0;
{%- endif %}
}

{{ kernel.functions() }}};

FlipbookKernel functions;
FlipbookHost given;
given.colors = Colors;
given.colorSampler = ColorsSampler;
given.motion = Motion;
given.motionSampler = MotionSampler;
{%- if let Some(effect) = effect %}
Flipbook book = functions.{{ effect.constructor("float4") }}.book;
{%- else %}
Flipbook book = (Flipbook)0;
book.cells.grid = float2(Columns, Rows);
book.cells.keys = Keys;
book.cells.intervals = Keys - 1.0 + Loop;
book.cells.strength = Strength;
book.cells.two_way = TwoWay;
book.straight = Straight;
book.gain = 1.0;
{%- endif %}
return functions.flipbook_play(given, book, Age, UV, float4(ddx(UV), ddy(UV)));
