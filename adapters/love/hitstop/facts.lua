-- Hitstop adapter for LÖVE: what one of the game's tables is, by its fields and by the name that it was found under.

local here = (...):gsub("facts$", "")
local fields = require(here .. "fields") ---@module "hitstop.fields"
local graph = require(here .. "graph") ---@module "hitstop.graph"
local grids = require(here .. "grids") ---@module "hitstop.grids"
local layout = require(here .. "layout") ---@module "hitstop.layout"
local source = require(here .. "source") ---@module "hitstop.source"

---@class hitstop.Facts
---@field is_class? boolean
---@field is_bump? boolean a world of bump.lua
---@field is_button? boolean
---@field is_scene? boolean it updates and draws, and has no position
---@field is_solid_shape? boolean it has a position and a shape, or a body of love.physics, and so is a body
---@field has_scalars? boolean
---@field layout? hitstop.Layout
---@field grid? hitstop.GridFormat
---@field body? love.Body
---@field body_key? string

local facts = {}

-- Things that have a rectangle, and are no bodies.
local FRAMES_OF_VIEW = fields.set_of([[cam camera cameras viewport view screen window canvas scissor scroll map tilemap layer layers level
  room rooms world stage background backgrounds bg parallax mouse cursor light lights quad minimap grid config settings options]])
local CLICK_HANDLERS = { "onClick", "onclick", "on_click", "onPress", "onRelease", "click", "clicked" }
local BUTTON_WORDS = fields.set_of("button buttons btn")
local OWN_BODY_WORDS = fields.set_of("body b box phys physics physical physbody rigid rigidbody collision my main")
local CAPTIONS = { "text", "label", "caption", "title" }
local DRAW_METHODS = { "draw", "render" }

-- Names that say how a table is being used just now, and not what it is.
facts.VAGUE_NAMES = fields.set_of([[self this target other owner parent current last selected follow following obj object entity item
  instance __index __instanceDict class super static mt meta metatable M _M prototype value data t e o]])

---@param object table
---@param name string
---@return boolean
local function is_button(object, name)
  if fields.first(object, CLICK_HANDLERS, "function") then return true end
  return fields.has_word(name, BUTTON_WORDS) and fields.first(object, CAPTIONS, "string") ~= nil
end

---Reports whether a table is an object as Tiled exports it, which says where to make something.
---@param object table
---@return boolean
local function is_from_tiled(object) return type(rawget(object, "shape")) == "string" and type(rawget(object, "properties")) == "table" end

---Returns the one body of love.physics that a table holds, and its key.
---@param node hitstop.Node
---@return love.Body?, string?
local function body_in(node)
  local object = node.value
  if fields.love_type(rawget(object, "body")) == "Body" then return object.body, "body" end
  local body, body_key
  for key, value in next, node.held do
    if type(key) == "string" and fields.love_type(value) == "Body" then
      if body then return nil end
      body, body_key = value, key
    end
  end
  -- A game's state may hold its only body as "player" or "groundBody", and is not that body for it.
  if body_key and (#body_key == 1 or OWN_BODY_WORDS[fields.words(body_key)[1]]) then return body, body_key end
end

---Returns the name of an object's class.
---@param object table
---@return string?
function facts.class_of(object)
  local meta, own_class = debug.getmetatable(object), rawget(object, "class")
  if type(rawget(object, "rects")) == "table" and rawget(object, "cellSize") then return "World" end
  local stated = type(own_class) == "table" and rawget(own_class, "name") or meta and rawget(meta, "__name")
  if type(stated) == "string" then return stated end
  local class = fields.base_of(object) or meta
  return class and facts.name_of_class(class)
end

---@param class table
---@return string?
function facts.name_of_class(class)
  local node = graph.known(class)
  if node and node.name and type(node.key) == "string" and not facts.VAGUE_NAMES[node.key] then return node.name end
  if node and node.parent and node.key == "__instanceDict" then return rawget(node.parent.value, "name") end
  local method = fields.first(class, { "update", "new", "init", "draw", "render" }, "function")
  return method and source.class_of(graph.originals[method] or method)
end

---@param node hitstop.Node a table's, which a walk has reached and named
---@return hitstop.Facts
function facts.of(node)
  local object, name = node.value, node.name or ""
  if fields.is_class(object) then return { is_class = true } end
  if type(rawget(object, "rects")) == "table" and rawget(object, "cellSize") and rawget(object, "rows") then return { is_bump = true } end
  local found = { grid = grids.recognise(node) }
  if found.grid then return found end
  for key, value in next, object do
    if type(key) == "string" and fields.SCALARS[type(value)] and not fields.is_constant(key) then
      found.has_scalars = true
      break
    end
  end
  found.body, found.body_key = body_in(node)
  local place = found.has_scalars or node.links > 0
  found.layout = place and not found.body and object ~= _G and layout.of(object) or nil
  if found.layout then
    found.is_button = is_button(object, name)
    local is_view = FRAMES_OF_VIEW[fields.last_word(name)] and not facts.is_member(node, name)
    if found.is_button or is_view or is_from_tiled(object) then found.layout = nil end
  end
  found.is_solid_shape = found.body ~= nil or found.layout ~= nil and found.layout.shape ~= nil
  found.is_scene = not (found.layout or found.body)
    and type(fields.get(object, "update")) == "function"
    and fields.first(object, DRAW_METHODS, "function") ~= nil
  return found
end

---Reports whether a table is one of many in a list such as "world" or "level", whose name is then not its own.
---@param node hitstop.Node
---@param name string
---@return boolean
function facts.is_member(node, name) return type(node.key) ~= "string" and name:sub(-1) ~= "s" end

return facts
