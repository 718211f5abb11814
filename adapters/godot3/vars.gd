# Hitstop adapter for Godot 3: one node's variables, and which of them have changed.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopClasses := preload("classes.gd")
const HitstopQuick := preload("quick.gd")
const HitstopValues := preload("values.gd")

const MAX_FIELDS := 100
# A variable that holds more lists, dictionaries and objects than this is encoded once a frame, and not watched.
const MAX_WATCHED := 8

# The members that have changed since they were last taken, each after a comma.
var changes := ""
# True if what a reader must read has changed.
var needs_plan := false
var has_nodes := false
var has_polled := false

var _node: Node
var _values: HitstopValues
var _fields := {}
var _sent := {}
# The field that each of the reader's values belongs to, and where in its list they start.
var _owners := []
var _first := 0


class Field:
	var name = ""
	# The script's variable is read, unless there is a part: the part itself, or an expression of it.
	var part: Object
	var expression = ""
	var members = {}
	var watched = []
	var is_polled = false
	# The type of its value if it has changed before and quick.gd can send it, or TYPE_NIL.
	var busy_type: int = TYPE_NIL
	var has_nodes = false
	# A reader sees a dictionary's values, and not its keys. These are those of each that is watched.
	var keys = []


func _init(node: Node, values: HitstopValues) -> void:
	_node = node
	_values = values


# Starts again from what the script declares, these children, and the node or object that plays an animation.
func rebuild(declared: HitstopClasses.Declared, children: Array, animator: Object) -> void:
	var earlier = _fields
	_fields = {}
	for name in declared.fields:
		if _fields.size() < MAX_FIELDS:
			_add(name).members = declared.enums.get(name, {})
	if declared.fields.size() > MAX_FIELDS:
		_send("…", '"… %d more"' % (declared.fields.size() - MAX_FIELDS))
	for name in declared.getters:
		_send(name, '"<getter>"')
	for child in children:
		var name = String(child.name)
		if not name.begins_with("@") and not name in _fields and not _is_held(child, declared):
			_add(name).part = child
	if animator and not "animation" in declared.fields + declared.getters:
		var animation = _add("animation")
		animation.part = animator
		animation.expression = _animation_expression(animator)
	for name in earlier:
		if not name in _fields:
			_sent[name] = ""
			_send(name, "null")
	for field in _fields.values():
		if field.name in earlier:
			field.busy_type = earlier[field.name].busy_type
		_update(field)


func _add(name: String) -> Field:
	var field = Field.new()
	field.name = name
	_fields[name] = field
	return field


# Reports whether a child is shown already, under a variable that holds it.
func _is_held(child: Node, declared: HitstopClasses.Declared) -> bool:
	for name in declared.fields:
		if [_node.get(name)] == [child]:
			return true
	return false


static func _animation_expression(animator: Object) -> String:
	if animator is AnimationNodeStateMachinePlayback:
		return "%s.get_current_node()"
	return "%s.current_animation" if animator is AnimationPlayer else "%s.animation"


func _value_of(field: Field):
	if field.expression == "":
		return _node.get(field.name) if field.part == null else field.part
	if field.part is AnimationNodeStateMachinePlayback:
		return field.part.call("get_current_node")
	return field.part.get(field.expression.trim_prefix("%s."))


# Appends the expressions that show a change in any variable, and the parts that they read. Returns the busy ones, for quick.gd.
func plan(expressions: Array, parts: Array) -> Dictionary:
	needs_plan = false
	_first = expressions.size()
	_owners.clear()
	var busy = {}
	for field in _fields.values():
		if field.is_polled:
			continue
		if field.busy_type != TYPE_NIL:
			busy[expressions.size()] = {"name": field.name, "type": field.busy_type}
		if field.part == null:
			expressions.append("o." + field.name)
			_owners.append(field)
		for watch in field.watched:
			expressions.append(watch[1].replace("%s", "s[%d]" % parts.size()))
			parts.append(watch[0])
			_owners.append(field)
	return busy


# Notes every variable that has changed.
func compare(now: Array, last: Array) -> void:
	var updated: Field = null
	for i in _owners.size():
		var at = _first + i
		var field: Field = _owners[i]
		# Inside lists, values of any two types can be compared.
		if field == updated or [now[at]] == [last[at]]:
			continue
		updated = field
		_update(field, true)


static func _keys_in(watched: Array) -> Array:
	var keys = []
	for watch in watched:
		if typeof(watch[0]) == TYPE_DICTIONARY:
			keys.append(watch[0].keys())
	return keys


func has_other_keys() -> bool:
	for field in _fields.values():
		if field.keys and field.keys != _keys_in(field.watched):
			return true
	return false


# Encodes again the variables for which this member of Field is true, or is not empty.
func refresh(flag: String) -> void:
	for field in _fields.values():
		if field.get(flag):
			_update(field)


func _update(field: Field, has_changed := false) -> void:
	var value = _value_of(field)
	if field.busy_type != TYPE_NIL:
		# What quick.gd has sent is not kept.
		_sent[field.name] = ""
	if has_changed or field.busy_type != TYPE_NIL:
		var type: int = typeof(value) if typeof(value) in HitstopQuick.TYPES and field.members.empty() else TYPE_NIL
		needs_plan = needs_plan or type != field.busy_type
		field.busy_type = type
	var text = _values.encode(value, field.members)
	_send(field.name, text if text != "" else "null")
	var watched: Array = _values.watched if field.expression == "" else [[field.part, field.expression]]
	var is_polled: bool = _values.is_large or watched.size() > MAX_WATCHED
	needs_plan = needs_plan or is_polled != field.is_polled or not is_polled and not (watched.empty() and field.watched.empty())
	field.is_polled = is_polled
	field.watched = watched
	field.keys = _keys_in(watched)
	field.has_nodes = _values.has_nodes
	has_nodes = has_nodes or field.has_nodes
	has_polled = has_polled or is_polled


func _send(name: String, text: String) -> void:
	if _sent.get(name, "null") != text:
		_sent[name] = text
		changes += str(",", to_json(name), ":", text)


# Obeys an edit, and reports whether it could.
func edit(name: String, value) -> bool:
	var field: Field = _fields.get(name)
	if field and field.part != null:
		return _values.merged(_value_of(field), value, {}, 1) == [true]
	return _values.write(_node, name, value)
