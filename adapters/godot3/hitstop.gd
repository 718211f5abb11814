# Hitstop adapter for Godot 3. "inspector init" writes this folder, and "inspector init --remove" takes it away.
extends Node
# Shows the game's bodies, areas, tile maps and rays to the Hitstop inspector.
#
# The calls below are optional. With no inspector and no HITSTOP_TRACE, the adapter and they do nothing.
# Points are in global coordinates.

# The game's global classes and autoloads would hide a type of ours with a plain name, such as World.
const HitstopLink := preload("link.gd")

var _session: Node


func _init() -> void:
	var link := HitstopLink.new()
	link.start()
	if link.open:
		# A game that nobody watches never compiles the rest.
		var folder := (get_script() as Script).resource_path.get_base_dir()
		_session = (load(folder + "/session.gd") as GDScript).new(link, folder)
		add_child(_session)


# Reports that two bodies touch. The normal is the direction that moves a off b.
func contact(a: Node, b: Node, normal: Vector2, depth := 0.0) -> void:
	var event := {"type": "Contact", "a": _instance(a), "b": _instance(b), "normal": normal}
	if depth > 0:
		event["depth"] = depth
	_report(event)


# Reports a cast made through the space state, and what it hit. A RayCast2D is reported anyway.
func ray(from: Vector2, to: Vector2, hit: Node = null) -> void:
	_report({"type": "Ray", "from": from, "to": to, "hit": _instance(hit)})


# Draws in the inspector until the frame ends. A shape is such as {"circle": 8, "offset": position}.
func draw(shapes: Array, color := Color.white) -> void:
	_report({"type": "Draw", "shapes": shapes.duplicate(true), "color": "#" + color.to_html(false)})


# Writes at a place in the inspector's world until the frame ends.
func text(message: String, at: Vector2) -> void:
	_report({"type": "Draw", "text": message, "at": at})


# Puts a line on the timeline.
func log(message: String, about: Node = null) -> void:
	_report({"type": "Log", "message": message, "entity": _instance(about)})


# Says that a body jumps on purpose, which is not tunnelling.
func teleported(body: Node) -> void:
	_report({"type": "Teleported", "entity": _instance(body)})


# Sends the game's picture, or stops.
func picture(on := true) -> void:
	if _session:
		_session.set("wants_picture", on)


func _report(event: Dictionary) -> void:
	if _session:
		_session.call("report", event)


static func _instance(node: Node) -> int:
	return node.get_instance_id() if is_instance_valid(node) else 0
