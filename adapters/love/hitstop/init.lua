-- Hitstop adapter for LÖVE. "inspector init" writes this folder, and "inspector init --remove" takes it away.
--
-- Requiring it is enough for love.physics. The calls below are optional. With no inspector and no
-- HITSTOP_TRACE, nothing is patched and they do nothing.

local here = (...):gsub("%.init$", "") .. "."
local link = require(here .. "link") ---@module "hitstop.link"

---A tracked table, a body of love.physics, or the name of a tile map.
---@alias hitstop.Thing table|love.Body|string

local hitstop = {}

local loop, physics, screen, source, tables

link.guard(function()
  loop = require(here .. "loop") ---@module "hitstop.loop"
  physics = require(here .. "physics") ---@module "hitstop.physics"
  screen = require(here .. "screen") ---@module "hitstop.screen"
  source = require(here .. "source") ---@module "hitstop.source"
  tables = require(here .. "tables") ---@module "hitstop.tables"
  loop.install()
end)()

---@param thing? hitstop.Thing
---@return integer?
local function id_of(thing)
  if thing == nil then return nil end
  if not (physics.entity(thing) or tables.entity(thing)) then loop.sync() end
  local entity = physics.entity(thing) or tables.entity(thing)
  return entity and entity.id
end

---Shows a table with x and y, or a list or set of them, from now on. Give a function if the game replaces the table.
---@param name string
---@param objects table|fun(): table?
---@param options? hitstop.TrackOptions
function hitstop.track(name, objects, options) tables.track(name, objects, options or {}) end

---Shows a grid from now on: a list of strings or of lists, or a function that returns one.
---@param name string
---@param rows (string|table)[]|fun(): (string|table)[]
---@param tile_size number|number[]
---@param options? hitstop.TileOptions
function hitstop.tiles(name, rows, tile_size, options) tables.tiles(name, rows, tile_size, options or {}) end

---Starts a system: what changes in tracked tables from here on is its work.
---@param name string
function hitstop.system(name) loop.begin_system(tostring(name), select(2, source.caller())) end

---Reports that two things touch. The normal is the direction that moves a off b.
---@param a hitstop.Thing
---@param b hitstop.Thing
---@param nx number
---@param ny number
---@param depth? number
function hitstop.contact(a, b, nx, ny, depth)
  local one, other = id_of(a), id_of(b)
  if one and other then loop.report({ type = "Contact", a = one, b = other, normal = nx and { nx, ny }, depth = depth }) end
end

---Reports a cast, and what it hit.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param hit? hitstop.Thing
function hitstop.ray(x1, y1, x2, y2, hit) loop.report({ type = "Ray", from = { x1, y1 }, to = { x2, y2 }, hit = id_of(hit) }) end

---Draws in the inspector until the frame ends.
---@param shapes table[] such as { { circle = 8, offset = { x, y } } }
---@param color? string "#rrggbb"
function hitstop.draw(shapes, color) loop.report({ type = "Draw", shapes = shapes[1] and shapes or { shapes }, color = color }) end

---Writes at a place in the inspector's world until the frame ends.
---@param message string
---@param x number
---@param y number
function hitstop.text(message, x, y) loop.report({ type = "Draw", text = tostring(message), at = { x, y } }) end

---Puts a line on the timeline, as print does too.
---@param message string
---@param thing? hitstop.Thing
function hitstop.log(message, thing) loop.report({ type = "Log", message = tostring(message), entity = id_of(thing) }) end

---Says that a thing jumps on purpose, which is not tunnelling.
---@param thing hitstop.Thing
function hitstop.teleported(thing) loop.report({ type = "Teleported", entity = id_of(thing) }) end

---Sends the game's picture, or stops. With a camera, call it in love.draw while that is applied.
---@param on? boolean
function hitstop.picture(on) screen.want_picture(on ~= false) end

for name, call in pairs(hitstop) do
  hitstop[name] = link.guard(call)
end

return hitstop
