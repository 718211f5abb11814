# Hitstop adapter for Godot 3: follows the bodies, areas, tile maps and rays of the scene tree.
extends Reference

const HitstopBody := preload("body.gd")
const HitstopEntity := preload("entity.gd")
const HitstopTiles := preload("tiles.gd")
const HitstopTrace := preload("trace.gd")

# Static bodies without a script are looked at in turn, this many a frame, until one is seen to change.
const RESTING_A_FRAME := 32
# So are the shapes of other bodies, which cost more to read than all else.
const SHAPES_A_FRAME := 32

var _trace: HitstopTrace
var _last_id := 0
# Entities and their ids, both by the node's instance id.
var _entities := {}
var _ids := {}
var _arrivals := []
var _departures := []
var _overlaps := []
var _rays := {}
# The entities that are looked at in every frame, in a list for each script.
var _watched := {}
var _resting := []
var _next_resting := 0
var _simulated := []
var _has_dead := false
var _sources := {}


func _init(trace: HitstopTrace) -> void:
	_trace = trace


func on_node_added(node: Node) -> void:
	if node is CollisionObject2D or node is TileMap:
		_arrivals.append(node.get_instance_id())
	elif node is RayCast2D:
		_rays[node.get_instance_id()] = node


func on_node_removed(node: Node) -> void:
	var instance := node.get_instance_id()
	var entity: HitstopEntity = _entities.get(instance)
	_rays.erase(instance)
	if entity:
		entity.alive = false
		_has_dead = true
		_entities.erase(instance)
		_ids.erase(instance)
		_departures.append(entity.id)


# Returns the id of a node's entity, or of the nearest one above it, or null.
func id_of(node: Node):
	while is_instance_valid(node) and not node.get_instance_id() in _ids:
		node = node.get_parent()
	return _ids[node.get_instance_id()] if is_instance_valid(node) else null


# Writes the nodes that have come and gone.
func _admit() -> void:
	if _has_dead:
		_has_dead = false
		_resting = _living(_resting)
		_simulated = _living(_simulated)
		for source in _watched:
			var group: Array = _watched[source]
			_watched[source] = _living(group)
	var admitted := []
	for instance in _arrivals:
		var node := instance_from_id(instance) as Node2D
		if node and node.is_inside_tree() and not instance in _ids:
			admitted.append(_adopt(node))
	_arrivals.clear()
	for entity in admitted:
		entity.look(true)
	_trace.destroyed += _departures
	_departures.clear()
	_trace.step("SceneTree")


static func _living(entities: Array) -> Array:
	var living := []
	for entity in entities:
		if entity.alive:
			living.append(entity)
	return living


func _adopt(node: Node2D) -> HitstopEntity:
	var entity: HitstopEntity = HitstopTiles.new()
	if node is CollisionObject2D:
		var body := HitstopBody.new()
		body.ids = _ids
		entity = body
	if node is Area2D and not node.is_connected("body_entered", self, "_on_entered"):
		node.connect("body_entered", self, "_on_entered", [node])
		node.connect("area_entered", self, "_on_entered", [node])
	_last_id += 1
	_entities[node.get_instance_id()] = entity
	_ids[node.get_instance_id()] = _last_id
	entity.start(_trace, _last_id, node)
	_name_system(entity)
	if entity.is_moved_by_server:
		_simulated.append(entity)
	if node.get_class() == "StaticBody2D" and not node.get_script():
		_resting.append(entity)
	else:
		_watch(entity)
	return entity


func _watch(entity: HitstopEntity) -> void:
	var group := []
	group = _watched.get(entity.source, group)
	group.append(entity)
	_watched[entity.source] = group


# Credits a node's changes to the nearest script, its own or an ancestor's, that has a _physics_process.
func _name_system(entity: HitstopEntity) -> void:
	var node: Node = entity.node
	while node and not (node.get_script() and node.has_method("_physics_process")):
		node = node.get_parent()
	if not node:
		return
	var script: Script = node.get_script()
	if not script in _sources:
		var at := script.source_code.find("func _physics_process")
		var line := str(":", script.source_code.left(at).count("\n") + 1) if at >= 0 else ""
		_sources[script] = script.resource_path.trim_prefix("res://") + line
	entity.source = _sources[script]
	entity.system = script.resource_path.get_file() if script.resource_path else entity.system


func _on_entered(other: Node, area: Node) -> void:
	if is_instance_valid(other) and other.get_instance_id() in _ids and area.get_instance_id() in _ids:
		_overlaps.append({"type": "Contact", "a": id_of(other), "b": id_of(area)})


# Writes what the physics server did in its step.
func after_server() -> void:
	for entity in _simulated:
		if entity.alive:
			entity.look(false)
	for overlap in _overlaps:
		_trace.event(overlap)
	_overlaps.clear()
	_trace.step("PhysicsServer")
	_admit()


# Writes what each script did in its _physics_process.
func after_scripts() -> void:
	_admit()
	var turns := 1 + int(float(_entities.size() - _resting.size()) / SHAPES_A_FRAME)
	var turn := _trace.frame % turns
	for group in _watched.values():
		for entity in group:
			entity.look(entity.is_restless or entity.id % turns == turn)
		if group:
			_trace.step(group[0].system, group[0].source)
	for ray in _rays.values():
		if ray.enabled and ray.can_process():
			_report_ray(ray)
	_trace.step("RayCast2D")


# Writes what has moved since, as the work of this system.
func look(system: String) -> void:
	_admit()
	for group in _watched.values():
		for entity in group:
			entity.glance()
	_trace.step(system)


func look_at_resting() -> void:
	for _turn in int(min(RESTING_A_FRAME, _resting.size())):
		_next_resting = (_next_resting + 1) % _resting.size()
		var entity: HitstopEntity = _resting[_next_resting]
		var before := _trace.sets.size()
		entity.look(true)
		if _trace.sets.size() > before:
			_resting.remove(_next_resting)
			_next_resting -= 1
			entity.is_restless = true
			_watch(entity)
	_trace.step("_process")


func _report_ray(ray: RayCast2D) -> void:
	var event := {"type": "Ray", "name": String(ray.name), "from": ray.global_position, "to": ray.to_global(ray.cast_to),
			"mask": ray.collision_mask}
	var caster = id_of(ray)
	if caster != null:
		event["entity"] = caster
	if ray.is_colliding():
		event["hit"] = id_of(ray.get_collider() as Node)
		event["point"] = ray.get_collision_point()
		event["normal"] = ray.get_collision_normal()
	_trace.event(event)


# Obeys a "set" command, and returns why not if it cannot.
func edit(command: Dictionary) -> String:
	var found: HitstopBody = null
	for entity in _entities.values():
		if str(entity.id) == str(command.get("entity")):
			found = entity as HitstopBody
	if not found:
		return "there is no body %s" % command.get("entity")
	var fields = {command["field"]: command.get("value")} if command.get("field") else command.get("value")
	var done := fields is Dictionary
	for field in fields if done else {}:
		done = done and found.edit(str(command.get("component"), ".", field), fields[field])
	found.look(false)
	look("(edit)")
	return "" if done else "only a body's position, rotation and velocity can be set, to numbers"
