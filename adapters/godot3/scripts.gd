# Hitstop adapter for Godot 3: reads the game's scripts, to learn its inputs and to take charge of its chance.
extends Reference

# The text of all the game's scripts.
var text := ""

# The edited scripts, which must stay loaded so that the game gets them and not the files.
var _edited := []


# Reads the scripts under a folder. A call of randomize cannot be intercepted, so it is taken out of the loaded script. No file changes.
func read(folder: String, skipped: String) -> void:
	var directory := Directory.new()
	var names := []
	if directory.open(folder) == OK and directory.list_dir_begin(true, true) == OK:
		names.append(directory.get_next())
		while names[-1] != "":
			names.append(directory.get_next())
	for name in names:
		var path := folder.plus_file(name)
		if name.get_extension() == "gd":
			_read_script(path)
		elif name != "" and not name.begins_with(".") and path != skipped and directory.dir_exists(path):
			if not directory.file_exists(path.plus_file(".gdignore")):
				read(path, skipped)


func _read_script(path: String) -> void:
	var file := File.new()
	var source := file.get_as_text() if file.open(path, File.READ) == OK else ""
	var seeded := _seeded(source)
	if seeded != source:
		_replace(load(path) as Script, source, seeded)
	if not path.begins_with("res://addons/"):
		text += source


func _replace(script: Script, source: String, seeded: String) -> void:
	if not script:
		return
	script.source_code = seeded
	if script.reload(true) != OK:
		script.source_code = source
		script.reload(true)
	_edited.append(script)


static func _seeded(source: String) -> String:
	if "func randomize(" in source or not "randomize()" in source:
		return source
	var seeded := pattern("(?m)^(\\s+)randomize\\(\\)").sub(source, "${1}pass", true)
	for found in pattern("(\\w+)\\s*[:=][^\\n]*RandomNumberGenerator").search_all(source):
		seeded = pattern("(?m)^(\\s+%s)\\.randomize\\(\\)" % found.get_string(1)).sub(seeded, "${1}.seed = randi()", true)
	return seeded


static func pattern(expression: String) -> RegEx:
	var compiled := RegEx.new()
	compiled.compile(expression)
	return compiled


# Reports whether the game asks for new chance in each run. If not, Godot gives it the same in all.
func randomizes() -> bool:
	return not _edited.empty()
