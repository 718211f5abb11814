-- Hitstop adapter for LÖVE: the tile maps that the game has named, and those that were found.

local here = (...):gsub("maps$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local grids = require(here .. "grids") ---@module "hitstop.grids"
local json = require(here .. "json") ---@module "hitstop.json"
local trace = require(here .. "trace") ---@module "hitstop.trace"
local walk = require(here .. "walk") ---@module "hitstop.walk"

---@class hitstop.TileOptions
---@field x? number
---@field y? number
---@field solid? (string|number)[] the cell values that are full boxes
---@field kinds? table<string|number, table[]> the shapes of each cell value, about the cell's centre
---@field columns? integer the width of a flat list
---@field by_column? boolean it is indexed [x][y]
---@field value? fun(cell: any): string|number the value of a cell that is a table

---@class hitstop.Map
---@field name string
---@field identity table<string, hitstop.Json>
---@field get fun(): table?
---@field grid? table
---@field format hitstop.GridFormat
---@field size number|number[]
---@field x number
---@field y number
---@field kinds? table<string, table[]>
---@field cells hitstop.Cells
---@field drawn table<string|number|boolean, boolean>
---@field is_stale? boolean
---@field entity? hitstop.Entity
---@field broken? boolean

local maps = {}

-- A larger map is compared in one frame of several.
local CELLS_A_FRAME = 40000
local NO_CELLS = { rows = {}, column = 0, row = 0 }
local VAGUE = fields.set_of("data rows cells")

local declared, found = {}, {} ---@type hitstop.Map[], hitstop.Map[]
local by_node = setmetatable({}, { __mode = "k" }) ---@type table<hitstop.Node, hitstop.Map|false>

---@param name string
---@return hitstop.Map?, integer?
local function named(name)
  for i, map in ipairs(declared) do
    if map.name == name then return map, i end
  end
end

---@param name string
---@param get fun(): table?
---@param size number|number[]
---@param options hitstop.TileOptions
function maps.declare(name, get, size, options)
  local kinds = (options.kinds or options.solid) and {}
  for value, list in pairs(options.kinds or {}) do
    kinds[tostring(value)] = list
  end
  for _, value in ipairs(options.solid or {}) do
    kinds[tostring(value)] = { { box = type(size) == "table" and size or { size, size } } }
  end
  local old, at = named(name)
  declared[at or #declared + 1] = {
    name = name, get = get, size = size, x = options.x or 0, y = options.y or 0, kinds = kinds and next(kinds) and kinds,
    format = { columns = options.columns, by_column = options.by_column, value = options.value },
    identity = { type = "table", name = name }, cells = NO_CELLS, drawn = {}, entity = old and old.entity,
  }
end

---@param node hitstop.Node
---@return number|number[]|nil
local function tile_size(node)
  local holder = node.parent
  while holder and holder.facts and holder.key ~= "" do
    local width, height = fields.get(holder.value, "tilewidth"), fields.get(holder.value, "tileheight")
    if type(width) == "number" and type(height) == "number" then return { width, height } end
    local best
    for key, value in next, holder.value do
      if type(key) == "string" and grids.is_tile_size(key, value) and (not best or key < best) then best = key end
    end
    if best then return holder.value[best] end
    holder = holder.depth > 1 and holder.parent or nil
  end
  local size = fields.first(fields.get(rawget(node.value, 1), 1), { "width", "w", "size" }, "number")
  if size then return size end
  walk.each_variable(nil, function(name, read)
    size = grids.is_tile_size(name, read()) and read() or nil
    return size ~= nil
  end)
  return size or grids.size_in_source()
end

---Returns where a grid starts along an axis, if its holder says: as x, or as an offset such as renderOffsetX.
---@param holder? hitstop.Node
---@param axis string
---@return number
local function origin_in(holder, axis)
  local best, origin = nil, 0
  for key, value in next, holder and holder.facts and holder.key ~= "" and holder.value or {} do
    local name = type(key) == "string" and type(value) == "number" and value ~= 0 and table.concat(fields.words(key)) or ""
    local is_origin = name == axis or name:find("offset" .. axis .. "$") or name == "origin" .. axis
    if is_origin and not name:find("cam") and not name:find("scroll") and (not best or key < best) then
      best, origin = key, value
    end
  end
  return origin
end

---@param node hitstop.Node
---@return hitstop.Map|false
local function adopt(node)
  local path, size = walk.path_of(node), tile_size(node)
  if not size then
    trace.problem(path .. " looks like a tile map, but the size of its tiles was not found",
      ('hitstop.tiles("map", function() return %s end, TILE_SIZE)'):format(path))
    return false
  end
  local name, holder = node.name or "map", node.parent
  if VAGUE[name] and holder and holder.facts then
    local own = rawget(holder.value, "name")
    name = type(own) == "string" and own or holder.name ~= "" and holder.name or name
  end
  return {
    name = fields.singular(name), get = function() return node.value end, format = node.facts.grid, size = size,
    x = origin_in(holder, "x"), y = origin_in(holder, "y"),
    identity = { type = "table", name = node.name, path = path, found = true }, cells = NO_CELLS, drawn = {},
  }
end

---@param map hitstop.Map
---@return number, number
local function size_of(map)
  local size = map.size
  if type(size) == "table" then return size[1], size[2] end
  return size, size
end

---Returns the value of the cell whose corner is here, if a rectangle covers just that cell.
---@param map hitstop.Map
---@param x number
---@param y number
---@param w number
---@param h number
---@return string|number|boolean|nil
local function cell_under(map, x, y, w, h)
  local width, height = size_of(map)
  -- Games leave a gap between tiles to show the grid.
  if math.abs(w - width) > 2 or math.abs(h - height) > 2 then return nil end
  local column, row = (x - map.x) / width, (y - map.y) / height
  if (column + 0.1) % 1 > 0.2 or (row + 0.1) % 1 > 0.2 then return nil end
  return grids.at(map.cells, math.floor(column + 0.5) - map.cells.column + 1, math.floor(row + 0.5) - map.cells.row + 1)
end

---Reports whether the game has made a body for each cell of some value. The grid is then only the level's definition.
---@param map hitstop.Map
---@param boxes hitstop.Record[]
---@return boolean
local function is_built_as_bodies(map, boxes)
  local probe = { size = map.size, x = map.x, y = map.y, cells = grids.read(map.get() or {}, map.format, NO_CELLS) }
  local built = {}
  for _, box in ipairs(boxes) do
    local value = box.w and box.entity.x and cell_under(probe, box.entity.x, box.entity.y, box.w, box.h)
    if value then built[value] = (built[value] or 0) + 1 end
  end
  local totals = {}
  for r, row in ipairs(next(built) and probe.cells.rows or {}) do
    for c = 1, #row do
      local value = grids.at(probe.cells, c, r) or 0
      totals[value] = (totals[value] or 0) + 1
    end
  end
  for value, count in pairs(built) do
    if count >= 8 and count >= 0.9 * totals[value] then return true end
  end
  return false
end

---@param map hitstop.Map
local function drop(map)
  if map.entity then trace.destroy(map.entity) end
  map.entity, map.cells = nil, NO_CELLS
end

---Shows these grids, and no other that was found before.
---@param nodes hitstop.Node[]
---@param boxes hitstop.Record[]
function maps.keep(nodes, boxes)
  local taken, kept = {}, {}
  for _, map in ipairs(declared) do
    taken[map.get() or false] = true
  end
  local before = found
  found = {}
  for _, node in ipairs(nodes) do
    if by_node[node] == nil and not taken[node.value] then
      local map = adopt(node)
      by_node[node] = map and not is_built_as_bodies(map, boxes) and map
    end
    local map = not taken[node.value] and by_node[node]
    if map then
      found[#found + 1], kept[map] = map, true
    end
  end
  for _, map in ipairs(before) do
    if not kept[map] then drop(map) end
  end
  -- A map holds its node, so a weak key alone would never let go of it.
  for node, map in pairs(by_node) do
    if map and not kept[map] then by_node[node] = nil end
  end
end

---@param map hitstop.Map
local function describe(map)
  local grid, rows = map.get(), map.cells.rows
  local period = math.ceil((#rows * #(rows[1] or "") + 1) / CELLS_A_FRAME)
  local is_same_table = rawequal(grid, map.grid)
  map.grid = grid
  if is_same_table and map.entity and trace.frame % period ~= 0 and not map.is_stale then return end
  if type(grid) == "table" and not is_same_table and map.format.by_column == nil and not map.format.columns then
    map.format.by_column = grids.is_by_column(grid, map.name)
  end
  local cells = grids.read(type(grid) == "table" and grid or {}, map.format, map.cells)
  if cells == map.cells and not map.is_stale then return end
  map.cells, map.is_stale = cells, false
  map.entity = map.entity or trace.create()
  local width, height = size_of(map)
  local drawn = {}
  for value in pairs(map.drawn) do
    if value ~= true then drawn[#drawn + 1] = value end
  end
  table.sort(drawn, fields.key_order)
  trace.set(map.entity, "DebugType", json.encode({ label = map.name }))
  trace.set(map.entity, "Identity", json.encode(map.identity))
  trace.position(map.entity, trace.DOUBLE, map.x + cells.column * width, map.y + cells.row * height, 0)
  trace.set(map.entity, "TileMap", json.encode({ rows = cells.rows, tileSize = map.size, kinds = map.kinds, drawn = drawn[1] and drawn }))
end

---Gathers the maps that have changed.
function maps.look()
  for _, list in ipairs({ declared, found }) do
    for _, map in ipairs(list) do
      local ok, problem = true, nil
      if not map.broken then
        ok, problem = pcall(describe, map)
      end
      if not ok then
        map.broken = true
        drop(map)
        trace.problem(("the tile map %s cannot be read: %s"):format(map.name, problem), "give hitstop.tiles a list of rows")
      end
    end
  end
end

---@return boolean
function maps.is_any() return (declared[1] or found[1]) ~= nil end

---Notes that the game draws something here, and reports whether it is a tile.
---@param x number
---@param y number
---@param w number
---@param h number
---@return boolean
function maps.note_drawn(x, y, w, h)
  local is_tile = false
  for i = 1, #declared + #found do
    local map = declared[i] or found[i - #declared]
    local value = cell_under(map, x, y, w, h)
    if value then
      is_tile, map.is_stale, map.drawn[value] = true, map.is_stale or not map.drawn[value], true
    end
  end
  return is_tile
end

---@param thing any a map's name, or its grid
---@return hitstop.Entity?
function maps.entity(thing)
  for i = 1, #declared + #found do
    local map = declared[i] or found[i - #declared]
    if rawequal(map.name, thing) or rawequal(map.grid, thing) then return map.entity end
  end
end

return maps
