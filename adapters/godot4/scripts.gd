# Hitstop adapter for Godot 4: reads the game's scripts, to learn its inputs and to take charge of its chance.
extends RefCounted

## The text of all the game's scripts.
var text := ""

## The edited scripts, which must stay loaded so that the game gets them and not the files.
var _edited: Array[Script] = []


## Reads the scripts under a folder. A call of randomize cannot be intercepted, so it is taken out of the loaded script. No file changes.
func read(folder: String, skipped: String) -> void:
	for name: String in DirAccess.get_files_at(folder):
		if name.get_extension() != "gd":
			continue
		var path := folder.path_join(name)
		var source := FileAccess.get_file_as_string(path)
		var seeded := _seeded(source)
		if seeded != source:
			_replace(load(path) as Script, source, seeded)
		if not path.begins_with("res://addons/"):
			text += source
	for name: String in DirAccess.get_directories_at(folder):
		var path := folder.path_join(name)
		if not name.begins_with(".") and path != skipped and not FileAccess.file_exists(path.path_join(".gdignore")):
			read(path, skipped)


func _replace(script: Script, source: String, seeded: String) -> void:
	if not script:
		return
	script.source_code = seeded
	if script.reload(true) != OK:
		script.source_code = source
		script.reload(true)
	_edited.append(script)


static func _seeded(source: String) -> String:
	if "func randomize(" in source or not ("randomize()" in source or "RandomNumberGenerator" in source):
		return source
	var seeded := RegEx.create_from_string("(?m)^(\\s+)randomize\\(\\)").sub(source, "${1}pass", true)
	for found: RegExMatch in RegEx.create_from_string("(\\w+)\\s*[:=][^\\n]*RandomNumberGenerator").search_all(source):
		seeded = RegEx.create_from_string("(?m)^(\\s+%s)\\.randomize\\(\\)" % found.get_string(1)).sub(seeded, "${1}.seed = randi()", true)
	# A new generator seeds itself from the clock.
	return RegEx.create_from_string("(?m)(=\\s*)RandomNumberGenerator\\.new\\(\\)").sub(seeded,
			"${1}(Engine.get_meta(&'hitstop_generator').call() as RandomNumberGenerator)", true)


static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	generator.seed = randi()
	return generator
