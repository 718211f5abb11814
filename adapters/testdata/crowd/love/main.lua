-- 200 balls bounce on a floor of 10,000 tiles, each a body. The main loop is the game's own.
local TILE, COLUMNS, ROWS, BALLS = 16, 500, 20, 200

function love.run()
  local world = love.physics.newWorld(0, 600)
  for i = 0, COLUMNS * ROWS - 1 do
    local tile = love.physics.newBody(world, i % COLUMNS * TILE, 200 + math.floor(i / COLUMNS) * TILE)
    love.physics.newFixture(tile, love.physics.newRectangleShape(TILE, TILE))
  end
  for i = 1, BALLS do
    local ball = love.physics.newBody(world, 500 + i * 30, i % 17 * 10, "dynamic")
    love.physics.newFixture(ball, love.physics.newCircleShape(6)):setRestitution(1)
    ball:setLinearVelocity(i % 7 * 5 - 15, 0)
  end
  local frames = tonumber(os.getenv("CROWD_FRAMES"))
  return function()
    love.event.pump()
    if frames == 0 then return 0 end
    frames = frames - 1
    world:update(1 / 60)
  end
end
