// A loop of chain, joints, bullets that reuse their addresses, a filter of the game's own, and a new world for each level.

#include <box2d/box2d.h>

#include <memory>
#include <random>

#include "hitstop.h"

// The hero walks through what is marked as a curtain.
struct Curtains : b2ContactFilter {
  bool ShouldCollide(b2Fixture* a, b2Fixture* b) override {
    return !a->GetBody()->GetUserData().pointer && !b->GetBody()->GetUserData().pointer && b2ContactFilter::ShouldCollide(a, b);
  }
};

static b2Body* Box(b2World& world, const char* name, b2Vec2 at, b2Vec2 half, b2BodyType type = b2_dynamicBody) {
  b2BodyDef definition;
  definition.type = type;
  definition.position = at;
  b2PolygonShape box;
  box.SetAsBox(half.x, half.y);
  b2Body* body = world.CreateBody(&definition);
  body->CreateFixture(&box, 1);
  return hitstop::Name(body, name);
}

static void Play(b2World& world, std::mt19937& chance) {
  const b2BodyDef origin;
  const b2Vec2 corners[] = {{-5, 9}, {20, 9}, {20, 1}, {12, 1}, {8, 0}, {-5, 0}};
  b2ChainShape cave;
  cave.CreateLoop(corners, 6);
  b2Body* above = world.CreateBody(&origin);
  above->CreateFixture(&cave, 0);
  for (float x = 5; x < 9; x++) {
    b2RevoluteJointDef hinge;
    hinge.Initialize(above, Box(world, "link", {x + 0.5F, 6}, {0.6F, 0.1F}), {x, 6});
    world.CreateJoint(&hinge);
    above = hinge.bodyB;
  }
  for (float y = 0.5F; y < 3; y++) Box(world, "crate", {4 + std::uniform_real_distribution<float>(0, 0.1F)(chance), y}, {0.45F, 0.45F});
  Box(world, "curtain", {2, 1}, {0.3F, 1}, b2_staticBody)->GetUserData().pointer = 1;
  b2Body *hero = Box(world, "hero", {0, 0.6F}, {0.3F, 0.5F}), *bullet = nullptr;
  hero->SetFixedRotation(true);
  for (int frame = 0; frame < 100; frame++) {
    hitstop::System(world, "Walk");
    hero->SetLinearVelocity({hitstop::Button("d", false) ? 5.0F : 0, hero->GetLinearVelocity().y});
    hitstop::System(world, "Shoot");
    if (frame % 30 == 10) {
      if (bullet) world.DestroyBody(bullet);
      bullet = Box(world, "bullet", hero->GetPosition() + b2Vec2(0, 1), {0.1F, 0.1F});
      bullet->SetBullet(true);
      bullet->SetLinearVelocity({60, 20});
    }
    hitstop::Step(world, 1.0F / 60, 8, 3);
  }
}

int main() {
  std::mt19937 chance(hitstop::Seed(std::random_device()()));
  Curtains curtains;
  for (;;) {
    const std::unique_ptr<b2World> world(new b2World({0, -10}));
    world->SetContactFilter(&curtains);
    Play(*world, chance);
  }
}
