// Written by emberkit for one effect, and written again for each new bake of it.
#ifndef FLIPBOOK_TABLE
{%- let rows = effect.rows() %}
#define FLIPBOOK_EFFECT {{ effect.constructor("float4") }}
#define FLIPBOOK_SECONDS {{ effect.seconds()|fmt("{:?}") }}
{%- if effect.files[0].levels.is_some() %}
#define FLIPBOOK_TOP_DOWN
{%- endif %}
#define FLIPBOOK_TABLE FlipbookTable
static const float4 FlipbookTable[{{ rows.len() }}] = {
{%- for row in rows %}
    float4({{ row }}),
{%- endfor %}
};

#include "../../Flipbook.hlsl"

#endif
