// CommonJS and a plain loop: a chain, joints, bullets, a sensor on a body, and a new world for each level.

const hitstop = require("./hitstop.js");
const { Box, Chain, Circle, RevoluteJoint, Vec2, World } = require("planck");

function play(world) {
  const ground = world.createBody({ userData: { type: "ground" } });
  ground.createFixture(new Chain([Vec2(-5, 0), Vec2(8, 0), Vec2(12, 1), Vec2(20, 1), Vec2(20, 9), Vec2(-5, 9)], true));
  const hero = world.createDynamicBody({ position: Vec2(0, 0.6), fixedRotation: true, userData: { type: "hero" } });
  hero.createFixture(new Box(0.3, 0.5), { density: 1, filterGroupIndex: -1 });
  hero.createFixture(new Box(0.2, 0.1, Vec2(0, -0.5)), { isSensor: true, userData: "foot" });
  let above = ground;
  for (let i = 0; i < 4; i++) {
    const link = world.createDynamicBody({ position: Vec2(5.5 + i, 6), userData: "link" });
    link.createFixture(new Box(0.6, 0.1), 1);
    world.createJoint(new RevoluteJoint({}, above, link, Vec2(5 + i, 6)));
    above = link;
  }
  for (let i = 0; i < 3; i++) world.createDynamicBody(Vec2(4 + Math.random() / 10, 0.5 + i)).createFixture(new Box(0.45, 0.45), 1);
  for (let frame = 0; frame < 100; frame++) {
    hero.setLinearVelocity(Vec2(5 * hitstop.axis("x", 0) + 5 * hitstop.button("d", false), hero.getLinearVelocity().y));
    if (frame % 30 === 10) {
      const bullet = world.createDynamicBody({ position: hero.getPosition(), linearVelocity: Vec2(60, 20), bullet: true, userData: "bullet" });
      bullet.createFixture(new Circle(0.1), { density: 1, filterGroupIndex: -1 });
    }
    world.step(1 / 60);
  }
}

for (;;) play(hitstop.attach(new World(Vec2(0, -10))));
