# Hitstop adapter for Godot 4: a node as an entity of the trace: what it is, where it is, its variables and its art.
extends RefCounted

const HitstopArt := preload("art.gd")
const HitstopCompat := preload("compat.gd")
const HitstopContext := preload("context.gd")
const HitstopQuick := preload("quick.gd")
const HitstopShapes := preload("shapes.gd")
const HitstopTrace := preload("trace.gd")
const HitstopVars := preload("vars.gd")

## How many nodes under an entity are searched for its sprites, animations and scripted children.
const MAX_SEARCHED := 64
const TRANSFORM: int = HitstopQuick.TRANSFORM
const VELOCITY: int = HitstopQuick.VELOCITY
const GROUNDED: int = HitstopQuick.GROUNDED
const COLLIDER: int = HitstopQuick.COLLIDER
## Godot 3 keeps its own lists of nodes as groups.
const ENGINE_GROUPS := ["_", "physics_process", "idle_process", "root_canvas"]

var id := 0
var node: Node
## False if the node has left the tree.
var alive := true
## True for the current scene and the autoloads.
var is_root := false
## True if its script, or the nodes under it, have changed. Set it with mark_stale.
var is_stale := true
## The scripted nodes under it that have no position.
var children := []
var vars: HitstopVars
## True if it has something to look at only when a frame ends.
var has_slow_parts := false
## The instance of quick.gd's script, or null while only a full look will do: if the entity is stale, or keeps turning.
var quick: RefCounted

var _context: HitstopContext
var _trace: HitstopTrace
var _art: HitstopArt
var _animator: Object
var _identity := {}
var _sent := {}
## The components that have changed, each after a comma.
var _changes := ""
## How its member of "set" or "vars" begins.
var _key := ""
## The last rotation, as axes and as the end of a Transform.
var _x_axis := Vector2.INF
var _y_axis := Vector2.INF
var _rotation_text := ""

var _reader: RefCounted
## The same as quick, even while that is null.
var _planned_quick: RefCounted
var _parts := []
var _last := []
var _collider_end := 0
var _is_unreadable := false
## An expression that is true if it may have contacts to report.
var _contact_test := "false"

var _stretch := Transform2D()


func start(context: HitstopContext, of: Node, is_collider: bool) -> void:
	_context = context
	_trace = context.trace
	node = of
	id = context.new_id(is_collider)
	_key = '"%d":{' % id
	is_root = node.get_parent() == context.root and (node == node.get_tree().current_scene or _trace.frame == 0)
	vars = HitstopVars.new(node, context.values)
	_put("DebugType", {"label": label_of(node)})
	_put("Node", {"class": node.get_class(), "scene": node.scene_file_path})
	HitstopCompat.listen(node, "script_changed", self, "mark_stale")


## Returns a node's name, or its scene's or script's if Godot made the name up.
static func label_of(of: Node) -> String:
	var name := String(of.name)
	if not name.begins_with("@"):
		return name
	var script := of.get_script() as Script
	var path := of.scene_file_path if of.scene_file_path != "" or not script else script.resource_path
	return path.get_file().get_basename() if path != "" else of.get_class()


func mark_stale() -> void:
	_end_quick_looks()
	is_stale = true


func _end_quick_looks() -> void:
	if quick:
		quick.give_back(_last)
		quick = null


## Sends what has changed.
func look() -> void:
	finish_look(quick.look() if quick else HitstopQuick.DECLINED, false)


## Does what a quick look with this result has left undone. A body that presses on another reports that once in each tick.
func finish_look(result: Variant, is_tick: bool) -> void:
	if not result:
		_look_fully(is_tick)
	elif result == HitstopQuick.MOVED or result == HitstopQuick.STILL and is_tick:
		_report_contacts(result == HitstopQuick.MOVED)


func _look_fully(is_tick: bool) -> void:
	_end_quick_looks()
	if is_stale:
		_rebuild()
		return
	var now: Variant = _reader.read(node, _parts)
	if now == null:
		_give_up()
		return
	var moved: bool = now[TRANSFORM] != _last[TRANSFORM]
	var turned: bool = moved and (now[TRANSFORM].x != _x_axis or now[TRANSFORM].y != _y_axis)
	_compare(now)
	if moved or is_tick:
		_report_contacts(moved)
	if not turned and not is_stale:
		_begin_quick_looks()
	send()


func _begin_quick_looks() -> void:
	quick = _planned_quick
	quick.take(_last, _x_axis, _y_axis, _rotation_text)


func _compare(now: Array) -> void:
	if now[TRANSFORM] != _last[TRANSFORM]:
		var at: Transform2D = now[TRANSFORM]
		if at.x != _x_axis or at.y != _y_axis:
			_turn(at)
		_changes += str(',"Transform":{"position":[', at.origin.x, ",", at.origin.y, _rotation_text)
	if now[VELOCITY] != _last[VELOCITY]:
		_changes += str(',"Velocity":{"linear":[', now[VELOCITY].x, ",", now[VELOCITY].y, "]}")
	if now[GROUNDED] != _last[GROUNDED]:
		_changes += ',"Body":{"grounded":true}' if now[GROUNDED] else ',"Body":{"grounded":false}'
	for i: int in COLLIDER:
		_last[i] = now[i]
	if now != _last:
		_compare_rest(now)


func _compare_rest(now: Array) -> void:
	for i: int in range(COLLIDER, _collider_end):
		if [now[i]] != [_last[i]]:
			_describe_collider()
			break
	vars.compare(now, _last)
	_last = now
	if vars.needs_plan:
		_plan()


func _turn(at: Transform2D) -> void:
	var angle := HitstopShapes.rotation_of(at)
	var stretch := HitstopShapes.stretch_of(at, angle)
	_x_axis = at.x
	_y_axis = at.y
	_rotation_text = str('],"rotation":', angle, "}")
	if not stretch.is_equal_approx(_stretch):
		_stretch = stretch
		_describe_collider()


## Finds the entity's parts again, and sends all that differs from what was sent.
func _rebuild() -> void:
	is_stale = false
	var earlier := _last
	_search()
	_identify()
	if not _is_unreadable:
		vars.rebuild(_context.classes.of(node), children, _animator)
	_plan()
	if is_stale:
		return
	var now := _last.duplicate()
	for i: int in COLLIDER:
		_last[i] = earlier[i] if earlier else null
	_compare(now)
	_describe_collider()
	_report_contacts(true)
	look_slowly()


func _plan() -> void:
	var expressions := _motion_expressions()
	_parts = []
	_plan_collider(expressions, _parts)
	_collider_end = expressions.size()
	var types := [node.get_class()]
	for part: Node in _parts:
		types.append(part.get_class())
	var busy := vars.plan(expressions, _parts)
	var script: GDScript = _context.classes.quick(expressions, types, busy, _contact_test)
	has_slow_parts = has_slow_parts or vars.has_polled
	_reader = _context.classes.reader(expressions)
	var now: Variant = _reader.read(node, _parts) if _reader and script else null
	if now == null:
		_give_up()
		return
	_last = now
	_planned_quick = script.new()
	_planned_quick.start(node, _parts, _key, _trace)


## Goes on without the variables, so that one object that cannot be read does not cost the recording.
func _give_up() -> void:
	var message: String = "The variables of %s cannot be read, and are left out" % label_of(node)
	_trace.problem("warning", message, "Report it to Hitstop, with the error that Godot prints", id)
	vars = HitstopVars.new(node, _context.values)
	_is_unreadable = true
	mark_stale()


func _search() -> void:
	var sprites := []
	var animators := []
	var holds_body := node is CollisionObject2D
	children = []
	var queue := [] if is_root and not holds_body else [node]
	var searched := 0
	while searched < queue.size() and searched < MAX_SEARCHED:
		var next: Node = queue[searched]
		searched += 1
		if next != node and next is CollisionObject2D:
			holds_body = true
			continue
		var is_other := next != node and next.get_instance_id() in _context.ids
		if is_other and not node is CollisionObject2D:
			continue
		if HitstopArt.can_read(next):
			sprites.append(next)
		if next is AnimationTree or next is AnimationPlayer or next is AnimatedSprite2D:
			animators.append(next)
		if next != node and not is_other and next.get_script() and _context.id_of(next) == id:
			children.append(next)
		if not next is Viewport and not next is CanvasLayer:
			queue += next.get_children()
	_animator = _chosen_animator(animators)
	if _art or holds_body and sprites and node is Node2D:
		_art = HitstopArt.new(_context.opaque_bounds)
		_art.items = sprites
		has_slow_parts = true


## Prefers a state machine, which drives the others, and then a sprite, as a player beside it mostly plays effects.
static func _chosen_animator(animators: Array) -> Object:
	for animator: Node in animators:
		for property: Dictionary in animator.get_property_list() if animator is AnimationTree else []:
			if property["name"].ends_with("/playback"):
				return animator.get(property["name"])
	for kind: String in ["AnimatedSprite2D", "AnimationPlayer"]:
		for animator: Node in animators:
			if animator.is_class(kind):
				return animator
	return null


func _identify() -> void:
	var script := node.get_script() as Script
	var facts := {
		"class": _context.classes.of(node).name,
		"type": node.get_class(),
		"name": label_of(node),
		"path": _path(),
		"parent": _context.id_of(node.get_parent()),
		"scene": node.scene_file_path.trim_prefix("res://"),
		"script": script.resource_path.trim_prefix("res://") if script else "",
		"root": is_root,
		"groups": _groups(),
		"found": _is_undecided(),
	}
	_identity = {}
	for fact: String in facts:
		if facts[fact]:
			_identity[fact] = facts[fact]
	_put("Identity", _identity)


## The names that Godot makes up have a number, so the path is made of labels.
func _path() -> String:
	var path := ""
	var above := node
	while above:
		path = "/" + label_of(above) + path
		above = above.get_parent()
	return path


func _groups() -> Array:
	var groups := []
	for group: Variant in node.get_groups():
		var is_own := true
		for prefix: String in ENGINE_GROUPS:
			is_own = is_own and not String(group).begins_with(prefix)
		if is_own:
			groups.append(String(group))
	groups.sort()
	return groups


## Sends what is read once a frame: the art, and the variables that are too large to watch.
func look_slowly() -> void:
	if _art:
		_put_text("Art", _art.describe((node as Node2D).global_position))
	if vars.has_polled:
		refresh_vars("is_polled")
	send()


func refresh_vars(flag: String) -> void:
	var before := vars.changes
	vars.refresh(flag)
	if vars.needs_plan and vars.changes != before:
		# A plan takes the present values as sent, so a rebuild must come first.
		mark_stale()
	send()


## Sends what seldom changes and is costly to read. Entities take turns at this.
func look_thoroughly() -> void:
	if _groups() != _identity.get("groups", []):
		_identify()
	if vars.has_other_keys():
		refresh_vars("keys")


## Returns the expressions of the transform, the velocity and the ground flag.
func _motion_expressions() -> Array:
	return [_property("o", "global_transform") if node is Node2D else "null", "null", "null"]


## Returns the expression for one of the engine's own properties.
static func _property(of: String, name: String) -> String:
	return of + "." + HitstopCompat.GETTERS.get(name, name)


func _plan_collider(_expressions: Array, _collider_parts: Array) -> void:
	pass


func _describe_collider() -> void:
	pass


func _report_contacts(_moved: bool) -> void:
	pass


## Reports whether the engine leaves it open if this blocks or is blocked.
func _is_undecided() -> bool:
	return false


## Obeys an edit, and reports whether it could.
func edit(component: String, field: String, value: Variant) -> bool:
	if component == "Vars":
		return vars.edit(field, value)
	if component != "Transform" or not node is Node2D:
		return false
	if field == "position" and _context.values.is_vector(value):
		node.set("global_position", Vector2(value[0], value[1]))
	elif field == "rotation" and value is float:
		node.set("global_rotation", value)
	else:
		return false
	if node is PhysicsBody2D:
		var body := node as PhysicsBody2D
		PhysicsServer2D.body_set_state(body.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM, body.global_transform)
	return true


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


func send() -> void:
	if _changes != "":
		_trace.sets.append(_key + _changes.substr(1))
		_changes = ""
	if vars.changes != "":
		_trace.vars.append(_key + vars.changes.substr(1))
		vars.changes = ""
