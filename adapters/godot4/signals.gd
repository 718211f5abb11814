# Hitstop adapter for Godot 4: hears the engine's signals just before the game's handlers do, and says who those are.
extends RefCounted

## An overlap signal is about to reach these handlers, if there are any.
signal overlapped(listener, other, signal_name, handlers)
## A timer's or an animation's signal is about to reach these handlers, and then has.
signal handlers_began(emitter, handlers)
signal handlers_ended
## One of Godot 3's Tween nodes has just changed an object.
signal tweened(object)

const HitstopCompat := preload("compat.gd")

const NODE_SIGNALS := ["body_entered", "body_exited", "area_entered", "area_exited"]
const SHAPE_SIGNALS := ["body_shape_entered", "body_shape_exited", "area_shape_entered", "area_shape_exited"]
const OWN_METHODS := ["_hitstop_overlap", "_hitstop_shape_overlap", "_hitstop_began", "_hitstop_ended"]

var _unfinished := []
var _enders := {}


## Godot 3 calls handlers in the order in which their objects were made, so each emitter gets a new one to run last.
class Ender:
	var signals: WeakRef

	func _hitstop_ended(_argument: Variant = null) -> void:
		signals.get_ref().emit_signal("handlers_ended")


## Returns the overlap signals that the game has connected.
static func connected(node: Node) -> Array:
	var names := []
	for signal_name: String in NODE_SIGNALS + SHAPE_SIGNALS:
		if (node is Area2D or signal_name.begins_with("body")) and handlers_of(node, signal_name):
			names.append(signal_name)
	return names


static func handlers_of(node: Node, signal_name: String) -> Array:
	var handlers := []
	for connection: Dictionary in HitstopCompat.connections(node, signal_name):
		if not connection["method"] in OWN_METHODS:
			connection["signal_name"] = signal_name
			handlers.append(connection)
	return handlers


static func _timed_signal(node: Node) -> String:
	if node is Timer:
		return "timeout"
	return "animation_finished" if node is AnimationPlayer or node is AnimatedSprite2D else ""


func on_node_added(node: Node) -> void:
	if node is Area2D or node is RigidBody2D:
		for signal_name: String in NODE_SIGNALS + SHAPE_SIGNALS:
			if node is Area2D or signal_name.begins_with("body"):
				var method: String = OWN_METHODS[0 if signal_name in NODE_SIGNALS else 1]
				HitstopCompat.listen_first(node, signal_name, self, method, [node, signal_name])
	elif _timed_signal(node) != "":
		# An AnimationPlayer passes the animation's name, and the others are given a stand-in.
		HitstopCompat.listen_first(node, _timed_signal(node), self, "_hitstop_began", [node] if node is AnimationPlayer else ["", node])
		_unfinished.append(node.get_instance_id())
	elif node.is_class("Tween"):
		HitstopCompat.listen(node, "tween_step", self, "_on_tween_step")


func on_node_removed(node: Node) -> void:
	_enders.erase(node.get_instance_id())


## Connects what must run after the game's handlers, now that the new nodes are ready.
func finish_connecting() -> void:
	for instance: int in _unfinished:
		var node := instance_from_id(instance) as Node
		if node and node.is_inside_tree():
			var ender := Ender.new()
			ender.signals = weakref(self)
			_enders[instance] = ender
			HitstopCompat.listen(node, _timed_signal(node), ender, "_hitstop_ended")
	_unfinished.clear()


func _hitstop_overlap(other: Variant, listener: Node, signal_name: String) -> void:
	emit_signal("overlapped", listener, other, signal_name, handlers_of(listener, signal_name))


func _hitstop_shape_overlap(_rid: Variant, other: Variant, _theirs: int, _ours: int, listener: Node, signal_name: String) -> void:
	var handlers := handlers_of(listener, signal_name)
	if handlers:
		emit_signal("overlapped", listener, other, signal_name, handlers)


func _hitstop_began(_animation: Variant, emitter: Node) -> void:
	var handlers := handlers_of(emitter, _timed_signal(emitter))
	if handlers and emitter.get_instance_id() in _enders:
		emit_signal("handlers_began", emitter, handlers)


func _on_tween_step(object: Object, _key: NodePath, _elapsed: float, _value: Variant) -> void:
	emit_signal("tweened", object)
