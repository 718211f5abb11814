# Hitstop adapter for Godot 4: writes the function that sends an entity's usual changes in one call.
extends RefCounted
## Most changes are to a position, a velocity, the ground flag and a few numbers. The function sends those, if all else is as it was.
## GDScript's cost is in its calls and statements, so this takes a fraction of the time of the general comparison in entity.gd.

## What the function returns. After DECLINED it has sent nothing, and after STILL and MOVED there may be contacts to report.
enum { DECLINED, STILL, MOVED, DONE }
## Where a reader's list has what. The collider's values follow, and then the variables.
enum { TRANSFORM, VELOCITY, GROUNDED, COLLIDER }

const HitstopCompat := preload("compat.gd")

## For each type that the function can send, the arguments of str that write the value v as the member NAME.
const FORMATS := {TYPE_INT: "'NAME:', v", TYPE_FLOAT: "'NAME:', v", TYPE_VECTOR2: "'NAME:[', v.x, ',', v.y, ']'"}
const VELOCITY_FORMAT := """'"Velocity":{"linear":[', v.x, ',', v.y, ']}'"""
const GROUNDED_FORMAT := """'"Body":{"grounded":true}' if v else '"Body":{"grounded":false}'"""

const START := """func look(o, s, last, steady, entity, trace):
	if [%s] != steady:
		return 0
	var result = 1
	var text = entity.key
	var comma = ''
	var v"""
const MOVE := """
	v = o.global_transform
	if v != last[0]:
		if v.x != entity.x_axis or v.y != entity.y_axis:
			return 0
		last[0] = v
		result = 2
		v = v.origin
		text = str(text, '"Transform":{"position":[', v.x, ',', v.y, entity.rotation_text)
		comma = ','"""
const CHANGE := """
	v = %s
	if v != last[AT]:
		last[AT] = v
		text = str(text, comma, %s)
		comma = ','"""
const SEND_COMPONENTS := """
	if comma:
		trace.sets.append(text + '}')
		text = entity.key
		comma = ''"""
const SEND_VARIABLES := """
	if comma:
		trace.vars.append(text + '}')
	return result if %s else 3
"""


## Takes a reader's expressions, and for some of their places the "name" and "type" of a variable that often changes.
## The last argument is an expression that is true if the node may have contacts.
## Returns the function's "code", and the expressions of the "steady" list that it compares.
static func write(expressions: Array, busy: Dictionary, has_contacts: String) -> Dictionary:
	var steady := []
	var variables := ""
	for at: int in range(COLLIDER, expressions.size()):
		if at in busy:
			steady.append("typeof(%s)" % expressions[at])
			variables += _change(expressions, at, FORMATS[busy[at]["type"]].replace("NAME", '"%s"' % busy[at]["name"]))
		else:
			steady.append(expressions[at])
	var code: String = START % HitstopCompat.join(steady, ", ")
	if expressions[TRANSFORM] != "null":
		code += MOVE
	code += _change(expressions, VELOCITY, VELOCITY_FORMAT) + _change(expressions, GROUNDED, GROUNDED_FORMAT)
	return {"code": code + SEND_COMPONENTS + variables + SEND_VARIABLES % has_contacts, "steady": steady}


static func _change(expressions: Array, at: int, format: String) -> String:
	return "" if expressions[at] == "null" else CHANGE.replace("AT", str(at)) % [expressions[at], format]
