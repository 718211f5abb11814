// A sword hit, a knockback and a fast bullet, on planck. The bullet is moved by hand, so planck never sweeps it.

import { attach } from "./hitstop.js";
import { Box, World } from "planck";

const KNOCKBACK = 12, BULLET_STEP = 4;

const world = attach(new World());
function box(type, userData, x, y, width, height, isSensor = false) {
  const body = world.createBody({ type, userData, position: { x, y }, linearDamping: 6, fixedRotation: true });
  body.createFixture(new Box(width / 2, height / 2), { density: 1, isSensor });
  return body;
}
box("static", { name: "wall" }, 75, 2, 0.2, 4);
box("dynamic", { name: "player", hp: 5 }, 6, 6, 1, 1);
const enemy = box("dynamic", { name: "enemy", hp: 3 }, 7.5, 6, 1, 1);
const bullet = box("dynamic", { name: "bullet" }, 61, 2, 0.25, 0.25);
let sword;

world.on("begin-contact", (contact) => {
  const bodies = [contact.getFixtureA().getBody(), contact.getFixtureB().getBody()];
  if (!bodies.includes(sword) || !bodies.includes(enemy)) return;
  enemy.getUserData().hp--;
  enemy.setLinearVelocity({ x: KNOCKBACK, y: 0 });
  enemy.setAwake(true);
});

for (let frame = 1; ; frame++) {
  if (frame >= 5 && frame < 15) bullet.setPosition({ x: bullet.getPosition().x + BULLET_STEP, y: 2 });
  if (frame === 15) world.destroyBody(bullet);
  if (frame === 20) sword = box("kinematic", { name: "sword" }, 7.4, 6, 1.5, 0.25, true);
  if (frame === 26) world.destroyBody(sword);
  world.step(1 / 60);
}
