# Hitstop adapter for Godot 3: records or plays the game's actions, and the keys and mouse that its scripts read directly.
extends Reference

const MOUSE_BUTTONS := {"BUTTON_LEFT": BUTTON_LEFT, "BUTTON_RIGHT": BUTTON_RIGHT}

# Actions, and keys and mouse buttons by the names of their constants.
var buttons := []
var axes := []

var _viewport: Viewport
var _script_text := ""
var _actions_seen := 0
var _keys := {}
# The strength at which each button is being played, and the whole input; null while the player plays.
var _played := {}
var _controls = null
# What each action was bound to. While inputs are played, the player's keys are bound to nothing.
var _bindings := {}
var _mouse := Vector2.INF


func _init(viewport: Viewport, script_text: String) -> void:
	_viewport = viewport
	_script_text = script_text
	# RegEx prints an error in Debian's build.
	for after in script_text.split("KEY_"):
		var key := ""
		while key.length() < after.length() and ("_" + after[key.length()]).is_valid_identifier():
			key += after[key.length()]
		var code := OS.find_scancode_from_string(key.replace("_", " ")) if key else 0
		if code != 0:
			_keys["KEY_" + key] = code
	buttons = _keys.keys()
	for name in MOUSE_BUTTONS:
		if name in script_text:
			buttons.append(name)
	if "mouse_position" in script_text or "InputEventMouse" in script_text:
		axes = ["mouseX", "mouseY"]


# Takes in new actions, and reports whether it found any. Of Godot's own, only those that a script names count.
func learn() -> bool:
	var actions := InputMap.get_actions()
	if actions.size() == _actions_seen:
		return false
	_actions_seen = actions.size()
	for action in actions:
		if not action in buttons and (not action.begins_with("ui_") or action == "ui_accept" or action + '"' in _script_text or action + "'" in _script_text):
			buttons.append(action)
	buttons.sort()
	return true


# Returns the input that the game is about to act on. An action that is partly pressed also has an axis.
func controls() -> Dictionary:
	if _controls != null:
		return _controls
	var hold := []
	var values := {}
	for name in buttons:
		var strength := _strength_of(name)
		if strength > 0:
			hold.append(name)
		if strength > 0 and strength < 1:
			values[name] = strength
	if axes:
		var at := _viewport.get_mouse_position() / _viewport.get_visible_rect().size * 2 - Vector2.ONE
		values["mouseX"] = at.x
		values["mouseY"] = at.y
	return {"hold": hold, "axes": values}


func _strength_of(name: String) -> float:
	if name in _keys:
		var code: int = _keys[name]
		return float(Input.is_key_pressed(code))
	if name in MOUSE_BUTTONS:
		var button: int = MOUSE_BUTTONS[name]
		return float(Input.is_mouse_button_pressed(button))
	if not InputMap.has_action(name):
		return 0.0
	# A tap that is over within the frame still counts.
	return Input.get_action_strength(name) if Input.is_action_pressed(name) else float(Input.is_action_just_pressed(name))


# Sends the game the events that take it to this input. Null hands it back to the player.
func play(input) -> void:
	if input == null and _controls == null:
		return
	var given: Dictionary = input if input is Dictionary else {}
	var hold: Array = given["hold"] if given.get("hold") is Array else []
	var values: Dictionary = given["axes"] if given.get("axes") is Dictionary else {}
	hold.sort()
	_controls = null
	if input == null:
		_bind()
	else:
		_controls = {"hold": hold, "axes": values}
		_unbind()
		_move_mouse(values)
	for name in _played.keys():
		if not name in hold:
			_press(name, 0)
	for name in hold:
		var strength: float = values.get(name, 1.0)
		if _played.get(name, 0.0) != strength:
			_press(name, strength)


func _unbind() -> void:
	for action in buttons:
		if not action in _bindings and InputMap.has_action(action):
			_bindings[action] = InputMap.get_action_list(action)
			InputMap.action_erase_events(action)
			if Input.is_action_pressed(action):
				Input.action_release(action)


func _bind() -> void:
	for action in _bindings:
		for event in _bindings[action] if InputMap.has_action(action) else []:
			InputMap.action_add_event(action, event)
	_bindings.clear()


func _press(name: String, strength: float) -> void:
	var event: InputEvent
	if name in _keys:
		event = InputEventKey.new()
		event.set("scancode", _keys[name])
		event.set("physical_scancode", _keys[name])
	elif name in MOUSE_BUTTONS:
		event = InputEventMouseButton.new()
		event.set("button_index", MOUSE_BUTTONS[name])
		event.set("position", _mouse if axes else Vector2.ZERO)
	elif InputMap.has_action(name):
		event = InputEventAction.new()
		event.set("action", name)
		event.set("strength", strength)
	else:
		return
	_played[name] = strength
	if strength == 0:
		_played.erase(name)
	event.set("pressed", strength > 0)
	Input.parse_input_event(event)


func _move_mouse(values: Dictionary) -> void:
	var x: float = values.get("mouseX", 0.0)
	var y: float = values.get("mouseY", 0.0)
	var at := _viewport.get_final_transform() * ((Vector2(x, y) + Vector2.ONE) / 2 * _viewport.get_visible_rect().size)
	if axes and at != _mouse:
		var event := InputEventMouseMotion.new()
		event.position = at
		event.global_position = at
		_mouse = at
		Input.parse_input_event(event)
