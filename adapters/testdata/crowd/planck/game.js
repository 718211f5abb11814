// 200 bouncing bodies on 10,000 static tiles, stepped at full speed.

import "./hitstop.js";
import planck from "planck";

/** @type {Record<string, number>[]} */
const aging = [];

/**
 * With CROWD_VARS, each ball has a dozen variables, of which two change in every frame.
 * They are set one by one, as a game's constructor would: Object.assign turns a sprite into a slow dictionary.
 * @template {object} T
 * @param {T} thing
 */
function giveVariables(thing) {
  if (process.env.CROWD_VARS !== "1") return thing;
  const ball = Object(thing);
  ball.age = ball.timer = 0;
  ball.hp = 3;
  ball.pace = 1.5;
  ball.level = aging.push(ball);
  ball.alive = true;
  ball.angry = false;
  ball.mood = "bounce";
  ball.team = "red";
  ball.hue = "blue";
  ball.facing = 1;
  ball.stats = { armour: 2, luck: 0.5 };
  return thing;
}

function age() {
  for (const ball of aging) {
    ball.age++;
    ball.timer += 1 / 60;
  }
}

const world = hitstop.attach(new planck.World({ x: 0, y: -10 }));
for (let i = 0; i < 10000; i++) world.createBody({ x: i % 200, y: -Math.floor(i / 200) }).createFixture(new planck.Box(0.5, 0.5));
for (let i = 0; i < 200; i++) {
  const ball = world.createDynamicBody({ position: { x: i, y: 2 + i / 40 }, userData: giveVariables({}) });
  ball.createFixture(new planck.Circle(0.3), { density: 1, restitution: 1 });
}
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) {
  age();
  world.step(1 / 60);
}
