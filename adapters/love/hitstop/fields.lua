-- Hitstop adapter for LÖVE: reads the game's tables and names without running any of its code.

local fields = {}

local MAX_ANCESTORS = 8

---@param words string
---@return table<string, boolean>
function fields.set_of(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

---Returns the table that an object inherits from. An __index function is the game's code, and is not followed.
---@param object table
---@return table?
function fields.base_of(object)
  local meta = debug.getmetatable(object)
  local base = meta and rawget(meta, "__index")
  return type(base) == "table" and base or nil
end

---Reports whether reading a field that a table lacks would run a function, its own or one of its classes'.
---@param object any
---@return boolean
function fields.has_index_function(object)
  for _ = 1, MAX_ANCESTORS do
    local meta = type(object) == "table" and debug.getmetatable(object)
    if not meta then return false end
    object = rawget(meta, "__index")
    if type(object) == "function" then return true end
  end
  return false
end

---@param struct any
---@param key string|integer
---@return any
local function index(struct, key) return struct[key] end

---Returns a field, own or inherited, and the table that has it.
---@param object any
---@param key string|integer
---@return any value, table? holder
function fields.get(object, key)
  if type(object) == "cdata" then
    -- A number as the key would read the memory beyond a struct.
    if type(key) ~= "string" then return nil end
    local ok, value = pcall(index, object, key)
    return ok and value or nil
  end
  if type(object) ~= "table" then return nil end
  for _ = 1, MAX_ANCESTORS do
    local value = rawget(object, key)
    if type(value) ~= "nil" then return value, object end
    object = fields.base_of(object)
    if not object then return nil end
  end
end

---Indexes as the game does, which may run its code. It is only for what the game has asked for by tracking a table.
---@param object any
---@param key string|integer
---@return any
function fields.get_as_the_game_does(object, key)
  if type(object) ~= "table" then return (fields.get(object, key)) end
  local ok, value = pcall(index, object, key)
  if ok then return value end
end

---Returns the first of these fields that holds a value of this type, and its key.
---@param object any
---@param keys string[]
---@param kind type
---@return any value, string? key
function fields.first(object, keys, kind)
  for _, key in ipairs(keys) do
    local value = fields.get(object, key)
    if type(value) == kind then return value, key end
  end
end

---Returns the name of the type of one of LÖVE's objects, such as "Image".
---@param value any
---@return string?
function fields.love_type(value)
  local meta = type(value) == "userdata" and debug.getmetatable(value)
  if not (meta and rawget(meta, "typeOf")) then return nil end
  local ok, name = pcall(rawget(meta, "type"), value)
  return ok and name or nil
end

---Reports whether a table is a class, or the metatable of one, and so no object of the game.
---@param object table
---@return boolean
function fields.is_class(object)
  if rawget(object, "__instanceDict") then return true end
  local own_index = rawget(object, "__index")
  -- Some constructors set __index on each instance, which then has a place of its own.
  return own_index ~= nil and not (debug.getmetatable(object) and rawget(object, "x") and not rawget(object, "new"))
end

local split = {} ---@type table<string, string[]>

---Splits a name such as gTileMap or HIT_BOX2 into words in small letters.
---@param name string
---@return string[]
function fields.words(name)
  local words = split[name]
  if not words then
    words = {}
    for word in name:gsub("(%l)(%u)", "%1 %2"):lower():gmatch("%a+") do
      words[#words + 1] = word
    end
    split[name] = words
  end
  return words
end

---@param name string
---@return string
function fields.last_word(name)
  local words = fields.words(name)
  return words[#words] or ""
end

---@param name string
---@param set table<string, boolean>
---@return boolean
function fields.has_word(name, set)
  for _, word in ipairs(fields.words(name)) do
    if set[word] then return true end
  end
  return false
end

---@param name string
---@return string
function fields.singular(name)
  if name:find("ies$") then return name:sub(1, -4) .. "y" end
  if name:find("xes$") then return name:sub(1, -3) end
  return name:find("[^s]s$") and name:sub(1, -2) or name
end

---@param name string
---@return boolean
function fields.is_constant(name) return #name > 2 and not name:find("%l") end

---Orders numbers before strings. Lua's own order of keys differs from run to run.
---@param a string|number
---@param b string|number
---@return boolean
function fields.key_order(a, b)
  if type(a) == type(b) then return a < b end
  return type(a) == "number"
end

fields.SCALARS = fields.set_of("number string boolean")

return fields
