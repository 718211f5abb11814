-- Hitstop adapter for LÖVE: which fields of a table give its position and its shape.

local fields = require((...):gsub("layout$", "") .. "fields") ---@module "hitstop.fields"

---Where two numbers are kept: the field that holds them, or false for the object itself, and their keys.
---@alias hitstop.Spelling [string|false, string|integer, string|integer]

---@class hitstop.Layout
---@field get fun(object: any, key: string|integer): any
---@field position? hitstop.Spelling
---@field size? hitstop.Spelling
---@field radius? string
---@field box? string the field that holds its rectangle
---@field inner? hitstop.Layout the layout of that rectangle
---@field method? string the method that returns its rectangle
---@field edges? string the field that lists how far its box reaches from its position
---@field image? string the field whose image gives its size
---@field shape? string those fields, in words
---@field relative? boolean whether its rectangle is measured from its position, once that is plain

local layout = {}

---@type hitstop.Spelling[]
local POSITIONS = {
  { false, "x", "y" }, { "pos", "x", "y" }, { "position", "x", "y" }, { "pos", 1, 2 }, { "position", 1, 2 }, { false, "l", "t" },
  { false, "left", "top" }, { false, "X", "Y" }, { "transform", "x", "y" }, { "loc", "x", "y" }, { "location", "x", "y" },
  { false, "posX", "posY" }, { false, "pos_x", "pos_y" }, { false, "xPos", "yPos" },
}
---@type hitstop.Spelling[]
local SIZES = {
  { false, "w", "h" }, { false, "width", "height" }, { "size", "x", "y" }, { "size", "w", "h" }, { "size", "width", "height" },
  { "size", 1, 2 }, { "dimensions", "x", "y" }, { "dimensions", "w", "h" }, { "dim", "w", "h" }, { false, "W", "H" },
  { false, "size", "size" },
}
---@type hitstop.Spelling[]
local OFFSETS = { { false, "ox", "oy" }, { false, "offsetX", "offsetY" }, { false, "offset_x", "offset_y" }, { "offset", "x", "y" } }
local LISTED_POSITION, LISTED_SIZE = { false, 1, 2 }, { false, 3, 4 }
local BOXES = { "hitbox", "hitBox", "hit_box", "collider", "bbox", "aabb", "rect", "box", "bounds", "body", "shape" }
local METHODS = {
  "getHitbox", "getHitBox", "get_hitbox", "hitbox", "getBBox", "getBoundingBox", "getAABB", "rect", "getRect", "get_rect", "getBounds",
  "bounds", "bbox",
}
local EDGES = { "corners", "edges", "extents", "margins" }
local IMAGES = { "image", "img", "sprite" }
-- An offset from a body is at most this many times its box's size, and a body this far from the origin shows which is meant.
local OFFSET_SIZES, PLAIN_SIZES = 3, 8

---@param get fun(object: any, key: string|integer): any
---@param object any
---@param spelling hitstop.Spelling
---@return number?, number?
local function pair(get, object, spelling)
  if spelling[1] then object = get(object, spelling[1]) end
  local first, second = get(object, spelling[2]), get(object, spelling[3])
  if type(first) == "number" and type(second) == "number" then return first, second end
end

---@param get fun(object: any, key: string|integer): any
---@param object any
---@param spellings hitstop.Spelling[]
---@return hitstop.Spelling?
local function spelling_in(get, object, spellings)
  for _, spelling in ipairs(spellings) do
    if pair(get, object, spelling) then return spelling end
  end
end

---@param spelling hitstop.Spelling
---@return string
local function in_words(spelling)
  if spelling[1] then return spelling[1] --[[@as string]] end
  return spelling[2] == spelling[3] and tostring(spelling[2]) or spelling[2] .. ", " .. spelling[3]
end

---Reads four distances from a position, as left, top, right, bottom or as left, right, top, bottom, whichever makes a box.
---@param list any
---@return number? x, number? y, number? w, number? h
local function box_of_edges(list)
  if type(list) ~= "table" or #list ~= 4 then return nil end
  local a, b, c, d = unpack(list)
  if type(a) ~= "number" or type(b) ~= "number" or type(c) ~= "number" or type(d) ~= "number" then return nil end
  if a < c and b < d then return a, b, c - a, d - b end
  if a < b and c < d then return a, c, b - a, d - c end
end

---@param get fun(object: any, key: string|integer): any
---@param object any
---@return hitstop.Layout
local function plain_layout(get, object)
  local found = { get = get, position = spelling_in(get, object, POSITIONS), size = spelling_in(get, object, SIZES) }
  local r = get(object, "r")
  if type(get(object, "radius")) == "number" then
    found.radius, found.size = "radius", nil
  elseif not found.size and type(r) == "number" and type(get(object, "g")) ~= "number" then
    found.radius = "r"
  end
  local extent = found.radius or found.size and in_words(found.size)
  found.shape = extent and (found.position and in_words(found.position) .. ", " or "") .. extent
  return found
end

---Returns how to read an object, if it has a position.
---@param object table
---@param get? fun(object: any, key: string|integer): any
---@return hitstop.Layout?
function layout.of(object, get)
  get = get or fields.get
  local found = plain_layout(get, object)
  for _, key in ipairs(BOXES) do
    local box = get(object, key)
    local inner = type(box) == "table" and plain_layout(get, box) or nil
    local is_list = inner and not inner.shape and #box == 4 and pair(get, box, LISTED_POSITION) and pair(get, box, LISTED_SIZE)
    if is_list and not found.shape then inner = { get = get, position = LISTED_POSITION, size = LISTED_SIZE, shape = key } end
    -- Beside a size of the object's own, a box with a position is a part, and is recorded by itself.
    if inner and inner.shape and (found.position or inner.position) and not (found.shape and found.position and inner.position) then
      inner.position = inner.position or spelling_in(get, box, OFFSETS)
      local is_offset = not is_list and not spelling_in(get, box, POSITIONS)
      return { get = get, position = found.position, box = key, inner = inner, shape = key, relative = is_offset or nil }
    end
  end
  if not found.position then return nil end
  if found.shape then return found end
  found.method = select(2, fields.first(object, METHODS, "function"))
  found.shape = found.method and found.method .. "()"
  for _, key in ipairs(EDGES) do
    if not found.shape and box_of_edges(get(object, key)) then
      found.edges, found.shape = key, key
    end
  end
  for _, key in ipairs(IMAGES) do
    if not found.shape and fields.love_type(get(object, key)) == "Image" then
      found.image, found.shape = key, key
    end
  end
  return found
end

---Reports whether a box's x and y are an offset from its holder's position, by which reading puts it nearer.
---@param memory {relative?: boolean} keeps the answer once it is plain
---@param x number
---@param y number
---@param size number
---@param holder_x number
---@param holder_y number
---@return boolean
function layout.is_relative(memory, x, y, size, holder_x, holder_y)
  if memory.relative ~= nil then return memory.relative end
  local from_origin = math.abs(x) + math.abs(y)
  local from_holder = math.abs(x - holder_x) + math.abs(y - holder_y)
  local relative = from_origin < from_holder and from_origin <= OFFSET_SIZES * size
  -- A box at 0, 0 may only be waiting for its first update.
  if from_origin > 0 and math.abs(holder_x) + math.abs(holder_y) > PLAIN_SIZES * size then memory.relative = relative end
  return relative
end

---Removes the noise of a subtraction, which would make a steady offset change in every frame.
---@param value number
---@return number
local function steady(value) return math.floor(value * 2 ^ 20 + 0.5) / 2 ^ 20 end

---@param found hitstop.Layout
---@param object table
---@return number? x, number? y, number? w, number? h
local function call_method(found, object)
  local ok, a, b, c, d = pcall(found.get(object, found.method), object)
  if ok and type(a) == "table" then
    local inner = plain_layout(found.get, a)
    if inner.position and inner.size then
      local x, y = pair(found.get, a, inner.position)
      return x, y, pair(found.get, a, inner.size)
    end
    a, b, c, d = unpack(a, 1, 4)
  end
  if not ok or type(a) ~= "number" or type(b) ~= "number" or type(c) ~= "number" or type(d) ~= "number" then return nil end
  -- The library HC gives two corners by this name.
  if found.method == "bbox" then return a, b, c - a, d - b end
  return a, b, c, d
end

---Returns an object's position, then its size or its radius, then where that shape starts if not at the position.
---@param found hitstop.Layout
---@param object any
---@return number? x, number? y, number? w, number? h, number? radius, number? offset_x, number? offset_y
function layout.read(found, object)
  local get = found.get
  local x, y
  if found.position then
    x, y = pair(get, object, found.position)
  end
  if found.size then return x, y, pair(get, object, found.size) end
  if found.radius then
    local radius = get(object, found.radius)
    return x, y, nil, nil, type(radius) == "number" and radius or nil
  end
  local left, top, w, h, radius
  if found.inner then
    left, top, w, h, radius = layout.read(found.inner, get(object, found.box))
    left, top = left or 0, top or 0
    if not (w or radius) then return x, y end
    if not (x and y) then return left, top, w, h, radius end
    if layout.is_relative(found, left, top, radius or math.max(w or 0, h or 0), x, y) then return x, y, w, h, radius, left, top end
  elseif found.method then
    left, top, w, h = call_method(found, object)
  elseif found.edges then
    left, top, w, h = box_of_edges(get(object, found.edges))
    return x, y, w, h, nil, left, top
  elseif found.image and fields.love_type(get(object, found.image)) == "Image" then
    return x, y, get(object, found.image):getDimensions()
  end
  if not (x and left) then return x, y end
  return x, y, w, h, radius, steady(left - x), steady(top - y)
end

---Moves an object by changing each position that it keeps, since the game may set one from another.
---@param object table
---@param dx number
---@param dy number
---@param found? hitstop.Layout
function layout.shift(object, dx, dy, found)
  local get = found and found.get or fields.get
  local moves = {}
  for _, spelling in ipairs(POSITIONS) do
    local x, y = pair(get, object, spelling)
    if x then moves[#moves + 1] = { spelling, x + dx, y + dy } end
  end
  for _, move in ipairs(moves) do
    local spelling = move[1]
    local holder = spelling[1] and get(object, spelling[1]) or object
    holder[spelling[2]], holder[spelling[3]] = move[2], move[3]
  end
  if found and found.box and not found.relative then layout.shift(get(object, found.box), dx, dy) end
end

return layout
