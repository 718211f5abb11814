# Hitstop adapter for Godot 3: all that differs between Godot 3 and 4 by more than a name, except tile maps.
extends Reference

const MAJOR := 3
const OLDEST_MINOR := 2
const FILTER := "either"
const MOUSE_PREFIX := "BUTTON_"
const IMPORT_FOLDER := "res://.import"
const IMPORT_STEP := "Open the project in the editor once, so that Godot imports it"
const LATE_INPUT_MINOR := 6
const BUFFERS_INPUT_MINOR := 6
const PACKED_TYPES := [
	TYPE_RAW_ARRAY, TYPE_INT_ARRAY, TYPE_REAL_ARRAY, TYPE_STRING_ARRAY, TYPE_VECTOR2_ARRAY, TYPE_VECTOR3_ARRAY, TYPE_COLOR_ARRAY
]
const TEXT_TYPES := [TYPE_STRING, TYPE_NODE_PATH]
const VECTOR_TYPES := [TYPE_VECTOR2]
const RECT_TYPES := [TYPE_RECT2]
const FUNCTION_TYPES := []
const BODY_STATE := []
const RIGID_STATE := ["o.mode"]
const CHARACTER_VELOCITY := "null"
const GETTERS := {}
const UNCHECKED := ""


class Socket:
	var _peer := StreamPeerTCP.new()
	var _half_line := PoolByteArray()

	func dial(port: int) -> void:
		_peer.connect_to_host("127.0.0.1", port)
		if _peer.is_connected_to_host():
			_peer.set_no_delay(true)

	func is_dialing() -> bool:
		return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTING

	func is_open() -> bool:
		return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED

	func send(bytes: PoolByteArray) -> PoolByteArray:
		var sent: int = _peer.put_partial_data(bytes)[1]
		if sent == bytes.size():
			return PoolByteArray()
		return bytes.subarray(sent, -1) if sent > 0 else bytes

	func unsent() -> int:
		return 0

	func lines() -> Array:
		if not is_open() or _peer.get_available_bytes() <= 0:
			return []
		_half_line += _peer.get_data(_peer.get_available_bytes())[1]
		if _half_line[-1] != ord("\n"):
			return []
		var text := _half_line.get_string_from_utf8()
		_half_line = PoolByteArray()
		return Array(text.split("\n", false))

	func close() -> void:
		_peer.disconnect_from_host()


static func join(items: Array, separator: String) -> String:
	return PoolStringArray(items).join(separator)


static func apply(at: Transform2D, value):
	return at.xform(value)


static func open_file(path: String, mode: int) -> File:
	var file := File.new()
	return file if file.open(path, mode) == OK else null


static func flush_file(file: File) -> void:
	# There is no flush, but a seek has the same effect.
	file.seek_end()


static func file_exists(path: String) -> bool:
	return File.new().file_exists(path)


static func remove_file(path: String) -> void:
	Directory.new().remove(path)


static func folder_exists(path: String) -> bool:
	return Directory.new().open(path) == OK


static func list_folder(path: String) -> Array:
	var folder := Directory.new()
	var names := []
	if folder.open(path) != OK or folder.list_dir_begin(true, true) != OK:
		return names
	var name := folder.get_next()
	while name != "":
		names.append(name + "/" if folder.current_is_dir() else name)
		name = folder.get_next()
	names.sort()
	return names


static func global_classes() -> Array:
	return ProjectSettings.get_setting("_global_script_classes") if ProjectSettings.has_setting("_global_script_classes") else []


static func has_getter(declaration: String) -> bool:
	return "setget" in declaration and "," in declaration.split("setget")[1]


static func listen(source: Object, signal_name: String, target: Object, method: String, binds := []) -> void:
	if not source.is_connected(signal_name, target, method):
		source.connect(signal_name, target, method, binds)


# Handlers run in the order in which their objects were made, and the adapter's are made first.
static func listen_first(source: Object, signal_name: String, target: Object, method: String, binds: Array) -> void:
	listen(source, signal_name, target, method, binds)


static func connections(source: Object, signal_name: String) -> Array:
	return source.get_signal_connection_list(signal_name)


static func process_last(node: Node, priority: int) -> void:
	node.pause_mode = Node.PAUSE_MODE_PROCESS
	node.process_priority = priority


static func physics_priority(node: Node) -> int:
	return node.process_priority


# A Tween is a node here, which has a signal for each step.
static func after_tweens(_node: Node, _method: String, _in_physics: bool) -> bool:
	return false


static func is_headless() -> bool:
	return OS.has_feature("Server")


static func will_draw() -> bool:
	return not is_headless() and OS.can_draw() and VisualServer.get("render_loop_enabled") != false and not OS.low_processor_usage_mode


static func prepare_window(_root: Viewport) -> void:
	pass


static func pump_window() -> void:
	pass


static func wrap_text(label: Label) -> void:
	label.autowrap = true


static func screenshot(root: Viewport) -> Image:
	var image := root.get_texture().get_data()
	if image:
		image.flip_y()
	return image


static func to_window(root: Viewport, point: Vector2) -> Vector2:
	# The root's own transform lacks the black bars and the scale of the stretch mode "viewport".
	var size := root.get_visible_rect().size
	var scale := OS.window_size / size
	if ProjectSettings.get_setting("display/window/stretch/mode") == "disabled":
		return point
	if ProjectSettings.get_setting("display/window/stretch/aspect") != "ignore":
		scale = Vector2.ONE * min(scale.x, scale.y)
	return point * scale + ((OS.window_size - size * scale) / 2).round()


static func show_pointer(_root: Viewport, _point: Vector2, _is_read: bool) -> void:
	pass


static func queue_events(events: Array) -> void:
	for event in events:
		Input.parse_input_event(event)


static func flush_events() -> void:
	if Input.has_method("flush_buffered_events"):
		Input.call("flush_buffered_events")


static func is_key_down(code: int) -> bool:
	return Input.is_key_pressed(code)


static func box_size(shape: RectangleShape2D) -> Vector2:
	return shape.extents * 2


static func capsule_reach(height: float, _radius: float) -> float:
	return height / 2


static func boundary_distance(shape: LineShape2D) -> float:
	return shape.d


static func is_solid(node: Node) -> bool:
	if node is RigidBody2D:
		return node.mode == RigidBody2D.MODE_STATIC or node.mode == RigidBody2D.MODE_KINEMATIC
	return node is StaticBody2D or is_moved_by_server(node)


static func is_moved_by_server(node: Node) -> bool:
	return node is RigidBody2D or node is KinematicBody2D and node.get("motion/sync_to_physics")


static func is_removed(_node: CollisionObject2D) -> bool:
	return false
