## Gives skinning.gdshader the look of a StandardMaterial3D.

const SHADER := preload("skinning.gdshader")
const SWITCHES := ["normal_enabled", "emission_enabled", "ao_enabled"]
## What is copied besides those and the shader's uniforms.
const SETTINGS := ["transparency", "cull_mode", "shading_mode", "texture_filter", "texture_repeat", "render_priority"]
const FILTERS := ["nearest", "linear", "nearest_mipmap", "linear_mipmap", "nearest_mipmap_anisotropic", "linear_mipmap_anisotropic"]

## By their definitions.
static var _variants := {}


static func _uniforms() -> Array:
	return SHADER.get_shader_uniform_list().map(func(uniform: Dictionary) -> String: return uniform.name)


## What the shader cannot copy from `original`, if anything.
static func obstacle(original: Material) -> String:
	if not original is StandardMaterial3D:
		return "a " + original.get_class() if original else ""
	if original.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_HASH:
		return "hashed alpha"
	var plain := StandardMaterial3D.new()
	var known := _uniforms() + SWITCHES + SETTINGS
	for property in original.get_property_list():
		var key: String = property.name
		var is_setting: bool = property.usage & PROPERTY_USAGE_STORAGE and not (key.begins_with("resource_") or key.begins_with("metadata/"))
		if is_setting and key not in known and original.get(key) != plain.get(key):
			return "a material with " + key
	return ""


static func like(original: StandardMaterial3D) -> ShaderMaterial:
	if not original:
		# What Godot draws a surface with that has no material.
		original = StandardMaterial3D.new()
		original.albedo_color = Color(0.6, 0.6, 0.6).linear_to_srgb()
		original.roughness = 0.8
		original.metallic = 0.2
	var material := ShaderMaterial.new()
	material.shader = _variant(original)
	material.render_priority = original.render_priority
	for key in _uniforms():
		material.set_shader_parameter(key, original.get(key))
	return material


static func _variant(original: StandardMaterial3D) -> Shader:
	var modes: String = ["cull_back", "cull_front", "cull_disabled"][original.cull_mode]
	modes += [", unshaded", "", ", vertex_lighting"][original.shading_mode]
	if original.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS:
		modes += ", depth_prepass_alpha"
	var repeat := "enable" if original.texture_repeat else "disable"
	var definitions := "#define MODES %s\n#define SAMPLING filter_%s, repeat_%s\n" % [modes, FILTERS[original.texture_filter], repeat]
	for key in SWITCHES.filter(original.get):
		definitions += "#define %s\n" % key.to_upper()
	if original.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		definitions += "#define HAS_ALPHA\n"
	if original.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		definitions += "#define HAS_SCISSOR\n"
	if definitions not in _variants:
		_variants[definitions] = Shader.new()
		_variants[definitions].code = definitions + SHADER.code.replace('#include "', '#include "%s/' % SHADER.resource_path.get_base_dir())
	return _variants[definitions]
