# Hitstop adapter for Godot 3: obeys the inspector between frames.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopCompat := preload("compat.gd")
const HitstopLink := preload("link.gd")
const HitstopWorld := preload("world.gd")

const WAIT_USEC := 200

var is_held := false

var _link: HitstopLink
var _world: HitstopWorld


func _init(link: HitstopLink, world: HitstopWorld) -> void:
	_link = link
	_world = world
	is_held = link.mode == "held" or link.mode == "headless"


func release() -> void:
	is_held = false


# Obeys commands until a frame may be played, and returns the step that asks for it, if one does.
func next_step() -> Dictionary:
	_link.flush()
	while _link.open:
		if _link.has_command():
			var command = _link.receive()
			if str(command.get("do")) == "step":
				is_held = true
				return command
			_obey(command)
		elif not is_held:
			break
		else:
			OS.delay_usec(WAIT_USEC)
			if _link.mode != "headless":
				HitstopCompat.pump_window()
		_link.flush()
	return {}


func _obey(command: Dictionary) -> void:
	var problem = ""
	match str(command.get("do")):
		"play":
			is_held = false
			return
		"bye":
			if command.get("error"):
				printerr("Hitstop: ", command["error"])
			_link.close()
			return
		"pause":
			is_held = true
		"set":
			problem = _world.edit(command)
		var verb:
			problem = "the adapter for Godot cannot %s" % verb
	_link.say({"link": "reply", "error": problem} if problem else {"link": "reply"})
