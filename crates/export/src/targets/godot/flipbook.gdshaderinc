// What the 2D and 3D flipbook shaders share. EFFECT, TABLE and stored_to_light come first.

/** From 0 to 1 over the effect. A particle's own age is added to it. A one-shot stops at 1, and a loop repeats. */
uniform float progress : hint_range(0.0, 1.0, 0.0001) = 0.0;
/** Add the light, and hide nothing, even if the effect was baked with alpha. */
uniform bool additive = false;
#if defined(HAS_SIX_WAY) || defined(HAS_EMISSION)
/** Multiplies the effect's own light. */
uniform float emission : hint_range(0.0, 16.0, 0.01) = 1.0;
#else
const float emission = 1.0;
#endif

uniform sampler2D color_sheet : source_color, filter_linear_mipmap, repeat_enable;
uniform sampler2D motion_sheet : filter_linear, repeat_enable;
#ifdef HAS_SIX_WAY
uniform sampler2D lighting_sheet : source_color, filter_linear_mipmap, repeat_enable;
#endif
#ifdef HAS_NORMALS
uniform sampler2D lighting_sheet : filter_linear_mipmap, repeat_enable;
#endif
#ifdef HAS_EMISSION
uniform sampler2D emission_sheet : source_color, hint_default_black, filter_linear_mipmap, repeat_enable;
#endif
#ifdef LOOP_SECONDS
/** Set by flipbook.gd: the emitter's own seconds, and 1 if particles keep their order. */
instance uniform vec2 clock = vec2(-1.0, 0.0);
#endif

varying flat vec3 position_and_gains;
varying flat vec4 moment_frame;

vec4 as_light(vec4 stored) {
	return vec4(stored_to_light(stored.rgb), stored.a);
}

vec4 flipbook_motion(vec2 uv) {
	return textureLod(motion_sheet, uv, 0.0);
}

vec4 flipbook_sheet(uint role, vec2 uv, vec4 steps) {
#ifdef HAS_EMISSION
	if (role == 1u) {
		return as_light(textureGrad(emission_sheet, uv, steps.xy, steps.zw));
	}
#endif
#ifdef HAS_SIX_WAY
	if (role == 2u) {
		return as_light(textureGrad(lighting_sheet, uv, steps.xy, steps.zw));
	}
#endif
#ifdef HAS_NORMALS
	if (role == 2u) {
		return textureGrad(lighting_sheet, uv, steps.xy, steps.zw);
	}
#endif
	return as_light(textureGrad(color_sheet, uv, steps.xy, steps.zw));
}

vec4 flipbook_table(int row) {
	return TABLE[row];
}

#include "kernels/flipbook.gdshaderinc"

// A particle has the share of its life that has passed in `custom.y`, its animation offset in z, and 1 in w. A mesh has zeros.
#ifdef LOOP_SECONDS
#define OWN_AGE(custom, index) (custom.w > 0.0 ? (clock.x < 0.0 ? TIME : clock.x) / LOOP_SECONDS + custom.z + 0.618034 * float(index) * clock.y : 0.0)
#else
#define OWN_AGE(custom, index) custom.y
#endif

FlipbookSurface surface_at(vec3 instant, vec4 frame, vec2 uv, vec4 steps, vec4 tint) {
	FlipbookSurface surface = flipbook_surface_on_quad(EFFECT, FlipbookMoment(instant.x, instant.yz, frame), uv, steps, emission);
	return flipbook_tinted(surface, tint, additive ? 1.0 : 0.0);
}
