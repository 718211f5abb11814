# Hitstop adapter for Godot 4: bodies and areas that the game makes through the physics server, and that have no node.
extends RefCounted

const HitstopContext := preload("context.gd")
const HitstopShapes := preload("shapes.gd")
const HitstopTrace := preload("trace.gd")

## The shapes and filters of this many are read in each frame, in turn.
const SHAPES_A_FRAME := 32.0

var _context: HitstopContext
var _made := {}
var _freed := []


class Made:
	var id := 0
	var rid: RID
	var is_area := false
	var name := ""
	var path := ""
	var at := Transform2D()
	var collider := ""


func _init(context: HitstopContext) -> void:
	_context = context


func follow(rid: RID, is_area: bool, name: String, script_path: String) -> void:
	var made := Made.new()
	made.rid = rid
	made.is_area = is_area
	made.name = name
	made.path = script_path
	_made[rid] = made


func forget(rid: RID) -> void:
	if rid in _made and _made[rid].id > 0:
		_freed.append(_made[rid].id)
	_made.erase(rid)


## Writes a step with what has changed. It must be called within a tick, or before the first.
func look() -> void:
	var trace := _context.trace
	var turns := 1 + int(_made.size() / SHAPES_A_FRAME)
	for made: Made in _made.values():
		var changes := ""
		var is_new := made.id == 0
		if is_new:
			made.id = _context.new_id(false)
			var identity := {"type": "area" if made.is_area else "body", "name": made.name, "script": made.path}
			changes = ',"DebugType":%s,"Identity":%s' % [HitstopTrace.encode({"label": made.name}), HitstopTrace.encode(identity)]
		if is_new or (made.id + trace.frame) % turns == 0:
			changes += _collider_changes(made)
		changes += _motion_changes(made, is_new)
		if changes != "":
			trace.sets.append('"%d":{%s' % [made.id, changes.substr(1)])
	trace.destroyed += _freed
	_freed.clear()
	trace.step("PhysicsServer")


static func _motion_changes(made: Made, is_new: bool) -> String:
	var at: Transform2D
	if made.is_area:
		at = PhysicsServer2D.area_get_transform(made.rid)
	else:
		at = PhysicsServer2D.body_get_state(made.rid, PhysicsServer2D.BODY_STATE_TRANSFORM)
	if at == made.at and not is_new:
		return ""
	made.at = at
	return str(',"Transform":{"position":[', at.origin.x, ",", at.origin.y, '],"rotation":', HitstopShapes.rotation_of(at), "}")


func _collider_changes(made: Made) -> String:
	var kind := "area" if made.is_area else "body"
	var space: RID = PhysicsServer2D.call(kind + "_get_space", made.rid)
	var pieces := []
	for i: int in PhysicsServer2D.call(kind + "_get_shape_count", made.rid) if space != RID() else 0:
		var shape: RID = PhysicsServer2D.call(kind + "_get_shape", made.rid, i)
		pieces += HitstopShapes.describe_rid(shape, PhysicsServer2D.call(kind + "_get_shape_transform", made.rid, i))
	var collider := {"shapes": pieces, "sensor": made.is_area}
	for filter: String in ["layer", "mask"]:
		# Godot 3 does not give an area's back.
		if PhysicsServer2D.has_method(kind + "_get_collision_" + filter):
			collider[filter] = PhysicsServer2D.call(kind + "_get_collision_" + filter, made.rid)
	if space != RID():
		_context.add_space(collider, space)
	var text := ',"Collider":' + HitstopTrace.encode(collider)
	if not made.is_area and PhysicsServer2D.body_get_mode(made.rid) <= PhysicsServer2D.BODY_MODE_KINEMATIC:
		text += ',"Solid":{}'
	if text == made.collider:
		return ""
	made.collider = text
	return text
