# Hitstop adapter for Godot 4: makes each physics tick a frame of the trace, and obeys the inspector between them.
extends Node

const HitstopInput := preload("input.gd")
const HitstopLink := preload("link.gd")
const HitstopScripts := preload("scripts.gd")
const HitstopTrace := preload("trace.gd")
const HitstopWorld := preload("world.gd")

## This node is processed after all of the game's.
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
var _logger: RefCounted
var _held := false
## Whether a frame has been played and not yet ended.
var _ticked := true
var _hurried := false
## True if the inspector passed --fixed-fps, which makes runs repeat but leaves nobody keeping time.
var _paced := OS.has_environment("HITSTOP_PACE")
var _due_usec := 0
var _tick_rate := Engine.physics_ticks_per_second
var _sends_time := false
var _reports: Array[Dictionary] = []


func _init(link: HitstopLink, folder: String) -> void:
	_link = link
	_held = link.mode == "held" or link.mode == "headless"
	trace = HitstopTrace.new(link)
	world = HitstopWorld.new(trace)
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = LAST
	process_physics_priority = LAST
	var chance := link.seed_text.to_int() if link.seed_text != "" else randi()
	seed(chance)
	Engine.set_meta(&"hitstop_generator", HitstopScripts.new_generator)
	_scripts.read("res://", folder)
	_scripts.take_over_chance()
	if ClassDB.class_exists("Logger"):
		_add_logger(FileAccess.get_file_as_string(folder + "/logger.txt"))
	link.write(HitstopTrace.encode({"trace": 1, "tickRate": _tick_rate, "roles": {"filter": "mover"}}))
	trace.resource("Setup", {"seed": str(chance)})
	trace.resource("Layers", {"names": _layer_names()})


func _add_logger(source: String) -> void:
	var script := GDScript.new()
	script.source_code = source
	if source and script.reload() == OK:
		_logger = script.new(report)
		OS.call("add_logger", _logger)


static func _layer_names() -> Array[String]:
	var names: Array[String] = []
	for layer: int in range(1, 33):
		names.append(str(ProjectSettings.get_setting("layer_names/2d_physics/layer_%d" % layer, "")))
	while names and names[-1] == "":
		names.pop_back()
	return names


func _enter_tree() -> void:
	var tree := get_tree()
	_game_input = HitstopInput.new(tree.root, _scripts.text)
	tree.node_added.connect(world.on_node_added)
	tree.node_removed.connect(world.on_node_removed)
	tree.physics_frame.connect(_on_physics_frame)
	tree.root.ready.connect(_between_frames)
	tree.root.close_requested.connect(_on_close_requested)
	if DisplayServer.get_name() == "headless":
		# With no window the viewport is tiny, and games lay out their world by it.
		tree.root.size = tree.root.content_scale_size
	if _link.mode == "headless":
		RenderingServer.render_loop_enabled = false
		AudioServer.set_bus_mute(0, true)


func _exit_tree() -> void:
	if _logger:
		OS.call("remove_logger", _logger)
	Engine.remove_meta(&"hitstop_generator")
	_link.finish()


func _on_close_requested() -> void:
	_held = false


## Notes an event of the game's own, to be written after the step that it is part of.
func report(event: Dictionary) -> void:
	if _link.open:
		_reports.append(event)


func _write_reports(system: String) -> void:
	for event: Dictionary in _reports:
		for field: String in ["entity", "a", "b", "hit"]:
			if field in event:
				var instance: int = event[field]
				event[field] = world.id_of(instance_from_id(instance) as Node)
				if event[field] == null:
					event.erase(field)
		trace.event(event)
	_reports.clear()
	trace.step(system)


func _on_physics_frame() -> void:
	if _ticked:
		# The engine is catching up, with several ticks and no _process between them.
		_between_frames()
		Input.flush_buffered_events()
	if not _link.open:
		return
	_ticked = true
	trace.frame += 1
	trace.resource("Controls", _game_input.controls())
	var dt := 0.0 if get_tree().paused else Engine.time_scale / Engine.physics_ticks_per_second
	_sends_time = _sends_time or dt != 1.0 / _tick_rate
	if _sends_time:
		trace.resource("Time", {"dt": dt})
	trace.step("(input)", "", true)
	world.after_server()


func _physics_process(_delta: float) -> void:
	if _link.open:
		world.after_scripts()
		_write_reports("_physics_process")


func _process(_delta: float) -> void:
	if _ticked:
		_between_frames()
	if _paced and not _hurried:
		var now := Time.get_ticks_usec()
		_due_usec = maxi(_due_usec + PACED_USEC, now - PACED_USEC)
		OS.delay_usec(maxi(_due_usec - now, 0))


## Ends a frame, and waits until the next may be played. Input given here reaches the game as the player's does.
func _between_frames() -> void:
	if not _link.open:
		return
	_ticked = false
	world.look("_process")
	world.look_at_resting()
	if wants_picture and not _hurried and trace.frame % FRAMES_A_PICTURE == 2:
		_take_picture()
	_write_reports("_process")
	if _game_input.learn():
		_link.say({"link": "inputs", "buttons": _game_input.buttons, "axes": _game_input.axes})
	_link.say({"link": "end", "frame": trace.frame})
	var step := _next_step()
	_game_input.play(step.get("input"))
	_hurried = _link.mode == "headless" or _held and _link.has_command()
	if not _link.open and _link.mode == "headless":
		get_tree().quit()


## Obeys commands until a frame may be played, and returns the step that asks for it, if one does.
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
			if _link.mode != "headless":
				DisplayServer.process_events()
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
	if DisplayServer.get_name() == "headless":
		return
	var viewport := get_viewport()
	var image := viewport.get_texture().get_image()
	if not image or image.is_empty():
		return
	var shown := viewport.canvas_transform.affine_inverse() * viewport.get_visible_rect()
	image.resize(PICTURE_WIDTH, ceili(PICTURE_WIDTH / Vector2(image.get_size()).aspect()), Image.INTERPOLATE_NEAREST)
	trace.event({"type": "Picture", "png": Marshalls.raw_to_base64(image.save_png_to_buffer()), "min": shown.position, "max": shown.end})
