# Hitstop adapter for Godot 3: follows the scene tree, and writes what has changed in it as the steps of a frame.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopArt := preload("art.gd")
const HitstopAuthors := preload("authors.gd")
const HitstopBody := preload("body.gd")
const HitstopCells := preload("compat_tiles.gd")
const HitstopCompat := preload("compat.gd")
const HitstopContext := preload("context.gd")
const HitstopEntity := preload("entity.gd")
const HitstopQuick := preload("quick.gd")
const HitstopTiles := preload("tiles.gd")
const HitstopTrace := preload("trace.gd")

# Beyond this many, static bodies without a script rest: they are looked at in turn, this many a frame, until one changes.
const RESTING_A_FRAME := 128
const THOROUGH_A_FRAME := 3
# How many looks at entities a frame's handlers may cost. After that, only those that a signal is about are looked at.
const HANDLER_LOOKS := 1000
const DONE: int = HitstopQuick.DONE
const ID_FIELDS := ["entity", "a", "b", "hit", "other"]

var _context: HitstopContext
var _trace: HitstopTrace
# By the node's instance id.
var _entities := {}
var _arrivals := []
var _departures := []
var _authors := {}
var _active := []
var _resting := []
var _simulated := []
var _next_resting := 0
var _next_thorough := 0
var _handler_looks := 0
var _reports := []
# The nodes that can change the game between two ticks. Without one, nothing is looked at then.
var _idlers := {}


func _init(context: HitstopContext) -> void:
	_context = context
	_trace = context.trace
	for callback in [HitstopAuthors.PHYSICS, HitstopAuthors.PROCESS, HitstopAuthors.INPUT, HitstopAuthors.DEFERRED]:
		_authors[callback] = HitstopAuthors.new(callback, context.classes)


func on_node_added(node: Node) -> void:
	var script = node.get_script() as Script
	if script and script.resource_path.get_base_dir() == (get_script() as Script).resource_path.get_base_dir():
		return
	if script or node is CollisionObject2D or HitstopCells.is_map(node):
		_arrivals.append(node.get_instance_id())
	if node.has_method("_process") or node is AnimationPlayer or node is AnimationTree or node is AnimatedSprite or node.is_class("Tween"):
		_idlers[node.get_instance_id()] = true
	_mark_holders_stale(node)


func on_node_removed(node: Node) -> void:
	var instance = node.get_instance_id()
	var entity: HitstopEntity = _entities.get(instance)
	_idlers.erase(instance)
	if entity:
		entity.alive = false
		_entities.erase(instance)
		_context.ids.erase(instance)
		_departures.append(entity.id)
	_mark_holders_stale(node)


# Tells the entities that may count a node among their parts that it has come or gone.
func _mark_holders_stale(node: Node) -> void:
	var is_shape = node is CollisionShape2D or node is CollisionPolygon2D
	var is_part = is_shape or HitstopArt.can_read(node) or node is AnimationPlayer or node is AnimationTree or node.get_script() != null
	if not is_part or node is CollisionObject2D:
		return
	var above = node.get_parent()
	while above:
		var entity: HitstopEntity = _entities.get(above.get_instance_id())
		if entity and (not entity.is_root or above is CollisionObject2D):
			entity.mark_stale()
		above = null if above is CollisionObject2D else above.get_parent()


# Writes the nodes that have come and gone.
func admit() -> void:
	if _arrivals.empty() and _departures.empty():
		return
	if not _departures.empty():
		_active = HitstopAuthors.living(_active)
		_resting = HitstopAuthors.living(_resting)
		_simulated = HitstopAuthors.living(_simulated)
		for authors in _authors.values():
			authors.drop_dead()
	var admitted = []
	for instance in _arrivals:
		var node = instance_from_id(instance) as Node
		if node and node.is_inside_tree() and not instance in _entities and _is_entity(node):
			for holder in _new_holders(node):
				admitted.append(_adopt(holder))
			admitted.append(_adopt(node))
	_arrivals.clear()
	for entity in admitted:
		entity.look()
	for entity in _active:
		if entity.vars.has_nodes and not entity.is_stale:
			entity.refresh_vars("has_nodes")
	for entity in admitted:
		_enlist(entity)
	_trace.destroyed += _departures
	_departures.clear()
	_trace.step("SceneTree")


# A scripted node without a position is shown among the variables of the body or object that it belongs to.
func _is_entity(node: Node) -> bool:
	if node is Node2D:
		return true
	var above = node.get_parent()
	while above and not above.get_instance_id() in _entities and not above is CanvasLayer and not above is Viewport:
		above = above.get_parent()
	var holder: HitstopEntity = _entities.get(above.get_instance_id()) if above else null
	return not holder or not above is Node2D or holder.is_root and not above is CollisionObject2D


# Returns the plain nodes that carry a body, outermost first: its parent, and the root of its scene.
func _new_holders(node: Node) -> Array:
	var holders = []
	var above = node.get_parent()
	while above and node is CollisionObject2D:
		if above is CollisionObject2D:
			return []
		var is_holder = above == node.get_parent() or above == node.owner
		if is_holder and above is Node2D and not above.get_instance_id() in _entities:
			holders.push_front(above)
		above = above.get_parent()
	return holders


func _adopt(node: Node) -> HitstopEntity:
	var entity: HitstopEntity
	if node is CollisionObject2D:
		entity = HitstopBody.new(node)
	elif HitstopCells.is_map(node):
		entity = HitstopTiles.new(node)
	else:
		entity = HitstopEntity.new()
	entity.start(_context, node, node is CollisionObject2D or entity is HitstopTiles)
	_entities[node.get_instance_id()] = entity
	_context.ids[node.get_instance_id()] = entity.id
	return entity


func _enlist(entity: HitstopEntity) -> void:
	var is_still: bool = entity.node.get_class() == "StaticBody2D" and not entity.node.get_script()
	if not is_still or _active.size() < RESTING_A_FRAME:
		_activate(entity)
		return
	_resting.append(entity)
	for child in entity.node.get_children():
		if child is CollisionShape2D or child is CollisionPolygon2D:
			# A shape asks to be drawn again when it is switched on or off.
			HitstopCompat.listen(child, "draw", self, "_look_at_resting", [entity.node.get_instance_id()])


func _activate(entity: HitstopEntity) -> void:
	_active.append(entity)
	if HitstopCompat.is_moved_by_server(entity.node):
		_simulated.append(entity)
	for authors in _authors.values():
		authors.add(entity)


# Notes an event of the game's own, to be written with the step that it is part of.
func report(event: Dictionary) -> void:
	_reports.append(event)


func _write_reports() -> void:
	for event in _reports:
		for field in ID_FIELDS + (["source"] if event["type"] == "Damaged" else []):
			if field in event:
				event[field] = _context.id_of(instance_from_id(event[field]) as Node) if event[field] != 0 else 0
				if event[field] == 0:
					event.erase(field)
		_trace.event(event)
	_reports.clear()


# Writes what the physics server did since the last tick.
func look_at_simulated() -> void:
	_handler_looks = 0
	_look_at(HitstopAuthors.living(_simulated) if _departures else _simulated, false)
	_trace.step("PhysicsServer")


# Writes what has changed, as a step for each script that has this callback.
func look_after(callback: String) -> void:
	admit()
	var is_tick = callback == HitstopAuthors.PHYSICS
	var is_idle = callback == HitstopAuthors.PROCESS and _idlers.empty()
	for group in [] if is_idle else _authors[callback].groups:
		_look_at(group.entities, is_tick)
		_trace.step(group.system, group.function)
	_write_reports()
	_trace.step(callback)


# Is the same as calling each entity's look, less two calls for each that a quick look is enough for.
static func _look_at(entities: Array, is_tick: bool) -> void:
	for entity in entities:
		var quick = entity.quick
		var result = quick.look() if quick != null else null
		if result != DONE:
			entity.finish_look(result, is_tick)


# Writes what has changed, as one step.
func look_as(system: String) -> void:
	gather([])
	_trace.step(system)


# Notes what has changed for the next step. After a handler, the nodes are those that it most likely changed.
func gather(nodes: Array) -> void:
	admit()
	_handler_looks += _active.size() if nodes else 0
	_look_at(_related(nodes) if nodes and _handler_looks > HANDLER_LOOKS else _active, false)
	_write_reports()


# Returns the entities of these nodes, of their ancestors, and of their children.
func _related(nodes: Array) -> Array:
	var related = []
	for node in nodes:
		var family: Array = node.get_children() if is_instance_valid(node) and node is CollisionObject2D else []
		while is_instance_valid(node) and node is Node:
			family.append(node)
			node = node.get_parent()
		for member in family:
			var entity: HitstopEntity = _entities.get(member.get_instance_id())
			if entity and not entity in related:
				related.append(entity)
	return related


# Writes what has changed in one node and those under it.
func look_at_node(node: Node, system: String) -> void:
	for entity in _active:
		if entity.alive and (entity.node == node or node.is_a_parent_of(entity.node)):
			entity.look()
	_trace.step(system)


# Writes what is looked at only once a frame, or in turn.
func end_frame() -> void:
	admit()
	for entity in _active:
		if entity.has_slow_parts and not entity.is_stale:
			entity.look_slowly()
	_trace.step("draw")
	for _turn in int(min(THOROUGH_A_FRAME, _active.size())):
		_next_thorough = (_next_thorough + 1) % _active.size()
		if not _active[_next_thorough].is_stale:
			_active[_next_thorough].look_thoroughly()
	_trace.step("SceneTree")
	for _turn in int(min(RESTING_A_FRAME, _resting.size())):
		_next_resting = (_next_resting + 1) % _resting.size()
		_wake_if_changed(_resting[_next_resting])
	_trace.step(HitstopAuthors.PROCESS)


func _look_at_resting(instance: int) -> void:
	var entity: HitstopEntity = _entities.get(instance)
	if entity and _trace.frame > 1 and entity in _resting:
		_resting.erase(entity)
		_activate(entity)


func _wake_if_changed(entity: HitstopEntity) -> void:
	var before = _trace.sets.size()
	entity.look()
	if _trace.sets.size() > before:
		_resting.erase(entity)
		_next_resting -= 1
		_activate(entity)


# Brings Listens up to date, as a handler is about to run.
func note_listener(node: Node) -> void:
	var body = _entities.get(node.get_instance_id()) as HitstopBody
	if body:
		body.describe_listeners()


# Obeys a "set" command, and returns why not if it cannot.
func edit(command: Dictionary) -> String:
	var found: HitstopEntity = null
	for entity in _entities.values():
		if str(entity.id) == str(command.get("entity")):
			found = entity
	if not found:
		return "there is no node %s" % command.get("entity")
	var fields = {command["field"]: command.get("value")} if command.get("field") else command.get("value")
	var done = fields is Dictionary
	for field in fields if done else {}:
		done = done and found.edit(str(command.get("component")), field, fields[field])
	for entity in _entities.values():
		entity.look()
	_trace.step("(edit)")
	found.look_slowly()
	_trace.step("(edit)")
	return "" if done else "only a position, a rotation, a velocity or a variable can be set, and to a value of its own type"
