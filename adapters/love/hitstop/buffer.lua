-- Hitstop adapter for LÖVE: text that grows piece by piece. Making a string of each piece would take much of a frame's time.

---The part of LuaJIT's string.buffer that is used.
---@class hitstop.Buffer
---@field put fun(self: hitstop.Buffer, ...: string|number|hitstop.Buffer)
---@field putf fun(self: hitstop.Buffer, format: string, ...: string|number)
---@field get fun(self: hitstop.Buffer): string returns the text, and empties the buffer
---@field reset fun(self: hitstop.Buffer)

local has_own, own = pcall(require, "string.buffer")
if has_own then return own --[[@as {new: fun(): hitstop.Buffer}]] end

-- LuaJIT has had its own since 2021. This does the same for an older one.
local methods = {}
local meta = { __index = methods }

function methods:put(...)
  for i = 1, select("#", ...) do
    local piece = select(i, ...)
    self[#self + 1] = type(piece) == "table" and table.concat(piece) or piece
  end
end

function methods:putf(format, ...) self[#self + 1] = format:format(...) end

function methods:reset()
  for i = #self, 1, -1 do
    self[i] = nil
  end
end

function methods:get()
  local text = table.concat(self)
  self:reset()
  return text
end

return { new = function() return setmetatable({}, meta) end }
