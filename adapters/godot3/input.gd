# Hitstop adapter for Godot 3: records the player's input, and lists the inputs that the game reads.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopButtons := preload("buttons.gd")
const HitstopCompat := preload("compat.gd")
const HitstopScripts := preload("scripts.gd")
const HitstopSource := preload("source.gd")
const HitstopTrace := preload("trace.gd")

const MAX_CLICKABLE := 32
# Godot's actions for these, such as ui_text_backspace, are recorded only as their keys.
const WIDGETS := ["text", "filedialog", "graph", "colorpicker"]

# What the game has bound or its scripts name, which is what hunt tries. All other input is recorded too.
var buttons := []
var axes := []
var reads_pointer := false

var _root: Viewport
var _scripts: HitstopScripts
var _actions := []
var _learned := []
var _named_events := {}
var _clickable := {}
var _text_fields := {}

# The buttons that are down, and those that were as the last frame began, each with an event of its own.
var _down := {}
var _was_down := {}
# The axes that keep their value, and what has happened in this frame alone.
var _positions := {}
var _motions := {}
var _changes := {}
var _repeats := {}
var _presses := []
var _text := ""
var _is_text_plain := true
var _has_pointer := false


func _init(root: Viewport, scripts: HitstopScripts) -> void:
	_root = root
	_scripts = scripts


func on_node_added(node: Node) -> void:
	if node is BaseButton:
		_clickable[node.get_instance_id()] = node
	elif node is LineEdit or node is TextEdit:
		_text_fields[node.get_instance_id()] = node


func on_node_removed(node: Node) -> void:
	_clickable.erase(node.get_instance_id())
	_text_fields.erase(node.get_instance_id())


# Takes in new actions and scripts, and reports whether there are new names.
func learn() -> bool:
	var actions = InputMap.get_actions()
	var learned = [actions.size(), _scripts.text.length(), _clickable.empty()]
	if learned == _learned:
		return false
	_learned = learned
	var before = buttons.size() + axes.size()
	var text = _scripts.text
	_actions.clear()
	for entry in actions:
		var action = String(entry)
		var is_named = action + '"' in text or action + "'" in text
		if is_named or not action.begins_with("ui_") or action == "ui_accept":
			_announce(action)
		if is_named or not (action.begins_with("ui_") and action.split("_")[1] in WIDGETS):
			_actions.append(action)
	for prefix in ["KEY_", HitstopCompat.MOUSE_PREFIX]:
		for word in HitstopSource.words_after(text, prefix):
			_announce(prefix + word)
	if _clickable:
		_announce(HitstopCompat.MOUSE_PREFIX + "LEFT")
	reads_pointer = "mouse_position" in text or "MousePosition" in text
	if reads_pointer or "InputEventMouse" in text or _clickable:
		axes = ["mouseX", "mouseY"]
	buttons.sort()
	return buttons.size() + axes.size() > before


func _announce(name: String) -> void:
	var event = HitstopButtons.event_for(name)
	if event and not name in buttons:
		buttons.append(name)
		if not event is InputEventAction:
			_named_events[name] = event


# Returns the resource Clickable, or "" if the game has never had a button.
func clickable() -> String:
	var found = []
	for button in _clickable.values():
		if found.size() < MAX_CLICKABLE and button.is_visible_in_tree() and not button.disabled and button.get_viewport() == _root:
			var at = _to_axes(button.get_global_transform_with_canvas() * (button.get_rect().size / 2))
			var name = str(button.get("text")) if button is Button and button.get("text") else String(button.name)
			if abs(at.x) <= 1 and abs(at.y) <= 1:
				found.append({"name": "Button" if name.begins_with("@") else name, "at": at.snapped(Vector2.ONE / 1024)})
	return HitstopTrace.encode(found) if axes else ""


func _to_axes(point: Vector2) -> Vector2:
	return point / _root.get_visible_rect().size * 2 - Vector2.ONE


# Notes one of the player's events, whose position is in the viewport's coordinates.
func on_event(event) -> void:
	# The engine makes these from touches and clicks, and will do so again.
	if event.device == -1 and (event is InputEventMouse or event is InputEventScreenTouch or event is InputEventScreenDrag):
		return
	if event is InputEventMouse:
		_has_pointer = true
		_place("mouse", event.position)
	if event is InputEventScreenTouch or event is InputEventScreenDrag:
		_place("touch%d" % (event.index + 1), event.position)
	if event is InputEventMouseMotion:
		_add_motion("mouseDX", event.relative.x)
		_add_motion("mouseDY", event.relative.y)
	elif event is InputEventJoypadMotion:
		_positions["pad%d:axis%d" % [event.device + 1, event.axis]] = event.axis_value
	elif event is InputEventMouseButton and event.pressed and event.button_index in HitstopButtons.WHEEL:
		_add_motion(HitstopButtons.WHEEL[event.button_index][0], HitstopButtons.WHEEL[event.button_index][1])
	elif event is InputEventKey and event.pressed:
		var typed = char(event.unicode) if event.unicode >= KEY_SPACE else ""
		_text += typed
		_is_text_plain = _is_text_plain and typed == HitstopButtons.plain_text(event)
	_note_button(event, HitstopButtons.name_of(event))


func _note_button(event, name: String) -> void:
	if name == "":
		return
	if event.is_echo():
		_repeats[name] = true
	elif event.pressed != (name in _down):
		_changes[name] = _changes.get(name, 0) + 1
		if event.pressed:
			_presses.append(name)
			_down[name] = HitstopButtons.event_for(name)
		else:
			_down.erase(name)


func _place(prefix: String, point: Vector2) -> void:
	var size = _root.get_visible_rect().size
	# A vector has too few digits to give the same pixel back.
	_positions[prefix + "X"] = point.x / size.x * 2 - 1
	_positions[prefix + "Y"] = point.y / size.y * 2 - 1


func _add_motion(axis: String, amount: float) -> void:
	_motions[axis] = _motions.get(axis, 0.0) + amount


# Returns the input that the game is about to act on, and starts on the next frame's.
func take() -> Dictionary:
	_ask_engine()
	var hold = _down.keys()
	var values = _positions.duplicate()
	for axis in _motions:
		values[axis] = _motions[axis]
	for name in _changes:
		if _changes[name] > 1 and (name in _down) == (name in _was_down):
			hold.append("tap:" + name)
	for name in _repeats:
		hold.append("repeat:" + name)
	if _text != "" and (not _is_text_plain or _is_typing()):
		hold.append("text:" + _text)
	if _presses.size() > 1:
		hold.append("order:" + HitstopCompat.join(_presses, ","))
	for pad in Input.get_connected_joypads():
		hold.append("pad%d" % (pad + 1))
	_add_actions(hold, values)
	_was_down = _down.duplicate()
	_motions.clear()
	_changes.clear()
	_repeats.clear()
	_presses.clear()
	_text = ""
	_is_text_plain = true
	return {"hold": hold, "axes": values}


# Losing focus releases buttons without an event, and in Godot 3 the game can keep an event from the adapter.
func _ask_engine() -> void:
	for name in _down.keys():
		if _down[name] == null or not HitstopButtons.is_down(_down[name]):
			_down.erase(name)
	var is_touched = false
	for name in _down:
		is_touched = is_touched or name.begins_with("touch")
	for name in _named_events if HitstopCompat.MAJOR < 4 and not is_touched else {}:
		if HitstopButtons.is_down(_named_events[name]):
			_down[name] = _named_events[name]
	if reads_pointer or _has_pointer and HitstopCompat.MAJOR < 4:
		_place("mouse", _root.get_mouse_position())


func _is_typing() -> bool:
	for field in _text_fields.values():
		if field.has_focus():
			return true
	return false


# An action that is partly pressed also has an axis.
func _add_actions(hold: Array, values: Dictionary) -> void:
	for action in _actions:
		if not InputMap.has_action(action):
			continue
		if Input.is_action_pressed(action):
			hold.append(action)
			var strength = Input.get_action_strength(action)
			if strength > 0 and strength < 1:
				values[action] = strength
		elif Input.is_action_just_pressed(action):
			hold.append("tap:" + action)


# Returns the resource Controls, with the names in order.
static func encode(controls: Dictionary) -> String:
	var hold: Array = controls["hold"].duplicate()
	var names: Array = controls["axes"].keys()
	hold.sort()
	names.sort()
	var values = []
	for name in names:
		if controls["axes"][name] != 0:
			values.append(to_json(name) + ":" + ("%.10f" % controls["axes"][name]).rstrip("0").rstrip("."))
	return '{"hold":%s,"axes":{%s}}' % [HitstopTrace.encode(hold), HitstopCompat.join(values, ",")]
