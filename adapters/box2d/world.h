// The world as last described, and the trace lines that bring it up to date.

#ifndef HITSTOP_WORLD_H
#define HITSTOP_WORLD_H

#include <box2d/box2d.h>

#ifndef B2_WORLD_H
#error "Hitstop's adapter is for Box2D 2.4. Box2D 3 has another API, which is not supported."
#endif

#include <cstdint>
#include <cstring>
#include <list>
#include <set>
#include <unordered_map>

#include "wire.h"

namespace hitstop {
namespace detail {

inline std::string Point(const b2Vec2& point) { return "[" + Number(point.x) + "," + Number(point.y) + "]"; }

inline std::string Points(const b2Vec2* points, int count) {
  std::string list;
  for (int i = 0; i < count; i++) Add(list, Point(points[i]));
  return "[" + list + "]";
}

// The keys of a shape's outline. Box2D's one-sided edges block from the right of their direction.
inline std::string Outline(const b2Shape& shape) {
  const std::string skin = ",\"radius\":" + Number(shape.m_radius), oneSided = ",\"oneSided\":\"right\"";
  if (shape.m_type == b2Shape::e_circle) {
    return "\"circle\":" + Number(shape.m_radius) + ",\"offset\":" + Point(static_cast<const b2CircleShape&>(shape).m_p);
  }
  if (shape.m_type == b2Shape::e_edge) {
    const auto& edge = static_cast<const b2EdgeShape&>(shape);
    return "\"chain\":[" + Point(edge.m_vertex1) + "," + Point(edge.m_vertex2) + "]" + skin + (edge.m_oneSided ? oneSided : "");
  }
  if (shape.m_type == b2Shape::e_chain) {
    const auto& chain = static_cast<const b2ChainShape&>(shape);
    return "\"chain\":" + Points(chain.m_vertices, chain.m_count) + skin + oneSided;
  }
  const auto& polygon = static_cast<const b2PolygonShape&>(shape);
  return "\"polygon\":" + Points(polygon.m_vertices, polygon.m_count) + skin;
}

// A number that changes when a body's description does. Games reshape a fixture in place, to crouch for one.
inline uint64_t Fingerprint(const b2Body& body) {
  uint64_t print = body.GetType() + (body.IsBullet() ? 5U : 1U);
  const auto fold = [&print](uint64_t value) { print = (print ^ value) * 0x100000001b3U + (print >> 32); };
  const auto foldPoint = [&fold](const b2Vec2& point) {
    uint64_t bits;
    std::memcpy(&bits, &point, sizeof bits);
    fold(bits);
  };
  for (const b2Fixture* fixture = body.GetFixtureList(); fixture; fixture = fixture->GetNext()) {
    const b2Shape* shape = fixture->GetShape();
    const b2Filter& filter = fixture->GetFilterData();
    fold(uint64_t{filter.categoryBits} << 48 | uint64_t{filter.maskBits} << 32 | uint64_t{static_cast<uint16>(filter.groupIndex)} << 1 | fixture->IsSensor());
    if (shape->m_type == b2Shape::e_circle) {
      foldPoint(static_cast<const b2CircleShape*>(shape)->m_p);
      foldPoint(b2Vec2(shape->m_radius, 0));
    } else if (shape->m_type == b2Shape::e_edge) {
      foldPoint(static_cast<const b2EdgeShape*>(shape)->m_vertex1);
      foldPoint(static_cast<const b2EdgeShape*>(shape)->m_vertex2);
    } else if (shape->m_type == b2Shape::e_chain) {
      const auto* chain = static_cast<const b2ChainShape*>(shape);
      std::for_each(chain->m_vertices, chain->m_vertices + chain->m_count, foldPoint);
    } else {
      const auto* polygon = static_cast<const b2PolygonShape*>(shape);
      std::for_each(polygon->m_vertices, polygon->m_vertices + polygon->m_count, foldPoint);
    }
  }
  for (const b2JointEdge* edge = body.GetJointList(); edge; edge = edge->next) fold(reinterpret_cast<uintptr_t>(edge->other));
  return print;
}

// Whether the bounding boxes of any two fixtures of these bodies overlap.
inline bool AreNear(const b2Body& a, const b2Body& b) {
  for (const b2Fixture* first = a.GetFixtureList(); first; first = first->GetNext()) {
    for (const b2Fixture* second = b.GetFixtureList(); second; second = second->GetNext()) {
      for (int i = 0; i < first->GetShape()->GetChildCount(); i++) {
        for (int j = 0; j < second->GetShape()->GetChildCount(); j++) {
          // Box2D asks a filter as soon as two boxes come within this margin.
          b2AABB grown = first->GetAABB(i);
          const b2Vec2 margin(2 * b2_aabbExtension, 2 * b2_aabbExtension);
          grown.lowerBound -= margin;
          grown.upperBound += margin;
          if (b2TestOverlap(grown, second->GetAABB(j))) return true;
        }
      }
    }
  }
  return false;
}

struct Entity {
  b2Body* body = nullptr;
  int id = 0;  // None while it is disabled, as a pooled body is.
  uint64_t print = 0;
  bool isPlaced = false, isSolid = false, isBullet = false;
  b2Vec2 position{0, 0}, velocity{0, 0};
  float angle = 0;
  std::string name;
  const b2Body* owner = nullptr;
};

class World {
 public:
  int frame = 0;
  // The parts of the next line.
  std::string events, resources;
  // What the game has called its bodies since the last survey.
  std::unordered_map<const b2Body*, std::string> newNames;
  std::unordered_map<const b2Body*, const b2Body*> newOwners;

  int IdOf(const b2Body* body) const {
    const auto found = byBody.find(body);
    return found == byBody.end() ? 0 : found->second->id;
  }

  // A key of an event that names a body, or nothing if the body is unknown.
  std::string Key(const char* key, const b2Body* body) const {
    return IdOf(body) ? std::string(",\"") + key + "\":" + std::to_string(IdOf(body)) : "";
  }

  b2Body* Find(const std::string& id) const {
    const auto found = std::find_if(entities.begin(), entities.end(), [&id](const Entity& entity) { return entity.id && std::to_string(entity.id) == id; });
    return found == entities.end() ? nullptr : found->body;
  }

  // Notes all that has changed, births and deaths too.
  void Survey(b2World& physics) {
    TakeCensus(physics);
    for (const auto& named : newNames) {
      const auto found = byBody.find(named.first);
      if (found == byBody.end()) continue;
      found->second->name = named.second;
      found->second->print = 0;
    }
    newNames.clear();
    for (const auto& owned : newOwners) {
      const auto found = byBody.find(owned.first);
      if (found == byBody.end()) continue;
      found->second->owner = owned.second;
      found->second->print = 0;
    }
    newOwners.clear();
    moving.clear();
    for (Entity& entity : entities) {
      if (!entity.id) continue;
      const uint64_t print = Fingerprint(*entity.body);
      const bool isChanged = print != entity.print;
      entity.print = print;
      Read(entity, isChanged);
      if (entity.body->GetType() != b2_staticBody) moving.push_back(&entity);
    }
  }

  // Notes what a step has done, which is only to move the bodies that can move.
  void Follow(b2World& physics) {
    for (Entity* entity : moving) Read(*entity, false);
    // A sleeping contact stays disabled, and is not asked about.
    for (const b2Contact* contact = physics.GetContactList(); contact; contact = contact->GetNext()) {
      if (!contact->IsEnabled()) NoteDisabled(contact->GetFixtureA()->GetBody(), contact->GetFixtureB()->GetBody());
    }
    // A filter's answer stands until it is asked again, or the two have parted.
    for (auto pair = refused.begin(); pair != refused.end();) {
      const b2Body* a = pair->second.first;
      const b2Body* b = pair->second.second;
      const bool isStanding = IdsOf(a, b) == pair->first && AreNear(*a, *b);
      if (isStanding) NoteDisabled(a, b);
      pair = isStanding ? std::next(pair) : refused.erase(pair);
    }
    for (const Ids& pair : disabled) {
      Add(events, "{\"type\":\"ContactDisabled\",\"a\":" + std::to_string(pair.first) + ",\"b\":" + std::to_string(pair.second) + "}");
    }
    disabled.clear();
  }

  // Notes that the game's own code let a pair pass, as it does for a one-way platform.
  void NoteDisabled(const b2Body* a, const b2Body* b) {
    if (IdOf(a) && IdOf(b)) disabled.insert(IdsOf(a, b));
  }

  void NoteFiltered(const b2Body* a, const b2Body* b, bool isRefused) {
    if (isRefused) {
      NoteDisabled(a, b);
      if (IdOf(a) && IdOf(b)) refused[IdsOf(a, b)] = {a, b};
    } else if (!refused.empty()) {
      refused.erase(IdsOf(a, b));
    }
  }

  // Returns the line of what has been noted, if there is anything.
  std::string Line(const std::string& system) {
    std::string line;
    const auto take = [&line](const char* opening, std::string& items, char closing) {
      if (!items.empty()) line.append(opening).append(items) += closing;
      items.clear();
    };
    take(",\"resources\":{", resources, '}');
    take(",\"set\":{", set, '}');
    take(",\"remove\":{", removed, '}');
    take(",\"destroy\":[", destroyed, ']');
    take(",\"events\":[", events, ']');
    return line.empty() ? line : "{\"frame\":" + std::to_string(frame) + ",\"system\":" + Quoted(system) + line + "}\n";
  }

 private:
  using Ids = std::pair<int, int>;

  Ids IdsOf(const b2Body* a, const b2Body* b) const { return Ids(b2Min(IdOf(a), IdOf(b)), b2Max(IdOf(a), IdOf(b))); }

  // Box2D reuses the addresses of dead bodies, but its list keeps its order, with the newest first.
  // So from the oldest on, the first body that is out of its old order begins the new ones.
  void TakeCensus(b2World& physics) {
    bodies.clear();
    for (b2Body* body = physics.GetBodyList(); body; body = body->GetNext()) bodies.push_back(body);
    for (auto entity = entities.begin(); entity != entities.end();) {
      if (!bodies.empty() && bodies.back() == entity->body && !IsReborn(*entity)) {
        bodies.pop_back();
        ++entity;
      } else {
        Forget(*entity);
        byBody.erase(entity->body);
        entity = entities.erase(entity);
      }
    }
    for (; !bodies.empty(); bodies.pop_back()) {
      entities.emplace_back();
      entities.back().body = bodies.back();
      byBody[bodies.back()] = &entities.back();
    }
    for (Entity& entity : entities) {
      if (!entity.body->IsEnabled()) Forget(entity);
      else if (!entity.id) entity.id = ++lastId;
    }
  }

  void Forget(Entity& entity) {
    if (entity.id) Add(destroyed, std::to_string(entity.id));
    entity.id = 0;
    entity.print = 0;
    entity.isPlaced = entity.isSolid = entity.isBullet = false;
  }

  // The newest body can be replaced without upsetting the order. It shows only by being named again, in another place.
  bool IsReborn(const Entity& entity) const { return entity.body->GetPosition() != entity.position && newNames.count(entity.body); }

  void Read(Entity& entity, bool isChanged) {
    const b2Body& body = *entity.body;
    const bool isMoved = !entity.isPlaced || body.GetPosition() != entity.position || body.GetAngle() != entity.angle;
    const bool isSped = entity.isPlaced ? body.GetLinearVelocity() != entity.velocity : body.GetType() != b2_staticBody;
    if (!isChanged && !isMoved && !isSped) return;
    entity.isPlaced = true;
    entity.position = body.GetPosition();
    entity.angle = body.GetAngle();
    entity.velocity = body.GetLinearVelocity();
    std::string components = isChanged ? Describe(entity) : "";
    if (isMoved) Add(components, "\"Transform\":{\"position\":" + Point(entity.position) + ",\"rotation\":" + Number(entity.angle) + "}");
    if (isSped) Add(components, "\"Velocity\":{\"linear\":" + Point(entity.velocity) + "}");
    Add(set, "\"" + std::to_string(entity.id) + "\":{" + components + "}");
  }

  std::string Describe(Entity& entity) {
    const b2Body& body = *entity.body;
    std::string shapes, ignores;
    bool isSensor = body.GetFixtureList() != nullptr;
    for (const b2Fixture* fixture = body.GetFixtureList(); fixture; fixture = fixture->GetNext()) {
      const b2Filter& filter = fixture->GetFilterData();
      std::string shape = Outline(*fixture->GetShape()) + ",\"layer\":" + std::to_string(filter.categoryBits) + ",\"mask\":" + std::to_string(filter.maskBits);
      if (filter.groupIndex) shape += ",\"group\":" + std::to_string(filter.groupIndex);
      if (fixture->IsSensor()) shape += ",\"sensor\":true";
      // The newest fixture is listed first, and a shape should keep its index.
      shapes = "{" + shape + (shapes.empty() ? "}" : "},") + shapes;
      isSensor = isSensor && fixture->IsSensor();
    }
    for (const b2JointEdge* edge = body.GetJointList(); edge; edge = edge->next) {
      if (!edge->joint->GetCollideConnected() && IdOf(edge->other)) Add(ignores, std::to_string(IdOf(edge->other)));
    }

    const bool isDynamic = body.GetType() == b2_dynamicBody;
    const std::string type = isDynamic ? "dynamic" : body.GetType() == b2_staticBody ? "static" : "kinematic";
    const std::string name = entity.name.empty() ? "" : ",\"name\":" + Quoted(entity.name);
    std::string components = "\"DebugType\":{\"label\":" + Quoted(entity.name.empty() ? type : entity.name) + "}";
    Add(components, "\"Identity\":{\"type\":" + Quoted(type) + name + Key("owner", entity.owner) + "}");
    Add(components, "\"Collider\":{\"shapes\":[" + shapes + "]" + (isSensor ? ",\"sensor\":true" : "") +
                        (ignores.empty() ? "" : ",\"ignores\":[" + ignores + "]") + "}");
    std::string lost;
    Mark("Solid", !isDynamic && !isSensor, entity.isSolid, components, lost);
    Mark("Projectile", body.IsBullet(), entity.isBullet, components, lost);
    if (!lost.empty()) Add(removed, "\"" + std::to_string(entity.id) + "\":[" + lost + "]");
    return components;
  }

  // Adds an empty component to those that are set, or its name to those that are lost.
  static void Mark(const char* component, bool has, bool& had, std::string& components, std::string& lost) {
    if (has) Add(components, Quoted(component) + ":{}");
    else if (had) Add(lost, Quoted(component));
    had = has;
  }

  std::set<Ids> disabled;
  std::map<Ids, std::pair<const b2Body*, const b2Body*>> refused;
  std::list<Entity> entities;  // The oldest first.
  std::unordered_map<const b2Body*, Entity*> byBody;
  std::vector<Entity*> moving;
  std::vector<b2Body*> bodies;
  int lastId = 0;
  std::string set, removed, destroyed;
};

// Stands before the game's own listener and filter during one step, since a world has only one of each.
class Eavesdropper : public b2ContactListener, public b2ContactFilter {
 public:
  Eavesdropper(b2World& stepped, World& described)
      : physics(stepped), world(described), listener(stepped.GetContactManager().m_contactListener), filter(stepped.GetContactManager().m_contactFilter) {
    physics.SetContactListener(this);
    physics.SetContactFilter(this);
  }
  Eavesdropper(const Eavesdropper&) = delete;
  Eavesdropper& operator=(const Eavesdropper&) = delete;
  ~Eavesdropper() override {
    if (physics.GetContactManager().m_contactListener == this) physics.SetContactListener(listener);
    if (physics.GetContactManager().m_contactFilter == this) physics.SetContactFilter(filter);
  }

  void BeginContact(b2Contact* contact) override { if (listener) listener->BeginContact(contact); }
  void EndContact(b2Contact* contact) override { if (listener) listener->EndContact(contact); }

  void PreSolve(b2Contact* contact, const b2Manifold* old) override {
    if (listener) listener->PreSolve(contact, old);
    if (!contact->IsEnabled()) world.NoteDisabled(contact->GetFixtureA()->GetBody(), contact->GetFixtureB()->GetBody());
  }

  void PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) override {
    if (listener) listener->PostSolve(contact, impulse);
    if (!contact->GetManifold()->pointCount) return;
    b2WorldManifold manifold;
    contact->GetWorldManifold(&manifold);
    const bool hasTwo = contact->GetManifold()->pointCount > 1;
    const float separation = b2Min(manifold.separations[0], manifold.separations[hasTwo]);
    // The normal points from A to B. The solver may drop one of two points, and leave its impulse unset.
    Add(world.events, "{\"type\":\"Contact\"" + world.Key("a", contact->GetFixtureB()->GetBody()) + world.Key("b", contact->GetFixtureA()->GetBody()) +
                          ",\"normal\":" + Point(manifold.normal) + ",\"point\":" + Point(manifold.points[0]) + ",\"depth\":" + Number(b2Max(-separation, 0.0F), 4) +
                          ",\"impulse\":" + Number(impulse->normalImpulses[0] + (impulse->count > 1 ? impulse->normalImpulses[1] : 0), 4) + "}");
  }

  bool ShouldCollide(b2Fixture* a, b2Fixture* b) override {
    const bool collides = !filter || filter->ShouldCollide(a, b);
    if (b2ContactFilter::ShouldCollide(a, b) && !a->IsSensor() && !b->IsSensor()) world.NoteFiltered(a->GetBody(), b->GetBody(), !collides);
    return collides;
  }

 private:
  b2World& physics;
  World& world;
  b2ContactListener* listener;
  b2ContactFilter* filter;
};

}  // namespace detail
}  // namespace hitstop

#endif
