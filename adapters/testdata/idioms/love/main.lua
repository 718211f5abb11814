-- The many ways in which games keep their worlds, and things that only look like bodies. It names nothing but two tracked tables.
local hitstop = require("hitstop")
local TILE_SIZE = 8

local levels = {
  { rows = { "####", "#..#", "#..#", "####" }, crates = { { name = "first crate", x = 8, y = 8, w = 8, h = 8 } } },
  { rows = { "#..#", "#..#", "#..#", "####" }, crates = { { name = "second crate", x = 8, y = 8, w = 8, h = 8 } } },
}
local current_level = 1

local camera = { x = 0, y = 0, w = 320, h = 240 }
local hud = { bar = { x = 0, y = 0, w = 50, h = 5 } }
local buttons = { { text = "Quit", x = 280, y = 0, w = 40, h = 20 } }

local Guard = { armour = 2 }
Guard.__index = Guard
function Guard:rect() return self.pos[1] - 2, self.pos[2] - 4, 4, 8 end
function Guard:update() self.pos[1] = self.pos[1] + 1 end
function Guard:hit() self.armour = self.armour - 1 end

local guards = { setmetatable({ pos = { 100, 50 } }, Guard) }
local sparks = {}
local trap = setmetatable({ name = "trap", x = 0, y = 200, w = 4, h = 4 }, { __index = function() error("a getter ran") end })
local player = {
  x = 200, y = 100, w = 10, h = 20, hurtbox = { x = 2, y = 4, w = 6, h = 12 }, stats = { hp = 5, bag = { keys = { 1 } } }, steps = {},
  note = ("é"):rep(300),
}
for i = 1, 40 do
  player.steps[i] = i
end
local pixels = love.image.newImageData(16, 16)
pixels:mapPixel(function(x, y) return 1, 1, 1, x < 4 and y >= 8 and 1 or 0 end)
local picture = love.graphics.newImage(pixels)

local ghost = { x = 50, y = 150, w = 20, h = 20 }
hitstop.track("ghost", ghost, { inset = { 1, 2, 3, 4 }, offset = { 10, 0 }, sensor = function(item) return item.x > 50 end })
hitstop.track("faulty", { x = 0, y = 0, w = 1, h = 1 }, { offset = "no list" })
hitstop.tiles("flat", { 0, 1, 1, 0, 0, 1 }, TILE_SIZE, { columns = 3 })
hitstop.tiles("keyed", { ["-1;2"] = { type = "rock" }, ["1;2"] = { type = "ice" } }, TILE_SIZE)

local frame = 0

function love.keypressed() player.stats.hp = player.stats.hp - 1 end

function love.update()
  frame = frame + 1
  for _, guard in ipairs(guards) do
    guard:update()
  end
  if frame == 3 then
    sparks[{ x = 1, y = 1, radius = 1 }] = true
    guards[1]:hit()
    hitstop.damaged(guards[1], player, 1)
    hitstop.knockback(guards[1], 60, 0, player)
    hitstop.collision(player, ghost, 1, 0)
  elseif frame == 4 then
    sparks, ghost.x = {}, 51
  elseif frame == 6 then
    player.target, current_level = table.remove(guards), 2
  end
end

function love.draw()
  love.graphics.scale(2)
  love.graphics.translate(-camera.x - 100 - frame, -camera.y)
  if frame < 8 then love.graphics.draw(picture, player.x, player.y, 0, -1, 1, 16, 0) end
  love.graphics.rectangle("fill", ghost.x, ghost.y, 20, 20)
  for _, box in ipairs({ hud.bar, buttons[1], trap, levels[current_level].crates[1] }) do
    love.graphics.line(box.x, box.y, box.x + box.w, box.y + TILE_SIZE)
  end
end
