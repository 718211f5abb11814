# Hitstop adapter for Godot 3: finds declarations in the text of a script, for what the engine will not tell.
# Code generated from the adapter for Godot 4. DO NOT EDIT.
extends Reference

const HitstopCompat := preload("compat.gd")

# Parts of the engine's usual calls that change something. Taking a random number changes the next one.
const CHANGING_CALLS := [
	"emit(", "emit_signal(", "randi", "randf", "rand_range(", "pick_random(", ".append(", ".push_", ".pop_", ".erase(", "free("
]


# Returns the identifier that starts at an index, or "".
static func word_at(text: String, at: int) -> String:
	var end = at
	while end < text.length() and ("_" + text[end]).is_valid_identifier():
		end += 1
	return text.substr(at, end - at)


# Returns the identifier that ends before an index, or "".
static func word_before(text: String, end: int) -> String:
	var at = end
	while at > 0 and ("_" + text[at - 1]).is_valid_identifier():
		at -= 1
	return text.substr(at, end - at)


# Returns the identifier after each place where a prefix starts a word.
static func words_after(text: String, prefix: String) -> Array:
	var words = []
	var at = text.find(prefix)
	while at >= 0:
		var word = word_at(text, at + prefix.length())
		if word != "" and word_before(text, at) == "" and not word in words:
			words.append(word)
		at = text.find(prefix, at + 1)
	return words


static func without_comments(text: String) -> String:
	var lines = []
	for line in text.split("\n"):
		var at = line.find("#")
		var is_quoted: bool = at > 0 and (line.left(at).count('"') % 2 == 1 or line.left(at).count("'") % 2 == 1)
		lines.append(line if at < 0 or is_quoted else line.left(at))
	return HitstopCompat.join(lines, "\n")


# Returns the class_name that a script declares, or "".
static func class_of(code: String) -> String:
	var names = words_after(code, "class_name ")
	return names[0] if names else ""


# Returns each declaration of a variable, from after its name, with the lines that are indented under it. The least indented is first.
static func declarations(code: String, name: String) -> Array:
	var found = []
	var at = code.find("var " + name)
	while at >= 0:
		if word_at(code, at + 4) == name:
			var start = code.rfind("\n", at) + 1
			var depth = _indent(code, start)
			var end = _end_of_block(code, at, depth)
			var from = at + 4 + name.length()
			found.insert(0 if depth == 0 else found.size(), code.substr(from, end - from))
		at = code.find("var " + name, at + 1)
	return found


# Returns the body of each function that may be a declaration's getter.
static func _getters(code: String, declaration: String) -> Array:
	var functions = words_after(declaration.replace(" ", ""), "get=")
	if "setget" in declaration:
		functions = [declaration.split("setget")[1].split(",")[1].strip_edges()]
	if functions:
		return _bodies(code, "func %s(" % functions[0])
	return _bodies(declaration, "get:") + _bodies(declaration, "get():")


# Returns the block under each place where a function begins with this text.
static func _bodies(code: String, head: String) -> Array:
	var bodies = []
	var at = code.find(head)
	while at >= 0:
		if word_before(code, at) == "":
			var start = code.find(":", code.find(")", at) if "(" in head else at) + 1
			var end = _end_of_block(code, start, _indent(code, code.rfind("\n", at) + 1))
			bodies.append(code.substr(start, end - start).strip_edges())
		at = code.find(head, at + 1)
	return bodies


# Returns the expression that a declaration's getter starts by returning, or "" if it does anything else first.
static func returned_by_getter(code: String, declaration: String) -> String:
	var bodies = _getters(code, declaration)
	# Of several, any may be the one that runs.
	if bodies.size() != 1 or not bodies[0].begins_with("return "):
		return ""
	return bodies[0].split("\n")[0].trim_prefix("return ").strip_edges()


# Reports whether a declaration's getter, or a function of this code that it calls, can be seen to change something.
static func getter_has_effects(code: String, declaration: String) -> bool:
	var bodies = _getters(code, declaration)
	var uncalled = words_after(code, "func ")
	while bodies:
		var body: String = bodies.pop_back()
		if _has_effects(body):
			return true
		for function in uncalled.duplicate():
			if function + "(" in body:
				uncalled.erase(function)
				bodies += _bodies(code, "func %s(" % function)
	return false


static func _has_effects(body: String) -> bool:
	for call in CHANGING_CALLS:
		if call in body:
			return true
	var locals = ["var"] + words_after(body, "var ")
	for line in body.split("\n"):
		var assigns = "=" in line.replace("==", "").replace("!=", "").replace("<=", "").replace(">=", "")
		if assigns and not word_at(line.strip_edges(), 0) in locals:
			return true
	return false


static func _indent(code: String, start: int) -> int:
	var end = start
	while end < code.length() and code[end] in " \t\r":
		end += 1
	return end - start


static func _end_of_block(code: String, at: int, depth: int) -> int:
	var end = code.find("\n", at)
	while end >= 0:
		var indent = _indent(code, end + 1)
		if indent <= depth and code.substr(end + 1 + indent, 1) != "\n":
			return end
		end = code.find("\n", end + 1)
	return code.length()


# Returns each enum as its "name", which may be empty, and its "members" by value. One with a computed value is left out.
static func enums(code: String) -> Array:
	var found = []
	var at = code.find("enum")
	while at >= 0:
		var open = code.find("{", at)
		var name = code.substr(at + 4, open - at - 4).strip_edges() if open > 0 else "?"
		if word_before(code, at) == "" and word_at(code, at) == "enum" and (name == "" or name.is_valid_identifier()):
			found.append({"name": name, "members": _members(code.substr(open + 1, code.find("}", open) - open - 1))})
		at = code.find("enum", at + 1)
	return found


static func _members(list: String) -> Dictionary:
	var members = {}
	var value = 0
	for item in list.split(","):
		var sides = item.split("=")
		if sides.size() > 1 and not sides[1].strip_edges().is_valid_integer():
			return {}
		if sides.size() > 1:
			value = int(sides[1].strip_edges())
		if sides[0].strip_edges() != "" and not value in members:
			members[value] = sides[0].strip_edges()
		value += 1
	return members


# Reports whether C# declares this name as a property with a body of its own.
static func is_computed_in_csharp(code: String, name: String) -> bool:
	var tight = code.replace(" ", "").replace("\t", "").replace("\r", "").replace("\n", "")
	return name + "=>" in tight or name + "{" in tight and not name + "{get;" in tight
