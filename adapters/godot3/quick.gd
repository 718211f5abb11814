# Hitstop adapter for Godot 3: writes the script that sends an entity's usual changes in one call.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference
# Most changes are to a position, a velocity, the ground flag and a few numbers. Its look sends those, if all else is as it was.
# GDScript's cost is in its calls, its statements and its reads of other objects. So each entity has an instance with all that look needs,
# which takes a fraction of the time of the general comparison in entity.gd.

# What look returns. After DECLINED it has sent nothing, and after STILL and MOVED there may be contacts to report.
enum { DECLINED, STILL, MOVED, DONE }
# Where a reader's list has what. The collider's values follow, and then the variables.
enum { TRANSFORM, VELOCITY, GROUNDED, COLLIDER }

const HitstopCompat := preload("compat.gd")

# The types of variable that look can send.
const TYPES := [TYPE_INT, TYPE_REAL, TYPE_VECTOR2]
const MEMBERS := ["s", "key", "sets", "vars", "steady", "x_axis", "y_axis", "rotation_text"]

# take is given a reader's list of what has been sent, and give_back brings that list up to date with what look has sent since.
const SCRIPT := """{members}
func start(node, parts, its_key, trace):
	o = node
	s = parts{start}
	key = its_key
	sets = trace.sets
	vars = trace.vars
func take(last, its_x_axis, its_y_axis, its_rotation_text):
	x_axis = its_x_axis
	y_axis = its_y_axis
	rotation_text = its_rotation_text
	steady = [{steady}]{take}
func give_back(last):
	pass{give_back}
func look():{reads}
	if {retyped}[{steady}] != steady:
		return 0
	var result = 1
	var text = key
	var comma = ''{components}
	if comma:
		sets.append(text)
		text = key
		comma = ''{variables}
	if comma:
		vars.append(text)
	return result if {has_contacts} else 3
"""

# Each of these sends the value at one place of the list, which is written as @.
const SEND_TRANSFORM := """
	if now@ != sent@:
		if now@.x != x_axis or now@.y != y_axis:
			return 0
		sent@ = now@
		now@ = now@.origin
		result = 2
		text = str(text, '"Transform":{"position":[', now@.x, ',', now@.y, rotation_text)
		comma = ','"""
const SEND_GROUNDED := """
	if now@ != sent@:
		sent@ = now@
		text = str(text, comma, '"Body":{"grounded":true}' if now@ else '"Body":{"grounded":false}')
		comma = ','"""
const SEND_NUMBER := """
	if now@ != sent@:
		sent@ = now@
		text = str(text, comma, '"{name}":', now@)
		comma = ','"""
# Writing a float is the slowest thing here, and gravity changes only y. So the text of x is kept.
const SEND_VECTOR := """
	if now@ != sent@:
		if now@.x != sent@.x or not head@:
			head@ = str('{opening}[', now@.x, ',')
		sent@ = now@
		text = str(text, comma, head@, now@.y, ']{closing}')
		comma = ','"""

var _fills := {"members": "", "start": "", "take": "", "give_back": "", "reads": "", "retyped": "", "components": "", "variables": ""}
var _expressions: Array


# The types are the engine's classes of the node and of its first parts, each of which gets a member.
func _init(expressions: Array, types: Array) -> void:
	_expressions = expressions.duplicate()
	_fills["members"] = "var o: " + types[0]
	for part in types.size() - 1:
		_fills["members"] += "\nvar s%d: %s" % [part, types[part + 1]]
		_fills["start"] += "\n\ts%d = parts[%d]" % [part, part]
		for at in _expressions.size():
			_expressions[at] = _expressions[at].replace("s[%d]." % part, "s%d." % part)


# For some places among the reader's expressions, busy has the "name" and "type" of a variable that often changes.
# The last argument is an expression that is true if the node may have contacts.
func write(busy: Dictionary, has_contacts: String) -> String:
	for member in MEMBERS:
		_fills["members"] += "\nvar %s" % member
	_follow(TRANSFORM, "components", SEND_TRANSFORM)
	_follow(VELOCITY, "components", SEND_VECTOR.format({"opening": '"Velocity":{"linear":', "closing": "}"}))
	_follow(GROUNDED, "components", SEND_GROUNDED)
	var steady = []
	for at in range(COLLIDER, _expressions.size()):
		if at in busy:
			_follow_variable(at, busy[at]["name"], busy[at]["type"])
		else:
			steady.append(_expressions[at])
	return SCRIPT.format(_fills).format({"steady": HitstopCompat.join(steady, ", "), "has_contacts": has_contacts})


func _follow_variable(at: int, name: String, type: int) -> void:
	var sending: String = SEND_VECTOR if type == TYPE_VECTOR2 else SEND_NUMBER
	_fills["retyped"] += "typeof(now%d) != %d or " % [at, type]
	_follow(at, "variables", sending.format({"name": name, "opening": '"%s":' % name, "closing": ""}))


func _follow(at: int, section: String, sending: String) -> void:
	if _expressions[at] == "null":
		return
	var lines = {
		"members": "\nvar sent@\nvar head@",
		"take": "\n\tsent@ = last[@]\n\thead@ = ''",
		"give_back": "\n\tlast[@] = sent@",
		"reads": "\n\tvar now@ = " + _expressions[at],
	}
	lines[section] = sending
	for fill in lines:
		_fills[fill] += lines[fill].replace("@", str(at))
