-- Hitstop adapter for LÖVE: ends a frame, obeys the inspector and begins the next in love.event.pump, which every love.run calls.

local here = (...):gsub("loop$", "")
local clock = require(here .. "clock") ---@module "hitstop.clock"
local input = require(here .. "input") ---@module "hitstop.input"
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local physics = require(here .. "physics") ---@module "hitstop.physics"
local screen = require(here .. "screen") ---@module "hitstop.screen"
local tables = require(here .. "tables") ---@module "hitstop.tables"
local trace = require(here .. "trace") ---@module "hitstop.trace"

local loop = {}

local DEFAULT_SYSTEM = "love.update"
-- How often a held game sees to its window, and how long one that is ending waits for the inspector to take the rest.
local WAKE_SECONDS, PARTING_SECONDS = 0.02, 2

local held = link.mode == "held" or link.mode == "headless"
local system, system_line = DEFAULT_SYSTEM, nil

---Writes what the running system has changed so far.
function loop.sync()
  if physics.is_stepping() then return end
  physics.sync(system, system_line)
  tables.look()
  trace.step(system, system_line)
end

---@param name string
---@param line? string
function loop.begin_system(name, line)
  loop.sync()
  system, system_line = name, line
end

---Writes an event as the work of the running system, or of the calling file if the game names none.
---@param event table<string, hitstop.Json>
function loop.report(event) physics.report(event, system ~= DEFAULT_SYSTEM and system or nil) end

---@param command hitstop.Command
---@return string? error
local function set(command)
  local entity = trace.entities[command.entity or ""]
  if not entity then return "there is no entity " .. tostring(command.entity) end
  local change, vector, scalar, old = entity.place, "position", "rotation", entity.angle
  local fields = { position = { entity.x, entity.y } } ---@type table<string, any>
  if command.component == "Velocity" then
    change, vector, scalar, old = entity.vx and entity.launch, "linear", "angular", entity.spin
    fields = { linear = { entity.vx, entity.vy } }
  end
  fields[scalar] = old
  local refusal = "only a body's position, rotation and velocity can be set, to numbers"
  local values = command.field and { [command.field] = command.value } or command.value
  if not change or type(values) ~= "table" or command.component ~= "Velocity" and command.component ~= "Transform" then return refusal end
  for field, value in pairs(values) do
    if type(value) ~= type(fields[field]) then return refusal end
    fields[field] = value
  end
  local x, y = unpack(fields[vector])
  if type(x) ~= "number" or type(y) ~= "number" then return refusal end
  change(x, y, fields[scalar])
  physics.settle("(edit)")
  tables.look()
  trace.step("(edit)")
end

---Obeys a command other than "step".
---@param command hitstop.Command
local function obey(command)
  local verb = command["do"]
  if verb == "play" then
    held = false
  elseif verb == "bye" then
    if command.error then io.stderr:write("Hitstop: ", command.error, "\n") end
    link.close()
  elseif verb == "pause" then
    held = true
    link.say({ link = "reply" })
  elseif verb == "set" then
    link.say({ link = "reply", error = set(command) })
  else
    link.say({ link = "reply", error = "the adapter for LÖVE cannot " .. tostring(verb) })
  end
end

---Waits until a frame may be played, and returns the step that asks for it, if one does.
---@return hitstop.Command?
local function next_step()
  local wait = 0
  while link.open do
    local command = link.receive(wait)
    wait = 0
    if command and command["do"] == "step" then
      held = true
      return command
    elseif command then
      obey(command)
    elseif not held or input.collect() then
      return nil
    else
      link.flush()
      wait = WAKE_SECONDS
    end
  end
end

local function end_frame()
  loop.begin_system(DEFAULT_SYSTEM)
  screen.end_frame()
  trace.step("love.draw")
  link.say({ link = "end", frame = trace.frame })
  link.flush()
end

---@type fun(message: unknown)
local report_crash = link.guard(function(message)
  physics.settle()
  trace.event(json.encode({ type = "Panic", message = tostring(message), stack = debug.traceback("", 6) }))
  trace.step(system, system_line)
  link.drain(PARTING_SECONDS)
  link.close()
end)

local our_handler

---Reports the game's errors. A game may set its own handler at any time while it loads.
local function watch_errors()
  local callbacks = love --[[@as table<string, function>]]
  local handler = callbacks.errorhandler or callbacks.errhand
  if handler == our_handler then return end
  function our_handler(message)
    report_crash(message)
    if link.mode ~= "headless" then return handler(message) end
    io.stderr:write(debug.traceback("Error: " .. tostring(message), 2), "\n")
    os.exit(1)
  end
  callbacks[callbacks.errorhandler and "errorhandler" or "errhand"] = our_handler
end

local next_frame = link.guard(function()
  if trace.frame == 0 then
    watch_errors()
    input.announce()
  end
  end_frame()
  local quitting = input.collect()
  if quitting then link.drain(PARTING_SECONDS) end
  local step = not quitting and next_step() or nil
  if not link.open then return end
  trace.frame = trace.frame + 1
  clock.hurried = link.mode == "headless" or step ~= nil and link.has_more()
  trace.resource("Time", json.encode({ dt = clock.begin_frame(step and (step.dt or (1 / clock.TICK_RATE))) }))
  input.begin_frame(step and step.input)
  trace.step("(input)", nil, true)
  screen.begin_frame()
end)

function loop.install()
  link.write('{"trace":1,"tickRate":' .. clock.TICK_RATE .. "}")
  trace.resource("Setup", json.encode({ seed = clock.install() }))
  input.install()
  screen.install()
  if love.physics then physics.install() end
  watch_errors()

  local events = love.event --[[@as table<string, function>]]
  local pump, parted = events.pump, false
  function events.pump()
    if parted then return pump() end
    next_frame()
    if link.open then return end
    if link.mode == "headless" then os.exit(0) end
    parted = true
    pcall(input.let_go)
  end

  local log = link.guard(function(...)
    local words = {}
    for i = 1, select("#", ...) do
      words[i] = tostring((select(i, ...)))
    end
    loop.report({ type = "Log", message = table.concat(words, " ") })
  end)
  local original = print
  rawset(_G, "print", function(...)
    log(...)
    return original(...)
  end)
end

return loop
