# Hitstop adapter for Godot 4: reads the game's scripts, to learn its inputs and to take charge of its chance.
extends RefCounted

## The text of the game's scripts, less its add-ons.
var text := ""

var _sources := {}
## The edited scripts, which must stay loaded so that the game gets them and not the files.
var _edited: Array[Script] = []


## Reads the scripts under a folder.
func read(folder: String, skipped: String) -> void:
	for name: String in DirAccess.get_files_at(folder):
		var path := folder.path_join(name)
		if name.get_extension() == "gd":
			_sources[path] = FileAccess.get_file_as_string(path)
			text += "" if path.begins_with("res://addons/") else _sources[path]
	for name: String in DirAccess.get_directories_at(folder):
		var path := folder.path_join(name)
		if not name.begins_with(".") and path != skipped and not FileAccess.file_exists(path.path_join(".gdignore")):
			read(path, skipped)


## Makes all chance follow from the global seed. A call cannot be intercepted, so the loaded scripts are edited. No file changes.
func take_over_chance() -> void:
	var has_own_randomize := "func randomize(" in text
	for path: String in _sources:
		var source: String = _sources[path]
		# A new generator seeds itself from the clock.
		var seeded := source.replace("= RandomNumberGenerator.new()",
				"= (Engine.get_meta(&'hitstop_generator').call() as RandomNumberGenerator)")
		if not has_own_randomize:
			seeded = seeded.replace(".randomize()", ".set_seed(randi())").replace("\trandomize()", "\tpass").replace(" randomize()", " pass")
		var script: Script = load(path) if seeded != source else null
		if script:
			script.source_code = seeded
			if script.reload(true) != OK:
				script.source_code = source
				script.reload(true)
			_edited.append(script)
	_sources.clear()


static func new_generator() -> RandomNumberGenerator:
	var generator := RandomNumberGenerator.new()
	generator.seed = randi()
	return generator
