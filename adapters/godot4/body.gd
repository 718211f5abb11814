# Hitstop adapter for Godot 4: a physics body or an area.
extends "entity.gd"

const HitstopSignals := preload("signals.gd")

## A body that has moved further than this from a surface no longer slides on it.
const SLIDE_MARGIN := 0.5

var _object: CollisionObject2D
var _area: Area2D
var _rigid: RigidBody2D
var _character: CharacterBody2D
var _has_slid := false
var _reads_exceptions := true
var _owners_key := []
var _slide_frame := -1
var _slide_result := []
var _slide_end := Vector2.ZERO


func _init(of: CollisionObject2D) -> void:
	_object = of
	_area = of as Area2D
	_rigid = of as RigidBody2D
	_character = of as CharacterBody2D
	if _character or _rigid:
		_contact_test = "o.get_slide_collision_count() > 0" if _character else "o.max_contacts_reported > 0"
	_reads_exceptions = of is PhysicsBody2D


func _motion_expressions() -> Array:
	var transform := _property("o", "global_transform")
	if _character and not HitstopCompat.is_solid(node):
		return [transform, HitstopCompat.CHARACTER_VELOCITY, "o.is_on_floor()"]
	return [transform, _property("o", "linear_velocity") if _rigid else "null", "null"]


## Reads all that decides the collider and gives no signal when it changes, so that a change of one frame is not lost.
func _plan_collider(expressions: Array, parts: Array) -> void:
	var own: Array = [_property("o", "collision_layer"), _property("o", "collision_mask")] + HitstopCompat.BODY_STATE
	if _area:
		own += [_property("o", "monitoring"), _property("o", "monitorable")]
	if _rigid:
		own += HitstopCompat.RIGID_STATE
	for child: Node in node.get_children():
		if child is CollisionShape2D or child is CollisionPolygon2D:
			for property: String in ["disabled", "transform", "one_way_collision", "shape" if child is CollisionShape2D else "polygon"]:
				own.append(_property("s[%d]" % parts.size(), property))
			parts.append(child)
	for expression: String in own:
		expressions.append(expression)
	has_slow_parts = has_slow_parts or _reads_exceptions and not node is StaticBody2D and _context.uses_exceptions


## A character is moved by the game, so one that no script of its own slides may as well be a platform.
func _is_undecided() -> bool:
	if not _character or _has_slid or HitstopCompat.is_solid(node):
		return false
	for scripted: Node in [node] + children:
		if "move_and_" in _context.classes.of(scripted).code:
			return false
	return true


func look_slowly() -> void:
	if _reads_exceptions and _context.uses_exceptions:
		_check_owners()
	super.look_slowly()


func look_thoroughly() -> void:
	_check_owners()
	describe_listeners()
	super.look_thoroughly()


## Looks for what was changed without a shape's node: exceptions, and calls such as shape_owner_set_disabled.
func _check_owners() -> void:
	if _read_owners() != _owners_key:
		_describe_collider()


func _read_owners() -> Array:
	var owners := [_exceptions()]
	for holder: int in _object.get_shape_owners():
		owners.append([_object.shape_owner_get_shape_count(holder), _object.is_shape_owner_disabled(holder)])
	return owners


func _exceptions() -> Array:
	var ignored := []
	for other: Variant in (node as PhysicsBody2D).get_collision_exceptions() if _reads_exceptions else []:
		if not is_instance_valid(other):
			# Godot would print an error each time that it is asked.
			_reads_exceptions = false
		elif other.get_instance_id() in _context.ids:
			ignored.append(_context.ids[other.get_instance_id()])
	ignored.sort()
	return ignored


func _describe_collider() -> void:
	var pieces := []
	for holder: int in _object.get_shape_owners():
		pieces += _describe_owner(holder)
	var collider := {
		"shapes": pieces,
		"layer": 0 if _area and not _area.monitorable else _object.collision_layer,
		"mask": 0 if _area and not _area.monitoring else _object.collision_mask,
		"sensor": _area != null,
	}
	_owners_key = _read_owners()
	if _owners_key[0] or _character or _rigid:
		collider["ignores"] = _owners_key[0]
	_context.add_space(collider, _object.get_world_2d().space)
	_put("Collider", collider)
	_put_text("Solid", "{}" if HitstopCompat.is_solid(node) else "")
	describe_listeners()


func _describe_owner(holder: int) -> Array:
	var at := _stretch * _object.shape_owner_get_transform(holder)
	var keys := {}
	var named := _object.shape_owner_get_owner(holder) as Node
	if named and not String(named.name).begins_with("@"):
		keys["name"] = String(named.name)
	if _object.is_shape_owner_disabled(holder) or HitstopCompat.is_removed(_object):
		keys["disabled"] = true
	if _object.is_shape_owner_one_way_collision_enabled(holder):
		# Godot 4.7 gives a shape a direction of its own.
		var direction: Variant = named.get("one_way_collision_direction") if named else null
		keys["oneWay"] = -at.basis_xform(direction if direction is Vector2 else Vector2.DOWN).normalized()
	var pieces := []
	for i: int in _object.shape_owner_get_shape_count(holder):
		var shape := _object.shape_owner_get_shape(holder, i)
		pieces += HitstopShapes.describe(shape, at, keys)
		HitstopCompat.listen(shape, "changed", self, "mark_stale")
	return pieces


func describe_listeners() -> void:
	if not _area and not _rigid:
		return
	var signals := HitstopSignals.connected(node)
	if _rigid and signals.is_empty() and not "Listens" in _sent:
		return
	var monitoring := _area.monitoring if _area else _rigid.contact_monitor and _rigid.max_contacts_reported > 0
	var listens := {"signals": signals, "monitoring": monitoring, "monitorable": not _area or _area.monitorable}
	listens["layer"] = _object.collision_layer
	listens["mask"] = _object.collision_mask
	_put("Listens", listens)


func _report_contacts(moved: bool) -> void:
	if _character and _character.get_slide_collision_count() > 0:
		_report_slides(moved)
	elif _rigid and moved and _rigid.max_contacts_reported > 0:
		var state := PhysicsServer2D.body_get_direct_state(_rigid.get_rid())
		for i: int in state.get_contact_count() if state else 0:
			_report_contact(state.get_contact_collider_id(i), state.get_contact_local_normal(i), state.get_contact_collider_position(i))


## Reports what move_and_slide ran into. Godot keeps that until the next call, however the body has moved since.
func _report_slides(moved: bool) -> void:
	var first := _character.get_slide_collision(0)
	var result := [first.get_position(), first.get_travel(), first.get_remainder()]
	# A body that walks on tiles may get the same result twice, by which of them Godot tries first, and that differs between runs.
	var has_left: bool = moved and abs((_object.global_position - _slide_end).dot(first.get_normal())) > SLIDE_MARGIN
	var goes_on := not has_left and _slide_frame == _trace.frame - 1 and node.can_process()
	if result == _slide_result and not goes_on:
		return
	_slide_result = result
	_slide_end = _object.global_position
	_slide_frame = _trace.frame
	for i: int in _character.get_slide_collision_count():
		var slide := _character.get_slide_collision(i)
		_report_contact(slide.get_collider_id(), slide.get_normal(), slide.get_position())
	if not _has_slid:
		_has_slid = true
		if "found" in _identity:
			_identify()
			send()


func _report_contact(other: int, normal: Vector2, point: Vector2) -> void:
	if other in _context.ids:
		var pair := str('{"type":"Contact","a":', id, ',"b":', _context.ids[other])
		_trace.events.append(str(pair, ',"normal":[', normal.x, ",", normal.y, '],"point":[', point.x, ",", point.y, "]}"))


func edit(component: String, field: String, value: Variant) -> bool:
	var velocity: String = _motion_expressions()[VELOCITY]
	if component != "Velocity":
		return super.edit(component, field, value)
	if velocity == "null" or field != "linear" or not _context.values.is_vector(value):
		return false
	node.set("linear_velocity" if _rigid else "velocity", Vector2(value[0], value[1]))
	return true
