## Starts a one-shot, and gives a loop a clock of its own. It is for GPUParticles3D and GPUParticles2D.
extends Node

## Play a one-shot as soon as it is in the scene. Call restart() to play it again.
@export var autoplay := true
## The length of a loop. It is zero for a one-shot.
@export_storage var loop_seconds := 0.0

var _seconds := 0.0


func _ready() -> void:
	set_process(loop_seconds > 0.0)
	if loop_seconds > 0.0:
		_seconds = randf() * loop_seconds
		_process(0.0)
	elif autoplay and get("one_shot"):
		call("restart")


func _process(delta: float) -> void:
	_seconds = fposmod(_seconds + delta * get("speed_scale"), loop_seconds)
	# Sorted particles swap their numbers, so only unsorted ones can take their start from those.
	call("set_instance_shader_parameter", "clock", Vector2(_seconds, float(get("draw_order") == 0)))
