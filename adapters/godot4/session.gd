# Hitstop adapter for Godot 4: makes each physics tick, and what runs until the next, a frame of the trace.
extends Node
## The engine's order is: input, the physics server's signals, _physics_process, deferred calls, _process, timers, tweens, drawing.

const HitstopAuthors := preload("authors.gd")
const HitstopCasts := preload("casts.gd")
const HitstopCommands := preload("commands.gd")
const HitstopCompat := preload("compat.gd")
const HitstopContext := preload("context.gd")
const HitstopHandlers := preload("handlers.gd")
const HitstopHooks := preload("hooks.gd")
const HitstopInput := preload("input.gd")
const HitstopLink := preload("link.gd")
const HitstopPlayback := preload("playback.gd")
const HitstopRandom := preload("random.gd")
const HitstopScreen := preload("screen.gd")
const HitstopScripts := preload("scripts.gd")
const HitstopServer := preload("server.gd")
const HitstopSignals := preload("signals.gd")
const HitstopTester := preload("tester.gd")
const HitstopTrace := preload("trace.gd")
const HitstopWorld := preload("world.gd")

## This node is processed after all of the game's.
const LAST := 0x7fffffff
const MAX_PICTURE_WIDTH := 1280
const FRAMES_A_PICTURE := 10
const FRAMES_A_MENU_LOOK := 4

var wants_picture := OS.get_environment("HITSTOP_PICTURE") == "1"

var _link: HitstopLink
var _trace: HitstopTrace
var _scripts: HitstopScripts
var _context: HitstopContext
var _world: HitstopWorld
var _handlers: HitstopHandlers
var _casts: HitstopCasts
var _server: HitstopServer
var _commands: HitstopCommands
var _game_input: HitstopInput
var _playback: HitstopPlayback
var _screen: HitstopScreen
var _signals := HitstopSignals.new()
var _logger: RefCounted
var _folder: String
var _random: HitstopRandom
var _tester: HitstopTester

## Which of the engine's later phases the game's scripts can run in.
var _defers := false
var _awaits_timers := false
var _tweens_in_physics := false

## The engine's number of the tick that began the frame, and whether that frame has yet to end.
var _tick := -1
var _is_in_frame := true
var _has_processed := false
var _has_processed_since_frame := false
var _had_input := false
var _awaits_picture := false
var _is_hurried := false
## The rate that the inspector gave --fixed-fps, or 0. That flag makes runs deterministic, but leaves nobody keeping time.
var _fixed_fps := 0
var _due_usec := 0
var _tick_rate := Engine.physics_ticks_per_second
var _tick_fraction := 0.0
var _ticks_since_process := 0
var _sends_time := false


func _init(link: HitstopLink, folder: String) -> void:
	name = "Session"
	_link = link
	_folder = folder
	HitstopCompat.process_last(self, LAST)
	if OS.has_environment("HITSTOP_PACE"):
		_fixed_fps = int(OS.get_environment("HITSTOP_PACE")) if int(OS.get_environment("HITSTOP_PACE")) > 1 else 60
	var draws_nothing: bool = HitstopCompat.is_headless() or link.mode == "headless" and not wants_picture
	_screen = HitstopScreen.new(draws_nothing)
	_trace = HitstopTrace.new(link)
	_scripts = HitstopScripts.new(_trace, folder, draws_nothing and HitstopCompat.MAJOR > 3)
	_context = HitstopContext.new(_trace, _scripts)
	_world = HitstopWorld.new(_context)
	_handlers = HitstopHandlers.new(_context, _world)
	_casts = HitstopCasts.new(_context)
	_server = HitstopServer.new(_context)
	_commands = HitstopCommands.new(link, _world)
	_defers = "deferred" in _scripts.whole_text.to_lower() or "process_frame" in _scripts.whole_text
	_awaits_timers = "create_timer" in _scripts.whole_text
	_tweens_in_physics = "TWEEN_PROCESS_PHYSICS" in _scripts.whole_text
	Engine.set_meta(HitstopHooks.SERVER_BODIES, _server)
	_random = HitstopRandom.new(link.seed_text, _scripts)
	if not _scripts.has_statics():
		_scripts.apply_edits(true)
	if link.tester_key != "":
		_tester = HitstopTester.new(link)
		add_child(_tester)
	_add_logger()
	_trace.resource("Setup", HitstopTrace.encode({"seed": str(_random.run_seed)}))
	_trace.resource("Layers", HitstopTrace.encode({"names": _layer_names()}))


func on_autoloads_made() -> void:
	if _scripts.has_statics():
		# An autoload's _init may have called randomize.
		_random.start()
		_scripts.apply_edits(false)


func _add_logger() -> void:
	var file: FileAccess = HitstopCompat.open_file(_folder + "/logger.txt", FileAccess.READ) if ClassDB.class_exists("Logger") else null
	var script := GDScript.new()
	script.source_code = file.get_as_text() if file else ""
	if file and script.reload() == OK:
		_logger = script.new(self)
		OS.call("add_logger", _logger)


static func _layer_names() -> Array:
	var names := []
	for layer: int in range(1, 33):
		var setting: String = "layer_names/2d_physics/layer_%d" % layer
		names.append(str(ProjectSettings.get_setting(setting)) if ProjectSettings.has_setting(setting) else "")
	while names and names[-1] == "":
		names.pop_back()
	return names


func _enter_tree() -> void:
	var root := get_tree().root
	_context.root = root
	_game_input = HitstopInput.new(root, _scripts)
	_playback = HitstopPlayback.new(root, _game_input, _trace, _scripts.text)
	if _scripts.has_statics():
		_scripts.apply_edits(false)
		for child: Node in root.get_children():
			HitstopScripts.seed_generators(child, _context.classes.of(child).fields)
	HitstopCompat.listen(get_tree(), "node_added", self, "_on_node_added")
	HitstopCompat.listen(get_tree(), "node_removed", self, "_on_node_removed")
	HitstopCompat.listen(get_tree(), "physics_frame", self, "_on_physics_frame")
	HitstopCompat.listen(root, "ready", self, "_on_game_ready")
	HitstopCompat.listen(RenderingServer, "frame_post_draw", self, "_on_drawn")
	HitstopCompat.listen(_signals, "overlapped", self, "_on_overlapped")
	for signal_name: String in ["handlers_began", "handlers_ended", "tweened"]:
		HitstopCompat.listen(_signals, signal_name, _handlers, "on_" + signal_name)
	if root.has_signal("window_input"):
		HitstopCompat.listen(root, "window_input", self, "_on_window_input")
		HitstopCompat.listen(root, "close_requested", _commands, "release")
	HitstopCompat.prepare_window(root)
	if _link.mode == "headless":
		RenderingServer.set("render_loop_enabled", wants_picture)
		AudioServer.set_bus_mute(0, true)


func _exit_tree() -> void:
	if _logger:
		OS.call("remove_logger", _logger)
	Engine.remove_meta(HitstopHooks.SERVER_BODIES)
	_link.finish()


func _on_node_added(node: Node) -> void:
	if _link.open:
		for follower: Variant in [_world, _signals, _casts, _game_input, _screen, _random]:
			follower.on_node_added(node)


func _on_node_removed(node: Node) -> void:
	for follower: Variant in [_world, _signals, _casts, _game_input, _screen]:
		follower.on_node_removed(node)


func report(event: Dictionary) -> void:
	if _link.open:
		_world.report(event)


## Takes an error that Godot has printed, and says so if it was the adapter's or if a script did not load.
func report_error(message: String, file: String, line: int) -> void:
	var place := str(file.trim_prefix("res://"), ":", line)
	if file.begins_with(_folder):
		_trace.problem("warning", "The adapter failed at %s: %s" % [place, message], "Report it to Hitstop")
	elif message.begins_with("Parse Error") and file.ends_with(".gd"):
		_trace.problem("error", "The script %s did not load: %s" % [place, message], "Fix the script. " + HitstopCompat.IMPORT_STEP)


## Godot 4 has this signal, which comes before any node can take the event.
func _on_window_input(event: InputEvent) -> void:
	_playback.block(_hear(event.xformed_by(get_tree().root.get_final_transform().affine_inverse())))


func _input(event: InputEvent) -> void:
	if HitstopCompat.MAJOR < 4 and _hear(event):
		get_viewport().set_input_as_handled()


## Notes an event, and reports whether it must be kept from the game.
func _hear(event: InputEvent) -> bool:
	if not _link.open:
		return false
	if _playback.is_stray(event):
		return true
	_had_input = true
	if _playback.controls == null:
		_game_input.on_event(event)
	return false


func _on_game_ready() -> void:
	_scripts.apply_edits(true)
	_world.look_as("(start)")
	_server.look()
	_end_frame()


func _on_overlapped(listener: Node, other: Variant, signal_name: String, handlers: Array) -> void:
	_notice_tick()
	if _link.open:
		_handlers.on_overlapped(listener, other, signal_name, handlers)


func _on_physics_frame() -> void:
	var has_begun_at_a_signal := Engine.get_physics_frames() == _tick
	_notice_tick()
	if _link.open:
		_handlers.finish()
		if has_begun_at_a_signal:
			# A rigid body sends its signals as it is moved, which is before the bodies after it are.
			_world.look_at_simulated()
		_handlers.write_quiet_steps()
		_world.admit()
		_handlers.phase = HitstopAuthors.PHYSICS


## Begins a frame at the first sign of a new tick.
func _notice_tick() -> void:
	if not Engine.is_in_physics_frame() or Engine.get_physics_frames() == _tick or not _link.open:
		return
	_tick = Engine.get_physics_frames()
	_ticks_since_process += 1
	if _is_in_frame:
		# The engine is catching up, with no _process between two ticks.
		_end_frame()
	if _link.open:
		_begin_frame()


func _begin_frame() -> void:
	_is_in_frame = true
	_trace.frame += 1
	var is_screen_changed := _has_processed and _screen.update()
	_has_processed = false
	var was_played := _playback.deliver()
	var own := _game_input.take()
	if _tester:
		_tester.hear(own["hold"])
	_trace.resource("Controls", HitstopInput.encode(own if _playback.controls == null else _playback.controls))
	var dt := 0.0 if get_tree().paused else Engine.time_scale / Engine.physics_ticks_per_second
	_sends_time = _sends_time or dt != 1.0 / _tick_rate
	if _sends_time:
		_trace.resource("Time", HitstopTrace.encode({"dt": dt}))
	_trace.step("(input)", "", true)
	_world.look_at_simulated()
	if _has_processed_since_frame:
		_world.look_after(HitstopAuthors.PROCESS)
	if _had_input or was_played:
		_world.look_after(HitstopAuthors.INPUT)
	elif is_screen_changed:
		_world.look_as("VisibleOnScreenNotifier2D")
	_had_input = false
	_has_processed_since_frame = false
	_handlers.phase = HitstopHandlers.SERVER


func _physics_process(_delta: float) -> void:
	if not _link.open:
		return
	_handlers.finish()
	_world.look_after(HitstopAuthors.PHYSICS)
	_casts.look()
	_server.look()
	_handlers.phase = HitstopAuthors.PROCESS
	if _tweens_in_physics:
		HitstopCompat.after_tweens(self, "_after_physics_tweens", true)
	call_deferred("_after_deferred")


func _after_deferred() -> void:
	if _defers and _link.open:
		_world.look_after(HitstopAuthors.DEFERRED)
	if _is_tick_next() and _link.open:
		_end_frame()
		HitstopCompat.flush_events()


func _after_physics_tweens() -> void:
	if _is_in_frame and _link.open:
		_world.look_as("Tween")


## Reports whether another tick will run before _process, on an engine that must get its input before that tick begins.
func _is_tick_next() -> bool:
	if _fixed_fps == 0 or Engine.get_version_info()["minor"] < HitstopCompat.LATE_INPUT_MINOR:
		return false
	var ticks := _tick_fraction + float(Engine.physics_ticks_per_second) / _fixed_fps - Engine.get_physics_interpolation_fraction()
	return _ticks_since_process < min(round(ticks), 8)


func _process(_delta: float) -> void:
	_tick_fraction = Engine.get_physics_interpolation_fraction()
	_ticks_since_process = 0
	_has_processed = true
	_has_processed_since_frame = not _is_in_frame
	if _is_in_frame and _link.open:
		_handlers.finish()
		_world.look_after(HitstopAuthors.PROCESS)
		if _awaits_timers or _defers:
			HitstopCompat.listen(get_tree().create_timer(-1, true), "timeout", self, "_after_timers")
		else:
			_await_tweens()
	if _fixed_fps > 0 and not _is_hurried:
		var now := Time.get_ticks_usec()
		var frame_usec := int(1e6 / _fixed_fps)
		_due_usec = int(max(_due_usec + frame_usec, now - frame_usec))
		OS.delay_usec(int(max(_due_usec - now, 0)))


func _after_timers() -> void:
	_world.look_as("SceneTreeTimer" if _awaits_timers else HitstopAuthors.DEFERRED)
	_await_tweens()


func _await_tweens() -> void:
	if not HitstopCompat.after_tweens(self, "_after_tweens", false):
		_await_picture()


func _after_tweens() -> void:
	_world.look_as("Tween")
	_await_picture()


## A picture can be had only once the frame is drawn, so such a frame ends later.
func _await_picture() -> void:
	var is_due := wants_picture and _trace.frame % FRAMES_A_PICTURE == 2
	_awaits_picture = is_due and HitstopCompat.will_draw() and (not _is_hurried or _link.mode == "headless")
	_handlers.phase = ""
	_world.end_frame()
	_random.on_frame_ended()
	if not _awaits_picture:
		_pause_between_frames()


func _on_drawn() -> void:
	_random.on_drawn()
	if _awaits_picture:
		_take_picture()
		_pause_between_frames()


func _end_frame() -> void:
	_handlers.finish()
	_handlers.phase = ""
	_world.end_frame()
	_pause_between_frames()


## Says that the frame has ended, and waits until the next may be played.
func _pause_between_frames() -> void:
	if not _is_in_frame or not _link.open:
		return
	_is_in_frame = false
	_awaits_picture = false
	_signals.finish_connecting()
	if _game_input.learn():
		_link.say({"link": "inputs", "buttons": _game_input.buttons, "axes": _game_input.axes})
	if _trace.frame % FRAMES_A_MENU_LOOK == 1:
		_trace.resource("Clickable", _game_input.clickable())
	_trace.step("draw")
	_link.say({"link": "end", "frame": _trace.frame})
	_playback.prepare(_commands.next_step().get("input"))
	if _tester:
		_tester.end_frame(_trace.frame)
	_is_hurried = _link.mode == "headless" or _commands.is_held and _link.has_command()
	if not _link.open:
		_playback.deliver()
		if _link.mode == "headless":
			get_tree().quit()


func _take_picture() -> void:
	var root := get_tree().root
	var image := HitstopCompat.screenshot(root)
	if not image or image.is_empty():
		return
	var shown: Rect2 = HitstopCompat.apply(root.canvas_transform.affine_inverse(), root.get_visible_rect())
	while image.get_width() > MAX_PICTURE_WIDTH:
		image.shrink_x2()
	_trace.event({"type": "Picture", "png": Marshalls.raw_to_base64(image.save_png_to_buffer()), "min": shown.position, "max": shown.end})
