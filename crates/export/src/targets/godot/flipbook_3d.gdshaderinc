// A motion-vector flipbook for GPUParticles3D, CPUParticles3D or any mesh.
render_mode unshaded, blend_premul_alpha, cull_disabled, depth_draw_never;

#include "kernels/color.gdshaderinc"

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// Here a shader is handed sRGB values, and cannot keep the fog off its clear pixels.
render_mode fog_disabled;
#define stored_to_light color_decode_srgb
#else
#define stored_to_light vec3
#endif
#include "flipbook.gdshaderinc"

/** Turn the mesh to face the camera. */
uniform bool billboard = true;

void vertex() {
	// A particle's angle is in x, and the share of its life that has passed in y.
	particle_age = INSTANCE_CUSTOM.y;
	if (billboard) {
		vec2 extent = vec2(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz));
		vec2 turn = vec2(cos(INSTANCE_CUSTOM.x), -sin(INSTANCE_CUSTOM.x));
		MODELVIEW_MATRIX = mat4(vec4(turn * extent.x, 0.0, 0.0), vec4(vec2(-turn.y, turn.x) * extent.y, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0), VIEW_MATRIX * MODEL_MATRIX[3]);
	}
}

void fragment() {
	vec4 light = played(particle_age, UV, vec4(dFdx(UV), dFdy(UV))) * vec4(COLOR.rgb, 1.0) * COLOR.a;
	ALPHA = light.a;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// It blends sRGB values too.
	float cover = light.a > 0.0 ? color_unpremultiply(light).a : 1.0;
	ALBEDO = color_encode_srgb(light.rgb / cover) * cover;
#else
	// Fog is mixed into straight colour, and only then multiplied, so none falls on clear pixels.
	vec4 straight = color_unpremultiply(light);
	ALBEDO = straight.rgb;
	PREMUL_ALPHA_FACTOR = straight.a;
#endif
}
