-- Hitstop adapter for LÖVE: stand-ins for gamepads, which answer from the frame's Controls, so that a replay needs no real one.

local here = (...):gsub("pads$", "")
local controls = require(here .. "controls") ---@module "hitstop.controls"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local link = require(here .. "link") ---@module "hitstop.link"

---@class hitstop.InputState
---@field down table<string, boolean?>
---@field axes table<string, number?>
---@field learn fun(button?: string, axis?: string)

local pads = {}

local MAX_PADS, AXES = 8, 6
-- What a pad answers when there is no real one behind it.
local ABSENT = {
  isGamepad = true, getName = "Hitstop", getGUID = ("0"):rep(32), getAxisCount = AXES, getButtonCount = 15, getHatCount = 1,
  isVibrationSupported = false, setVibration = false, getVibration = 0, type = "Joystick", release = false,
}

local state ---@type hitstop.InputState
local stand_ins = {} ---@type table[]
local is_handed_out = {} ---@type table<integer, boolean>

---@type table<string, fun(name: string, ...): ...>
local ANSWERS = {}

local function any_down(prefix, ...)
  local is_down = false
  for _, button in ipairs(type((...)) == "table" and ... or { ... }) do
    state.learn(prefix .. button)
    is_down = is_down or state.down[prefix .. button] == true
  end
  return is_down
end

local function axis(name)
  state.learn(nil, name)
  return state.axes[name] or 0
end

function ANSWERS.isConnected(name) return state.down[name] == true end

function ANSWERS.isDown(name, ...) return any_down(name .. ":button", ...) end

function ANSWERS.isGamepadDown(name, ...) return any_down(name .. ":", ...) end

function ANSWERS.getAxis(name, number) return axis(name .. ":axis" .. number) end

function ANSWERS.getGamepadAxis(name, which) return axis(name .. ":" .. which) end

function ANSWERS.getAxes(name)
  local values = {}
  for i = 1, AXES do
    values[i] = state.axes[name .. ":axis" .. i] or 0
  end
  return unpack(values)
end

function ANSWERS.getHat(name, hat)
  local direction = ("lrud"):gsub(".", function(side) return state.down[name .. ":hat" .. hat .. side] and side or "" end)
  return direction == "" and "c" or direction
end

function ANSWERS.getID(name)
  local number = tonumber(name:sub(4))
  return number, number
end

function ANSWERS.typeOf(_, name) return name == "Joystick" or name == "Object" end

---Returns the pad with this number, which is the same object every time.
---@param number integer
---@return table
function pads.get(number)
  if not stand_ins[number] then
    local pad, real_methods = {}, debug.getregistry().Joystick or {}
    for method in pairs(real_methods) do
      pad[method] = not method:find("^__") and function(_, ...)
        local real = controls.real_pad(number)
        if ANSWERS[method] and (link.open or not real) then return ANSWERS[method]("pad" .. number, ...) end
        if real then return real[method](real, ...) end
        return ABSENT[method]
      end or nil
    end
    stand_ins[number] = pad
    graph.exclude(pad)
  end
  return stand_ins[number]
end

---Returns the pad that an event carries.
---@param number integer
---@param callback string
---@return table
function pads.for_event(number, callback)
  is_handed_out[number] = is_handed_out[number] or rawget(love, callback) ~= nil
  return pads.get(number)
end

---Reports whether the game has been given this pad, and so can read it.
---@param number integer
---@return boolean
function pads.is_known_to_the_game(number) return is_handed_out[number] == true end

---Whether the game has asked for its pads and been given fewer than it is now played with.
pads.was_asked = false

---@param shared hitstop.InputState
function pads.install(shared)
  state = shared
  local module = love.joystick --[[@as table<string, function>]]
  local get_joysticks = module.getJoysticks
  -- A run that starts held is a replay, to which a real pad must make no difference.
  for _, joystick in ipairs((link.mode == "play" or link.mode == "file") and get_joysticks() or {}) do
    state.down["pad" .. controls.connect(joystick)] = true
  end
  function module.getJoysticks()
    if not link.open then return get_joysticks() end
    local list = {}
    pads.was_asked = true
    for number = 1, MAX_PADS do
      if state.down["pad" .. number] then
        list[#list + 1], is_handed_out[number] = pads.get(number), true
      end
    end
    return list
  end
  function module.getJoystickCount() return #module.getJoysticks() end
end

return pads
