# Hitstop adapter for Godot 4: the connection to the inspector, or the trace file in its place.
extends RefCounted

const HitstopCompat := preload("compat.gd")

## How long to wait for an inspector that left a ticket in the home folder, and for one that started the game.
const LISTED_MSEC := 2000
const STARTED_MSEC := 20000
const PARTING_MSEC := 2000
const MAX_BACKLOG := 1 << 26
const RELEASE_SETTING := "hitstop/allow_in_release"
const TESTER_SETTING := "hitstop/let_testers_save"
const KEY_SETTING := "hitstop/tester_key"
const MAX_SPOOL := 1 << 30

## True while there is someone to write to.
var open := false
## "play", "held", "headless" or "file".
var mode := ""
var seed_text := ""
## Set if the file is a spool, which this key saves a copy of.
var tester_key := ""
var spooled_bytes := 0
## Why the spool no longer grows.
var spool_failure := ""

var _socket: HitstopCompat.Socket
var _file: FileAccess
## The text that has yet to be sent, in parts.
var _parts := []
var _backlog := []
var _backlog_bytes := 0
var _commands := []


## Looks for an inspector or a trace file, and failing those, records for a tester if the project asks for that.
func start() -> void:
	# An export has project.binary in place of this file.
	var is_exported := not HitstopCompat.file_exists("res://project.godot")
	if not is_exported or _setting(RELEASE_SETTING, false):
		_find_inspector()
	if not open and _setting(TESTER_SETTING, false):
		_open_spool()


static func _setting(name: String, usual: Variant) -> Variant:
	return ProjectSettings.get_setting(name) if ProjectSettings.has_setting(name) else usual


static func _home() -> String:
	return OS.get_environment("HOME" if OS.has_environment("HOME") else "USERPROFILE")


## Returns a path in the home folder, with the game's name in it.
func home_path(prefix: String, suffix: String) -> String:
	var title := ""
	for character: String in str(_setting("application/config/name", "game")):
		title += character if ("_" + character).is_valid_identifier() else "-"
	return _home().path_join(prefix + title + suffix)


func _open_spool() -> void:
	var path := home_path(".hitstop-", ".tmp")
	_file = HitstopCompat.open_file(path, FileAccess.WRITE_READ)
	if not _file:
		printerr("Hitstop cannot write ", path, ", so testers cannot save runs")
		return
	# Windows cannot remove a file that is open. There the next run overwrites it.
	if OS.get_name() != "Windows":
		HitstopCompat.remove_file(path)
	open = true
	mode = "file"
	tester_key = str(_setting(KEY_SETTING, "F8"))


func _spool(bytes: PackedByteArray) -> void:
	if spool_failure != "":
		return
	_file.store_buffer(bytes)
	spooled_bytes += bytes.size()
	if _file.get_position() != spooled_bytes:
		spool_failure = "the disk may be full"
	elif spooled_bytes > MAX_SPOOL:
		spool_failure = "it is over 1 GB. Start the game again"


func read_spool(from: int, count: int) -> PackedByteArray:
	_file.seek(from)
	var bytes := _file.get_buffer(count)
	_file.seek_end()
	return bytes


func _find_inspector() -> void:
	var listed := _home() + "/.hitstop/link"
	if OS.has_environment("HITSTOP_LINK"):
		_dial(OS.get_environment("HITSTOP_LINK"), STARTED_MSEC)
	elif OS.get_environment("HITSTOP_TRACE") != "":
		_open_trace(OS.get_environment("HITSTOP_TRACE"))
	elif HitstopCompat.file_exists(listed):
		var ticket: FileAccess = HitstopCompat.open_file(listed, FileAccess.READ)
		if ticket:
			_dial(ticket.get_line(), LISTED_MSEC)


func _open_trace(name: String) -> void:
	# Godot has moved to the project's folder by now.
	var path := name if name.is_absolute_path() else OS.get_environment("PWD").path_join(name)
	_file = HitstopCompat.open_file(path, FileAccess.READ_WRITE if HitstopCompat.file_exists(path) else FileAccess.WRITE)
	if not _file:
		printerr("Hitstop cannot write ", name)
		return
	open = true
	mode = "file"
	_file.seek_end()
	if _file.get_position() > 0:
		# The earlier run may have been cut off within a line.
		write("")


func _dial(ticket: String, patience_msec: int) -> void:
	var parts := ticket.split(":")
	if parts.size() < 4 or not parts[0].is_valid_int():
		return
	var deadline := Time.get_ticks_msec() + patience_msec
	_socket = HitstopCompat.Socket.new()
	_socket.dial(int(parts[0]))
	while _socket.is_dialing() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
	var title: String = ProjectSettings.get_setting("application/config/name")
	say({"link": "hello", "version": 1, "token": parts[1], "name": title, "can": ["set"], "welcome": true})
	flush()
	while _socket and not has_command() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		flush()
	if not has_command() or str(receive().get("do")) != "welcome":
		close()
		return
	open = true
	mode = parts[2]
	seed_text = parts[3]


func close() -> void:
	if _socket:
		_socket.close()
	open = false
	_socket = null
	_file = null
	_backlog.clear()


func write(line: String) -> void:
	write_parts([line])


func write_parts(line: Array) -> void:
	for part: String in line:
		_parts.append(part)
	_parts.append("\n")


## Sends a message, which is no part of the trace.
func say(message: Dictionary) -> void:
	if _socket:
		write(JSON.stringify(message))


## Sends what can be sent without waiting.
func flush() -> void:
	if not _parts.is_empty():
		var bytes: PackedByteArray = HitstopCompat.join(_parts, "").to_utf8_buffer()
		_parts.clear()
		if _file and tester_key != "":
			_spool(bytes)
		elif _file:
			_file.store_buffer(bytes)
			HitstopCompat.flush_file(_file)
		elif _socket:
			_backlog_bytes += bytes.size()
			_backlog.append(bytes)
	if not _socket:
		return
	if not _socket.is_open() or _backlog_bytes > MAX_BACKLOG:
		close()
	while not _backlog.is_empty():
		var rest: PackedByteArray = _socket.send(_backlog[0])
		_backlog_bytes -= _backlog[0].size() - rest.size()
		if rest.size() > 0:
			_backlog[0] = rest
			return
		_backlog.pop_front()


## Sends everything, unless that takes too long, and closes.
func finish() -> void:
	var deadline := Time.get_ticks_msec() + PARTING_MSEC
	flush()
	while _socket and _backlog_bytes + _socket.unsent() > 0 and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		flush()
	close()


## Reports whether a command has arrived.
func has_command() -> bool:
	if _socket and _commands.is_empty():
		_commands = _socket.lines()
	return _socket != null and not _commands.is_empty()


func receive() -> Dictionary:
	var command: Variant = JSON.parse_string(_commands.pop_front())
	return command if command is Dictionary else {}
