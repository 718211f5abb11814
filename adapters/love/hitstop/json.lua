-- Hitstop adapter for LÖVE: as much JSON as the link needs.

---@alias hitstop.Json nil|boolean|number|string|hitstop.Json[]|table<string, hitstop.Json>

local json = {}

local MAX_DEPTH = 20

---@param character string
local function escape(character) return ("\\u%04x"):format(character:byte()) end

---@param text string
---@return string
function json.quote(text) return '"' .. text:gsub('[%c"\\]', escape) .. '"' end

---Reports whether a number is written exactly by its plain digits, which is the quickest way.
---@param number number
---@return boolean
function json.is_whole(number) return number % 1 == 0 and math.abs(number) < 1e9 end

---Encodes a value, with its keys sorted so that equal values give equal text. An empty table is a list.
---@param value hitstop.Json|table
---@param depth? integer
---@return string
function json.encode(value, depth)
  depth = (depth or 0) + 1
  if type(value) == "number" then
    return json.is_whole(value) and ("%d"):format(value) or ("%.17g"):format(value)
  elseif type(value) == "string" then
    return json.quote(value)
  elseif type(value) == "boolean" then
    return tostring(value)
  elseif type(value) ~= "table" or depth > MAX_DEPTH then
    return "null"
  end
  local items = {}
  if value[1] ~= nil or next(value) == nil then
    for i, item in ipairs(value) do
      items[i] = json.encode(item, depth)
    end
    return "[" .. table.concat(items, ",") .. "]"
  end
  for key, item in pairs(value) do
    items[#items + 1] = json.quote(tostring(key)) .. ":" .. json.encode(item, depth)
  end
  table.sort(items)
  return "{" .. table.concat(items, ",") .. "}"
end

local ESCAPES = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false }

---@param text string
---@param at integer just after the opening quote
---@return string, integer
local function read_string(text, at)
  local parts = {}
  while true do
    local plain, stop, after = text:match('^([^"\\]*)(.)()', at)
    parts[#parts + 1] = assert(plain, "a string has no end")
    if stop == '"' then return table.concat(parts), after end
    local letter = text:sub(after, after)
    if letter == "u" then
      parts[#parts + 1], at = require("utf8").char(tonumber(text:sub(after + 1, after + 4), 16)), after + 5
    else
      parts[#parts + 1], at = ESCAPES[letter] or letter, after + 1
    end
  end
end

---@param text string
---@param at integer
---@return hitstop.Json, integer
local function read(text, at)
  local first, after = text:match("^[%s,:]*(.)()", at)
  if first == '"' then return read_string(text, after) end
  if first ~= "[" and first ~= "{" then
    local word, rest = text:match("^([%w.+-]+)()", after - 1)
    return tonumber(word) or WORDS[word], assert(rest, "a value is missing")
  end
  local result = {}
  while not text:find("^%s*[%]}]", after) do
    local key = #result + 1 ---@type hitstop.Json
    if first == "{" then
      key, after = read(text, after)
    end
    result[assert(key)], after = read(text, after)
  end
  return result, text:match("[%]}]()", after)
end

---Decodes what the inspector sent, which is trusted to be well formed.
---@param text string
---@return hitstop.Json
function json.decode(text) return (read(text, 1)) end

return json
