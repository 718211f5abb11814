# Hitstop adapter for Godot 4: Godot's shapes in the words of a trace.
extends RefCounted

const HitstopCompat := preload("compat.gd")

## An endless boundary is described as a box of this size.
const BOUNDARY_SIZE := 20000.0


## Describes a shape that lies at this transform in its body's frame, and adds these keys to each of its pieces.
static func describe(shape: Shape2D, at: Transform2D, keys: Dictionary) -> Array[Dictionary]:
	var pieces: Array[Dictionary] = []
	if shape is RectangleShape2D:
		pieces.append(_box(HitstopCompat.box_size(shape), at))
	elif shape is CircleShape2D:
		pieces.append({"circle": (shape as CircleShape2D).radius * at.x.length(), "offset": at.origin})
	elif shape is CapsuleShape2D:
		var capsule := shape as CapsuleShape2D
		var end := Vector2(0, HitstopCompat.capsule_reach(capsule.height, capsule.radius))
		pieces.append({"capsule": [at * -end, at * end], "radius": capsule.radius * at.x.length()})
	elif shape is ConvexPolygonShape2D and (shape as ConvexPolygonShape2D).points.size() > 2:
		pieces.append({"polygon": HitstopCompat.apply(at, (shape as ConvexPolygonShape2D).points)})
	elif shape is ConcavePolygonShape2D:
		pieces = _chains(HitstopCompat.apply(at, (shape as ConcavePolygonShape2D).segments))
	elif shape is SegmentShape2D:
		pieces.append({"chain": [at * (shape as SegmentShape2D).a, at * (shape as SegmentShape2D).b]})
	elif shape is WorldBoundaryShape2D:
		var boundary := shape as WorldBoundaryShape2D
		var centre: Vector2 = boundary.normal.normalized() * (HitstopCompat.boundary_distance(boundary) - BOUNDARY_SIZE / 2)
		pieces.append(_box(Vector2.ONE * BOUNDARY_SIZE, at * Transform2D(boundary.normal.angle(), centre)))
	elif shape is SeparationRayShape2D:
		# It lifts its body, but passes through walls sideways.
		pieces.append({"chain": [at.origin, at * Vector2(0, (shape as SeparationRayShape2D).length)], "sensor": true})
	for piece: Dictionary in pieces:
		for key: String in keys:
			piece[key] = keys[key]
	return pieces


## Describes a shape that the physics server holds.
static func describe_rid(shape: RID, at: Transform2D) -> Array[Dictionary]:
	var data: Variant = PhysicsServer2D.shape_get_data(shape)
	var pieces: Array[Dictionary] = []
	if data == null:
		return pieces
	match PhysicsServer2D.shape_get_type(shape):
		PhysicsServer2D.SHAPE_CIRCLE:
			pieces.append({"circle": data * at.x.length(), "offset": at.origin})
		PhysicsServer2D.SHAPE_RECTANGLE:
			pieces.append(_box(data * 2, at))
		PhysicsServer2D.SHAPE_CAPSULE:
			# The server takes the radius first, and gives it back second.
			var end := Vector2(0, HitstopCompat.capsule_reach(data.x, data.y))
			pieces.append({"capsule": [at * -end, at * end], "radius": data.y * at.x.length()})
		PhysicsServer2D.SHAPE_CONVEX_POLYGON:
			pieces.append({"polygon": HitstopCompat.apply(at, data)})
		PhysicsServer2D.SHAPE_CONCAVE_POLYGON:
			pieces = _chains(HitstopCompat.apply(at, data))
		PhysicsServer2D.SHAPE_SEGMENT:
			pieces.append({"chain": [at * data.position, at * data.size]})
	return pieces


## Returns what is left of a transform besides its position and this rotation. It goes into the shapes.
static func stretch_of(at: Transform2D, angle: float) -> Transform2D:
	return Transform2D(at.x.rotated(-angle), at.y.rotated(-angle), Vector2.ZERO)


static func _box(size: Vector2, at: Transform2D) -> Dictionary:
	if is_zero_approx(at.x.y) and is_zero_approx(at.y.x):
		return {"box": at.basis_xform(size).abs(), "offset": at.origin}
	var half := size / 2
	return {"polygon": [at * -half, at * Vector2(half.x, -half.y), at * half, at * Vector2(-half.x, half.y)]}


## Joins the segments that follow one another.
static func _chains(ends: PackedVector2Array) -> Array[Dictionary]:
	var chains: Array[Dictionary] = []
	var points: Array[Vector2] = []
	for i: int in range(0, ends.size() - 1, 2):
		if points.is_empty() or points[-1] != ends[i]:
			points = [ends[i]]
			chains.append({"chain": points})
		points.append(ends[i + 1])
	return chains


## Returns a body's rotation. A mirrored body has two, half a turn apart, and the smaller is the one that its game means.
static func rotation_of(at: Transform2D) -> float:
	var angle := at.x.angle()
	return wrapf(angle, -PI / 2, PI / 2) if at.x.cross(at.y) < 0 else angle
