-- Hitstop adapter for LÖVE: records the keyboard and the mouse, or plays them, both as events and as state.

local here = (...):gsub("input$", "")
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local source = require(here .. "source") ---@module "hitstop.source"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---@class hitstop.Controls
---@field hold? string[] key constants, and "mouse1" for the first button
---@field axes? table<string, number> mouseX and mouseY, from -1 to 1 across the window

local input = {}

local keyboard, mouse = love.keyboard, love.mouse
local pump, poll, push = love.event.pump, love.event.poll, love.event.push
local mouse_position = mouse and mouse.getPosition

local waiting = {} ---@type table[] events that the game has yet to get
-- The buttons that the player holds, those that the game has been told are held, and those that count as down in this frame.
local physical, told, down = {}, {}, {} ---@type table<string, true?>, table<string, true?>, table<string, true?>
local known, reads_mouse = {}, false
local scripted, mouse_x, mouse_y = false, 0, 0

-- The events that come from the player, and so give way to played inputs.
local PLAYERS = {
  keypressed = true, keyreleased = true, textinput = true, mousepressed = true, mousereleased = true, mousemoved = true,
  wheelmoved = true, focus = true, mousefocus = true,
}

---@param name unknown
---@return string?
local function scancode_of(name)
  local ok, scancode = pcall(keyboard and keyboard.getScancodeFromKey, name)
  return ok and scancode or nil
end

---@param name string
local function learn(name)
  if known[name] then return end
  known[name] = true
  -- Escape usually quits, which is no use to a search.
  if name ~= "escape" and (name:find("^mouse%d$") or scancode_of(name)) then link.say({ link = "inputs", buttons = { name } }) end
end

local function learn_mouse()
  if not reads_mouse and mouse then
    reads_mouse = true
    link.say({ link = "inputs", axes = { "mouseX", "mouseY" } })
  end
end

---Takes in the system's events, which keeps the window alive while the game is held. Reports whether one says to quit.
---@return boolean
function input.collect()
  pump()
  local next_event, quit = poll(), false
  while true do
    local event = { next_event() }
    if not event[1] then return quit end
    waiting[#waiting + 1], quit = event, quit or event[1] == "quit"
  end
end

---@param set table<string, true?>
---@return string[]
local function sorted(set)
  local list = {}
  for name in pairs(set) do
    list[#list + 1] = name
  end
  table.sort(list)
  return list
end

---@param name string
---@param pressed boolean
local function tell(name, pressed)
  local button, scancode = tonumber(name:match("^mouse(%d+)$")), scancode_of(name)
  told[name] = pressed or nil
  if button then
    push(pressed and "mousepressed" or "mousereleased", mouse_x, mouse_y, button, false, 1)
  elseif scancode then
    push(pressed and "keypressed" or "keyreleased", name, scancode, false)
  end
end

---Sends the game the events that take it to these buttons.
---@param wanted table<string, true?>
local function move_to(wanted)
  for _, name in ipairs(sorted(told)) do
    if not wanted[name] then tell(name, false) end
  end
  for _, name in ipairs(sorted(wanted)) do
    if not told[name] then tell(name, true) end
    down[name] = true
  end
end

local function pass_events_on()
  for _, event in ipairs(waiting) do
    local kind = event[1]
    local name = (kind == "keypressed" or kind == "keyreleased") and event[2]
      or (kind == "mousepressed" or kind == "mousereleased") and "mouse" .. event[4]
    local pressed = kind:find("pressed$") and true
    if name then physical[name] = pressed end
    if not (scripted and PLAYERS[kind]) then
      push(unpack(event))
      -- A tap that is over within the frame still counts as down in it.
      if name then
        told[name], down[name] = pressed, down[name] or pressed
      end
    end
  end
  waiting = {}
end

---@param axes? table<string, number>
---@return table<string, number>
local function move_mouse(axes)
  local width, height = 2, 2
  if love.graphics and love.window and love.window.isOpen() then
    width, height = love.graphics.getDimensions()
  end
  local x, y = mouse_position()
  if axes then
    x, y = math.floor(((axes.mouseX or 0) + 1) * width / 2 + 0.5), math.floor(((axes.mouseY or 0) + 1) * height / 2 + 0.5)
    if x ~= mouse_x or y ~= mouse_y then push("mousemoved", x, y, x - mouse_x, y - mouse_y, false) end
  end
  mouse_x, mouse_y = x, y
  axes = axes or { mouseX = 2 * x / width - 1, mouseY = 2 * y / height - 1 }
  return { mouseX = axes.mouseX ~= 0 and axes.mouseX or nil, mouseY = axes.mouseY ~= 0 and axes.mouseY or nil }
end

---Gives the game this frame's input: the inspector's, or else the player's.
---@param controls? hitstop.Controls
function input.begin_frame(controls)
  scripted, down = controls ~= nil, {}
  pass_events_on()
  local wanted = physical
  if controls then
    wanted = {}
    for _, name in ipairs(controls.hold or {}) do
      wanted[name] = true
    end
    if next(controls.axes or {}) then learn_mouse() end
  end
  local axes = reads_mouse and move_mouse(controls and (controls.axes or {})) or {}
  move_to(wanted)
  trace.resource("Controls", '{"hold":' .. json.encode(sorted(down)) .. ',"axes":' .. (next(axes) and json.encode(axes) or "{}") .. "}")
end

---Hands the input back to the player for good.
function input.let_go()
  scripted = false
  pass_events_on()
  move_to(physical)
end

---Tells the inspector the inputs that the game seems to have, once it has loaded.
function input.announce()
  if link.mode ~= "file" then source.each_key(learn) end
  local callbacks = love --[[@as table<string, function?>]]
  if callbacks.mousepressed or callbacks.mousereleased then learn("mouse1") end
  if callbacks.mousepressed or callbacks.mousereleased or callbacks.mousemoved then learn_mouse() end
end

---@param functions table<string, function>
---@param name string
---@param button_of fun(argument: unknown): string
local function patch_is_down(functions, name, button_of)
  local original = functions[name]
  functions[name] = function(...)
    local really = original(...) -- it also refuses bad arguments
    if not link.open then return really end
    local played = false
    for _, argument in ipairs(type((...)) == "table" and ... or { ... }) do
      local button = button_of(argument)
      learn(button)
      played = played or down[button] == true
    end
    return played
  end
end

function input.install()
  if keyboard then
    patch_is_down(keyboard, "isDown", tostring)
    patch_is_down(keyboard, "isScancodeDown", keyboard.getKeyFromScancode)
  end
  if not mouse then return end
  local functions = mouse --[[@as table<string, function>]]
  patch_is_down(functions, "isDown", function(button) return "mouse" .. button end)
  function functions.getPosition()
    if link.open and not reads_mouse then
      learn_mouse()
      move_mouse(scripted and {} or nil)
    end
    if scripted then return mouse_x, mouse_y end
    return mouse_position()
  end
  function functions.getX() return (functions.getPosition()) end
  function functions.getY() return select(2, functions.getPosition()) end
end

return input
