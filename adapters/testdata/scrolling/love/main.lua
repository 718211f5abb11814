-- A world of bump, whose camera is subtracted by hand. The player walks through a coin and into a wall.
local world = require("world")()
local cam_x = 900

local function add(name, x, y, size) return world:add({ name = name, x = x, y = y, w = size, h = size }, x, y, size, size) end
local function filter(_, other) return other.name == "coin" and "cross" or other.name == "wall" and "slide" end

local player = add("player", 1000, 100, 16)
add("coin", 1030, 104, 8)
add("wall", 1060, 90, 32)

function love.update()
  player.x, player.y = world:move(player, player.x + 2, player.y, filter)
  cam_x = player.x - 100
  add("smoke", player.x, 60, 4)
  for _, item in ipairs((world:getItems())) do
    if item.name == "smoke" then
      item.y = item.y - love.math.random()
      world:update(item, item.x, item.y)
    end
  end
end

function love.draw()
  for _, item in ipairs((world:getItems())) do
    love.graphics.rectangle("fill", item.x - cam_x, item.y, item.w, item.h - 2)
  end
end
