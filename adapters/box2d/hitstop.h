// Hitstop adapter for Box2D 2.4, in C++11. The calls are at the end of this file, and docs/engines/box2d.md describes them.
// Make them all from the thread that steps the world. With no inspector, they add nothing to what Box2D does.
// Nor do they in a release build, with NDEBUG, unless HITSTOP_ALLOW_IN_RELEASE is defined.

#ifndef HITSTOP_ADAPTER_H
#define HITSTOP_ADAPTER_H

#include "session.h"

namespace hitstop {
namespace detail {

// Connecting before main seeds rand before the game draws on it.
static const bool isLinked = Session::Get().IsOpen();

inline World* Described() { return Session::Get().IsOpen() ? &Session::Get().world : nullptr; }

// Passes a ray's hits on to the game, and keeps the nearest that it accepts.
struct RayWitness : b2RayCastCallback {
  b2RayCastCallback* game = nullptr;
  float nearest = b2_maxFloat;
  std::string hit;

  float ReportFixture(b2Fixture* fixture, const b2Vec2& point, const b2Vec2& normal, float fraction) override {
    const float answer = game->ReportFixture(fixture, point, normal, fraction);
    if (answer >= 0 && fraction < nearest) {
      nearest = fraction;
      hit = Session::Get().world.Key("hit", fixture->GetBody()) + ",\"point\":" + Point(point) + ",\"normal\":" + Point(normal);
    }
    return answer;
  }
};

}  // namespace detail

// Call this in place of world.Step. Each call is a frame.
inline void Step(b2World& world, float dt, int32 velocityIterations, int32 positionIterations) {
  if (detail::Described()) detail::Session::Get().Step(world, dt, velocityIterations, positionIterations);
  else world.Step(dt, velocityIterations, positionIterations);
}

// Gives a body its name in the inspector, and returns it.
inline b2Body* Name(b2Body* body, const std::string& name) {
  if (detail::World* world = detail::Described()) world->newNames[body] = name;
  return body;
}

// Says that a body, such as a sword's sensor, is a part of another, and returns it.
inline b2Body* Owner(b2Body* part, const b2Body* owner) {
  if (detail::World* world = detail::Described()) world->newOwners[part] = owner;
  return part;
}

// Records an input. Before each step, pass what was read, and use what comes back.
inline bool Button(const std::string& name, bool isDown) { return detail::Described() ? detail::Session::Get().Button(name, isDown) : isDown; }
inline double Axis(const std::string& name, double value) { return detail::Described() ? detail::Session::Get().Axis(name, value) : value; }

// Records a seed. Pass the one that the game chose, and use what comes back.
inline unsigned Seed(unsigned seed) { return detail::Session::Get().Seed(seed); }

// Whether nobody is watching, so that the game need not draw or sleep.
inline bool IsHeadless() { return detail::Session::Get().IsHeadless(); }

// Starts a system: what changes from here to the next one, or to the step, is its doing.
inline void System(b2World& world, const std::string& name) {
  if (detail::Described() && !world.IsLocked()) detail::Session::Get().Enter(world, name);
}

// Call this in place of world.RayCast.
inline void RayCast(const b2World& world, b2RayCastCallback* callback, const b2Vec2& from, const b2Vec2& to) {
  if (!detail::Described()) return world.RayCast(callback, from, to);
  detail::RayWitness witness;
  witness.game = callback;
  world.RayCast(&witness, from, to);
  detail::Add(detail::Described()->events, "{\"type\":\"Ray\",\"from\":" + detail::Point(from) + ",\"to\":" + detail::Point(to) + witness.hit + "}");
}

// Draws a shape that is in the world's coordinates, for this frame.
inline void Draw(const b2Shape& shape, const std::string& color = "#ffffff") {
  if (detail::World* world = detail::Described()) {
    detail::Add(world->events, "{\"type\":\"Draw\",\"shapes\":[{" + detail::Outline(shape) + "}],\"color\":" + detail::Quoted(color) + "}");
  }
}

inline void Text(const std::string& text, const b2Vec2& at) {
  if (detail::World* world = detail::Described()) {
    detail::Add(world->events, "{\"type\":\"Draw\",\"text\":" + detail::Quoted(text) + ",\"at\":" + detail::Point(at) + "}");
  }
}

inline void Log(const std::string& message, const b2Body* body = nullptr) {
  if (detail::World* world = detail::Described()) {
    detail::Add(world->events, "{\"type\":\"Log\",\"message\":" + detail::Quoted(message) + world->Key("entity", body) + "}");
  }
}

// Says that a body jumped on purpose in this frame.
inline void Teleported(const b2Body* body) {
  detail::World* world = detail::Described();
  if (world && world->IdOf(body)) detail::Add(world->events, "{\"type\":\"Teleported\"" + world->Key("entity", body) + "}");
}

// Says that source, which may be null, hurt victim.
inline void Damaged(const b2Body* victim, const b2Body* source, double amount = 1) {
  detail::World* world = detail::Described();
  if (!world || !world->IdOf(victim)) return;
  const std::string bodies = world->Key("entity", victim) + world->Key("source", source);
  detail::Add(world->events, "{\"type\":\"Damaged\"" + bodies + ",\"amount\":" + detail::Number(amount) + "}");
}

// Says that source knocked victim back, at this velocity.
inline void Knockback(const b2Body* victim, const b2Vec2& velocity, const b2Body* source = nullptr) {
  detail::World* world = detail::Described();
  if (!world || !world->IdOf(victim)) return;
  const std::string bodies = world->Key("entity", victim) + world->Key("other", source);
  detail::Add(world->events, "{\"type\":\"KnockbackApplied\"" + bodies + ",\"velocity\":" + detail::Point(velocity) + "}");
}

// Reports an overlap that the game has found and not yet resolved. Adding mtv to the position of a parts the two.
inline void Collision(const b2Body* a, const b2Body* b, const b2Vec2& mtv) {
  detail::World* world = detail::Described();
  if (!world || !world->IdOf(a) || !world->IdOf(b)) return;
  const std::string places = ",\"posA\":" + detail::Point(a->GetPosition()) + ",\"posB\":" + detail::Point(b->GetPosition());
  detail::Add(world->events, "{\"type\":\"Collision\"" + world->Key("a", a) + world->Key("b", b) + ",\"mtv\":" + detail::Point(mtv) + places + "}");
}

}  // namespace hitstop

#endif
