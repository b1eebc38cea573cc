// Skins a mesh at rest with the joints that skinning.gd uploads, and shades it as a StandardMaterial3D does. That script
// defines what each material needs.
shader_type spatial;
#ifndef MODES
#define MODES cull_back
#define SAMPLING filter_linear_mipmap, repeat_enable
#endif
render_mode diffuse_burley, specular_schlick_ggx, MODES;

#include "kernels/skinning.gdshaderinc"

/** One row for each joint, with the four columns of its matrix. */
uniform sampler2D joint_texture : filter_nearest, repeat_disable;
/** The first of the two UV sets that carry centers of rotation. Below zero, dual quaternions are used. */
uniform int center_set = -1;

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white, SAMPLING;
uniform bool vertex_color_use_as_albedo = false;
uniform bool vertex_color_is_srgb = false;
uniform float alpha_scissor_threshold = 0.5;
uniform float roughness = 1.0;
uniform sampler2D roughness_texture : hint_default_white, SAMPLING;
uniform int roughness_texture_channel = 1;
uniform float metallic = 0.0;
uniform float metallic_specular = 0.5;
uniform sampler2D metallic_texture : hint_default_white, SAMPLING;
uniform int metallic_texture_channel = 2;
uniform sampler2D normal_texture : hint_normal, SAMPLING;
uniform float normal_scale = 1.0;
uniform vec4 emission : source_color = vec4(0.0);
uniform sampler2D emission_texture : source_color, hint_default_black, SAMPLING;
uniform float emission_energy_multiplier = 1.0;
uniform int emission_operator = 0;
uniform sampler2D ao_texture : hint_default_white, SAMPLING;
uniform int ao_texture_channel = 0;
uniform float ao_light_affect = 0.0;
uniform bool ao_on_uv2 = false;
uniform vec3 uv1_scale = vec3(1.0);
uniform vec3 uv1_offset = vec3(0.0);

float channel(vec4 texel, int number) {
	return number < 4 ? texel[min(number, 3)] : dot(texel.rgb, vec3(1.0 / 3.0));
}

SkinJoint joint_at(uint index) {
	int row = int(index);
	return skin_joint(mat4(texelFetch(joint_texture, ivec2(0, row), 0), texelFetch(joint_texture, ivec2(1, row), 0),
			texelFetch(joint_texture, ivec2(2, row), 0), texelFetch(joint_texture, ivec2(3, row), 0)));
}

void vertex() {
	SkinBlend blend = skin_blend4(joint_at(BONE_INDICES.x), joint_at(BONE_INDICES.y), joint_at(BONE_INDICES.z), joint_at(BONE_INDICES.w), BONE_WEIGHTS);
	SkinTransform skin = skin_dual_quaternion(blend);
#if {{has_centers}}
	if (center_set >= 0) {
		// Godot puts UV sets after the second into its custom attributes.
		vec2 sets[6] = { UV, UV2, CUSTOM0.xy, CUSTOM0.zw, CUSTOM1.xy, CUSTOM1.zw };
		skin = skin_about_center(blend, vec3(sets[center_set], sets[center_set + 1].x));
	}
#endif
	VERTEX = skin_position(skin, VERTEX);
	NORMAL = skin_normal(skin, NORMAL);
	TANGENT = skin_tangent(skin, vec4(TANGENT, 1.0)).xyz;
	BINORMAL = skin_tangent(skin, vec4(BINORMAL, 1.0)).xyz;
	UV = UV * uv1_scale.xy + uv1_offset.xy;
	if (vertex_color_is_srgb && !OUTPUT_IS_SRGB) {
		COLOR.rgb = mix(pow((COLOR.rgb + 0.055) / 1.055, vec3(2.4)), COLOR.rgb / 12.92, lessThan(COLOR.rgb, vec3(0.04045)));
	}
}

void fragment() {
	vec4 color = albedo_color * texture(albedo_texture, UV) * (vertex_color_use_as_albedo ? COLOR : vec4(1.0));
	ALBEDO = color.rgb;
	ROUGHNESS = roughness * channel(texture(roughness_texture, UV), roughness_texture_channel);
	METALLIC = metallic * channel(texture(metallic_texture, UV), metallic_texture_channel);
	SPECULAR = metallic_specular;
#ifdef NORMAL_ENABLED
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	NORMAL_MAP_DEPTH = normal_scale;
#endif
#ifdef EMISSION_ENABLED
	vec3 glow = texture(emission_texture, UV).rgb;
	EMISSION = (emission_operator == 0 ? emission.rgb + glow : emission.rgb * glow) * emission_energy_multiplier;
#endif
#ifdef AO_ENABLED
	AO = channel(texture(ao_texture, ao_on_uv2 ? UV2 : UV), ao_texture_channel);
	AO_LIGHT_AFFECT = ao_light_affect;
#endif
#ifdef HAS_ALPHA
	ALPHA = color.a;
#endif
#ifdef HAS_SCISSOR
	ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;
#endif
}
