# Hitstop adapter for Godot 3: makes each run of a signal's handlers a step of its own.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopContext := preload("context.gd")
const HitstopWorld := preload("world.gd")

const SERVER := "PhysicsServer"

# The callback that the engine is in, SERVER while it sends the physics signals, or "" between frames.
var phase := ""

var _context: HitstopContext
var _world: HitstopWorld
# The handler that is running: its "system" and "function", the "nodes" that it was told of, and its "contacts" and "events".
var _running := {}
# The steps that changed nothing, each as a system and its events, by a text to sort them by.
var _quiet_steps := {}


func _init(context: HitstopContext, world: HitstopWorld) -> void:
	_context = context
	_world = world


# Writes the step of the handler that ran last. The server sends its signals one after another, so the next one ends it.
func finish() -> void:
	if _running.empty():
		return
	var ran = _running
	_running = {}
	_world.gather(ran["nodes"])
	if _context.trace.empty():
		_hold(SERVER, ran["contacts"])
		_hold(ran["system"], ran["events"])
		return
	_context.trace.write_events(SERVER, ran["contacts"])
	_context.trace.events = ran["events"] + _context.trace.events
	_context.trace.step(ran["system"], ran["function"])


func _hold(system: String, events: Array) -> void:
	if events:
		_quiet_steps[str(system != SERVER, system, events)] = [system, events]


# Writes the overlaps that changed nothing. The server's order depends on addresses, so they are sorted.
func write_quiet_steps() -> void:
	var keys = _quiet_steps.keys()
	keys.sort()
	for key in keys:
		_context.trace.write_events(_quiet_steps[key][0], _quiet_steps[key][1])
	_quiet_steps.clear()


func on_overlapped(listener: Node, other, signal_name: String, handlers: Array) -> void:
	# An exit is also signalled in the middle of whatever takes a node out of the tree.
	var is_from_server = phase == SERVER and is_instance_valid(other) and listener.is_inside_tree()
	if is_from_server:
		finish()
		_world.admit()
	var a: int = _context.ids.get(listener.get_instance_id(), 0)
	var b: int = _context.id_of(other) if is_instance_valid(other) else 0
	if a == 0 or b == 0:
		return
	var has_begun = listener is Area2D and signal_name in ["body_entered", "area_entered"]
	var contacts = ['{"type":"Contact","a":%d,"b":%d}' % [b, a]] if has_begun else []
	var events = []
	for handler in handlers:
		var event = {"type": "Handled", "a": a, "b": b, "signal": signal_name}
		if _place_of(handler)["function"] != "":
			event["source"] = _place_of(handler)["function"]
		events.append(_context.trace.encode(event))
	if not is_from_server:
		_context.trace.events += contacts + events
	elif handlers.empty():
		_hold(SERVER, contacts)
	else:
		_world.note_listener(listener)
		_begin(handlers, [listener, other])
		_running["contacts"] = contacts
		_running["events"] = events


func on_handlers_began(emitter: Node, handlers: Array) -> void:
	if phase != "" and phase != SERVER and _running.empty():
		_world.look_after(phase)
		_begin(handlers, [emitter])


func on_handlers_ended() -> void:
	if phase != SERVER:
		finish()


func on_tweened(object: Object) -> void:
	if phase != "" and object is Node:
		_world.look_at_node(object, "Tween")


# Nothing runs between two handlers of one signal, so they share a step, which is named after the first of a script's.
func _begin(handlers: Array, nodes: Array) -> void:
	_running = _place_of(handlers[0])
	for handler in handlers:
		nodes.append(handler["target"])
		if _running["function"] == "":
			_running = _place_of(handler)
	_running["nodes"] = nodes
	_running["contacts"] = []
	_running["events"] = []


func _place_of(handler: Dictionary) -> Dictionary:
	var target = handler["target"]
	var method: String = handler["method"]
	var signal_name: String = handler["signal_name"]
	# A lambda that does not use self belongs to the script.
	var script = target
	if not target is Script:
		script = target.get_script() if is_instance_valid(target) else null
	if script == null:
		return {"system": signal_name, "function": ""}
	var is_named = method.is_valid_identifier()
	var place = _context.classes.locate(script, "func %s(" % method if is_named else signal_name + ".connect(")
	return {"system": str(place["file"], " ", method if is_named else signal_name).strip_edges(), "function": place["function"]}
