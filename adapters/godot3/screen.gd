# Hitstop adapter for Godot 3: stands in for the renderer, which tells on-screen notifiers and enablers, in a run that draws nothing.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopCompat := preload("compat.gd")

# The game's scripts ask for this in place of is_on_screen. See scripts.gd.
const ON_SCREEN := "_hitstop_on_screen"
# The values of Node.ProcessMode, by those of an enabler's enable_mode.
const ENABLED_MODES := [0, 3, 2]
const DISABLED_MODE := 4

var _notifiers := {}
var _changed := []
var _is_standing_in := false
var _has_signalled := false


func _init(is_standing_in: bool) -> void:
	_is_standing_in = is_standing_in


func _on_signalled() -> void:
	_has_signalled = true


func on_node_added(node: Node) -> void:
	if node.is_class("VisibleOnScreenNotifier2D"):
		_notifiers[node.get_instance_id()] = node
		HitstopCompat.listen(node, "screen_entered", self, "_on_signalled")
		HitstopCompat.listen(node, "screen_exited", self, "_on_signalled")


func on_node_removed(node: Node) -> void:
	if _notifiers.erase(node.get_instance_id()) and node.has_meta(ON_SCREEN):
		node.remove_meta(ON_SCREEN)


# Reports whether a notifier has entered or left the screen since the last frame.
func update() -> bool:
	if _is_standing_in:
		_cull()
	var has_signalled = _has_signalled
	_has_signalled = false
	return has_signalled


# Looks at what the renderer would have drawn as the last frame ended, and tells the notifiers.
func _cull() -> void:
	_changed.clear()
	for notifier in _notifiers.values():
		var bounds: Rect2 = HitstopCompat.apply(notifier.get_global_transform_with_canvas(), notifier.get("rect"))
		var is_seen = notifier.is_visible_in_tree() and bounds.intersects(notifier.get_viewport_rect(), true)
		if is_seen != notifier.has_meta(ON_SCREEN):
			_changed.append(notifier)
	for notifier in _changed:
		if is_instance_valid(notifier) and notifier.is_inside_tree():
			_tell(notifier, not notifier.has_meta(ON_SCREEN))


static func _tell(notifier: Node, is_seen: bool) -> void:
	notifier.set_meta(ON_SCREEN, true if is_seen else null)
	notifier.emit_signal("screen_entered" if is_seen else "screen_exited")
	if notifier.is_class("VisibleOnScreenEnabler2D"):
		var target = notifier.get_node_or_null(notifier.get("enable_node_path"))
		if target:
			target.set("process_mode", ENABLED_MODES[notifier.get("enable_mode")] if is_seen else DISABLED_MODE)
