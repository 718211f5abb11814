-- Hitstop adapter for LÖVE: makes a step of each callback, update and hit, so that a change has the right author.
--
-- The tables are compared as such a function starts and as it returns. In a large world that is done only for the objects that
-- it was given, and any other change belongs to the step around it.

local here = (...):gsub("steps$", "")
local facts = require(here .. "facts") ---@module "hitstop.facts"
local fields = require(here .. "fields") ---@module "hitstop.fields"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local link = require(here .. "link") ---@module "hitstop.link"
local physics = require(here .. "physics") ---@module "hitstop.physics"
local source = require(here .. "source") ---@module "hitstop.source"
local tables = require(here .. "tables") ---@module "hitstop.tables"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local walk = require(here .. "walk") ---@module "hitstop.walk"

local steps = {
  ---Is told as a recorded object starts to draw itself, and returns what is told when it has.
  ---@type fun(record: hitstop.Record): fun()?
  on_draw = function(_) end,
}

-- How many fields the comparisons of the whole world may read in one frame, beyond those after LÖVE's callbacks.
local FIELDS_A_FRAME = 16000
local STEP_METHODS = {
  "^update$", "^fixed_?update$", "^late_?update$", "^on_?colli", "^on_?hit", "^on_?consume", "^on_?touch", "^hit$", "^hurt", "^damage$",
  "^take_?damage", "^take_?hit", "^get_?hit$", "^knock", "^resolve_?colli", "^handle_?colli", "^die$", "^kill$",
}
local DRAW_METHODS = fields.set_of("draw render")
local MAX_SUBJECTS = 4

---@type hitstop.Step
local OUTSIDE = { system = "love.update" }
local spent = 0

---Writes all that the running step has changed so far.
---@param is_thorough? boolean
function steps.sync(is_thorough)
  physics.sync()
  tables.look(is_thorough)
  trace.write(trace.author)
end

---Gathers the changes of an object, or of those that it points to, as a state of a state machine does to its owner.
---@param object any
local function look_at(object)
  local record = tables.record(object)
  if record then return tables.describe(record) end
  local node = type(object) == "table" and graph.known(object)
  if not node or #node.children > 2 * MAX_SUBJECTS then return end
  for _, child in ipairs(node.children) do
    record = tables.record(child.value)
    if record then tables.describe(record) end
  end
end

---@param is_wide boolean
---@param a any
---@param b any
local function write_changes(is_wide, a, b)
  if is_wide then return steps.sync() end
  physics.settle()
  look_at(a)
  if not rawequal(a, b) then look_at(b) end
  trace.write(trace.author)
end

---Writes what the running step has changed in two objects so far.
---@param a any
---@param b any
function steps.write_changes_of(a, b) write_changes(false, a, b) end

---Starts a step within the one that is running.
---@type fun(step: hitstop.Step, a?: any, b?: any): hitstop.Step?, boolean?
steps.enter = link.guard(function(step, a, b)
  local outer = trace.author
  if outer.is_declared or trace.frame == 0 then return nil end
  spent = spent + 2 * tables.cost()
  local is_wide = spent <= FIELDS_A_FRAME
  write_changes(is_wide, a, b)
  trace.author = step
  return outer, is_wide
end)

---@type fun(outer: hitstop.Step, is_wide?: boolean, a?: any, b?: any)
steps.leave = link.guard(function(outer, is_wide, a, b)
  -- A system that the game has named lasts to the end of the callback.
  if trace.author.is_declared then return end
  write_changes(is_wide, a, b)
  trace.author = outer
end)

local function after_step(outer, is_wide, a, b, ...)
  if outer then steps.leave(outer, is_wide, a, b) end
  return ...
end

---Returns a function that runs another as a step.
---@param system string
---@param original function
---@param holder? table the table that it is a field of
---@return function
function steps.wrap(system, original, holder)
  local step = { system = system, within = source.place_of(original) }
  local function wrapper(...)
    if not link.open then return original(...) end
    local a, b = ...
    if holder then
      walk.called[holder], walk.called[type(a) == "table" and a or holder] = trace.frame, trace.frame
    end
    local outer, is_wide = steps.enter(step, a, b)
    return after_step(outer, is_wide, a, b, original(...))
  end
  graph.originals[wrapper] = original
  return wrapper
end

local function after_draw(finish, ...)
  if finish then finish() end
  return ...
end

---@param original function
---@param holder table
---@return function
local function wrap_draw(original, holder)
  local function wrapper(...)
    if not link.open then return original(...) end
    local object = ...
    if type(object) ~= "table" then object = holder end
    local record = tables.record(object)
    if not (record and (record.layout or record.body)) then
      walk.called[object], walk.last_drawn = trace.frame, trace.frame
      return original(...)
    end
    return after_draw(steps.on_draw(record), original(...))
  end
  graph.originals[wrapper] = original
  return wrapper
end

local kinds = {} ---@type table<string, "step"|"draw"|false>

---@param name string
---@return "step"|"draw"|false
local function kind_of(name)
  if kinds[name] == nil then
    kinds[name] = DRAW_METHODS[name:lower()] and "draw" or false
    for _, pattern in ipairs(STEP_METHODS) do
      if name:lower():find(pattern) then kinds[name] = "step" end
    end
  end
  return kinds[name]
end

---@param holder table
---@param name_of fun(): string?
local function wrap_methods(holder, name_of)
  for key, method in next, holder do
    local kind = type(method) == "function" and type(key) == "string" and not graph.originals[method] and kind_of(key)
    if kind and source.place_of(method) then
      local owner = kind == "step" and name_of()
      rawset(holder, key, kind == "draw" and wrap_draw(method, holder) or steps.wrap(owner and owner .. "." .. key or key, method, holder))
    end
  end
end

local wrapped_classes = setmetatable({}, { __mode = "k" }) ---@type table<table, boolean>

---Makes steps of the methods of a table that has been found, and of its classes.
---@param node hitstop.Node
function steps.follow(node)
  local object = node.value
  if node.facts.is_class or node.facts.is_bump or node.is_ui or node.key == "" then return end
  wrap_methods(object, function() return type(node.key) == "string" and node.name or fields.singular(node.name or "") end)
  local class, is_own = fields.base_of(object), true
  while class and not wrapped_classes[class] and class ~= _G do
    wrapped_classes[class] = true
    wrap_methods(class, function() return is_own and facts.class_of(object) or facts.name_of_class(class) or node.name end)
    class, is_own = fields.base_of(class), false
  end
end

---Starts a system that the game has named.
---@param name string
---@param line? string
function steps.declare(name, line)
  steps.sync(true)
  trace.author = { system = name, line = line, is_declared = true }
end

local callbacks = love --[[@as table<string, function?>]]
local is_in_callback, has_updated = false, false

---@return boolean
local function has_own_loop() return callbacks.run ~= nil and source.place_of(callbacks.run) ~= nil end

---@type fun(name: string, callback: function): boolean?
local begin_callback = link.guard(function(name, callback)
  if is_in_callback then return false end
  if has_own_loop() then steps.sync() end
  is_in_callback, has_updated = true, has_updated or name == "update"
  trace.author = { system = "love." .. name, within = source.place_of(graph.originals[callback] or callback) }
  return true
end)

local end_callback = link.guard(function(name)
  steps.sync(name == "update" or name == "draw")
  is_in_callback, trace.author = false, has_updated and { system = "love.run" } or OUTSIDE
end)

local function after_callback(name, has_begun, ...)
  if has_begun then end_callback(name) end
  return ...
end

---@param name string
---@param original function
---@param callback? fun(): function? gives the game's function, if the original only calls it
---@return function
local function wrap_callback(name, original, callback)
  local function wrapper(...)
    local own = not callback and original or callback and callback()
    return after_callback(name, own and begin_callback(name, own), original(...))
  end
  graph.originals[wrapper] = original
  return wrapper
end

---Starts a frame. A game may replace its callbacks at any time.
function steps.begin_frame()
  spent, is_in_callback, has_updated, trace.author = 0, false, false, OUTSIDE
  for _, name in ipairs({ "update", "draw" }) do
    local callback = rawget(callbacks, name)
    if type(callback) == "function" and not graph.originals[callback] then callbacks[name] = wrap_callback(name, callback) end
  end
  local handlers = rawget(love, "handlers") or {}
  for name, handler in next, handlers do
    if type(handler) == "function" and not graph.originals[handler] then
      handlers[name] = wrap_callback(name, handler, function() return rawget(callbacks, name) end)
    end
  end
end

---Writes what has changed outside any callback.
function steps.end_frame()
  if has_own_loop() then walk.note_locals() end
  if has_own_loop() or not has_updated or is_in_callback then steps.sync(true) end
end

trace.author = OUTSIDE

return steps
