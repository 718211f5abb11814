# Hitstop adapter for Godot 4: a physics body or an area.
extends "entity.gd"

const HitstopShapes := preload("shapes.gd")

const VELOCITY_NAMES: Array[StringName] = [&"linear_velocity", &"velocity", &"_velocity", &"vel"]
const HEALTH_NAMES: Array[StringName] = [&"hp", &"health"]
const PROJECTILE_WORDS: Array[String] = ["bullet", "projectile"]
const RESHAPING_WORDS: Array[String] = ["collision_layer", "collision_mask", "collision_exception", "disabled", "$Collision", ".shape."]

## The id of each entity's node, by instance id.
var ids: Dictionary

var _area: Area2D
var _rigid: RigidBody2D
var _object: CollisionObject2D
var _character: CharacterBody2D
var _velocity_name := &""
var _health_name := &""
var _reads_exceptions := false

# What was last sent.
var _at := Transform2D(Vector2.INF, Vector2.INF, Vector2.INF)
var _rotation_text := ""
var _slide_frame := -1
var _slide_point := Vector2.INF
var _velocity := Vector2.INF
var _grounded := false
## What is left of the transform besides position and rotation. It goes into the shapes.
var _stretch := Transform2D()
var _shapes_key := []
var _stale := true


func _prepare() -> void:
	_object = node as CollisionObject2D
	_character = node as CharacterBody2D
	_area = node as Area2D
	_rigid = node as RigidBody2D
	is_moved_by_server = _rigid != null or node is AnimatableBody2D
	_reads_exceptions = node is PhysicsBody2D and not node is StaticBody2D
	_velocity_name = _first_property(VELOCITY_NAMES, [TYPE_VECTOR2])
	_health_name = _first_property(HEALTH_NAMES, [TYPE_INT, TYPE_FLOAT])
	if _character:
		_put("Body", {"grounded": false})
	var script := node.get_script() as Script
	for word: String in RESHAPING_WORDS:
		is_restless = is_restless or script != null and word in script.source_code
	var words := str(label(), node.scene_file_path, node.get_groups()).to_lower()
	for word: String in PROJECTILE_WORDS:
		if word in words:
			_put("Projectile", {})


func _first_property(names: Array[StringName], types: Array[int]) -> StringName:
	for name: StringName in names:
		if typeof(node.get(name)) in types:
			return name
	return &""


func glance() -> void:
	if is_restless or node.global_transform != _at:
		look(is_restless)


func look(thorough: bool) -> void:
	var at := node.global_transform
	var moved := at != _at
	if moved:
		if at.x != _at.x or at.y != _at.y:
			_turn(at)
		_at = at
		_changes += str(',"Transform":{"position":[', at.origin.x, ",", at.origin.y, _rotation_text)
	if _velocity_name:
		var value: Variant = node.get(_velocity_name)
		if value is Vector2 and value != _velocity:
			_velocity = value
			_changes += str(',"Velocity":{"linear":[', _velocity.x, ",", _velocity.y, "]}")
	if _health_name:
		_put_text("Health", str('{"hp":', HitstopTrace.encode(node.get(_health_name)), "}"))
	if _character:
		if _character.is_on_floor() != _grounded:
			_grounded = not _grounded
			_put_text("Body", '{"grounded":true}' if _grounded else '{"grounded":false}')
		if _character.get_slide_collision_count() > 0:
			_report_slides(moved)
	elif _rigid and moved:
		_report_contacts()
	if thorough or _stale:
		var key := _read_shapes_key()
		if _stale or key != _shapes_key:
			is_restless = is_restless or _shapes_key.size() > 0 and key != _shapes_key
			_shapes_key = key
			_describe_shapes()
	if _changes:
		_send()


func _turn(at: Transform2D) -> void:
	var angle := HitstopShapes.rotation_of(at)
	_rotation_text = str('],"rotation":', angle, "}")
	var stretch := Transform2D(at.x.rotated(-angle), at.y.rotated(-angle), Vector2.ZERO)
	if not stretch.is_equal_approx(_stretch):
		_stretch = stretch
		_stale = true


## Returns all that decides the collider and gives no signal when it changes.
func _read_shapes_key() -> Array:
	var key := [_layer(), _mask(), _is_removed(), _rigid and _rigid.freeze]
	if _reads_exceptions:
		key.append(_exceptions())
	for holder: int in _object.get_shape_owners():
		var count := _object.shape_owner_get_shape_count(holder)
		if count > 0 and not _object.is_shape_owner_disabled(holder):
			key.append([count, _object.shape_owner_get_shape(holder, 0), _object.shape_owner_get_transform(holder),
					_object.is_shape_owner_one_way_collision_enabled(holder)])
	return key


func _is_removed() -> bool:
	return not node.can_process() and _object.disable_mode == CollisionObject2D.DISABLE_MODE_REMOVE and not node.get_tree().paused


func _layer() -> int:
	return 0 if _area and not _area.monitorable else _object.collision_layer


func _mask() -> int:
	return 0 if _area and not _area.monitoring else _object.collision_mask


func _exceptions() -> Array[int]:
	var ignored: Array[int] = []
	for other: PhysicsBody2D in (node as PhysicsBody2D).get_collision_exceptions():
		if not is_instance_valid(other):
			# Godot would print an error each time that it is asked.
			_reads_exceptions = false
		elif other.get_instance_id() in ids:
			ignored.append(ids[other.get_instance_id()])
	return ignored


func _describe_shapes() -> void:
	_stale = false
	var pieces: Array[Dictionary] = []
	for holder: int in _object.get_shape_owners():
		var at := _stretch * _object.shape_owner_get_transform(holder)
		var keys := {}
		var named := _object.shape_owner_get_owner(holder) as Node
		if named and not String(named.name).begins_with("@"):
			keys["name"] = String(named.name)
		if _object.is_shape_owner_disabled(holder) or _is_removed():
			keys["disabled"] = true
		if _object.is_shape_owner_one_way_collision_enabled(holder):
			keys["oneWay"] = -at.y.normalized()
		for i: int in _object.shape_owner_get_shape_count(holder):
			var shape := _object.shape_owner_get_shape(holder, i)
			pieces.append_array(HitstopShapes.describe(shape, at, keys))
			if not shape.changed.is_connected(_on_shape_changed):
				shape.changed.connect(_on_shape_changed)
	var collider := {"shapes": pieces, "layer": _layer(), "mask": _mask(), "sensor": _area != null}
	if _reads_exceptions:
		collider["ignores"] = _exceptions()
	_put("Collider", collider)
	if node is StaticBody2D or _rigid and _rigid.freeze:
		_put("Solid", {})
	else:
		_put("Solid", null)


func _on_shape_changed() -> void:
	_stale = true


## Reports what move_and_slide ran into. Godot keeps that until the next call, however the body has moved since.
func _report_slides(moved: bool) -> void:
	var point := _character.get_slide_collision(0).get_position()
	var is_new := point != _slide_point or not moved and _slide_frame == _trace.frame - 1 and node.can_process()
	if not is_new:
		return
	_slide_point = point
	_slide_frame = _trace.frame
	for i: int in _character.get_slide_collision_count():
		var slide := _character.get_slide_collision(i)
		_report_contact(slide.get_collider_id(), slide.get_normal(), slide.get_position())


## Reports a rigid body's contacts, which Godot keeps only if max_contacts_reported asks for them.
func _report_contacts() -> void:
	if _rigid.max_contacts_reported == 0:
		return
	var state := PhysicsServer2D.body_get_direct_state(_rigid.get_rid())
	for i: int in state.get_contact_count() if state else 0:
		_report_contact(state.get_contact_collider_id(i), state.get_contact_local_normal(i), state.get_contact_collider_position(i))


func _report_contact(other: int, normal: Vector2, point: Vector2) -> void:
	if other in ids:
		_trace.events.append(str('{"type":"Contact","a":', id, ',"b":', ids[other],
				',"normal":[', normal.x, ",", normal.y, '],"point":[', point.x, ",", point.y, "]}"))


## Obeys an edit, and reports whether it could.
func edit(field: String, value: Variant) -> bool:
	var pair: Array = value if value is Array else []
	var is_vector: bool = pair.size() == 2 and pair[0] is float and pair[1] is float
	var vector := Vector2.ZERO
	if is_vector:
		vector.x = pair[0]
		vector.y = pair[1]
	if field == "Transform.position" and is_vector:
		node.global_position = vector
	elif field == "Transform.rotation" and value is float:
		node.global_rotation = value
	elif field == "Velocity.linear" and is_vector and _velocity_name:
		node.set(_velocity_name, vector)
	else:
		return false
	if node is PhysicsBody2D and field.begins_with("Transform"):
		PhysicsServer2D.body_set_state(_object.get_rid(), PhysicsServer2D.BODY_STATE_TRANSFORM, node.global_transform)
	return true
