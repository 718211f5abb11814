-- Hitstop adapter for LÖVE: bodies and tile maps that a game keeps in tables of its own.

local here = (...):gsub("tables$", "")
local json = require(here .. "json") ---@module "hitstop.json"
local shapes = require(here .. "shapes") ---@module "hitstop.shapes"
local trace = require(here .. "trace") ---@module "hitstop.trace"

---@class hitstop.TrackOptions
---@field solid? boolean|fun(object: any): boolean? they block others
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
---@field owner table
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

---@param object table what has the position and size
---@param owner any what the game knows it as, which may have the rest
---@param name string
---@param options hitstop.TrackOptions
---@return hitstop.Tracked
local function adopt(object, owner, name, options)
  local record = trace.create() --[[@as hitstop.Tracked]]
  record.object, record.owner = object, type(owner) == "table" and owner or object
  record.launch = setter(record.owner, VELOCITIES)
  function record.place(x, y)
    setter(object, POSITIONS)(x, y)
    setter(record.owner, POSITIONS)(x, y)
  end
  records[object], records[record.owner], tracked[#tracked + 1] = record, record, record
  local solid = options.solid
  if type(solid) == "function" then solid = solid(owner) end
  trace.set(record, "DebugType", json.encode({ label = shapes.name_in(owner) or name }))
  trace.set(record, "Solid", solid and "{}")
  trace.set(record, "Projectile", options.projectile and "{}")
  return record
end

---@param record hitstop.Tracked
---@param options hitstop.TrackOptions
local function describe(record, options)
  local at, x, y = vector_in(record.object, POSITIONS)
  if not at or record.seen == looks then return end
  record.seen = looks
  describe_collider(record, options)
  trace.position(record, trace.DOUBLE, at[x] or 0, at[y] or 0, 0)
  local owner = record.owner
  local velocity, vx, vy = vector_in(owner, VELOCITIES)
  if velocity then trace.velocity(record, trace.DOUBLE, velocity[vx] or 0, velocity[vy] or 0, 0) end
  local grounded, health = owner.grounded, number(owner.hp) or number(owner.health)
  if grounded == nil then grounded = owner.onGround end
  if grounded ~= nil or record.sent.Body then trace.set(record, "Body", grounded and '{"grounded":true}' or '{"grounded":false}') end
  if health then trace.set(record, "Health", '{"hp":' .. json.encode(health) .. "}") end
end

---Returns what a function gives, or nothing if it fails, as it may before the game has built its level.
---@param value any
---@return any
local function current(value)
  if type(value) ~= "function" then return value end
  local ok, result = pcall(value)
  return ok and result or nil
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
    local now, newcomers = current(objects), {}
    if type(now) ~= "table" then return end
    for key, value in pairs(vector_in(now, POSITIONS) and { now } or now) do
      -- A set has its objects as keys, and bump has a rectangle for each key.
      local object = type(value) == "table" and value or key
      if records[object] then
        describe(records[object], options)
      elseif type(object) == "table" then
        local at, x, y = vector_in(object, POSITIONS)
        local owner = (type(key) == "table" or type(key) == "string" and not shapes.name_in(object)) and key or object
        if at then newcomers[#newcomers + 1] = { object = object, owner = owner, x = at[x] or 0, y = at[y] or 0 } end
      end
    end
    -- The order of a set differs from run to run, and ids must not.
    table.sort(newcomers, function(a, b) return a.y < b.y or a.y == b.y and a.x < b.x end)
    for _, new in ipairs(newcomers) do
      describe(records[new.object] or adopt(new.object, new.owner, name, options), options)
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
    if not refresh(copy, current(rows) or {}) then return end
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
      records[record.object], records[record.owner] = nil, nil
      trace.destroy(record)
    end
  end
end

---@param object table|string a tracked table, or a tile map's name
---@return hitstop.Entity?
function tables.entity(object) return records[object] or maps[object] end

return tables
