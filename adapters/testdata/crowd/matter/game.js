// 200 bouncing bodies on 10,000 static tiles, stepped by hand at full speed.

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

const crowd = hitstop.attach(Matter.Engine.create());
for (let i = 0; i < 10000; i++) {
  Matter.Composite.add(crowd.world, Matter.Bodies.rectangle(33 * (i % 1000), 320 + 33 * Math.floor(i / 1000), 32, 32, { isStatic: true }));
}
for (let i = 0; i < 200; i++) Matter.Composite.add(crowd.world, giveVariables(Matter.Bodies.circle(33 * i, i, 8, { restitution: 1, frictionAir: 0 })));
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) {
  age();
  Matter.Engine.update(crowd);
}
