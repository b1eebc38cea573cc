// A motion-vector flipbook for a ColorRect, a Sprite2D or 2D particles. The node's own texture only gives it a size.
render_mode blend_premul_alpha;

#include "canvas.gdshaderinc"
#define stored_to_light canvas_to_light
#include "flipbook.gdshaderinc"

varying vec4 modulation;

void vertex() {
	particle_age = INSTANCE_CUSTOM.y;
	modulation = COLOR;
}

void fragment() {
	vec4 light = played(particle_age, UV, vec4(dFdx(UV), dFdy(UV)));
	// The canvas's curve is for straight colour. Light that covers nothing is added as it would look on black.
	float cover = light.a > 0.0 ? color_unpremultiply(light).a : 1.0;
	COLOR = vec4(light_to_canvas(light.rgb / cover) * cover * modulation.rgb, light.a) * modulation.a;
}
