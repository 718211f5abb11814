# Hitstop adapter for Godot 3: the connection to the inspector, or the trace file in its place.
extends Reference

const CONNECT_MSEC := 2000
const PARTING_MSEC := 2000
const MAX_BACKLOG := 1 << 26

# True while there is someone to write to.
var open := false
# "play", "held", "headless" or "file".
var mode := ""
var seed_text := ""

var _socket: StreamPeerTCP
var _file: File
var _lines := []
var _backlog := []
var _backlog_bytes := 0
var _commands := []
var _half_line := PoolByteArray()


# Looks for an inspector or a trace file.
func start() -> void:
	var path := OS.get_environment("HITSTOP_TRACE")
	var file := File.new()
	if OS.has_environment("HITSTOP_LINK"):
		_dial(OS.get_environment("HITSTOP_LINK"))
	elif path != "":
		# Godot has moved to the project's folder by now.
		open = file.open(path if path.is_abs_path() else OS.get_environment("PWD").plus_file(path), File.WRITE) == OK
		_file = file
		mode = "file"
		if not open:
			printerr("Hitstop cannot write ", path)
	else:
		var listed := OS.get_environment("HOME" if OS.has_environment("HOME") else "USERPROFILE") + "/.hitstop/link"
		if file.file_exists(listed) and file.open(listed, File.READ) == OK:
			_dial(file.get_line())


func _dial(ticket: String) -> void:
	var parts := ticket.split(":")
	if parts.size() < 4 or not parts[0].is_valid_integer():
		return
	var socket := StreamPeerTCP.new()
	socket.connect_to_host("127.0.0.1", int(parts[0]))
	var deadline := OS.get_ticks_msec() + CONNECT_MSEC
	while socket.get_status() == StreamPeerTCP.STATUS_CONNECTING and OS.get_ticks_msec() < deadline:
		OS.delay_msec(1)
	if socket.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		return
	socket.set_no_delay(true)
	_socket = socket
	open = true
	mode = parts[2]
	seed_text = parts[3]
	say({"link": "hello", "version": 1, "token": parts[1], "name": ProjectSettings.get_setting("application/config/name"), "can": ["set"]})
	flush()


func close() -> void:
	if _socket:
		_socket.disconnect_from_host()
	open = false
	_socket = null
	_file = null
	_backlog.clear()


func write(line: String) -> void:
	_lines.append(line)


# Sends a message, which is no part of the trace.
func say(message: Dictionary) -> void:
	if _socket:
		write(to_json(message))


# Sends what can be sent without waiting.
func flush() -> void:
	if not _lines.empty():
		write("")
		var bytes := PoolStringArray(_lines).join("\n").to_utf8()
		_lines.clear()
		if _file:
			_file.store_buffer(bytes)
			# There is no flush, but a seek has the same effect.
			_file.seek_end()
		elif _socket:
			_backlog_bytes += bytes.size()
			_backlog.append(bytes)
	while _is_connected() and not _backlog.empty():
		var chunk: PoolByteArray = _backlog[0]
		var taken: int = _socket.put_partial_data(chunk)[1]
		_backlog_bytes -= taken
		if taken < chunk.size():
			_backlog[0] = chunk.subarray(taken, -1) if taken > 0 else chunk
			break
		_backlog.remove(0)
	if _socket and (not _is_connected() or _backlog_bytes > MAX_BACKLOG):
		close()


# Sends everything, unless that takes too long, and closes.
func finish() -> void:
	var deadline := OS.get_ticks_msec() + PARTING_MSEC
	flush()
	while _socket and _backlog_bytes > 0 and OS.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		flush()
	close()


func _is_connected() -> bool:
	return _socket != null and _socket.get_status() == StreamPeerTCP.STATUS_CONNECTED


# Reports whether a command has arrived.
func has_command() -> bool:
	if _commands.empty() and _is_connected() and _socket.get_available_bytes() > 0:
		_half_line += _socket.get_data(_socket.get_available_bytes())[1]
		if _half_line[-1] == ord("\n"):
			_commands = Array(_half_line.get_string_from_utf8().split("\n", false))
			_half_line = PoolByteArray()
	return open and not _commands.empty()


func receive() -> Dictionary:
	var command = parse_json(_commands.pop_front())
	return command if command is Dictionary else {}
