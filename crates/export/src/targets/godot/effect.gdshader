{%- if let Some(effect) = effect -%}
// Written by emberkit for one effect, and written again for each new bake of it. Change its look in its material.
{%- else -%}
// Plays any flipbook of format 1 whose sheets were imported by hand.
{%- endif %}
shader_type {% if space == "2d" %}canvas_item{% else %}spatial{% endif %};
{% if let Some(effect) = effect %}
{%- let rows = effect.rows() %}
#define EFFECT {{ effect.constructor("vec4") }}
{%- if effect.book.timeline.looping %}
#define LOOP_SECONDS {{ effect.seconds()|fmt("{:?}") }}
{%- endif %}
{%- if effect.book.is_lit() %}
#define IS_LIT
{%- endif %}
{%- if effect.is_six_way() %}
#define HAS_SIX_WAY
{%- else if effect.has_lighting() %}
#define HAS_NORMALS
{%- endif %}
{%- if effect.has_emission() %}
#define HAS_EMISSION
{%- endif %}
const vec4 TABLE[{{ rows.len() }}] = {
{%- for row in rows %}
	vec4({{ row }}){% if !loop.last %},{% endif %}
{%- endfor %}
};
{% for pass in effect.passes() %}
// {{ pass.name }} stands for {{ pass.offset }} + {{ pass.scale }} * rgb, with source_color {% if pass.is_srgb %}on{% else %}off{% endif %}.
{%- endfor %}
#include "../../flipbook_{{ space }}.gdshaderinc"
{%- else %}
group_uniforms sheet;
uniform vec2 sheet_grid = vec2(8.0);
uniform float sheet_keys = 64.0;
uniform float sheet_loop = 0.0;
uniform float sheet_strength = 0.0;
uniform float sheet_two_way = 0.0;
uniform float sheet_straight = 1.0;
uniform float sheet_gain = 1.0;
group_uniforms;

#define CELLS vec4(sheet_grid, sheet_keys, sheet_keys - 1.0 + sheet_loop)
#define EFFECT flipbook_effect(CELLS, vec4(sheet_strength, sheet_two_way, sheet_straight, sheet_gain), vec4(0.0), vec4(0.0), vec4(-0.5, -0.5, 1.0, 1.0), vec4(0.0))
const vec4 TABLE[1] = { vec4(0.0) };

#include "flipbook_{{ space }}.gdshaderinc"
{%- endif %}
