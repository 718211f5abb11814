# Hitstop adapter for Godot 3: Godot's shapes in the words of a trace.
extends Reference

# An endless boundary is described as a box of this size.
const BOUNDARY_SIZE := 20000.0


# Describes a shape that lies at this transform in its body's frame, and adds these keys to each of its pieces.
static func describe(shape: Shape2D, at: Transform2D, keys: Dictionary) -> Array:
	var pieces := []
	if shape is RectangleShape2D:
		pieces.append(_box((shape as RectangleShape2D).extents * 2, at))
	elif shape is CircleShape2D:
		pieces.append({"circle": (shape as CircleShape2D).radius * at.x.length(), "offset": at.origin})
	elif shape is CapsuleShape2D:
		var capsule := shape as CapsuleShape2D
		var end := Vector2(0, capsule.height / 2)
		pieces.append({"capsule": [at * -end, at * end], "radius": capsule.radius * at.x.length()})
	elif shape is ConvexPolygonShape2D and (shape as ConvexPolygonShape2D).points.size() > 2:
		pieces.append({"polygon": at.xform((shape as ConvexPolygonShape2D).points)})
	elif shape is ConcavePolygonShape2D:
		pieces = _chains(at.xform((shape as ConcavePolygonShape2D).segments))
	elif shape is SegmentShape2D:
		pieces.append({"chain": [at * (shape as SegmentShape2D).a, at * (shape as SegmentShape2D).b]})
	elif shape is LineShape2D:
		var boundary := shape as LineShape2D
		var centre := boundary.normal.normalized() * (boundary.d - BOUNDARY_SIZE / 2)
		pieces.append(_box(Vector2.ONE * BOUNDARY_SIZE, at * Transform2D(boundary.normal.angle(), centre)))
	elif shape is RayShape2D:
		# It lifts its body, but passes through walls sideways.
		pieces.append({"chain": [at.origin, at * Vector2(0, (shape as RayShape2D).length)], "sensor": true})
	for piece in pieces:
		for key in keys:
			piece[key] = keys[key]
	return pieces


static func _box(size: Vector2, at: Transform2D) -> Dictionary:
	if is_zero_approx(at.x.y) and is_zero_approx(at.y.x):
		return {"box": at.basis_xform(size).abs(), "offset": at.origin}
	var half := size / 2
	return {"polygon": [at * -half, at * Vector2(half.x, -half.y), at * half, at * Vector2(-half.x, half.y)]}


# Joins the segments that follow one another.
static func _chains(ends: PoolVector2Array) -> Array:
	var chains := []
	var points := []
	for i in range(0, ends.size() - 1, 2):
		if points.empty() or points[-1] != ends[i]:
			points = [ends[i]]
			chains.append({"chain": points})
		points.append(ends[i + 1])
	return chains


# Returns a body's rotation. A mirrored body has two, half a turn apart, and the smaller is the one that its game means.
static func rotation_of(at: Transform2D) -> float:
	var angle := at.x.angle()
	return wrapf(angle, -PI / 2, PI / 2) if at.x.cross(at.y) < 0 else angle
