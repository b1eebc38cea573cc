// The code of one of the two Custom nodes in M_Emberkit, which import_emberkit.py makes. All of an effect's values are in
// its Table: six rows for the kernel, two for its length, and then two for each key.

{{ kernel.types() }}
struct FlipbookHost {
    Texture2D table;
{%- if !is_vertex %}
    Texture2D colors;
    Texture2D lighting;
    Texture2D glow;
    SamplerState colorSampler;
    Texture2D motion;
    SamplerState motionSampler;
{%- endif %}
};

struct FlipbookKernel {

float4 flipbook_row(FlipbookHost host, int row) {
    return host.table.Load(int3(row & 1, row >> 1, 0));
}

float4 flipbook_table(FlipbookHost host, int row) {
    return flipbook_row(host, row + 8);
}
{%- if !is_vertex %}

float4 flipbook_motion(FlipbookHost host, float2 uv) {
    return host.motion.SampleLevel(host.motionSampler, uv, 0.0);
}

float4 flipbook_sheet(FlipbookHost host, uint role, float2 uv, float4 steps) {
    if (role == FLIPBOOK_EMISSION) return host.glow.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
    if (role == FLIPBOOK_LIGHTING) return host.lighting.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
    return host.colors.SampleGrad(host.colorSampler, uv, steps.xy, steps.zw);
}
{%- endif %}

{{ kernel.functions() }}};

FlipbookKernel functions;
FlipbookHost given;
given.table = Table;
{%- if !is_vertex %}
given.colors = Colors;
given.lighting = Lighting;
given.glow = Glow;
given.colorSampler = ColorsSampler;
given.motion = Motion;
given.motionSampler = MotionSampler;
{%- endif %}
float4 rows[7];
for (int row = 0; row < 7; row++) rows[row] = functions.flipbook_row(given, row);
FlipbookEffect effect = functions.flipbook_effect(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]);
float age = Age + functions.flipbook_age(effect.book, Life, Seconds * LoopSpeed / rows[6].x + Random);
// Niagara's SubUV leaves a corner's own UV unknown, so the sprite then keeps its shape.
bool fits = FitSprite > 0.5 && FollowSubUV < 0.5;
{%- if is_vertex %}
if (!fits) return float3(0.0, 0.0, 0.0);
// Offset runs from the particle to this corner, and Tangent along u.
float3 across = Tangent * dot(Offset, Tangent) / dot(Tangent, Tangent);
float3 right = across * (4.0 * UV.x - 2.0);
float3 up = (Offset - across) * (2.0 - 4.0 * UV.y);
FlipbookMoment moment = functions.flipbook_moment(given, effect.book, age);
float2 corner = functions.flipbook_point(effect, functions.flipbook_tight(moment, UV), PivotAtBase);
return right * corner.x + up * corner.y - Offset;
{%- else %}
float2 uv = UV;
float4 steps = float4(ddx(UV), ddy(UV));
if (FollowSubUV > 0.5) {
    float3 picked = functions.flipbook_sub_image(effect.book, UV, SubUVBlend);
    uv = picked.xy;
    age = Age + picked.z;
    steps *= effect.book.cells.grid.xyxy;
}
FlipbookMoment moment = functions.flipbook_moment(given, effect.book, age);
if (fits) {
    uv = functions.flipbook_tight(moment, uv);
    steps *= moment.frame.zwzw;
}
// Position is relative to the camera.
FlipbookAxes axes = functions.flipbook_plane(ddx(Position), ddy(Position), steps, Position);
float fade = functions.flipbook_fade(axes.height, Softness, NearFade, Depth, Behind);
FlipbookSurface surface = functions.flipbook_surface_on_quad(given, effect, moment, uv, steps, Emission);
surface = functions.flipbook_tinted(surface, float4(Tint, TintAlpha * fade), Additive);
// Unreal lights translucency by a normal alone.
float3 bent = functions.flipbook_bent_normal(surface);
Normal = axes.right * bent.x + axes.up * bent.y - axes.away * bent.z;
Reflected = surface.color.rgb;
Opacity = surface.color.a;
return surface.emission;
{%- endif %}
