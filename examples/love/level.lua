-- The parts of the level, as bodies of love.physics.
local level = {}

local TILE = 32
local MAP = {
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#............###........#",
  "#............###........#",
  "#########################",
}

---@param world love.World
---@param name string
---@param kind love.BodyType
---@param x number
---@param y number
---@param shape love.Shape
---@return love.Body, love.Fixture
function level.add(world, name, kind, x, y, shape)
  local body = love.physics.newBody(world, x, y, kind)
  body:setUserData(name)
  return body, love.physics.newFixture(body, shape)
end

---Builds the tiles. Each run of them in a row is one box, so that there are no seams to catch on.
---@param world love.World
function level.add_tiles(world)
  local tiles = love.physics.newBody(world, 0, 0)
  for row, cells in ipairs(MAP) do
    for first, after in cells:gmatch("()#+()") do
      local x, width = ((first + after) / 2 - 1) * TILE, (after - first) * TILE
      love.physics.newFixture(tiles, love.physics.newRectangleShape(x, (row - 0.5) * TILE, width, TILE))
    end
  end
end

---@param world love.World
function level.draw(world)
  for _, body in ipairs(world:getBodies()) do
    love.graphics.setColor(body:getType() == "dynamic" and { 0.9, 0.5, 0.3 } or { 0.4, 0.5, 0.6 })
    for _, fixture in ipairs(body:getFixtures()) do
      local shape = fixture:getShape() --[[@as love.PolygonShape]]
      if shape:getType() == "circle" then
        love.graphics.circle("fill", body:getX(), body:getY(), shape:getRadius())
      else
        love.graphics.polygon("fill", body:getWorldPoints(shape:getPoints()))
      end
    end
  end
end

return level
