// 200 bouncing bodies on 10,000 static tiles, stepped at full speed.

#include <box2d/box2d.h>

#include <cstdlib>

#include "hitstop.h"

int main() {
  b2World world(b2Vec2(0, -10));
  b2BodyDef body;
  b2PolygonShape tile;
  tile.SetAsBox(0.5F, 0.5F);
  for (float y = 0; y > -50; y--) {
    for (float x = 0; x < 200; x++) {
      body.position.Set(x, y);
      world.CreateBody(&body)->CreateFixture(&tile, 0);
    }
  }
  b2CircleShape circle;
  circle.m_radius = 0.3F;
  b2FixtureDef ball;
  ball.shape = &circle;
  ball.density = ball.restitution = 1;
  body.type = b2_dynamicBody;
  for (float x = 0; x < 200; x++) {
    body.position.Set(x, 2 + x / 40);
    world.CreateBody(&body)->CreateFixture(&ball);
  }
  const char* frames = std::getenv("CROWD_FRAMES");
  for (int left = frames ? std::atoi(frames) : 0; left > 0; left--) hitstop::Step(world, 1.0F / 60, 8, 3);
}
