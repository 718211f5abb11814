-- Hitstop adapter for LÖVE. "inspector init" writes this folder, and "inspector init --remove" takes it away.
--
-- Requiring it is enough: it finds the game's bodies, tile maps and variables. The calls below correct or add to what it finds.
-- With no inspector and no HITSTOP_TRACE, and in a fused game, nothing is patched and they do nothing.

local here = (...):gsub("%.init$", "") .. "."
local link = require(here .. "link") ---@module "hitstop.link"

---A table, a body of love.physics, or the name of a tile map.
---@alias hitstop.Thing table|love.Body|string

local hitstop = {}

local has_started = false
local graph, maps, options, physics, screen, source, steps, tables, trace

local install = link.guard(function()
  graph = require(here .. "graph") ---@module "hitstop.graph"
  maps = require(here .. "maps") ---@module "hitstop.maps"
  options = require(here .. "options") ---@module "hitstop.options"
  physics = require(here .. "physics") ---@module "hitstop.physics"
  screen = require(here .. "screen") ---@module "hitstop.screen"
  source = require(here .. "source") ---@module "hitstop.source"
  steps = require(here .. "steps") ---@module "hitstop.steps"
  tables = require(here .. "tables") ---@module "hitstop.tables"
  trace = require(here .. "trace") ---@module "hitstop.trace"
  graph.exclude(hitstop)
  require(here .. "loop").install()
end)

local function start()
  if has_started then return end
  has_started = true
  link.start()
  install()
end

---@param thing? hitstop.Thing
---@return integer?
local function id_of(thing)
  if thing == nil then return nil end
  if not tables.entity(thing) then steps.sync(true) end
  local entity = tables.entity(thing)
  return entity and entity.id
end

---Names and marks a table, or a list or set of them, from now on. Give a function if the game replaces the table.
---@param name string
---@param objects table|fun(): table?
---@param said? hitstop.TrackOptions
function hitstop.track(name, objects, said) tables.track(name, objects, said or {}) end

---Shows a grid from now on: a list of strings or of lists, a flat list, a table keyed by "x,y", or a function that returns one.
---@param name string
---@param rows table|fun(): table?
---@param tile_size number|number[]
---@param said? hitstop.TileOptions
function hitstop.tiles(name, rows, tile_size, said)
  maps.declare(name, function() return options.current(rows) end, tile_size, said or {})
  trace.has_named = true
  tables.outdate()
end

---With false, shows only love.physics and what the game tracks.
---@param on boolean
function hitstop.discover(on)
  tables.discovers = on ~= false
  tables.outdate()
end

---Starts a system: what changes from here to the next, or to the end of the callback, is its work.
---@param name string
function hitstop.system(name) steps.declare(tostring(name), select(2, source.caller())) end

---Reports a hit.
---@param victim hitstop.Thing
---@param attacker? hitstop.Thing
---@param amount? number
function hitstop.damaged(victim, attacker, amount)
  physics.report({ type = "Damaged", entity = id_of(victim), source = id_of(attacker), amount = amount })
end

---Reports a knockback, in units a second.
---@param victim hitstop.Thing
---@param vx number
---@param vy number
---@param attacker? hitstop.Thing
function hitstop.knockback(victim, vx, vy, attacker)
  physics.report({ type = "KnockbackApplied", entity = id_of(victim), other = id_of(attacker), velocity = { vx, vy } })
end

---Reports an overlap and the shortest move of a that ends it. Call it before making that move.
---@param a hitstop.Thing
---@param b hitstop.Thing
---@param mtv_x number
---@param mtv_y number
function hitstop.collision(a, b, mtv_x, mtv_y)
  local one, other = id_of(a), id_of(b)
  if not (one and other) then return end
  steps.write_changes_of(a, b)
  physics.report({ type = "Collision", a = one, b = other, mtv = { mtv_x, mtv_y } })
end

---Reports that two things touch. The normal is the direction that moves a off b.
---@param a hitstop.Thing
---@param b hitstop.Thing
---@param nx number
---@param ny number
---@param depth? number
function hitstop.contact(a, b, nx, ny, depth)
  local one, other = id_of(a), id_of(b)
  if one and other then physics.report({ type = "Contact", a = one, b = other, normal = nx and { nx, ny }, depth = depth }) end
end

---Reports a cast, and what it hit.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param hit? hitstop.Thing
function hitstop.ray(x1, y1, x2, y2, hit) physics.report({ type = "Ray", from = { x1, y1 }, to = { x2, y2 }, hit = id_of(hit) }) end

---Draws in the inspector until the frame ends.
---@param shapes table[] such as { { circle = 8, offset = { x, y } } }
---@param color? string "#rrggbb"
function hitstop.draw(shapes, color) physics.report({ type = "Draw", shapes = shapes[1] and shapes or { shapes }, color = color }) end

---Writes at a place in the inspector's world until the frame ends.
---@param message string
---@param x number
---@param y number
function hitstop.text(message, x, y) physics.report({ type = "Draw", text = tostring(message), at = { x, y } }) end

---Puts a line on the timeline, as print does too.
---@param message string
---@param thing? hitstop.Thing
function hitstop.log(message, thing) physics.report({ type = "Log", message = tostring(message), entity = id_of(thing) }) end

---Says that a thing jumps on purpose, which is not tunnelling.
---@param thing hitstop.Thing
function hitstop.teleported(thing) physics.report({ type = "Teleported", entity = id_of(thing) }) end

---Sends the game's picture, or stops. With a camera, call it in love.draw while that is applied.
---@param on? boolean
function hitstop.picture(on) screen.want_picture(on ~= false) end

for name, call in pairs(hitstop) do
  hitstop[name] = link.guard(call)
end

---Lets an inspector drive a fused game too, which otherwise ignores it. Call it before anything else.
function hitstop.allow_in_release() start() end

---With no inspector, records the run, so that a key saves it. It works in a fused game too. Call it before the game's own code.
---@param key? love.KeyConstant "f8" if not given
function hitstop.let_testers_save(key)
  if link.mode then return end
  has_started = true
  require(here .. "tester").start(key or "f8")
  install()
end

if not love.filesystem.isFused() then start() end

return hitstop
