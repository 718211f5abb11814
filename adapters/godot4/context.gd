# Hitstop adapter for Godot 4: what all entities share.
extends RefCounted

const HitstopClasses := preload("classes.gd")
const HitstopScripts := preload("scripts.gd")
const HitstopTrace := preload("trace.gd")
const HitstopValues := preload("values.gd")

const COLLIDER_IDS := 10000

var trace: HitstopTrace
var scripts: HitstopScripts
var classes: HitstopClasses
var values: HitstopValues
## The id of each entity, by its node's instance id.
var ids := {}
## The bounds of the opaque pixels in each region of a texture.
var opaque_bounds := {}
var root: Viewport
var uses_exceptions := false
var changes_tiles := false

var _last_collider_id := 0
var _last_id := COLLIDER_IDS
var _spaces := []


func _init(of_trace: HitstopTrace, of_scripts: HitstopScripts) -> void:
	trace = of_trace
	scripts = of_scripts
	classes = HitstopClasses.new(scripts, trace)
	values = HitstopValues.new(classes, ids)
	uses_exceptions = "collision_exception" in scripts.whole_text
	changes_tiles = "SetCell" in scripts.whole_text or "EraseCell" in scripts.whole_text
	for function: String in scripts.whole_text.split("func "):
		var sets_cells := "set_cell" in function or "erase_cell" in function or "set_pattern" in function
		changes_tiles = changes_tiles or sets_cells and (not function.begins_with("_ready(") or "await" in function or "yield" in function)


## Bodies and tile maps are counted apart, so that the edits in a recording by an older adapter still name the right ones.
func new_id(is_collider: bool) -> int:
	if is_collider and _last_collider_id < COLLIDER_IDS:
		_last_collider_id += 1
		return _last_collider_id
	_last_id += 1
	return _last_id


## Returns the id of a node's entity, or of the nearest one above it, or 0.
func id_of(node: Node) -> int:
	while is_instance_valid(node) and not node.get_instance_id() in ids:
		node = node.get_parent()
	return ids[node.get_instance_id()] if is_instance_valid(node) else 0


## Gives a collider the number of its physics world, unless that is the main one.
func add_space(collider: Dictionary, space: RID) -> void:
	if space == root.world_2d.space:
		return
	if not space in _spaces:
		_spaces.append(space)
	collider["space"] = _spaces.find(space) + 1
