# Hitstop adapter for Godot 3: reports what each RayCast2D and ShapeCast2D hits.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopContext := preload("context.gd")
const HitstopShapes := preload("shapes.gd")

var _context: HitstopContext
var _casts := {}


func _init(context: HitstopContext) -> void:
	_context = context


func on_node_added(node: Node) -> void:
	if node is RayCast2D or node.is_class("ShapeCast2D"):
		_casts[node.get_instance_id()] = node


func on_node_removed(node: Node) -> void:
	_casts.erase(node.get_instance_id())


func look() -> void:
	for cast in _casts.values():
		if cast.enabled and cast.can_process():
			_report(cast)
	_context.trace.step("RayCast2D")


func _report(cast) -> void:
	var is_ray = cast is RayCast2D
	var to: Vector2 = cast.to_global(cast.cast_to if is_ray else cast.get("target_position"))
	var event = {"type": "Ray", "name": String(cast.name), "from": cast.global_position, "to": to, "mask": cast.collision_mask}
	var caster = _context.id_of(cast)
	if caster > 0:
		event["entity"] = caster
	if cast.is_colliding():
		var hit = _context.id_of((cast.get_collider() if is_ray else cast.get_collider(0)) as Node)
		event["hit"] = null if hit == 0 else hit
		event["point"] = cast.get_collision_point() if is_ray else cast.get_collision_point(0)
		event["normal"] = cast.get_collision_normal() if is_ray else cast.get_collision_normal(0)
	if not is_ray and cast.shape:
		var at: Transform2D = cast.global_transform
		at.origin += (to - at.origin) * (cast.get_closest_collision_safe_fraction() if cast.is_colliding() else 1.0)
		event["shapes"] = HitstopShapes.describe(cast.shape, at, {})
		_context.trace.event({"type": "Draw", "name": event["name"], "shapes": event["shapes"]})
	_context.trace.event(event)
