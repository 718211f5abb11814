function love.conf(t) t.window.width, t.window.height = 320, 240 end

-- Makes love.physics look as LÖVE 12's source has it: no type Fixture, shapes made on their bodies, and bodies made with a shape.
require("love.physics")
local types, physics = debug.getregistry(), love.physics
local Fixture, new_body, new_fixture, new_rectangle = types.Fixture, physics.newBody, physics.newFixture, physics.newRectangleShape
local get_fixtures, get_shape, type_of = types.Body.getFixtures, Fixture.getShape, Fixture.typeOf

function Fixture.typeOf(fixture, name) return name == "Shape" or type_of(fixture, name) end
function Fixture.getPoints(fixture) return get_shape(fixture):getPoints() end
function Fixture.getRadius(fixture) return get_shape(fixture):getRadius() end
function physics.newRectangleShape(body, w, h) return new_fixture(body, new_rectangle(w, h)) end
function physics.newRectangleBody(world, kind, x, y, w, h)
  local body = new_body(world, x, y, kind)
  new_fixture(body, new_rectangle(w, h))
  return body
end
types.Body.getShapes, types.Body.getFixtures = get_fixtures, nil
Fixture.getShape, physics.newFixture = nil, nil
types.PolygonShape_, types.PolygonShape, types.Fixture = types.PolygonShape, Fixture, nil

-- LÖVE 11 looks a type up by name as it makes an object, so the name comes back once the adapter has loaded.
function love.load() types.Fixture, types.PolygonShape = Fixture, types.PolygonShape_ end
