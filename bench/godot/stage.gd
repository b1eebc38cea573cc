## Draws the shots of stage.js, and watches the exported scenes play. It writes what it finds to found.json.
extends "res://viewports.gd"


func _initialize() -> void:
	var stage: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://stage.json"))
	var found := {"memory": {"as baked": await _memory("large"), "imported": await _memory("large_phone")}}
	for shot in stage.shots:
		await _save(shot.name, stage.size[0], stage.size[1], _surroundings(shot, stage.ambient) + [_effect("ball", shot)])
	await _save("left_phone", stage.size[0], stage.size[1], _surroundings(stage.shots[0], stage.ambient) + [_effect("phone", stage.shots[0])])

	found.once = await _watch(_scene("added"), 30)
	found.loop = await _watch(_scene("loop"), 30)
	found.starts = []
	for instance in 4:
		found.starts += await _watch(_scene("loop"), 1)
	Engine.time_scale = 0.05
	found.slow = await _watch(_scene("added"), 12)
	Engine.time_scale = 1.0
	found.canvas = await _canvas_sides()
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


## What Godot counts for the textures of one effect.
func _memory(effect: String) -> int:
	var counts := []
	var material: Material
	for is_loaded in [false, true]:
		if is_loaded:
			material = load("res://emberkit/assets/%s/%s_3d.tres" % [effect, effect])
		for frame in 8:
			await RenderingServer.frame_post_draw
		counts.append(RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED))
	return counts[1] - counts[0]


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _color(numbers: Array) -> Color:
	return Color(numbers[0], numbers[1], numbers[2])


func _surroundings(shot: Dictionary, ambient: Array) -> Array:
	var camera := Camera3D.new()
	camera.fov = 35.0
	camera.look_at_from_position(_vector(shot.camera), _vector(shot.target))
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color.BLACK
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = _color(ambient).linear_to_srgb()
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	camera.environment.fog_enabled = shot.fog > 0.0
	camera.environment.fog_density = shot.fog
	camera.environment.fog_light_color = Color("#808890")
	camera.environment.fog_sky_affect = 0.0
	var sun := DirectionalLight3D.new()
	sun.rotation.x = -PI / 2.0
	sun.light_energy = shot.sun
	var lamp := OmniLight3D.new()
	lamp.position = _vector(shot.lamp)
	lamp.light_color = _color(shot.color)
	lamp.light_energy = 5.0
	lamp.omni_range = 50.0
	lamp.omni_attenuation = 2.0
	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(6.0, 6.0)
	ground.material_override = StandardMaterial3D.new()
	ground.material_override.albedo_color = Color.BLACK
	ground.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	return [camera, sun, lamp, ground]


func _effect(effect: String, shot: Dictionary) -> GPUParticles3D:
	var particles: GPUParticles3D = _scene(effect)
	particles.position = _vector(shot.place)
	particles.scale = Vector3.ONE * shot.height
	particles.speed_scale = 1e-6
	particles.process_material.angle = Vector2.ONE * rad_to_deg(-shot.rotation)
	particles.draw_pass_1.material.set_shader_parameter("progress", shot.age)
	particles.draw_pass_1.material.set_shader_parameter("upright", shot.upright)
	return particles


func _light(picture: Image) -> int:
	var sum := 0
	var bytes := picture.get_data()
	for at in range(1, bytes.size(), 4):
		sum += bytes[at] * (100 + at % 7)
	return sum


## The light in each of so many frames.
func _watch(particles: Node, frames: int) -> Array:
	var viewport := _viewport(96, 96, [_camera(1.0, 0.4), particles])
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	var lights := []
	for frame in frames:
		lights.append(_light(await _next(viewport)))
	viewport.queue_free()
	return lights


## The light in the left and the right half of the six-way effect, with a 2D lamp on its left.
func _canvas_sides() -> Array:
	var particles: GPUParticles2D = _scene("ball", "_2d")
	particles.position = Vector2(64.0, 120.0)
	particles.speed_scale = 1e-6
	particles.material.set_shader_parameter("progress", 0.9)
	var dusk := CanvasModulate.new()
	dusk.color = Color(0.1, 0.1, 0.1)
	var lamp := PointLight2D.new()
	lamp.texture = ImageTexture.create_from_image(Image.create_from_data(1, 1, false, Image.FORMAT_L8, [255]))
	lamp.texture_scale = 1000.0
	lamp.position = Vector2(-100.0, 64.0)
	var picture := await _save("canvas", 128, 128, [dusk, lamp, particles])
	return [_light(picture.get_region(Rect2i(0, 0, 64, 128))), _light(picture.get_region(Rect2i(64, 0, 64, 128)))]
