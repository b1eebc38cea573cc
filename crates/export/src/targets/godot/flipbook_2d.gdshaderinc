// A motion-vector flipbook for a ColorRect, a Sprite2D or 2D particles. The node's own texture only gives it a size.
render_mode blend_premul_alpha;

#include "canvas.gdshaderinc"
#define stored_to_light canvas_to_light
#include "flipbook.gdshaderinc"

/** Stand a particle on its position. If this is off, the middle of its quad lies there. */
uniform bool pivot_at_base = true;

varying vec4 modulation;
#ifdef IS_LIT
varying vec3 reflected;
varying vec3 positive;
varying vec3 negative;
varying vec3 right;
varying vec3 up;
#endif

void vertex() {
	FlipbookEffect effect = EFFECT;
	FlipbookMoment moment = flipbook_moment(effect.book, progress + OWN_AGE(INSTANCE_CUSTOM, INSTANCE_ID));
	position_and_gains = vec3(moment.position, moment.gains);
	moment_frame = moment.frame;
	modulation = COLOR;
	// A particle's quad is centred, so its corners tell its size.
	if (INSTANCE_CUSTOM.w > 0.0) {
		vec2 tight = flipbook_tight(moment, UV);
		vec2 size = 2.0 * abs(VERTEX);
		VERTEX += (tight - UV) * size;
		if (pivot_at_base) {
			VERTEX = flipbook_point(effect, tight, 1.0) * vec2(1.0, -1.0) * size / effect.quad.zw;
		}
		UV = tight;
	}
}

void fragment() {
	vec4 steps = vec4(dFdx(UV), dFdy(UV));
	FlipbookSurface surface = surface_at(position_and_gains, moment_frame, UV, steps, vec4(1.0));
	// A CanvasModulate scales this, as ambient light would.
	vec4 shown = flipbook_lit(surface, vec3(1.0));
	float cover = flipbook_cover(shown);
	COLOR = vec4(light_to_canvas(shown.rgb / cover) * cover * modulation.rgb, shown.a) * modulation.a;
#ifdef IS_LIT
	FlipbookAxes axes = flipbook_plane(vec3(dFdx(VERTEX), 0.0), vec3(dFdy(VERTEX), 0.0), steps, vec3(0.0, 0.0, -1.0));
	reflected = light_to_canvas(surface.color.rgb / cover) * cover * modulation.rgb * modulation.a;
	positive = surface.positive;
	negative = surface.negative;
	right = axes.right;
	up = axes.up;
#endif
}

#ifdef IS_LIT
void light() {
	vec3 to_light = LIGHT_IS_DIRECTIONAL ? LIGHT_DIRECTION : normalize(LIGHT_POSITION - LIGHT_VERTEX);
	float response = flipbook_response(positive, negative, FlipbookAxes(right, up, vec3(0.0, 0.0, -1.0), 0.0), to_light);
	LIGHT = vec4(reflected * light_to_canvas(vec3(response)) * LIGHT_COLOR.rgb * LIGHT_ENERGY, LIGHT_COLOR.a);
}
#endif
