-- Hitstop adapter for LÖVE: spares hurried frames their drawing, and takes the game's picture.

local here = (...):gsub("screen$", "")
local art = require(here .. "art") ---@module "hitstop.art"
local clock = require(here .. "clock") ---@module "hitstop.clock"
local json = require(here .. "json") ---@module "hitstop.json"
local link = require(here .. "link") ---@module "hitstop.link"
local source = require(here .. "source") ---@module "hitstop.source"
local trace = require(here .. "trace") ---@module "hitstop.trace"

local screen = {}

-- Encoding takes longer than a frame, so a picture that is wider keeps only every second or third pixel.
local MAX_WIDTH, FRAMES_A_PICTURE = 1280, 10
local DRAWING = "clear draw drawInstanced drawLayer rectangle circle ellipse arc line points polygon print printf present"

local graphics = love.graphics
local wanted = os.getenv("HITSTOP_PICTURE") == "1"
local view ---@type number[]?
local taken ---@type string?
local is_taking = false

---Turns the picture on or off. It shows the part of the world that the current transform does.
---@param on boolean
function screen.want_picture(on)
  wanted = on
  if on and graphics and graphics.isActive() then
    local left, top = graphics.inverseTransformPoint(0, 0)
    view = { left, top, graphics.inverseTransformPoint(graphics.getDimensions()) }
  end
end

---@type fun(full: love.ImageData)
local keep = link.guard(function(full)
  local step, picture = math.ceil(full:getWidth() / MAX_WIDTH), full
  if step > 1 then
    picture = love.image.newImageData(math.floor(full:getWidth() / step), math.max(math.floor(full:getHeight() / step), 1))
    picture:mapPixel(function(x, y) return full:getPixel(x * step, y * step) end)
  end
  taken = love.data.encode("string", "base64", picture:encode("png")) --[[@as string]]
  full:release()
end)

function screen.begin_frame()
  local may_draw = not clock.hurried or os.getenv("HITSTOP_PICTURE") == "1"
  is_taking = wanted and may_draw and love.image ~= nil and graphics ~= nil and graphics.isActive() and trace.frame % FRAMES_A_PICTURE == 1
  if is_taking then graphics.captureScreenshot(keep) end
end

function screen.end_frame()
  if not graphics then return end
  art.end_frame()
  if not taken then return end
  local shown = view or art.view or { 0, 0, graphics.getDimensions() }
  trace.event(json.encode({ type = "Picture", png = taken, min = { shown[1], shown[2] }, max = { shown[3], shown[4] } }))
  taken = nil
end

local reads_back ---@type boolean?

---Reports whether what is drawn to a canvas may matter: to a later frame that someone sees, or to a game that reads it back.
---@return boolean
local function canvases_matter()
  if reads_back == nil then
    reads_back = false
    source.each_match("(:newImageData)", function() reads_back = true end)
    source.each_match("(readbackTexture)", function() reads_back = true end)
  end
  return reads_back or wanted or link.mode ~= "headless"
end

---Only drawing itself is skipped. love.draw still runs, since it may use random numbers, and it shows where the art is.
function screen.install()
  if link.mode == "headless" and love.audio then love.audio.setVolume(0) end
  if not graphics then return end
  local functions = graphics --[[@as table<string, function>]]
  for name in DRAWING:gmatch(link.mode == "file" and "^$" or "%a+") do
    local original = functions[name]
    functions[name] = original and function(...)
      if not (clock.hurried and link.open) or is_taking or canvases_matter() and graphics.getCanvas() then return original(...) end
    end
  end
  art.install()
end

return screen
