# Hitstop adapter for Godot 3: keeps the global random numbers the same in every run that has the same seed.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference
# The renderer takes numbers from the game's generator as it makes and draws GPU particles, and does not in a headless run.
# So a game that has such particles is seeded anew after each of those.

const HitstopCompat := preload("compat.gd")
const HitstopScripts := preload("scripts.gd")

var run_seed := 0

var _scripts: HitstopScripts
var _seeds_itself := false
var _reseeds := 0
var _awaits_drawing := false


func _init(seed_text: String, scripts: HitstopScripts) -> void:
	_scripts = scripts
	_seeds_itself = "\tseed(" in scripts.text or " seed(" in scripts.text
	run_seed = seed_text.to_int() if seed_text != "" else -int(OS.get_unix_time())
	start()


# Godot 3 gives a game that never calls randomize the same numbers in every run. A negative seed, such as we choose, keeps those.
func start() -> void:
	if HitstopCompat.MAJOR > 3 or _scripts.calls_randomize or run_seed >= 0:
		seed(run_seed)


func on_node_added(node: Node) -> void:
	if node.is_class("Particles2D") and not _seeds_itself:
		_reseeds += 1
		_reseed()


func on_frame_ended() -> void:
	if _reseeds > 0:
		_reseeds += 1
		_awaits_drawing = true
		_reseed()


func on_drawn() -> void:
	if _awaits_drawing:
		_awaits_drawing = false
		_reseed()


func _reseed() -> void:
	seed(str(run_seed, "/", _reseeds).sha256_text().left(12).hash())
