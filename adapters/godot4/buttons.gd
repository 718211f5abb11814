# Hitstop adapter for Godot 4: the names of keys and buttons, and the events that they stand for.
extends RefCounted

const HitstopCompat := preload("compat.gd")

const MOUSE_BUTTONS := {1: "LEFT", 2: "RIGHT", 3: "MIDDLE", 8: "XBUTTON1", 9: "XBUTTON2"}
## The axis and direction of each of the wheel's buttons.
const WHEEL := {4: ["wheelY", 1], 5: ["wheelY", -1], 6: ["wheelX", -1], 7: ["wheelX", 1]}
## Played keys and clicks come from this device, which tells them from the player's.
const PLAYED_DEVICE := 77


## Returns the name of the button that an event presses or releases, or "".
static func name_of(event: Variant) -> String:
	if event is InputEventKey:
		var physical: Variant = event.get("physical_keycode")
		var name := "KEY_" + _key_name(event.keycode if event.keycode != 0 or physical == null else physical)
		# On another layout than QWERTY, a key has a second name for its place.
		return name + "@" + _key_name(physical) if physical and event.keycode != 0 and physical != event.keycode else name
	if event is InputEventMouseButton and event.button_index in MOUSE_BUTTONS:
		return HitstopCompat.MOUSE_PREFIX + MOUSE_BUTTONS[event.button_index]
	if event is InputEventJoypadButton:
		return "pad%d:button%d" % [event.device + 1, event.button_index]
	return "touch%d" % (event.index + 1) if event is InputEventScreenTouch else ""


static func _key_name(code: int) -> String:
	var name := OS.get_keycode_string(code).to_upper().replace(" ", "_")
	return name if ("_" + name).is_valid_identifier() and key_code(name) == code else "#%d" % code


static func key_code(name: String) -> int:
	if name.begins_with("#"):
		return int(name.substr(1))
	return OS.find_keycode_from_string(name.replace("_", " "))


## Returns an event, not yet pressed, for the button with this name, or null.
static func event_for(name: String) -> Variant:
	var event: Variant = null
	var mouse_button := MOUSE_BUTTONS.values().find(name.trim_prefix(HitstopCompat.MOUSE_PREFIX))
	if InputMap.has_action(name):
		event = InputEventAction.new()
		event.action = name
	elif name.begins_with("KEY_") and (name == "KEY_#0" or key_code(name.substr(4).split("@")[0]) != 0):
		var names := name.substr(4).split("@")
		event = InputEventKey.new()
		event.device = PLAYED_DEVICE
		event.keycode = key_code(names[0])
		event.set("physical_keycode", key_code(names[-1]))
		event.set("key_label", event.keycode)
	elif name.begins_with(HitstopCompat.MOUSE_PREFIX) and mouse_button >= 0:
		event = InputEventMouseButton.new()
		event.device = PLAYED_DEVICE
		event.button_index = MOUSE_BUTTONS.keys()[mouse_button]
	elif pad_input(name, "button"):
		event = InputEventJoypadButton.new()
		event.device = pad_input(name, "button")[0]
		event.button_index = pad_input(name, "button")[1]
	elif name.begins_with("touch") and name.substr(5).is_valid_int():
		event = InputEventScreenTouch.new()
		event.index = int(name.substr(5)) - 1
	return event


## Returns the device and the index in a name such as "pad1:axis0", or nothing.
static func pad_input(name: String, kind: String) -> Array:
	var numbers := name.trim_prefix("pad").split(":" + kind)
	if not name.begins_with("pad") or numbers.size() != 2 or not numbers[0].is_valid_int() or not numbers[1].is_valid_int():
		return []
	return [int(numbers[0]) - 1, int(numbers[1])]


## Asks the engine whether the button of an event is down. It cannot be asked about a touch.
static func is_down(event: Variant) -> bool:
	if event is InputEventAction:
		return Input.is_action_pressed(event.action)
	if event is InputEventKey:
		return HitstopCompat.is_key_down(event.keycode)
	if event is InputEventMouseButton:
		return Input.is_mouse_button_pressed(event.button_index)
	return not event is InputEventJoypadButton or Input.is_joy_button_pressed(event.device, event.button_index)


## Returns what a key types by itself.
static func plain_text(event: Variant) -> String:
	var is_printable: bool = event.keycode >= KEY_SPACE and event.keycode <= KEY_ASCIITILDE
	return char(event.keycode).to_lower() if is_printable else ""
