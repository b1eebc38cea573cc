## What the other scripts share.
extends SceneTree


func _scene(effect: String, ending := "") -> Node:
	return load("res://emberkit/assets/%s/%s_particles%s.tscn" % [effect, effect, ending]).instantiate()


func _viewport(width: int, height: int, nodes: Array) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(width, height)
	viewport.own_world_3d = true
	viewport.mesh_lod_threshold = 0.0
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for node in nodes:
		viewport.add_child(node)
	root.add_child(viewport)
	return viewport


func _next(viewport: SubViewport) -> Image:
	await RenderingServer.frame_post_draw
	var picture := viewport.get_texture().get_image()
	picture.convert(Image.FORMAT_RGBA8)
	return picture


func _save(title: String, width: int, height: int, nodes: Array) -> Image:
	var viewport := _viewport(width, height, nodes)
	for frame in 3:
		await RenderingServer.frame_post_draw
	var picture := await _next(viewport)
	picture.save_png("res://drawn_%s.png" % title)
	viewport.queue_free()
	return picture


func _camera(height: float, y := 0.0) -> Camera3D:
	var camera := Camera3D.new()
	camera.set_orthogonal(height, 0.1, 12.0)
	camera.position = Vector3(0.0, y, 5.0)
	return camera
