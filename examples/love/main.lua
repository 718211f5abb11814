-- A small platformer on love.physics. The arrow keys walk, and space jumps.
local hitstop = require("hitstop") -- only for the text over the player
local level = require("level")

local GRAVITY, SPEED, JUMP_SPEED, RADIUS = 1200, 160, 520, 12
local LIFT_SPEED, SHELF_TOP = 40, 340

local world, player, shelf, lift, coin
local clock, grounded, collected = 0, false, false

---Lets the player through the shelf from below.
---@param a love.Fixture
---@param b love.Fixture
---@param contact love.Contact
local function pre_solve(a, b, contact)
  local on_shelf = a:getBody() == shelf or b:getBody() == shelf
  if on_shelf and player:getY() + RADIUS > SHELF_TOP + 2 then contact:setEnabled(false) end
end

---@param a love.Fixture
---@param b love.Fixture
local function begin_contact(a, b)
  local bodies = { [a:getBody()] = true, [b:getBody()] = true }
  collected = collected or bodies[coin] and bodies[player]
end

function love.load()
  love.physics.setMeter(64)
  world = love.physics.newWorld(0, GRAVITY)
  world:setCallbacks(begin_contact, function() end, pre_solve)
  level.add_tiles(world)
  level.add(world, "ramp", "static", 288, 416, love.physics.newPolygonShape(0, 0, 128, -64, 128, 0))
  shelf = level.add(world, "shelf", "static", 160, SHELF_TOP + 4, love.physics.newRectangleShape(96, 8))
  lift = level.add(world, "lift", "kinematic", 660, 260, love.physics.newRectangleShape(80, 12))
  level.add(world, "crate", "dynamic", 640 + love.math.random() * 40, 230, love.physics.newRectangleShape(24, 24))

  local fixture
  coin, fixture = level.add(world, "coin", "static", 470, 332, love.physics.newCircleShape(10))
  fixture:setSensor(true)
  player, fixture = level.add(world, "player", "dynamic", 64, 416 - RADIUS - 1, love.physics.newCircleShape(RADIUS))
  fixture:setFriction(0)
  player:setFixedRotation(true)
end

---@param key love.KeyConstant
function love.keypressed(key)
  if key == "space" and grounded then
    player:setLinearVelocity(player:getLinearVelocity(), -JUMP_SPEED)
  end
end

local function look_for_ground()
  local x, y = player:getPosition()
  grounded = false
  world:rayCast(x, y, x, y + RADIUS + 4, function(fixture)
    if fixture:isSensor() then return -1 end
    grounded = true
    return 0
  end)
  hitstop.text(grounded and "grounded" or "in the air", x, y - 2 * RADIUS)
end

---@param dt number
function love.update(dt)
  clock = clock + dt
  lift:setLinearVelocity(0, -LIFT_SPEED * math.cos(clock))

  local direction = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
  player:setLinearVelocity(direction * SPEED, select(2, player:getLinearVelocity()))
  world:update(dt)
  look_for_ground()

  if collected and not coin:isDestroyed() then
    coin:destroy()
    print("The coin is collected")
  end
end

function love.draw() level.draw(world) end
