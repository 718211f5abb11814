# Hitstop adapter for Godot 4: the connection to the inspector, or the trace file in its place.
extends RefCounted

const CONNECT_MSEC := 2000
const PARTING_MSEC := 2000
const MESSAGE_BYTES := 1 << 18
const BUFFER_BYTES := 1 << 21
const MAX_BACKLOG := 1 << 26

## True while there is someone to write to.
var open := false
## "play", "held", "headless" or "file".
var mode := ""
var seed_text := ""

var _socket: WebSocketPeer
var _file: FileAccess
var _lines := PackedStringArray()
var _backlog: Array[PackedByteArray] = []
var _backlog_bytes := 0


## Looks for an inspector or a trace file.
func start() -> void:
	var path := OS.get_environment("HITSTOP_TRACE")
	if OS.has_environment("HITSTOP_LINK"):
		_dial(OS.get_environment("HITSTOP_LINK"))
	elif path != "":
		# Godot has moved to the project's folder by now.
		_file = FileAccess.open(path if path.is_absolute_path() else OS.get_environment("PWD").path_join(path), FileAccess.WRITE)
		open = _file != null
		mode = "file"
		if not open:
			printerr("Hitstop cannot write ", path)
	else:
		var listed := OS.get_environment("HOME" if OS.has_environment("HOME") else "USERPROFILE") + "/.hitstop/link"
		if FileAccess.file_exists(listed):
			_dial(FileAccess.get_file_as_string(listed).strip_edges())


func _dial(ticket: String) -> void:
	var parts := ticket.split(":")
	if parts.size() < 4 or not parts[0].is_valid_int():
		return
	var socket := WebSocketPeer.new()
	socket.outbound_buffer_size = BUFFER_BYTES
	socket.max_queued_packets = BUFFER_BYTES >> 5
	socket.connect_to_url("ws://127.0.0.1:%s/" % parts[0])
	var deadline := Time.get_ticks_msec() + CONNECT_MSEC
	while socket.get_ready_state() == WebSocketPeer.STATE_CONNECTING and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		socket.poll()
	if socket.get_ready_state() != WebSocketPeer.STATE_OPEN:
		return
	_socket = socket
	open = true
	mode = parts[2]
	seed_text = parts[3]
	say({"link": "hello", "version": 1, "token": parts[1], "name": ProjectSettings.get_setting("application/config/name"), "can": ["set"]})
	flush()


func close() -> void:
	if _socket:
		_socket.close()
		_socket.poll()
	open = false
	_socket = null
	_file = null
	_backlog.clear()


func write(line: String) -> void:
	_lines.append(line)


## Sends a message, which is no part of the trace.
func say(message: Dictionary) -> void:
	if _socket:
		write(JSON.stringify(message))


## Sends what can be sent without waiting.
func flush() -> void:
	if not _lines.is_empty():
		write("")
		var bytes := "\n".join(_lines).to_utf8_buffer()
		_lines.clear()
		if _file:
			_file.store_buffer(bytes)
			_file.flush()
		elif _socket:
			_backlog_bytes += bytes.size()
			for at: int in range(0, bytes.size(), MESSAGE_BYTES):
				_backlog.append(bytes.slice(at, at + MESSAGE_BYTES))
	if not _socket:
		return
	_socket.poll()
	while _is_connected() and not _backlog.is_empty() and _socket.get_current_outbound_buffered_amount() < MESSAGE_BYTES:
		_backlog_bytes -= _backlog[0].size()
		_socket.send(_backlog[0])
		_backlog.remove_at(0)
	if not _is_connected() or _backlog_bytes > MAX_BACKLOG:
		close()


## Sends everything, unless that takes too long, and closes.
func finish() -> void:
	var deadline := Time.get_ticks_msec() + PARTING_MSEC
	flush()
	while _socket and _backlog_bytes + _socket.get_current_outbound_buffered_amount() > 0 and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		flush()
	close()


func _is_connected() -> bool:
	return _socket.get_ready_state() == WebSocketPeer.STATE_OPEN


## Reports whether a command has arrived.
func has_command() -> bool:
	return _socket != null and _socket.get_available_packet_count() > 0


func receive() -> Dictionary:
	var command: Variant = JSON.parse_string(_socket.get_packet().get_string_from_utf8())
	return command if command is Dictionary else {}
