# Hitstop adapter for Godot 3: encodes the value of one of the game's variables, within limits, and writes an edited one back.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopClasses := preload("classes.gd")
const HitstopCompat := preload("compat.gd")

const MAX_DEPTH := 3
const MAX_ITEMS := 16
const MAX_LEAVES := 100
const MAX_TEXT := 200
const OTHER_TYPES := {TYPE_TRANSFORM2D: "Transform2D", TYPE_RID: "RID"}

# What the last value holds that can change in place: each a list, dictionary or object, and an expression of "%s" that reads it.
var watched := []
# True if the last value is too large or too deep to be compared whole.
var is_large := false
# True if the last value names a node, whose entity may come or go.
var has_nodes := false

var _classes: HitstopClasses
var _ids: Dictionary
var _leaves := 0


func _init(classes: HitstopClasses, ids: Dictionary) -> void:
	_classes = classes
	_ids = ids


# Returns JSON, or "" for a function. The members are those of the value's enum, if it has one.
func encode(value, members: Dictionary) -> String:
	watched = []
	is_large = false
	has_nodes = false
	_leaves = 0
	return _encode(value, members, 1)


func _encode(value, members: Dictionary, depth: int) -> String:
	var type = typeof(value)
	_leaves += 1
	if type == TYPE_INT and value in members:
		return to_json(members[value])
	if type == TYPE_INT or type == TYPE_REAL:
		return str(value)
	if type == TYPE_OBJECT:
		return _encode_object(value, depth) if is_instance_valid(value) else "null"
	if type == TYPE_DICTIONARY:
		return _encode_dictionary(value, depth)
	if type == TYPE_ARRAY or type in HitstopCompat.PACKED_TYPES:
		return _encode_list(value, depth)
	return _encode_plain(value, type)


static func _encode_plain(value, type: int) -> String:
	var text = ""
	if type == TYPE_NIL or type == TYPE_BOOL:
		text = to_json(value)
	elif type in HitstopCompat.TEXT_TYPES:
		text = to_json(_cut(str(value)))
	elif type in HitstopCompat.VECTOR_TYPES:
		text = str("[", value.x, ",", value.y, "]")
	elif type == TYPE_VECTOR3:
		text = str("[", value.x, ",", value.y, ",", value.z, "]")
	elif type in HitstopCompat.RECT_TYPES:
		text = str('{"x":', value.position.x, ',"y":', value.position.y, ',"w":', value.size.x, ',"h":', value.size.y, "}")
	elif type == TYPE_COLOR:
		text = '"#%s"' % value.to_html(false)
	elif not type in HitstopCompat.FUNCTION_TYPES:
		text = '"<%s>"' % OTHER_TYPES.get(type, "value")
	return text


static func _cut(text: String) -> String:
	return text if text.length() <= MAX_TEXT else text.left(MAX_TEXT) + "…"


func _is_full(count: int) -> bool:
	return count >= MAX_ITEMS or _leaves >= MAX_LEAVES


func _encode_list(list, depth: int) -> String:
	is_large = is_large or depth >= MAX_DEPTH or typeof(list) != TYPE_ARRAY
	if depth >= MAX_DEPTH:
		return '"<Array>"'
	watched.append([list, "%s.duplicate()"])
	var items = []
	while items.size() < list.size() and not _is_full(items.size()):
		var text = _encode(list[items.size()], {}, depth + 1)
		items.append(text if text != "" else '"<Callable>"')
	if items.size() < list.size():
		is_large = true
		items.append('"… %d more"' % (list.size() - items.size()))
	return "[" + HitstopCompat.join(items, ",") + "]"


func _encode_dictionary(dictionary: Dictionary, depth: int) -> String:
	if depth >= MAX_DEPTH:
		return '"<Dictionary>"'
	watched.append([dictionary, "%s.values()"])
	var items = []
	var seen = 0
	for key in dictionary:
		if _is_full(items.size()):
			is_large = true
			items.append('"…":"… %d more"' % (dictionary.size() - seen))
			break
		_add(items, _key_text(key, seen), _encode(dictionary[key], {}, depth + 1))
		seen += 1
	return "{" + HitstopCompat.join(items, ",") + "}"


# An object's own text has its instance number, which differs from run to run.
static func _key_text(key, index: int) -> String:
	var has_number = typeof(key) in [TYPE_OBJECT, TYPE_RID, TYPE_ARRAY, TYPE_DICTIONARY]
	return "<key %d>" % index if has_number else _cut(str(key))


static func _add(items: Array, name: String, text: String) -> void:
	if text != "":
		items.append(to_json(name) + ":" + text)


func _encode_object(object: Object, depth: int) -> String:
	var id: int = _ids.get(object.get_instance_id(), 0)
	has_nodes = has_nodes or object is Node2D
	if id > 0 and object is Node2D:
		return str('{"ref":', id, "}")
	var declared = _classes.of(object)
	var is_inline = not object is Node2D and depth < MAX_DEPTH and not (declared.fields + declared.getters).empty()
	if id > 0 and (not is_inline or declared.fields.size() > MAX_ITEMS):
		return '{"ref":%d}' % id
	if not is_inline:
		return '"<%s>"' % (declared.name if declared.name != "" else object.get_class())
	var items = []
	var reads = []
	for name in declared.fields:
		if _is_full(items.size()):
			items.append('"…":"… %d more"' % (declared.fields.size() - reads.size()))
			break
		reads.append("%s." + name)
		_add(items, name, _encode(object.get(name), declared.enums.get(name, {}), depth + 1))
	for name in declared.getters:
		_add(items, name, '"<getter>"')
	watched.append([object, "[" + HitstopCompat.join(reads, ", ") + "] if is_instance_valid(%s) else null"])
	return "{" + HitstopCompat.join(items, ",") + "}"


# Sets an object's variable to what an edit gives, and reports whether that could be done.
func write(object: Object, name: String, edited, depth := 1) -> bool:
	var declared = _classes.of(object)
	if not name in declared.fields:
		return name == "…" or name in declared.getters and str(edited) == "<getter>"
	var result = merged(object.get(name), edited, declared.enums.get(name, {}), depth)
	if result.size() > 1:
		object.set(name, result[1])
	return result[0]


# Changes what can be changed in place. Returns whether the edit fits, followed by a value if the old one must be replaced.
func merged(old, edited, members: Dictionary, depth: int) -> Array:
	var type = typeof(old)
	_leaves = 0
	var shown = _encode(old, members, depth)
	if shown == "" or to_json(parse_json("[%s]" % shown)) == to_json([edited]):
		return [true]
	if type == TYPE_OBJECT or type == TYPE_DICTIONARY:
		return [edited is Dictionary and shown.begins_with("{") and not shown.begins_with('{"ref":') and _merge_fields(old, edited, depth)]
	if type == TYPE_ARRAY or type in HitstopCompat.PACKED_TYPES:
		return _merged_list(old, edited, depth) if edited is Array else [false]
	var value = _converted(old, edited, members)
	return [false] if value == null else [true, value]


func _merge_fields(old, edited: Dictionary, depth: int) -> bool:
	var fits = true
	if not old is Dictionary:
		for name in edited:
			fits = write(old, name, edited[name], depth + 1) and fits
		return fits
	var keys: Array = old.keys()
	for i in keys.size():
		if _key_text(keys[i], i) in edited:
			var result = merged(old[keys[i]], edited[_key_text(keys[i], i)], {}, depth + 1)
			fits = fits and result[0]
			if result.size() > 1:
				old[keys[i]] = result[1]
	return fits


func _merged_list(old, edited: Array, depth: int) -> Array:
	var is_cut = not edited.empty() and str(edited[-1]).begins_with("… ")
	var count = edited.size() - int(is_cut)
	if count > old.size() or count < old.size() and not is_cut:
		return [false]
	var fits = true
	for i in count:
		var result = merged(old[i], edited[i], {}, depth + 1)
		fits = fits and result[0]
		if result.size() > 1:
			old[i] = result[1]
	# A packed array may be a copy.
	return [fits] if old is Array else [fits, old]


# Returns an edited value in the type of the old one, or null.
static func _converted(old, edited, members: Dictionary):
	var type = typeof(old)
	var value = null
	if type == TYPE_INT and edited is String and edited in members.values():
		value = members.keys()[members.values().find(edited)]
	elif type == TYPE_INT and edited is float:
		value = int(round(edited))
	elif type == typeof(edited) or type == TYPE_NIL or type in HitstopCompat.TEXT_TYPES and edited is String:
		value = edited
	elif type == TYPE_COLOR and edited is String and edited.is_valid_html_color():
		value = Color(edited)
		value.a = old.a
	elif type in HitstopCompat.VECTOR_TYPES and is_vector(edited):
		value = old
		value.x = edited[0]
		value.y = edited[1]
	elif type == TYPE_RECT2 and edited is Dictionary and is_vector([edited.get("x"), edited.get("y")]):
		if is_vector([edited.get("w"), edited.get("h")]):
			value = Rect2(edited["x"], edited["y"], edited["w"], edited["h"])
	return value


static func is_vector(edited) -> bool:
	return edited is Array and edited.size() == 2 and edited[0] is float and edited[1] is float
