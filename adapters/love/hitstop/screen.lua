-- Hitstop adapter for LÖVE: spares hurried frames their drawing, and takes the game's picture.

local here = (...):gsub("screen$", "")
local clock = require(here .. "clock") ---@module "hitstop.clock"
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local trace = require(here .. "trace") ---@module "hitstop.trace"

local screen = {}

local PICTURE_WIDTH, FRAMES_A_PICTURE = 320, 10
local DRAWING = "clear draw drawInstanced drawLayer rectangle circle ellipse arc line points polygon print printf present"

local graphics = love.graphics
local wanted = os.getenv("HITSTOP_PICTURE") == "1"
local view ---@type {min: number[], max: number[]}?
local taken ---@type string?

---@return boolean
local function is_visible() return graphics ~= nil and graphics.isActive() and not clock.hurried end

---Turns the picture on or off. It shows the part of the world that the current transform does.
---@param on boolean
function screen.want_picture(on)
  wanted = on
  if on and is_visible() then
    view = { min = { graphics.inverseTransformPoint(0, 0) }, max = { graphics.inverseTransformPoint(graphics.getDimensions()) } }
  end
end

---@type fun(full: love.ImageData)
local keep = link.guard(function(full)
  local scale = math.max(full:getWidth() / PICTURE_WIDTH, 1)
  local small = love.image.newImageData(full:getWidth() / scale, math.max(full:getHeight() / scale, 1))
  small:mapPixel(function(x, y) return full:getPixel(x * scale, y * scale) end)
  local shown = view or { min = { 0, 0 }, max = { graphics.getDimensions() } }
  local png = love.data.encode("string", "base64", small:encode("png"))
  taken = json.encode({ type = "Picture", png = png, min = shown.min, max = shown.max })
  full:release()
end)

function screen.begin_frame()
  if wanted and love.image and is_visible() and trace.frame % FRAMES_A_PICTURE == 1 then graphics.captureScreenshot(keep) end
end

function screen.end_frame()
  if taken then trace.event(taken) end
  taken = nil
end

---Only drawing to the window is skipped. love.draw still runs, since it may use chance, and a canvas may be read back.
function screen.install()
  if link.mode == "headless" and love.audio then love.audio.setVolume(0) end
  if not graphics or link.mode == "file" then return end
  local functions = graphics --[[@as table<string, function>]]
  for name in DRAWING:gmatch("%a+") do
    local original = functions[name]
    functions[name] = function(...)
      if not (clock.hurried and link.open) or graphics.getCanvas() then return original(...) end
    end
  end
end

return screen
