-- Hitstop adapter for LÖVE: the game's variables that are named like a camera, for a game that subtracts one from all that it draws.

local here = (...):gsub("cameras$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local layout = require(here .. "layout") ---@module "hitstop.layout"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local walk = require(here .. "walk") ---@module "hitstop.walk"

---Returns what to add to a drawing's place to get its place in the world.
---@alias hitstop.Camera fun(): number, number

local cameras = {}

local WORDS = fields.set_of("cam camera scroll")
local FRAMES_A_SEARCH, MAX_CAMERAS = 60, 16

local found, searched_at = {}, -math.huge ---@type hitstop.Camera[], number

---Games add their camera or subtract it, so each is offered both ways.
---@param read fun(): any, any
local function offer(read)
  for _, sign in ipairs(#found < MAX_CAMERAS and { 1, -1 } or {}) do
    found[#found + 1] = function()
      local x, y = read()
      return type(x) == "number" and sign * x or 0, type(y) == "number" and sign * y or 0
    end
  end
end

---Offers numbers such as camX and camY, of which a game may have only one.
---@param numbers table<string, fun(): any>
local function offer_numbers(numbers)
  local names = {}
  for name in pairs(numbers) do
    names[#names + 1] = name
  end
  table.sort(names)
  local function nothing() end
  for _, name in ipairs(names) do
    local stem, axis = name:sub(1, -2), fields.last_word(name)
    local read_x, read_y = numbers[stem .. "x"] or numbers[stem .. "X"], numbers[stem .. "y"] or numbers[stem .. "Y"]
    if axis == "x" then
      offer(function() return numbers[name](), (read_y or nothing)() end)
    elseif axis ~= "y" then
      offer(numbers[name])
    elseif not read_x then
      offer(function() return 0, numbers[name]() end)
    end
  end
end

local function search()
  found, searched_at = {}, trace.frame
  local numbers = {}
  for _, node in ipairs(walk.reached()) do
    local object = node.value
    local is_named = type(node.key) == "string" and fields.has_word(node.key --[[@as string]], WORDS)
    local place = is_named and node.facts and not node.facts.is_class and layout.of(object)
    if place then
      offer(function() return layout.read(place, object) end)
    elseif is_named and node.upvalue and type(select(2, debug.getupvalue(object, node.upvalue))) == "number" then
      numbers[node.key] = function() return (select(2, debug.getupvalue(object, node.upvalue))) end
    elseif node.facts and not node.holder and (node.depth <= 1 or node.facts.is_scene) then
      for key, value in next, object do
        if type(key) == "string" and type(value) == "number" and not fields.is_constant(key) and fields.has_word(key, WORDS) then
          numbers[key] = function() return rawget(object, key) end
        end
      end
    end
  end
  offer_numbers(numbers)
end

---The camera of a game that has none, or that gives its own to love.graphics.
---@type hitstop.Camera
function cameras.none() return 0, 0 end

---@return hitstop.Camera[]
function cameras.all()
  if trace.frame - searched_at >= FRAMES_A_SEARCH then search() end
  return found
end

return cameras
