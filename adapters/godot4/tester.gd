# Hitstop adapter for Godot 4: saves the run so far when a tester presses a key, and says where.
extends CanvasLayer

const HitstopButtons := preload("buttons.gd")
const HitstopCompat := preload("compat.gd")
const HitstopLink := preload("link.gd")

## A save is copied a piece in each frame, so that a long run does not stall the game.
const BYTES_A_FRAME := 1 << 20
const NOTICE_MSEC := 8000
const TOP_LAYER := 128

var _link: HitstopLink
var _key: String
var _was_down := false
var _is_wanted := false
var _label := Label.new()
var _notice_ends := 0

## The save that is under way, and the part of the spool that it lacks.
var _file: FileAccess
var _path := ""
var _from := 0
var _to := 0


func _init(link: HitstopLink) -> void:
	_link = link
	_key = "KEY_" + link.tester_key.to_upper().replace(" ", "_")
	if HitstopButtons.key_code(link.tester_key) == 0:
		printerr("Hitstop: Godot has no key ", link.tester_key, ", so testers cannot save runs")
	# A node with no name would use up one of the numbers that the game's own get.
	name = "Tester"
	layer = TOP_LAYER
	var background := StyleBoxFlat.new()
	background.bg_color = Color(0, 0, 0, 0.85)
	_label.name = "Notice"
	_label.visible = false
	_label.anchor_right = 1
	_label.add_theme_stylebox_override("normal", background)
	HitstopCompat.wrap_text(_label)
	add_child(_label)


func _exit_tree() -> void:
	while _file:
		_copy()


## Looks for the key in a frame's input. The game gets it too, as it will in a replay.
func hear(hold: Array) -> void:
	var is_down := false
	for button: String in hold:
		is_down = is_down or button.trim_prefix("tap:").split("@")[0] == _key
	_is_wanted = _is_wanted or is_down and not _was_down
	_was_down = is_down


## Follows the last line of a frame.
func end_frame(frame: int) -> void:
	if _is_wanted and not _file:
		_is_wanted = false
		_begin_save(frame)
	if _file:
		_copy()
	elif _label.visible and Time.get_ticks_msec() > _notice_ends:
		_label.visible = false


func _begin_save(frame: int) -> void:
	if _link.spool_failure != "":
		_tell("The run cannot be saved: " + _link.spool_failure)
		return
	var now := Time.get_datetime_dict_from_system()
	var stamp: String = "-%d%02d%02d-%02d%02d%02d.jsonl" % [now["year"], now["month"], now["day"], now["hour"], now["minute"], now["second"]]
	_path = _link.home_path("hitstop-", stamp)
	_file = HitstopCompat.open_file(_path, FileAccess.WRITE)
	if not _file:
		_tell("The run cannot be saved: %s cannot be written" % _path)
		return
	# This takes the place of the header's opening brace.
	_file.store_string('{"bookmarks":[{"frame":%d,"text":"Saved by a tester"}],' % frame)
	_from = 1
	_to = _link.spooled_bytes
	_label.text = "Saving the run..."
	_label.visible = true


func _copy() -> void:
	var count := int(min(BYTES_A_FRAME, _to - _from))
	var expected := _file.get_position() + count
	_file.store_buffer(_link.read_spool(_from, count))
	HitstopCompat.flush_file(_file)
	_from += count
	var is_written := _file.get_length() == expected
	if _from == _to or not is_written:
		_file = null
		_tell(("The run is saved in " if is_written else "The disk may be full. Only part of the run is in ") + _path)


func _tell(message: String) -> void:
	printerr("Hitstop: ", message)
	_label.text = message
	_label.visible = true
	_notice_ends = Time.get_ticks_msec() + NOTICE_MSEC
