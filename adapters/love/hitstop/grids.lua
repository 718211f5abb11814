-- Hitstop adapter for LÖVE: recognises the ways in which games keep a grid of tiles, and reads each as rows of plain values.

local here = (...):gsub("grids$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local source = require(here .. "source") ---@module "hitstop.source"

---@class hitstop.GridFormat
---@field columns? integer the width of a flat list
---@field by_column? boolean it is indexed [x][y]
---@field first? integer the key of the cell at the origin, if not as the grid's own keys suggest
---@field value? fun(cell: any): any

---@class hitstop.Cells
---@field rows (string|table)[]
---@field column integer of the first cell, counted from the origin
---@field row integer

local grids = {}

local MIN_SIDE, MAX_CELLS = 3, 4e6
-- A grid of this many cells needs no name to show that it is a map.
local LARGE = 150
local MAP_WORDS = fields.set_of([[map maps tilemap tile tiles grid level levels rows layer layers room rooms cells board world walls terrain
  maze stage layout dungeon ground blocks collision collisions]])
local VALUE_KEYS = { "id", "gid", "type", "kind", "tile", "name", "solid" }
local COLUMN_KEYS = { "width", "w", "columns", "cols", "mapWidth", "map_width" }
local ROW_KEYS = { "height", "h", "rows", "mapHeight", "map_height" }
local KEY = "^(%-?%d+)%s*[;,:_]%s*(%-?%d+)$"

---@param cell any
---@param format hitstop.GridFormat
---@return string|number|boolean
local function value_of(cell, format)
  if format.value and type(cell) ~= "nil" then cell = format.value(cell) end
  if type(cell) ~= "table" then return fields.SCALARS[type(cell)] and cell or 0 end
  for _, key in ipairs(VALUE_KEYS) do
    local value = fields.get(cell, key)
    if fields.SCALARS[type(value)] then return value end
  end
  return 1
end

---Calls back with the column, the row and the content of each cell of a grid that is not a plain list of rows.
---@param grid table
---@param format hitstop.GridFormat
---@param found fun(column: integer, row: integer, cell: any)
local function each_keyed(grid, format, found)
  for key, item in next, grid do
    if type(key) == "string" then
      local column, row = key:match(KEY)
      if column then found(tonumber(column) --[[@as integer]], tonumber(row) --[[@as integer]], item) end
    elseif type(key) == "number" and type(item) == "table" then
      for inner, cell in next, item do
        if type(inner) == "number" then found(format.by_column and key or inner, format.by_column and inner or key, cell) end
      end
    end
  end
end

---@param grid table
---@param format hitstop.GridFormat
---@return hitstop.Cells
local function read_keyed(grid, format)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  each_keyed(grid, format, function(column, row)
    left, top, right, bottom = math.min(left, column), math.min(top, row), math.max(right, column), math.max(bottom, row)
  end)
  if left > right then return { rows = {}, column = 0, row = 0 } end
  if (right - left + 1) * (bottom - top + 1) > MAX_CELLS then error("it spans more than " .. MAX_CELLS .. " cells", 0) end
  local rows = {}
  for r = 1, bottom - top + 1 do
    rows[r] = {}
    for c = 1, right - left + 1 do
      rows[r][c] = 0
    end
  end
  each_keyed(grid, format, function(column, row, cell) rows[row - top + 1][column - left + 1] = value_of(cell, format) end)
  -- Keys made of text come from dividing a position, and so count from 0. Lua's lists count from 1.
  local first = format.first or (type(next(grid)) == "string" or left < 1 or top < 1) and 0 or 1
  return { rows = rows, column = left - first, row = top - first }
end

---@param grid table
---@return boolean
local function is_dense(grid)
  local first = rawget(grid, 1)
  if type(first) == "string" then return true end
  if type(first) ~= "table" or rawget(grid, 0) ~= nil then return false end
  for r = 1, #grid do
    local row = rawget(grid, r)
    if type(row) ~= "table" or rawget(row, 0) ~= nil or rawget(row, 1) == nil or type(next(row, #row)) == "number" then return false end
  end
  return true
end

---@param old string|table|nil
---@param cells table
---@param start integer
---@param length integer
---@param format hitstop.GridFormat
---@return table row the old one, if it is the same
local function read_row(old, cells, start, length, format)
  local is_same = type(old) == "table" and #old == length
  for c = 1, is_same and length or 0 do
    local cell = rawget(cells, start + c)
    ---@cast old table
    if (format.value or not rawequal(old[c], cell)) and old[c] ~= value_of(cell, format) then
      is_same = false
      break
    end
  end
  if is_same then return old --[[@as table]] end
  local row = {}
  for c = 1, length do
    row[c] = value_of(rawget(cells, start + c), format)
  end
  return row
end

---Reads a grid, and returns the cells that were read before if it has not changed.
---@param grid table
---@param format hitstop.GridFormat
---@param old hitstop.Cells
---@return hitstop.Cells
function grids.read(grid, format, old)
  local cells = { rows = {}, column = 0, row = 0 }
  local rows, columns = cells.rows, format.columns
  if columns then
    local start = rawget(grid, 0) ~= nil and -1 or 0
    for r = 1, math.ceil((#grid - start) / columns) do
      rows[r] = read_row(old.rows[r], grid, start + (r - 1) * columns, columns, format)
    end
  elseif is_dense(grid) and not format.by_column and format.first ~= 0 then
    for r, row in ipairs(grid) do
      rows[r] = type(row) == "string" and row or read_row(old.rows[r], row, 0, #row, format)
    end
  elseif type(rawget(grid, 1)) == "number" then
    error("it is a flat list, and its option columns is missing", 0)
  else
    cells = read_keyed(grid, format)
    for r, row in ipairs(cells.rows) do
      cells.rows[r] = read_row(old.rows[r], row --[[@as table]], 0, #row, {})
    end
  end
  local is_same = #cells.rows == #old.rows and cells.column == old.column and cells.row == old.row
  for r, row in ipairs(cells.rows) do
    is_same = is_same and row == old.rows[r]
  end
  return is_same and old or cells
end

---Returns the value of a cell, whose column and row count from 1.
---@param cells hitstop.Cells
---@param column integer
---@param row integer
---@return string|number|boolean|nil
function grids.at(cells, column, row)
  local line = cells.rows[row]
  if type(line) ~= "string" then return line and line[column] end
  return column >= 1 and column <= #line and line:sub(column, column) or nil
end

---Reports whether the game indexes a grid as [x][y]: by its cells' own positions, its holder's width, or else its source.
---@param grid table
---@param name string
---@param holder? table
---@return boolean
function grids.is_by_column(grid, name, holder)
  local first, second = rawget(grid, 1), rawget(grid, 2)
  if type(first) ~= "table" and type(select(2, next(grid))) ~= "table" then return false end
  local x1, x2 = fields.get(fields.get(first, 1), "x"), fields.get(fields.get(second, 1), "x")
  if type(x1) == "number" and type(x2) == "number" then return x1 ~= x2 end
  local width, height = fields.first(holder, COLUMN_KEYS, "number"), fields.first(holder, ROW_KEYS, "number")
  if width ~= height and type(first) == "table" and (#grid == width or #grid == height) then return #grid == width end
  local votes = 0
  source.each_match("%f[%w_]" .. name:gsub("%p", "%%%0") .. "%[([^%]]+)%]%[", function(index)
    local word = index:lower()
    if word:find("x%f[%W]") or word:find("col") then votes = votes + 1 end
    if word:find("y%f[%W]") or word:find("row") then votes = votes - 1 end
  end)
  return votes > 0
end

---@param node hitstop.Node
---@return boolean
local function is_named_like_a_map(node)
  local parent = node.parent
  return fields.has_word(node.name or "", MAP_WORDS) or parent ~= nil and fields.has_word(parent.name or "", MAP_WORDS)
end

---Tiles repeat, where the items of a palette, a list of scores or a text do not.
---@param cells hitstop.Cells
---@param is_named boolean
---@return boolean
local function looks_like_tiles(cells, is_named)
  local seen, distinct, total, width = {}, 0, 0, #(cells.rows[1] or "")
  for r, row in ipairs(cells.rows) do
    if #row ~= width and not (is_named and type(row) == "string") then return false end
    for c = 1, #row do
      local value = grids.at(cells, c, r) --[[@as string|number|boolean]]
      if type(value) == "number" and value % 1 ~= 0 then return false end
      total, distinct, seen[value] = total + 1, distinct + (seen[value] and 0 or 1), true
    end
  end
  return total >= (is_named and MIN_SIDE ^ 2 or LARGE) and distinct > 1 and distinct <= total / (is_named and 3 or 12)
end

---Reports whether the tables in a grid are its cells, and not bodies that happen to stand in rows.
---@param cell any
---@param neighbour any
---@return boolean
local function is_cell(cell, neighbour)
  if type(cell) ~= "table" then return fields.SCALARS[type(cell)] == true end
  local x, y = fields.get(cell, "x"), fields.get(cell, "y")
  if type(x) ~= "number" or type(y) ~= "number" then return rawget(cell, 1) == nil and not fields.get(cell, "rect") end
  local next_x, next_y = fields.get(neighbour, "x"), fields.get(neighbour, "y")
  return type(next_x) == "number" and type(next_y) == "number" and math.abs(next_x - x) + math.abs(next_y - y) == 1
end

---@param node hitstop.Node
---@return hitstop.GridFormat?
local function format_of(node)
  local grid = node.value
  local holder = node.parent and node.parent.facts and node.parent.value or nil
  local first = rawget(grid, 1)
  if fields.get(holder, "type") == "tilelayer" and node.key == "data" and type(first) == "table" then return { first = 1 } end
  if type(first) == "number" then
    local columns = #grid >= MIN_SIDE ^ 2 and fields.first(holder, COLUMN_KEYS, "number")
    local is_whole = columns and columns >= MIN_SIDE and node.size % columns == 0 and node.size / columns >= MIN_SIDE
    return is_whole and { columns = columns } or nil
  end
  if type(first) == "string" then return #grid >= MIN_SIDE and #first > MIN_SIDE and type(grid[#grid]) == "string" and {} or nil end
  if type(first) == "table" then
    if #grid < MIN_SIDE or #first < MIN_SIDE or not is_cell(rawget(first, 1), rawget(first, 2)) then return nil end
    return { by_column = grids.is_by_column(grid, node.name or "", holder) }
  end
  for key, cell in next, grid do
    local has_shape = fields.get(cell, "w") or fields.get(cell, "width")
    if type(key) ~= "string" or not key:find(KEY) or has_shape then return nil end
  end
  return {}
end

---Returns how to read a table, if it is a grid of tiles.
---@param node hitstop.Node
---@return hitstop.GridFormat?
function grids.recognise(node)
  local format = node.size >= MIN_SIDE and format_of(node)
  if not format then return nil end
  local ok, cells = pcall(grids.read, node.value, format, { rows = {}, column = 0, row = 0 })
  local is_named = is_named_like_a_map(node)
  local is_keyed = rawget(node.value, 1) == nil
  return ok and (is_keyed and is_named or looks_like_tiles(cells, is_named)) and format or nil
end

local SIZE_NAMES = fields.set_of([[tile tiles tilesize tilewidth tilew tiledim tilelength cell cellsize cellwidth gridsize blocksize ts
  tilepx tilepixels]])
local MIN_TILE, MAX_TILE = 2, 512

---@param name string
---@param value any
---@return boolean
function grids.is_tile_size(name, value)
  local word = table.concat(fields.words(name))
  return SIZE_NAMES[word] == true and word ~= "tiles" and type(value) == "number" and value >= MIN_TILE and value <= MAX_TILE
end

---Returns the number by which the game's source most often divides as it rounds, which is how a position becomes a cell.
---@return number?
function grids.size_in_source()
  local votes, best = {}, nil
  source.each_match("floor(%b())", function(argument)
    local size = tonumber(argument:match("/%s*(%d+)%s*%)$"))
    if not size or size < 4 or size > MAX_TILE or size % 4 ~= 0 or size == 60 then return end
    votes[size] = (votes[size] or 0) + 1
    if votes[size] > (votes[best] or 0) then best = size end
  end)
  return best
end

return grids
