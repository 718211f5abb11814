# Hitstop adapter for Godot 3: gathers what changed into the lines of a trace.
extends Reference

const HitstopLink := preload("link.gd")

var frame := 0
# The members of the line's "set", its events, and the ids that it destroys.
var sets := []
var events := []
var destroyed := []

var _link: HitstopLink
var _removals := {}
var _resources := {}
var _sent_resources := {}


func _init(link: HitstopLink) -> void:
	_link = link


# Encodes a value, in which a vector becomes a list.
static func encode(value) -> String:
	var items := []
	match typeof(value):
		TYPE_VECTOR2:
			var vector: Vector2 = value
			return str("[", vector.x, ",", vector.y, "]")
		TYPE_ARRAY, TYPE_VECTOR2_ARRAY:
			for item in value:
				items.append(encode(item))
			return "[" + PoolStringArray(items).join(",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				items.append(to_json(str(key)) + ":" + encode(value[key]))
			return "{" + PoolStringArray(items).join(",") + "}"
		TYPE_REAL:
			return str(value)
	return to_json(value)


func event(fields: Dictionary) -> void:
	events.append(encode(fields))


func resource(name: String, value: Dictionary) -> void:
	var text := encode(value)
	if _sent_resources.get(name, "") != text:
		_sent_resources[name] = text
		_resources[name] = value


func remove(id: int, component: String) -> void:
	_removals[id] = _removals.get(id, []) + [component]


# Writes what has been gathered, if anything, as the work of a system. All that precedes the first frame is one step.
func step(system: String, source := "", always := false) -> void:
	var line := ""
	if not sets.empty():
		line += ',"set":{' + PoolStringArray(sets).join(",") + "}"
	if not _resources.empty():
		line += ',"resources":' + encode(_resources)
	if not _removals.empty():
		line += ',"remove":' + encode(_removals)
	if not destroyed.empty():
		line += ',"destroy":' + encode(destroyed)
	if not events.empty():
		line += ',"events":[' + PoolStringArray(events).join(",") + "]"
	if line == "" and not always:
		return
	if frame == 0 and system != "(edit)":
		system = "(start)"
		line += ',"continues":true'
	elif source != "":
		line += ',"source":' + to_json(source)
	_link.write(str('{"frame":', frame, ',"system":', to_json(system), line, "}"))
	sets.clear()
	events.clear()
	destroyed.clear()
	_removals.clear()
	_resources.clear()
