-- Hitstop adapter for LÖVE: bodies and tile maps that a game keeps in tables of its own.

local here = (...):gsub("tables$", "")
local json = require(here .. "json") ---@module "hitstop.json"
local shapes = require(here .. "shapes") ---@module "hitstop.shapes"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---@class hitstop.TrackOptions
---@field solid? boolean they block others
---@field sensor? boolean
---@field one_way? boolean
---@field projectile? boolean
---@field centered? boolean a box's x and y are its centre, not its top-left corner
---@field layer? integer
---@field mask? integer
---@field w? number the size of those that have none
---@field h? number
---@field radius? number

---@class hitstop.TileOptions
---@field x? number
---@field y? number
---@field solid? (string|number)[] the cell values that are full boxes
---@field kinds? table<string|number, table[]> the shapes of each cell value, about the cell's centre

---@class hitstop.Tracked: hitstop.Entity
---@field seen integer the last look that found it
---@field object table
---@field w? number
---@field h? number
---@field radius? number

---@class hitstop.Group
---@field name string
---@field look fun()

local tables = {}

local groups = {} ---@type hitstop.Group[]
local records = {} ---@type table<table, hitstop.Tracked>
local tracked = {} ---@type hitstop.Tracked[]
local looks = 0

-- The usual spellings of a vector: a field that holds it, if any, and its two keys.
local POSITIONS = { { false, "x", "y" }, { "pos", "x", "y" }, { "position", "x", "y" } }
local VELOCITIES = {
  { false, "vx", "vy" }, { false, "dx", "dy" }, { false, "xVel", "yVel" }, { false, "xvel", "yvel" }, { false, "velX", "velY" },
  { "vel", "x", "y" }, { "velocity", "x", "y" },
}

---@param object table
---@param spellings [string|false, string, string][]
---@return table? holder, string? x_key, string? y_key
local function vector_in(object, spellings)
  for _, spelling in ipairs(spellings) do
    local holder = not spelling[1] and object or object[spelling[1]]
    local kind = type(holder)
    if (kind == "table" or kind == "cdata") and (type(holder[spelling[2]]) == "number" or type(holder[spelling[3]]) == "number") then
      return holder, spelling[2], spelling[3]
    end
  end
end

---@param object table
---@param spellings [string|false, string, string][]
---@return fun(x: number, y: number)
local function setter(object, spellings)
  return function(x, y)
    local holder, x_key, y_key = vector_in(object, spellings)
    if holder and x_key and y_key then
      holder[x_key], holder[y_key] = x, y
    end
  end
end

---@param value unknown
---@return number?
local function number(value) return type(value) == "number" and value or nil end

---@param record hitstop.Tracked
---@param options hitstop.TrackOptions
local function describe_collider(record, options)
  local object = record.object
  local w, h = number(object.w) or number(object.width) or options.w, number(object.h) or number(object.height) or options.h
  local radius = number(object.radius) or not w and number(object.r) or options.radius
  if w == record.w and h == record.h and radius == record.radius then return end
  record.w, record.h, record.radius = w, h, radius
  local shape = radius and { circle = radius } or w and h and { box = { w, h }, offset = not options.centered and { w / 2, h / 2 } or nil }
  trace.set(record, "Collider", shape and json.encode({
    shapes = { shape }, sensor = options.sensor, oneWay = options.one_way, layer = options.layer, mask = options.mask,
  }))
end

---@param object table
---@param name string
---@param options hitstop.TrackOptions
local function describe(object, name, options)
  local at, x, y = vector_in(object, POSITIONS)
  local record = records[object]
  if not at or record and record.seen == looks then return end
  if not record then
    record = trace.create() --[[@as hitstop.Tracked]]
    record.object, record.place, record.launch = object, setter(object, POSITIONS), setter(object, VELOCITIES)
    records[object], tracked[#tracked + 1] = record, record
    trace.set(record, "DebugType", json.encode({ label = shapes.name_in(object) or name }))
    trace.set(record, "Solid", options.solid and "{}")
    trace.set(record, "Projectile", options.projectile and "{}")
  end
  record.seen = looks
  describe_collider(record, options)
  trace.position(record, trace.DOUBLE, at[x] or 0, at[y] or 0, 0)
  local velocity, vx, vy = vector_in(object, VELOCITIES)
  if velocity then trace.velocity(record, trace.DOUBLE, velocity[vx] or 0, velocity[vy] or 0, 0) end
  local grounded, health = object.grounded, number(object.hp) or number(object.health)
  if grounded == nil then grounded = object.onGround end
  if grounded ~= nil or record.sent.Body then trace.set(record, "Body", grounded and '{"grounded":true}' or '{"grounded":false}') end
  if health then trace.set(record, "Health", '{"hp":' .. json.encode(health) .. "}") end
end

---@param name string
---@param look fun()
local function register(name, look)
  for _, group in ipairs(groups) do
    if group.name == name then
      group.look = look
      return
    end
  end
  groups[#groups + 1] = { name = name, look = look }
end

---@param name string
---@param objects table|fun(): table?
---@param options hitstop.TrackOptions
function tables.track(name, objects, options)
  register(name, function()
    local now = objects
    if type(now) == "function" then now = now() end
    if type(now) ~= "table" then return end
    if vector_in(now, POSITIONS) then return describe(now, name, options) end
    for key, value in pairs(now) do
      local object = type(value) == "table" and value or key -- a set has its objects as keys
      if type(object) == "table" then describe(object, name, options) end
    end
  end)
end

---Brings a copy of a grid up to date, and reports whether that changed it.
---@param copy (string|table)[]
---@param rows (string|table)[]
---@return boolean
local function refresh(copy, rows)
  local changed = #copy ~= #rows
  for r = #copy, #rows + 1, -1 do
    copy[r] = nil
  end
  for r, row in ipairs(rows) do
    local old = copy[r]
    if type(row) == "string" then
      changed, copy[r] = changed or old ~= row, row
    else
      if type(old) ~= "table" or #old ~= #row then
        changed, old = true, {}
        copy[r] = old
      end
      for c = 1, #row do
        local cell = row[c] or 0
        if old[c] ~= cell then
          changed, old[c] = true, cell
        end
      end
    end
  end
  return changed
end

local maps = {} ---@type table<string, hitstop.Entity>

---@param name string
---@param rows (string|table)[]|fun(): (string|table)[]
---@param size number|number[]
---@param options hitstop.TileOptions
function tables.tiles(name, rows, size, options)
  local kinds, copy = nil, {}
  for value, list in pairs(options.kinds or {}) do
    kinds = kinds or {}
    kinds[tostring(value)] = list
  end
  for _, value in ipairs(options.solid or {}) do
    kinds = kinds or {}
    kinds[tostring(value)] = { { box = type(size) == "table" and size or { size, size } } }
  end
  register(name, function()
    if not refresh(copy, type(rows) == "function" and rows() or rows --[[@as table]]) then return end
    maps[name] = maps[name] or trace.create()
    trace.set(maps[name], "DebugType", json.encode({ label = name }))
    trace.position(maps[name], trace.DOUBLE, options.x or 0, options.y or 0, 0)
    trace.set(maps[name], "TileMap", json.encode({ rows = copy, tileSize = size, kinds = kinds }))
  end)
end

---Gathers what has changed in all that is tracked.
function tables.look()
  looks = looks + 1
  for _, group in ipairs(groups) do
    group.look()
  end
  local kept = 0
  for i = 1, #tracked do
    local record = tracked[i]
    tracked[i] = nil
    if record.seen == looks then
      kept = kept + 1
      tracked[kept] = record
    else
      records[record.object] = nil
      trace.destroy(record)
    end
  end
end

---@param object table|string a tracked table, or a tile map's name
---@return hitstop.Entity?
function tables.entity(object) return records[object] or maps[object] end

return tables
