# Hitstop adapter for Godot 4: gathers what changed into the lines of a trace.
extends RefCounted

const HitstopCompat := preload("compat.gd")
const HitstopLink := preload("link.gd")

const ADAPTER_VERSION := 2

var frame := 0
## The members of the line's "set" and "vars", each without its closing brace. Entities hold these two lists, so they are never replaced.
var sets := []
var vars := []
## The line's events, and the ids that it destroys.
var events := []
var destroyed := []

var _link: HitstopLink
var _removals := {}
var _resources := []
var _sent_resources := {}
var _problems := {}


func _init(link: HitstopLink) -> void:
	_link = link
	var version := Engine.get_version_info()
	var engine: String = "Godot %d.%d" % [version["major"], version["minor"]]
	var header := {"trace": 1, "tickRate": Engine.physics_ticks_per_second, "roles": {"filter": HitstopCompat.FILTER}}
	header["adapter"] = {"name": "godot", "version": ADAPTER_VERSION, "engine": engine}
	link.write(encode(header))


## Encodes one of the adapter's own values, in which a vector becomes a list.
static func encode(value: Variant) -> String:
	var items := []
	match typeof(value):
		TYPE_VECTOR2:
			return str("[", value.x, ",", value.y, "]")
		TYPE_ARRAY, TYPE_PACKED_VECTOR2_ARRAY:
			for item in value:
				items.append(encode(item))
			return "[" + HitstopCompat.join(items, ",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				items.append(JSON.stringify(str(key)) + ":" + encode(value[key]))
			return "{" + HitstopCompat.join(items, ",") + "}"
		TYPE_FLOAT:
			return str(value)
	return JSON.stringify(value)


func event(fields: Dictionary) -> void:
	events.append(encode(fields))


## Reports, once, what the adapter could not do. An "error" means that the run cannot be trusted.
func problem(severity: String, message: String, fix: String, entity := 0) -> void:
	if message in _problems:
		return
	_problems[message] = true
	if severity == "error":
		# The game may not live to send the event.
		printerr("Hitstop: ", message, ". ", fix)
	var fields := {"type": "AdapterProblem", "severity": severity, "message": message, "fix": fix}
	if entity > 0:
		fields["entity"] = entity
	event(fields)


func resource(name: String, text: String) -> void:
	if _sent_resources.get(name, "") != text:
		_sent_resources[name] = text
		_resources.append(str('"', name, '":', text))


func remove(id: int, component: String) -> void:
	_removals[id] = _removals.get(id, []) + [component]


func is_empty() -> bool:
	return sets.is_empty() and vars.is_empty() and events.is_empty() and _removals.is_empty()


## Writes a step of events alone, ahead of what has been gathered.
func write_events(system: String, texts: Array) -> void:
	if texts:
		_link.write(str('{"frame":', frame, ',"system":', JSON.stringify(system), ',"events":[', HitstopCompat.join(texts, ","), "]}"))


## Writes what has been gathered, if anything, as the work of a system. All that precedes the first frame is one step.
func step(system: String, function := "", always := false) -> void:
	if not (always or sets or vars or events or _resources or _removals or destroyed):
		return
	var is_start := frame == 0 and system != "(edit)"
	# A line may be long, so its parts are copied only once, when the link joins them.
	var line := [str('{"frame":', frame, ',"system":', JSON.stringify("(start)" if is_start else system))]
	if not sets.is_empty():
		line += [',"set":{', HitstopCompat.join(sets, "},"), "}}"]
	if not vars.is_empty():
		line += [',"vars":{', HitstopCompat.join(vars, "},"), "}}"]
	if not _resources.is_empty():
		line += [',"resources":{', HitstopCompat.join(_resources, ","), "}"]
	if not _removals.is_empty():
		line += [',"remove":', encode(_removals)]
	if not destroyed.is_empty():
		line += [',"destroy":', encode(destroyed)]
	if not events.is_empty():
		line += [',"events":[', HitstopCompat.join(events, ","), "]"]
	if is_start:
		line.append(',"continues":true')
	elif function != "":
		line += [',"function":', JSON.stringify(function)]
	_link.write_parts(line + ["}"])
	sets.clear()
	vars.clear()
	events.clear()
	destroyed.clear()
	_removals.clear()
	_resources.clear()
