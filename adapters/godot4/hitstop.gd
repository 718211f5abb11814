# Hitstop adapter for Godot 4. "inspector init" writes this folder, and "inspector init --remove" takes it away.
extends Node
## Shows the game's bodies, areas, tile maps and rays to the Hitstop inspector.
##
## The calls below are optional. With no inspector and no HITSTOP_TRACE, the adapter and they do nothing.
## Points are in global coordinates.

# The game's global classes and autoloads would hide a type of ours with a plain name, such as World.
const HitstopCompat := preload("compat.gd")
const HitstopLink := preload("link.gd")

var _session: Node


func _init() -> void:
	var link := HitstopLink.new()
	link.start()
	if not link.open:
		return
	# A game that nobody watches never compiles the rest.
	var folder := (get_script() as Script).resource_path.get_base_dir()
	var is_too_old: bool = Engine.get_version_info()["minor"] < HitstopCompat.OLDEST_MINOR
	var session: GDScript = null if is_too_old else load(folder + "/session.gd")
	if not session or not session.can_instantiate():
		_refuse_version(link, folder)
		return
	_session = session.new(link, folder)
	add_child(_session)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PARENTED and _session:
		_session.call("on_autoloads_made")


# The rest of the adapter does not compile on this engine, so the run ends with the reason.
func _refuse_version(link: HitstopLink, folder: String) -> void:
	var trace: Variant = (load(folder + "/trace.gd") as GDScript).new(link)
	var oldest: String = "%d.%d" % [HitstopCompat.MAJOR, HitstopCompat.OLDEST_MINOR]
	var message: String = "The adapter cannot run on Godot %s" % Engine.get_version_info()["string"]
	trace.problem("error", message, "Use Godot %s or later. If this is later, update Hitstop and run its init again" % oldest)
	trace.step("(start)")
	link.say({"link": "end", "frame": 0})
	link.finish()


## Says that source hurt victim. Without this call, a hit is inferred from a fall in health.
func damaged(victim: Node, source: Node = null, amount := 1.0) -> void:
	_report({"type": "Damaged", "entity": _instance(victim), "source": _instance(source), "amount": amount})


## Says that source knocked victim back, at this velocity in pixels a second.
func knockback(victim: Node, velocity: Vector2, source: Node = null) -> void:
	_report({"type": "KnockbackApplied", "entity": _instance(victim), "other": _instance(source), "velocity": velocity})


## Reports an overlap that the game has found and not yet resolved. Adding mtv to the position of a parts the two.
func collision(a: Node2D, b: Node2D, mtv: Vector2) -> void:
	if _session and is_instance_valid(a) and is_instance_valid(b):
		var event := {"type": "Collision", "a": _instance(a), "b": _instance(b), "mtv": mtv, "posA": a.global_position}
		# A tile map is recorded at the corner of its cells, which is not its node's position.
		if b is CollisionObject2D:
			event["posB"] = b.global_position
		_report(event)


## Reports that two bodies touch. The normal is the direction that moves a off b.
func contact(a: Node, b: Node, normal: Vector2, depth := 0.0) -> void:
	var event := {"type": "Contact", "a": _instance(a), "b": _instance(b), "normal": normal}
	if depth > 0:
		event["depth"] = depth
	_report(event)


## Reports a cast made through the space state, and what it hit. A RayCast2D is reported anyway.
func ray(from: Vector2, to: Vector2, hit: Node = null) -> void:
	_report({"type": "Ray", "from": from, "to": to, "hit": _instance(hit)})


## Draws in the inspector until the frame ends. A shape is such as {"circle": 8, "offset": position}.
func draw(shapes: Array, color := Color.WHITE) -> void:
	_report({"type": "Draw", "shapes": shapes.duplicate(true), "color": "#" + color.to_html(false)})


## Writes at a place in the inspector's world until the frame ends.
func text(message: String, at: Vector2) -> void:
	_report({"type": "Draw", "text": message, "at": at})


## Puts a line on the timeline.
func log(message: String, about: Node = null) -> void:
	_report({"type": "Log", "message": message, "entity": _instance(about)})


## Says that a body jumps on purpose, which is not tunnelling.
func teleported(body: Node) -> void:
	_report({"type": "Teleported", "entity": _instance(body)})


## Sends the game's picture, or stops.
func picture(on := true) -> void:
	if _session:
		_session.set("wants_picture", on)


func _report(event: Dictionary) -> void:
	if _session:
		_session.call("report", event)


static func _instance(node: Node) -> int:
	return node.get_instance_id() if is_instance_valid(node) else 0
