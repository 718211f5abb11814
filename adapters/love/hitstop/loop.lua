-- Hitstop adapter for LÖVE: ends a frame, obeys the inspector and begins the next in love.event.pump, which every love.run calls.

local here = (...):gsub("loop$", "")
local art = require(here .. "art") ---@module "hitstop.art"
local bump = require(here .. "bump") ---@module "hitstop.bump"
local clock = require(here .. "clock") ---@module "hitstop.clock"
local contacts = require(here .. "contacts") ---@module "hitstop.contacts"
local edits = require(here .. "edits") ---@module "hitstop.edits"
local fields = require(here .. "fields") ---@module "hitstop.fields"
local input = require(here .. "input") ---@module "hitstop.input"
local json = require(here .. "json") ---@module "hitstop.json"
local layout = require(here .. "layout") ---@module "hitstop.layout"
local link = require(here .. "link") ---@module "hitstop.link"
local physics = require(here .. "physics") ---@module "hitstop.physics"
local screen = require(here .. "screen") ---@module "hitstop.screen"
local steps = require(here .. "steps") ---@module "hitstop.steps"
local tables = require(here .. "tables") ---@module "hitstop.tables"
local tester = require(here .. "tester") ---@module "hitstop.tester"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local walk = require(here .. "walk") ---@module "hitstop.walk"

local loop = {}

local MAX_BUTTONS = 32
-- How often a held game sees to its window, and how long one that is ending waits for the inspector to take the rest.
local WAKE_SECONDS, PARTING_SECONDS = 0.02, 2

local held = link.mode == "held" or link.mode == "headless"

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
    link.say({ link = "reply", error = edits.set(command) })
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

---Lists the buttons that the game keeps as tables with a rectangle, for a search to click.
local function list_buttons()
  local list, width, height = {}, 0, 0
  if love.graphics and love.graphics.isActive() then
    width, height = love.graphics.getDimensions()
  end
  for _, node in ipairs(tables.buttons) do
    local found = #list < MAX_BUTTONS and fields.get(node.value, "visible") ~= false and layout.of(node.value)
    local x, y, w, h
    if found then
      x, y, w, h = layout.read(found, node.value)
    end
    if x and w and width > 0 then
      local name = fields.first(node.value, { "text", "label", "caption", "title", "name" }, "string") or node.name
      list[#list + 1] = { name = name, at = { (2 * x + w) / width - 1, (2 * y + h) / height - 1 } }
    end
  end
  if list[1] or trace.has_resource("Clickable") then trace.resource("Clickable", json.encode(list)) end
end

local function end_frame()
  steps.end_frame()
  list_buttons()
  screen.end_frame()
  trace.step("love.draw")
  link.say({ link = "end", frame = trace.frame })
  link.flush()
  tester.end_frame(trace.frame)
end

---@type fun(message: unknown)
local report_crash = link.guard(function(message)
  local stack = debug.traceback("", 6)
  pcall(steps.sync)
  trace.event(json.encode({ type = "Panic", message = tostring(message), stack = stack }))
  trace.write(trace.author)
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
  if quitting then
    link.drain(PARTING_SECONDS)
    tester.finish()
  end
  local step = not quitting and next_step() or nil
  if not link.open then return end
  trace.frame = trace.frame + 1
  clock.hurried = link.mode == "headless" or step ~= nil and link.has_more()
  trace.resource("Time", json.encode({ dt = clock.begin_frame(step and (step.dt or (1 / clock.TICK_RATE))) }))
  input.begin_frame(step and step.input)
  trace.step("(input)", nil, true)
  screen.begin_frame()
  steps.begin_frame()
end)

---@param message string
local function report_failure(message)
  trace.problem("the adapter stopped at an error of its own: " .. message,
    "report this to Hitstop; hitstop.discover(false) may avoid it", "error")
  trace.write(trace.author)
  link.drain(PARTING_SECONDS)
end

---@param node hitstop.Node
local function follow(node)
  if node.facts.is_bump then bump.follow(node.value) end
  steps.follow(node)
end

function loop.install()
  local engine = ("LÖVE %d.%d"):format(love.getVersion())
  link.write(json.encode({ trace = 1, tickRate = clock.TICK_RATE, adapter = { name = "love", version = 2, engine = engine } }))
  link.on_failure, tables.on_found, steps.on_draw = report_failure, follow, art.begin_object
  walk.install()
  trace.resource("Setup", json.encode({ seed = clock.install() }))
  input.install()
  screen.install()
  if love.physics then
    physics.install()
    contacts.install()
  end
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
    physics.report({ type = "Log", message = table.concat(words, " ") })
  end)
  local original = print
  rawset(_G, "print", function(...)
    log(...)
    return original(...)
  end)
end

return loop
