// A platformer on Box2D, with no window: it is seen through the inspector, which also gives it its input.
// Run "inspector init" and "c++ game.cpp -lbox2d -o game" here, then "inspector -- ./game".

#include <box2d/box2d.h>

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "hitstop.h"

namespace {

constexpr float kStep = 1.0F / 60, kRadius = 0.4F, kWalkSpeed = 4, kJumpSpeed = 9, kLiftSpeed = 1;
constexpr uint16 kScenery = 1, kProps = 2, kPlayer = 4;

b2PolygonShape Box(float halfWidth, float halfHeight) {
  b2PolygonShape box;
  box.SetAsBox(halfWidth, halfHeight);
  return box;
}

b2CircleShape Circle(float radius, b2Vec2 center = b2Vec2(0, 0)) {
  b2CircleShape circle;
  circle.m_radius = radius;
  circle.m_p = center;
  return circle;
}

struct GroundProbe : b2RayCastCallback {
  bool hasHit = false;

  float ReportFixture(b2Fixture* fixture, const b2Vec2&, const b2Vec2&, float fraction) override {
    if (fixture->IsSensor()) return -1;
    hasHit = true;
    return fraction;
  }
};

class Game : b2ContactListener {
 public:
  Game() {
    world.SetContactListener(this);
    for (float x = 0.5F; x < 24; x++) Add("tile", b2_staticBody, {x, -0.5F}, Box(0.5F, 0.5F));
    Add("wall", b2_staticBody, {-0.25F, 5}, Box(0.25F, 5));
    Add("wall", b2_staticBody, {24.25F, 5}, Box(0.25F, 5));
    const b2Vec2 hill[] = {{7, 0}, {4, 1}, {3, 1}, {0, 0}};
    b2ChainShape ramp;
    ramp.CreateChain(hill, 4, {8, 0}, {-1, 0});
    Add("ramp", b2_staticBody, {9, 0}, ramp);
    Add("crate", b2_dynamicBody, {21 + static_cast<float>(std::rand() % 200) / 100, 4}, Box(0.4F, 0.4F), kProps);
    ledge = Add("ledge", b2_staticBody, {5, 1.6F}, Box(1.5F, 0.1F));
    lift = Add("lift", b2_kinematicBody, {19, 3}, Box(1, 0.2F));
    lift->SetLinearVelocity({0, kLiftSpeed});
    coin = Add("coin", b2_staticBody, {7, 0.5F}, Circle(0.25F), kProps);
    coin->GetFixtureList()->SetSensor(true);
    player = Add("player", b2_dynamicBody, {2, kRadius}, Circle(kRadius), kPlayer);
  }

  void Update() {
    // A game with a window passes the state of its keys in place of false.
    const int way = hitstop::Button("right", false) - hitstop::Button("left", false);
    const bool wantsJump = hitstop::Button("jump", false);
    player->SetLinearVelocity({static_cast<float>(way) * kWalkSpeed, IsGrounded() && wantsJump ? kJumpSpeed : player->GetLinearVelocity().y});
    if (lift->GetPosition().y > 5) lift->SetLinearVelocity({0, -kLiftSpeed});
    if (lift->GetPosition().y < 2) lift->SetLinearVelocity({0, kLiftSpeed});
    hitstop::Step(world, kStep, 8, 3);
    if (hasCoin && coin) {
      world.DestroyBody(coin);
      coin = nullptr;
      hitstop::Log("took the coin", player);
    }
  }

 private:
  b2Body* Add(const char* name, b2BodyType type, b2Vec2 position, const b2Shape& shape, uint16 category = kScenery) {
    b2BodyDef definition;
    definition.type = type;
    definition.position = position;
    definition.fixedRotation = true;
    b2FixtureDef fixture;
    fixture.shape = &shape;
    fixture.density = 1;
    fixture.filter.categoryBits = category;
    b2Body* body = hitstop::Name(world.CreateBody(&definition), name);
    body->CreateFixture(&fixture);
    return body;
  }

  bool IsGrounded() const {
    GroundProbe probe;
    const b2Vec2 foot = player->GetPosition() - b2Vec2(0, kRadius + 0.1F);
    hitstop::RayCast(world, &probe, player->GetPosition(), foot);
    if (probe.hasHit) hitstop::Draw(Circle(0.1F, foot), "#2a9d8f");
    return probe.hasHit;
  }

  static bool Involves(const b2Contact* contact, const b2Body* body) {
    return contact->GetFixtureA()->GetBody() == body || contact->GetFixtureB()->GetBody() == body;
  }

  void BeginContact(b2Contact* contact) override { hasCoin = hasCoin || (Involves(contact, coin) && Involves(contact, player)); }

  void PreSolve(b2Contact* contact, const b2Manifold*) override {
    if (Involves(contact, ledge) && player->GetPosition().y < ledge->GetPosition().y + kRadius) contact->SetEnabled(false);
  }

  b2World world{b2Vec2(0, -20)};
  b2Body *player = nullptr, *lift = nullptr, *ledge = nullptr, *coin = nullptr;
  bool hasCoin = false;
};

}  // namespace

int main() {
  std::srand(hitstop::Seed(static_cast<unsigned>(std::time(nullptr))));
  Game game;
  for (;;) {
    game.Update();
    if (!hitstop::IsHeadless()) std::this_thread::sleep_for(std::chrono::duration<float>(kStep));
  }
}
