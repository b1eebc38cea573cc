## Draws the pictures that compare.js judges.
extends "res://viewports.gd"

const SHOT := "res://emberkit/assets/煙_puff/煙_puff"


func _initialize() -> void:
	await _save("flipbook_3d", 96, 96, [_camera(1.0), _quad(SHOT + "_3d.tres", 0.3)])
	await _save("flipbook_3d_loop", 96, 96, [_camera(1.0), _quad("res://emberkit/assets/loop/loop_3d.tres", 1.5)])
	await _save("flipbook_budgeted", 96, 96, [_camera(1.0), _held(_scene("budgeted"), 0.55)])
	await _save("flipbook_stock", 96, 96, [_camera(1.0), _held(_scene("stock"), 0.0)])
	await _save("flipbook_additive", 96, 96, [_camera(1.0), _quad("res://emberkit/assets/added/added_3d.tres", 0.3)])
	var flat: GPUParticles2D = _scene("budgeted", "_2d")
	flat.speed_scale = 1e-6
	flat.material.set_shader_parameter("progress", 0.55)
	flat.position = Vector2(48.0, 48.0 + 96.0 * _base("budgeted"))
	await _save("flipbook_2d_scene", 96, 96, [flat])
	await _save("flipbook_2d", 96, 96, [_rect(load(SHOT + "_2d.tres").duplicate(), {"progress": 0.3})])
	await _save("flipbook_2d_ended", 96, 96, [_rect(load(SHOT + "_2d.tres").duplicate(), {"progress": 1.4})])
	var maps := load("res://emberkit/assets/photo/photo_maps.png")
	await _save("haze", 320, 200, _effect("haze", {"held_time": 1.0, "amplitude": 0.02, "maps_texture": maps}))
	await _save("edges", 320, 200, _effect("edges", {"sensitivity": 2.0, "edge_color": Color(1, 0.8, 0.1)}))
	for method in ["linear", "dual-quaternion", "centers"]:
		await _save("posed_" + method, 256, 256, _lit(load("res://%s.glb" % method).instantiate()))
	for method in 2:
		var rig: Node = load("res://emberkit/assets/rig/rig.glb").instantiate()
		var skinning: Node = load("res://emberkit/skinning.gd").new()
		skinning.method = method
		rig.find_children("*", "Skeleton3D")[0].add_child(skinning)
		await _save(["dual-quaternion", "centers"][method], 256, 256, _lit(rig))
	for name in DirAccess.get_files_at("res://dressed"):
		if name.ends_with(".glb"):
			await _save("posed_" + name, 256, 256, _lit(load("res://dressed/" + name).instantiate()))
			var rig: Node = load("res://emberkit/assets/%s/%s" % [name.get_basename(), name]).instantiate()
			rig.find_children("*", "Skeleton3D")[0].add_child(load("res://emberkit/skinning.gd").new())
			await _save(name, 256, 256, _lit(rig))
	var unbaked: Node = load("res://unbaked.gltf").instantiate()
	unbaked.find_children("*", "Skeleton3D")[0].add_child(load("res://emberkit/skinning.gd").new())
	await _save("unbaked", 256, 256, _lit(unbaked))
	quit()


## How far the effect's base lies below the middle of its source frame.
func _base(effect: String) -> float:
	var code: String = load("res://emberkit/assets/%s/%s_3d.gdshader" % [effect, effect]).code
	return code.get_slice("))", 0).rsplit(",", true, 1)[1].to_float()


## Stopped at `age`, with the source frame's middle at its origin.
func _held(particles: GPUParticles3D, age: float) -> GPUParticles3D:
	particles.speed_scale = 1e-6
	particles.draw_pass_1.material.set_shader_parameter("progress", age)
	particles.draw_pass_1.material.set_shader_parameter("pivot_at_base", false)
	return particles


func _quad(path: String, progress: float) -> MeshInstance3D:
	var quad := MeshInstance3D.new()
	quad.mesh = QuadMesh.new()
	quad.material_override = load(path).duplicate()
	quad.material_override.set_shader_parameter("progress", progress)
	return quad


func _rect(material: ShaderMaterial, parameters: Dictionary) -> ColorRect:
	var rect := ColorRect.new()
	rect.set_anchors_preset(Control.PRESET_FULL_RECT)
	rect.material = material
	for key in parameters:
		material.set_shader_parameter(key, parameters[key])
	return rect


func _effect(title: String, parameters: Dictionary) -> Array:
	var photo := TextureRect.new()
	photo.texture = load("res://photo.png")
	var material := ShaderMaterial.new()
	material.shader = load("res://emberkit/%s.gdshader" % title)
	return [photo, _rect(material, parameters)]


## In front of a wall that shows its shadow.
func _lit(model: Node) -> Array:
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation = Vector3(-0.15, -0.6, 0.0)
	var wall := MeshInstance3D.new()
	wall.mesh = QuadMesh.new()
	wall.scale = Vector3.ONE * 9.0
	wall.position.z = -1.5
	return [_camera(3.3), sun, wall, model]
