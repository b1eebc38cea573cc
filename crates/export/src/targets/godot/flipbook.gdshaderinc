// What the 2D and 3D flipbook shaders share. FLIPBOOK, TABLE and stored_to_light come first.

uniform sampler2D color_sheet : source_color, filter_linear_mipmap, repeat_enable;
uniform sampler2D motion_sheet : filter_linear, repeat_enable;
/** From 0 to 1 over the effect. A particle's own age is added to it. A one-shot stops at 1, and a loop repeats. */
uniform float progress : hint_range(0.0, 1.0, 0.0001) = 0.0;
/** Add the light, and hide nothing, even if the effect was baked with alpha. */
uniform bool additive = false;

varying flat float particle_age;

vec4 flipbook_motion(vec2 uv) {
	return textureLod(motion_sheet, uv, 0.0);
}

vec4 flipbook_sheet(uint role, vec2 uv, vec4 steps) {
	vec4 stored = textureGrad(color_sheet, uv, steps.xy, steps.zw);
	return vec4(stored_to_light(stored.rgb), stored.a);
}

vec4 flipbook_table(int row) {
	return TABLE[row];
}

#include "kernels/flipbook.gdshaderinc"

// Premultiplied light.
vec4 played(float own_age, vec2 uv, vec4 steps) {
	vec4 light = flipbook_play(FLIPBOOK, progress + own_age, uv, steps);
	return vec4(light.rgb, additive ? 0.0 : light.a);
}
