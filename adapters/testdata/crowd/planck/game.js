// 200 bouncing bodies on 10,000 static tiles, stepped at full speed.

import "./hitstop.js";
import planck from "planck";

/** With CROWD_VARS, each ball has a dozen variables, of which two change in every frame. @param {number} level */
const variablesOf = (level) => ({
  age: 0, timer: 0, hp: 3, pace: 1.5, level, alive: true, angry: false, mood: "bounce", team: "red", hue: "blue", facing: 1, stats: { armour: 2, luck: 0.5 },
});
/** @type {ReturnType<typeof variablesOf>[]} */
const aging = [];
/** @template {object} T @param {T} ball */
function giveVariables(ball) {
  if (process.env.CROWD_VARS === "1") aging.push(Object.assign(ball, variablesOf(aging.length)));
  return ball;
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
