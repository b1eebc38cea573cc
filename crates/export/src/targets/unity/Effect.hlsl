// Written by emberkit for one effect, and written again for each new bake of it.
#ifndef FLIPBOOK_TABLE
{%- let rows = effect.rows() %}
#define FLIPBOOK_TABLE FlipbookTable
static const float4 FlipbookTable[{{ rows.len() }}] = {
{%- for row in rows %}
    float4({{ row }}),
{%- endfor %}
};

#include "../../Flipbook.hlsl"

Flipbook flipbook_exported() {
    Flipbook book;
{%- for line in effect.assignments() %}
    {{ line }}
{%- endfor %}
    return book;
}

#endif
