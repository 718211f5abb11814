# Hitstop adapter for Godot 4: a node as an entity of the trace. Its subclasses send what has changed in it.
extends RefCounted

const HitstopTrace := preload("trace.gd")

var id := 0
var node: Node2D
## The script that is taken to move the node, as a file's name and as its path and line.
var system := "_physics_process"
var source := ""
## False if the node has left the tree.
var alive := true
var is_moved_by_server := false
## True if its shapes have changed before, or its script looks as if it changes them.
var is_restless := false

var _trace: HitstopTrace
var _sent := {}
## The components that have changed, each after a comma.
var _changes := ""


func start(trace: HitstopTrace, entity_id: int, of: Node2D) -> void:
	_trace = trace
	id = entity_id
	node = of
	_put("DebugType", {"label": label()})
	_put("Node", {"class": node.get_class(), "scene": node.scene_file_path})
	_prepare()


## Returns the node's name, or its scene's or script's if Godot made the name up.
func label() -> String:
	var name := String(node.name)
	if not name.begins_with("@"):
		return name
	var script := node.get_script() as Script
	var path := node.scene_file_path if node.scene_file_path != "" or not script else script.resource_path
	return path.get_file().get_basename() if path != "" else node.get_class()


func _prepare() -> void:
	pass


## Sends what has changed. Only a thorough look includes the shapes.
func look(_thorough: bool) -> void:
	pass


## Sends what has changed outside the physics tick, which for most nodes is nothing.
func glance() -> void:
	pass


## Notes a component if it has changed. Null removes it.
func _put(component: String, value: Variant) -> void:
	_put_text(component, "" if value == null else HitstopTrace.encode(value))


func _put_text(component: String, text: String) -> void:
	if _sent.get(component, "") == text:
		return
	_sent[component] = text
	if text == "":
		_trace.remove(id, component)
	else:
		_changes += str(',"', component, '":', text)


func _send() -> void:
	if _changes != "":
		_trace.sets.append(str('"', id, '":{', _changes.substr(1), "}"))
		_changes = ""
