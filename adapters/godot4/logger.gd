# Hitstop adapter for Godot 4.5 and later: puts what the game prints, and its errors, on the timeline.
extends Logger

var _report: Callable


func _init(report: Callable) -> void:
	_report = report


func _log_message(message: String, is_error: bool) -> void:
	_note({"message": message.strip_edges(), "level": "error" if is_error else "info"})


func _log_error(_function: String, file: String, line: int, code: String, rationale: String, _notify: bool, kind: int,
		_backtraces: Array[ScriptBacktrace]) -> void:
	_note({"message": rationale if rationale else code, "level": "warning" if kind == ERROR_TYPE_WARNING else "error",
			"source": str(file.trim_prefix("res://"), ":", line)})


func _note(event: Dictionary) -> void:
	if OS.get_thread_caller_id() == OS.get_main_thread_id() and _report.is_valid():
		_report.call(event.merged({"type": "Log"}))
