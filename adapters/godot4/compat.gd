# Hitstop adapter for Godot 4: all that differs between Godot 3 and 4 by more than a name, except tile maps.
extends RefCounted

const MAJOR := 4
const OLDEST_MINOR := 2
const FILTER := "mover"
const MOUSE_PREFIX := "MOUSE_BUTTON_"
const IMPORT_FOLDER := "res://.godot/imported"
const IMPORT_STEP := "Open the project in the editor once, or run: godot --headless --import"
## From this minor version, an input that is given within a tick counts as just pressed only in the next.
const LATE_INPUT_MINOR := 3
## Whether an event waits until the next frame starts, as the player's do.
const BUFFERS_INPUT_MINOR := 0
const PACKED_TYPES := [
	TYPE_PACKED_BYTE_ARRAY, TYPE_PACKED_INT32_ARRAY, TYPE_PACKED_INT64_ARRAY, TYPE_PACKED_FLOAT32_ARRAY, TYPE_PACKED_FLOAT64_ARRAY,
	TYPE_PACKED_STRING_ARRAY, TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY, TYPE_PACKED_COLOR_ARRAY
]
const TEXT_TYPES := [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]
const VECTOR_TYPES := [TYPE_VECTOR2, TYPE_VECTOR2I]
const RECT_TYPES := [TYPE_RECT2, TYPE_RECT2I]
const FUNCTION_TYPES := [TYPE_CALLABLE, TYPE_SIGNAL]
## What decides a body's collider, besides its layer, mask and shapes. These are expressions for a reader.
const BODY_STATE := ["o.can_process()"]
const RIGID_STATE := ["o.freeze"]
const CHARACTER_VELOCITY := "o.get_velocity()"
## How a reader reads these properties. Where it knows an object's class, a call is quicker than a property. In Godot 3 it is slower.
const GETTERS := {
	"global_transform": "get_global_transform()",
	"linear_velocity": "get_linear_velocity()",
	"collision_layer": "get_collision_layer()",
	"collision_mask": "get_collision_mask()",
	"monitoring": "is_monitoring()",
	"monitorable": "is_monitorable()",
	"disabled": "is_disabled()",
	"transform": "get_transform()",
	"one_way_collision": "is_one_way_collision_enabled()",
	"shape": "get_shape()",
}
## Lets a function that the adapter writes compile in a project that treats warnings as errors.
const UNCHECKED := """@warning_ignore("untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument",
	"incompatible_ternary", "unused_parameter", "inferred_declaration")
"""


## A WebSocket, since the web template has no other kind.
class Socket:
	const MESSAGE_BYTES := 1 << 18
	const BUFFER_BYTES := 1 << 21

	var _peer := WebSocketPeer.new()

	func dial(port: int) -> void:
		_peer.outbound_buffer_size = BUFFER_BYTES
		_peer.max_queued_packets = BUFFER_BYTES >> 5
		_peer.connect_to_url("ws://127.0.0.1:%d/" % port)

	func is_dialing() -> bool:
		_peer.poll()
		return _peer.get_ready_state() == WebSocketPeer.STATE_CONNECTING

	func is_open() -> bool:
		_peer.poll()
		return _peer.get_ready_state() == WebSocketPeer.STATE_OPEN

	## Sends what it can without waiting, and returns the rest.
	func send(bytes: PackedByteArray) -> PackedByteArray:
		var sent := 0
		while sent < bytes.size() and unsent() < MESSAGE_BYTES:
			_peer.send(bytes.slice(sent, sent + MESSAGE_BYTES))
			sent += MESSAGE_BYTES
		return bytes.slice(sent) if sent > 0 else bytes

	func unsent() -> int:
		return _peer.get_current_outbound_buffered_amount()

	func lines() -> Array:
		var arrived := []
		while _peer.get_available_packet_count() > 0:
			arrived.append(_peer.get_packet().get_string_from_utf8())
		return arrived

	func close() -> void:
		_peer.close()
		_peer.poll()


static func join(items: Array, separator: String) -> String:
	return separator.join(PackedStringArray(items))


## Transforms a rectangle or a list of points.
static func apply(at: Transform2D, value: Variant) -> Variant:
	return at * value


static func open_file(path: String, mode: int) -> FileAccess:
	return FileAccess.open(path, mode)


static func flush_file(file: FileAccess) -> void:
	file.flush()


static func file_exists(path: String) -> bool:
	return FileAccess.file_exists(path)


static func remove_file(path: String) -> void:
	DirAccess.remove_absolute(path)


static func folder_exists(path: String) -> bool:
	return DirAccess.open(path) != null


## Returns the names in a folder, in order. Those of folders end in a slash.
static func list_folder(path: String) -> Array:
	var names := Array(DirAccess.get_files_at(path))
	for folder in DirAccess.get_directories_at(path):
		names.append(folder + "/")
	return names


static func global_classes() -> Array:
	return ProjectSettings.get_global_class_list()


## Reports whether a variable's declaration, with the lines indented under it, gives it a getter.
static func has_getter(declaration: String) -> bool:
	var tight := declaration.replace(" ", "").replace("\t", "")
	for before in [":", ",", "\n"]:
		if before + "get:" in tight or before + "get=" in tight or before + "get():" in tight:
			return true
	return false


## Connects a method, which then runs after those that are connected now.
static func listen(source: Object, signal_name: String, target: Object, method: String, binds := []) -> void:
	var callable := Callable(target, method).bindv(binds) if binds else Callable(target, method)
	if not source.is_connected(signal_name, callable):
		source.connect(signal_name, callable)


## Connects a method that runs before all others. Handlers run in the order of their connection.
static func listen_first(source: Object, signal_name: String, target: Object, method: String, binds: Array) -> void:
	if source.is_connected(signal_name, Callable(target, method).bindv(binds)):
		return
	var earlier := source.get_signal_connection_list(signal_name)
	listen(source, signal_name, target, method, binds)
	for connection in earlier:
		if connection["flags"] & CONNECT_REFERENCE_COUNTED == 0 and connection["callable"].is_valid():
			source.disconnect(signal_name, connection["callable"])
			source.connect(signal_name, connection["callable"], connection["flags"])


## Returns the "target", "method" and "flags" of each of a signal's connections.
static func connections(source: Object, signal_name: String) -> Array:
	var found := source.get_signal_connection_list(signal_name)
	for connection in found:
		var callable: Callable = connection["callable"]
		connection["target"] = callable.get_object()
		connection["method"] = String(callable.get_method())
	return found


## Makes a node run after all of the game's, even while the game is paused.
static func process_last(node: Node, priority: int) -> void:
	node.process_mode = Node.PROCESS_MODE_ALWAYS
	node.process_priority = priority
	node.set("process_physics_priority", priority)


static func physics_priority(node: Node) -> int:
	return node.get("process_physics_priority")


## Calls a method after this frame's tweens, and reports whether any will run.
static func after_tweens(node: Node, method: String, in_physics: bool) -> bool:
	var delta := node.get_physics_process_delta_time() if in_physics else node.get_process_delta_time()
	if delta <= 0 or node.get_tree().get_processed_tweens().is_empty():
		return false
	var tween := node.create_tween()
	tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS if in_physics else Tween.TWEEN_PROCESS_IDLE)
	tween.tween_callback(Callable(node, method))
	return true


static func is_headless() -> bool:
	return DisplayServer.get_name() == "headless"


static func will_draw() -> bool:
	return DisplayServer.window_can_draw() and RenderingServer.render_loop_enabled and not OS.low_processor_usage_mode


static func prepare_window(root: Window) -> void:
	if is_headless():
		# With no window the viewport is tiny, and games lay out their world by it.
		var width: int = ProjectSettings.get_setting("display/window/size/window_width_override", 0)
		var height: int = ProjectSettings.get_setting("display/window/size/window_height_override", 0)
		root.size = Vector2i(width, height) if width > 0 and height > 0 else root.content_scale_size


## Keeps the window from seeming to hang while the game is held.
static func pump_window() -> void:
	DisplayServer.process_events()


static func wrap_text(label: Label) -> void:
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART


static func screenshot(root: Viewport) -> Image:
	return root.get_texture().get_image()


static func to_window(root: Viewport, point: Vector2) -> Vector2:
	return root.get_final_transform() * point


## Makes the engine take a played pointer for the real one.
static func show_pointer(root: Viewport, point: Vector2, is_read: bool) -> void:
	root.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)
	# With a window, get_mouse_position asks the operating system.
	if is_read and not is_headless() and root.get_mouse_position().distance_to(point) > 1:
		root.warp_mouse(point)


## Queues events for the start of the next frame.
static func queue_events(events: Array) -> void:
	var accumulates := Input.use_accumulated_input
	Input.use_accumulated_input = true
	for event in events:
		Input.parse_input_event(event)
	Input.use_accumulated_input = accumulates


static func flush_events() -> void:
	Input.flush_buffered_events()


static func is_key_down(code: int) -> bool:
	return Input.is_key_pressed(code) or Input.is_physical_key_pressed(code)


static func box_size(shape: RectangleShape2D) -> Vector2:
	return shape.size


## Returns the distance from a capsule's centre to the centre of one end.
static func capsule_reach(height: float, radius: float) -> float:
	return height / 2 - radius


static func boundary_distance(shape: WorldBoundaryShape2D) -> float:
	return shape.distance


static func is_solid(node: Node) -> bool:
	return node is StaticBody2D or node is RigidBody2D and (node as RigidBody2D).freeze


static func is_moved_by_server(node: Node) -> bool:
	return node is RigidBody2D or node is AnimatableBody2D


## Reports whether a body is out of the physics world because its processing is disabled.
static func is_removed(node: CollisionObject2D) -> bool:
	return not node.can_process() and node.disable_mode == CollisionObject2D.DISABLE_MODE_REMOVE and not node.get_tree().paused
