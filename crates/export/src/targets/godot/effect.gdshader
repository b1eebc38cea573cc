{%- if let Some(effect) = effect -%}
// Written by emberkit for one effect, and written again for each new bake of it. Change its look in its material.
{%- else -%}
// Plays any flipbook of format 1 whose sheets were imported by hand.
{%- endif %}
shader_type {% if space == "2d" %}canvas_item{% else %}spatial{% endif %};
{% if let Some(effect) = effect %}
{%- let rows = effect.rows() %}
#define FLIPBOOK {{ effect.constructor() }}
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

#define CELLS FlipbookLayout(sheet_grid, sheet_keys, sheet_keys - 1.0 + sheet_loop, sheet_strength, sheet_two_way)
#define FLIPBOOK Flipbook(CELLS, sheet_straight, sheet_gain, 0.0, vec4(0.0))
const vec4 TABLE[1] = { vec4(0.0) };

#include "flipbook_{{ space }}.gdshaderinc"
{%- endif %}
