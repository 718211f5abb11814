# Hitstop adapter for Godot 4: writes the function that sends an entity's usual changes in one call.
extends RefCounted
## Most changes are to a position, a velocity and a few numbers. The function sends those, if all else is as it was.
## GDScript's cost is in its calls and statements, so this takes half the time of the general comparison in entity.gd.

## What the function returns. After DECLINED it has sent nothing.
enum { DECLINED, STILL, MOVED }

const HitstopCompat := preload("compat.gd")

## For each type that the function can send, how it writes the value v.
const FORMATS := {TYPE_INT: "v", TYPE_FLOAT: "v", TYPE_VECTOR2: '"[", v.x, ",", v.y, "]"'}

const START := """func look(o, s, last, steady, entity, trace):
	if [%s] != steady:
		return 0
	var result = 1
	var text = ""
	var v"""
const TRANSFORM := """
	v = o.global_transform
	if v != last[0]:
		if v.x != entity.x_axis or v.y != entity.y_axis:
			return 0
		last[0] = v
		result = 2
		v = v.origin
		text = str(',"Transform":{"position":[', v.x, ",", v.y, entity.rotation_text)"""
const VALUE := """
	v = %s
	if v != last[AT]:
		last[AT] = v
		text += str(%s)"""
const SEND := """
	if text != "":
		trace.%s.append(str(entity.key, text.substr(1), "}"))
		text = ''"""


## Takes a reader's expressions, and for some of their places the "name" and "type" of a variable that often changes.
## Returns the function's "code", and the expressions of the "steady" list that it compares.
static func write(expressions: Array, busy: Dictionary) -> Dictionary:
	var steady := []
	var variables := ""
	for at: int in range(2, expressions.size()):
		if at in busy:
			steady.append("typeof(%s)" % expressions[at])
			variables += _value(at, expressions[at], "',\"%s\":', %s" % [busy[at]["name"], FORMATS[busy[at]["type"]]])
		elif expressions[at] != "null":
			steady.append(expressions[at])
	var code: String = START % HitstopCompat.join(steady, ", ")
	if expressions[0] != "null":
		code += TRANSFORM
	if expressions[1] != "null":
		code += _value(1, expressions[1], "',\"Velocity\":{\"linear\":', %s, \"}\"" % FORMATS[TYPE_VECTOR2])
	return {"code": code + SEND % "sets" + variables + SEND % "vars" + "\n\treturn result\n", "steady": steady}


static func _value(at: int, expression: String, json: String) -> String:
	return VALUE.replace("AT", str(at)) % [expression, json]
