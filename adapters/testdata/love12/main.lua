-- A crate falls on a floor, by the calls of LÖVE 12.
local world, crate

function love.update(dt)
  if not world then
    world = love.physics.newWorld(0, 600)
    love.physics.newRectangleBody(world, "static", 100, 100, 200, 10):setUserData("floor")
    crate = love.physics.newBody(world, 100, 80, "dynamic")
    love.physics.newRectangleShape(crate, 10, 10)
  end
  world:update(dt)
  if crate:getY() > 89 then crate:getShapes()[1]:setSensor(true) end
end
