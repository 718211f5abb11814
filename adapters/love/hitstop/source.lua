-- Hitstop adapter for LÖVE: what the game's own source tells about a call, a body or the keys.

local fields = require((...):gsub("source$", "") .. "fields") ---@module "hitstop.fields"

local source = {}

local FOLDER = (...):gsub("source$", ""):gsub("%.", "/")
local MAX_CALLERS, MAX_FILES = 12, 500

local SAYS_NOTHING = fields.set_of([[body bodies self this obj object objects entity entities collider physics phys instance item
  new init initialize load update main box rect circle make create add spawn world game]])

---@param info debuginfo
---@return boolean
local function is_the_games(info) return info.source:byte() == ("@"):byte() and info.source:sub(2, #FOLDER + 1) ~= FOLDER end

local places = setmetatable({}, { __mode = "k" }) ---@type table<function, string|false>

---Returns the file and the line at which a function starts, if it is the game's.
---@param callback function
---@return string?
function source.place_of(callback)
  if places[callback] == nil then
    local info = debug.getinfo(callback, "S")
    places[callback] = is_the_games(info) and info.source:sub(2) .. ":" .. info.linedefined
  end
  return places[callback] or nil
end

---Iterates over the game's functions on the stack, innermost first.
---@return fun(): debuginfo?
local function callers()
  local level = 1
  return function()
    while level < MAX_CALLERS do
      level = level + 1
      local info = debug.getinfo(level, "Sln")
      if not info then return nil end
      if info.currentline > 0 and is_the_games(info) then return info end
    end
  end
end

---Returns the file that called into the adapter, and that with its line.
---@param library? string a file to pass over
---@return string, string?
function source.caller(library)
  for info in callers() do
    local file = info.source:sub(2)
    if file ~= library then return file, file .. ":" .. info.currentline end
  end
  return "love"
end

local files = {} ---@type table<string, string[]>

---@param info debuginfo
---@param number? integer
---@return string
local function line_of(info, number)
  if not files[info.source] then
    local lines = {}
    for line in (love.filesystem.read(info.source:sub(2)) or ""):gmatch("([^\n]*)\n?") do
      lines[#lines + 1] = line
    end
    files[info.source] = lines
  end
  return files[info.source][number or info.currentline] or ""
end

---Returns the name of a method's class: as in "function Enemy:update", or else its file's.
---@param method function
---@return string?
function source.class_of(method)
  local info = debug.getinfo(method, "S")
  if not is_the_games(info) then return nil end
  local name = line_of(info, info.linedefined):match("function%s+([%w_]+)[.:]")
  if name and #name > 2 then return name end
  name = info.source:match("([%w_]+)%.lua$")
  return name ~= "main" and name or nil
end

---Returns the last word of a path such as objects.ball.body that says something.
---@param path? string
---@return string?
local function telling_word(path)
  local found
  for word in (path or ""):gmatch("[%a_][%w_]*") do
    if #word > 2 and not SAYS_NOTHING[word:lower()] then found = word end
  end
  return found
end

---Names what is being created: after the variable that receives it, or else the function or the file that makes it.
---@return string?
function source.name()
  local fallback
  for info in callers() do
    local line = line_of(info):gsub("%b[]", ""):gsub("function%s*%(", "")
    local name = telling_word(line:match("([%w_.]+)%s*=%s*[%w_.:]+%s*[({]") or line:match("insert%(([%w_.]+)"))
    if name then return name end
    fallback = fallback or telling_word(info.name) or telling_word(info.source:match("([%w_]+)%.lua$"))
  end
  return fallback
end

local texts ---@type string[]?

---@return string[]
local function read_all()
  local found, paths = {}, { "" }
  for at = 1, MAX_FILES * 20 do
    local path = paths[at]
    if not path or #found >= MAX_FILES then break end
    if path:find("%.lua$") then
      found[#found + 1] = love.filesystem.read(path)
    elseif not path:find(".", 1, true) and path .. "/" ~= "/" .. FOLDER then
      for _, item in ipairs(love.filesystem.getDirectoryItems(path)) do
        paths[#paths + 1] = path .. "/" .. item
      end
    end
  end
  return found
end

---Calls back with each match of a pattern in the game's source.
---@param pattern string
---@param found fun(capture: string)
function source.each_match(pattern, found)
  texts = texts or read_all()
  for _, text in ipairs(texts) do
    for capture in text:gmatch(pattern) do
      found(capture)
    end
  end
end

local KEY_PATTERNS = {
  "[kK]ey%s*==%s*[\"']([^\"']+)", "%f[%w]k%s*==%s*[\"']([^\"']+)", "code%s*==%s*[\"']([^\"']+)", "[\"']key:(%w+)",
  "[pP]ressed%s*[%(%[]%s*[\"']([^\"']+)",
}

---Calls back with each word that the source seems to use as a key. A game that reads keys from events shows them in no other way.
---@param found fun(word: string)
function source.each_key(found)
  for _, pattern in ipairs(KEY_PATTERNS) do
    source.each_match(pattern, found)
  end
  source.each_match("is%a*Down(%b())", function(arguments)
    for word in arguments:gmatch("[\"']([^\"']+)[\"']") do
      found(word)
    end
  end)
end

return source
