// Edges of whatever is drawn before it, 2D or 3D. Put it on a ColorRect that fills the screen.
shader_type canvas_item;
render_mode unshaded;

#include "canvas.gdshaderinc"

uniform sampler2D screen_texture : hint_screen_texture, filter_linear, repeat_disable;

vec4 edges_scene(vec2 uv) {
	return vec4(canvas_to_light(textureLod(screen_texture, uv, 0.0).rgb), 1.0);
}

// A canvas has no depth or normals, so lines come from colour alone.
float edges_distance(vec2 uv) {
	return 1.0;
}

vec3 edges_normal(vec2 uv) {
	return vec3(0.0);
}

#include "kernels/edges.gdshaderinc"

{{uniforms}}

void fragment() {
	COLOR = vec4(light_to_canvas(edges_picture(params(), SCREEN_UV, 1.0 / SCREEN_PIXEL_SIZE, 0.0).rgb), 1.0);
}
