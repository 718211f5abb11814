// A sword hits an enemy once, and a bullet that is moved by hand skips over a wall.

#include <box2d/box2d.h>

#include "hitstop.h"

static b2Body* AddBox(b2World& world, const char* name, b2BodyType type, b2Vec2 at, b2Vec2 size, bool isSensor = false) {
  b2BodyDef body;
  body.type = type;
  body.position = at;
  body.fixedRotation = true;
  b2PolygonShape box;
  box.SetAsBox(size.x / 2, size.y / 2);
  b2FixtureDef fixture;
  fixture.shape = &box;
  fixture.density = 1;
  fixture.friction = 0;
  fixture.isSensor = isSensor;
  b2Body* made = world.CreateBody(&body);
  made->CreateFixture(&fixture);
  return hitstop::Name(made, name);
}

int main() {
  b2World world(b2Vec2(0, 60));
  AddBox(world, "floor", b2_staticBody, b2Vec2(200, 116), b2Vec2(400, 16));
  AddBox(world, "wall", b2_staticBody, b2Vec2(250, -200), b2Vec2(2, 60));
  b2Body* player = AddBox(world, "player", b2_dynamicBody, b2Vec2(100, 99.985F), b2Vec2(16, 16));
  b2Body* enemy = AddBox(world, "enemy", b2_dynamicBody, b2Vec2(130, 99.985F), b2Vec2(16, 16));
  b2Body* sword = nullptr;
  b2Body* bullet = nullptr;
  for (int frame = 1; frame <= 600; frame++) {
    if (frame == 5) {
      bullet = AddBox(world, "bullet", b2_dynamicBody, b2Vec2(100, -200), b2Vec2(4, 4));
      bullet->SetBullet(true);
      bullet->SetGravityScale(0);
    } else if (frame > 5 && frame < 15) {
      bullet->SetTransform(bullet->GetPosition() + b2Vec2(60, 0), 0);
    } else if (frame == 15) {
      world.DestroyBody(bullet);
    } else if (frame == 20) {
      sword = hitstop::Owner(AddBox(world, "sword", b2_kinematicBody, b2Vec2(118, 98), b2Vec2(20, 4), true), player);
    } else if (frame == 21) {
      enemy->SetLinearVelocity(b2Vec2(200, 0));
      hitstop::Damaged(enemy, sword, 1);
      hitstop::Knockback(enemy, b2Vec2(200, 0), sword);
    } else if (frame == 26) {
      world.DestroyBody(sword);
    }
    if (frame > 21) {
      const b2Vec2 velocity = enemy->GetLinearVelocity();
      enemy->SetLinearVelocity(b2Vec2(b2Max(velocity.x - 10, 0.0F), velocity.y));
    }
    hitstop::Step(world, 1.0F / 60, 8, 3);
  }
}
