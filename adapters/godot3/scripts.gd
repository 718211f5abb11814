# Hitstop adapter for Godot 3: reads the game's scripts, and redirects the calls that cannot be watched from outside.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference
# The loaded scripts are edited for that. No file changes, and no line moves.

const HitstopCompat := preload("compat.gd")
const HitstopSource := preload("source.gd")
const HitstopTrace := preload("trace.gd")

# The text of the game's scripts, less its add-ons and comments.
var text := ""
# The same with the add-ons.
var whole_text := ""
var calls_randomize := false

var _folder: String
var _trace: HitstopTrace
var _sources := {}
var _has_imports := false
# The new text of each script that is yet to be edited, by path.
var _edits := {}
# The edited scripts, which must stay loaded so that the game gets them and not the files.
var _edited := []


func _init(trace: HitstopTrace, adapter_folder: String, emulates_screen: bool) -> void:
	_trace = trace
	_folder = adapter_folder
	_read("res://")
	_check_imported()
	for path in _sources:
		var edited = _redirect(_sources[path], path, emulates_screen)
		if edited != _sources[path]:
			_edits[path] = edited
	_sources.clear()


func _read(folder: String) -> void:
	for name in HitstopCompat.list_folder(folder):
		var path = folder + name
		if name.ends_with("/"):
			if not name.begins_with(".") and path != _folder + "/" and not HitstopCompat.file_exists(path + ".gdignore"):
				_read(path)
		elif name.get_extension() in ["gd", "cs"]:
			_read_script(path)
		elif name.ends_with(".png.import"):
			_has_imports = true


func _read_script(path: String) -> void:
	var file: File = HitstopCompat.open_file(path, File.READ)
	var source = file.get_as_text() if file else ""
	if path.ends_with(".gd"):
		_sources[path] = source
	learn(path, source)


# Adds a script's text to what is searched.
func learn(path: String, source: String) -> void:
	var code = HitstopSource.without_comments(source) + "\n"
	whole_text += code
	if not path.begins_with("res://addons/"):
		text += code


# Godot plays on without the scripts and textures that did not load, and such a run would pass any test.
func _check_imported() -> void:
	var known = []
	# Asking makes Godot print an error if it has no list.
	for entry in HitstopCompat.global_classes() if "class_name " in text else []:
		known.append(String(entry["class"]))
	for name in HitstopSource.words_after(text, "class_name "):
		if not name in known and _is_used(name):
			var message: String = "Godot has not imported this project, so the scripts that use the class %s do not load" % name
			_trace.problem("error", message, HitstopCompat.IMPORT_STEP)
			return
	if _has_imports and not HitstopCompat.folder_exists(HitstopCompat.IMPORT_FOLDER):
		_trace.problem("error", "Godot has not imported this project, so its textures do not load", HitstopCompat.IMPORT_STEP)


func _is_used(global_class: String) -> bool:
	for source in _sources.values():
		if global_class in source and not "class_name " + global_class in source:
			var code = HitstopSource.without_comments(source)
			for use in ["%s.", "extends %s\n", " is %s:", " as %s\n", ": %s\n", ": %s ", ": %s)"]:
				if (use % global_class) in code.replace("$" + global_class, "").replace("/" + global_class, ""):
					return true
	return false


func _redirect(source: String, path: String, emulates_screen: bool) -> String:
	var hooks: String = 'preload("%s/hooks.gd").' % _folder
	var edited = source
	if not "func randomize(" in text:
		edited = edited.replace(".randomize()", ".set_seed(randi())").replace("\trandomize()", "\tpass").replace(" randomize()", " pass")
		calls_randomize = calls_randomize or edited != source
	if HitstopCompat.MAJOR > 3:
		edited = edited.replace("RandomNumberGenerator.new()", hooks + "generator()")
	if emulates_screen and not "func is_on_screen(" in text:
		edited = edited.replace("is_on_screen()", 'has_meta("_hitstop_on_screen")')
	edited = edited.replace("Physics2DServer.free_rid(", hooks + "free_rid(")
	for call in ["body_create", "area_create"]:
		var pieces = edited.split("Physics2DServer.%s()" % call)
		edited = pieces[0]
		for i in range(1, pieces.size()):
			edited += '%s%s("%s", %s)%s' % [hooks, call, _assigned_name(edited), to_json(path.trim_prefix("res://")), pieces[i]]
	return edited


# Returns the first name on the last line of some code, such as "bullet" for "bullet.body = ".
static func _assigned_name(code: String) -> String:
	var line = code.substr(code.rfind("\n") + 1).strip_edges().trim_prefix("var ").trim_prefix("self.")
	var name = HitstopSource.word_at(line, 0)
	return name if name != "" and name != "return" else "body"


# Loading a script runs its static initialisers, which may need the autoloads.
func has_statics() -> bool:
	return "static var " in whole_text or "_static_init" in whole_text


# Edits the scripts that are waiting. Unless it is the last chance, one with static variables waits until the game has loaded it.
func apply_edits(is_last_chance: bool) -> void:
	for path in _edits.keys():
		var has_own_statics: bool = "static var " in _edits[path] or "_static_init" in _edits[path]
		if is_last_chance or not has_own_statics or ResourceLoader.has_cached(path):
			_apply(path, _edits[path])
			_edits.erase(path)


func _apply(path: String, source: String) -> void:
	var script = load(path) as GDScript
	if not script or not script.can_instance():
		return
	var original = script.source_code
	script.source_code = source
	if script.reload(true) != OK:
		script.source_code = original
		script.reload(true)
		var message: String = "%s could not be given the run's random seed, so replays may differ" % path.trim_prefix("res://")
		_trace.problem("warning", message, "Call randomize() and RandomNumberGenerator.new() in statements of their own")
	_edited.append(script)
	# The editor's build puts the old static variables back after a reload.
	seed_generators(script, HitstopSource.words_after(source, "static var "))


# Seeds the generators in an object's variables, which were made before its script could be edited.
static func seed_generators(object: Object, names: Array) -> void:
	for name in names:
		var value = object.get(name)
		if typeof(value) == TYPE_OBJECT and is_instance_valid(value) and value is RandomNumberGenerator:
			value.seed = randi()
