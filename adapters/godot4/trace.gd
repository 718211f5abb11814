# Hitstop adapter for Godot 4: gathers what changed into the lines of a trace.
extends RefCounted

const HitstopLink := preload("link.gd")

var frame := 0
## The members of the line's "set", its events, and the ids that it destroys.
var sets: Array[String] = []
var events: Array[String] = []
var destroyed: Array[int] = []

var _link: HitstopLink
var _removals := {}
var _resources := {}
var _sent_resources := {}


func _init(link: HitstopLink) -> void:
	_link = link


## Encodes a value, in which a vector becomes a list.
static func encode(value: Variant) -> String:
	var items := PackedStringArray()
	match typeof(value):
		TYPE_VECTOR2:
			var vector: Vector2 = value
			return str("[", vector.x, ",", vector.y, "]")
		TYPE_ARRAY, TYPE_PACKED_VECTOR2_ARRAY:
			for item: Variant in value:
				items.append(encode(item))
			return "[" + ",".join(items) + "]"
		TYPE_DICTIONARY:
			for key: Variant in value:
				items.append(JSON.stringify(str(key)) + ":" + encode(value[key]))
			return "{" + ",".join(items) + "}"
		TYPE_FLOAT:
			return str(value)
	return JSON.stringify(value)


func event(fields: Dictionary) -> void:
	events.append(encode(fields))


func resource(name: String, value: Dictionary) -> void:
	var text := encode(value)
	if _sent_resources.get(name, "") != text:
		_sent_resources[name] = text
		_resources[name] = value


func remove(id: int, component: String) -> void:
	_removals[id] = _removals.get(id, []) + [component]


## Writes what has been gathered, if anything, as the work of a system. All that precedes the first frame is one step.
func step(system: String, source := "", always := false) -> void:
	var line := ""
	if not sets.is_empty():
		line += ',"set":{' + ",".join(sets) + "}"
	if not _resources.is_empty():
		line += ',"resources":' + encode(_resources)
	if not _removals.is_empty():
		line += ',"remove":' + encode(_removals)
	if not destroyed.is_empty():
		line += ',"destroy":' + encode(destroyed)
	if not events.is_empty():
		line += ',"events":[' + ",".join(events) + "]"
	if line == "" and not always:
		return
	if frame == 0 and system != "(edit)":
		system = "(start)"
		line += ',"continues":true'
	elif source != "":
		line += ',"source":' + JSON.stringify(source)
	_link.write(str('{"frame":', frame, ',"system":', JSON.stringify(system), line, "}"))
	sets.clear()
	events.clear()
	destroyed.clear()
	_removals.clear()
	_resources.clear()
