## One explosion at four ages, at dusk between two lamps.
extends "res://viewports.gd"


func _initialize() -> void:
	var camera := Camera3D.new()
	camera.fov = 18.5
	camera.look_at_from_position(Vector3(0.0, 3.2, 13.0), Vector3(0.0, 1.5, 0.0))
	camera.environment = _dusk()
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-25.0, -70.0, 0.0)
	sun.light_color = Color("#ffd9b0")
	sun.light_energy = 0.9
	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2(400.0, 400.0)
	ground.material_override = StandardMaterial3D.new()
	ground.material_override.albedo_color = Color("#4a484c")
	var nodes := [camera, sun, ground, _lamp(Vector3(-4.9, 0.9, -0.6), "#ff8a30", 2.5), _lamp(Vector3(2.6, 1.6, 1.2), "#38a8ff", 4.5), _lamp(Vector3(6.6, 3.0, -1.8), "#ff4f8a", 10.0)]
	for place in [[-4.9, 0.1], [-2.3, 0.2], [0.7, 0.34], [4.3, 0.56]]:
		var particles: GPUParticles3D = _scene("explosion")
		particles.position.x = place[0]
		particles.scale = Vector3.ONE * 4.8
		particles.preprocess = place[1] * particles.lifetime
		particles.speed_scale = 1e-6
		nodes.append(particles)
	await _save("picture", 1280, 420, nodes)
	quit()


func _dusk() -> Environment:
	var dusk := Environment.new()
	dusk.background_mode = Environment.BG_COLOR
	dusk.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	dusk.ambient_light_color = Color("#505a78")
	dusk.fog_enabled = true
	dusk.fog_density = 0.025
	dusk.fog_light_color = Color("#1d2438")
	dusk.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	dusk.glow_enabled = true
	return dusk


func _lamp(place: Vector3, color: String, energy: float) -> OmniLight3D:
	var lamp := OmniLight3D.new()
	lamp.position = place
	lamp.light_color = Color(color)
	lamp.light_energy = energy
	lamp.omni_range = 12.0
	lamp.omni_attenuation = 2.0
	return lamp
