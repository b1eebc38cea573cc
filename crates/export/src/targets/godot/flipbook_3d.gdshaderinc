// A motion-vector flipbook for GPUParticles3D, CPUParticles3D or any mesh.
render_mode cull_disabled, depth_draw_never;
#ifdef IS_LIT
render_mode specular_disabled;
#else
render_mode unshaded;
#endif

#include "kernels/color.gdshaderinc"

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
// It hands a shader sRGB values, and with premultiplied alpha it cannot keep fog off clear pixels.
render_mode blend_mix;
#define stored_to_light color_decode_srgb
#else
render_mode blend_premul_alpha;
#define stored_to_light vec3
#endif
#include "flipbook.gdshaderinc"

/** Turn the mesh to face the camera. */
uniform bool billboard = true;
/** Turn it only about the vertical, as suits a fire on the ground. */
uniform bool upright = false;
/** Stand the effect's own scene on its origin. If this is off, the middle of the source frame lies there. */
uniform bool pivot_at_base = true;
/** How far in front of a surface it starts to fade, in heights of its quad. */
uniform float softness : hint_range(0.0, 2.0, 0.01) = {{ softness }};
/** How near the camera it starts to fade, in heights of its quad. */
uniform float near_fade : hint_range(0.0, 4.0, 0.01) = {{ near_fade }};
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;

#ifdef IS_LIT
varying vec3 positive;
varying vec3 negative;
varying vec3 right;
varying vec3 up;
varying vec3 away;
#endif

void vertex() {
	FlipbookEffect effect = EFFECT;
	FlipbookMoment moment = flipbook_moment(effect.book, progress + OWN_AGE(INSTANCE_CUSTOM, INSTANCE_ID));
	position_and_gains = vec3(moment.position, moment.gains);
	moment_frame = moment.frame;
	// The quad of the effect's own scene shrinks to the box. Any other mesh is left as it is.
	if (distance(VERTEX.xy, flipbook_point(effect, UV, 1.0)) < 1e-4) {
		UV = flipbook_tight(moment, UV);
		VERTEX.xy = flipbook_point(effect, UV, pivot_at_base ? 1.0 : 0.0);
	}
	if (billboard) {
		// A particle's angle is in x, clockwise.
		FlipbookAxes axes = flipbook_billboard(VIEW_MATRIX[1].xyz, upright ? 1.0 : 0.0, -INSTANCE_CUSTOM.x, 0.0);
		vec2 extent = vec2(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz));
		MODELVIEW_MATRIX = mat4(vec4(axes.right * extent.x, 0.0), vec4(axes.up * extent.y, 0.0), vec4(-axes.away, 0.0), VIEW_MATRIX * MODEL_MATRIX[3]);
		MODELVIEW_NORMAL_MATRIX = mat3(axes.right, axes.up, -axes.away);
	}
}

void fragment() {
	vec4 steps = vec4(dFdx(UV), dFdy(UV));
	FlipbookAxes axes = flipbook_plane(dFdx(VERTEX), dFdy(VERTEX), steps, -VIEW);
	float depth = textureLod(scene_depth, SCREEN_UV, 0.0).x;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = 2.0 * depth - 1.0;
#endif
	vec4 behind = INV_PROJECTION_MATRIX * vec4(0.0, 0.0, depth, 1.0);
	float fade = flipbook_fade(axes.height, softness, near_fade * abs(PROJECTION_MATRIX[2].w), -VERTEX.z, -behind.z / behind.w);
	FlipbookSurface surface = surface_at(position_and_gains, moment_frame, UV, steps, vec4(stored_to_light(COLOR.rgb), COLOR.a * fade));

	// Godot lights and fogs straight colour, and then multiplies it.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	float cover = flipbook_cover(vec4(surface.emission, surface.color.a));
	vec3 own = color_encode_srgb(surface.emission / cover) * cover;
	// Light that hides nothing must hide a little to show at all.
	ALPHA = color_unpremultiply(vec4(own, surface.color.a)).a;
	float covered = color_unpremultiply(surface.color).a;
	ALPHA = max(ALPHA, covered);
	vec3 reflected = color_encode_srgb(surface.color.rgb / max(covered, 1e-6)) * (covered / max(ALPHA, 1e-6));
	own /= max(ALPHA, 1e-6);
#else
	// As small as half floats allow, so that fog fills only what the effect hides.
	float factor = max(max(surface.color.a, color_peak(surface.emission + surface.color.rgb) / 64.0), 1e-4);
	vec3 own = surface.emission / factor;
	vec3 reflected = surface.color.rgb / factor;
	ALPHA = surface.color.a;
	PREMUL_ALPHA_FACTOR = factor;
#endif
#ifdef IS_LIT
	ALBEDO = reflected;
	EMISSION = own;
	SPECULAR = 0.0;
	positive = surface.positive;
	negative = surface.negative;
	right = axes.right;
	up = axes.up;
	away = axes.away;
#else
	ALBEDO = own;
#endif
}

#ifdef IS_LIT
void light() {
	DIFFUSE_LIGHT += LIGHT_COLOR * (ATTENUATION * flipbook_response(positive, negative, FlipbookAxes(right, up, away, 0.0), LIGHT) / PI);
}
#endif
