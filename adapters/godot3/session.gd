# Hitstop adapter for Godot 3: makes each physics tick a frame of the trace, and obeys the inspector between them.
extends Node

const HitstopInput := preload("input.gd")
const HitstopLink := preload("link.gd")
const HitstopScripts := preload("scripts.gd")
const HitstopTrace := preload("trace.gd")
const HitstopWorld := preload("world.gd")

# This node is processed after all of the game's.
const LAST := 0x7fffffff
const PACED_USEC := 16667
const WAIT_USEC := 200
const PICTURE_WIDTH := 320
const FRAMES_A_PICTURE := 10

var trace: HitstopTrace
var world: HitstopWorld
var wants_picture := OS.get_environment("HITSTOP_PICTURE") == "1"

var _link: HitstopLink
var _scripts := HitstopScripts.new()
var _game_input: HitstopInput
var _held := false
var _hurried := false
# True if the inspector passed --fixed-fps, which makes runs repeat but leaves nobody keeping time.
var _paced := OS.has_environment("HITSTOP_PACE")
var _due_usec := 0
var _tick_rate := Engine.iterations_per_second
var _sends_time := false
var _reports := []


func _init(link: HitstopLink, folder: String) -> void:
	_link = link
	_held = link.mode == "held" or link.mode == "headless"
	trace = HitstopTrace.new(link)
	world = HitstopWorld.new(trace)
	pause_mode = Node.PAUSE_MODE_PROCESS
	process_priority = LAST
	_scripts.read("res://", folder)
	# A negative seed, such as we choose, leaves alone a game that never calls randomize.
	var chance := link.seed_text.to_int() if link.seed_text != "" else -OS.get_unix_time()
	if _scripts.take_over_chance() or chance >= 0:
		seed(chance)
	link.write(HitstopTrace.encode({"trace": 1, "tickRate": _tick_rate, "roles": {"filter": "either"}}))
	trace.resource("Setup", {"seed": str(chance)})
	trace.resource("Layers", {"names": _layer_names()})


static func _layer_names() -> Array:
	var names := []
	for layer in range(1, 33):
		var setting := "layer_names/2d_physics/layer_%d" % layer
		names.append(ProjectSettings.get_setting(setting) if ProjectSettings.has_setting(setting) else "")
	while names and names[-1] == "":
		names.pop_back()
	return names


func _enter_tree() -> void:
	var tree := get_tree()
	_game_input = HitstopInput.new(tree.root, _scripts.text)
	tree.connect("node_added", world, "on_node_added")
	tree.connect("node_removed", world, "on_node_removed")
	tree.connect("physics_frame", self, "_on_physics_frame")
	if _link.mode == "headless":
		VisualServer.set("render_loop_enabled", false)
		AudioServer.set_bus_mute(0, true)


func _exit_tree() -> void:
	_link.finish()


# Notes an event of the game's own, to be written after the step that it is part of.
func report(event: Dictionary) -> void:
	if _link.open:
		_reports.append(event)


func _write_reports(system: String) -> void:
	for event in _reports:
		for field in ["entity", "a", "b", "hit"]:
			if field in event:
				var instance: int = event[field]
				event[field] = world.id_of(instance_from_id(instance) as Node)
				if event[field] == null:
					event.erase(field)
		trace.event(event)
	_reports.clear()
	trace.step(system)


func _on_physics_frame() -> void:
	_between_frames()
	if not _link.open:
		return
	trace.frame += 1
	trace.resource("Controls", _game_input.controls())
	var dt := 0.0 if get_tree().paused else Engine.time_scale / Engine.iterations_per_second
	_sends_time = _sends_time or dt != 1.0 / _tick_rate
	if _sends_time:
		trace.resource("Time", {"dt": dt})
	trace.step("(input)", "", true)


func _physics_process(_delta: float) -> void:
	if _link.open:
		world.after_scripts()
		_write_reports("_physics_process")


func _process(_delta: float) -> void:
	if _link.open:
		world.look("_process")
		world.look_at_resting()
	if _paced and not _hurried:
		var now := OS.get_ticks_usec()
		_due_usec = int(max(_due_usec + PACED_USEC, now - PACED_USEC))
		OS.delay_usec(int(max(_due_usec - now, 0)))


# Ends a frame, and waits until the next may be played. Input given here reaches the game as the player's does.
func _between_frames() -> void:
	if not _link.open:
		return
	world.after_server()
	if wants_picture and not _hurried and trace.frame % FRAMES_A_PICTURE == 2:
		_take_picture()
	_write_reports("SceneTree")
	if _game_input.learn():
		_link.say({"link": "inputs", "buttons": _game_input.buttons, "axes": _game_input.axes})
	_link.say({"link": "end", "frame": trace.frame})
	var step := _next_step()
	_game_input.play(step.get("input"))
	if Input.has_method("flush_buffered_events"):
		Input.call("flush_buffered_events")
	_hurried = _link.mode == "headless" or _held and _link.has_command()
	if not _link.open and _link.mode == "headless":
		get_tree().quit()


# Obeys commands until a frame may be played, and returns the step that asks for it, if one does.
func _next_step() -> Dictionary:
	_link.flush()
	while _link.open:
		if _link.has_command():
			var command := _link.receive()
			if str(command.get("do")) == "step":
				_held = true
				return command
			_obey(command)
			_link.flush()
		elif not _held:
			break
		else:
			OS.delay_usec(WAIT_USEC)
			_link.flush()
	return {}


func _obey(command: Dictionary) -> void:
	var problem := ""
	match str(command.get("do")):
		"play":
			_held = false
			return
		"bye":
			if command.get("error"):
				printerr("Hitstop: ", command["error"])
			_link.close()
			return
		"pause":
			_held = true
		"set":
			problem = world.edit(command)
		var verb:
			problem = "the adapter for Godot cannot %s" % verb
	_link.say({"link": "reply", "error": problem} if problem else {"link": "reply"})


func _take_picture() -> void:
	if OS.has_feature("Server") or not OS.can_draw():
		return
	var viewport := get_viewport()
	var image := viewport.get_texture().get_data()
	if not image or image.is_empty():
		return
	var shown: Rect2 = viewport.canvas_transform.affine_inverse().xform(viewport.get_visible_rect())
	image.resize(PICTURE_WIDTH, int(ceil(PICTURE_WIDTH / image.get_size().aspect())), Image.INTERPOLATE_NEAREST)
	image.flip_y()
	trace.event({"type": "Picture", "png": Marshalls.raw_to_base64(image.save_png_to_buffer()), "min": shown.position, "max": shown.end})
