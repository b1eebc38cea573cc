// Heat haze over whatever is drawn before it, 2D or 3D. Put it on a ColorRect that fills the screen.
shader_type canvas_item;
render_mode unshaded;

#include "canvas.gdshaderinc"

uniform sampler2D screen_texture : hint_screen_texture, filter_linear, repeat_disable;
/** Depth in red, where white is near, and the ripple's strength in green. */
uniform sampler2D maps_texture : hint_default_white, filter_linear, repeat_disable;

vec4 haze_scene(vec2 uv) {
	return vec4(canvas_to_light(textureLod(screen_texture, uv, 0.0).rgb), 1.0);
}

vec2 haze_maps(vec2 uv) {
	return textureLod(maps_texture, uv, 0.0).rg;
}

float haze_distance(vec2 uv) {
	return 1.0 / (0.1 + 0.9 * haze_maps(uv).x);
}

vec4 haze_title(vec2 uv) {
	return vec4(0.0);
}

#include "kernels/haze.gdshaderinc"

/** Hold the ripple at this time. Below zero it runs. */
uniform float held_time = -1.0;
{{uniforms}}

void fragment() {
	vec4 phases = haze_phases(params(), held_time < 0.0 ? TIME : held_time);
	COLOR = vec4(light_to_canvas(haze_picture(params(), SCREEN_UV, phases, 1.0 / SCREEN_PIXEL_SIZE).rgb), 1.0);
}
