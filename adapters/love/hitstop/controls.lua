-- Hitstop adapter for LÖVE: turns the player's events into each frame's Controls.

---@class hitstop.Controls
---@field hold? string[]
---@field axes? table<string, number>

local controls = {}

local held, axes = {}, {} ---@type table<string, boolean?>, table<string, number?> what lasts from frame to frame
local pads, fingers = {}, {} ---@type love.Joystick[], any[] by their numbers, from 1

---What has happened in the frame being made.
---@class hitstop.Frame
---@field changes table<string, integer> how often each button has changed
---@field once table<string, boolean> what acts in this frame alone
---@field sums table<string, number>
---@field text string
---@field is_placed? boolean a button or a finger has acted where the pointer now is

---@param list any[]
---@param item any
---@return integer
local function number_of(list, item)
  for i = 1, table.maxn(list) do
    if rawequal(list[i], item) then return i end
  end
  local free = 1
  while list[free] ~= nil do
    free = free + 1
  end
  list[free] = item
  return free
end

---Returns a real gamepad by its number.
---@param number integer
---@return love.Joystick?
function controls.real_pad(number) return pads[number] end

---@param joystick love.Joystick
---@return string
local function pad_name(joystick) return "pad" .. number_of(pads, joystick) end

---Notes a gamepad that was plugged in before the game started.
---@param joystick love.Joystick
---@return integer
function controls.connect(joystick)
  held[pad_name(joystick)] = true
  return number_of(pads, joystick)
end

---@return number, number
function controls.window_size()
  if love.graphics and love.window and love.window.isOpen() then return love.graphics.getDimensions() end
  return 2, 2
end

---@param name string
---@param x number
---@param y number
function controls.place(name, x, y)
  local width, height = controls.window_size()
  axes[name .. "X"], axes[name .. "Y"] = 2 * x / width - 1, 2 * y / height - 1
end

---Changes a button, unless the frame cannot hold another change of it.
---@param frame hitstop.Frame
---@param name string
---@param is_down boolean
---@return boolean
local function press(frame, name, is_down)
  if (held[name] == true) == is_down then return true end
  if frame.changes[name] == 2 then return false end
  held[name], frame.changes[name] = is_down or nil, (frame.changes[name] or 0) + 1
  return true
end

---@param frame hitstop.Frame
---@param name string
---@param amount number
local function add(frame, name, amount) frame.sums[name] = (frame.sums[name] or 0) + amount end

---Each takes an event into the frame, and returns false if it must wait for the next.
---@type table<string, fun(frame: hitstop.Frame, ...): boolean?>
local TAKE = {}

---A key is named by what is printed on it. Where its place has another name, as on AZERTY, that is recorded too.
local function take_key(frame, key, scancode, is_down)
  local name = key == "unknown" and "scancode:" .. scancode or key
  if not press(frame, name, is_down) then return false end
  if name == key and key ~= scancode then
    local alias = "scancode:" .. scancode .. "=" .. key
    held[alias], frame.once[alias] = is_down or nil, is_down or frame.once[alias]
  end
end

function TAKE.keypressed(frame, key, scancode, is_repeat)
  if not is_repeat then return take_key(frame, key, scancode, true) end
  -- SDL repeats a key whether the game wants that or not, and LÖVE passes on only those that it does.
  frame.once["repeat:" .. key] = true
end

function TAKE.keyreleased(frame, key, scancode) return take_key(frame, key, scancode, false) end

function TAKE.textinput(frame, text) frame.text = frame.text .. text end

local function take_button(frame, x, y, button, presses, is_down)
  if not press(frame, "mouse" .. button, is_down) then return false end
  if not frame.is_placed then controls.place("mouse", x, y) end
  frame.is_placed, frame.sums.mouseClicks = true, presses and presses > 1 and presses or frame.sums.mouseClicks
end

function TAKE.mousepressed(frame, x, y, button, _, presses) return take_button(frame, x, y, button, presses, true) end

function TAKE.mousereleased(frame, x, y, button, _, presses) return take_button(frame, x, y, button, presses, false) end

function TAKE.mousemoved(frame, x, y, dx, dy)
  if frame.is_placed then return false end
  controls.place("mouse", x, y)
  add(frame, "mouseDX", dx)
  add(frame, "mouseDY", dy)
end

function TAKE.wheelmoved(frame, x, y)
  add(frame, "wheelX", x)
  add(frame, "wheelY", y)
end

function TAKE.focus(frame, has_focus) return press(frame, "unfocused", not has_focus) end

function TAKE.mousefocus(frame, is_inside) return press(frame, "mouseOutside", not is_inside) end

function TAKE.touchpressed(frame, id, x, y)
  local name = "touch" .. number_of(fingers, id)
  if frame.changes[name] then return false end
  controls.place(name, x, y)
  return press(frame, name, true)
end

function TAKE.touchmoved(frame, id, x, y)
  local name = "touch" .. number_of(fingers, id)
  if frame.changes[name] then return false end
  controls.place(name, x, y)
end

function TAKE.touchreleased(frame, id)
  local number = number_of(fingers, id)
  fingers[number] = nil
  return press(frame, "touch" .. number, false)
end

function TAKE.joystickadded(frame, joystick) return press(frame, pad_name(joystick), true) end

function TAKE.joystickremoved(frame, joystick)
  local name = pad_name(joystick)
  for _, state in ipairs({ held, axes }) do
    for key in pairs(state) do
      if key:sub(1, #name + 1) == name .. ":" then state[key] = nil end
    end
  end
  return press(frame, name, false)
end

function TAKE.gamepadpressed(frame, joystick, button) return press(frame, pad_name(joystick) .. ":" .. button, true) end

function TAKE.gamepadreleased(frame, joystick, button) return press(frame, pad_name(joystick) .. ":" .. button, false) end

function TAKE.joystickpressed(frame, joystick, button) return press(frame, pad_name(joystick) .. ":button" .. button, true) end

function TAKE.joystickreleased(frame, joystick, button) return press(frame, pad_name(joystick) .. ":button" .. button, false) end

function TAKE.gamepadaxis(_, joystick, axis, value) axes[pad_name(joystick) .. ":" .. axis] = value end

function TAKE.joystickaxis(_, joystick, axis, value) axes[pad_name(joystick) .. ":axis" .. axis] = value end

function TAKE.joystickhat(_, joystick, hat, direction)
  for side in ("lrud"):gmatch(".") do
    held[("%s:hat%d%s"):format(pad_name(joystick), hat, side)] = direction:find(side) and true or nil
  end
end

---Reports whether an event of this name comes from the player.
---@param name string
---@return boolean
function controls.is_players(name) return TAKE[name] ~= nil end

---Takes as many of the player's events as one frame can hold, in order, and returns that frame's input.
---@param events table[]
---@return hitstop.Controls
function controls.take(events)
  local frame = { changes = {}, once = {}, sums = {}, text = "" }
  while events[1] and TAKE[events[1][1]](frame, unpack(events[1], 2, 8)) ~= false do
    table.remove(events, 1)
  end
  local hold, values = {}, frame.sums
  for name in pairs(held) do
    frame.once[name] = true
  end
  for name, count in pairs(frame.changes) do
    frame.once["tap:" .. name] = count == 2 or nil
  end
  frame.once["text:" .. frame.text] = frame.text ~= "" or nil
  for name in pairs(frame.once) do
    hold[#hold + 1] = name
  end
  for name, value in pairs(axes) do
    local finger = name:match("^(touch%d+)[XY]$")
    if not finger or held[finger] or frame.changes[finger] then values[name] = value end
  end
  return { hold = hold, axes = values }
end

return controls
