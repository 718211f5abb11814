-- Hitstop adapter for LÖVE: gives the game each frame's input, as events and as state.
--
-- The player's own events are first made into Controls, and the game is played from those. So a replay gives it just the same events.

local here = (...):gsub("input$", "")
local controls = require(here .. "controls") ---@module "hitstop.controls"
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local pads = require(here .. "pads") ---@module "hitstop.pads"
local source = require(here .. "source") ---@module "hitstop.source"
local tester = require(here .. "tester") ---@module "hitstop.tester"
local trace = require(here .. "trace") ---@module "hitstop.trace"

local input = {}

local keyboard, mouse = love.keyboard, love.mouse
local pump, poll = love.event.pump, love.event.poll
local next_real_event = poll()
-- A pad that the game has not taken this many frames after it is first played will not be read.
local PATIENT_FRAMES = 2
local MAX_FINGERS = 10

local from_player, from_system, queue = {}, {}, {} ---@type table[], table[], table[] the last is what the game has yet to get
local known = {} ---@type table<string, boolean>
local scancodes = {} ---@type table<string, string> of the keys that are down, or were last
local mouse_x, mouse_y ---@type number?, number?
local fingers = {} ---@type table<integer, number[]>
local pad_played_at = {} ---@type table<integer, integer>
local is_scripted = false

---@param name unknown
---@return boolean
local function is_key(name) return keyboard ~= nil and pcall(keyboard.getScancodeFromKey, name) end

---@type hitstop.InputState
local state = {
  down = {},
  axes = {},
  learn = function(button, axis)
    local name = button or axis --[[@as string]]
    if known[name] then return end
    known[name] = true
    -- Escape usually quits, which is no use to a search.
    if axis or name ~= "escape" and (name:find("^mouse%d$") or name:find("^pad%d:") or is_key(name)) then
      link.say({ link = "inputs", buttons = button and { button }, axes = axis and { axis } })
    end
  end,
}

local function learn_mouse()
  state.learn(nil, "mouseX")
  state.learn(nil, "mouseY")
end

---Takes in the system's events, which keeps the window alive while the game is held. Reports whether one says to quit.
---@return boolean
function input.collect()
  pump()
  local quit = false
  while true do
    local event = { next_real_event() }
    if not event[1] then return quit end
    table.insert(controls.is_players(event[1]) and from_player or from_system, event)
    quit = quit or event[1] == "quit"
  end
end

local function send(...) queue[#queue + 1] = { ... } end

---@param set table<string, any>
---@return string[]
local function sorted(set)
  local list = {}
  for name in pairs(set) do
    list[#list + 1] = name
  end
  table.sort(list)
  return list
end

---Returns the place of a key. With no word on that it is where a US keyboard has it, whatever this machine's layout is.
---@param key string
---@return string
local function scancode_of(key)
  return scancodes[key] or pcall(keyboard.getKeyFromScancode, key) and key or keyboard.getScancodeFromKey(key)
end

---@param name string
---@return number, number
local function point_of(name)
  local width, height = controls.window_size()
  local x, y = state.axes[name .. "X"] or 0, state.axes[name .. "Y"] or 0
  return math.floor((x + 1) * width / 2 + 0.5), math.floor((y + 1) * height / 2 + 0.5)
end

---@param number integer
---@param callback string
local function send_from_pad(number, callback, ...) send(callback, pads.for_event(number, callback), ...) end

---@param number integer
---@param part string
---@param is_down boolean
local function tell_pad(number, part, is_down)
  local button, hat = tonumber(part:match("^:button(%d+)$")), tonumber(part:match("^:hat(%d+)"))
  if part == "" then return send_from_pad(number, is_down and "joystickadded" or "joystickremoved") end
  pad_played_at[number] = pad_played_at[number] or trace.frame
  if button then return send_from_pad(number, is_down and "joystickpressed" or "joystickreleased", button) end
  if hat then return send_from_pad(number, "joystickhat", hat, pads.get(number):getHat(hat)) end
  send_from_pad(number, is_down and "gamepadpressed" or "gamepadreleased", part:sub(2))
end

---@param number integer
---@param is_down boolean
local function tell_finger(number, is_down)
  local at = is_down and { point_of("touch" .. number) } or fingers[number] or { 0, 0 }
  fingers[number] = is_down and at or nil
  send(is_down and "touchpressed" or "touchreleased", number, at[1], at[2], 0, 0, 1)
end

---Sends the event for a button's change.
---@param name string
---@param is_down boolean
local function tell(name, is_down)
  local button, finger = tonumber(name:match("^mouse(%d+)$")), tonumber(name:match("^touch(%d+)$"))
  local pad, part = name:match("^pad(%d+)(.*)$")
  local event = is_down and "keypressed" or "keyreleased"
  if button then
    send(is_down and "mousepressed" or "mousereleased", mouse_x, mouse_y, button, false, state.axes.mouseClicks or 1)
  elseif finger then
    tell_finger(finger, is_down)
  elseif pad and love.joystick then
    tell_pad(tonumber(pad) --[[@as integer]], part, is_down)
  elseif name == "unfocused" or name == "mouseOutside" then
    send(name == "unfocused" and "focus" or "mousefocus", not is_down)
  elseif name:find("^scancode:.") then
    send(event, "unknown", name:sub(#"scancode:" + 1), false)
  elseif is_key(name) then
    send(event, name, scancode_of(name), false)
  else
    trace.problem(("the input %q was played, and LÖVE has none of that name"):format(name), 'use a key such as "left", or "mouse1"')
  end
end

---Sends the events for all that has moved.
---@param before table<string, number?>
local function tell_axes(before)
  local axes = state.axes
  local x, y = point_of("mouse")
  local dx, dy = x - (mouse_x or x), y - (mouse_y or y)
  if axes.mouseDX or axes.mouseDY then
    dx, dy = axes.mouseDX or 0, axes.mouseDY or 0
  end
  if dx ~= 0 or dy ~= 0 then send("mousemoved", x, y, dx, dy, false) end
  mouse_x, mouse_y = x, y
  if axes.wheelX or axes.wheelY then send("wheelmoved", axes.wheelX or 0, axes.wheelY or 0) end
  for number = 1, MAX_FINGERS do
    local at = state.down["touch" .. number] and fingers[number]
    if at then
      x, y = point_of("touch" .. number)
      if x ~= at[1] or y ~= at[2] then send("touchmoved", number, x, y, x - at[1], y - at[2], 1) end
      fingers[number] = { x, y }
    end
  end
  local moved = {}
  for _, values in ipairs({ before, axes }) do
    for name in pairs(values) do
      moved[name] = love.joystick and before[name] ~= axes[name] and name:find("^pad%d+:") or nil
    end
  end
  for _, name in ipairs(sorted(moved)) do
    local pad, axis = name:match("^pad(%d+):(.*)$")
    local number, raw = tonumber(pad) --[[@as integer]], tonumber(axis:match("^axis(%d+)$"))
    pad_played_at[number] = pad_played_at[number] or trace.frame
    send_from_pad(number, raw and "joystickaxis" or "gamepadaxis", raw or axis, axes[name] or 0)
  end
end

---Sends the game the events that take it to this input.
---@param hold string[]
---@param axes table<string, number>
local function play(hold, axes)
  local was_down, old_axes, down, once = state.down, state.axes, {}, {}
  for _, name in ipairs(hold) do
    local scancode, key = name:match("^scancode:(..-)=(.+)$")
    if scancode then
      scancodes[key] = scancode
    elseif name:find("^tap:") or name:find("^text:") or name:find("^repeat:") then
      once[#once + 1] = name
    else
      down[name] = true
      -- A pad whose button is played is plugged in.
      down[name:match("^(pad%d+):") or name] = true
    end
  end
  for name in pairs(axes) do
    local pad = name:match("^(pad%d+):")
    if pad then down[pad] = true end
  end
  state.down, state.axes = down, axes
  tell_axes(old_axes)
  for _, name in ipairs(sorted(was_down)) do
    if not down[name] then tell(name, false) end
  end
  for _, name in ipairs(sorted(down)) do
    if not was_down[name] then tell(name, true) end
  end
  for _, entry in ipairs(once) do
    local kind, name = entry:match("^(%a+):(.*)$")
    if kind == "tap" then
      tell(name, not down[name])
      tell(name, down[name] == true)
    elseif kind == "repeat" and is_key(name) then
      send("keypressed", name, scancode_of(name), true)
    elseif kind == "text" then
      for character in name:gmatch(".[\128-\191]*") do
        send("textinput", character)
      end
    end
  end
end

---Keys and the mouse are answered by us, and so always take. A pad takes only if the game has it.
local function check_pads()
  for number, frame in pairs(pad_played_at) do
    if is_scripted and pads.was_asked and trace.frame - frame == PATIENT_FRAMES and not pads.is_known_to_the_game(number) then
      trace.problem(("pad%d was played, but the game asked for its joysticks only as it loaded, before that was known"):format(number),
        "take the joystick in love.joystickadded, or call love.joystick.getJoysticks() in love.update", "error")
    end
  end
end

---Gives the game this frame's input: the inspector's, or else the player's.
---@param given? hitstop.Controls
function input.begin_frame(given)
  is_scripted = given ~= nil
  local players = controls.take(from_player)
  local hold, axes = {}, {}
  for _, name in ipairs((given or players).hold or {}) do
    hold[#hold + 1] = name
  end
  table.sort(hold)
  for name, value in pairs((given or players).axes or {}) do
    axes[name] = value ~= 0 and value or nil
  end
  -- What a game has not polled by now, it never will.
  queue, from_system = from_system, {}
  play(hold, axes)
  check_pads()
  tester.hear(hold)
  trace.resource("Controls", '{"hold":' .. json.encode(hold) .. ',"axes":' .. (next(axes) and json.encode(axes) or "{}") .. "}")
end

---Hands the input back to the player for good.
function input.let_go()
  is_scripted = false
  input.begin_frame()
end

---Tells the inspector the inputs that the game seems to have, once it has loaded.
function input.announce()
  if link.mode ~= "file" then source.each_key(state.learn) end
  local callbacks = love --[[@as table<string, function?>]]
  if callbacks.mousepressed or callbacks.mousereleased then state.learn("mouse1") end
  if callbacks.mousepressed or callbacks.mousereleased or callbacks.mousemoved then learn_mouse() end
  if callbacks.wheelmoved then state.learn(nil, "wheelY") end
end

---Has a function of LÖVE's answered by another while the link is open.
---@param module? table
---@param name string
---@param answer function
local function answer_with(module, name, answer)
  local original = module and module[name]
  if not (module and original) then return end
  module[name] = function(...)
    if link.open then return answer(original, ...) end
    return original(...)
  end
end

---@param is_down fun(argument: any): boolean
---@return function
local function any_of(is_down)
  return function(original, ...)
    original(...) -- it refuses bad arguments
    local found = false
    for _, argument in ipairs(type((...)) == "table" and ... or { ... }) do
      found = is_down(argument) or found
    end
    return found
  end
end

---@param name string
---@return boolean
local function is_down(name)
  state.learn(name)
  return state.down[name] == true
end

---@param scancode string
---@return boolean
local function is_scancode_down(scancode)
  state.learn(scancode)
  for name in pairs(state.down) do
    if (scancodes[name] or name) == scancode or name == "scancode:" .. scancode then return true end
  end
  return false
end

---@return number, number
local function mouse_position()
  learn_mouse()
  if mouse_x and mouse_y then return mouse_x, mouse_y end
  return point_of("mouse")
end

local function patch_mouse()
  if link.mode == "play" or link.mode == "file" then controls.place("mouse", mouse.getPosition()) end
  answer_with(mouse, "isDown", any_of(function(button) return is_down("mouse" .. button) end))
  answer_with(mouse, "getPosition", mouse_position)
  answer_with(mouse, "getX", function() return (mouse_position()) end)
  answer_with(mouse, "getY", function() return select(2, mouse_position()) end)
  answer_with(mouse, "setPosition", function(original, x, y)
    mouse_x, mouse_y = math.floor(x), math.floor(y)
    controls.place("mouse", mouse_x, mouse_y)
    if not is_scripted then original(x, y) end
  end)
  -- A run that nobody watches must not take the user's pointer.
  for _, name in ipairs(link.mode == "headless" and { "RelativeMode", "Grabbed" } or {}) do
    local is_on = false
    answer_with(mouse, "set" .. name, function(_, on)
      is_on = on
      return true
    end)
    answer_with(mouse, name == "Grabbed" and "isGrabbed" or "get" .. name, function() return is_on end)
  end
end

local function next_event()
  if queue[1] then return unpack(table.remove(queue, 1), 1, 8) end
  return next_real_event()
end

function input.install()
  local events = love.event --[[@as table<string, function>]]
  function events.poll() return next_event end
  answer_with(events, "clear", function(original)
    queue = {}
    original()
  end)
  answer_with(keyboard, "isDown", any_of(is_down))
  answer_with(keyboard, "isScancodeDown", any_of(is_scancode_down))
  answer_with(love.window, "hasFocus", function() return not state.down.unfocused end)
  answer_with(love.window, "hasMouseFocus", function() return not state.down.mouseOutside end)
  answer_with(love.touch, "getTouches", function()
    local list = {}
    for number = 1, MAX_FINGERS do
      list[#list + 1] = fingers[number] and number
    end
    return list
  end)
  answer_with(love.touch, "getPosition", function(original, id)
    if fingers[id] then return unpack(fingers[id]) end
    return original(id)
  end)
  answer_with(love.touch, "getPressure", function(original, id) return fingers[id] and 1 or original(id) end)
  if mouse then patch_mouse() end
  if love.joystick then pads.install(state) end
end

return input
