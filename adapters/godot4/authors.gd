# Hitstop adapter for Godot 4: groups entities by the script that is taken to change them in one kind of callback.
extends RefCounted
## Nothing can run between two nodes' callbacks. So a change is credited to the nearest script that has the callback:
## the entity's own, a child's that has no position, or an ancestor's.

const HitstopClasses := preload("classes.gd")
const HitstopCompat := preload("compat.gd")
const HitstopEntity := preload("entity.gd")
const HitstopSource := preload("source.gd")

const PHYSICS := "_physics_process"
const PROCESS := "_process"
const INPUT := "_input"
const DEFERRED := "call_deferred"
const INPUT_METHODS := ["_input", "_unhandled_input", "_unhandled_key_input"]

## In the order in which their scripts run.
var groups := []

var _callback: String
var _classes: HitstopClasses
var _by_function := {}
var _deferred_methods := {}


class Group:
	var system := ""
	var function := ""
	## The first node that had the script, or null.
	var author: Node
	var entities := []


func _init(callback: String, classes: HitstopClasses) -> void:
	_callback = callback
	_classes = classes


func add(entity: HitstopEntity) -> void:
	var candidates := [entity.node] + entity.children
	var above := entity.node.get_parent()
	while above and _callback != DEFERRED:
		candidates.append(above)
		above = above.get_parent()
	for node: Node in candidates:
		var method := _method_of(node) if node.get_script() else ""
		if method != "":
			var place := _classes.locate(node.get_script(), "func %s(" % method)
			var system: String = place["file"] if method == PHYSICS and place["file"] != "" else str(place["file"], " ", method).strip_edges()
			_group(system, place["function"], node).entities.append(entity)
			return
	_group(_callback, "", null).entities.append(entity)


func _method_of(node: Node) -> String:
	var methods := INPUT_METHODS if _callback == INPUT else [_callback]
	if _callback == DEFERRED:
		methods = _deferred_by(node)
	for method: String in methods:
		if node.has_method(method):
			return method
	return ""


## Returns the method that a script defers, if it defers only one.
func _deferred_by(node: Node) -> Array:
	var declared := _classes.of(node)
	if not declared in _deferred_methods:
		var methods := HitstopSource.words_after(declared.code, 'call_deferred("')
		var at := declared.code.find(".call_deferred")
		while at >= 0:
			methods.append(HitstopSource.word_before(declared.code, at))
			at = declared.code.find(".call_deferred", at + 1)
		var is_alone := methods.size() == 1 and not "set_deferred" in declared.code and ("func %s(" % methods[0]) in declared.code
		_deferred_methods[declared] = methods if is_alone else []
	return _deferred_methods[declared]


func _group(system: String, function: String, author: Node) -> Group:
	var key := system + function
	if key in _by_function:
		return _by_function[key]
	var group := Group.new()
	group.system = system
	group.function = function
	group.author = author
	var at := 0
	while at < groups.size() and not _runs_before(author, groups[at].author):
		at += 1
	groups.insert(at, group)
	_by_function[key] = group
	return group


func _runs_before(a: Variant, b: Variant) -> bool:
	if not is_instance_valid(a) or not is_instance_valid(b) or not b.is_inside_tree():
		return is_instance_valid(a) and not is_instance_valid(b)
	if _callback == INPUT:
		return a.is_greater_than(b)
	var mine: int = HitstopCompat.physics_priority(a) if _callback == PHYSICS else a.process_priority
	var theirs: int = HitstopCompat.physics_priority(b) if _callback == PHYSICS else b.process_priority
	return mine < theirs or mine == theirs and b.is_greater_than(a)


func drop_dead() -> void:
	for group: Group in groups.duplicate():
		group.entities = living(group.entities)
		if group.entities.is_empty():
			groups.erase(group)
			_by_function.erase(group.system + group.function)


static func living(entities: Array) -> Array:
	var alive := []
	for entity: HitstopEntity in entities:
		if entity.alive:
			alive.append(entity)
	return alive
