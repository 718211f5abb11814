# Hitstop adapter for Godot 3: reads the game's scripts, to learn its inputs and to take charge of its chance.
extends Reference

# The text of the game's scripts, less its add-ons.
var text := ""

var _sources := {}
# The edited scripts, which must stay loaded so that the game gets them and not the files.
var _edited := []


# Reads the scripts under a folder.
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
	_sources[path] = file.get_as_text() if file.open(path, File.READ) == OK else ""
	text += "" if path.begins_with("res://addons/") else _sources[path]


# Makes all chance follow from the global seed. A call cannot be intercepted, so the loaded scripts are edited. No file changes.
# Reports whether the game asks for new chance in each run. If not, Godot gives it the same in all.
func take_over_chance() -> bool:
	for path in {} if "func randomize(" in text else _sources:
		var source: String = _sources[path]
		var seeded := source.replace(".randomize()", ".set_seed(randi())").replace("\trandomize()", "\tpass").replace(" randomize()", " pass")
		var script: Script = load(path) if seeded != source else null
		if script:
			script.source_code = seeded
			if script.reload(true) != OK:
				script.source_code = source
				script.reload(true)
			_edited.append(script)
	_sources.clear()
	return not _edited.empty()
