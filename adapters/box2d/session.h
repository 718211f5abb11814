// One run of the game: its frames, its input, and the commands of the link (docs/link.md).

#ifndef HITSTOP_SESSION_H
#define HITSTOP_SESSION_H

#include <set>

#include "world.h"

namespace hitstop {
namespace detail {

// A frame ends with a step. The world is touched only in a call that is given it, since the game may delete it between calls.
class Session {
 public:
  World world;

  // It is never destroyed, so the destructors of the game's globals may call it.
  static Session& Get() {
    static Session& session = *new Session;
    return session;
  }

  bool IsOpen() const { return wire.IsOpen(); }
  bool IsHeadless() const { return wire.IsConnected() && wire.mode == "headless"; }

  unsigned Seed(unsigned own) {
    if (!IsOpen()) return own;
    if (!seedCount && !world.frame && wire.seed.empty()) std::srand(seed = own);
    return seed + seedCount++;
  }

  bool Button(const std::string& name, bool isDown) {
    hasNewInputs |= buttons.insert(name).second;
    if (step.Has("input")) {
      const std::vector<std::string> given = step.List("input.hold");
      isDown = std::find(given.begin(), given.end(), name) != given.end();
    }
    if (isDown) hold.insert(name);
    else hold.erase(name);
    return isDown;
  }

  double Axis(const std::string& name, double value) {
    hasNewInputs |= !axes.count(name);
    return axes[name] = step.Has("input") ? NumberIn(step.Text("input.axes." + name)) : value;
  }

  // Writes what the running system has done, and starts another.
  void Enter(b2World& physics, const std::string& next) {
    if (!world.frame) Start(physics);
    WriteInput();
    world.Survey(physics);
    lines += world.Line(system);
    system = next;
  }

  void Step(b2World& physics, float dt, int32 velocityIterations, int32 positionIterations) {
    if (!world.frame) Start(physics);
    if (step.Has("dt")) dt = static_cast<float>(NumberIn(step.Text("dt")));
    WriteResource("Time", "{\"dt\":" + Number(dt) + "}");
    Enter(physics, "Game");
    {
      Eavesdropper eavesdropper(physics, world);
      physics.Step(dt, velocityIterations, positionIterations);
    }
    world.Follow(physics);
    WriteInput();
    lines += world.Line("Step");
    NextFrame(physics);
  }

 private:
  Session() {
    if (!IsOpen()) return;
    isHeld = wire.IsConnected() && wire.mode != "play";
    if (!wire.seed.empty()) std::srand(seed = static_cast<unsigned>(std::strtoull(wire.seed.c_str(), nullptr, 10)));
    std::atexit([] { Get().wire.Finish(); });
  }

  void Start(b2World& physics) {
    const std::string up = physics.GetGravity().y < 0 ? "+y" : "-y";
    const std::string engine = "Box2D " + std::to_string(b2_version.major) + "." + std::to_string(b2_version.minor);
    lines += "{\"trace\":1,\"tickRate\":60,\"roles\":{\"up\":" + Quoted(up) + "},";
    lines += "\"adapter\":{\"name\":\"box2d\",\"version\":2,\"engine\":" + Quoted(engine) + "}}\n";
    world.resources = "\"Setup\":{\"seed\":" + std::to_string(seed) + "}";
    world.Survey(physics);
    lines += world.Line("(start)");
    NextFrame(physics);
  }

  void NextFrame(b2World& physics) {
    if (hasNewInputs) {
      std::string names;
      for (const auto& axis : axes) Add(names, Quoted(axis.first));
      Say("\"inputs\",\"buttons\":" + Names(buttons) + ",\"axes\":[" + names + "]");
      hasNewInputs = false;
    }
    const bool isHeadless = IsHeadless();
    Say("\"end\",\"frame\":" + std::to_string(world.frame));
    step = Command();
    for (std::string line; !step.Has("do") && !(line = wire.Receive(isHeld)).empty();) Obey(physics, Command(line));
    if (isHeadless && !IsOpen()) {
      std::fflush(nullptr);
      std::_Exit(0);  // The game's other threads may be using its globals.
    }
    world.frame++;
  }

  void Obey(b2World& physics, const Command& command) {
    const std::string verb = command.Text("do");
    if (verb == "step") {
      isHeld = true;
      step = command;
    } else if (verb == "play") {
      isHeld = false;
    } else if (verb == "bye") {
      if (command.Has("error")) std::fprintf(stderr, "hitstop: %s\n", command.Text("error").c_str());
      wire.Close();
    } else {
      isHeld |= verb == "pause";
      const std::string error = verb == "pause" ? "" : verb == "set" || verb == "destroy" ? Edit(physics, command) : "the game cannot " + verb;
      Say(error.empty() ? "\"reply\"" : "\"reply\",\"error\":" + Quoted(error));
    }
  }

  // Returns what went wrong, if anything did.
  std::string Edit(b2World& physics, const Command& command) {
    b2Body* body = world.Find(command.Text("entity"));
    if (!body) return "only a body can be changed";
    if (command.Text("do") == "destroy") body->SetEnabled(false);  // The game may hold a pointer to it.
    else if (!Set(*body, command)) return "only a position or a velocity can be set";
    world.Survey(physics);
    lines += world.Line("(edit)");
    return "";
  }

  static bool Set(b2Body& body, const Command& command) {
    const bool isPosition = command.Text("component") == "Transform";
    const std::vector<std::string> value = command.List(command.Has("field") ? "value" : isPosition ? "value.position" : "value.linear");
    if ((!isPosition && command.Text("component") != "Velocity") || value.size() != 2) return false;
    const b2Vec2 vector(static_cast<float>(NumberIn(value[0])), static_cast<float>(NumberIn(value[1])));
    if (!vector.IsValid()) return false;
    if (isPosition) body.SetTransform(vector, body.GetAngle());
    else body.SetLinearVelocity(vector);
    body.SetAwake(true);
    return true;
  }

  static std::string Names(const std::set<std::string>& names) {
    std::string list;
    for (const std::string& name : names) Add(list, Quoted(name));
    return "[" + list + "]";
  }

  void WriteInput() {
    std::string values;
    for (const auto& axis : axes) {
      if (axis.second != 0) Add(values, Quoted(axis.first) + ":" + Number(axis.second, 17));
    }
    WriteResource("Controls", "{\"hold\":" + Names(hold) + ",\"axes\":{" + values + "}}");
  }

  void WriteResource(const std::string& name, const std::string& value) {
    if (sent[name] == value) return;
    sent[name] = value;
    lines += "{\"frame\":" + std::to_string(world.frame) + ",\"system\":\"(input)\",\"resources\":{\"" + name + "\":" + value + "}}\n";
  }

  // Sends the lines so far, and a message unless they go to a file.
  void Say(const std::string& message) {
    if (wire.IsConnected()) lines += "{\"link\":" + message + "}\n";
    wire.Send(lines);
    lines.clear();
  }

  Wire wire;
  bool isHeld = false, hasNewInputs = false;
  // A program that never seeds rand has the seed 1.
  unsigned seed = 1, seedCount = 0;
  Command step;
  std::string system = "Game", lines;
  std::set<std::string> buttons, hold;
  std::map<std::string, double> axes;
  std::map<std::string, std::string> sent;
};

}  // namespace detail
}  // namespace hitstop

#endif
