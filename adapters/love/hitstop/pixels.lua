-- Hitstop adapter for LÖVE: the bounds of the opaque pixels in a part of an image, worked out once.

local fields = require((...):gsub("pixels$", "") .. "fields") ---@module "hitstop.fields"

local pixels = {}

-- A larger region is a background, and is taken to be opaque.
local MAX_PIXELS = 512 * 512
local FAINT = 0.1
local WEAK = { __mode = "k" }

local origins = setmetatable({}, WEAK) ---@type table<love.Image, any> the file or the data that each image was made from
local decoded = setmetatable({}, WEAK) ---@type table<love.Image, love.ImageData|false>
local known = setmetatable({}, WEAK) ---@type table<love.Image, table<number, number[]>>

---@param image love.Image
---@return love.ImageData|false
local function data_of(image)
  if decoded[image] == nil then
    local origin = origins[image]
    local ok, data = true, origin
    if fields.love_type(origin) ~= "ImageData" then
      ok, data = pcall(love.image.newImageData, origin)
    end
    -- An image with a DPI scale has more pixels than its size says.
    decoded[image] = ok and data:getWidth() == image:getWidth() and data
  end
  return decoded[image]
end

---@param data love.ImageData
---@param x integer
---@param y integer
---@param w integer
---@param h integer
---@return number[]
local function scan(data, x, y, w, h)
  local left, top, right, bottom = w, h, 0, 0
  for row = 0, h - 1 do
    for column = 0, w - 1 do
      if select(4, data:getPixel(x + column, y + row)) > FAINT then
        left, top, right, bottom = math.min(left, column), math.min(top, row), math.max(right, column + 1), row + 1
      end
    end
  end
  return { left, top, right, bottom }
end

---Returns the left, top, right and bottom of what is opaque in a region, from its corner. If nothing is, right is 0.
---@param image love.Image
---@param x number
---@param y number
---@param w number
---@param h number
---@return number, number, number, number
function pixels.opaque(image, x, y, w, h)
  if not origins[image] or w * h > MAX_PIXELS then return 0, 0, w, h end
  known[image] = known[image] or {}
  local key = ((x * 8192 + y) * 4096 + w) * 4096 + h
  local bounds = known[image][key]
  if not bounds then
    local data = data_of(image)
    -- A quad may reach beyond an image that repeats.
    local ok, found = pcall(scan, data, x, y, w, h)
    bounds = ok and found or { 0, 0, w, h }
    known[image][key] = bounds
  end
  return bounds[1], bounds[2], bounds[3], bounds[4]
end

function pixels.install()
  local graphics = love.graphics --[[@as table<string, function>]]
  local new_image = graphics.newImage
  function graphics.newImage(origin, ...)
    local image = new_image(origin, ...)
    origins[image] = origin
    return image
  end
end

return pixels
