# Hitstop adapter for Godot 4: what each of the game's scripts declares, worked out once.
extends RefCounted

const HitstopCompat := preload("compat.gd")
const HitstopQuick := preload("quick.gd")
const HitstopScripts := preload("scripts.gd")
const HitstopSource := preload("source.gd")
const HitstopTrace := preload("trace.gd")

## A body's velocity and health have always been recorded, so these are read even through a getter that computes them.
const BODY_VARIABLES := ["linear_velocity", "velocity", "_velocity", "vel", "motion", "linear_vel", "hp", "health"]

var _scripts: HitstopScripts
var _trace: HitstopTrace
## By script: for bodies and areas, and for all other objects.
var _body_classes := {}
var _classes := {}
var _functions := {}
var _readers := {}
var _quick_scripts := {}
var _named_enums := {}


## What an object's script declares, with its base scripts.
class Declared:
	var name := ""
	var code := ""
	## The variables that can be read without changing the game, and those that may not be.
	var fields := []
	var getters := []
	## For each variable that holds an enum, its members' names by value.
	var enums := {}


func _init(scripts: HitstopScripts, trace: HitstopTrace) -> void:
	_scripts = scripts
	_trace = trace
	_classes[null] = Declared.new()
	for found: Dictionary in HitstopSource.enums(scripts.whole_text):
		# Of two enums with one name, neither can be told to be the one that another script means.
		_named_enums[found["name"]] = {} if found["name"] in _named_enums else found["members"]


func of(object: Object) -> Declared:
	var script: Variant = object.get_script()
	if script == null:
		return _classes[null]
	var known := _body_classes if object is CollisionObject2D else _classes
	if not script in known:
		known[script] = _read(script, BODY_VARIABLES if object is CollisionObject2D else [])
	return known[script]


func _read(script: Script, computed_names: Array) -> Declared:
	var declared := Declared.new()
	var path := script.resource_path.trim_prefix("res://")
	if not script.can_instantiate() and path != "":
		_trace.problem("error", "The script %s did not load" % path, "Fix the error that Godot prints. " + HitstopCompat.IMPORT_STEP)
	if "::" in path:
		_scripts.learn(path, script.source_code)
	var is_whole := true
	var base := script
	while base:
		declared.code += HitstopSource.without_comments(base.source_code) + "\n"
		is_whole = is_whole and base.source_code != ""
		base = base.get_base_script()
	declared.name = HitstopSource.class_of(HitstopSource.without_comments(script.source_code))
	# An inner class has no text of its own, and may be anywhere.
	var code := declared.code if is_whole else declared.code + _scripts.whole_text
	var own_enums := HitstopSource.enums(code)
	for property: Dictionary in script.get_script_property_list():
		var name: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE == 0 or not name.is_valid_identifier():
			continue
		var declarations := HitstopSource.declarations(code, name)
		var has_code := _may_run_code(code, name) if script is GDScript else HitstopSource.is_computed_in_csharp(code, name)
		if has_code and (not name in computed_names or _has_effects(code, declarations)):
			declared.getters.append(name)
			continue
		declared.fields.append(name)
		var members := _enum_of(declarations[0], own_enums) if declarations else {}
		if members:
			declared.enums[name] = members
	return declared


## A variable whose declaration is not to be found, as in an export with compiled scripts, may have a getter too.
## A getter that only returns its own variable, or another that has none, changes nothing.
static func _may_run_code(code: String, name: String, allows_plain_getter := true) -> bool:
	var declarations := HitstopSource.declarations(code, name)
	for declaration: String in declarations:
		if not HitstopCompat.has_getter(declaration):
			continue
		var returned: String = HitstopSource.returned_by_getter(code, declaration) if allows_plain_getter else ""
		if returned == "" or returned != name and _may_run_code(code, returned, false):
			return true
	return declarations.is_empty()


static func _has_effects(code: String, declarations: Array) -> bool:
	for declaration: String in declarations:
		if HitstopCompat.has_getter(declaration) and HitstopSource.getter_has_effects(code, declaration):
			return true
	return false


## Finds an enum by a variable's type or first value: "State", "State.IDLE", "Game.State.IDLE" or "IDLE".
func _enum_of(declaration: String, own_enums: Array) -> Dictionary:
	var line := declaration.split("\n")[0].split("setget")[0]
	for part: String in line.replace("=", ":").split(":", false):
		var words := part.strip_edges().split(".")
		for word: String in words:
			for own: Dictionary in own_enums:
				if word != "" and word == own["name"] or own["name"] == "" and words.size() == 1 and word in own["members"].values():
					return own["members"] if words[-1].is_valid_identifier() else {}
			if word != "" and word in _named_enums and words[-1].is_valid_identifier():
				return _named_enums[word]
	return {}


## Returns the "file" that defines an object's method, and the "function" as its path and line. Both are empty if that is unknown.
func locate(script: Script, definition: String) -> Dictionary:
	var key := [script, definition]
	if not key in _functions:
		var base := script
		while base and not definition in base.source_code:
			base = base.get_base_script()
		var path := (base if base else script).resource_path.trim_prefix("res://")
		var line := str(":", base.source_code.left(base.source_code.find(definition)).count("\n") + 1) if base else ""
		_functions[key] = {"file": path.get_file(), "function": path + line}
	return _functions[key]


## Returns an object whose read(o, s) gives the values of these expressions, in which o is a node and s a list of its parts.
## One compiled call and one comparison of lists cost a fraction of a loop over the properties.
func reader(expressions: Array) -> RefCounted:
	var code: String = "func read(o, s):\n\treturn [%s]\n" % HitstopCompat.join(expressions, ", ")
	if not code in _readers:
		var script := _compile(code)
		_readers[code] = script.new() if script else null
	return _readers[code]


## Returns the script that quick.gd writes, which all entities of one kind share.
func quick(expressions: Array, types: Array, busy: Dictionary, has_contacts: String) -> GDScript:
	var key := str(HitstopCompat.join(expressions, ", "), types, busy, has_contacts)
	if not key in _quick_scripts:
		_quick_scripts[key] = _compile(HitstopQuick.new(expressions, types).write(busy, has_contacts))
	return _quick_scripts[key]


## Returns a script with these members, or null if it does not compile.
static func _compile(code: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = ("extends RefCounted\n" + code).replace("\nfunc ", "\n" + HitstopCompat.UNCHECKED + "func ")
	return script if script.reload() == OK else null
