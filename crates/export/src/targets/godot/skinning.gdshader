// Skins a mesh at rest with the joints that skinning.gd uploads. Change fragment() to suit your materials.
shader_type spatial;
render_mode diffuse_burley, specular_schlick_ggx;

#include "kernels/skinning.gdshaderinc"

/** One row for each joint, with the four columns of its matrix. */
uniform sampler2D joint_texture : filter_nearest, repeat_disable;
/** The first of the two UV sets that carry centers of rotation. Below zero, dual quaternions are used. */
uniform int center_set = -1;

uniform vec4 albedo_color : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white;
uniform sampler2D normal_texture : hint_normal;
uniform sampler2D roughness_texture : hint_default_white;
uniform sampler2D metallic_texture : hint_default_white;
uniform float roughness = 1.0;
uniform float metallic = 0.0;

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
}

void fragment() {
	ALBEDO = albedo_color.rgb * texture(albedo_texture, UV).rgb;
	NORMAL_MAP = texture(normal_texture, UV).rgb;
	// The channels that glTF uses.
	ROUGHNESS = roughness * texture(roughness_texture, UV).g;
	METALLIC = metallic * texture(metallic_texture, UV).b;
}
