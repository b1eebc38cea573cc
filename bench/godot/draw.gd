## Draws the pictures that compare.js judges.
extends SceneTree

const SHOT := "res://emberkit/assets/煙_puff/煙_puff"


func _initialize() -> void:
	await _save("flipbook_3d", 96, 96, [_camera(1.0), _quad(SHOT + "_3d.tres", 0.3)])
	await _save("flipbook_3d_loop", 96, 96, [_camera(1.0), _quad("res://emberkit/assets/loop/loop_3d.tres", 1.5)])
	var budgeted := _quad("res://emberkit/assets/budgeted/budgeted_3d.tres", 0.55)
	var emitter: GPUParticles3D = load("res://emberkit/assets/budgeted/budgeted_particles.tscn").instantiate()
	budgeted.mesh = emitter.draw_pass_1
	emitter.free()
	await _save("flipbook_budgeted", 96, 96, [_camera(1.0), budgeted])
	await _save("flipbook_additive", 96, 96, [_camera(1.0), _quad("res://emberkit/assets/added/added_3d.tres", 0.3)])
	for sheet in ["budgeted_color", "budgeted_motion", "stock_motion"]:
		assert(load("res://%s.dds" % sheet).get_width() > 0)
	var particles: GPUParticles3D = load(SHOT + "_particles.tscn").instantiate()
	particles.lifetime = 10.0
	particles.preprocess = 5.0
	particles.speed_scale = 0.0001
	await _save("flipbook_particles", 96, 96, [_camera(1.0), particles])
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
	quit()


func _save(title: String, width: int, height: int, nodes: Array) -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(width, height)
	viewport.own_world_3d = true
	viewport.mesh_lod_threshold = 0.0
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for node in nodes:
		viewport.add_child(node)
	root.add_child(viewport)
	for frame in 4:
		await RenderingServer.frame_post_draw
	var picture := viewport.get_texture().get_image()
	picture.convert(Image.FORMAT_RGBA8)
	picture.save_png("res://drawn_%s.png" % title)
	viewport.queue_free()


func _camera(height: float) -> Camera3D:
	var camera := Camera3D.new()
	camera.set_orthogonal(height, 0.1, 12.0)
	camera.position.z = 5.0
	return camera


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
