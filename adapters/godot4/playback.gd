# Hitstop adapter for Godot 4: plays the inspector's input through the engine, and checks that it took.
extends RefCounted
## Keys, buttons and sticks are played as the events that the player made, and press the actions that they are bound to.
## An action is played as an event of its own only if none of those presses it.

const HitstopButtons := preload("buttons.gd")
const HitstopCompat := preload("compat.gd")
const HitstopInput := preload("input.gd")
const HitstopTrace := preload("trace.gd")

const MODIFIERS := {KEY_SHIFT: "shift_pressed", KEY_CTRL: "ctrl_pressed", KEY_ALT: "alt_pressed", KEY_META: "meta_pressed"}
const MAX_WHEEL_CLICKS := 32

## The input that is being played, or null while the player plays.
var controls: Variant = null
## How many of the played events the scene tree has been sent.
var delivered := 0

var _root: Viewport
var _input: HitstopInput
var _trace: HitstopTrace
var _releases_actions := false
## The event that pressed each button that is down, and the last event of each stick.
var _pressed := {}
var _sticks := {}
var _touches := {}
var _pointer := Vector2.INF
var _events := []
var _is_queued := false
var _new_actions := []
## The device that each binding had. While input is played, the player's keys and clicks match none.
var _devices := {}
var _strays := []
var _is_blocking := false
## The actions that no event could press, and so no event can release.
var _forced := {}


func _init(root: Viewport, input: HitstopInput, trace: HitstopTrace, script_text: String) -> void:
	_root = root
	_input = input
	_trace = trace
	_releases_actions = "action_release" in script_text


## Works out the events that lead to this input. Null hands the game back to the player.
func prepare(input: Variant) -> void:
	if input == null and controls == null:
		return
	var given: Dictionary = input if input is Dictionary else {}
	var hold: Array = given["hold"] if given.get("hold") is Array else []
	var values: Dictionary = given["axes"] if given.get("axes") is Dictionary else {}
	var was_played := controls != null
	hold.sort()
	controls = null if input == null else {"hold": hold, "axes": values}
	_events = []
	_new_actions.clear()
	delivered = 0
	if controls != null:
		_move_pointer(hold, values)
	_move_sticks(values)
	_change_buttons(hold, values)
	_turn_wheel(values)
	_type(hold)
	if controls != null and (_events or not was_played):
		_claim_bindings()
	_is_queued = Engine.get_version_info()["minor"] >= HitstopCompat.BUFFERS_INPUT_MINOR
	if _is_queued:
		HitstopCompat.queue_events(_events)


func _claim_bindings() -> void:
	for action: Variant in InputMap.get_actions():
		for binding: InputEvent in InputMap.action_get_events(action):
			if (binding is InputEventKey or binding is InputEventMouseButton) and not binding in _devices:
				_devices[binding] = binding.device
				binding.device = HitstopButtons.PLAYED_DEVICE


func _return_bindings() -> void:
	for binding: InputEvent in _devices:
		binding.device = _devices[binding]
	_devices.clear()


func _point_at(values: Dictionary, prefix: String) -> Vector2:
	var size := _root.get_visible_rect().size
	return Vector2((values.get(prefix + "X", 0.0) + 1) / 2 * size.x, (values.get(prefix + "Y", 0.0) + 1) / 2 * size.y)


func _move_pointer(hold: Array, values: Dictionary) -> void:
	var motion := Vector2(values.get("mouseDX", 0.0), values.get("mouseDY", 0.0))
	var is_used := _pointer != Vector2.INF or _input.reads_pointer or "mouseX" in values or "mouseY" in values
	if not is_used and motion == Vector2.ZERO and not HitstopCompat.MOUSE_PREFIX in str(hold) and not "wheel" in str(values):
		return
	var point := _point_at(values, "mouse")
	HitstopCompat.show_pointer(_root, point, _input.reads_pointer)
	if point == _pointer and motion == Vector2.ZERO:
		return
	_pointer = point
	var event := InputEventMouseMotion.new()
	event.device = HitstopButtons.PLAYED_DEVICE
	event.relative = HitstopCompat.to_window(_root, motion) - HitstopCompat.to_window(_root, Vector2.ZERO)
	_add(event)


func _move_sticks(values: Dictionary) -> void:
	for name: String in values.keys() + _sticks.keys():
		var stick := HitstopButtons.pad_input(name, "axis")
		var value: float = values.get(name, 0.0)
		if stick and not is_equal_approx(_sticks[name].axis_value if name in _sticks else 0.0, value):
			var event: Variant = InputEventJoypadMotion.new()
			event.device = stick[0]
			event.axis = stick[1]
			event.axis_value = value
			_sticks[name] = event
			_add(event)


func _change_buttons(hold: Array, values: Dictionary) -> void:
	for name: String in _pressed.keys():
		if "repeat:" + name in hold and _pressed[name] is InputEventKey:
			var echo: InputEventKey = _pressed[name].duplicate()
			echo.echo = true
			_add(echo)
		if not name in hold:
			_release(name, values)
	var actions := []
	for name: String in _in_order(hold):
		if InputMap.has_action(name.trim_prefix("tap:")):
			actions.append(name)
		else:
			_change_button(name, hold, values)
	var causes: Array = _pressed.values() + _sticks.values()
	for name: String in actions:
		var action := name.trim_prefix("tap:")
		if name == action and name in _pressed or not _is_pressed_by(causes if name == action else _events, action):
			_change_button(name, hold, values)


## Returns the buttons in the order of their presses, which is given if there were several. Otherwise modifiers come first.
static func _in_order(hold: Array) -> Array:
	var presses := []
	var rest := []
	for item: Variant in hold:
		var name := str(item)
		if name.begins_with("order:"):
			presses = Array(name.trim_prefix("order:").split(","))
		var is_modifier := name.begins_with("KEY_") and HitstopButtons.key_code(name.substr(4)) in MODIFIERS
		rest.insert(0 if is_modifier else rest.size(), name)
	var ordered := []
	for name: String in presses:
		if "tap:" + name in hold:
			ordered.append("tap:" + name)
		elif name in hold:
			ordered.append(name)
	for name: String in rest:
		if not name in ordered:
			ordered.append(name)
	return ordered


static func _is_pressed_by(events: Array, action: String) -> bool:
	for event: InputEvent in events:
		if event is InputEventAction:
			continue
		for binding: InputEvent in InputMap.action_get_events(action):
			# The bindings may not have been claimed yet, so each is asked as the device that it listens to.
			var probe: InputEvent = event.duplicate()
			if event.device == HitstopButtons.PLAYED_DEVICE:
				probe.device = binding.device
			if probe.is_action_pressed(action):
				return true
	return false


func _change_button(name: String, hold: Array, values: Dictionary) -> void:
	var button := name.trim_prefix("tap:")
	if name.begins_with("tap:") and button in hold:
		_release(button, values)
		_press(button, values)
	elif name.begins_with("tap:"):
		_press(button, values)
		_release(button, values)
	elif not name in _pressed:
		_press(name, values)
	elif _pressed[name] is InputEventAction and not is_equal_approx(_pressed[name].strength, values.get(name, 1.0)):
		_press(name, values)
	elif name in _touches and _touches[name] != _point_at(values, name):
		var drag := InputEventScreenDrag.new()
		drag.index = _pressed[name].index
		drag.position = HitstopCompat.to_window(_root, _point_at(values, name))
		drag.relative = drag.position - HitstopCompat.to_window(_root, _touches[name])
		_touches[name] = _point_at(values, name)
		_add(drag)


func _press(name: String, values: Dictionary) -> void:
	var event: Variant = HitstopButtons.event_for(name)
	if event == null:
		return
	event.pressed = true
	if event is InputEventAction:
		event.strength = values.get(name, 1.0)
		if not Input.is_action_pressed(name):
			_new_actions.append(name)
	elif event is InputEventKey:
		event.unicode = _code_of(HitstopButtons.plain_text(event))
	elif event is InputEventScreenTouch:
		_touches[name] = _point_at(values, name)
		event.position = HitstopCompat.to_window(_root, _touches[name])
	_pressed[name] = event
	_add(event)


func _release(name: String, values: Dictionary) -> void:
	if not _pressed.erase(name):
		return
	var event: Variant = HitstopButtons.event_for(name)
	if event is InputEventScreenTouch:
		event.position = HitstopCompat.to_window(_root, _point_at(values, name) if name + "X" in values else _touches[name])
		_touches.erase(name)
	if name in _forced:
		_forced.erase(name)
		Input.action_release(name)
	if event != null:
		_add(event)


func _turn_wheel(values: Dictionary) -> void:
	for index: int in HitstopButtons.WHEEL:
		var clicks: float = values.get(HitstopButtons.WHEEL[index][0], 0.0) * HitstopButtons.WHEEL[index][1]
		for i: int in 2 * int(clamp(round(clicks), 0, MAX_WHEEL_CLICKS)):
			var event: Variant = InputEventMouseButton.new()
			event.device = HitstopButtons.PLAYED_DEVICE
			event.button_index = index
			event.pressed = i % 2 == 0
			_add(event)


## Gives the frame's text to its key presses in turn, and types what is left over with no key.
func _type(hold: Array) -> void:
	for name: Variant in hold:
		if not str(name).begins_with("text:"):
			continue
		var text := str(name).substr(5)
		for event: Variant in _events:
			if event is InputEventKey and event.pressed and event.keycode < KEY_ESCAPE:
				event.unicode = _code_of(text)
				text = text.substr(1) if text.length() > 1 else ""
		for character: String in text:
			_press("KEY_#0", {})
			_events[-1].unicode = _code_of(character)
			_release("KEY_#0", {})


static func _code_of(text: String) -> int:
	return text.unicode_at(0) if text != "" else 0


## Adds an event, with the modifiers and the pointer as they are by then.
func _add(event: Variant) -> void:
	var mask := 0
	for held: Variant in _pressed.values():
		if held is InputEventKey and held.keycode in MODIFIERS and event is InputEventWithModifiers and held != event:
			event.set(MODIFIERS[held.keycode], true)
		elif held is InputEventMouseButton:
			mask |= 1 << (held.button_index - 1)
	if event is InputEventMouse:
		event.button_mask = mask
		event.position = HitstopCompat.to_window(_root, _pointer if _pointer != Vector2.INF else Vector2.ZERO)
		event.global_position = event.position
	_events.append(event)


## Reports whether an event is the player's and must be kept from the game.
func is_stray(event: InputEvent) -> bool:
	var is_real := (event is InputEventKey or event is InputEventMouse) and event.device != HitstopButtons.PLAYED_DEVICE and event.device != -1
	if controls == null or not is_real:
		delivered += 1
		return false
	if event.is_pressed():
		_strays.append(event)
	return true


## Completes the frame's input as its tick begins, and reports whether there were events.
func deliver() -> bool:
	block(false)
	if not _is_queued:
		HitstopCompat.queue_events(_events)
	HitstopCompat.flush_events()
	var events := _events
	_events = []
	if delivered == 0 and HitstopCompat.MAJOR > 3:
		# Godot 4.2 passes no events to nodes when it has no window.
		for event: InputEvent in events:
			_root.call("push_input", event)
	if controls == null:
		_return_bindings()
	else:
		_release_strays()
		_check()
		block(false)
		if not _is_queued and not HitstopCompat.is_headless():
			_undo_unheard_strays()
	return not events.is_empty()


## Stops or starts the passing of events to nodes, unless the game has stopped that itself.
func block(is_blocked: bool) -> void:
	if is_blocked != _is_blocking and _root.gui_disable_input == _is_blocking:
		_is_blocking = is_blocked
		_root.gui_disable_input = is_blocked


## In Godot 3 the game hears an event before the adapter can. So none is passed on, and what the player's did to Input is undone.
func _undo_unheard_strays() -> void:
	block(true)
	for name: String in _input.buttons:
		var release: Variant = null if name in _pressed or InputMap.has_action(name) else HitstopButtons.event_for(name)
		if release != null and HitstopButtons.is_down(release) and not name + "@" in str(_pressed.keys()):
			_add(release)
	if _pointer != Vector2.INF and _root.get_mouse_position().distance_to(_pointer) > 0.01:
		_add(InputEventMouseMotion.new())
	HitstopCompat.queue_events(_events)
	HitstopCompat.flush_events()
	_events = []


func _release_strays() -> void:
	for stray: Variant in _strays.duplicate():
		var release: Variant = stray.duplicate()
		release.pressed = false
		HitstopCompat.queue_events([release])
	_strays.clear()
	HitstopCompat.flush_events()


## Presses again what the engine has dropped, as it does when the window loses focus, and fails the run if that does not help.
func _check() -> void:
	for name: Variant in controls["hold"]:
		var is_action := InputMap.has_action(str(name))
		var event: Variant = HitstopButtons.event_for(name) if is_action else _pressed.get(name)
		if event == null or name == "KEY_#0" or HitstopButtons.is_down(event) or is_action and _releases_actions and not name in _new_actions:
			continue
		if is_action:
			Input.action_press(name, controls["axes"].get(name, 1.0))
			_forced[name] = true
			event.pressed = true
			_pressed[name] = event
		else:
			HitstopCompat.queue_events([event.duplicate()])
			HitstopCompat.flush_events()
		if not HitstopButtons.is_down(event):
			_fail("The input %s was played, but Godot does not have it down" % name)
	for action: String in _new_actions:
		if Engine.is_in_physics_frame() and action in _pressed and not Input.is_action_just_pressed(action) and not _releases_actions:
			_fail("The input %s was played, but Godot did not count it as just pressed in that tick" % action)
	_new_actions.clear()


func _fail(message: String) -> void:
	_trace.problem("error", message, "Start Godot with --fixed-fps 60. If it has that, use a version that the manual lists as run")
