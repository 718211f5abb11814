-- 200 balls bounce on a floor of 10,000 tiles, each a body. The main loop is the game's own.
local TILE, COLUMNS, ROWS, BALLS = 16, 500, 20, 200

---With CROWD_VARS, each ball has a table of variables, of which two change in every frame.
local function variables_of(body, i)
  return {
    body = body, age = 0, timer = 0, hp = 3, speed = 1.5, level = i, alive = true, angry = false, state = "bounce", team = "red",
    tint = "blue", facing = 1, stats = { armour = 2, luck = 0.5 },
  }
end

function love.run()
  local balls = {}
  local world = love.physics.newWorld(0, 600)
  for i = 0, COLUMNS * ROWS - 1 do
    local tile = love.physics.newBody(world, i % COLUMNS * TILE, 200 + math.floor(i / COLUMNS) * TILE)
    love.physics.newFixture(tile, love.physics.newRectangleShape(TILE, TILE))
  end
  for i = 1, BALLS do
    local ball = love.physics.newBody(world, 500 + i * 30, i % 17 * 10, "dynamic")
    love.physics.newFixture(ball, love.physics.newCircleShape(6)):setRestitution(1)
    ball:setLinearVelocity(i % 7 * 5 - 15, 0)
    balls[i] = os.getenv("CROWD_VARS") == "1" and variables_of(ball, i) or nil
  end
  local frames = tonumber(os.getenv("CROWD_FRAMES"))
  return function()
    love.event.pump()
    if frames == 0 then return 0 end
    frames = frames - 1
    world:update(1 / 60)
    for _, ball in ipairs(balls) do
      ball.age, ball.timer = ball.age + 1, ball.timer + 1 / 60
    end
  end
end
